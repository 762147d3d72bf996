//! Tries inputs on every worker until one fails or the budget is spent.
//!
//! Inputs are admitted in the order of their numbers, and the lowest failing number wins. So
//! a seed finds the same failure with any number of workers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Options;
use super::generator::Generator;
use super::lineup::{Lineup, Trial};
use super::seen::Seen;
use crate::error::{Error, Result};
use crate::exec::Runner;
use crate::results::{Event, Fault};
use crate::session::Session;

/// A count that the generator cannot reach is given up after this long with nothing new.
const LONGEST_DROUGHT: Duration = Duration::from_secs(3);

pub(super) enum Discovery {
    Broken(Trial),
    NoInput(Box<Fault>),
}

#[derive(Default)]
pub(super) struct Searched {
    pub generated: u64,
    pub distinct: u64,
    /// Those that every solution ran.
    pub inputs: u64,
    pub time: Duration,
    /// With the input's number.
    pub discovery: Option<(u64, Discovery)>,
}

struct State {
    searched: Searched,
    seen: Seen,
    /// When the present run of repeated inputs began, and its length.
    drought: (Instant, u64),
}

struct Search<'a> {
    session: &'a Session<'a>,
    lineup: &'a Lineup<'a>,
    generator: &'a Generator,
    options: &'a Options,
    started: Instant,
    next_number: AtomicU64,
    /// Work on any later number is abandoned.
    last_number: AtomicU64,
    state: Mutex<State>,
    admitted: Condvar,
}

pub(super) fn search(
    session: &Session,
    lineup: &Lineup,
    generator: &Generator,
    options: &Options,
) -> Result<Searched> {
    (session.emit)(Event::Searching {
        problem: &lineup.problem.name,
        seed: options.seed,
    });
    let search = Search {
        session,
        lineup,
        generator,
        options,
        started: Instant::now(),
        next_number: AtomicU64::new(1),
        last_number: AtomicU64::new(u64::MAX),
        state: Mutex::new(State {
            searched: Searched::default(),
            seen: Seen::default(),
            drought: (Instant::now(), 0),
        }),
        admitted: Condvar::new(),
    };
    session.on_each_worker(|runner| search.work(runner).inspect_err(|_| search.end_at(0)))?;
    let mut searched = std::mem::take(&mut search.state().searched);
    searched.time = search.started.elapsed();
    Ok(searched)
}

impl Search<'_> {
    fn work(&self, runner: &mut Runner) -> Result<()> {
        loop {
            let number = self.next_number.fetch_add(1, Relaxed);
            let is_late = |budget| number > 1 && self.started.elapsed() >= budget;
            if self.options.time_budget().is_some_and(is_late) {
                self.end_at(number - 1);
            }
            let cancelled = || self.is_abandoned(number);
            let input =
                match self
                    .generator
                    .generate(runner, self.options.seed, number, &cancelled)?
                {
                    Some(Ok(input)) => input,
                    Some(Err(fault)) => {
                        // It counts only if the search would have got this far.
                        if self.wait_for_turn(number).is_some() {
                            self.discover(number, Discovery::NoInput(fault.into()));
                        }
                        return Ok(());
                    }
                    None => return Ok(()),
                };
            if !self.admit(number, &input.digest().map_err(Error::machine)?) {
                continue;
            }
            let Some(trial) = self.lineup.try_input(runner, input, &cancelled)? else {
                return Ok(());
            };
            let inputs = {
                let searched = &mut self.state().searched;
                searched.inputs += 1;
                searched.inputs
            };
            (self.session.emit)(Event::Searched { inputs });
            if trial.has_failure() {
                self.discover(number, Discovery::Broken(trial));
            }
        }
    }

    /// Whether the input is new, and within the count.
    fn admit(&self, number: u64, digest: &blake3::Hash) -> bool {
        let Some(mut state) = self.wait_for_turn(number) else {
            return false;
        };
        let is_new = state.seen.insert(digest);
        state.searched.generated += 1;
        state.searched.distinct += u64::from(is_new);
        state.drought = match is_new {
            true => (Instant::now(), 0),
            false => (state.drought.0, state.drought.1 + 1),
        };
        let is_dry = self.options.time_budget().is_none()
            && state.drought.1 >= 50
            && state.drought.0.elapsed() >= LONGEST_DROUGHT;
        if is_dry || Some(state.searched.distinct) == self.options.count {
            self.end_at(number);
        }
        self.admitted.notify_all();
        is_new
    }

    fn wait_for_turn(&self, number: u64) -> Option<MutexGuard<'_, State>> {
        let mut state = self.state();
        while !self.is_abandoned(number) {
            if state.searched.generated == number - 1 {
                return Some(state);
            }
            let waited = self.admitted.wait_timeout(state, Duration::from_millis(20));
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    fn discover(&self, number: u64, discovery: Discovery) {
        self.end_at(number);
        let kept = &mut self.state().searched.discovery;
        if kept.as_ref().is_none_or(|(earlier, _)| number < *earlier) {
            *kept = Some((number, discovery));
        }
    }

    fn end_at(&self, number: u64) {
        self.last_number.fetch_min(number, Relaxed);
    }

    fn is_abandoned(&self, number: u64) -> bool {
        number > self.last_number.load(Relaxed) || (self.session.cancelled)()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
