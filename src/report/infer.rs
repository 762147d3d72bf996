//! What is said about an inferred spec.

use super::page::{DIM, GOOD, Line, PLAIN, Page, WARY};
use crate::results::Inference;
use crate::text::{list, shorten};

/// What was understood needs only to be recognised.
const LONGEST_MATCH: usize = 60;

/// The spec alone, so that it can be sent to a file.
pub fn spec(page: &mut Page, inference: &Inference, indent: usize) {
    for line in inference.spec.lines() {
        let (items, remark) = line.split_at(line.rfind("  # guess").unwrap_or(line.len()));
        page.whole_line(indent, Line::new(PLAIN, items).then(DIM, remark));
    }
}

pub fn remarks(page: &mut Page, inference: &Inference) {
    if !inference.sources.is_empty() {
        let sources = list(&inference.sources, 4);
        page.paragraph(0, &format!("Read as evidence: the source of {sources}."));
    }
    if !inference.matched.is_empty() {
        let matched = Vec::from_iter(
            inference
                .matched
                .iter()
                .map(|it| shorten(it, LONGEST_MATCH)),
        );
        page.sentence(
            0,
            Line::new(GOOD, "matched: ").then(PLAIN, matched.join("; ")),
        );
    }
    for unmatched in &inference.unmatched {
        page.sentence(0, Line::new(WARY, "not matched: ").then(PLAIN, unmatched));
    }
    if let Some(saved) = &inference.saved {
        page.paragraph(
            0,
            &format!("saved as {saved}; check its guesses against the statement"),
        );
    }
    let error = inference
        .unexplained
        .iter()
        .map(|why| format!("{why}; what is printed is only a start"));
    page.notices(&inference.warnings, &Vec::from_iter(error));
}

/// Printed before a search or an export that relies on the inferred spec.
pub fn preamble(page: &mut Page, inference: &Inference) {
    page.paragraph(
        0,
        &format!(
            "No spec and no generator, so this one is inferred from {}:",
            list(&inference.samples, 3)
        ),
    );
    page.blank();
    spec(page, inference, 2);
    page.blank();
    remarks(page, inference);
    let caveat = match inference.validators.is_empty() {
        true if !inference.matched.is_empty() => "Check the spec and any counterexample against the statement.".to_owned(),
        true => "Samples do not show the real constraints: check any counterexample against the statement.".to_owned(),
        false => format!("The spec was corrected by {}, which also checks each input.", list(&inference.validators, 3)),
    };
    page.sentence(0, Line::new(WARY, caveat));
    page.blank();
}
