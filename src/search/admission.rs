//! Hands out numbers to the threads, and admits their inputs in the order of those numbers.
//!
//! So which inputs are repeats, and where a count ends, is the same with any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::schedules::{Admit, Schedule};
use super::seen::{Digest, Seen};
use super::tally::Made;
use super::{Budget, Numbered};
use crate::error::{Cancellable, IsCancelled, stop_if};
use crate::results::Fault;
use crate::sync::lock;

/// Without a time budget, a search ends after this long with nothing new.
const LONGEST_WAIT_FOR_NEW: Duration = Duration::from_secs(3);
/// A source that repeats itself this often in a row has no more inputs to give.
const MOST_REPEATS: u64 = 100_000;

/// What a thread made of a range of numbers.
#[derive(Default)]
pub(super) struct Batch {
    pub inputs: Vec<Applicant>,
    /// With its number, which comes after those of the inputs.
    pub fault: Option<(u64, Box<Fault>)>,
}

pub(super) struct Applicant {
    pub numbered: Numbered,
    /// `None` for a case, which is run even if another has the same input.
    pub digest: Option<Digest>,
    /// What a validator has against it.
    pub refusal: Option<String>,
}

struct State {
    made: Made,
    /// The number whose turn it is.
    turn: u64,
    counted: u64,
    seen: Seen,
    /// When the last new input came, and its number.
    last_new: (Instant, u64),
}

pub(super) struct Admission {
    budget: Budget,
    next_number: AtomicU64,
    /// Work on any later number is abandoned.
    last_number: AtomicU64,
    state: Mutex<State>,
    turned: Condvar,
}

impl Admission {
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            next_number: AtomicU64::new(budget.first),
            last_number: AtomicU64::new(budget.last),
            state: Mutex::new(State {
                made: Made::default(),
                turn: budget.first,
                counted: 0,
                seen: Seen::default(),
                last_new: (Instant::now(), budget.first - 1),
            }),
            turned: Condvar::new(),
        }
    }

    /// The next numbers, at most `size` of them. The caller must have them admitted, or end the search.
    pub fn claim(&self, size: u64) -> Range<u64> {
        // Early batches are small: most bugs fall soon, and the costs are not known yet.
        let size = size.min((self.next_number.load(Relaxed) - self.budget.first) / 8 + 1);
        let start = self.next_number.fetch_add(size, Relaxed);
        start..(start + size).min(self.budget.last.saturating_add(1))
    }

    pub fn end_at(&self, number: u64) {
        self.last_number.fetch_min(number, Relaxed);
        self.turned.notify_all();
    }

    pub fn is_past_end(&self, number: u64) -> bool {
        number > self.last_number.load(Relaxed)
    }

    pub fn has_ended_early(&self) -> bool {
        self.last_number.load(Relaxed) < self.budget.last
    }

    /// Goes on after the count was reached, because `lost` of the inputs did not count after all.
    pub fn reopen(&self, lost: u64) -> bool {
        let mut state = lock(&self.state);
        let was_full = lost > 0 && Some(state.counted) == self.budget.count;
        if was_full {
            state.counted -= lost;
            self.next_number.store(state.turn, Relaxed);
            self.last_number.store(self.budget.last, Relaxed);
        }
        was_full
    }

    /// Waits for the batch's turn, and gives those of its inputs that are to be run.
    pub fn admit(
        &self,
        batch: Batch,
        numbers: Range<u64>,
        schedule: &dyn Schedule,
        most_repeats: Option<u64>,
        cancelled: IsCancelled,
    ) -> Cancellable<Vec<Numbered>> {
        let state = &mut *self.wait_for_turn(numbers.start, cancelled)?;
        let (mut admitted, mut last) = (Vec::with_capacity(batch.inputs.len()), numbers.end - 1);
        let is_full = |state: &State| Some(state.counted) == self.budget.count;
        for applicant in batch.inputs {
            let number = applicant.numbered.number;
            admitted.extend(self.admit_one(state, applicant, schedule));
            if is_full(state) {
                last = number;
                break;
            }
        }
        if let Some((number, fault)) = batch.fault.filter(|_| !is_full(state)) {
            (last, state.made.fault) = (number, Some(fault));
        }
        if state.last_new.1 >= numbers.start {
            state.last_new.0 = Instant::now();
        }
        let (since, repeats) = (state.last_new.0, last - state.last_new.1);
        let has_waited =
            self.budget.time.is_none() && repeats >= 50 && since.elapsed() >= LONGEST_WAIT_FOR_NEW;
        state.made.ran_dry = repeats >= most_repeats.unwrap_or(MOST_REPEATS) || has_waited;
        if state.made.ran_dry || state.made.fault.is_some() || is_full(state) {
            self.end_at(last);
        }
        state.turn = last + 1;
        self.turned.notify_all();
        Ok(admitted)
    }

    fn admit_one(
        &self,
        state: &mut State,
        applicant: Applicant,
        schedule: &dyn Schedule,
    ) -> Option<Numbered> {
        let Applicant {
            mut numbered,
            digest,
            refusal,
        } = applicant;
        let made = &mut state.made;
        made.all += 1;
        if digest.is_some_and(|digest| !state.seen.insert(digest)) {
            made.repeats += 1;
            return None;
        }
        (made.repeats, made.distinct) = (0, made.distinct + 1);
        if let Some(refusal) = refusal {
            made.refused += 1;
            made.first_refusal.get_or_insert((numbered.number, refusal));
            return None;
        }
        let is_ours =
            (self.budget.shard.zip(digest)).is_none_or(|(shard, it)| shard.owns(it.as_number()));
        let admit = if is_ours {
            schedule.admit(&numbered)
        } else {
            Admit::Counted
        };
        // With only a count to end it, inputs that do not count must not keep a search going.
        if admit == Admit::Counted || self.budget.time.is_some() {
            state.last_new.1 = numbered.number;
        }
        state.counted += u64::from(admit == Admit::Counted);
        numbered.ordinal = (admit == Admit::Counted).then_some(state.counted);
        (is_ours && admit != Admit::Refused).then_some(numbered)
    }

    /// Takes note of a guided input.
    pub fn is_new(&self, digest: Digest) -> bool {
        lock(&self.state).seen.insert(digest)
    }

    /// Guided inputs have no turn. What a validator refuses among them says nothing of the spec.
    pub fn admit_guided(&self, batch: Batch, schedule: &dyn Schedule) -> Vec<Numbered> {
        let legal = batch.inputs.into_iter().filter(|it| it.refusal.is_none());
        let admitted = Vec::from_iter(legal.map(|Applicant { numbered, .. }| Numbered {
            ordinal: (schedule.admit(&numbered) == Admit::Counted).then_some(0),
            ..numbered
        }));
        let new = admitted.iter().filter(|it| !it.is_repeat).count() as u64;
        let made = &mut lock(&self.state).made;
        (made.all, made.distinct) = (made.all + new, made.distinct + new);
        admitted
    }

    fn wait_for_turn(
        &self,
        number: u64,
        cancelled: IsCancelled,
    ) -> Cancellable<MutexGuard<'_, State>> {
        let mut state = lock(&self.state);
        loop {
            stop_if(self.is_past_end(number) || cancelled())?;
            if state.turn == number {
                return Ok(state);
            }
            let waited = self.turned.wait_timeout(state, Duration::from_millis(5));
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    pub fn made(&self) -> Made {
        lock(&self.state).made.clone()
    }
}
