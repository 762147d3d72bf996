//! Cuts a failure down to what a person needs to see, however large the files are.

use std::io;

use super::Ruling;
use super::compare::Position;
use crate::blob::Blob;
use crate::exec::Outcome;
use crate::results::{CaseTexts, Clip, Details, Difference, Evidence, Excerpt};
use crate::text::{count, lossless, shorten};

const LONGEST_INPUT: u64 = 4096;
const LINES_BEFORE: usize = 3;
const LINES_FROM: usize = 9;
const LONGEST_LINE: usize = 240;
/// How much of a long line is kept before the difference.
const LEAD: usize = 60;
const WINDOW: usize = 16 << 10;
const STDERR_LINES: usize = 12;

pub fn evidence(input: &Blob, outcome: &Outcome, ruling: &Ruling) -> io::Result<Evidence> {
    let mut evidence = Evidence {
        input_bytes: input.len(),
        stderr: stderr_tail(without_dump(outcome)),
        dialogue: outcome.talk.as_ref().and_then(|talk| talk.dialogue.clone()),
        ..Evidence::default()
    };
    if input.len() <= LONGEST_INPUT {
        evidence.input = Some(lossless(&input.slice(0, LONGEST_INPUT as usize)?));
    }
    if let Some(contrast) = &ruling.contrast
        && let Some((expected, actual)) = contrast.positions
    {
        evidence.difference = Some(Difference {
            against: contrast.against.clone(),
            expected: excerpt(&contrast.expected, expected)?,
            actual: excerpt(&outcome.stdout, actual)?,
        });
    }
    Ok(evidence)
}

/// What is kept of any run, passed or failed. The case's own texts are not among it.
pub fn details(
    input: &Blob,
    answer: Option<&Blob>,
    outcome: &Outcome,
    ruling: &Ruling,
) -> io::Result<Details> {
    let is_answer = answer.map_or(Ok(false), |answer| answer.same_bytes(&outcome.stdout))?;
    Ok(Details {
        case: None,
        output: (!is_answer).then(|| clip(&outcome.stdout)).transpose()?,
        evidence: Evidence {
            input: None,
            ..evidence(input, outcome, ruling)?
        },
    })
}

pub fn case_texts(input: &Blob, answer: Option<&Blob>) -> io::Result<CaseTexts> {
    Ok(CaseTexts {
        input: clip(input)?,
        answer: answer.map(clip).transpose()?,
    })
}

fn clip(text: &Blob) -> io::Result<Clip> {
    // With one byte more than can be kept, a longer text is never taken for whole.
    let start = text.slice(0, Clip::LONGEST + 1)?;
    Ok(Clip::new(&lossless(&start), text.len()))
}

/// A checked build's report ends in frames and shadow bytes, which would push out all else.
fn without_dump(outcome: &Outcome) -> &str {
    const STARTS: [&str; 5] = [
        "\n    #0 ",
        "\nstack backtrace:",
        "\nObjects involved in",
        "AddressSanitizer:DEADLYSIGNAL",
        "=================================================================",
    ];
    let stderr = outcome.stderr.as_str();
    let starts = STARTS.iter().filter(|_| outcome.has_finding);
    let end = starts.filter_map(|start| stderr.find(start)).min();
    &stderr[..end.unwrap_or(stderr.len())]
}

/// The last lines, with repeats folded so that deep recursion does not push out its cause.
pub fn stderr_tail(stderr: &str) -> String {
    let all: Vec<&str> = stderr.trim_end().lines().collect();
    let mut lines = Vec::new();
    for run in all.chunk_by(|a, b| a == b) {
        let shown = if run.len() > 2 { 1 } else { run.len() };
        lines.extend(run[..shown].iter().map(|line| clipped(line.as_bytes())));
        if shown < run.len() {
            lines.push(format!(
                "  (the same line {})",
                count(run.len() - 1, "more time")
            ));
        }
    }
    // Java and Node state the cause first, and then list the calls.
    let is_call = |line: &String| line.trim_start().starts_with("at ");
    let mut calls_in_a_row = 0;
    lines.retain(|line| {
        calls_in_a_row = if is_call(line) { calls_in_a_row + 1 } else { 0 };
        calls_in_a_row <= 4
    });
    lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n")
}

fn excerpt(text: &Blob, at: Position) -> io::Result<Excerpt> {
    let start = at.offset.saturating_sub(WINDOW as u64);
    let before = text.slice(start, (at.offset - start) as usize)?;
    let after = text.slice(at.offset, WINDOW)?;

    let mut earlier = before.rsplit(|&byte| byte == b'\n');
    let lead = earlier.next().unwrap_or_default();
    let mut cut = lead.len().saturating_sub(LEAD);
    cut += lead[cut..]
        .iter()
        .take_while(|&&byte| byte & 0xc0 == 0x80)
        .count()
        .min(3);
    let lead = &lead[cut..];
    let mut earlier: Vec<&[u8]> = earlier.collect();
    if start > 0 {
        // The window may open in the middle of this line.
        earlier.pop();
    }
    earlier.truncate(LINES_BEFORE);

    let from_line = [lead, &after].concat();
    let later: Vec<&[u8]> = from_line.split_inclusive(|&byte| byte == b'\n').collect();
    let shown = earlier.iter().rev().chain(later.iter().take(LINES_FROM));
    Ok(Excerpt {
        line: at.line,
        column: at.column,
        first_line: at.line.saturating_sub(earlier.len() as u64),
        lines: shown.map(|line| clipped(line)).collect(),
        skipped: (at.column - 1).saturating_sub(Position::width(lead)),
        has_more: later.len() > LINES_FROM || at.offset + (WINDOW as u64) < text.len(),
    })
}

fn clipped(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let text = lossless(&line[..line.len().min(4 * LONGEST_LINE + 4)]);
    shorten(&text, LONGEST_LINE)
}
