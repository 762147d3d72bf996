//! Shares the search's time between small and large inputs, and spares a slow reference.
//!
//! It only ever skips numbers. While every input is cheap it skips none, so a seed repeats.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::source::Source;
use super::stream::{Admission, Policy};
use crate::blob::Blob;
use crate::spec::Plan;

/// A class is costly if an input of it takes this many times as long as the cheapest's.
const COSTLY: u32 = 4;
const GRACE: Duration = Duration::from_millis(100);
/// The percentage of the time for inputs that have no plan.
const MUTATION_SHARE: u32 = 15;
/// Of the numbers that the reference cannot do, one in this many is run by the others.
const WITHOUT_REFERENCE: u64 = 3;

/// How hard an input is, as far as is known without running it.
#[derive(Clone, Copy)]
pub(super) enum Size {
    Planned(Plan),
    Bytes(u64),
}

impl Size {
    /// Whether a reference that cannot do this is bound to fail on `other` too.
    fn rules_out(self, other: Self) -> bool {
        match (self, other) {
            (Self::Planned(own), Self::Planned(other)) => {
                own.is_within(other) && !other.is_smallest()
            }
            (Self::Bytes(own), Self::Bytes(other)) => own < other,
            _ => false,
        }
    }
}

#[derive(Default)]
struct Ledger {
    /// For each class, and last for inputs with no plan: the time taken, and by how many inputs.
    spent: [(Duration, u32); Plan::CLASSES + 1],
    too_hard: Vec<Size>,
    /// What the reference is working on: the number, its size, and since when.
    under_way: Vec<(u64, Size, Instant)>,
}

pub(super) struct Pacer<'a> {
    source: &'a Source<'a>,
    /// How long the reference may take before larger inputs stop waiting for it.
    patience: Duration,
    ledger: Mutex<Ledger>,
}

impl<'a> Pacer<'a> {
    pub fn new(source: &'a Source<'a>, time_limit: Duration) -> Self {
        Self {
            source,
            patience: time_limit / 3,
            ledger: Mutex::default(),
        }
    }

    pub fn size(&self, number: u64, input: &Blob) -> Size {
        self.source
            .plan(number)
            .map_or(Size::Bytes(input.len()), Size::Planned)
    }

    pub fn charge(&self, number: u64, time: Duration) {
        let (total, inputs) = &mut self.ledger().spent[self.class(number)];
        (*total, *inputs) = (*total + time, inputs.saturating_add(1));
    }

    pub fn reference_starts(&self, number: u64, size: Size) {
        self.ledger().under_way.push((number, size, Instant::now()));
    }

    pub fn reference_ends(&self, number: u64, size: Size, timed_out: bool) {
        let mut ledger = self.ledger();
        ledger.under_way.retain(|(other, ..)| *other != number);
        ledger.too_hard.extend(timed_out.then_some(size));
    }

    /// Whether the reference timed out on no harder an input, or looks like doing so.
    pub fn spares_reference(&self, number: u64, size: Size) -> bool {
        let ledger = self.ledger();
        let is_stuck = |&(other, own, since): &(u64, Size, Instant)| {
            other < number && own.rules_out(size) && since.elapsed() > self.patience
        };
        ledger.too_hard.iter().any(|hard| hard.rules_out(size))
            || ledger.under_way.iter().any(is_stuck)
    }

    fn class(&self, number: u64) -> usize {
        self.source.plan(number).map_or(Plan::CLASSES, Plan::class)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Policy for Pacer<'_> {
    fn skips(&self, number: u64) -> bool {
        let plan = self.source.plan(number);
        if number <= Plan::OPENING {
            return false;
        }
        if plan.is_some_and(|plan| self.spares_reference(number, Size::Planned(plan)))
            && !number.is_multiple_of(WITHOUT_REFERENCE)
        {
            return true;
        }
        let spent = self.ledger().spent;
        let mean = |&(total, inputs): &(Duration, u32)| total.checked_div(inputs);
        let own = spent[self.class(number)];
        let share = plan.map_or(MUTATION_SHARE, Plan::share);
        let all: Duration = spent.iter().map(|(total, _)| *total).sum();
        mean(&own)
            > spent
                .iter()
                .filter_map(mean)
                .min()
                .map(|cheapest| cheapest * COSTLY)
            && own.0 > all * share / 100 + GRACE
    }

    fn admits(&self, number: u64, input: &Blob) -> Admission {
        match self.spares_reference(number, self.size(number, input)) {
            true => Admission::Uncounted,
            false => Admission::Counted,
        }
    }
}
