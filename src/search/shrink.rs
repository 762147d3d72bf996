//! Makes a failure smaller: by shrinking under a spec, and with a generator by trying more seeds.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::endless::shrink_by_steps;
use super::objectives::{First, Objective, Step, first_of};
use super::schedules::Every;
use super::sources::{List, Source};
use super::{Budget, Numbered, Search};
use crate::error::{Cancellable, Error, IsCancelled, Result, UnlessCancelled};
use crate::exec::Unconfirmed;
use crate::infer::{self, Stages};
use crate::judge::read_input;
use crate::problem::Input;
use crate::results::{Event, Failure, Shrinking};
use crate::spec::{self, Candidate, Generator, Strictness, Tester};
use crate::sync::{into_inner, lock};
use crate::trial::{Doubts, Programs, SearchCommand, Symptom, Trial};

/// Shrinking is stalled after this long, and this many candidates, with nothing smaller.
const PATIENCE: (Duration, u64) = (Duration::from_millis(1500), 80);
/// With no spec: how many more inputs are looked at, and for how long at most.
const MORE_SEEDS: (u64, Duration) = (200, Duration::from_secs(2));
/// A spec is inferred from so many of a generator's inputs, made in this time, of so many bytes in all.
const EXAMPLES: (u64, Duration, u64) = (60, Duration::from_secs(1), 16 << 10);
const LONGEST_INFERRED_FROM: u64 = 1 << 20;

pub struct Shrinker<'a> {
    programs: &'a Programs<'a>,
    pub symptom: Symptom,
    /// The smallest failure that fresh processes have shown.
    pub best: Trial,
    record: Shrinking,
    deadline: Instant,
}

/// Runs the candidates that `spec::shrink` proposes.
struct CandidateRuns<'s, 'a> {
    shrinker: &'s mut Shrinker<'a>,
    uses_workers: bool,
    /// A trusted solution is asked about each candidate that fails, which takes several runs.
    asks_witness: bool,
    /// A candidate must be at least this likely to be legal: by itself, and with any objection.
    least_chance: (f32, f32),
    smallest: Option<Trial<Unconfirmed>>,
    /// When the input last got smaller, after how many candidates, and to what size.
    progress: (Instant, u64, (usize, usize, usize)),
    error: Option<Error>,
}

impl<'a> Shrinker<'a> {
    /// `None` if the trial has no fault.
    pub fn new(programs: &'a Programs<'a>, trial: Trial, time: Duration) -> Option<Self> {
        Some(Self {
            programs,
            symptom: Symptom::of(programs, &trial)?,
            record: Shrinking {
                from_bytes: trial.input.text.len(),
                ..Shrinking::default()
            },
            best: trial,
            deadline: Instant::now() + time,
        })
    }

    /// The inner error says why the spec cannot shrink this input.
    pub fn shrink(&mut self, stages: &Stages, seed: u64) -> Result<Result<(), String>> {
        let loosened = stages.loosened_for(&self.best.input.text)?;
        self.shrink_under(loosened.as_ref().unwrap_or(stages.surest()), seed)
    }

    /// Shrinks under a spec that is inferred from what the source prints. True if that helped.
    pub fn shrink_like(&mut self, source: &dyn Source, seed: u64) -> Result<bool> {
        let (before, numbers) = (self.best.input.text.len(), Vec::from_iter(1..=EXAMPLES.0));
        if before > LONGEST_INFERRED_FROM {
            return Ok(false);
        }
        let deadline = self.deadline.min(Instant::now() + EXAMPLES.1);
        let is_late = || Instant::now() >= deadline || self.should_stop();
        let mut examples = source.make(&numbers, &is_late)?.inputs;
        examples.sort_by_key(|it| it.input.text.len());
        let mut room = EXAMPLES.2;
        let examples = (examples.iter().map(|it| &it.input.text))
            .take_while(|it| room.checked_sub(it.len()).map(|left| room = left).is_some());
        let texts = Vec::from_iter(examples.chain([&self.best.input.text]));
        match infer::from_printed(self.programs.problem, &texts) {
            Some(generator) => _ = self.shrink_under(&generator, seed)?,
            None => return Ok(false),
        }
        Ok(self.best.input.text.len() < before)
    }

    fn shrink_under(&mut self, generator: &Generator, seed: u64) -> Result<Result<(), String>> {
        let (spec, programs) = (generator.spec(), self.programs);
        let start = match read_input(
            spec,
            &self.best.input.text,
            Path::new("input"),
            Strictness::AnySpacing,
        ) {
            Ok(Ok(values)) => Candidate::of(spec, values),
            Ok(Err(invalid)) => return Ok(Err(format!("it breaks the spec: {invalid}"))),
            Err(_) => None,
        };
        let Some(start) = start else {
            return Ok(Err("it is larger than 32 MB".to_owned()));
        };
        self.record.from_filled_cells = start.filled_cells;
        let doubts = programs.doubts(&self.best, programs.session.cancelled);
        let Some(doubts) = doubts.unless_cancelled()? else {
            return Ok(Ok(()));
        };
        if self
            .shrink_endless(generator, &start, &doubts, seed)
            .unless_cancelled()?
            != Some(false)
        {
            return Ok(Ok(()));
        }
        // The quick way comes first. It is done again without workers if a fresh process does not
        // repeat what they showed, and again with more care if the result is less sure.
        let (mut uses_workers, mut asks_witness) = (self.symptom.suits_workers(), false);
        for _ in 0..3 {
            self.show_progress(&self.best.input);
            let mut runs = CandidateRuns {
                progress: (Instant::now(), self.record.candidates, (usize::MAX, 0, 0)),
                shrinker: self,
                uses_workers,
                asks_witness,
                least_chance: (doubts.chance_of_guesses(), doubts.chance()),
                smallest: None,
                error: None,
            };
            let filled_cells = spec::shrink(generator, start.clone(), seed, &mut runs).filled_cells;
            let smallest = runs.error.map_or(Ok(runs.smallest), Err)?;
            self.record.was_cut_short = self.should_stop();
            let Some(smallest) = smallest else {
                self.record.filled_cells = filled_cells;
                break;
            };
            // Not even Ctrl-C may leave a result that no fresh process has shown.
            let confirmed = programs.confirm(&smallest, &|| false).unless_cancelled()?;
            let Some(trial) = confirmed
                .filter(|it| self.symptom.shows_in(it) && !programs.is_probably_illegal(it))
            else {
                uses_workers = false;
                continue;
            };
            let after = programs
                .doubts_in_full(&trial, &|| false)
                .unless_cancelled()?;
            if after.is_some_and(|it| it.chance() >= doubts.chance()) {
                (self.best, self.record.filled_cells) = (trial, filled_cells);
                break;
            }
            asks_witness = true;
        }
        Ok(Ok(()))
    }

    /// True if counting steps gave a smaller input that times out too. It gets part of the time.
    fn shrink_endless(
        &mut self,
        generator: &Generator,
        start: &Candidate,
        doubts: &Doubts,
        seed: u64,
    ) -> Cancellable<bool> {
        let (programs, symptom, now) = (self.programs, &self.symptom, Instant::now());
        let deadline = now + self.deadline.saturating_duration_since(now) / 2;
        let start = (start, doubts.chance_of_guesses());
        let shrink =
            || shrink_by_steps(programs, symptom.solution, generator, start, seed, deadline);
        let Some(smaller) = symptom.is_endless().then(shrink).flatten() else {
            return Ok(false);
        };
        let input = Input::new(smaller.text.as_str().into(), self.best.input.origin.clone());
        let cancelled = programs.session.cancelled;
        let trial = programs.try_fresh(&symptom.needs, &input, cancelled)?;
        self.record.candidates += 1;
        let is_better = symptom.shows_in(&trial)
            && programs.doubts_in_full(&trial, cancelled)?.chance() >= doubts.chance();
        if is_better {
            (self.best, self.record.filled_cells) = (trial, smaller.filled_cells);
        }
        self.record.was_cut_short = Instant::now() >= deadline;
        Ok(is_better)
    }

    /// Keeps the shortest of the inputs from `budget.first` on that fail in the same way.
    pub fn try_more_seeds(&mut self, source: &dyn Source, budget: Budget) -> Result<()> {
        self.show_progress(&self.best.input);
        let time = (self.deadline.saturating_duration_since(Instant::now())).min(MORE_SEEDS.1);
        let count = MORE_SEEDS.0.min(budget.count.unwrap_or(u64::MAX));
        let shortest = Shortest {
            shrinker: self,
            deadline: Instant::now() + time,
            best: Mutex::new((budget.first, self.best.clone())),
        };
        let search = Search {
            programs: self.programs,
            source,
            schedule: &Every,
            objective: &shortest,
            budget: Budget {
                first: budget.first,
                last: budget.first + count - 1,
                time: Some(time),
                ..Budget::default()
            },
        };
        let candidates = search.run()?.made.distinct;
        (self.best, self.record.candidates) = (into_inner(shortest.best).1, candidates);
        Ok(())
    }

    /// Lets the solutions that sat out the shrinking have their say, and reports the result.
    pub fn report(mut self, search: &SearchCommand, warnings: &mut Vec<String>) -> Result<Failure> {
        let programs = self.programs;
        if self.best.input.text.len() < self.record.from_bytes || self.record.candidates > 0 {
            let whole = programs
                .complete(&self.best, programs.session.cancelled)
                .unless_cancelled()?;
            self.best = (whole.filter(|it| self.symptom.shows_in(it))).unwrap_or(self.best);
        }
        Ok(Failure {
            shrinking: Some(self.record),
            ..programs.report(&self.best, Some(self.symptom.verdict), search, warnings)?
        })
    }

    fn should_stop(&self) -> bool {
        Instant::now() >= self.deadline || (self.programs.session.cancelled)()
    }

    fn show_progress(&self, smallest: &Input) {
        (self.programs.session.emit)(Event::Shrinking {
            bytes: smallest.text.len(),
            candidates: self.record.candidates,
        });
    }
}

impl CandidateRuns<'_, '_> {
    /// The trial and the doubts of its input, if it fails in the same way and is no less sure.
    fn test(
        &self,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<(Trial<Unconfirmed>, Doubts)>> {
        let programs = self.shrinker.programs;
        let Some(trial) = (self.shrinker.symptom).recurs_in(programs, trial, cancelled)? else {
            return Ok(None);
        };
        let doubts = programs.doubts_of_input(&trial.input, cancelled)?;
        let mut is_as_sure = doubts.chance() >= self.least_chance.0;
        if is_as_sure && self.asks_witness {
            let confirmed = programs.confirm(&trial, cancelled)?;
            let in_full = programs.doubts_in_full(&confirmed, cancelled)?;
            is_as_sure = in_full.chance() >= self.least_chance.1;
        }
        Ok(is_as_sure.then_some((trial, doubts)))
    }
}

impl Tester for CandidateRuns<'_, '_> {
    fn width(&self) -> usize {
        self.shrinker.programs.session.threads()
    }

    fn first_failing(&mut self, candidates: &[Candidate]) -> Option<usize> {
        let shrinker = &*self.shrinker;
        let (programs, origin) = (shrinker.programs, &shrinker.best.input.origin);
        let list = List {
            items: candidates,
            input_of: &|it: &Candidate| Ok(Input::new(it.text.as_str().into(), origin.clone())),
        };
        let wanted = First {
            solutions: &shrinker.symptom.needs,
            needs_fresh_runs: !self.uses_workers,
            test: &|trial, cancelled| self.test(trial, cancelled),
            stop: &|| shrinker.should_stop(),
        };
        let found = first_of(programs, list, wanted);
        let found = found.unwrap_or_else(|error| {
            self.error = Some(error);
            None
        });
        let tried = &mut self.shrinker.record.candidates;
        *tried += (found.as_ref()).map_or(candidates.len(), |(index, _)| index + 1) as u64;
        let index = found.map(|(index, (trial, doubts))| {
            (self.smallest, self.least_chance.0) = (Some(trial), doubts.chance());
            if candidates[index].size() < self.progress.2 {
                self.progress = (Instant::now(), *tried, candidates[index].size());
            }
            index
        });
        let smallest = self.smallest.as_ref().map(|trial| &trial.input);
        (self.shrinker).show_progress(smallest.unwrap_or(&self.shrinker.best.input));
        index
    }

    fn should_stop(&self) -> bool {
        self.error.is_some() || self.shrinker.should_stop()
    }

    fn is_stalled(&self) -> bool {
        self.progress.0.elapsed() >= PATIENCE.0
            && self.shrinker.record.candidates - self.progress.1 >= PATIENCE.1
    }
}

/// The shortest input that fails in the same way.
struct Shortest<'s, 'a> {
    shrinker: &'s Shrinker<'a>,
    deadline: Instant,
    /// With its number.
    best: Mutex<(u64, Trial)>,
}

fn beats(numbered: &Numbered, (number, trial): &(u64, Trial)) -> bool {
    (numbered.input.text.len(), numbered.number) < (trial.input.text.len(), *number)
}

impl Objective for Shortest<'_, '_> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step> {
        let Shrinker {
            programs, symptom, ..
        } = self.shrinker;
        if let Some(trial) = symptom.recurs_in(programs, trial, cancelled)? {
            let trial = programs.confirm(&trial, cancelled)?;
            let mut best = lock(&self.best);
            if symptom.shows_in(&trial) && beats(numbered, &best) {
                *best = (numbered.number, trial);
            }
        }
        Ok(Step::Next)
    }

    fn solutions(&self, _: &Programs, _: u64) -> Vec<usize> {
        self.shrinker.symptom.needs.clone()
    }

    fn needs_fresh_runs(&self) -> bool {
        !self.shrinker.symptom.suits_workers()
    }

    fn is_unwanted(&self, numbered: &Numbered) -> bool {
        !beats(numbered, &lock(&self.best)) || Instant::now() >= self.deadline
    }
}
