//! The parts of a failure that `run` and `stress` show alike.

use super::page::{BOLD, COMMAND, DIM, Line, PLAIN, Page, WARY, style_of};
use super::{dialogue, diff};
use crate::results::{Evidence, Report, Status, Verdict};

use crate::units::show_size;

const INPUT_LINES: usize = 24;
pub const GUESSED_INPUT: &str =
    "the spec was inferred, so check that the statement allows this input";

pub fn heading(page: &mut Page, program: &str, verdict: Verdict, place: &str, message: &str) {
    let line = Line::new(BOLD, program)
        .then(PLAIN, " ")
        .then(style_of(verdict), verdict.to_string());
    // The compiler's first error follows in full.
    let message = if verdict == Verdict::Ce {
        "does not compile"
    } else {
        message
    };
    page.sentence(0, line.then(PLAIN, format!("{place}: {message}")));
}

/// The input, with runs of one line folded. Empty if it is too long to show.
fn input_lines(evidence: &Evidence) -> Vec<Line> {
    // A short run may be the very shape that fails, so it is folded only to make room.
    let mut forms = [6, 3].into_iter().map(|run| folded(evidence, run));
    (forms.find(|lines| lines.len() <= INPUT_LINES)).unwrap_or_default()
}

fn folded(evidence: &Evidence, longest_run: usize) -> Vec<Line> {
    let lines: Vec<&str> = evidence
        .input
        .iter()
        .flat_map(|text| text.lines())
        .collect();
    let mut shown = Vec::new();
    for run in lines.chunk_by(|a, b| a == b) {
        let kept = if run.len() > longest_run {
            1
        } else {
            run.len()
        };
        shown.extend(
            run[..kept]
                .iter()
                .map(|line| Line::new(PLAIN, line.replace('\t', " "))),
        );
        if kept < run.len() {
            shown.push(Line::new(DIM, format!("({} more)", run.len() - 1)));
        }
    }
    shown
}

/// Draws the input beside each labelled output. Returns false, drawing nothing, if it does not fit.
pub fn input_with_outputs(
    page: &mut Page,
    evidence: &Evidence,
    remark: &str,
    outputs: &[(&str, &str)],
) -> bool {
    const GAP: usize = 4;
    let column = |label: &str, lines: Vec<Line>| [vec![Line::new(DIM, label)], lines].concat();
    let mut columns = vec![column("input", input_lines(evidence))];
    columns.extend(
        outputs
            .iter()
            .map(|(label, text)| match text.trim().is_empty() {
                true => column(label, vec![Line::new(DIM, "(nothing)")]),
                false => column(
                    label,
                    text.lines().map(|line| Line::new(BOLD, line)).collect(),
                ),
            }),
    );
    let widths: Vec<usize> = columns
        .iter()
        .map(|lines| lines.iter().map(Line::width).max().unwrap_or(0))
        .collect();
    // In a long output, only a diff shows where the difference is.
    let is_plain = columns[1..]
        .iter()
        .flat_map(|lines| &lines[1..])
        .all(|line| line.width() <= 20);
    if columns[0].len() == 1
        || !is_plain
        || widths.iter().map(|width| width + GAP).sum::<usize>() > page.width
    {
        return false;
    }
    if let Some(remark) =
        Some(remark.trim_start_matches([',', ' '])).filter(|remark| !remark.is_empty())
    {
        page.sentence(0, Line::new(DIM, remark));
    }
    page.blank();
    for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = columns.iter().zip(&widths).map(|(lines, width)| {
            lines
                .get(row)
                .cloned()
                .unwrap_or_default()
                .padded(width + GAP)
        });
        page.whole_line(2, cells.fold(Line::default(), Line::join));
    }
    true
}

pub fn input(page: &mut Page, evidence: &Evidence, remark: &str) {
    let shown = input_lines(evidence);
    if shown.is_empty() {
        let size = match evidence.input_bytes {
            0 => "input: empty".to_owned(),
            bytes => format!("input: {}, too long to show", show_size(bytes)),
        };
        return page.sentence(2, Line::new(DIM, size + remark));
    }
    page.sentence(2, Line::new(DIM, format!("input{remark}")));
    shown
        .into_iter()
        .for_each(|line| page.sentence(4, line.clipped(page.width * 3 / 2)));
}

pub fn details(page: &mut Page, program: &str, verdict: Verdict, evidence: &Evidence) {
    if let Some(difference) = &evidence.difference {
        diff::show(page, program, difference);
    }
    if let Some(said) = &evidence.dialogue {
        dialogue::show(page, said);
    }
    if !evidence.stderr.is_empty() && verdict != Verdict::Ce {
        page.line(2, Line::new(DIM, "stderr"));
    }
    for line in evidence.stderr.lines() {
        page.sentence(4, Line::new(PLAIN, line.replace('\t', "    ")).clipped(400));
    }
    for note in &evidence.notes {
        page.sentence(2, Line::new(WARY, "note: ").then(PLAIN, note));
    }
}

pub fn command(page: &mut Page, indent: usize, label: &str, command: &str) {
    page.whole_line(indent, Line::new(DIM, label).then(COMMAND, command));
}

/// The last line of a command that neither passed nor failed.
pub fn no_result<P>(report: &Report<P>) -> Line {
    match (report.status, &report.error) {
        (Status::Interrupted, _) => Line::new(WARY.bold(), "interrupted"),
        (_, Some(error)) => {
            Line::new(WARY.bold(), "nothing proven").then(PLAIN, format!(": {error}"))
        }
        (_, None) => Line::new(WARY.bold(), "not proven").then(PLAIN, ": see the errors above"),
    }
}
