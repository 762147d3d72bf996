//! Shares a problem's time among the stages, so that a slow one cannot starve the next.

use std::time::{Duration, Instant};

use super::Options;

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

pub(super) struct Budget {
    total: Duration,
    is_given: bool,
    has_spec: bool,
    started: Instant,
}

/// One stage's time, counted from when it was granted.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    share: Duration,
    /// The user set the time.
    pub is_given: bool,
    started: Instant,
}

impl Budget {
    pub fn start(options: &Options, has_spec: bool) -> Self {
        Self {
            total: options.time.unwrap_or(DEFAULT_TIME),
            is_given: options.time.is_some(),
            has_spec,
            started: Instant::now(),
        }
    }

    pub fn for_stage(&self, stage: Stage) -> Allowance {
        let percent = |part: u32| self.total * part / 100;
        let left = self.total.saturating_sub(self.started.elapsed());
        Allowance {
            share: match stage {
                Stage::WarmUp => percent(if self.has_spec { 30 } else { 40 }),
                Stage::Opening => percent(40),
                Stage::Scaling => percent(15),
                Stage::Rounds if self.has_spec => percent(30),
                Stage::Rounds => left.max(percent(30)),
                Stage::Climb => left.max(percent(10)),
            },
            is_given: self.is_given,
            started: Instant::now(),
        }
    }
}

impl Allowance {
    /// For work that the result would be poor without.
    pub fn stretched(self) -> Self {
        let share = self.share * if self.is_given { 1 } else { STRETCH };
        Self { share, ..self }
    }

    pub fn halved(self) -> Self {
        let share = self.share / 2;
        Self { share, ..self }
    }

    pub fn has_room_for(self, work: Duration) -> bool {
        self.started.elapsed() + work < self.share
    }

    pub fn is_spent(self) -> bool {
        !self.has_room_for(Duration::ZERO)
    }
}
