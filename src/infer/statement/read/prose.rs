//! Finds the layout in prose: "the first line contains n and m; each of the next m lines …".

use std::collections::BTreeSet;

use super::super::text::Name;
use super::formulas::{Formula, Measure, terms};
use super::outline::{Group, Outline, Value};
use super::phrases::{Meaning, Unit};
use super::pieces::{Operand, Piece, Sentence};
use crate::spec::Expr;

/// So many of a description's words are kept.
const MOST_WORDS: usize = 40;

#[derive(Default)]
struct Reader {
    outline: Outline,
    /// The names that stand in comparisons.
    compared: BTreeSet<String>,
    /// The current group has been described, so the next line that is named is another.
    is_filled: bool,
    is_about_tests: bool,
    /// The rest is what this sentence has said so far.
    has_opened: bool,
    has_declared: bool,
    declares: bool,
    count: Option<Formula>,
    is_text: bool,
    words: Vec<String>,
    /// After a dash, names belong to the story.
    is_describing: bool,
    depth: usize,
}

/// The outline, and the group that is current at each piece of each sentence.
pub fn outline(sentences: &[Sentence]) -> (Outline, Vec<Vec<Option<usize>>>) {
    let mut reader = Reader::default();
    for piece in sentences.iter().flat_map(|it| &it.pieces) {
        if let Piece::Chain(chain) = piece {
            let all = chain.groups.iter().flatten().flat_map(terms);
            reader.compared.extend(all.map(|it| it.name.base.clone()));
        }
    }
    let places = sentences
        .iter()
        .map(|sentence| reader.sentence(sentence))
        .collect();
    (reader.outline, places)
}

impl Reader {
    fn sentence(&mut self, sentence: &Sentence) -> Vec<Option<usize>> {
        (
            self.has_opened,
            self.is_describing,
            self.is_text,
            self.depth,
        ) = (false, false, false, 0);
        (self.count, self.words) = (None, Vec::new());
        let is_line = |it: &Piece| {
            it.is(Meaning::NewLine)
                || it.is(Meaning::SameLine)
                || matches!(
                    it,
                    Piece::Operand(Operand {
                        unit: Some(Unit::Lines),
                        ..
                    })
                )
        };
        let declares = (sentence.has(Meaning::Given) && !sentence.has(Meaning::Guarantee))
            || sentence.pieces.iter().any(is_line);
        (self.has_declared, self.declares) = (false, declares);
        let places = (0..sentence.pieces.len()).map(|at| {
            self.piece(sentence, at);
            self.outline.groups.len().checked_sub(1)
        });
        let places = Vec::from_iter(places);
        let first = places.iter().flatten().next().copied();
        Vec::from_iter(places.into_iter().map(|it| it.or(first)))
    }

    fn has_values(&self) -> bool {
        let last = self.outline.groups.len().checked_sub(1);
        (self.outline.values.last()).is_some_and(|it| it.group == last)
    }

    fn open(&mut self) {
        let is_blank = !self.has_values()
            && (!self.is_filled || self.is_about_tests && self.outline.groups.len() > 1);
        match self.outline.groups.last_mut().filter(|_| is_blank) {
            Some(group) if self.is_filled => *group = Group::default(),
            Some(_) => {}
            None => self.outline.add_group(Group::default()),
        }
        (self.is_filled, self.is_about_tests, self.has_opened) = (false, false, true);
        (self.is_describing, self.is_text, self.count) = (false, false, None);
        self.words.clear();
    }

    fn group(&mut self) -> &mut Group {
        if self.outline.groups.is_empty() {
            self.outline.add_group(Group::default());
        }
        self.outline.groups.last_mut().expect("one was just added")
    }

    fn piece(&mut self, sentence: &Sentence, at: usize) {
        let (pieces, declares) = (&sentence.pieces, self.declares);
        match &pieces[at] {
            Piece::Sign('(') => self.depth += 1,
            Piece::Sign(')') => self.depth = self.depth.saturating_sub(1),
            Piece::Sign('—') | Piece::Phrase(Meaning::Explains, _) => {
                self.is_describing = self.has_declared
            }
            Piece::Sign(';') => self.is_describing = false,
            Piece::Phrase(Meaning::NewLine, _) => self.open(),
            Piece::Operand(count) if count.unit == Some(Unit::Lines) && !self.is_describing => {
                // "The input has three lines" names no line yet.
                if count.constant().is_none()
                    || self.has_opened
                    || !self.outline.groups.is_empty()
                        && !pieces[..at].iter().any(|it| it.is(Meaning::Given))
                {
                    let is_again = !self.has_values()
                        && self
                            .outline
                            .groups
                            .last()
                            .is_some_and(|it| it.rows.as_ref() == Some(&count.formula));
                    self.is_filled &= !is_again;
                    self.open();
                    self.group().rows =
                        Some(count.formula.clone()).filter(|_| count.constant() != Some(1));
                }
            }
            // "From line 2 to line m + 1."
            Piece::Phrase(Meaning::Nth, operands) if self.has_opened && !self.is_filled => {
                let last = operands.first().map(|it| &it.formula);
                if let Some(last @ Expr::Binary(..)) = last.filter(|it| self.is_known(it)) {
                    self.group().rows.get_or_insert_with(|| last.clone());
                }
            }
            Piece::Phrase(Meaning::Tests, _) => {
                self.outline.has_tests = true;
                if declares && !self.has_opened && self.outline.groups.len() == 1 && self.is_filled
                {
                    self.open();
                }
                (self.is_about_tests, self.count) = (true, None);
                self.note("test");
            }
            Piece::Phrase(Meaning::Given, _) if !self.outline.groups.is_empty() => {
                self.is_filled = true
            }
            Piece::Phrase(Meaning::Number | Meaning::Positive | Meaning::Text, _)
                if declares && !self.is_describing =>
            {
                self.is_text = pieces[at].is(Meaning::Text);
                let (count, is_text, has_values) =
                    (self.count.clone(), self.is_text, self.has_values());
                if !self.outline.groups.is_empty() && !has_values {
                    self.is_filled = true;
                    let group = self.group();
                    group.is_text |= is_text;
                    group.count = group.count.take().or(count);
                }
            }
            Piece::Word(word) => self.note(word),
            Piece::Phrase(Meaning::Index | Meaning::Graph, _)
                if declares && !self.outline.groups.is_empty() =>
            {
                self.group().has_indexes |= pieces[at].is(Meaning::Index);
                self.note(&sentence.text[sentence.spans[at].clone()]);
            }
            Piece::Alphabet(_) if declares && self.has_opened && !self.has_values() => {
                self.group().is_text = true
            }
            Piece::Chain(chain)
                if declares
                    && self.depth == 0
                    && self.has_opened
                    && !self.is_describing
                    && !self.has_values_before(pieces, at) =>
            {
                let all = chain.groups.iter().flatten().flat_map(terms);
                for term in all.filter(|it| it.measure == Measure::Value && !it.name.is_position())
                {
                    self.declare(&term.name, None);
                }
            }
            Piece::Operand(operand)
                if is_count(pieces, at)
                    && (self.is_known(&operand.formula) || operand.unit.is_some()) =>
            {
                if !self.is_describing
                    && declares
                    && !matches!(
                        operand.unit,
                        Some(Unit::Characters | Unit::Digits | Unit::Measure)
                    )
                {
                    self.count = Some(operand.formula.clone());
                    if operand.unit == Some(Unit::Things) && self.has_opened && !self.has_values() {
                        self.group()
                            .count
                            .get_or_insert_with(|| operand.formula.clone());
                    }
                }
            }
            Piece::Run {
                name,
                count,
                is_text,
            } if !self.outline.groups.is_empty() || declares => {
                self.is_text |= is_text;
                let count = count.clone().or(self.count.take());
                self.declare(name, count);
            }
            piece => {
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
                    && (!name.is_position()
                        || declares && (is_listed(pieces, at) || self.follows_noun(pieces, at)))
                {
                    let count = self.count.clone().filter(|it| {
                        !matches!(it, Expr::Constant(_))
                            || name.is_running() && !is_listed(pieces, at)
                    });
                    let known = self.outline.values.len();
                    self.declare(name, count);
                    if let Some(value) = self.outline.values.get_mut(known) {
                        value.is_amount = pieces[..at]
                            .iter()
                            .rev()
                            .take(2)
                            .any(|it| it.is(Meaning::CountOf));
                    }
                }
            }
        }
    }

    /// Whether this sentence has named a value before a chain, which is then only a bound.
    fn has_values_before(&self, pieces: &[Piece], at: usize) -> bool {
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

    fn is_known(&self, formula: &Formula) -> bool {
        (terms(formula).iter())
            .all(|it| it.name.is_position() || !self.outline.find_in_any_case(&it.name).is_empty())
    }

    fn note(&mut self, word: &str) {
        self.words.push(word.to_owned());
        if let Some(group) = self
            .outline
            .groups
            .last_mut()
            .filter(|it| self.declares && it.words.len() < MOST_WORDS)
        {
            group.words.push(word.to_owned());
        }
    }

    fn declare(&mut self, name: &Name, count: Option<Formula>) {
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

/// Whether the operand says how many there are of something: "n distinct integers".
fn is_count(pieces: &[Piece], at: usize) -> bool {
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
