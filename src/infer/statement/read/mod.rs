//! Reads what a statement says, without looking at the samples: which values come on which lines,
//! and what is claimed of them.

mod block;
mod chains;
mod claims;
mod comparisons;
mod formulas;
mod outline;
mod phrases;
mod pieces;
mod prose;
mod runs;
mod subjects;
mod values;
mod wording;

use std::collections::BTreeSet;

use super::text::{self, Part};
use super::{LARGEST_TEXT, Pasted};
use crate::spec::{Expr, Op};
pub use claims::{Claim, Says};
use formulas::Notation;
pub use formulas::{Formula, Measure, Term, terms};
pub use outline::{Group, Outline, Value};
pub use phrases::Meaning;
use pieces::{Piece, Sentence};
pub use subjects::Subject;

/// Each claim costs a check against the samples.
const MOST_CLAIMS: usize = 200;

pub struct Reading {
    pub outline: Outline,
    pub claims: Vec<Claim>,
    pub sentences: Vec<Said>,
    /// All that the input section or the story speaks of.
    pub mentions: BTreeSet<Meaning>,
    /// The numbers that were taken for flattened powers, each with that power.
    pub restored: BTreeSet<(i128, String)>,
    /// In the order of the text.
    pub subtasks: Vec<usize>,
}

/// A sentence, and what it looks like.
pub struct Said {
    pub text: String,
    /// It has a word such as "guaranteed".
    pub is_guarantee: bool,
    /// It promises something that no spec can say.
    pub has_other_promise: bool,
    /// It has a comparison or a large number that is part of no claim.
    pub has_other_bound: bool,
    /// It says no more than "all values are integers".
    pub is_about_form: bool,
    pub is_in_subtask: bool,
}

impl Reading {
    pub fn of(pasted: &Pasted) -> Self {
        let mut parts = text::parts(&pasted.section);
        let own = parts
            .iter()
            .filter(|it| matches!(it, Part::Sentence(_)))
            .count();
        parts.extend(text::parts(&pasted.constraints));
        let story = &pasted.story[..pasted.story.floor_char_boundary(LARGEST_TEXT)];
        let (mut notation, mut blocks, mut texts) = (Notation::default(), Vec::new(), Vec::new());
        for part in &parts {
            match part {
                Part::Block(rows) => blocks.push(&rows[..]),
                Part::Sentence(text) => texts.push(text),
            }
        }
        (texts.iter()).for_each(|text| pieces::study(text, &mut notation));
        let pictured = block::outline(&blocks, &notation);
        (notation.names).extend(pictured.values.iter().map(|it| it.name.base.clone()));
        let sentences = Vec::from_iter(texts.iter().map(|text| Sentence::read(text, &notation)));
        let (mut outline, mut places) = prose::outline(&sentences);
        if !pictured.values.is_empty() && 2 * pictured.values.len() >= outline.values.len() {
            outline = pictured;
            places.iter_mut().flatten().for_each(|it| *it = None);
        }
        let mut reading = Self {
            outline,
            claims: Vec::new(),
            sentences: Vec::new(),
            mentions: BTreeSet::new(),
            restored: notation.restored.take(),
            subtasks: Vec::new(),
        };
        let mut subtask = None;
        for (at, (sentence, groups)) in sentences.iter().zip(&places).enumerate() {
            subtask = reading.subtask_after(sentence, subtask.filter(|_| at != own));
            reading.add(sentence, groups, subtask);
        }
        reading.drop_narrower(own);
        reading.outline.add_loose_values(&reading.claims);
        let story = text::parts(story)
            .into_iter()
            .filter_map(|part| match part {
                Part::Sentence(text) => Some(Sentence::read(&text, &notation)),
                Part::Block(_) => None,
            });
        for sentence in sentences.into_iter().chain(story) {
            (reading.mentions).extend(sentence.meanings);
        }
        reading
    }

    fn add(&mut self, sentence: &Sentence, groups: &[Option<usize>], subtask: Option<usize>) {
        let (claims, mut said) = claims::of(sentence, groups, &self.outline);
        let room = MOST_CLAIMS - self.claims.len();
        said.has_other_bound |= claims.len() > room;
        said.is_in_subtask = subtask.is_some();
        let placed = claims.into_iter().take(room).map(|claim| Claim {
            sentence: self.sentences.len(),
            subtask,
            ..claim
        });
        self.claims.extend(placed);
        self.sentences.push(said);
    }

    /// Of two sentences that bound one name, the narrower is about some of the tests. But the user may
    /// narrow a statement's bound, in the sentences from `added` on.
    fn drop_narrower(&mut self, added: usize) {
        let most = |claim: &Claim| match claim.says {
            Says::Bound(Op::AtMost | Op::Less, Expr::Constant(most))
                if claim.quote.is_some() && !claim.subject.is_sum && claim.subtask.is_none() =>
            {
                most.whole()
            }
            _ => None,
        };
        let all = self.claims.clone();
        self.claims.retain(|own| {
            let is_rival = |it: &&Claim| {
                it.sentence != own.sentence
                    && (it.sentence < added) == (own.sentence < added)
                    && it.subject.formulas == own.subject.formulas
            };
            most(own).is_none() || all.iter().filter(is_rival).all(|it| most(it) <= most(own))
        });
    }

    /// A subtask lasts until the next one, or until a heading or a line of the input is named.
    fn subtask_after(&mut self, sentence: &Sentence, before: Option<usize>) -> Option<usize> {
        let next = self.subtasks.iter().max().map_or(1, |it| it + 1);
        let started = sentence.pieces.iter().find_map(|piece| match piece {
            Piece::Phrase(meaning @ (Meaning::Subtask | Meaning::Share), operands) => {
                match (meaning, operands.first()?.constant()?) {
                    (Meaning::Subtask, number @ 0..100) => Some(Some(number as usize)),
                    (Meaning::Share, 100) => Some(None),
                    (Meaning::Share, _) => Some(Some(next)),
                    _ => None,
                }
            }
            _ => None,
        });
        let is_over = sentence.has(Meaning::NewLine)
            || sentence.has(Meaning::Heading) && sentence.pieces.len() <= 2;
        let subtask = started.unwrap_or(before.filter(|_| !is_over));
        self.subtasks
            .extend(subtask.filter(|it| !self.subtasks.contains(it)));
        subtask
    }
}
