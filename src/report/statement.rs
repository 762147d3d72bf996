//! Says in a line or two what a problem took from its statement.

use super::page::{DIM, Line, PLAIN, Page, WARY};
use crate::results::StatementUse;
use crate::text::count;
use crate::units::show_kb;

pub fn show(page: &mut Page, used: Option<&StatementUse>) {
    let Some(used) = used else { return };
    let facts = [
        (used.are_samples_cases).then(|| count(used.samples.len(), "sample")),
        (used.time_limit_ms).map(|ms| format!("time limit {}s", ms / 1000.0)),
        (used.memory_limit_kb).map(|kb| format!("memory limit {}", show_kb(kb))),
        used.tolerance.map(|error| format!("tolerance {error:e}")),
        used.ignore_case.then(|| "letters in any case".to_owned()),
    ];
    let (file, facts) = (&used.file, Vec::from_iter(facts.into_iter().flatten()));
    if !facts.is_empty() {
        let start = Line::new(DIM, format!("from {file}: "));
        page.sentence(0, start.then(PLAIN, facts.join(", ")));
    }
    if used.is_outranked {
        let note = format!("the problem's own spec or generator makes the inputs, not {file}");
        page.sentence(0, Line::new(DIM, note));
    }
    if used.any_answer.is_some() {
        let note = format!(
            "{file} allows several answers, so outputs that differ prove little: \
            set `checker` in problem.toml to judge them"
        );
        page.sentence(0, Line::new(WARY, note));
    }
}
