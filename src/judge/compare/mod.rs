//! The comparers. Each streams both texts, so memory does not grow with an output.

mod any_order;
mod by_line;
mod form;
mod in_order;
mod numbers;
mod tokens;

#[cfg(test)]
mod standard_tests;
#[cfg(test)]
mod tests;

use std::io;

pub use tokens::Position;

use crate::blob::Blob;
use crate::problem::{Compare, Rule, Shape};
use any_order::Item;

#[derive(Debug)]
pub enum Comparison {
    Same {
        note: Option<&'static str>,
    },
    Different(Mismatch),
    /// The expected text is not of the form that the comparer needs.
    BadAnswer(String),
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub message: String,
    /// Where to look in the expected text and in the actual one.
    pub positions: Option<(Position, Position)>,
}

impl Comparison {
    pub fn is_same(&self) -> bool {
        matches!(self, Self::Same { .. })
    }
}

pub fn compare(rule: &Rule, expected: &Blob, actual: &Blob) -> io::Result<Comparison> {
    let checker = rule.testlib_checker();
    if let Some(checker) = checker
        && let Some(fault) = form::fault_in(checker, expected)?
    {
        return Ok(Comparison::BadAnswer(fault));
    }
    let shape = checker.map(|checker| checker.shape);
    // A checker of one value refuses even a copy of an answer that has two.
    if shape != Some(Shape::First) && expected.same_bytes(actual)? {
        return Ok(Comparison::Same { note: None });
    }
    match (rule.compare, shape) {
        (Compare::Lines, Some(shape)) => by_line::compare(shape, expected, actual),
        (Compare::Tokens | Compare::Lines | Compare::Exact, _) => {
            in_order::compare(rule, expected, actual)
        }
        (Compare::AnyOrder, _) => any_order::compare(rule, Item::Line, expected, actual),
        (Compare::AnyTokenOrder, _) => any_order::compare(rule, Item::Token, expected, actual),
    }
}

fn located(what: &str, expected: Position, actual: Position) -> Mismatch {
    Mismatch {
        message: format!("line {}, column {}: {what}", actual.line, actual.column),
        positions: Some((expected, actual)),
    }
}

/// A token or a line, quoted for a message, keeping the part around byte `focus`.
fn quoted(text: &[u8], focus: usize) -> String {
    const AROUND: usize = 20;
    let is_boundary = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let boundary = |at: usize| {
        (at..at + 3)
            .find(is_boundary)
            .unwrap_or(at + 3)
            .min(text.len())
    };
    let start = if focus > AROUND + 4 {
        boundary(focus - AROUND)
    } else {
        0
    };
    let end = boundary(start + 2 * AROUND + 4);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let shown = crate::text::escape(&text[start..end]);
    format!("\"{}{shown}{}\"", dots(start > 0), dots(end < text.len()))
}
