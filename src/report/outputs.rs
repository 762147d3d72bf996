//! Shows what the runs printed where no failure does: outputs that have no answer, and debug prints.

use super::page::{BOLD, DIM, Line, PLAIN, Page};
use crate::results::{CaseResult, RunProblem, Verdict};
use crate::text::{count, list};
use crate::units::show_size;

/// Without `-v`.
const MOST_CASES: usize = 5;
const MOST_LINES: usize = 12;

pub fn show(page: &mut Page, problem: &RunProblem, verbose: bool) {
    let is_shown = |result: &&CaseResult| matches!(result.verdict, Verdict::Ran | Verdict::Agree);
    let rows = problem.results.chunks(problem.solutions.len().max(1));
    let (mut shown, mut hidden) = (0, 0);
    for row in rows {
        let printed = Vec::from_iter(row.iter().filter(is_shown).filter(|it| it.output.is_some()));
        // A failure on the case shows the outputs already.
        let has_failure = row.iter().any(|it| it.verdict.is_wrong_output());
        if let Some(first) = printed.first().filter(|_| !has_failure) {
            if verbose || shown < MOST_CASES {
                let names = Vec::from_iter(printed.iter().map(|it| &it.solution));
                output(page, &list(&names, 3), first, verbose);
                shown += 1;
            } else {
                hidden += 1;
            }
        }
        for result in row.iter().filter(|it| !it.stderr.is_empty()) {
            heading(page, "stderr", &result.solution, result);
            lines(page, &result.stderr, usize::MAX);
            page.blank();
        }
    }
    if hidden > 0 {
        let more = format!(
            "({} with no answer; -v shows their outputs)",
            count(hidden, "more case")
        );
        page.sentence(2, Line::new(DIM, more));
        page.blank();
    }
}

fn heading(page: &mut Page, what: &str, who: &str, result: &CaseResult) {
    let line = Line::new(DIM, format!("{what} of ")).then(BOLD, who);
    page.sentence(0, line.then(DIM, " on ").then(PLAIN, &result.case));
}

fn output(page: &mut Page, who: &str, result: &CaseResult, verbose: bool) {
    let text = result.output.as_deref().unwrap_or_default();
    heading(page, "output", who, result);
    lines(page, text, if verbose { usize::MAX } else { MOST_LINES });
    let remark = match result.output_bytes {
        Some(bytes) => Some(format!(
            "({} in all; `crosscheck try` prints it)",
            show_size(bytes)
        )),
        None => text.trim().is_empty().then(|| "(nothing)".to_owned()),
    };
    remark.inspect(|remark| page.sentence(4, Line::new(DIM, remark)));
    page.blank();
}

fn lines(page: &mut Page, text: &str, most: usize) {
    for line in text.trim_end().lines().take(most) {
        page.sentence(4, Line::new(PLAIN, line.replace('\t', "    ")).clipped(400));
    }
    if let more @ 1.. = text.trim_end().lines().count().saturating_sub(most) {
        let remark = format!("({}; -v shows them)", count(more, "more line"));
        page.sentence(4, Line::new(DIM, remark));
    }
}
