//! The comparers. Each streams both texts, so memory does not grow with an output.

mod any_order;
mod in_order;
mod numbers;
mod tokens;

#[cfg(test)]
mod tests;

use std::io;

pub use tokens::Position;

use crate::blob::Blob;
use crate::problem::{Compare, Rule};
use any_order::Item;
use tokens::Spacing;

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
    if expected.same_bytes(actual)? {
        return Ok(Comparison::Same { note: None });
    }
    match rule.compare {
        Compare::Tokens => in_order::compare(rule, Spacing::Free, expected, actual),
        Compare::Lines => in_order::compare(rule, Spacing::WithinLines, expected, actual),
        Compare::Exact => in_order::compare(rule, Spacing::Exact, expected, actual),
        Compare::AnyOrder => any_order::compare(rule, Item::Line, expected, actual),
        Compare::AnyTokenOrder => any_order::compare(rule, Item::Token, expected, actual),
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
