//! The solutions that take part, and what they do on one input.

use super::failure::without_input;
use super::generator::Generator;
use crate::blob::Blob;
use crate::build::{Program, Source};
use crate::error::{Error, Result};
use crate::exec::{Outcome, Runner, Task};
use crate::judge::{Attempt, Judgement, judge};
use crate::problem::{Problem, Solution};
use crate::results::{Entrant, Fault, Mode, StressProblem, Verdict};
use crate::session::{Session, Unbuilt};
use crate::text::{list, show_path};

pub(super) struct Lineup<'a> {
    pub problem: &'a Problem,
    pub entrants: Vec<(&'a Solution, Program)>,
}

/// Every entrant on one input.
pub(super) struct Trial {
    pub input: Blob,
    pub outcomes: Vec<Outcome>,
    pub judgement: Judgement,
}

impl Trial {
    pub fn has_failure(&self) -> bool {
        (self.judgement.rulings.iter()).any(|ruling| ruling.verdict <= Verdict::Differ)
    }
}

/// Leaves out those that are meant to fail unless they were named, and finds company for a
/// choice that has nobody to be compared with.
pub(super) fn choose(problem: &mut Problem, warnings: &mut Vec<String>) {
    let has_right_one = problem.solutions.iter().any(Solution::is_meant_right);
    // A folder of wrong solutions, given as the target, is as good as naming each.
    let takes_all = !has_right_one && !problem.unselected.is_empty();
    (problem.solutions)
        .retain(|solution| takes_all || solution.is_named || solution.is_meant_right());
    if problem.solutions.len() == 1 || takes_all {
        let mut company = problem.enlist(Problem::is_reference);
        if company.is_empty() {
            company = problem.enlist(|_, solution| solution.is_meant_right());
        }
        if !company.is_empty() {
            warnings.push(format!("brought in {} to compare with", list(&company, 5)));
        }
    }
}

impl<'a> Lineup<'a> {
    /// `None` if there is nothing to search with; the report then says why.
    pub fn build(
        session: &Session,
        problem: &'a Problem,
        generator: &Source,
        report: &mut StressProblem,
    ) -> Result<Option<(Self, Generator)>> {
        let mut sources = vec![generator];
        sources.extend(problem.solutions.iter().map(|solution| &solution.source));
        let Some(mut builds) = session.build(problem, &sources)? else {
            return Ok(None);
        };
        let name = show_path(&generator.path);
        let generator = match builds.remove(0) {
            Ok(program) => Some(Generator::new(name, program)),
            Err(unbuilt) => {
                let mut fault = fault(&name, unbuilt);
                fault.verdict = Verdict::Je;
                fault
                    .message
                    .insert_str(0, "the generator cannot be built: ");
                report.failures.push(without_input(fault));
                None
            }
        };
        let mut entrants = Vec::new();
        for (solution, built) in problem.solutions.iter().zip(builds) {
            match built {
                Ok(program) => entrants.push((solution, program)),
                Err(unbuilt) if unbuilt.verdict == Verdict::Skip => {
                    let is_needed = session.strict || solution.is_named;
                    let notices = if is_needed {
                        &mut report.errors
                    } else {
                        &mut report.warnings
                    };
                    notices.push(format!("SKIP {}: {}", solution.name, unbuilt.message));
                }
                Err(unbuilt) => report
                    .failures
                    .push(without_input(fault(&solution.name, unbuilt))),
            }
        }
        report
            .solutions
            .extend(entrants.iter().map(|(solution, _)| Entrant {
                name: solution.name.clone(),
                mode: Mode::Fresh,
            }));
        if entrants.is_empty() && report.failures.is_empty() {
            report.errors.push("no solution can be run".to_owned());
        }
        let is_ready = report.failures.is_empty() && report.errors.is_empty();
        Ok(generator
            .filter(|_| is_ready)
            .map(|g| (Self { problem, entrants }, g)))
    }

    pub fn names(&self) -> Vec<&str> {
        self.entrants
            .iter()
            .map(|(solution, _)| solution.name.as_str())
            .collect()
    }

    /// `None` if it was cancelled.
    pub fn run_one(
        &self,
        runner: &mut Runner,
        entrant: usize,
        input: &Blob,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        let task = Task {
            program: &self.entrants[entrant].1,
            arguments: &[],
            input,
            limits: &self.problem.limits,
        };
        runner.run(&task, cancelled)
    }

    /// `None` if it was cancelled.
    pub fn try_input(
        &self,
        runner: &mut Runner,
        input: Blob,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Trial>> {
        let runs = (0..self.entrants.len()).map(|i| self.run_one(runner, i, &input, cancelled));
        let Some(outcomes) = runs.collect::<Result<Option<Vec<Outcome>>>>()? else {
            return Ok(None);
        };
        let attempts: Vec<Attempt> = (self.entrants.iter().zip(&outcomes))
            .map(|((solution, _), outcome)| Attempt { solution, outcome })
            .collect();
        let judgement = judge(self.problem, &attempts, None).map_err(Error::machine)?;
        Ok(Some(Trial {
            input,
            outcomes,
            judgement,
        }))
    }
}

fn fault(program: &str, unbuilt: Unbuilt) -> Fault {
    Fault {
        program: program.to_owned(),
        verdict: unbuilt.verdict,
        message: unbuilt.message,
        evidence: unbuilt.evidence,
    }
}
