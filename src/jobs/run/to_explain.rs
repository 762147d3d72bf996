//! Picks the failures of a run that are to be explained: those that are shown.

use crate::explain::{Input, Unexplained};
use crate::problem::Problem;
use crate::results::RunProblem;

/// In the order in which they are shown.
pub(super) fn of<'a>(
    problem: &'a Problem,
    report: &'a mut RunProblem,
    verbose: bool,
) -> Vec<Unexplained<'a>> {
    let (width, shows_all) = (report.solutions.len(), report.shows_all(verbose));
    let mut suspects = Vec::new();
    for (index, result) in report.results.iter_mut().enumerate() {
        let (case, solution) = (index / width, index % width);
        if let Some(evidence) = &mut result.evidence
            && (shows_all || !report.solutions[solution].as_expected)
        {
            let suspect = Unexplained {
                solution: &problem.solutions[solution],
                verdict: result.verdict,
                input: Input::Case(&problem.cases[case]),
                explanation: &mut evidence.explanation,
            };
            suspects.push((solution, suspect));
        }
    }
    suspects.sort_by_key(|(solution, _)| *solution);
    suspects.into_iter().map(|(_, suspect)| suspect).collect()
}
