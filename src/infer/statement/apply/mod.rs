//! Puts the statement's facts into a draft, in place of its guesses.
//!
//! The bounds go in first, with every guessed promise set aside. Each further change is kept only if
//! the spec still reads the samples and can make inputs.

mod bounds;
mod conditions;
mod graphs;
mod guesses;
mod intervals;
mod promises;
mod spellings;
mod words;

use super::bind::{Binding, Fact, Slot, Slots, Stated};
use super::read::Reading;
use crate::infer::draft::{Draft, Item};
use crate::infer::samples::Sample;
pub use words::digits_in;

/// Each try reads the samples and makes an input.
const MOST_TRIES: usize = 60;
const UNUSABLE: &str = "no spec can keep it along with the rest";

struct Writer<'a> {
    draft: Draft,
    slots: Slots<'a>,
    reading: &'a Reading,
    /// The samples that the spec must read.
    texts: &'a [&'a str],
    tries: usize,
}

pub struct Evidence<'a> {
    pub reading: &'a Reading,
    pub binding: &'a Binding,
    pub samples: &'a [Sample<'a>],
    pub texts: &'a [&'a str],
}

/// A claim that could not be kept loses its facts, and gets a fault.
pub fn apply(draft: &Draft, evidence: &Evidence, stated: &mut [Stated]) -> Draft {
    let &Evidence {
        reading,
        binding,
        samples,
        texts,
    } = evidence;
    let (slots, mut reshaped) = (Slots::of(draft, samples), draft.clone());
    graphs::reshape(&mut reshaped, &slots, reading, stated);
    words::split_grids(&mut reshaped, &slots, stated);
    let reshaped = Some(Draft::new(reshaped.lines)).filter(|it| it.is_sound(texts));
    let mut draft = reshaped.unwrap_or_else(|| draft.clone());
    let mut guessed = guesses::set_aside(&mut draft);
    let ties = guesses::ties(&draft);
    let mut writer = Writer {
        slots: Slots::of(&draft, samples),
        draft,
        reading,
        texts,
        tries: 0,
    };
    // A sample need not belong to the subtask that was chosen.
    if stated.iter().any(|it| it.is_chosen) {
        writer.texts = &[];
    }
    writer.spellings(stated);
    writer.bounds(stated);
    writer.uncounted_rounds(stated);
    writer.promises(stated);
    writer.quote(stated);
    let is_understood = super::account::unread_promises(reading, stated).is_empty();
    guessed.extend(ties.into_iter().filter(|_| !is_understood));
    writer.restore(guessed, stated, is_understood, binding.is_whole);
    writer.tie_indexes(binding);
    writer.rename(binding);
    writer.draft
}

impl Writer<'_> {
    /// Makes the change, unless it fails or leaves a spec that is of no use.
    fn attempt(&mut self, change: impl FnOnce(&mut Draft) -> Option<()>) -> bool {
        let mut changed = self.draft.clone();
        let is_made = change(&mut changed).is_some();
        self.tries += usize::from(is_made);
        let is_kept = is_made && self.tries <= MOST_TRIES && changed.is_sound(self.texts);
        if is_kept {
            self.draft = changed;
        }
        is_kept
    }

    fn item(&self, slot: usize) -> &Item {
        let id = self.slots.all[slot].item;
        let found = self.draft.items().into_iter().find(|it| it.id == id);
        found.expect("the slots are those of this draft")
    }

    fn quote(&mut self, stated: &[Stated]) {
        for it in stated {
            let sentence = super::account::quote(&self.reading.sentences[it.claim.sentence].text);
            for slot in it.facts.iter().flat_map(Fact::slots) {
                if let Some(item) = self.draft.item_mut(self.slots.all[slot].owner)
                    && !item.quotes.contains(&sentence)
                {
                    item.quotes.push(sentence.clone());
                }
            }
        }
    }

    fn rename(&mut self, binding: &Binding) {
        let named = (self.reading.outline.values.iter().zip(&binding.of_values)).flat_map(
            |(value, slots)| {
                let numbered = |at: usize| match slots[..] {
                    [a, b, ..] if self.slots.all[a].path == self.slots.all[b].path => {
                        format!("{}{}", value.label(), at + 1)
                    }
                    _ => value.label(),
                };
                Vec::from_iter(
                    slots
                        .iter()
                        .enumerate()
                        .map(|(at, &slot)| (&self.slots.all[slot], numbered(at))),
                )
            },
        );
        // Bounds alone may use an inferred name for what a program has named better.
        let is_inferred = |slot: &Slot, name: &String| {
            self.reading.outline.groups.is_empty() && !slot.is_many() && slot.names[0] == *name
        };
        let own = named.filter(|(slot, name)| {
            !is_inferred(slot, name) && !slot.is_in_edge() && !slot.names[0].is_empty()
        });
        let names = Vec::from_iter(own.map(|(slot, name)| (slot.owner, name)));
        let mut renamed = self.draft.clone();
        renamed.rename_all(&names);
        if renamed.spec(&[]).is_some() {
            self.draft = renamed;
        }
    }
}
