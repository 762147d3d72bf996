//! Finds the slots that each claim is about. "Each number is at most 1000" names none.

use std::collections::BTreeSet;

use super::super::read::{Claim, Meaning, Measure, Reading, Says, Subject, terms};
use super::names::Binding;
use super::slots::{Place, Quantity, Slot, Slots, Sum};
use crate::infer::draft::formula;
use crate::spec::{Expr, Op};

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Comparison(Sum, Op, Sum),
    /// The same, of the first side's total.
    Total(Sum, Op, Sum),
    /// The claim's promise or spelling holds for these slots.
    About(Vec<usize>),
}

pub struct Stated<'a> {
    pub claim: &'a Claim,
    pub facts: Vec<Fact>,
    /// Why it gives no fact, or fewer than it says.
    pub fault: Option<String>,
    /// It belongs to the subtask that the user chose.
    pub is_chosen: bool,
}

impl Fact {
    /// The slots that it narrows.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Self::About(slots) => slots.clone(),
            Self::Comparison(left, _, right) | Self::Total(left, _, right) => {
                let all = [left, right].into_iter().flat_map(formula::names);
                Vec::from_iter(all.map(|it| it.slot).max())
            }
        }
    }
}

struct Finder<'a> {
    reading: &'a Reading,
    slots: &'a Slots<'a>,
    binding: &'a Binding,
    /// Names that are no part of the input, but the length of a text in it.
    lengths: Vec<(usize, usize)>,
    /// What has a bound so far, and whether that is an upper one.
    bounded: BTreeSet<(Quantity, bool)>,
}

/// In the order of the claims.
pub fn facts<'a>(reading: &'a Reading, slots: &Slots, binding: &Binding) -> Vec<Stated<'a>> {
    let mut finder = Finder {
        reading,
        slots,
        binding,
        lengths: Vec::new(),
        bounded: BTreeSet::new(),
    };
    finder.find_lengths();
    // A bound that names its value goes first. The others fill what is left.
    let mut order = Vec::from_iter(reading.claims.iter().enumerate());
    order.sort_by_key(|(_, it)| (it.is_optional, !it.subject.is_sure, it.subject.is_all));
    let mut all = Vec::from_iter(
        order
            .into_iter()
            .map(|(at, claim)| (at, finder.stated(claim))),
    );
    all.sort_by_key(|it| it.0);
    all.into_iter().map(|it| it.1).collect()
}

fn is_upper(op: Op) -> bool {
    matches!(op, Op::Less | Op::AtMost)
}

impl Finder<'_> {
    /// "A string of n letters (1 ≤ n ≤ 100)", where no line has n.
    fn find_lengths(&mut self) {
        let outline = &self.reading.outline;
        let counted = (outline.values.iter().zip(&self.binding.of_values))
            .filter(|(value, _)| value.is_text)
            .filter_map(|(value, slots)| Some((value.count.as_ref()?, slots.clone())));
        let claimed = self
            .reading
            .claims
            .iter()
            .filter_map(|claim| match &claim.says {
                Says::Bound(Op::Equal, length) if claim.subject.measure == Measure::Length => {
                    Some((
                        length,
                        self.candidates(&claim.subject, &|it| self.slots.all[it].is_word),
                    ))
                }
                _ => None,
            });
        let lengths =
            counted
                .chain(claimed)
                .filter_map(|(length, slots)| match (length, &slots[..]) {
                    (Expr::Name(term), &[slot]) => Some((*outline.find(&term.name).first()?, slot)),
                    _ => None,
                });
        self.lengths = lengths
            .filter(|it| self.binding.of_values[it.0].is_empty())
            .collect();
    }

    fn sums(&self, formula: &super::super::read::Formula) -> Vec<Sum> {
        if let Expr::Name(term) = formula
            && let [value] = self.reading.outline.find(&term.name)[..]
            && let Some(&(_, slot)) = self.lengths.iter().find(|it| it.0 == value)
        {
            return vec![Expr::Name(Quantity {
                slot,
                is_length: true,
            })];
        }
        self.binding.sums(formula, self.reading, self.slots)
    }

    fn stated<'a>(&mut self, claim: &'a Claim) -> Stated<'a> {
        let mut stated = Stated {
            claim,
            facts: Vec::new(),
            fault: None,
            is_chosen: false,
        };
        match &claim.says {
            Says::Bound(op, bound) => match &self.sums(bound)[..] {
                [] => stated.fault = Some(self.unknown(bound)),
                bounds => self.bound(&mut stated, *op, bounds),
            },
            Says::Other => {}
            says => {
                let slots = self.candidates(&claim.subject, &|it| suits(says, &self.slots.all[it]));
                stated.facts.push(Fact::About(slots));
            }
        }
        stated
    }

    fn unknown(&self, formula: &super::super::read::Formula) -> String {
        let is_unbound = |name| {
            (self.reading.outline.find_in_any_case(name).iter())
                .all(|&it| self.binding.of_values[it].is_empty())
        };
        match terms(formula)
            .into_iter()
            .find(|it| is_unbound(&it.name) && !it.name.is_position())
        {
            Some(term) => format!("no value in the samples is clearly {}", term.name.base),
            None => "not understood".to_owned(),
        }
    }

    fn bound(&mut self, stated: &mut Stated, op: Op, bounds: &[Sum]) {
        let (claim, subject) = (stated.claim, &stated.claim.subject);
        let is_free = |sum: &Sum| {
            let is_open = |it: &&Quantity| {
                !self.bounded.contains(&(**it, is_upper(op)))
                    || matches!(op, Op::Equal | Op::Unequal)
            };
            subject.is_sum || formula::names(sum).iter().all(is_open)
        };
        let mut own = Vec::new();
        if subject.is_sure {
            for formula in &subject.formulas {
                let sums = self.sums(formula);
                stated.fault = stated
                    .fault
                    .take()
                    .or(sums.is_empty().then(|| self.unknown(formula)));
                own.extend(
                    sums.into_iter()
                        .filter(|it| !claim.is_optional || is_free(it)),
                );
            }
        } else {
            let sum_of = |slot| self.measured(subject, slot, &bounds[0]);
            let fits = |slot| {
                sum_of(slot).is_some_and(|it| {
                    is_free(&it)
                        && (claim.subtask.is_some()
                            || self.slots.keep(&it, op, &bounds[0])
                            || subject.is_sum && !is_upper(op))
                })
            };
            let mut slots = self.candidates(subject, &fits);
            if subject.measure == Measure::Length
                && slots.iter().any(|&it| self.slots.all[it].is_word)
            {
                slots.retain(|&it| self.slots.all[it].is_word);
            }
            own.extend(slots.into_iter().filter_map(sum_of));
        }
        for (at, left) in own.iter().enumerate() {
            // `x_i ≤ y_i` pairs x1 with y1.
            let paired = bounds.get(at..=at).filter(|_| bounds.len() == own.len());
            for right in paired.unwrap_or(bounds).iter().filter(|it| *it != left) {
                let is_checked = claim.subtask.is_none() && (!subject.is_sum || is_upper(op));
                if is_checked && !self.slots.keep(left, op, right) {
                    stated.fault = Some("the samples break it".to_owned());
                    continue;
                }
                let fact = if subject.is_sum {
                    Fact::Total
                } else {
                    Fact::Comparison
                };
                stated.facts.push(fact(left.clone(), op, right.clone()));
                if !subject.is_sum
                    && claim.subtask.is_none()
                    && !matches!(op, Op::Equal | Op::Unequal)
                {
                    self.note(left, is_upper(op), right);
                }
            }
        }
    }

    fn note(&mut self, left: &Sum, is_upper: bool, right: &Sum) {
        match left {
            Expr::Name(it) => _ = self.bounded.insert((*it, is_upper)),
            Expr::Binary(Op::Max, sides) if is_upper => self.note(&sides[0], true, right),
            _ => {}
        }
    }

    /// What an unnamed bound takes of the slot, if it can be about it.
    fn measured(&self, subject: &Subject, slot: usize, bound: &Sum) -> Option<Sum> {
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
                    && (subject.words.is_empty()
                        || own.place == Place::List && own.rows.is_some()) =>
            {
                None
            }
            Measure::Absolute => Some(
                value
                    .clone()
                    .with(Op::Max, Expr::int(0).with(Op::Subtract, value)),
            ),
            _ => Some(value),
        }
    }

    /// The nearest slots that `fits` takes: by name, by the words that describe them, or by line.
    fn candidates(&self, subject: &Subject, fits: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let (outline, binding) = (&self.reading.outline, self.binding);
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
        let every = Vec::from_iter(0..self.slots.all.len());
        let groups = binding
            .of_groups
            .iter()
            .take(subject.group.map_or(0, |it| it + 1));
        let line = groups.rev().find(|it| !it.is_empty()).unwrap_or(&every);
        let is_general = subject.words.is_empty();
        let tiers = match (subject.is_all, is_general) {
            (true, true) => vec![every.clone()],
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
        let shared =
            |words: &[String]| subject.words.iter().filter(|it| words.contains(it)).count();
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

fn suits(says: &Says, slot: &Slot) -> bool {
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
