//! Which inputs a search spends its time on. A schedule may skip numbers, and never changes them.

mod disk;
mod pacer;

pub use disk::DiskShare;
pub use pacer::Pacer;

use std::ops::Range;
use std::time::Duration;

use super::Numbered;
use super::objectives::Step;

pub trait Schedule: Sync {
    /// Those of the numbers that are worth making.
    fn choose(&self, numbers: Range<u64>) -> Vec<u64> {
        numbers.collect()
    }

    /// Called for each new input, in the order of the numbers.
    fn admit(&self, _input: &Numbered) -> Admit {
        Admit::Counted
    }

    /// Whether the others are to run this input without the reference.
    fn spares_reference(&self, _input: &Numbered) -> bool {
        false
    }

    /// The reference starts on it in a fresh process, and so may take long.
    fn reference_starts(&self, _input: &Numbered) {}

    /// Asked while the reference runs: whether to go on without it after all.
    fn stops_reference(&self, _input: &Numbered) -> bool {
        false
    }

    fn observe(&self, _observation: Observation) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Admit {
    Counted,
    /// It is run without the reference, and does not count toward `Budget::count`.
    Uncounted,
    Refused,
}

/// What came of one input.
pub struct Observation<'a> {
    pub numbered: &'a Numbered,
    /// To make it and to run it.
    pub time: Duration,
    pub reference_timed_out: bool,
    pub step: Step,
}

/// Takes every input.
pub struct Every;

impl Schedule for Every {}

/// Takes these numbers alone.
pub struct Only<'a>(pub &'a [u64]);

impl Schedule for Only<'_> {
    fn choose(&self, numbers: Range<u64>) -> Vec<u64> {
        numbers.filter(|number| self.0.contains(number)).collect()
    }
}
