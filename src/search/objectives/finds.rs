//! Keeps the surest failure so far, and learns which stages of the spec are still worth trying.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::problem::Origin;
use crate::search::sources::Stage;
use crate::trial::{Doubts, Trial};

/// A stage is given up once trusted solutions have objected to this many of its inputs.
const MOST_OBJECTIONS: u32 = 3;
/// After a doubtful failure, the search goes on for at most this part of its time, and at least that.
const SHARE_AFTER: (f32, f32) = (0.3, 0.1);
/// With more time than this, or no limit, the shares are those of this time.
const LONGEST_TIME: Duration = Duration::from_secs(100);
const UNLIMITED_TIME: Duration = Duration::from_secs(10);

pub struct Find {
    pub number: u64,
    pub trial: Trial,
    pub doubts: Doubts,
}

pub(super) struct Finds {
    pub surest: Option<Find>,
    /// The number and the doubts of the first failure that gave way to a surer one. A guided
    /// input has no number.
    pub passed_over: Option<(Option<u64>, Doubts)>,
    /// Why doubtful inputs were left out, by their stage.
    pub excuses: BTreeMap<usize, String>,
    /// The chance and the number that a failure must beat.
    to_beat: Option<(f32, u64)>,
    /// For each stage: how many objections there were, and the number of the last that counted.
    objections: BTreeMap<usize, (u32, u64)>,
    started: Instant,
    time: Duration,
    deadline: Option<Instant>,
}

impl Finds {
    /// `known` is the chance of a doubtful failure that the search starts with.
    pub fn new(time: Option<Duration>, known: Option<f32>) -> Self {
        let mut finds = Self {
            surest: None,
            passed_over: None,
            excuses: BTreeMap::new(),
            to_beat: None,
            objections: BTreeMap::new(),
            started: Instant::now(),
            time: time.unwrap_or(UNLIMITED_TIME).min(LONGEST_TIME),
            deadline: None,
        };
        known.inspect(|&chance| finds.raise(chance, 0));
        finds
    }

    /// Of two that are equally sure, the lower number wins, whichever thread is the quicker.
    pub fn would_take(&self, chance: f32, number: u64) -> bool {
        (self.to_beat).is_none_or(|(best, at)| chance > best || (chance == best && number < at))
    }

    pub fn offer(&mut self, find: Find) {
        let chance = find.doubts.chance();
        if !self.would_take(chance, find.number) {
            return;
        }
        self.raise(chance, find.number);
        let old = (self.surest.replace(find)).filter(|old| old.doubts.chance() < chance);
        if self.passed_over.is_none() {
            self.passed_over = old.map(|old| {
                let is_guided = matches!(old.trial.input.origin, Origin::Guided);
                ((!is_guided).then_some(old.number), old.doubts)
            });
        }
    }

    pub fn note_objection(&mut self, stage: Stage, number: u64) {
        let (count, last) = self.objections.entry(stage.index).or_default();
        if stage.index > 0 && *count < MOST_OBJECTIONS {
            (*count, *last) = (*count + 1, number.max(*last));
        }
    }

    pub fn give_up(&mut self, stage: Stage, number: u64) {
        (0..MOST_OBJECTIONS).for_each(|_| self.note_objection(stage, number));
    }

    pub fn wants(&self, stage: Stage, number: u64) -> bool {
        let is_given_up = (self.objections.get(&stage.index))
            .is_some_and(|&(count, last)| count == MOST_OBJECTIONS && number > last);
        // Any stage may make a likely input, so every number before the surest failure is wanted.
        let may_win = (self.to_beat).is_none_or(|(best, at)| number < at || stage.chance > best);
        !is_given_up && may_win
    }

    pub fn has_any(&self) -> bool {
        self.to_beat.is_some()
    }

    /// Whether the surer inputs have had their share of the time.
    pub fn is_time_up(&self) -> bool {
        self.deadline.is_some_and(|at| Instant::now() >= at)
    }

    /// The search starts again, so what the surer inputs have had of the time is lost.
    pub fn start_again(&mut self) {
        let least = Instant::now() + self.time.mul_f32(SHARE_AFTER.1);
        self.deadline = self.deadline.map(|at| at.max(least));
    }

    fn raise(&mut self, chance: f32, number: u64) {
        self.to_beat = Some((chance, number));
        if chance < 1.0 && self.deadline.is_none() {
            // The likely inputs have had about half of the time so far.
            let left =
                (self.time.mul_f32(SHARE_AFTER.0)).saturating_sub(self.started.elapsed() / 2);
            self.deadline = Some(Instant::now() + left.max(self.time.mul_f32(SHARE_AFTER.1)));
        }
    }
}
