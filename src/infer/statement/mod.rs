//! Reads the input section of a statement into a draft.
//!
//! `text` repairs the notation, and `read` finds the layout and the claims, with a table of phrases
//! for each language. `bind` gives each name its place in the samples' draft, `apply` puts the claims
//! there, and `account` tells what was understood.

mod account;
mod apply;
mod bind;
mod read;
mod subtasks;
mod text;

#[cfg(test)]
mod tests;

use super::draft::{Draft, formula};
use super::samples::{Guide, Proposal, Sample};
use crate::error::{Error, Result};
use crate::problem::Rerun;
use crate::results::Inference;
use crate::spec::{Expr, Op};
use crate::text::list;
use bind::{Binding, Fact, Slots, Stated};
use read::Reading;

const LARGEST_TEXT: usize = 64 << 10;
/// An integer of the spec language has no more digits.
const MOST_DIGITS: i128 = 36;

/// What the user gave of a statement.
#[derive(Clone, Debug, Default, Hash)]
pub struct Pasted {
    /// The input section of a statement's file.
    pub section: String,
    /// The text of `--constraints`.
    pub constraints: String,
    /// It is read only for the promises that it mentions.
    pub story: String,
    pub subtask: Option<usize>,
}

impl Pasted {
    /// The flags that say it again. A statement's file has a flag of its own.
    pub fn flags(&self) -> Vec<String> {
        let flags = [
            ("--constraints", self.constraints.trim().to_owned()),
            (
                "--subtask",
                self.subtask.map(|it| it.to_string()).unwrap_or_default(),
            ),
        ];
        let given = flags.into_iter().filter(|it| !it.1.is_empty());
        given
            .flat_map(|(flag, value)| Rerun::flag(flag, &value))
            .collect()
    }

    /// The same with only the formulas of its constraints, if that is much shorter.
    pub fn formulas(&self) -> Option<Self> {
        let claims = Reading::of(&Self {
            constraints: self.constraints.clone(),
            ..Self::default()
        })
        .claims;
        let mut formulas = Vec::from_iter(claims.into_iter().filter_map(|it| it.quote));
        formulas.dedup();
        let constraints = formulas.join("; ");
        (self.constraints.len() > 2 * constraints.len()).then(|| Self {
            constraints,
            ..self.clone()
        })
    }
}

pub struct Reader<'a> {
    pasted: &'a Pasted,
    reading: Reading,
}

impl<'a> Reader<'a> {
    pub fn new(pasted: &'a Pasted) -> Result<Self> {
        if pasted.section.len() + pasted.constraints.len() > LARGEST_TEXT {
            let error = Error::new("the input section and the constraints are over 64 KB long");
            return Err(error.help("leave out the text that does not describe the input"));
        }
        let reading = Reading::of(pasted);
        if let Some(subtask) = pasted.subtask.filter(|it| !reading.subtasks.contains(it)) {
            let known = Vec::from_iter(reading.subtasks.iter().map(usize::to_string));
            let error = Error::new(format!(
                "--subtask {subtask}: the statement has no such subtask"
            ));
            return Err(error.help(match known.is_empty() {
                true => "no subtasks were found in it; leave out --subtask".to_owned(),
                false => format!("it has {}", list(&known, 12)),
            }));
        }
        Ok(Self { pasted, reading })
    }

    fn stated(&self, slots: &Slots) -> (Binding, Vec<Stated<'_>>) {
        let binding = Binding::find(&self.reading, slots);
        let mut stated = bind::facts(&self.reading, slots, &binding);
        subtasks::settle(&mut stated, self.pasted.subtask);
        (binding, stated)
    }

    /// The draft with the statement's facts and names. What became of each is noted in `inference`.
    pub fn apply(&self, draft: &Draft, texts: &[&str], inference: &mut Inference) -> Draft {
        let samples = &Vec::from_iter(texts.iter().map(|text| Sample::new(text)));
        let (binding, mut stated) = self.stated(&Slots::of(draft, samples));
        let evidence = apply::Evidence {
            reading: &self.reading,
            binding: &binding,
            samples,
            texts,
        };
        let mut draft = apply::apply(draft, &evidence, &mut stated);
        account::write(inference, &self.reading, &binding, &stated);
        draft.unread.clone_from(&inference.unread_promises);
        draft
    }
}

impl Guide for Reader<'_> {
    fn proposals(&self, samples: &[Sample]) -> Vec<Proposal> {
        bind::propose(&self.reading.outline, samples)
    }

    fn agreement(&self, draft: &Draft, samples: &[Sample]) -> f32 {
        let binding = Binding::find(&self.reading, &Slots::of(draft, samples));
        binding.score + f32::from(binding.is_whole)
    }

    fn mark_digits(&self, draft: &Draft, samples: &mut [Sample]) -> bool {
        let slots = Slots::of(draft, samples);
        let (binding, stated) = self.stated(&slots);
        let named = self.reading.outline.values.iter().zip(&binding.of_values);
        let mut texts = Vec::from_iter(
            named
                .filter(|it| it.0.is_text)
                .flat_map(|it| it.1)
                .map(|&it| (it, true)),
        );
        let lines = self.reading.outline.groups.iter().zip(&binding.of_groups);
        let unnamed = lines.filter(|(group, slots)| {
            group.is_text && slots.len() == 1 && !binding.is_named(slots[0])
        });
        texts.extend(unnamed.map(|it| (it.1[0], true)));
        for fact in stated.iter().flat_map(|it| &it.facts) {
            if let Fact::Comparison(Expr::Name(own), _, bound) = fact {
                let bound = formula::convert(bound, &|_| Err(())).ok();
                let digits = match own.is_length {
                    true => bound
                        .as_ref()
                        .and_then(formula::integer)
                        .or(Some(i128::MAX)),
                    false => bound.as_ref().and_then(apply::digits_in),
                };
                texts.push((own.slot, digits > Some(MOST_DIGITS)));
            }
        }
        // In `a ≤ b ≤ 10^100`, a is as long as b.
        for fact in stated.iter().flat_map(|it| &it.facts).rev() {
            if let Fact::Comparison(Expr::Name(own), Op::AtMost | Op::Less, Expr::Name(other)) =
                fact
                && !own.is_length
                && !other.is_length
            {
                texts.push((own.slot, texts.contains(&(other.slot, true))));
            }
        }
        let is_text = |slot| texts.iter().filter(|it| it.0 == slot).map(|it| it.1).max();
        let is_wrong = |slot: usize| {
            let own = &slots.all[slot];
            is_text(slot).filter(|&it| it != own.is_word && own.is_digits() && !(it && own.is_size))
        };
        let marks = Vec::from_iter((0..slots.all.len()).map(is_wrong));
        for sample in samples.iter_mut() {
            let own = slots.locate(draft, sample);
            for (token, slot) in sample.lines.iter_mut().flatten().zip(own) {
                match slot.and_then(|it| marks[it]) {
                    Some(true) => token.number = None,
                    Some(false) => token.is_quantity = true,
                    None => {}
                }
            }
        }
        marks.iter().any(Option::is_some)
    }
}
