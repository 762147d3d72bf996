//! Reads Rust's panics, and the stack traces of Python, the JVM, Node and Go.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::trace::{Frame, TOO_DEEP, Trace, pattern};
use super::wording::{PANICS, RUNTIMES, plain};

static PANIC: LazyLock<Regex> =
    LazyLock::new(|| pattern(r" panicked at (?<file>.+):(?<line>\d+):(?<column>\d+):$"));
static RUST_FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ +at (?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?$"));
static PYTHON_FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^  File "(?<file>.+)", line (?<line>\d+)"#));
/// The JDK's own classes have a module and a slash before them, and do not match.
static JVM_FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\tat [^/(]+\((?<file>[^:]+):(?<line>\d+)\)"));
static NODE_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^ +at (?:async )?(?:.*? \()?(?:file://)?(?<file>.+):(?<line>\d+):(?<column>\d+)\)?(?: \{)?$",
    )
});
static NODE_ERROR: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w*Error\b"));
static GO_FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\t(?<file>.+\.go):(?<line>\d+)"));

/// The first panic: any later one is only a thread that waited for it.
pub(super) fn rust(stderr: &str) -> Option<Trace> {
    let is_panic = |line: &&str| line.contains(" panicked at ");
    let mut lines = stderr.lines().skip_while(|line| !is_panic(line));
    let Some(first) = lines.next() else {
        return stderr.contains("has overflowed its stack").then(|| Trace {
            cause: TOO_DEEP.to_owned(),
            frames: Vec::new(),
        });
    };
    let mut frames = vec![Frame::of(&PANIC.captures(first)?)?];
    let cause = plain(&PANICS, lines.next()?);
    frames.extend(Frame::all(
        &RUST_FRAME,
        lines.take_while(|line| !is_panic(line)),
    ));
    Some(Trace { cause, frames })
}

pub(super) fn python(stderr: &str) -> Option<Trace> {
    let start = stderr.rfind("Traceback (most recent call last):")?;
    let lines = stderr[start..].lines().skip(1);
    let is_call = |line: &&str| line.starts_with(' ');
    let mut frames = Frame::all(&PYTHON_FRAME, lines.clone().take_while(is_call));
    frames.reverse();
    trace(lines.clone().find(|line| !is_call(line))?, frames)
}

/// The root cause, with its own frames before those of the exceptions that wrap it.
pub(super) fn jvm(stderr: &str) -> Option<Trace> {
    let (_, rest) = stderr.split_once("Exception in thread \"")?;
    let (_, thrown) = rest.split_once("\" ")?;
    let chain = || thrown.rsplit("\nCaused by: ");
    let frames = Frame::all(&JVM_FRAME, chain().flat_map(str::lines));
    trace(chain().next()?.lines().next()?, frames)
}

pub(super) fn node(stderr: &str) -> Option<Trace> {
    let lines: Vec<&str> = stderr.lines().collect();
    let calls = lines.iter().position(|line| line.starts_with("    at "))?;
    let cause = lines[..calls].iter().rfind(|it| NODE_ERROR.is_match(it))?;
    trace(
        cause,
        Frame::all(&NODE_FRAME, lines[calls..].iter().copied()),
    )
}

pub(super) fn go(stderr: &str) -> Option<Trace> {
    let (_, rest) = (stderr.split_once("panic: ")).or(stderr.split_once("fatal error: "))?;
    let cause = rest.lines().next()?.trim_start_matches("runtime error: ");
    trace(cause, Frame::all(&GO_FRAME, rest.lines()))
}

/// With no frame, it is only some text that the solution printed.
fn trace(cause: &str, frames: Vec<Frame>) -> Option<Trace> {
    (!frames.is_empty()).then(|| Trace {
        cause: plain(&RUNTIMES, cause),
        frames,
    })
}
