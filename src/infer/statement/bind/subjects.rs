//! Finds the slots that a claim is about. "Each number is at most 1000" names none.

use super::super::read::{Claim, Meaning, Measure, Says, Subject, terms};
use super::facts::Finder;
use super::slots::{Place, Quantity, Slot, Sum};
use crate::infer::draft::formula;
use crate::spec::{Expr, Op};
use std::collections::BTreeSet;

/// Either may have an ending that the other lacks.
fn is_same_word(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    a == b || short.len() >= 5 && long.starts_with(short) && long.len() <= short.len() + 3
}

pub(super) fn suits(says: &Says, slot: &Slot) -> bool {
    use Meaning::*;
    match says {
        Says::Spelling(sets, listed) => {
            slot.is_word
                || sets.is_empty()
                    && slot
                        .tokens
                        .iter()
                        .all(|it| listed.iter().any(|own| own == it.text))
        }
        Says::Promise(Sorted | Increasing | Descending | Decreasing | Permutation) => {
            slot.is_many() && !slot.is_word
        }
        Says::Promise(SameLength | LeadingZero) => slot.is_word,
        _ => true,
    }
}

impl Finder<'_> {
    /// What an unnamed bound takes of the slot, if it can be about it.
    pub(super) fn measured(&self, subject: &Subject, slot: usize, bound: &Sum) -> Option<Sum> {
        let own = &self.slots.all[slot];
        let is_later = formula::names(bound).iter().all(|it| it.slot < slot);
        let value = Expr::Name(Quantity {
            slot,
            is_length: false,
        });
        let is_text = self
            .reading
            .outline
            .groups
            .iter()
            .zip(&self.binding.of_groups)
            .any(|(group, slots)| group.is_text && slots.contains(&slot))
            || self
                .reading
                .outline
                .values
                .iter()
                .zip(&self.binding.of_values)
                .any(|(value, slots)| value.is_text && slots.contains(&slot));
        match subject.measure {
            _ if !is_later => None,
            Measure::Length
                if own.is_word
                    || own.is_digits() && !own.is_size && (is_text || subject.is_in_digits) =>
            {
                Some(Expr::Name(Quantity {
                    slot,
                    is_length: true,
                }))
            }
            // The length of a stick is a value like any other.
            Measure::Length
                if subject.is_in_digits
                    || self.slots.all.iter().any(|it| it.is_word) && subject.words.is_empty() =>
            {
                None
            }
            _ if own.is_word && (!own.is_digits() || is_text)
                || subject.is_count
                    && !own.is_size
                    && (subject.words.iter().all(|it| it == "test")
                        || own.place == Place::List && own.rows.is_some()) =>
            {
                None
            }
            Measure::Absolute if !own.is_size => Some(
                value
                    .clone()
                    .with(Op::Max, Expr::int(0).with(Op::Subtract, value)),
            ),
            _ => Some(value),
        }
    }

    /// The nearest slots that `fits` takes: by name, by the words that describe them, or by line.
    pub(super) fn candidates(&self, claim: &Claim, fits: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let (outline, binding, subject) = (&self.reading.outline, self.binding, &claim.subject);
        // An adjective such as "positive" is about its own line.
        let is_far = !claim.is_optional || !matches!(claim.says, Says::Bound(..));
        let names = subject
            .formulas
            .iter()
            .flat_map(terms)
            .flat_map(|it| outline.find_in_any_case(&it.name));
        let named = Vec::from_iter(BTreeSet::from_iter(
            names.flat_map(|it| binding.of_values[it].clone()),
        ));
        let fitting =
            |slots: &[usize]| Vec::from_iter(slots.iter().copied().filter(|&it| fits(it)));
        if subject.is_sure && !fitting(&named).is_empty() {
            return fitting(&named);
        }
        if subject.is_sure
            && named.is_empty()
            && matches!(&claim.says, Says::Spelling(sets, _) if sets.is_empty())
        {
            return Vec::new();
        }
        let every = Vec::from_iter(0..self.slots.all.len());
        let groups = binding
            .of_groups
            .iter()
            .take(subject.group.map_or(0, |it| it + 1));
        let line = groups.rev().find(|it| !it.is_empty()).unwrap_or(&every);
        let is_general = subject.words.is_empty();
        let tiers = match (subject.is_all, is_general) {
            (true, true) => vec![every.clone()],
            (false, true) if !is_far => vec![named, line.clone()],
            (false, true) => vec![named, line.clone(), every.clone()],
            _ => vec![
                self.described(subject, fits),
                named,
                line.clone(),
                every.clone(),
            ],
        };
        let last = tiers.len() - 1;
        for (at, tier) in tiers.iter().enumerate() {
            let mut slots = fitting(tier);
            if !is_general && slots.len() > 1 && !subject.is_all {
                self.keep_likeliest(&mut slots, subject);
            }
            // Far from the sentence, a value with other words is taken only if nothing else could be meant.
            if !slots.is_empty()
                && (at < last
                    || is_general
                    || subject.is_all
                    || slots.len() == 1 && !self.slots.all[slots[0]].is_size)
            {
                return slots;
            }
        }
        Vec::new()
    }

    /// "The cost" on a line of an edge is not one of its ends.
    fn keep_likeliest(&self, slots: &mut Vec<usize>, subject: &Subject) {
        let all = &self.slots.all;
        let tests: [&dyn Fn(usize) -> bool; 2] =
            [&|it| !matches!(all[it].place, Place::End(_)), &|it| {
                all[it].is_size == subject.is_count
                    || all[it].is_size
                        && !all[it].is_many()
                        && slots.iter().all(|&it| !all[it].is_many())
            }];
        let mut kept = slots.clone();
        for test in tests {
            if kept.iter().any(|&it| test(it)) {
                kept.retain(|&it| test(it));
            }
        }
        *slots = kept;
    }

    /// The slots whose descriptions share most words with the subject; of those, the latest.
    fn described(&self, subject: &Subject, fits: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let (outline, binding) = (&self.reading.outline, self.binding);
        let shared = |words: &[String]| {
            subject
                .words
                .iter()
                .filter(|own| words.iter().any(|it| is_same_word(own, it)))
                .count()
        };
        let score = |slot: usize| {
            let value =
                (outline.values.iter().zip(&binding.of_values)).find(|it| it.1.contains(&slot));
            let (at, group) = (outline.groups.iter().enumerate())
                .rfind(|it| binding.of_groups[it.0].contains(&slot))?;
            let score = shared(&group.words) + value.map_or(0, |it| shared(&it.0.words));
            (score > 0 && fits(slot)).then_some((Some(at) <= subject.group, score, at))
        };
        let scores = Vec::from_iter((0..self.slots.all.len()).map(score));
        let best = scores.iter().flatten().max();
        (0..scores.len())
            .filter(|&it| best.is_some() && scores[it].as_ref() == best)
            .collect()
    }
}
