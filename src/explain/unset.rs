//! Asks Valgrind where a C or C++ solution uses a value that it never set.

use std::sync::LazyLock;
use std::time::Duration;

use regex_lite::Regex;

use super::locate;
use super::trace::{Frame, Trace, pattern};
use crate::blob::Blob;
use crate::exec::Task;
use crate::problem::{Problem, Solution};
use crate::results::{Explanation, Finder};
use crate::session::Session;

const LONGEST_RUN: Duration = Duration::from_secs(10);
const CAUSE: &str = "this uses a value that was never set";

static FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^==\d+== +(?:at|by) .* \((?<file>[^()]+):(?<line>\d+)\)$"));

/// `None` if Valgrind is missing, or sees no such use in the solution's own files.
pub fn unset_value(
    session: &Session,
    problem: &Problem,
    solution: &Solution,
    input: &Blob,
) -> Option<Explanation> {
    let source = &solution.source;
    let program =
        session.build_quietly(&session.builder, problem, source, &source.under_valgrind()?)?;
    let mut limits = solution.limits.for_checks();
    limits.time = LONGEST_RUN;
    let task = Task::new(&program, input, &limits);
    let outcome = session.runner().run(&task, session.cancelled).ok()?;
    let explanation = locate::explanation(&program, read(&outcome.stderr)?, Finder::CheckedBuild);
    explanation.place.is_some().then_some(explanation)
}

fn read(stderr: &str) -> Option<Trace> {
    let lines = stderr
        .lines()
        .skip_while(|it| !it.contains("uninitialised"));
    let frames = Frame::all(&FRAME, lines.skip(1).take_while(|it| it.contains(" 0x")));
    (!frames.is_empty()).then(|| Trace {
        cause: CAUSE.to_owned(),
        frames,
    })
}
