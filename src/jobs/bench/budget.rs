//! Shares a problem's time among the stages, so that a slow one cannot starve the next.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Options;
use crate::sync::lock;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Where the user set no time, a stage may take this many times its share for what it must do.
const STRETCH: u32 = 4;

#[derive(Clone, Copy)]
pub(super) enum Stage {
    WarmUp,
    Opening,
    Scaling,
    Rounds,
    Climb,
}

/// Does not count the runs that time out, or one slow solution would use up the others' time.
pub(super) struct Clock {
    started: Instant,
    refunded: Mutex<Duration>,
}

pub(super) struct Budget<'c> {
    whole: Allowance<'c>,
    searches: bool,
}

/// A length of time, counted from when it was granted.
#[derive(Clone, Copy)]
pub(super) struct Allowance<'c> {
    clock: &'c Clock,
    granted: Duration,
    share: Duration,
    /// The user set the time.
    pub is_given: bool,
}

impl Clock {
    pub fn start() -> Self {
        Self {
            started: Instant::now(),
            refunded: Mutex::default(),
        }
    }

    pub fn refund(&self, time: Duration) {
        *lock(&self.refunded) += time;
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed().saturating_sub(*lock(&self.refunded))
    }
}

impl<'c> Budget<'c> {
    pub fn start(clock: &'c Clock, options: &Options, searches: bool) -> Self {
        let whole = Allowance {
            clock,
            granted: clock.now(),
            share: options.time.unwrap_or(DEFAULT_TIME),
            is_given: options.time.is_some(),
        };
        Self { whole, searches }
    }

    pub fn for_stage(&self, stage: Stage) -> Allowance<'c> {
        let percent = |part: u32| self.whole.share * part / 100;
        Allowance {
            granted: self.whole.clock.now(),
            share: match stage {
                Stage::WarmUp if !self.whole.is_given => self.whole.share,
                Stage::WarmUp => percent(if self.searches { 25 } else { 40 }),
                Stage::Opening => percent(40),
                Stage::Scaling => percent(15),
                Stage::Rounds if self.searches => percent(25),
                Stage::Rounds => self.whole.left().max(percent(30)),
                Stage::Climb => self.whole.left().max(percent(10)),
            },
            ..self.whole
        }
    }
}

impl Allowance<'_> {
    /// For work that the result would be poor without.
    pub fn stretched(self) -> Self {
        let share = self.share * if self.is_given { 1 } else { STRETCH };
        Self { share, ..self }
    }

    pub fn halved(self) -> Self {
        let share = self.share / 2;
        Self { share, ..self }
    }

    pub fn left(self) -> Duration {
        (self.granted + self.share).saturating_sub(self.clock.now())
    }

    pub fn is_spent(self) -> bool {
        self.left().is_zero()
    }
}
