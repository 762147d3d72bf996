//! `--sanitize`: which solutions are built checked, and what the report must say of them.

use std::sync::atomic::Ordering::Relaxed;

use crate::build::Program;
use crate::problem::{Problem, Solution};
use crate::text::count;

/// A solution that is meant to fail is left alone unless it was asked for: a finding would only
/// turn the failure that it promises into another.
pub fn sanitize(problem: &mut Problem) {
    let has_right_one = problem.solutions.iter().any(Solution::is_meant_right);
    for solution in problem.solutions.iter_mut().chain(&mut problem.unselected) {
        if let Some(checked) = solution.source.checked()
            && (solution.is_meant_right() || solution.is_named || !has_right_one)
        {
            solution.source = checked;
        }
    }
    if sanitized(problem).is_empty() && !problem.solutions.is_empty() {
        let why = match (problem.solutions.iter()).any(|it| it.source.checked().is_some()) {
            true => "one that is meant to fail must be named",
            false => "only C, C++ and Rust have checked builds",
        };
        (problem.warnings).push(format!("--sanitize checks no chosen solution: {why}"));
    }
}

/// The names of the solutions that are built checked.
pub fn sanitized(problem: &Problem) -> Vec<String> {
    (problem.solutions.iter())
        .filter(|solution| solution.source.language.is_checked())
        .map(|solution| solution.name.clone())
        .collect()
}

/// A warning, if the checks did not see all of some runs.
pub fn unchecked_runs(solution: &Solution, program: &Program) -> Option<String> {
    let runs = program.unchecked_runs.load(Relaxed);
    (runs > 0).then(|| {
        format!(
            "the checked build of {} did not finish {}, so its ordinary build was judged there; \
             a higher --time-limit or --memory-limit gives the checks more room",
            solution.name,
            count(runs, "run")
        )
    })
}
