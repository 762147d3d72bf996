//! Shares the search's time between small and large inputs, and spares a slow reference.
//!
//! It only ever skips numbers. While every input is cheap it skips none, so a seed repeats.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::{Admit, Observation, Schedule};
use crate::search::Numbered;
use crate::search::objectives::Step;
use crate::search::sources::Source;
use crate::spec::Plan;
use crate::sync::lock;
use crate::trial::Programs;

/// How long a failure waits for the reference to finish an earlier input.
const WAIT_AFTER_FAILURE: Duration = Duration::from_millis(300);
/// A class is costly if an input of it takes this many times as long as the cheapest's.
const COSTLY: u32 = 4;
/// Nor is it costly under this: at first, so that a seed repeats on any machine, and then later.
const CHEAP: [Duration; 2] = [Duration::from_millis(4), Duration::from_micros(100)];
const EARLY_NUMBERS: u64 = 20_000;
/// In bytes.
const TINY: u64 = 64;
const GRACE: Duration = Duration::from_millis(100);
/// The percentage of the time for inputs that have no plan.
const MUTATION_SHARE: u32 = 15;
/// Of the numbers that the reference cannot do, one in this many is run by the others.
const WITHOUT_REFERENCE: u64 = 3;
/// Each class of plan and the inputs with no plan, for the likely inputs and again for the others.
const CLASSES: usize = 2 * (Plan::CLASSES + 1);

/// How hard an input is, as far as is known without running it.
#[derive(Clone, Copy)]
enum Size {
    /// With its stage of the spec.
    Planned(Plan, usize),
    Bytes(u64),
}

impl Size {
    /// Whether a reference that cannot do this is bound to fail on `other` too.
    fn rules_out(self, other: Self) -> bool {
        match (self, other) {
            (Self::Planned(own, stage), Self::Planned(other, others_stage)) => {
                (stage == 0 || stage == others_stage)
                    && own.is_within(other)
                    && !other.is_smallest()
            }
            (Self::Bytes(own), Self::Bytes(other)) => own < other,
            _ => false,
        }
    }
}

/// What the inputs of one class have taken.
#[derive(Default)]
struct Cost {
    nanoseconds: AtomicU64,
    inputs: AtomicU64,
}

#[derive(Default)]
struct SlowReference {
    too_hard: Vec<Size>,
    /// The smallest input on which it timed out, in bytes.
    smallest_timeout: Option<u64>,
    /// What it is working on: the number, its size, and since when.
    under_way: Vec<(u64, Size, Instant)>,
}

pub struct Pacer<'a> {
    source: &'a dyn Source,
    /// How long the reference may take before larger inputs stop waiting for it.
    patience: Duration,
    costs: [Cost; CLASSES],
    reference: Mutex<SlowReference>,
    /// `reference` holds something. Most inputs need not lock it to find out.
    is_reference_slow: AtomicBool,
    found_at: OnceLock<Instant>,
}

impl<'a> Pacer<'a> {
    pub fn new(source: &'a dyn Source, programs: &Programs) -> Self {
        let reference = programs.reference.map(|it| &programs.solution(it).limits);
        Self {
            source,
            patience: reference.unwrap_or(&programs.problem.limits).time / 3,
            costs: Default::default(),
            reference: Mutex::default(),
            is_reference_slow: AtomicBool::new(false),
            found_at: OnceLock::new(),
        }
    }

    /// The smallest input on which the reference timed out, in bytes.
    pub fn reference_limit(&self) -> Option<u64> {
        lock(&self.reference).smallest_timeout
    }

    fn size(&self, numbered: &Numbered) -> Size {
        let planned = (self.planned_size(numbered.number)).filter(|_| !numbered.is_guided());
        planned.unwrap_or(Size::Bytes(numbered.input.text.len()))
    }

    fn planned_size(&self, number: u64) -> Option<Size> {
        let stage = self.source.stage(number).index;
        Some(Size::Planned(self.source.plan(number)?, stage))
    }

    fn class(&self, number: u64, plan: Option<Plan>) -> usize {
        let is_loosened = self.source.stage(number).index > 0;
        2 * plan.map_or(Plan::CLASSES, Plan::class) + usize::from(is_loosened)
    }

    /// Whether the reference timed out on an input that is no harder, or looks like doing so.
    fn is_too_hard(&self, number: u64, size: Size) -> bool {
        let reference = lock(&self.reference);
        let is_stuck = |&(other, own, since): &(u64, Size, Instant)| {
            other < number && own.rules_out(size) && since.elapsed() > self.patience
        };
        reference.too_hard.iter().any(|hard| hard.rules_out(size))
            || reference.under_way.iter().any(is_stuck)
    }
}

impl Schedule for Pacer<'_> {
    fn choose(&self, numbers: Range<u64>) -> Vec<u64> {
        let mut spent = self.costs.each_ref().map(|cost| {
            let inputs = u32::try_from(cost.inputs.load(Relaxed)).unwrap_or(u32::MAX);
            (Duration::from_nanos(cost.nanoseconds.load(Relaxed)), inputs)
        });
        let means = spent.map(|(total, inputs)| total.checked_div(inputs));
        let cheapest = means.iter().flatten().min().copied().unwrap_or_default();
        let cheap = (cheapest * COSTLY).max(CHEAP[usize::from(numbers.start > EARLY_NUMBERS)]);
        let is_slow = self.is_reference_slow.load(Relaxed);
        if !is_slow && means.iter().all(|&mean| mean <= Some(cheap)) {
            return numbers.collect();
        }
        let mut all: Duration = spent.iter().map(|(total, _)| *total).sum();
        let is_worth_it = |&number: &u64| {
            let plan = self.source.plan(number);
            let class = self.class(number, plan);
            let (own, mean) = (&mut spent[class].0, means[class].unwrap_or_default());
            let is_spared =
                || (self.planned_size(number)).is_some_and(|size| self.is_too_hard(number, size));
            let is_skipped = number > Plan::OPENING
                && ((is_slow && !number.is_multiple_of(WITHOUT_REFERENCE) && is_spared())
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

    fn admit(&self, numbered: &Numbered) -> Admit {
        match self.spares_reference(numbered) {
            true => Admit::Uncounted,
            false => Admit::Counted,
        }
    }

    fn spares_reference(&self, numbered: &Numbered) -> bool {
        // A guided input has no plan to compare. One that is tiny may differ in its values alone.
        let is_as_long = || {
            let bytes = numbered.input.text.len();
            bytes > TINY
                && self
                    .reference_limit()
                    .is_some_and(|limit| limit < 2 * bytes)
        };
        self.is_reference_slow.load(Relaxed)
            && (self.is_too_hard(numbered.number, self.size(numbered))
                || (numbered.is_guided() && is_as_long()))
    }

    fn reference_starts(&self, numbered: &Numbered) {
        let mut reference = lock(&self.reference);
        (reference.under_way).push((numbered.number, self.size(numbered), Instant::now()));
        self.is_reference_slow.store(true, Relaxed);
    }

    fn stops_reference(&self, numbered: &Numbered) -> bool {
        (self.found_at.get()).is_some_and(|at| at.elapsed() > WAIT_AFTER_FAILURE)
            || self.spares_reference(numbered)
    }

    fn observe(&self, seen: Observation) {
        let number = seen.numbered.number;
        if !seen.numbered.is_guided() {
            let cost = &self.costs[self.class(number, self.source.plan(number))];
            (cost.nanoseconds).fetch_add(seen.time.as_nanos() as u64, Relaxed);
            cost.inputs.fetch_add(1, Relaxed);
        }
        if seen.step == Step::Found {
            self.found_at.get_or_init(Instant::now);
        }
        if self.is_reference_slow.load(Relaxed) {
            let mut reference = lock(&self.reference);
            (reference.under_way).retain(|(other, ..)| *other != number);
            if seen.reference_timed_out {
                let bytes = seen.numbered.input.text.len();
                reference.too_hard.push(self.size(seen.numbered));
                reference.smallest_timeout =
                    Some(bytes.min(reference.smallest_timeout.unwrap_or(bytes)));
            }
            let is_slow = !reference.under_way.is_empty() || !reference.too_hard.is_empty();
            self.is_reference_slow.store(is_slow, Relaxed);
        }
    }
}
