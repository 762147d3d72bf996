//! Completes a package before any job: makes the tests that it leaves out, and derives its time limit.

use super::{missing_tests, timing};
use crate::error::Cancellable;
use crate::problem::Problem;
use crate::results::LimitOrigin;
use crate::session::Session;

/// What a job needs of a package. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    Inputs,
    TimeLimit,
    Answers,
}

/// If it is cancelled, the problem is left unfinished, and must not be used.
pub fn prepare(session: &Session, problem: &mut Problem, needs: Needs) -> Cancellable<()> {
    let Some(package) = problem.package.clone() else {
        return Ok(());
    };
    missing_tests::make_inputs(session, problem, &package)?;
    if let (LimitOrigin::Derived, Some(margins)) = (package.limit_origin, package.margins)
        && needs >= Needs::TimeLimit
    {
        let mut warnings = problem.warnings.clone();
        let limit = timing::derive(session, problem, (&package, margins), &mut warnings)?;
        problem.set_time_limit(limit);
        problem.rerun.fix_time_limit(limit);
        problem.warnings = warnings;
    }
    if needs >= Needs::Answers {
        missing_tests::make_answers(session, problem, &package)?;
    }
    Ok(())
}
