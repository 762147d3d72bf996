//! A problem's solutions and jury, built and ready to meet inputs.

use super::alone::Alone;
use super::brute_forces::BruteForces;
use super::legality::{Guesses, Witnesses};
use crate::error::{Cancellable, Result};
use crate::exec::Reusable;
use crate::explain;
use crate::judge::Jury;
use crate::problem::{Problem, Solution};
use crate::results::{Fault, ProgramMode, Verdict};
use crate::session::{BuiltJury, Session, Unbuilt};

pub struct Programs<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub jury: BuiltJury<'a>,
    /// One for each of the problem's solutions.
    pub builds: Vec<Result<Reusable, Box<Unbuilt>>>,
    /// The solutions that were built.
    pub runnable: Vec<usize>,
    /// The reference, unless it is alone.
    pub reference: Option<usize>,
    /// A reference that times out is left out of the trial, as it may be a brute force.
    pub excuses_reference: bool,
    /// Outputs that are the same bytes pass without a call to the checker.
    pub trusts_equal_outputs: bool,
    /// Those of an inferred spec.
    pub(super) guesses: Option<&'a dyn Guesses>,
    pub(super) witnesses: Option<Witnesses<'a>>,
    pub(super) brute_forces: Option<BruteForces>,
    pub(super) alone: Option<Alone<'a>>,
}

impl<'a> Programs<'a> {
    pub fn build(
        session: &'a Session<'a>,
        problem: &'a Problem,
        warnings: &mut Vec<String>,
    ) -> Cancellable<Self> {
        let solutions = &problem.solutions;
        let sources = Vec::from_iter(solutions.iter().map(|solution| &solution.source));
        let (jury, builds) = session.build_with_jury(problem, &sources, warnings)?;
        let runnable = Vec::from_iter((0..builds.len()).filter(|&index| builds[index].is_ok()));
        let reference =
            (runnable.iter().copied()).find(|&index| problem.is_reference(&solutions[index]));
        let mut programs = Self {
            session,
            problem,
            jury,
            builds: (builds.into_iter().zip(solutions))
                .map(|(built, it)| Ok(Reusable::new(built.map_err(Box::new)?, it.limits)))
                .collect(),
            reference: reference.filter(|_| runnable.len() > 1),
            runnable,
            excuses_reference: false,
            trusts_equal_outputs: false,
            guesses: None,
            witnesses: None,
            brute_forces: None,
            alone: None,
        };
        programs.set_brute_forces_apart();
        Ok(programs)
    }

    /// Lets a fake runner run every solution in a worker.
    #[cfg(test)]
    pub fn with_fake_workers(mut self) -> Self {
        let with_shim = |Reusable {
                             mut program,
                             limits,
                             ..
                         }| {
            program.pretend_to_have_shim();
            Reusable::new(program, limits)
        };
        self.builds = self
            .builds
            .into_iter()
            .map(|it| it.map(with_shim))
            .collect();
        self
    }

    pub fn solution(&self, index: usize) -> &'a Solution {
        &self.problem.solutions[index]
    }

    pub fn name(&self, solution: usize) -> &'a str {
        &self.solution(solution).name
    }

    pub fn program(&self, solution: usize) -> &Reusable {
        (self.builds[solution].as_ref()).expect("only solutions that were built are run")
    }

    pub fn jury(&self) -> Result<&Jury<'a>> {
        self.jury.as_ref().map_err(|fault| fault.to_error())
    }

    /// The solution that may time out without failing.
    pub fn excused_reference(&self) -> Option<usize> {
        self.reference.filter(|_| self.excuses_reference)
    }

    /// A brute force and the reference are there to be right, and not to be fast.
    pub fn may_be_slow(&self, solution: usize) -> bool {
        let solution = self.solution(solution);
        solution.sounds_slow() || self.problem.is_reference(solution)
    }

    /// The jury's program that could not be built, or else each solution that does not compile.
    pub fn build_faults(&self) -> Vec<Fault> {
        match &self.jury {
            Err(fault) => vec![(**fault).clone()],
            Ok(_) => (self.unbuilt(Verdict::Ce))
                .map(|(solution, unbuilt)| unbuilt.clone().into_fault(&solution.name))
                .collect(),
        }
    }

    /// Each solution whose toolchain is missing, a sentence that says so, and whether that is an error.
    pub fn skipped(&self) -> impl Iterator<Item = (String, String, bool)> {
        self.unbuilt(Verdict::Skip).map(|(solution, unbuilt)| {
            let sentence = format!("SKIP {}: {}", solution.name, unbuilt.message);
            (
                solution.name.clone(),
                sentence,
                self.session.settings.strict || solution.is_named,
            )
        })
    }

    fn unbuilt(&self, verdict: Verdict) -> impl Iterator<Item = (&Solution, &Unbuilt)> {
        (self.problem.solutions.iter().zip(&self.builds))
            .filter_map(|(solution, built)| Some((solution, &**built.as_ref().err()?)))
            .filter(move |(_, unbuilt)| unbuilt.verdict == verdict)
    }

    /// How each solution came to be run.
    pub fn modes(&self) -> Vec<ProgramMode> {
        let mode_of = |&index: &usize| {
            let (mode, reason) = self.program(index).mode();
            ProgramMode {
                name: self.name(index).to_owned(),
                mode,
                reason,
                files: self.program(index).program.files_used(),
                limits: self.problem.reported_limits(self.solution(index)),
            }
        };
        self.runnable.iter().map(mode_of).collect()
    }

    /// What the runs so far have shown about a solution's named files.
    pub fn file_warning(&self, index: usize) -> Option<String> {
        let used = self.program(index).program.files_used();
        self.problem
            .file_warning(self.solution(index), used.as_ref())
    }

    /// Says which of a solution's runs could not be checked or observed as they should have been.
    pub fn run_warnings(&self, index: usize) -> impl Iterator<Item = String> + use<> {
        let (solution, program) = (self.solution(index), &self.program(index).program);
        (explain::unchecked_runs(solution, program).into_iter())
            .chain(program.unobserved_files(&solution.name))
    }

    /// How often a fresh process has shown that earlier passes in a worker cannot be trusted.
    pub fn contradictions(&self) -> u32 {
        let solutions = self.builds.iter().flatten().map(Reusable::contradictions);
        solutions
            .chain(self.jury.iter().map(Jury::contradictions))
            .sum()
    }

    /// Grows whenever a worker and a fresh process behave differently on one input.
    pub fn disagreements(&self) -> u32 {
        let mismatches: u32 = self
            .builds
            .iter()
            .flatten()
            .map(Reusable::mismatch_count)
            .sum();
        mismatches + self.contradictions()
    }
}
