//! Builds a solution checked, and runs it once more on the input that it failed.

use std::time::{Duration, Instant};

use super::{FailedOn, Unexplained, locate, read};
use crate::build::{Program, Source};
use crate::exec::{Outcome, Task};
use crate::judge::Jury;
use crate::limits::Limits;
use crate::problem::{Input, Problem};
use crate::results::{Explanation, Finder, Verdict};
use crate::session::Session;

/// For the build and the run together.
const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_RUN: Duration = Duration::from_secs(5);
/// A solution that timed out is most often only slow, and would use all that it is given.
const LONGEST_RUN_AFTER_TIMEOUT: Duration = Duration::from_millis(1500);

pub(super) fn rerun(
    session: &Session,
    problem: &Problem,
    failure: &Unexplained,
) -> Option<Explanation> {
    let started = Instant::now();
    let (is_stopped, source) = (session.cancelled, &failure.solution.source);
    let cancelled = || is_stopped() || started.elapsed() > PATIENCE;
    let builder = session.builder.until(&cancelled);
    let build =
        |way: &Source, source: &Source| session.build_quietly(&builder, problem, source, way);
    let program = build(&source.checked()?, source)?;
    let jury = match problem.jury.interactor {
        Some(_) => {
            let programs = (problem.jury.all()).map(|member| build(&member.source, &member.source));
            Some(Jury::new(problem, programs.collect::<Option<_>>()?))
        }
        None => None,
    };
    let outcome = run(session, failure, &program, jury.as_ref(), &cancelled)?;
    let trace = read(program.dialect?, &outcome.stderr)?;
    // The judged run had stack enough to give an answer, so this is the checks' own doing.
    if trace.is_stack_overflow() && failure.verdict.has_output() {
        return None;
    }
    Some(locate::explanation(&program, trace, Finder::CheckedBuild))
}

fn run(
    session: &Session,
    failure: &Unexplained,
    program: &Program,
    jury: Option<&Jury>,
    cancelled: &dyn Fn() -> bool,
) -> Option<Outcome> {
    let input = match failure.input {
        FailedOn::Case(case) => Input::of_case(case).ok()?,
        FailedOn::Text(text) => text.clone().into(),
    };
    let limits = limits_of(failure);
    let (task, runner) = (
        Task::new(program, &input.text, &limits),
        &mut **session.runner(),
    );
    match jury {
        Some(jury) => jury.run(runner, task, &input, cancelled).ok(),
        None => runner.run(&task, cancelled).ok(),
    }
}

fn limits_of(failure: &Unexplained) -> Limits {
    let judged = failure.solution.limits;
    let mut limits = judged.for_checks();
    limits.time = match failure.verdict {
        Verdict::Tle | Verdict::Ole => LONGEST_RUN_AFTER_TIMEOUT,
        _ => LONGEST_RUN,
    };
    if failure.verdict == Verdict::Mle {
        // If it was the stack that grew, it must run out first, and so say where.
        limits.stack = Some(limits.stack_size().min(judged.stack_size()));
    }
    limits
}
