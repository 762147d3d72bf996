//! What `validate` shows: each invalid input, with the place underlined.

use super::evidence;
use super::page::{BAD, BOLD, GOOD, Line, PLAIN, Page};
use crate::results::{Invalid, Report, Status, Validation};
use crate::text::{count, grouped};

/// After this many invalid inputs, the rest get only one line each.
const MOST_UNDERLINED: usize = 10;

pub fn problem(page: &mut Page, validation: &Validation) {
    for (index, invalid) in validation.invalid.iter().enumerate() {
        fault(page, invalid, index < MOST_UNDERLINED);
    }
    let named = |notices: &[String]| {
        Vec::from_iter(
            notices
                .iter()
                .map(|notice| format!("{}: {notice}", validation.name)),
        )
    };
    page.notices(&named(&validation.warnings), &named(&validation.errors));
}

pub fn fault(page: &mut Page, invalid: &Invalid, is_underlined: bool) {
    let Invalid {
        message, excerpt, ..
    } = invalid;
    page.whole_line(
        0,
        Line::new(BOLD, invalid.place() + ": ").then(PLAIN, message),
    );
    if is_underlined && excerpt.iter().any(|part| !part.is_empty()) {
        let [before, marked, after] = [(PLAIN, 0), (BAD, 1), (PLAIN, 2)]
            .map(|(style, part)| Line::new(style, &excerpt[part]));
        let carets = Line::default()
            .padded(before.width())
            .then(BAD, "^".repeat(marked.width().max(1)));
        page.whole_line(2, before.join(marked).join(after));
        page.whole_line(2, carets);
    }
}

pub fn conclusion(page: &mut Page, report: &Report<Validation>) {
    let checked = count(
        report
            .problems
            .iter()
            .map(|problem| problem.checked)
            .sum::<usize>(),
        "input",
    );
    let invalid = grouped(
        report
            .problems
            .iter()
            .map(|problem| problem.invalid.len() as u64)
            .sum(),
    );
    let line = match report.status {
        Status::Passed => Line::new(GOOD.bold(), "ok").then(PLAIN, format!(": {checked} valid")),
        Status::Failed => {
            Line::new(BAD, "failed").then(PLAIN, format!(": {invalid} of {checked} invalid"))
        }
        _ => evidence::no_result(report),
    };
    page.sentence(0, line);
}
