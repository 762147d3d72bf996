//! Says that a verdict rests on what a language model wrote.

use super::page::{Line, Page, WARY};
use crate::results::StressProblem;
use crate::text::list;

pub fn show(page: &mut Page, problem: &StressProblem) {
    let files = Vec::from_iter(problem.assistant.iter().flat_map(|it| &it.rests_on));
    if files.is_empty() {
        return;
    }
    let names = list(
        &Vec::from_iter(files.iter().map(|it| &it.file)),
        files.len(),
    );
    let fate = match files.iter().all(|it| it.is_saved) {
        true => "",
        false => " (not saved)",
    };
    let sentence = format!(
        "the verdict rests on what a model wrote, and no person has checked: {names}{fate}"
    );
    page.sentence(0, Line::new(WARY, sentence));
}

/// What follows the last line's verdict.
pub fn caveat(problems: &[StressProblem]) -> &'static str {
    let mut used = problems.iter().flat_map(|it| &it.assistant);
    match used.any(|it| !it.rests_on.is_empty()) {
        true => ", if the model's files are right",
        false => "",
    }
}
