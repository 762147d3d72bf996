//! Shares the search's time between small and large inputs, and spares a slow reference.
//!
//! It only ever skips numbers. While every input is cheap it skips none, so a seed repeats.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::source::Source;
use super::stream::{Admission, Policy};
use crate::blob::Blob;
use crate::spec::Plan;
use crate::sync::lock;

/// A class is costly if an input of it takes this many times as long as the cheapest's.
const COSTLY: u32 = 4;
/// Nor is it costly under this: at first, so that a seed repeats on any machine, and then later.
const CHEAP: [Duration; 2] = [Duration::from_millis(4), Duration::from_micros(100)];
const EARLY_NUMBERS: u64 = 20_000;
const GRACE: Duration = Duration::from_millis(100);
/// The percentage of the time for inputs that have no plan.
const MUTATION_SHARE: u32 = 15;
/// Of the numbers that the reference cannot do, one in this many is run by the others.
const WITHOUT_REFERENCE: u64 = 3;

/// How hard an input is, as far as is known without running it.
#[derive(Clone, Copy)]
enum Size {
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

/// For each class, and last for inputs with no plan: the time taken, and by how many inputs.
#[derive(Clone, Default)]
pub(super) struct Costs([(Duration, u32); Plan::CLASSES + 1]);

#[derive(Default)]
struct History {
    spent: Costs,
    too_hard: Vec<Size>,
    /// What the reference is working on: the number, its size, and since when.
    under_way: Vec<(u64, Size, Instant)>,
}

pub(super) struct Pacer<'a> {
    source: &'a Source<'a>,
    /// How long the reference may take before larger inputs stop waiting for it.
    patience: Duration,
    history: Mutex<History>,
    /// The history has something on the reference. Most inputs need not lock it to find out.
    is_reference_strained: AtomicBool,
}

impl<'a> Pacer<'a> {
    pub fn new(source: &'a Source<'a>, time_limit: Duration) -> Self {
        Self {
            source,
            patience: time_limit / 3,
            history: Mutex::default(),
            is_reference_strained: AtomicBool::new(false),
        }
    }

    fn size(&self, number: u64, input: &Blob) -> Size {
        (self.source.plan(number)).map_or(Size::Bytes(input.len()), Size::Planned)
    }

    pub fn charge(&self, costs: &mut Costs, number: u64, time: Duration) {
        let (total, inputs) = &mut costs.0[class(self.source.plan(number))];
        (*total, *inputs) = (*total + time, *inputs + 1);
    }

    /// Enters a batch's costs in the history.
    pub fn settle(&self, costs: &Costs) {
        for ((total, inputs), (time, more)) in self.history().spent.0.iter_mut().zip(costs.0) {
            (*total, *inputs) = (*total + time, inputs.saturating_add(more));
        }
    }

    pub fn reference_starts(&self, number: u64, input: &Blob) {
        let mut history = self.history();
        history
            .under_way
            .push((number, self.size(number, input), Instant::now()));
        self.is_reference_strained.store(true, Relaxed);
    }

    pub fn reference_ends(&self, number: u64, input: &Blob, timed_out: bool) {
        let mut history = self.history();
        history.under_way.retain(|(other, ..)| *other != number);
        history
            .too_hard
            .extend(timed_out.then(|| self.size(number, input)));
        let is_strained = !history.under_way.is_empty() || !history.too_hard.is_empty();
        self.is_reference_strained.store(is_strained, Relaxed);
    }

    /// Whether the reference timed out on no harder an input, or looks like doing so.
    pub fn spares_reference(&self, number: u64, input: &Blob) -> bool {
        self.is_reference_strained.load(Relaxed)
            && self.is_too_hard(number, self.size(number, input))
    }

    fn is_too_hard(&self, number: u64, size: Size) -> bool {
        let history = self.history();
        let is_stuck = |&(other, own, since): &(u64, Size, Instant)| {
            other < number && own.rules_out(size) && since.elapsed() > self.patience
        };
        history.too_hard.iter().any(|hard| hard.rules_out(size))
            || history.under_way.iter().any(is_stuck)
    }

    fn history(&self) -> MutexGuard<'_, History> {
        lock(&self.history)
    }
}

fn class(plan: Option<Plan>) -> usize {
    plan.map_or(Plan::CLASSES, Plan::class)
}

impl Policy for Pacer<'_> {
    fn choose(&self, numbers: Range<u64>) -> Vec<u64> {
        let mut spent = self.history().spent.0;
        let means = spent.map(|(total, inputs)| total.checked_div(inputs));
        let cheapest = means.iter().flatten().min().copied().unwrap_or_default();
        let cheap = (cheapest * COSTLY).max(CHEAP[usize::from(numbers.start > EARLY_NUMBERS)]);
        let is_strained = self.is_reference_strained.load(Relaxed);
        if !is_strained && means.iter().all(|&mean| mean <= Some(cheap)) {
            return numbers.collect();
        }
        let mut all: Duration = spent.iter().map(|(total, _)| *total).sum();
        let is_worth_it = |&number: &u64| {
            let plan = self.source.plan(number);
            let (own, mean) = (
                &mut spent[class(plan)].0,
                means[class(plan)].unwrap_or_default(),
            );
            let is_spared =
                || plan.is_some_and(|plan| self.is_too_hard(number, Size::Planned(plan)));
            let is_skipped = number > Plan::OPENING
                && ((is_strained && !number.is_multiple_of(WITHOUT_REFERENCE) && is_spared())
                    || (mean > cheap
                        && *own > all * plan.map_or(MUTATION_SHARE, Plan::share) / 100 + GRACE));
            // Its cost is foreseen, or one batch could overspend a share many times over.
            if !is_skipped {
                (*own, all) = (*own + mean, all + mean);
            }
            !is_skipped
        };
        numbers.filter(is_worth_it).collect()
    }

    fn admits(&self, number: u64, input: &Blob) -> Admission {
        match self.spares_reference(number, input) {
            true => Admission::Uncounted,
            false => Admission::Counted,
        }
    }
}
