//! Picks the failures of a run that are to be explained: those that are shown.

use crate::explain::{FailedOn, Unexplained};
use crate::problem::Problem;
use crate::results::RunProblem;

/// In the order in which they are shown.
pub(super) fn of<'a>(
    problem: &'a Problem,
    report: &'a mut RunProblem,
    verbose: bool,
) -> Vec<Unexplained<'a>> {
    let (width, shows_all) = (report.solutions.len(), report.shows_all(verbose));
    let mut failures = Vec::new();
    for (index, result) in report.results.iter_mut().enumerate() {
        let (case, solution) = (index / width, index % width);
        if let Some(evidence) = &mut result.evidence
            && (shows_all || !report.solutions[solution].as_expected)
        {
            let failure = Unexplained {
                solution: &problem.solutions[solution],
                verdict: result.verdict,
                input: FailedOn::Case(&problem.cases[case]),
                explanation: &mut evidence.explanation,
            };
            failures.push((solution, failure));
        }
    }
    failures.sort_by_key(|(solution, _)| *solution);
    failures.into_iter().map(|(_, failure)| failure).collect()
}
