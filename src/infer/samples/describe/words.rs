//! Describes a word: its length and its characters.

use std::collections::BTreeSet;

use super::Writer;
use super::column::{Class, Column};
use super::guess::{self, ends};
use super::{bounds, pattern};
use crate::infer::draft::{
    End, Fact, Formula, GuessKind, Item, Kind, Origin, Promise, Range, Spelling, formula,
};
use crate::infer::samples::sample::Token;
use crate::infer::samples::shape::Length;
use crate::spec::Expr;

impl Writer {
    /// What gives the tokens their length, if anything does. For digits, only good evidence counts.
    pub(super) fn word_length(&self, column: &Column, class: Class) -> Option<Length> {
        let longest = column.tokens.iter().map(Token::length).max()?;
        if class == Class::Reals
            || column.tokens.iter().all(|it| it.is_quantity) && class == Class::Integers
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
        self.note_elements(length);
        spelling
    }

    pub(super) fn word(&mut self, name: &str, column: &Column, length: Option<Length>) -> Item {
        let tokens = &column.tokens;
        let lengths = ends(tokens.iter().map(Token::length));
        let is_counted = length.is_some_and(|length| !length.vars().is_empty());
        let keywords = guess::vocabulary(tokens).filter(|_| !is_counted);
        let mut word = Item::new(Kind::Word, name);
        word.counts = vec![match length.filter(|_| keywords.is_none()) {
            Some(Length::Fixed(length)) => {
                self.explained_length(Length::Fixed(length), column);
                bounds::steady_length(length, 1.0 / tokens.len() as f32)
            }
            Some(length) => Range::exactly(self.explained_length(length, column)),
            None if lengths.1 == 1 => bounds::steady_length(1, 0.1),
            None => bounds::free_length(lengths),
        }];
        if self.is_pricing {
            return word;
        }
        let any = Spelling::Characters(guess::whole_classes(tokens));
        let pattern = pattern::shared(tokens).filter(|_| self.is_bold && !is_counted);
        let (likely, chance) = match (keywords, pattern) {
            // Each word that came only once hints at another that never came.
            (Some(words), _) => {
                let chance = 0.5 * words.len() as f32 / tokens.len() as f32;
                (Spelling::Keywords(words), chance)
            }
            (_, Some(pattern)) => {
                let [shortest, longest] = [pattern.lengths.0, pattern.lengths.1].map(Expr::int);
                word.counts = vec![Range::new(shortest, longest)];
                (Spelling::Pattern(pattern.text), 0.1)
            }
            _ => {
                let characters: i128 = tokens.iter().map(Token::length).sum();
                let set = Spelling::Characters(guess::alphabet(tokens, false));
                (set, 0.6 / (1.0 + characters as f32 / 8.0))
            }
        };
        let mut spelling = Fact::from_samples(likely);
        let words = BTreeSet::from_iter(tokens.iter().map(|token| token.text));
        if let Some(set) = guess::usual_set(&words).filter(|set| set.len() > words.len()) {
            let whole = match spelling.value {
                Spelling::Keywords(_) => Some(Spelling::Keywords(set)),
                Spelling::Characters(_) if lengths.1 == 1 => {
                    Some(Spelling::Characters(set.concat()))
                }
                _ => None,
            };
            whole.inspect(|it| spelling.allow(it.clone(), GuessKind::Characters, 0.85));
        }
        if spelling.value != any {
            spelling.allow(any, GuessKind::Characters, chance);
        }
        word.spelling = Some(spelling);
        word
    }

    /// Relates the word that was just declared to the word before it.
    pub(super) fn relate_word(&mut self, word: &mut Item, column: &Column) -> Option<()> {
        let lengths = Vec::from_iter(column.tokens.iter().map(Token::length));
        (self.is_bold && word.has_length()).then_some(())?;
        let is_number = |token: &Token| token.is_digits() && !token.text.starts_with('0');
        let lowercase = Spelling::Characters("a-z".to_owned());
        let spelling = word.spelling.as_mut()?;
        let is_decimal = spelling.value == Spelling::Characters("0-9".to_owned());
        let (own, before) = self.scope.split_last_mut()?;
        let before = (before.iter().rev().filter(|var| var.depth == own.depth))
            .find_map(|var| Some((&var.name, var.word.as_ref()?)));
        if before.is_some_and(|(_, (_, is_lowercase))| *is_lowercase)
            && spelling
                .looser
                .last()
                .is_some_and(|step| step.value == lowercase)
        {
            spelling.set(lowercase.clone(), Origin::Samples);
        }
        let is_lowercase = spelling.value == lowercase;
        if is_decimal && column.tokens.iter().all(is_number) {
            let condition = format!("{}[1] != \"0\"", word.name);
            word.promise(Promise::Condition(condition), Origin::Samples, 0.25);
        }
        word.counts[0].seen?;
        own.word = Some((lengths.clone(), is_lowercase));
        let (other, (others, _)) = before.filter(|(_, (it, _))| it.len() == lengths.len())?;
        let differences = Vec::from_iter(lengths.iter().zip(others).map(|(own, it)| own - it));
        let (least, greatest) = ends(differences.iter().copied());
        let chance = 1.0 / (2.0 + lengths.len() as f32);
        if (least, greatest) == (0, 0) && lengths.iter().any(|&length| length > 1) {
            let length = formula::name(&format!("len({other})"));
            let free = bounds::free_length(ends(lengths.into_iter()));
            word.counts = vec![free];
            for end in [End::Low, End::High] {
                bounds::tie(&mut word.counts[0], end, length.clone(), chance);
            }
        } else if lengths.len() >= 3 && (least >= 0 || greatest <= 0) && least < greatest {
            let sign = if least >= 0 { ">=" } else { "<=" };
            let condition = format!("len({}) {sign} len({other})", word.name);
            word.promise(Promise::Condition(condition), Origin::Samples, 0.3 + chance);
        }
        Some(())
    }
}
