//! Compares two texts as bags of lines, or of tokens: order is free, but repeats count.

use std::collections::HashMap;
use std::io;

use super::tokens::{Position, Spacing, Tokens};
use super::{Comparison, Mismatch, quoted};
use crate::blob::Blob;
use crate::problem::Rule;

/// Naming the odd item takes memory for each distinct one, so it is done only up to this many.
const MOST_TALLIED: u64 = 200_000;
const KEPT_OF_AN_ITEM: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Line,
    Token,
}

struct Found {
    hash: [u8; 32],
    start: Position,
    /// Its first bytes.
    text: Vec<u8>,
}

/// The sum of the items' hashes, which no order changes.
#[derive(Default, PartialEq, Eq)]
struct Bag {
    items: u64,
    sum: [u128; 2],
}

pub fn compare(rule: &Rule, item: Item, expected: &Blob, actual: &Blob) -> io::Result<Comparison> {
    let (wanted, got) = (bag(rule, item, expected)?, bag(rule, item, actual)?);
    if wanted == got {
        return Ok(Comparison::Same { note: None });
    }
    let noun = if item == Item::Line {
        "lines"
    } else {
        "tokens"
    };
    let mut message = match wanted.items + got.items <= MOST_TALLIED {
        true => odd_one(rule, item, expected, actual)?,
        false => format!(
            "its {} {noun} are not the {} expected, in any order",
            got.items, wanted.items
        ),
    };
    if item == Item::Line && bag(rule, Item::Token, expected)? == bag(rule, Item::Token, actual)? {
        message +=
            " (the tokens match; if they may come in any order, use --compare any-token-order)";
    }
    Ok(Comparison::Different(Mismatch {
        message,
        positions: None,
    }))
}

fn bag(rule: &Rule, item: Item, text: &Blob) -> io::Result<Bag> {
    let mut bag = Bag::default();
    each_item(rule, item, text, |found| {
        bag.items += 1;
        for (sum, half) in bag.sum.iter_mut().zip(found.hash.as_chunks().0) {
            *sum = sum.wrapping_add(u128::from_le_bytes(*half));
        }
    })?;
    Ok(bag)
}

/// Describes the first item that is printed too often, and the first that is missing.
fn odd_one(rule: &Rule, item: Item, expected: &Blob, actual: &Blob) -> io::Result<String> {
    let first_surplus = |text: &Blob, other: &Blob| -> io::Result<Option<(Position, String)>> {
        let mut left: HashMap<[u8; 32], i64> = HashMap::new();
        each_item(rule, item, other, |found| {
            *left.entry(found.hash).or_default() += 1
        })?;
        let mut first = None;
        each_item(rule, item, text, |found| {
            let left = left.entry(found.hash).or_default();
            *left -= 1;
            if *left < 0 && first.is_none() {
                first = Some((found.start, quoted(&found.text, 0)));
            }
        })?;
        Ok(first)
    };
    let extra = first_surplus(actual, expected)?.map(|(at, text)| {
        format!(
            "line {}, column {}: {text} is one too many",
            at.line, at.column
        )
    });
    let missing = first_surplus(expected, actual)?
        .map(|(at, text)| format!("{text}, line {} of the answer, is missing", at.line));
    Ok(Vec::from_iter(extra.into_iter().chain(missing)).join("; "))
}

fn each_item(rule: &Rule, item: Item, text: &Blob, mut take: impl FnMut(&Found)) -> io::Result<()> {
    let mut tokens = Tokens::new(text, Spacing::of(rule));
    let mut hasher = blake3::Hasher::new();
    let mut piece = Vec::new();
    tokens.advance()?;
    while !tokens.is_at_end() {
        let (start, mut kept) = (tokens.start, Vec::new());
        loop {
            piece.clear();
            piece.extend((tokens.start != start && !tokens.is_continued).then_some(b' '));
            piece.extend(&tokens.text);
            kept.extend(piece.iter().take(KEPT_OF_AN_ITEM - kept.len()));
            if rule.ignore_case {
                piece.make_ascii_lowercase();
            }
            hasher.update(&piece);
            tokens.advance()?;
            let on_same_line = !tokens.is_at_end() && tokens.start.line == start.line;
            if !(tokens.is_continued || (item == Item::Line && on_same_line)) {
                break;
            }
        }
        take(&Found {
            hash: hasher.finalize().into(),
            start,
            text: kept,
        });
        hasher.reset();
    }
    Ok(())
}
