//! Gives guided inputs their share of a thread's time, between its batches of numbered ones.

use std::time::{Duration, Instant};

use super::admission::{Applicant, Batch};
use super::engine::{Running, next_size};
use super::feedback::{FIRST_MOMENTS, Guide, Passed, Way};
use super::seen::Digest;
use crate::error::{Cancellable, Error, UnlessCancelled};

/// Guided inputs get this much time for each second of numbered ones.
const SHARE: f64 = 0.3;
/// And this much if nearly all of those were repeats, or were refused.
const SHARE_WHEN_BARREN: f64 = 4.0;
/// So many repeats in a row suggest that the spec has few inputs.
const DRY_REPEATS: u64 = 200;

/// One thread's account.
pub(super) struct Guided<'a> {
    guide: &'a Guide<'a>,
    /// The seconds that are due to guided inputs.
    credit: f64,
    /// Of a batch that is changed, and of one that is enumerated.
    sizes: [u64; 2],
}

/// What came of a batch of numbered inputs.
pub(super) struct Lap {
    pub last_number: u64,
    pub time: Duration,
    pub is_barren: bool,
    /// Some of the inputs that passed.
    pub passed: Vec<Passed>,
}

impl<'a> Guided<'a> {
    pub fn new(guide: &'a Guide<'a>) -> Self {
        Self {
            guide,
            credit: 0.0,
            sizes: [1; 2],
        }
    }

    pub fn follow(&mut self, running: &Running, lap: Lap) -> Cancellable<()> {
        let (number, objective) = (lap.last_number, running.search.objective);
        if running.started.elapsed() >= FIRST_MOMENTS {
            let share = if lap.is_barren {
                SHARE_WHEN_BARREN
            } else {
                SHARE
            };
            self.credit += lap.time.as_secs_f64() * share;
        }
        // Once a failure has ended the search, only the numbered inputs before it matter.
        let is_over = || running.is_ending() || objective.is_done();
        let started = Instant::now();
        (self.guide.learn(&lap.passed, self.credit > 0.0, &is_over)).unless_cancelled()?;
        self.credit -= started.elapsed().as_secs_f64();
        while self.credit > 0.0 && !is_over() && objective.wants_number(number) {
            let started = Instant::now();
            let ran = self
                .take_turn(running, number, &is_over)
                .unless_cancelled()?;
            self.credit -= started.elapsed().as_secs_f64();
            if lap.is_barren && ran != Some(true) {
                self.credit = self.credit.min(0.0);
            }
        }
        Ok(())
    }

    /// Whether there was an input to run.
    fn take_turn(
        &mut self,
        running: &Running,
        number: u64,
        is_over: &(dyn Fn() -> bool + Sync),
    ) -> Cancellable<bool> {
        let (started, search) = (Instant::now(), running.search);
        let stage = search.source.stage(number).index;
        let running_dry = running.admission.made().repeats >= DRY_REPEATS;
        let mut turn = self.guide.begin(stage, running_dry);
        let is_enumerated = turn.way == Way::Enumerate;
        let size = &mut self.sizes[usize::from(is_enumerated)];
        let mut batch = Batch::default();
        for mut numbered in self.guide.make(&mut turn, stage, number, *size as usize) {
            let digest = Digest::of(&numbered.input.text).map_err(Error::machine)?;
            // That an input was met before does not show that it passed.
            numbered.is_repeat = !running.admission.is_new(digest);
            if is_enumerated || !numbered.is_repeat {
                batch.inputs.push(Applicant {
                    numbered,
                    digest: Some(digest),
                    refusal: None,
                });
            }
        }
        if search.programs.problem.jury.has_validator() {
            running.validate(&mut batch, is_over)?;
        }
        let is_sound = batch.fault.is_none();
        let inputs = running.admission.admit_guided(batch, search.schedule);
        let passed = running.try_all(&inputs)?;
        self.guide.learn(&passed, !is_enumerated, is_over)?;
        if is_enumerated || turn.way == Way::ChangeSmall {
            // A batch of guided inputs runs on twice as many programs.
            *size = next_size(*size, started.elapsed() / 2);
        }
        let have_all_passed = is_sound && passed.len() == inputs.len();
        let count = have_all_passed.then_some(passed.len() as u64);
        self.guide.finish(turn, count, started.elapsed());
        Ok(!inputs.is_empty())
    }
}
