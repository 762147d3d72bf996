//! Decides which names in prose are values of the input, and what counts them.

use super::super::text::Name;
use super::formulas::{Formula, terms};
use super::outline::Value;
use super::phrases::Meaning;
use super::pieces::{Piece, Sentence};
use super::prose::{MOST_WORDS, Reader};
use crate::spec::Expr;

/// Whether the operand says how many there are of something: "n distinct integers".
pub(super) fn is_count(pieces: &[Piece], at: usize) -> bool {
    if matches!(&pieces[at], Piece::Operand(it) if it.unit.is_some()) {
        return true;
    }
    let is_noun = |it: &Piece| {
        matches!(
            it.meaning(),
            Some(Meaning::Number | Meaning::Text | Meaning::Tests | Meaning::Positive)
        )
    };
    let is_adjective = |it: &&Piece| match it {
        Piece::Word(_) | Piece::Alphabet(_) => true,
        Piece::Phrase(meaning, _) => matches!(
            meaning,
            Meaning::Filler
                | Meaning::List
                | Meaning::Distinct
                | Meaning::NonNegative
                | Meaning::NonZero
                | Meaning::NonEmpty
        ),
        _ => false,
    };
    let adjectives = pieces[at + 1..]
        .iter()
        .take(2)
        .take_while(is_adjective)
        .count();
    pieces.get(at + 1 + adjectives).is_some_and(is_noun)
}

/// Whether the name stands in a list of names.
fn is_listed(pieces: &[Piece], at: usize) -> bool {
    let is_link = |it: &&Piece| matches!(it, Piece::Sign(',')) || it.is(Meaning::And);
    let is_other = |it: Option<&Piece>| {
        it.and_then(Piece::name)
            .is_some_and(|it| Some(it) != pieces[at].name())
    };
    is_other(pieces[at + 1..].iter().find(|it| !is_link(it)))
        || is_other(pieces[..at].iter().rfind(|it| !is_link(it)))
}

impl Reader {
    /// Takes the piece for a new value, if it is a name in a place where one is brought in.
    pub(super) fn name(&mut self, sentence: &Sentence, at: usize) {
        let (pieces, declares) = (&sentence.pieces, self.declares);
        let piece = &pieces[at];
        let is_bounded = piece
            .name()
            .is_some_and(|it| self.compared.contains(&it.base))
            || [Meaning::AtMost, Meaning::Less, Meaning::Between]
                .iter()
                .any(|&it| sentence.has(it));
        let is_new_here = declares
            || self.has_declared
            || !self.has_values() && is_bounded
            || self.follows_noun(pieces, at);
        if let Some(name) = piece.name().filter(|_| is_new_here && !self.is_describing)
            && (declares || !self.outline.groups.is_empty())
            && (is_bounded || self.has_opened || !self.is_letter(name))
            && (!name.is_position()
                || declares && (is_listed(pieces, at) || self.follows_noun(pieces, at)))
        {
            let count = self.count.clone().filter(|it| {
                !matches!(it, Expr::Constant(_)) || name.is_running() && !is_listed(pieces, at)
            });
            let known = self.outline.values.len();
            self.declare(name, count);
            if let Some(value) = self.outline.values.get_mut(known) {
                value.is_indexed |= pieces[..at]
                    .last()
                    .is_some_and(|it| it.is(Meaning::List) || it.is(Meaning::Permutation))
                    && !value.is_text;
                value.is_amount = pieces[..at]
                    .iter()
                    .rev()
                    .take(2)
                    .any(|it| it.is(Meaning::CountOf));
            }
        }
    }

    /// Whether this sentence has named a value before a chain, which is then only a bound.
    pub(super) fn has_values_before(&self, pieces: &[Piece], at: usize) -> bool {
        self.has_values()
            && pieces[..at].iter().any(|it| {
                it.name().is_some_and(|name| {
                    !self.outline.find(name).iter().all(|&it| {
                        self.outline.values[it].group != self.outline.groups.len().checked_sub(1)
                    })
                })
            })
    }

    fn follows_noun(&self, pieces: &[Piece], at: usize) -> bool {
        at > 0 && (pieces[at - 1].is(Meaning::Number) || pieces[at - 1].is(Meaning::Text))
    }

    /// "The string consists of O and X."
    fn is_letter(&self, name: &Name) -> bool {
        let is_text = self.outline.groups.last().is_some_and(|it| it.is_text)
            || self.has_values() && self.outline.values.last().is_some_and(|it| it.is_text);
        is_text
            && name.index.is_empty()
            && name.base.len() == 1
            && name.base.starts_with(char::is_uppercase)
    }

    pub(super) fn is_known(&self, formula: &Formula) -> bool {
        (terms(formula).iter())
            .all(|it| it.name.is_position() || !self.outline.find_in_any_case(&it.name).is_empty())
    }

    pub(super) fn declare(&mut self, name: &Name, count: Option<Formula>) {
        let known = self.outline.find(name);
        let group = self.outline.groups.len().checked_sub(1);
        if let Some(value) = known.first().map(|&it| &mut self.outline.values[it]) {
            let is_same =
                value.is_indexed || !name.is_running() || value.is_text || known.len() > 1;
            // "An array a: a_1, …, a_n" is one value. The t of the tests and t_i are two.
            if !is_same && value.group == group && value.name.index.is_empty() {
                value.is_indexed = true;
                value.count = value.count.take().or(count);
                return;
            } else if is_same {
                value.count = value
                    .count
                    .take()
                    .or(count.filter(|_| value.is_indexed && value.group == group));
                return;
            }
        }
        self.group();
        (self.is_filled, self.has_declared) = (true, true);
        let (mut words, group) = (
            std::mem::take(&mut self.words),
            self.outline.groups.len() - 1,
        );
        words.truncate(MOST_WORDS);
        let is_run = count.is_some();
        self.outline.add_value(Value {
            count: count.filter(|_| !self.is_text || name.is_running()),
            is_text: self.is_text,
            words,
            ..Value::named(name, Some(group))
        });
        if is_run {
            self.count = None;
        }
    }
}
