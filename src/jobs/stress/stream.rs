//! Hands batches of distinct inputs to the workers until a count or a time is reached.
//!
//! Workers make batches at the same time, but are admitted in the order of their numbers. So
//! which inputs are repeats, and where a count ends, is the same with any number of workers.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::made::Made;
use super::seen::{Print, Seen};
use super::source::Source;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::Runner;
use crate::judge::{Jury, Validity};
use crate::results::{Evidence, Fault, Shard, StressProblem, Verdict};
use crate::session::Session;
use crate::spec::SizeRanges;
use crate::sync::lock;
use crate::text::{count, grouped};

/// Without a time budget, a stream ends after this long with nothing new.
const LONGEST_DROUGHT: Duration = Duration::from_secs(3);
/// A spec that repeats itself this often in a row has no more inputs to give.
const MOST_REPEATS: u64 = 100_000;
/// A batch is sized to take about this long: waking a worker then costs next to nothing.
const BATCH_TIME: Duration = Duration::from_millis(8);
const LARGEST_BATCH: u64 = 500;

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub seed: u64,
    pub first: u64,
    pub count: Option<u64>,
    pub time: Option<Duration>,
    /// Every shard makes and counts all inputs. Only so can two numbers that give one input
    /// be kept from two shards.
    pub shard: Option<Shard>,
}

/// Which numbers are worth making, and which inputs count.
pub(super) trait Policy: Sync {
    fn choose(&self, numbers: Range<u64>) -> Vec<u64>;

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
    pub sizes: SizeRanges,
    pub making_time: Duration,
}

#[derive(Default)]
pub(super) struct Tally {
    pub generated: u64,
    pub distinct: u64,
    /// By a validator, with its first complaint.
    pub refused: (u64, Option<String>),
    pub ran_dry: bool,
    /// How many of the last inputs in a row had been made before.
    pub repeats: u64,
    pub ran_out_of_time: bool,
    pub fault: Option<Box<Fault>>,
}

impl Tally {
    /// Whether the source has given every input that it has, as far as its repeats tell.
    pub fn is_exhausted(&self, source: &Source) -> bool {
        let ignores_seed = self.distinct == 1 && matches!(source, Source::Program(_));
        !ignores_seed && self.repeats >= (self.distinct * 20).max(200)
    }

    /// Says aloud what was left out, and why.
    pub fn account(&self, source: &Source, report: &mut StressProblem) {
        let (refused, complaint) = &self.refused;
        let ran_dry = self.ran_dry && *refused < self.distinct;
        report
            .warnings
            .extend(source.repetition_warning(self.distinct, self.generated, ran_dry));
        report.refused = *refused;
        if let Some(complaint) = complaint {
            let notices = report.unproven(*refused == self.distinct);
            let (refused, all) = (grouped(*refused), count(self.distinct, "generated input"));
            notices.push(format!(
                "left out {refused} of {all} as invalid: {complaint}"
            ));
        }
    }
}

struct State {
    tally: Tally,
    /// The number whose turn it is.
    turn: u64,
    counted: u64,
    seen: Seen,
    /// When the present run of repeated inputs began, and the number of the last new one.
    drought: (Instant, u64),
}

/// What a worker made of a range of numbers.
#[derive(Default)]
struct Batch {
    /// Each with what a validator has against it.
    inputs: Vec<(Drawn, Print, Option<String>)>,
    /// With its number, which comes after those of the inputs.
    fault: Option<(u64, Box<Fault>)>,
}

pub(super) struct Stream<'a> {
    session: &'a Session<'a>,
    source: &'a Source<'a>,
    jury: &'a Jury<'a>,
    extent: Extent,
    started: Instant,
    next_number: AtomicU64,
    /// Work on any later number is abandoned.
    last_number: AtomicU64,
    state: Mutex<State>,
    turned: Condvar,
}

impl<'a> Stream<'a> {
    pub fn new(
        session: &'a Session<'a>,
        source: &'a Source<'a>,
        jury: &'a Jury<'a>,
        extent: Extent,
    ) -> Self {
        Self {
            session,
            source,
            jury,
            extent,
            started: Instant::now(),
            next_number: AtomicU64::new(extent.first),
            last_number: AtomicU64::new(u64::MAX),
            state: Mutex::new(State {
                tally: Tally::default(),
                turn: extent.first,
                counted: 0,
                seen: Seen::default(),
                drought: (Instant::now(), extent.first - 1),
            }),
            turned: Condvar::new(),
        }
    }

    /// Calls `visit` with each batch, on every worker. It should start no input that `is_late`.
    pub fn drain(
        &self,
        policy: &dyn Policy,
        visit: impl Fn(&mut Runner, &[Drawn]) -> Result<()> + Sync,
    ) -> Result<()> {
        self.session.on_each_worker(|runner| {
            let mut work = || {
                let mut size = 1;
                loop {
                    let started = Instant::now();
                    let numbers = self.claim(size);
                    let batch = self.make(runner, policy, numbers.clone())?;
                    let making_time = started.elapsed();
                    let Some(inputs) = self.admit(batch, numbers.clone(), policy) else {
                        return Ok(());
                    };
                    let started = Instant::now();
                    visit(runner, &inputs)?;
                    size = next_size(numbers.end - numbers.start, making_time + started.elapsed());
                }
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

    fn claim(&self, size: u64) -> Range<u64> {
        // Early batches are small: most bugs fall soon, and the costs are not known yet.
        let size = size.min((self.next_number.load(Relaxed) - self.extent.first) / 8 + 1);
        let start = self.next_number.fetch_add(size, Relaxed);
        if self.is_late(start) {
            self.end_at(start - 1);
        }
        start..start + size
    }

    fn make(&self, runner: &mut Runner, policy: &dyn Policy, numbers: Range<u64>) -> Result<Batch> {
        let numbers = match numbers.start == self.extent.first {
            true => numbers.collect(),
            false => policy.choose(numbers),
        };
        let (mut batch, mut since) = (Batch::default(), Instant::now());
        let cancelled = || {
            numbers
                .first()
                .is_some_and(|&first| self.is_abandoned(first))
        };
        self.source.make_each(
            runner,
            self.extent.seed,
            &numbers,
            &cancelled,
            |number, made| {
                let now = Instant::now();
                match made {
                    Made::Input(input, sizes) => {
                        let print = Print::of(&input).map_err(Error::machine)?;
                        let drawn = Drawn {
                            number,
                            ordinal: None,
                            input,
                            sizes,
                            making_time: now - since,
                        };
                        batch.inputs.push((drawn, print, None));
                    }
                    Made::Failed(fault) => batch.fault = Some((number, fault)),
                    Made::Nothing => {}
                }
                since = now;
                Ok(batch.fault.is_none() && !self.is_past_time(now))
            },
        )?;
        if self.jury.has_validator() {
            self.screen(runner, &mut batch)?;
        }
        Ok(batch)
    }

    fn screen(&self, runner: &mut Runner, batch: &mut Batch) -> Result<()> {
        let inputs: Vec<&Blob> = batch
            .inputs
            .iter()
            .map(|(drawn, ..)| &drawn.input)
            .collect();
        let found = (self.jury).validate(runner, &inputs, &self.jury.problem.jury.options)?;
        let mut screened = found.len();
        for ((drawn, _, complaint), validity) in batch.inputs.iter_mut().zip(found) {
            match validity {
                Validity::Valid => {}
                Validity::Invalid(message) => *complaint = Some(message),
                Validity::Unknown(message) => {
                    let fault = Fault {
                        program: "validator".to_owned(),
                        verdict: Verdict::Je,
                        message,
                        evidence: Evidence::default(),
                    };
                    (batch.fault, screened) = (Some((drawn.number, fault.into())), screened - 1);
                }
            }
        }
        batch.inputs.truncate(screened);
        Ok(())
    }

    /// The new inputs that are to be run. `None` if the stream has ended.
    fn admit(&self, batch: Batch, numbers: Range<u64>, policy: &dyn Policy) -> Option<Vec<Drawn>> {
        let mut state = self.wait_for_turn(numbers.start)?;
        let (mut admitted, mut last) = (Vec::with_capacity(batch.inputs.len()), numbers.end - 1);
        let is_full = |state: &State| Some(state.counted) == self.extent.count;
        for (mut drawn, print, complaint) in batch.inputs {
            let number = drawn.number;
            state.tally.generated += 1;
            if !state.seen.insert(print) {
                state.tally.repeats += 1;
                continue;
            }
            state.tally.repeats = 0;
            state.tally.distinct += 1;
            if let Some(complaint) = complaint {
                state.tally.refused.0 += 1;
                state
                    .tally
                    .refused
                    .1
                    .get_or_insert(format!("on input {number}, {complaint}"));
                continue;
            }
            let is_ours = (self.extent.shard).is_none_or(|shard| shard.owns(print.as_number()));
            let admission = match is_ours {
                true => policy.admits(number, &drawn.input),
                false => Admission::Counted,
            };
            // With only a count to end it, inputs that do not count must not keep a stream going.
            if admission == Admission::Counted || self.extent.time.is_some() {
                state.drought.1 = number;
            }
            state.counted += u64::from(admission == Admission::Counted);
            drawn.ordinal = (admission == Admission::Counted).then_some(state.counted);
            admitted.extend((is_ours && admission != Admission::Refused).then_some(drawn));
            if is_full(&state) {
                last = number;
                break;
            }
        }
        if let Some((number, fault)) = batch.fault.filter(|_| !is_full(&state)) {
            (last, state.tally.fault) = (number, Some(fault));
        }
        if state.drought.1 >= numbers.start {
            state.drought.0 = Instant::now();
        }
        let (since, repeats) = (state.drought.0, last - state.drought.1);
        let is_parched =
            self.extent.time.is_none() && repeats >= 50 && since.elapsed() >= LONGEST_DROUGHT;
        state.tally.ran_dry = repeats >= MOST_REPEATS || is_parched;
        if state.tally.ran_dry || state.tally.fault.is_some() || is_full(&state) {
            self.end_at(last);
        }
        state.turn = last + 1;
        self.turned.notify_all();
        Some(admitted)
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

    /// Whether the time is up. The first input is always tried.
    pub fn is_late(&self, number: u64) -> bool {
        number != self.extent.first && self.is_past_time(Instant::now())
    }

    fn is_past_time(&self, now: Instant) -> bool {
        (self.extent.time).is_some_and(|budget| now - self.started >= budget)
    }

    pub fn tally(&self) -> Tally {
        Tally {
            ran_out_of_time: self.is_past_time(Instant::now()),
            ..std::mem::take(&mut self.state().tally)
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

/// At most twice or half the last, so that one odd input does not swing it.
fn next_size(size: u64, time: Duration) -> u64 {
    let fitting = u128::from(size) * BATCH_TIME.as_nanos() / time.as_nanos().max(1);
    (fitting.clamp((size / 2).into(), (size * 2).into()) as u64).clamp(1, LARGEST_BATCH)
}
