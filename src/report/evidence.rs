//! The parts of a failure that `run` and `stress` show alike.

use super::diff;
use super::page::{BOLD, COMMAND, DIM, Line, PLAIN, Page, WARY, style_of};
use crate::results::{Evidence, Report, Status, Verdict};
use crate::text::count;
use crate::units::show_size;

const INPUT_LINES: usize = 24;

pub fn heading(page: &mut Page, program: &str, verdict: Verdict, place: &str, message: &str) {
    let line = Line::new(BOLD, program)
        .then(PLAIN, " ")
        .then(style_of(verdict), verdict.to_string());
    // The compiler's first complaint follows in full.
    let message = if verdict == Verdict::Ce {
        "does not compile"
    } else {
        message
    };
    page.sentence(0, line.then(PLAIN, format!("{place}: {message}")));
}

pub fn input(page: &mut Page, evidence: &Evidence, remark: &str) {
    let lines: Vec<&str> = evidence
        .input
        .iter()
        .flat_map(|text| text.lines())
        .collect();
    let mut shown = Vec::new();
    for run in lines.chunk_by(|a, b| a == b) {
        let kept = if run.len() > 3 { 1 } else { run.len() };
        shown.extend(
            run[..kept]
                .iter()
                .map(|line| Line::new(PLAIN, line.replace('\t', " "))),
        );
        if kept < run.len() {
            shown.push(Line::new(
                DIM,
                format!("({} like it)", count(run.len() - 1, "more line")),
            ));
        }
    }
    if shown.is_empty() || shown.len() > INPUT_LINES {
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
