//! Finds the layout in prose: "the first line contains n and m; each of the next m lines …".

use std::collections::BTreeSet;

use super::formulas::{Formula, Measure, terms};
use super::outline::{Group, Outline};
use super::phrases::{Meaning, Unit};
use super::pieces::{Operand, Piece, Sentence};
use super::values::is_count;
use crate::spec::Expr;

/// So many of a description's words are kept.
pub(super) const MOST_WORDS: usize = 40;

#[derive(Default)]
pub(super) struct Reader {
    pub outline: Outline,
    /// The names that stand in comparisons.
    pub compared: BTreeSet<String>,
    /// The current group has been described, so the next line that is named is another.
    pub is_filled: bool,
    pub is_about_tests: bool,
    /// The rest is what this sentence has said so far.
    pub has_opened: bool,
    pub has_declared: bool,
    pub declares: bool,
    pub count: Option<Formula>,
    pub is_text: bool,
    pub words: Vec<String>,
    /// After a dash, names belong to the story.
    pub is_describing: bool,
    pub depth: usize,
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

    pub(super) fn has_values(&self) -> bool {
        let last = self.outline.groups.len().checked_sub(1);
        (self.outline.values.last()).is_some_and(|it| it.group == last)
    }

    fn open(&mut self) {
        let is_preface = match &self.outline.groups[..] {
            [only] => matches!(only.rows, Some(Expr::Constant(_))) && !self.has_opened,
            _ => self.is_about_tests,
        };
        let is_blank = !self.has_values() && (!self.is_filled || is_preface);
        match self.outline.groups.last_mut().filter(|_| is_blank) {
            Some(group) if self.is_filled => *group = Group::default(),
            Some(_) => {}
            None => self.outline.add_group(Group::default()),
        }
        (self.is_filled, self.is_about_tests, self.has_opened) = (false, false, true);
        (self.is_describing, self.is_text, self.count) = (false, false, None);
        self.words.clear();
    }

    pub(super) fn group(&mut self) -> &mut Group {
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
            // "Then the pairs follow, one on each line."
            Piece::Phrase(Meaning::Then, _)
                if at == 0 && sentence.has(Meaning::SameLine) && !sentence.has(Meaning::Tests) =>
            {
                self.open()
            }
            Piece::Operand(count) if count.unit == Some(Unit::Lines) && !self.is_describing => {
                // "Each test has three lines" names no line yet.
                if count.constant().is_none()
                    || self.has_opened
                    || self.outline.groups.is_empty()
                    || !pieces[..at].iter().any(|it| it.is(Meaning::Given))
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
            Piece::Phrase(Meaning::LastLine, operands) if self.has_opened && !self.is_filled => {
                let is_first = self.outline.groups.len() == 1;
                if let Some(last) = operands
                    .first()
                    .filter(|it| is_first || it.constant().is_none())
                {
                    self.group().rows = Some(last.formula.clone());
                }
            }
            // "The (n + 2)-th line."
            Piece::Phrase(Meaning::Nth, operands)
                if pieces
                    .get(at + 1)
                    .is_some_and(|it| it.is(Meaning::SameLine)) =>
            {
                let mut names = operands.iter().flat_map(|it| terms(&it.formula));
                if names.all(|it| {
                    !it.name.is_running()
                        && !self.outline.find(&it.name).is_empty()
                        && !it.name.is_position()
                }) {
                    self.open();
                }
            }
            Piece::Phrase(Meaning::Tests, _) => {
                self.outline.has_tests = true;
                self.outline.counts_tests |= self.has_opened
                    && self.outline.groups.len() == 1
                    && sentence.has(Meaning::CountOf);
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
            Piece::Phrase(Meaning::LengthIs, operands)
                if self.has_declared && !self.is_describing =>
            {
                if let Some(list) = self
                    .outline
                    .values
                    .last_mut()
                    .filter(|it| it.is_indexed && it.count.is_none() && !it.is_text)
                {
                    list.count = operands.first().map(|it| it.formula.clone());
                }
            }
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
                    && operand.constant() != Some(1)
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
            _ => self.name(sentence, at),
        }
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
}
