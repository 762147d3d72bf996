//! Builds a solution checked, and runs it once more on the input that it failed.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Input, Unexplained, locate, read};
use crate::blob::Blob;
use crate::build::{Program, Source};
use crate::exec::{Outcome, Task};
use crate::judge::Jury;
use crate::limits::Limits;
use crate::problem::{Problem, Secrets};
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
    suspect: &Unexplained,
) -> Option<Explanation> {
    let started = Instant::now();
    let (is_stopped, source) = (session.cancelled, &suspect.solution.source);
    let cancelled = || is_stopped() || started.elapsed() > PATIENCE;
    let builder = session.builder.until(&cancelled);
    let secrets = Secrets::of(problem);
    let build = |way: &Source, source: &Source| {
        let built = builder.build(way, problem.online_judge, &mut Vec::new());
        let program = session
            .make_runnable(built.ok()?, source, problem, &secrets)
            .ok()?;
        // A timeout here proves nothing, so it is not worth a second try.
        program.is_cold.store(false, Relaxed);
        Some(program)
    };
    let program = build(&source.checked()?, source)?;
    let jury = match problem.jury.interactor {
        Some(_) => {
            let programs = (problem.jury.all()).map(|member| build(&member.source, &member.source));
            Some(Jury::new(
                problem,
                programs.collect::<Option<_>>()?,
                &cancelled,
            ))
        }
        None => None,
    };
    let outcome = run(session, suspect, &program, jury.as_ref(), &cancelled)?;
    let trace = read(program.dialect?, &outcome.stderr)?;
    // The judged run had stack enough to give an answer, so this is the checks' own doing.
    if trace.is_stack_overflow() && suspect.verdict > Verdict::Re {
        return None;
    }
    Some(locate::explanation(&program, trace, Finder::CheckedBuild))
}

fn run(
    session: &Session,
    suspect: &Unexplained,
    program: &Program,
    jury: Option<&Jury>,
    cancelled: &dyn Fn() -> bool,
) -> Option<Outcome> {
    let (input, case) = match suspect.input {
        Input::Case(case) => (case.read_input().ok()?, Some(case)),
        Input::Text(text) => (Blob::from(text.as_bytes().to_vec()), None),
        Input::Lost => return None,
    };
    let limits = limits_of(suspect);
    let (task, runner) = (Task::new(program, &input, &limits), &mut session.runner());
    let Some(jury) = jury else {
        return runner.run(&task, cancelled).ok()?;
    };
    let problem = jury.problem;
    let options = case.map_or(&problem.jury.options, |case| problem.options_of(case));
    let answer = case.and_then(|case| case.read_answer().ok()?);
    let answer = answer.as_ref().map(|answer| &answer.text);
    jury.run(runner, task, options, answer, cancelled).ok()?
}

fn limits_of(suspect: &Unexplained) -> Limits {
    let judged = suspect.solution.limits;
    let mut limits = judged.for_checks();
    limits.time = match suspect.verdict {
        Verdict::Tle | Verdict::Ole => LONGEST_RUN_AFTER_TIMEOUT,
        _ => LONGEST_RUN,
    };
    if suspect.verdict == Verdict::Mle {
        // If it was the stack that grew, it must run out first, and so say where.
        limits.stack = Some(limits.stack_size().min(judged.stack_size()));
    }
    limits
}
