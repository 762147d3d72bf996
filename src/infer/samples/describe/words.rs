//! Describes a word: its length and its characters.

use super::Writer;
use super::bounds;
use super::column::{Class, Column};
use super::guess::{self, ends};
use crate::infer::draft::{Fact, Formula, Item, Kind, Range, Spelling};
use crate::infer::samples::sample::Token;
use crate::infer::samples::shape::Length;

impl Writer {
    /// What gives the tokens their length, if anything does. For digits, only good evidence counts.
    pub(super) fn word_length(&self, column: &Column, class: Class) -> Option<Length> {
        let longest = column.tokens.iter().map(Token::length).max()?;
        if class == Class::Reals
            || longest < if class == Class::Words { 2 } else { 4 }
            || !column
                .tokens
                .iter()
                .all(|t| class == Class::Words || t.is_digits())
        {
            return None;
        }
        let fits = |length: &Length| {
            column
                .tokens
                .iter()
                .zip(&column.visits)
                .all(|(token, visit)| length.eval(&visit.values) == Some(token.length()))
        };
        let bits = |length: &Length| self.length_bits(*length, &[]);
        let named = Length::all(self.scope.len())
            .into_iter()
            .filter(|length| bits(length) <= if class == Class::Words { 6.0 } else { 3.0 })
            .filter(fits);
        let is_block = column.tokens.len() >= 3 && (class == Class::Words || longest >= 8);
        named.min_by(|a, b| bits(a).total_cmp(&bits(b))).or(column
            .common_length()
            .filter(|_| is_block)
            .map(Length::Fixed))
    }

    /// Pays for a word's length, and spells it. One that is explained is a saving.
    pub(super) fn explained_length(&mut self, length: Length, column: &Column) -> Formula {
        let before = self.bits;
        let spelling = self.length(
            length,
            &Vec::from_iter(column.visits.iter().take(120).map(|&visit| visit.clone())),
        );
        self.bits = before
            + if matches!(length, Length::Fixed(_)) {
                -1.0
            } else {
                (self.bits - before - 5.0).clamp(-3.0, 0.0)
            };
        length
            .vars()
            .into_iter()
            .for_each(|var| self.role_mut(var).has_elements = true);
        spelling
    }

    pub(super) fn word(&mut self, name: &str, column: &Column, length: Option<Length>) -> Item {
        let lengths = ends(column.tokens.iter().map(Token::length));
        let keywords = guess::vocabulary(&column.tokens)
            .filter(|_| length.is_none_or(|length| length.vars().is_empty()));
        let count = match length.filter(|_| keywords.is_none()) {
            Some(length) => Range::exactly(self.explained_length(length, column)),
            None if lengths.1 == 1 => bounds::steady_length(1, 0.1),
            None => bounds::free_length(lengths),
        };
        let spelling = match keywords {
            Some(words) => Spelling::Keywords(words),
            None => Spelling::Characters(guess::alphabet(&column.tokens, false)),
        };
        let mut word = Item::new(Kind::Word, name);
        (word.counts, word.spelling) = (vec![count], Some(Fact::from_samples(spelling)));
        word
    }
}
