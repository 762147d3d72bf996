//! Calls a checker that is one Python function. A failed assertion in it rejects the output.

use std::io;

use super::protocol::{Finding, exit_code, with_words, words_of};
use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled};
use crate::exec::{Outcome, Queue, Reusable, Runner};
use crate::problem::JuryProgram;
use crate::text::shorten;

/// The last thing that it prints, if the function has returned without an objection.
const ACCEPTED: &[u8] = b"\naccepted";

/// A worker can only accept. Whatever else happens is seen again in a fresh process.
pub(super) fn check(
    (checker, program): (&JuryProgram, &Reusable),
    runner: &mut dyn Runner,
    [input, output, answer]: [&Blob; 3],
    cancelled: IsCancelled,
) -> Cancellable<Finding> {
    let mut ask = |output: &Blob| -> Cancellable<Finding> {
        let texts = packed([input, output, answer]).map_err(Error::machine)?;
        let seen = Queue::new(program, vec![(&texts).into()]).take(runner, cancelled)?;
        Ok(finding(checker, seen.as_ref()))
    };
    let finding = ask(output)?;
    if !matches!(finding, Finding::Rejected { .. })
        || output.same_bytes(answer).map_err(Error::machine)?
    {
        return Ok(finding);
    }
    // An assertion that fails for the answer too is about the input, or is itself wrong.
    Ok(match ask(answer)? {
        Finding::Rejected { message, .. } => {
            Finding::BadAnswer(format!("with the expected answer as the output, {message}"))
        }
        _ => finding,
    })
}

/// A line with their sizes, and then the texts.
fn packed(texts: [&Blob; 3]) -> io::Result<Blob> {
    Blob::collect(|sink| {
        writeln!(sink, "{}", texts.map(|it| it.len().to_string()).join(" "))?;
        (texts.iter()).try_for_each(|text| io::copy(&mut text.reader(), sink).map(drop))
    })
}

fn finding(checker: &JuryProgram, outcome: &Outcome) -> Finding {
    let blame = |deed: &str| {
        with_words(
            format!("the checker {} {deed}", checker.name),
            &words_of(outcome),
        )
    };
    let start = outcome.stdout.len().saturating_sub(ACCEPTED.len() as u64);
    let has_accepted = (outcome.stdout.slice(start, ACCEPTED.len())).is_ok_and(|it| it == ACCEPTED);
    match (
        exit_code(checker, outcome),
        failed_assertion(&outcome.stderr),
    ) {
        (Ok(0), _) if has_accepted => Finding::Accepted {
            message: String::new(),
            score: None,
        },
        (Ok(1), Some(why)) => Finding::Rejected {
            message: with_words("the checker rejects it".to_owned(), &shorten(why, 400)),
            positions: None,
            score: None,
        },
        (Ok(1), None) => Finding::Crashed(
            blame("crashed") + "; if the output is at fault, reject it with an `assert` first",
        ),
        (Ok(_), _) => Finding::Broken(blame("ended before `check` returned")),
        (Err(cause), _) => Finding::Broken(blame(&format!("failed: {cause}"))),
    }
}

/// Its message or, if it has none, its line of source.
fn failed_assertion(stderr: &str) -> Option<&str> {
    let (_, trace) = stderr.rsplit_once("Traceback (most recent call last):\n")?;
    let is_frame = |line: &&str| line.starts_with(' ');
    let last = trace.lines().find(|line| !is_frame(line))?;
    let message = last.strip_prefix("AssertionError")?.strip_prefix(": ");
    let frames = trace.lines().take_while(is_frame).map(str::trim);
    let source = frames.filter(|line| line.contains("assert")).last();
    Some(message.or(source).unwrap_or_default())
}
