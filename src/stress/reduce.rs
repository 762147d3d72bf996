//! Makes a failure smaller: by shrinking where there is a spec, else by trying more seeds.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::lineup::{Lineup, Trial};
use super::source::Source;
use super::stream::{Admission, Extent, Policy, Stream};
use super::symptom::Symptom;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::judge::read_input;
use crate::results::{Event, Shrinking};
use crate::session::Session;
use crate::spec::{self, Generator, Oracle, Specimen, Strictness};

/// Shrinking is stalled after this long, and this many candidates, with nothing smaller.
const PATIENCE: (Duration, u64) = (Duration::from_millis(1500), 80);
/// With no spec: how many more inputs are looked at, and for how long at most.
const MORE_SEEDS: (u64, Duration) = (200, Duration::from_secs(2));

pub(super) struct Reducer<'a> {
    session: &'a Session<'a>,
    lineup: &'a Lineup<'a>,
    pub symptom: Symptom,
    pub best: Trial,
    pub record: Shrinking,
    deadline: Instant,
    /// When the best last got smaller, after how many candidates, and to what size.
    progress: (Instant, u64, (usize, usize, usize)),
    error: Option<Error>,
}

impl<'a> Reducer<'a> {
    /// `None` if the trial has no failure.
    pub fn new(
        session: &'a Session<'a>,
        lineup: &'a Lineup<'a>,
        trial: Trial,
        budget: Duration,
    ) -> Option<Self> {
        Some(Self {
            session,
            lineup,
            symptom: Symptom::of(lineup, &trial)?,
            record: Shrinking {
                from_bytes: trial.input.len(),
                ..Shrinking::default()
            },
            best: trial,
            deadline: Instant::now() + budget,
            progress: (Instant::now(), 0, (usize::MAX, 0, 0)),
            error: None,
        })
    }

    /// The inner error says why the spec cannot shrink this input.
    pub fn shrink(&mut self, generator: &Generator, seed: u64) -> Result<Result<(), String>> {
        let spec = generator.spec();
        let start = match read_input(
            spec,
            &self.best.input,
            Path::new("input"),
            Strictness::AnySpacing,
        ) {
            Ok(Ok(input)) => Specimen::of(spec, input),
            Ok(Err(invalid)) => return Ok(Err(format!("it breaks the spec: {invalid}"))),
            Err(_) => None,
        };
        let Some(start) = start else {
            return Ok(Err("it is larger than 32 MB".to_owned()));
        };
        self.record.from_filled_cells = start.filled_cells;
        self.announce();
        self.record.filled_cells = spec::shrink(generator, start, seed, self).filled_cells;
        self.record.was_cut_short = self.should_stop();
        self.error.take().map_or(Ok(Ok(())), Err)
    }

    /// Keeps the shortest of the inputs after `extent.first` that fail alike, and gives its number.
    pub fn try_more_seeds(&mut self, source: &Source, extent: Extent) -> Result<u64> {
        self.announce();
        let time = self
            .deadline
            .saturating_duration_since(Instant::now())
            .min(MORE_SEEDS.1);
        let count = MORE_SEEDS.0.min(extent.count.unwrap_or(u64::MAX));
        let stream = Stream::new(
            self.session,
            source,
            Extent {
                count: Some(count),
                time: Some(time),
                ..extent
            },
        );
        let best = Mutex::new((self.best.input.len(), extent.first, None));
        let lock = || best.lock().unwrap_or_else(PoisonError::into_inner);
        stream.drain(&FirstOf(extent.first + count), |runner, drawn| {
            let rank = (drawn.input.len(), drawn.number);
            let is_beaten = || {
                let best = lock();
                (best.0, best.1) <= rank
            };
            let cancelled = || is_beaten() || self.should_stop();
            if let Some(trial) =
                self.symptom
                    .recurs(self.lineup, runner, &drawn.input, &cancelled)?
            {
                let mut best = lock();
                if rank < (best.0, best.1) {
                    *best = (rank.0, rank.1, Some(trial));
                }
            }
            Ok(())
        })?;
        self.record.candidates = stream.tally().distinct;
        let (_, number, trial) = best.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(trial) = trial {
            self.best = trial;
        }
        Ok(number)
    }

    /// Lets the solutions that sat out the shrinking have their say on the result.
    pub fn finish(&mut self) -> Result<()> {
        if self.best.input.len() < self.record.from_bytes || self.record.candidates > 0 {
            let whole = self.lineup.complete(
                &mut self.session.runner(),
                &self.best,
                self.session.cancelled,
            )?;
            if let Some(whole) = whole.filter(|whole| self.symptom.shows_in(whole)) {
                self.best = whole;
            }
        }
        Ok(())
    }

    fn announce(&self) {
        (self.session.emit)(Event::Shrinking {
            bytes: self.best.input.len(),
            candidates: self.record.candidates,
        });
    }
}

/// Takes every number below its own.
struct FirstOf(u64);

impl Policy for FirstOf {
    fn skips(&self, number: u64) -> bool {
        number >= self.0
    }

    fn admits(&self, _: u64, _: &Blob) -> Admission {
        Admission::Counted
    }
}

impl Oracle for Reducer<'_> {
    fn width(&self) -> usize {
        self.session.workers()
    }

    fn first_failing(&mut self, candidates: &[Specimen]) -> Option<usize> {
        let (next, first) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let failing = Mutex::new(Vec::new());
        let result = self.session.on_each_worker(|runner| {
            let index = next.fetch_add(1, Relaxed);
            let Some(candidate) = candidates.get(index) else {
                return Ok(());
            };
            let input = candidate.text.as_bytes().to_vec().into();
            let cancelled = || first.load(Relaxed) < index || self.should_stop();
            if let Some(trial) = self
                .symptom
                .recurs(self.lineup, runner, &input, &cancelled)?
            {
                first.fetch_min(index, Relaxed);
                failing
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((index, trial));
            }
            Ok(())
        });
        self.error = result.err();
        let failing = failing.into_inner().unwrap_or_else(PoisonError::into_inner);
        let found = failing.into_iter().min_by_key(|(index, _)| *index);
        self.record.candidates += found
            .as_ref()
            .map_or(candidates.len(), |(index, _)| index + 1)
            as u64;
        let index = found.map(|(index, trial)| {
            self.best = trial;
            if candidates[index].size() < self.progress.2 {
                self.progress = (
                    Instant::now(),
                    self.record.candidates,
                    candidates[index].size(),
                );
            }
            index
        });
        self.announce();
        index
    }

    fn should_stop(&self) -> bool {
        self.error.is_some() || Instant::now() >= self.deadline || (self.session.cancelled)()
    }

    fn is_stalled(&self) -> bool {
        self.progress.0.elapsed() >= PATIENCE.0
            && self.record.candidates - self.progress.1 >= PATIENCE.1
    }
}
