//! One field, or one block of lines, as all the samples have it.

use super::guess::ends;
use crate::infer::samples::sample::Token;
use crate::infer::samples::shape::{Var, Visit};

/// The tokens of one field, each with the visit that it belongs to.
pub(super) struct Column<'a> {
    pub tokens: Vec<Token<'a>>,
    pub visits: Vec<&'a Visit<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Integers,
    Reals,
    Words,
}

impl<'a> Column<'a> {
    pub fn new(visits: &'a [Visit<'a>], pick: impl Fn(&'a [Token<'a>]) -> &'a [Token<'a>]) -> Self {
        let pairs = visits
            .iter()
            .flat_map(|visit| pick(visit.tokens).iter().map(move |token| (*token, visit)));
        let (tokens, visits) = pairs.unzip();
        Self { tokens, visits }
    }

    /// Every second token of each line, from the one at `first`.
    pub fn every_other(&self, first: usize) -> Self {
        let pairs = Vec::from_iter(self.tokens.iter().copied().zip(self.visits.iter().copied()));
        let lines = pairs.chunk_by(|a, b| std::ptr::eq(a.1, b.1));
        let kept = lines.flat_map(|line| line.iter().skip(first).step_by(2).copied());
        let (tokens, visits) = kept.unzip();
        Self { tokens, visits }
    }

    /// `None` where numbers stand among words, which no real format has in one place.
    pub fn class(&self) -> Option<Class> {
        let tokens = || self.tokens.iter();
        let numbers = tokens().filter(|token| token.number.is_some()).count();
        let is_binary = |token: &Token| token.text.bytes().all(|byte| byte == b'0' || byte == b'1');
        Some(match numbers == self.tokens.len() {
            true if tokens().all(|it| it.is_quantity && it.integer().is_some()) => Class::Integers,
            true if tokens().all(is_binary)
                && tokens()
                    .any(|token| token.length() >= 4 && token.text.matches('1').count() > 1) =>
            {
                Class::Words
            }
            true if tokens().all(|token| token.integer().is_some()) => Class::Integers,
            true => Class::Reals,
            false if tokens().all(Token::is_digits) || 4 * numbers <= self.tokens.len() => {
                Class::Words
            }
            // Rows of a board may happen to be all digits.
            false if self.common_length() >= Some(2) => Class::Words,
            false => return None,
        })
    }

    pub fn integers(&self) -> Vec<i128> {
        self.tokens.iter().filter_map(Token::integer).collect()
    }

    pub fn common_length(&self) -> Option<i128> {
        let (shortest, longest) = ends(self.tokens.iter().map(Token::length));
        (shortest == longest).then_some(longest)
    }

    /// How many tokens differ from the value of `var` beside them.
    pub fn differences(&self, var: Var) -> usize {
        (self.tokens.iter().zip(&self.visits))
            .filter(|(token, visit)| token.integer() != visit.values[var])
            .count()
    }

    /// Whether `test` holds between each token and the value of `var` beside it.
    pub fn always(&self, var: Var, test: impl Fn(i128, i128) -> bool) -> bool {
        (self.tokens.iter().zip(&self.visits)).all(|(token, visit)| {
            token
                .integer()
                .zip(visit.values[var])
                .is_some_and(|(own, other)| test(own, other))
        })
    }
}

/// A block of single lines, split into its occurrences.
pub(super) struct Rows<'a> {
    pub visits: &'a [Visit<'a>],
    pub groups: Vec<&'a [Visit<'a>]>,
}

impl<'a> Rows<'a> {
    pub fn new(visits: &'a [Visit<'a>], index: Var) -> Self {
        Self {
            visits,
            groups: visits
                .chunk_by(|_, next| next.values[index] != Some(1))
                .collect(),
        }
    }

    pub fn column(&self, at: usize) -> Column<'a> {
        Column::new(self.visits, |tokens| &tokens[at..=at])
    }
}
