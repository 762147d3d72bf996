//! Makes a failure smaller: by shrinking where there is a spec, else by trying more seeds.

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::guess::is_dropped;
use super::lineup::{Lineup, Trial};
use super::source::Source;
use super::stream::{Admission, Drawn, Extent, Policy, Stream};
use super::symptom::Symptom;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::Runner;
use crate::judge::{Validity, read_input};
use crate::results::{Event, Shrinking};
use crate::session::Session;
use crate::spec::{self, Candidate, Generator, Strictness, Tester};
use crate::sync::{into_inner, lock};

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
    /// Workers run the candidates, so `best` is still to be confirmed.
    is_hasty: bool,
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
            is_hasty: false,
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
            Ok(Ok(input)) => Candidate::of(spec, input),
            Ok(Err(invalid)) => return Ok(Err(format!("it breaks the spec: {invalid}"))),
            Err(_) => None,
        };
        let Some(start) = start else {
            return Ok(Err("it is larger than 32 MB".to_owned()));
        };
        self.record.from_filled_cells = start.filled_cells;
        let original = self.best.clone();
        self.is_hasty = self.symptom.suits_workers();
        loop {
            self.announce();
            self.record.filled_cells =
                spec::shrink(generator, start.clone(), seed, self).filled_cells;
            self.record.was_cut_short = self.should_stop();
            self.error.take().map_or(Ok(()), Err)?;
            if !std::mem::take(&mut self.is_hasty) {
                return Ok(Ok(()));
            }
            // Not even Ctrl-C may leave a result that no fresh process has shown.
            let confirmed = self
                .lineup
                .confirm(&mut self.session.runner(), &self.best, &|| false)?;
            match confirmed
                .filter(|trial| self.symptom.shows_in(trial) && !is_dropped(self.lineup, trial))
            {
                Some(trial) => {
                    self.best = trial;
                    return Ok(Ok(()));
                }
                None => (self.best, self.progress.2) = (original.clone(), (usize::MAX, 0, 0)),
            }
        }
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
            &self.lineup.jury,
            Extent {
                count: Some(count),
                time: Some(time),
                ..extent
            },
        );
        let best = Mutex::new((self.best.input.len(), extent.first, None));
        let consider = |runner: &mut Runner, drawn: &Drawn| {
            let rank = (drawn.input.len(), drawn.number);
            let is_beaten = || {
                let best = lock(&best);
                (best.0, best.1) <= rank
            };
            let cancelled = || is_beaten() || self.should_stop() || stream.is_late(drawn.number);
            let (symptom, lineup) = (&self.symptom, self.lineup);
            if let Some(trial) = symptom.recurs(
                lineup,
                runner,
                &drawn.input,
                symptom.suits_workers(),
                &cancelled,
            )? && let Some(trial) = lineup.confirm(runner, &trial, &cancelled)?
                && symptom.shows_in(&trial)
            {
                let mut best = lock(&best);
                if rank < (best.0, best.1) {
                    *best = (rank.0, rank.1, Some(trial));
                }
            }
            Ok(())
        };
        stream.drain(&FirstOf(extent.first + count), |runner, batch| {
            batch.iter().try_for_each(|drawn| consider(runner, drawn))
        })?;
        self.record.candidates = stream.tally().distinct;
        let (_, number, trial) = into_inner(best);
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
    fn choose(&self, numbers: Range<u64>) -> Vec<u64> {
        (numbers.start..numbers.end.min(self.0)).collect()
    }

    fn admits(&self, _: u64, _: &Blob) -> Admission {
        Admission::Counted
    }
}

impl Tester for Reducer<'_> {
    fn width(&self) -> usize {
        self.session.workers()
    }

    fn first_failing(&mut self, candidates: &[Candidate]) -> Option<usize> {
        let found = self
            .session
            .first_of(candidates.len(), |runner, index, is_unwanted| {
                let input = candidates[index].text.as_bytes().to_vec().into();
                let (jury, cancelled) = (&self.lineup.jury, || is_unwanted() || self.should_stop());
                if !matches!(jury.validity(runner, jury.matter(&input))?, Validity::Valid) {
                    return Ok(None);
                }
                (self.symptom).recurs(self.lineup, runner, &input, self.is_hasty, &cancelled)
            });
        let found = found.unwrap_or_else(|error| {
            self.error = Some(error);
            None
        });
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
