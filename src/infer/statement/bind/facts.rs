//! Turns each claim into facts about slots, and checks its bounds against the samples.

use std::collections::BTreeSet;

use super::super::read::{Claim, Formula, Measure, Reading, Says, terms};
use super::binding::Binding;
use super::slots::{Quantity, Slots, Sum};
use super::subjects::suits;
use crate::infer::draft::formula;
use crate::spec::{Expr, Op};

pub const BROKEN: &str = "the samples break it";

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

pub(super) struct Finder<'a> {
    pub reading: &'a Reading,
    pub slots: &'a Slots<'a>,
    pub binding: &'a Binding,
    /// Names that are no part of the input, but the length of a text in it.
    pub lengths: Vec<(usize, usize)>,
    /// What has a bound so far, and whether that is an upper one.
    pub bounded: BTreeSet<(Quantity, bool)>,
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
                        self.candidates(claim, &|it| self.slots.all[it].is_word),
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

    fn sums(&self, formula: &Formula) -> Vec<Sum> {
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
                let slots = self.candidates(claim, &|it| suits(says, &self.slots.all[it]));
                stated.facts.push(Fact::About(slots));
            }
        }
        stated
    }

    fn unknown(&self, formula: &Formula) -> String {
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
            let mut slots = self.candidates(claim, &fits);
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
                // "A road of length n" gives no other value the value n.
                if op == Op::Equal
                    && subject.measure == Measure::Length
                    && matches!(left, Expr::Name(it) if !it.is_length)
                {
                    continue;
                }
                let is_checked = claim.subtask.is_none() && (!subject.is_sum || is_upper(op));
                if is_checked && !self.slots.keep(left, op, right) {
                    stated.fault = Some(BROKEN.to_owned());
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
                    self.note(left, is_upper(op));
                }
            }
        }
    }

    fn note(&mut self, left: &Sum, is_upper: bool) {
        match left {
            Expr::Name(it) => _ = self.bounded.insert((*it, is_upper)),
            Expr::Binary(Op::Max, sides) if is_upper => self.note(&sides[0], true),
            _ => {}
        }
    }
}
