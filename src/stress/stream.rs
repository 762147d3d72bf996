//! Hands distinct inputs to the workers until a count or a time is reached.
//!
//! Workers make inputs at the same time, but are admitted in the order of their numbers. So
//! which inputs are repeats, and where a count ends, is the same with any number of workers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::seen::Seen;
use super::source::{Made, NamedSizes, Source};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::Runner;
use crate::results::Fault;
use crate::session::Session;

/// Without a time budget, a stream ends after this long with nothing new.
const LONGEST_DROUGHT: Duration = Duration::from_secs(3);
/// A spec that repeats itself this often in a row has no more inputs to give.
const MOST_REPEATS: u64 = 100_000;

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub seed: u64,
    pub first: u64,
    pub count: Option<u64>,
    pub time: Option<Duration>,
}

/// Which numbers are worth making, and which inputs count.
pub(super) trait Policy: Sync {
    fn skips(&self, number: u64) -> bool;

    /// Called in the order of the numbers, for each new input.
    fn admits(&self, number: u64, input: &Blob) -> Admission;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Admission {
    Counted,
    Uncounted,
    Refused,
}

pub(super) struct Drawn {
    pub number: u64,
    /// Its place among the counted inputs, from 1.
    pub ordinal: Option<u64>,
    pub input: Blob,
    pub sizes: NamedSizes,
    pub making_time: Duration,
}

#[derive(Default)]
pub(super) struct Tally {
    pub generated: u64,
    pub distinct: u64,
    pub ran_dry: bool,
    pub fault: Option<Box<Fault>>,
}

struct State {
    tally: Tally,
    /// The number whose turn it is.
    turn: u64,
    counted: u64,
    seen: Seen,
    /// When the present run of repeated inputs began, and its length.
    drought: (Instant, u64),
}

pub(super) struct Stream<'a> {
    session: &'a Session<'a>,
    source: &'a Source<'a>,
    extent: Extent,
    started: Instant,
    next_number: AtomicU64,
    /// Work on any later number is abandoned.
    last_number: AtomicU64,
    state: Mutex<State>,
    turned: Condvar,
}

impl<'a> Stream<'a> {
    pub fn new(session: &'a Session<'a>, source: &'a Source<'a>, extent: Extent) -> Self {
        Self {
            session,
            source,
            extent,
            started: Instant::now(),
            next_number: AtomicU64::new(extent.first),
            last_number: AtomicU64::new(u64::MAX),
            state: Mutex::new(State {
                tally: Tally::default(),
                turn: extent.first,
                counted: 0,
                seen: Seen::default(),
                drought: (Instant::now(), 0),
            }),
            turned: Condvar::new(),
        }
    }

    /// Calls `visit` with each input, on every worker.
    pub fn drain(
        &self,
        policy: &dyn Policy,
        visit: impl Fn(&mut Runner, Drawn) -> Result<()> + Sync,
    ) -> Result<()> {
        self.session.on_each_worker(|runner| {
            let mut work = || {
                while let Some(drawn) = self.next(runner, policy)? {
                    visit(runner, drawn)?;
                }
                Ok(())
            };
            work().inspect_err(|_| self.end_at(0))
        })
    }

    /// Goes on after a count was reached, because `lost` of the inputs did not count after all.
    pub fn reopen(&self, lost: u64) -> bool {
        let mut state = self.state();
        let was_full = lost > 0 && Some(state.counted) == self.extent.count;
        if was_full {
            state.counted -= lost;
            self.next_number.store(state.turn, Relaxed);
            self.last_number.store(u64::MAX, Relaxed);
        }
        was_full
    }

    fn next(&self, runner: &mut Runner, policy: &dyn Policy) -> Result<Option<Drawn>> {
        loop {
            let number = self.next_number.fetch_add(1, Relaxed);
            let is_first = number == self.extent.first;
            if !is_first
                && self
                    .extent
                    .time
                    .is_some_and(|budget| self.started.elapsed() >= budget)
            {
                self.end_at(number - 1);
            }
            let started = Instant::now();
            let made = match !is_first && policy.skips(number) {
                true => None,
                false => Some(self.source.make(runner, self.extent.seed, number, &|| {
                    self.is_abandoned(number)
                })?),
            };
            let digest = match &made {
                Some(Made::Input(input, _)) => Some(input.digest().map_err(Error::machine)?),
                _ => None,
            };
            let making_time = started.elapsed();
            let Some(mut state) = self.wait_for_turn(number) else {
                return Ok(None);
            };
            let is_new = digest.is_some_and(|digest| state.seen.insert(&digest));
            state.tally.generated += u64::from(digest.is_some());
            state.tally.distinct += u64::from(is_new);
            let mut drawn = None;
            match made {
                Some(Made::Input(input, sizes)) if is_new => {
                    state.drought = (Instant::now(), 0);
                    let admission = policy.admits(number, &input);
                    let ordinal = (admission == Admission::Counted).then_some(state.counted + 1);
                    state.counted = ordinal.unwrap_or(state.counted);
                    drawn = (admission != Admission::Refused).then_some(Drawn {
                        number,
                        ordinal,
                        input,
                        sizes,
                        making_time,
                    });
                }
                Some(Made::Failed(fault)) => state.tally.fault = Some(fault),
                _ => state.drought.1 += 1,
            }
            let (since, repeats) = state.drought;
            state.tally.ran_dry = repeats >= MOST_REPEATS
                || (self.extent.time.is_none()
                    && repeats >= 50
                    && since.elapsed() >= LONGEST_DROUGHT);
            if state.tally.ran_dry
                || state.tally.fault.is_some()
                || Some(state.counted) == self.extent.count
            {
                self.end_at(number);
            }
            state.turn += 1;
            self.turned.notify_all();
            if drawn.is_some() {
                return Ok(drawn);
            }
        }
    }

    fn wait_for_turn(&self, number: u64) -> Option<MutexGuard<'_, State>> {
        let mut state = self.state();
        while !self.is_abandoned(number) {
            if state.turn == number {
                return Some(state);
            }
            let waited = self.turned.wait_timeout(state, Duration::from_millis(5));
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    pub fn end_at(&self, number: u64) {
        self.last_number.fetch_min(number, Relaxed);
    }

    pub fn is_abandoned(&self, number: u64) -> bool {
        number > self.last_number.load(Relaxed) || (self.session.cancelled)()
    }

    pub fn tally(&self) -> Tally {
        std::mem::take(&mut self.state().tally)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
