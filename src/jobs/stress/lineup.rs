//! The solutions that take part, and what they do on one input.

use super::relay::{Lane, Relay, Runs};
use crate::blob::Blob;
use crate::error::Result;
use crate::exec::{Outcome, Reusable, Runner};
use crate::explain;
use crate::judge::{Attempt, Comparer, Judgement, Jury, Matter, judge, judge_ending};
use crate::problem::{Answer, Case, CaseOptions, Problem, Solution};
use crate::results::{Failure, Mode, ProgramMode, StressProblem, Verdict};
use crate::session::Session;
use crate::text::list;

pub(super) struct Lineup<'a> {
    pub problem: &'a Problem,
    pub jury: Jury<'a>,
    pub entrants: Vec<(&'a Solution, Reusable)>,
    /// The reference, where it has company. It may be a brute force, so it is free to time out.
    pub reference: Option<usize>,
    /// Outputs that are the same bytes pass without a call to the checker.
    is_hasty: bool,
}

/// Some or all of the entrants on one input.
#[derive(Clone)]
pub(super) struct Trial {
    pub input: Blob,
    pub runs: Runs,
    /// In the order of `runs`.
    pub judgement: Judgement,
}

impl Trial {
    /// The place in `runs` of the gravest failure.
    pub fn culprit(&self) -> Option<usize> {
        let verdict = |place: &usize| self.judgement.rulings[*place].verdict;
        (0..self.runs.len())
            .min_by_key(verdict)
            .filter(|place| verdict(place) <= Verdict::Differ)
    }

    pub fn entrants(&self) -> Vec<usize> {
        self.runs.iter().map(|(entrant, _)| *entrant).collect()
    }
}

/// Leaves out those that are meant to fail unless they were named, and finds company for a
/// choice that has nobody to be compared with.
pub(super) fn choose(problem: &mut Problem, report: &mut StressProblem) {
    let has_right_one = problem.solutions.iter().any(Solution::is_meant_right);
    // A folder of wrong solutions, given as the target, is as good as naming each.
    let takes_all = !has_right_one && !problem.unselected.is_empty();
    (problem.solutions)
        .retain(|solution| takes_all || solution.is_named || solution.is_meant_right());
    // An interactor is company enough, unless its log is to be compared.
    let jury = &problem.jury;
    let is_judged =
        jury.interactor.is_some() && jury.checkers.is_empty() && problem.rule.standard.is_none();
    if (problem.solutions.len() == 1 || takes_all) && !is_judged {
        let mut company = problem.bring_in(Problem::is_reference);
        if company.is_empty() {
            company = problem.bring_in(|_, solution| solution.is_meant_right());
        }
        if !company.is_empty() {
            report
                .warnings
                .push(format!("brought in {} to compare with", list(&company, 5)));
        }
    }
    if problem.solutions.is_empty() {
        report.errors.push(problem.no_solution_found());
    }
}

impl<'a> Lineup<'a> {
    /// `None` if it cannot be used; the report then says why.
    pub fn build(
        session: &'a Session,
        problem: &'a Problem,
        report: &mut StressProblem,
    ) -> Result<Option<Self>> {
        let sources: Vec<_> = problem
            .solutions
            .iter()
            .map(|solution| &solution.source)
            .collect();
        let Some((jury, builds)) =
            session.build_with_jury(problem, &sources, &mut report.warnings)?
        else {
            return Ok(None);
        };
        let Ok(jury) = jury.map_err(|fault| report.failures.push(Failure::without_input(*fault)))
        else {
            return Ok(None);
        };
        let mut entrants = Vec::new();
        for (solution, built) in problem.solutions.iter().zip(builds) {
            match built {
                Ok(program) => entrants.push((solution, Reusable::new(program, solution.limits))),
                Err(unbuilt) if unbuilt.verdict == Verdict::Skip => {
                    report.skipped.push(solution.name.clone());
                    let is_needed = session.strict || solution.is_named;
                    let notices = report.unproven(is_needed);
                    notices.push(format!("SKIP {}: {}", solution.name, unbuilt.message));
                }
                Err(unbuilt) => report
                    .failures
                    .push(Failure::without_input(unbuilt.into_fault(&solution.name))),
            }
        }
        if entrants.is_empty() && !sources.is_empty() && report.failures.is_empty() {
            report.errors.push("no solution can be run".to_owned());
        }
        let reference = entrants
            .iter()
            .position(|(solution, _)| problem.is_reference(solution));
        let lineup = Self {
            problem,
            jury,
            is_hasty: false,
            reference: reference.filter(|_| entrants.len() > 1),
            entrants,
        };
        report.solutions = lineup.standings();
        Ok((report.failures.is_empty() && report.errors.is_empty()).then_some(lineup))
    }

    /// For a search. An interactor's logs can be alike and all wrong, so those are still checked.
    pub fn in_haste(self) -> Self {
        Self {
            is_hasty: !self.jury.is_interactive(),
            ..self
        }
    }

    /// Writes down how each entrant came to be run.
    pub fn account(&self, report: &mut StressProblem) {
        report.solutions = self.standings();
        let used = self.entrants.iter().zip(&report.solutions);
        let warnings = used.filter_map(|((solution, _), entrant)| {
            self.problem.file_warning(solution, entrant.files.as_ref())
        });
        report.warnings.extend(warnings);
        let unobserved = (self.entrants.iter())
            .filter_map(|(solution, it)| it.program.unobserved_files(&solution.name));
        report.warnings.extend(unobserved);
        let unchecked = (self.entrants.iter())
            .filter_map(|(solution, it)| explain::unchecked_runs(solution, &it.program));
        report.warnings.extend(unchecked);
    }

    /// Each entrant with the mode that it has come to.
    fn standings(&self) -> Vec<ProgramMode> {
        let standing = |(solution, program): &(&Solution, Reusable)| {
            let (mode, reason) = program.mode();
            ProgramMode {
                name: solution.name.clone(),
                mode,
                reason,
                files: program.program.files_used(),
                limits: self.problem.reported_limits(solution),
            }
        };
        self.entrants.iter().map(standing).collect()
    }

    /// Grows when earlier passes are shown to be untrustworthy.
    pub fn contradictions(&self) -> u32 {
        (self.entrants.iter())
            .map(|(_, program)| program.contradictions())
            .sum()
    }

    pub fn mismatch_count(&self) -> u32 {
        (self.entrants.iter())
            .map(|(_, program)| program.mismatch_count())
            .sum()
    }

    pub fn name(&self, entrant: usize) -> &str {
        &self.entrants[entrant].0.name
    }

    /// Every entrant but the reference.
    pub fn others(&self) -> Vec<usize> {
        (0..self.entrants.len())
            .filter(|&entrant| Some(entrant) != self.reference)
            .collect()
    }

    pub fn is_timeout(&self, entrant: usize, outcome: &Outcome) -> bool {
        self.conduct(entrant, outcome) == Some(Verdict::Tle)
    }

    /// The verdict, unless only the output can tell.
    pub fn conduct(&self, entrant: usize, outcome: &Outcome) -> Option<Verdict> {
        let solution = self.entrants[entrant].0;
        judge_ending(&self.jury, Attempt { solution, outcome }).map(|ruling| ruling.verdict)
    }

    pub fn lane<'s>(&'s self, entrant: usize, inputs: impl Iterator<Item = &'s Blob>) -> Lane<'s> {
        Lane {
            jury: &self.jury,
            entrant,
            queue: self.entrants[entrant]
                .1
                .queue(inputs.map(Into::into).collect()),
        }
    }

    pub fn relay<'s>(
        &'s self,
        entrants: &[usize],
        inputs: impl Iterator<Item = &'s Blob> + Clone,
    ) -> Relay<'s> {
        Relay(
            entrants
                .iter()
                .map(|&entrant| self.lane(entrant, inputs.clone()))
                .collect(),
        )
    }

    /// Whether all ended well and printed the same bytes, which needs no more judging.
    pub fn is_plain_pass(&self, runs: &Runs) -> bool {
        self.is_hasty
            && runs.iter().all(|(entrant, outcome)| {
                (outcome.mode != Mode::Fresh || self.conduct(*entrant, outcome).is_none())
                    && (outcome.stdout.same_bytes(&runs[0].1.stdout)).is_ok_and(|is_same| is_same)
            })
    }

    /// The trial as fresh processes have it. `None` if it was cancelled.
    pub fn confirm(
        &self,
        runner: &mut Runner,
        trial: &Trial,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Trial>> {
        let item = (&trial.input).into();
        let runs = trial.runs.iter().map(|(entrant, outcome)| {
            let fresh = (self.entrants[*entrant].1).confirm(runner, &item, outcome, cancelled)?;
            Ok(fresh.map(|outcome| (*entrant, outcome)))
        });
        let runs: Option<Runs> = runs.collect::<Result<_>>()?;
        runs.map(|runs| self.judge(runner, trial.input.clone(), runs))
            .transpose()
    }

    /// Runs each in a fresh process. `None` if it was cancelled.
    pub fn run(
        &self,
        runner: &mut Runner,
        entrants: &[usize],
        input: &Blob,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Runs>> {
        let runs = entrants.iter().map(|&entrant| {
            let task = self.entrants[entrant].1.task(&input.into());
            Ok((self
                .jury
                .run(runner, task, &self.problem.jury.options, None, cancelled)?)
            .map(|outcome| (entrant, outcome)))
        });
        runs.collect()
    }

    pub fn judge(&self, runner: &mut Runner, input: Blob, runs: Runs) -> Result<Trial> {
        self.judge_against(runner, input, runs, None)
    }

    /// A reference that timed out is left out, as if it had not run.
    pub fn judge_against(
        &self,
        runner: &mut Runner,
        input: Blob,
        runs: Runs,
        answer: Option<&Answer>,
    ) -> Result<Trial> {
        self.judge_on_terms(runner, input, runs, answer, &self.problem.jury.options)
    }

    /// Every entrant on one of the problem's own cases. `None` if it was cancelled.
    pub fn try_case(
        &self,
        runner: &mut Runner,
        case: &Case,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Trial>> {
        let (input, options) = (case.read_input()?, self.problem.options_of(case));
        let answer = match case.has_answer() {
            true => case.read_answer()?,
            false => None,
        };
        let text = answer.as_ref().map(|answer| &answer.text);
        let runs = self.entrants.iter().enumerate().map(|(entrant, (_, it))| {
            let outcome =
                (self.jury).run(runner, it.task(&(&input).into()), options, text, cancelled)?;
            Ok(outcome.map(|outcome| (entrant, outcome)))
        });
        let runs: Option<Runs> = runs.collect::<Result<_>>()?;
        runs.map(|runs| self.judge_on_terms(runner, input, runs, answer.as_ref(), options))
            .transpose()
    }

    fn judge_on_terms(
        &self,
        runner: &mut Runner,
        input: Blob,
        mut runs: Runs,
        answer: Option<&Answer>,
        options: &CaseOptions,
    ) -> Result<Trial> {
        runs.retain(|(entrant, outcome)| {
            Some(*entrant) != self.reference || !self.is_timeout(*entrant, outcome)
        });
        runs.sort_by_key(|(entrant, _)| *entrant);
        let attempts: Vec<Attempt> = (runs.iter())
            .map(|(entrant, outcome)| Attempt {
                solution: self.entrants[*entrant].0,
                outcome,
            })
            .collect();
        let mut hearing = Comparer {
            jury: &self.jury,
            runner,
            matter: Matter {
                input: &input,
                options,
            },
            trusts_equal_outputs: self.is_hasty,
        };
        let judgement = judge(&mut hearing, &attempts, answer)?;
        Ok(Trial {
            input,
            runs,
            judgement,
        })
    }

    /// Every entrant on the input. `None` if it was cancelled.
    pub fn try_input(
        &self,
        runner: &mut Runner,
        input: Blob,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Trial>> {
        let nobody = self.judge(runner, input, Vec::new())?;
        self.complete(runner, &nobody, cancelled)
    }

    /// The trial, with the entrants that it lacks. `None` if it was cancelled.
    pub fn complete(
        &self,
        runner: &mut Runner,
        trial: &Trial,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Trial>> {
        let present = trial.entrants();
        let absent: Vec<usize> = (0..self.entrants.len())
            .filter(|entrant| !present.contains(entrant))
            .collect();
        let runs = self.run(runner, &absent, &trial.input, cancelled)?;
        runs.map(|runs| {
            self.judge(
                runner,
                trial.input.clone(),
                [runs, trial.runs.clone()].concat(),
            )
        })
        .transpose()
    }
}
