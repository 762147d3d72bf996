//! What `run` adds for a package: what catches each wrong solution, and its timing.

use super::page::{DIM, Line, PLAIN, Page};
use crate::results::{Catch, LimitOrigin, PackageReview, RunProblem};
use crate::text::{count, list};
use crate::units::show_ms;

const MOST_CATCHES: usize = 4;

pub fn findings(page: &mut Page, problem: &RunProblem, review: &PackageReview, verbose: bool) {
    catches(
        page,
        problem,
        review,
        if verbose { usize::MAX } else { MOST_CATCHES },
    );
    let limit = format!("{}s", problem.time_limit_ms / 1000.0);
    let origin = match review.time_limit_from {
        LimitOrigin::Package => "from the package",
        LimitOrigin::Derived => "derived from the submissions' times here",
        LimitOrigin::Flag => "from --time-limit",
    };
    page.sentence(
        2,
        Line::new(DIM, "time limit: ").then(PLAIN, format!("{limit}, {origin}")),
    );
    if let Some(run) = &review.slowest_accepted {
        let share = 100.0 * run.cpu_ms / problem.time_limit_ms;
        let (time, solution, case) = (show_ms(run.cpu_ms), &run.solution, &run.case);
        let text = format!("{time}, {share:.0}% of the limit ({solution} on {case})");
        page.sentence(2, Line::new(DIM, "slowest accepted: ").then(PLAIN, text));
    }
    page.blank();
}

fn catches(page: &mut Page, problem: &RunProblem, review: &PackageReview, most: usize) {
    // An unmet expectation is reported separately, and this sentence could seem to contradict it.
    let keeps_promise = |catch: &&Catch| {
        (problem.solutions.iter())
            .any(|it| it.name == catch.solution && it.broken_promises.is_empty())
    };
    let catches = Vec::from_iter(review.catches.iter().filter(keeps_promise));
    for catch in &catches {
        let cases = match &catch.cases[..] {
            [] => "no case".to_owned(),
            [only] => format!("{only} alone"),
            cases => format!("{}: {}", count(cases.len(), "case"), list(cases, most)),
        };
        let line = Line::new(PLAIN, &catch.solution).then(DIM, " is caught by ");
        page.sentence(2, line.then(PLAIN, cases));
    }
    if !catches.is_empty() {
        page.blank();
    }
}
