//! Times the solutions, one fresh process at a time, and keeps track of how each has done.

use std::sync::Arc;

use super::Options;
use super::budget::Clock;
use super::input::{BenchInput, Reading};
use super::timed::{Timed, must_pass};
use crate::error::{Cancellable, Result, UnlessCancelled};
use crate::problem::Problem;
use crate::results::{BenchFailure, Event, Verdict};
use crate::session::Session;
use crate::spec::Spec;
use crate::trial::{Programs, Run, SearchCommand, Trial};

/// `who` is an index into `solutions` throughout `bench`.
pub(super) struct Timer<'a> {
    pub programs: &'a Programs<'a>,
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub options: &'a Options,
    pub clock: &'a Clock,
    /// Those that were built.
    pub solutions: Vec<Timed<'a>>,
    pub failures: Vec<BenchFailure>,
    pub warnings: Vec<String>,
    /// Under an inferred spec: inputs that were taken for illegal, as the solutions crash on them.
    pub dropped: u64,
}

/// What some solutions took on one input. Both are empty if it was cancelled or dropped.
#[derive(Default)]
pub(super) struct Readings {
    /// Those that ran to their end within the limits, rightly or wrongly.
    pub finished: Vec<(usize, Reading)>,
    pub stopped: Vec<(usize, Reading, Verdict)>,
}

impl Readings {
    pub fn reading_of(&self, who: usize) -> Option<Reading> {
        let found = self.finished.iter().find(|(other, _)| *other == who);
        found.map(|(_, reading)| *reading)
    }

    pub fn has_stopped(&self, who: usize) -> bool {
        self.stopped.iter().any(|(other, ..)| *other == who)
    }
}

impl<'a> Timer<'a> {
    pub fn new(programs: &'a Programs<'a>, options: &'a Options, clock: &'a Clock) -> Self {
        Self {
            programs,
            session: programs.session,
            problem: programs.problem,
            options,
            clock,
            solutions: (programs.runnable.iter())
                .map(|&it| Timed::new(it, programs.solution(it)))
                .collect(),
            failures: Vec::new(),
            warnings: Vec::new(),
            dropped: 0,
        }
    }

    pub fn is_cancelled(&self) -> bool {
        (self.session.cancelled)()
    }

    pub fn spec(&self) -> Option<&'a Spec> {
        self.problem.spec.as_ref().map(|file| &file.spec)
    }

    pub fn announce(&self, stage: &str, steps: usize) {
        (self.session.emit)(Event::Measuring {
            problem: &self.problem.name,
            stage,
            steps,
        });
    }

    pub fn advance(&self) {
        (self.session.emit)(Event::Step);
    }

    /// Those that have neither crashed nor passed a limit.
    pub fn running(&self) -> Vec<usize> {
        (0..self.solutions.len())
            .filter(|&who| !self.solutions[who].is_stopped)
            .collect()
    }

    /// Their places among the problem's solutions.
    pub fn indices(&self, chosen: &[usize]) -> Vec<usize> {
        chosen
            .iter()
            .map(|&who| self.solutions[who].index)
            .collect()
    }

    fn who(&self, solution: usize) -> usize {
        self.solutions.partition_point(|it| it.index < solution)
    }

    /// Runs them in this order, and judges them together.
    pub fn time_all(&mut self, input: &Arc<BenchInput>, order: &[usize]) -> Result<Readings> {
        let trial =
            (self.programs).try_fresh(&self.indices(order), &input.input, self.session.cancelled);
        let readings = trial.and_then(|trial| self.record(input, trial));
        Ok(readings.unless_cancelled()?.unwrap_or_default())
    }

    pub fn time(&mut self, input: &Arc<BenchInput>, who: usize) -> Result<Option<Reading>> {
        let trial =
            (self.programs).try_fresh(&self.indices(&[who]), &input.input, self.session.cancelled);
        let readings = trial.and_then(|trial| self.record_alone(input, trial));
        Ok(readings
            .unless_cancelled()?
            .and_then(|it| it.reading_of(who)))
    }

    /// For a trial of one solution. If that stopped, the others run too: they may know the answer,
    /// or crash as well.
    pub fn record_alone(
        &mut self,
        input: &Arc<BenchInput>,
        mut trial: Trial,
    ) -> Cancellable<Readings> {
        if trial
            .runs
            .iter()
            .any(|run| self.stopping_verdict(run).is_some())
        {
            let running = self.indices(&self.running());
            trial = (self.programs).complete_among(&running, &trial, self.session.cancelled)?;
        }
        self.record(input, trial)
    }

    /// Takes the times and the verdicts of a trial.
    pub fn record(&mut self, input: &Arc<BenchInput>, trial: Trial) -> Cancellable<Readings> {
        let (programs, mut trial) = (self.programs, self.repeat_timeouts(trial)?);
        if programs.is_probably_illegal(&trial) {
            self.dropped += 1;
            return Ok(Readings::default());
        }
        let mut readings = Readings::default();
        for run in &trial.runs {
            let (who, reading) = (self.who(run.solution), Reading::of(&run.outcome));
            match self.stopping_verdict(run) {
                Some(verdict) => readings.stopped.push((who, reading, verdict)),
                None => readings.finished.push((who, reading)),
            }
        }
        // One that is known to be wrong could make a right one differ.
        let mut outcomes = trial.outcomes();
        outcomes.retain(|(solution, _)| !self.solutions[self.who(*solution)].is_wrong);
        if outcomes.len() < trial.runs.len() {
            trial = programs.judge(&trial.input, outcomes, self.session.cancelled)?;
        }
        self.note_verdicts(input, &trial)?;
        for &(who, reading, verdict) in &readings.stopped {
            let timed = &mut self.solutions[who];
            timed.note(verdict);
            timed.is_stopped = true;
            if verdict == Verdict::Tle {
                timed.offer(input, reading, true);
            }
        }
        Ok(readings)
    }

    /// A timeout that would count as a failure is run again, and counts only if it recurs.
    fn repeat_timeouts(&mut self, trial: Trial) -> Cancellable<Trial> {
        let (programs, cancelled) = (self.programs, self.session.cancelled);
        let (mut outcomes, mut has_changed) = (trial.outcomes(), false);
        for (solution, outcome) in
            (outcomes.iter_mut()).filter(|(it, outcome)| programs.is_timeout(*it, outcome))
        {
            let who = self.who(*solution);
            self.clock.refund(outcome.wall);
            if self.is_first_failure(who, Verdict::Tle) {
                (*outcome, has_changed) = (programs.run(*solution, &trial.input, cancelled)?, true);
                match programs.is_timeout(*solution, outcome) {
                    true => self.clock.refund(outcome.wall),
                    false => {
                        self.solutions[who].has_wavered |=
                            outcome.is_clean(&programs.solution(*solution).limits)
                    }
                }
            }
        }
        match has_changed {
            true => programs.judge(&trial.input, outcomes, cancelled),
            false => Ok(trial),
        }
    }

    /// The verdict on a run that crashed or passed a limit.
    fn stopping_verdict(&self, run: &Run) -> Option<Verdict> {
        (self.programs.ending_verdict(run.solution, &run.outcome)).filter(|it| !it.has_output())
    }

    /// Whether this would be its first failure that counts. A reference that is not alone may be a
    /// brute force, so it is free to time out.
    fn is_first_failure(&self, who: usize, verdict: Verdict) -> bool {
        let timed = &self.solutions[who];
        let must = self.solutions.iter().filter(|it| must_pass(it.solution));
        let is_brute = self.problem.is_reference(timed.solution) && must.count() > 1;
        let is_excused = !must_pass(timed.solution) || (is_brute && verdict == Verdict::Tle);
        !timed.has_counted_failure
            && (verdict == Verdict::Je || (verdict.is_failure() && !is_excused))
    }

    fn note_verdicts(&mut self, input: &BenchInput, trial: &Trial) -> Result<()> {
        let programs = self.programs;
        for run in &trial.runs {
            let (who, verdict) = (self.who(run.solution), run.ruling.verdict);
            if self.is_first_failure(who, verdict) {
                let failure = self.failure(input, trial, run)?;
                self.failures.push(failure);
                self.solutions[who].has_counted_failure = true;
            }
            let timed = &mut self.solutions[who];
            timed.is_stopped |= verdict == Verdict::Je;
            // Agreeing only with those that are meant to fail proves nothing.
            let backs_it = |other: &Run| {
                other.solution != run.solution
                    && other.ruling.verdict == Verdict::Agree
                    && programs.solution(other.solution).is_meant_right()
            };
            if verdict != Verdict::Agree || trial.runs.iter().any(backs_it) {
                timed.note(verdict);
            }
        }
        Ok(())
    }

    fn failure(&mut self, input: &BenchInput, trial: &Trial, run: &Run) -> Result<BenchFailure> {
        let search = SearchCommand {
            verb: "bench",
            flags: [
                self.options.search_flags.clone(),
                self.problem.constraints_flag(),
            ]
            .concat(),
            saves: self.options.save,
        };
        let kept = (self.programs).keep(trial, &[run.solution], &[], &search, &mut self.warnings);
        Ok(BenchFailure {
            fault: self.programs.fault(trial, run)?,
            input: Some(input.describe(self.spec())),
            case: input.input.case().map(|case| case.name.clone()),
            saved: kept.saved,
            rerun: Some(kept.rerun),
        })
    }
}
