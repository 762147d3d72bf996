//! The loop itself. Each thread claims numbers, makes their inputs, has them admitted, runs the
//! solutions on them, and shows each trial to the objective.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::admission::{Admission, Applicant, Batch};
use super::feedback::{Guide, LONGEST_SMALL, Observers, Passed};
use super::guided::{Guided, Lap};
use super::objectives::{Objective, Step};
use super::schedules::{Observation, Schedule};
use super::seen::Digest;
use super::sources::Source;
use super::tally::Tried;
use super::{Budget, Numbered, Tally};
use crate::error::{Cancellable, Error, IsCancelled, Result, UnlessCancelled, stop_if};
use crate::exec::{Queue, Unconfirmed};
use crate::infer::Stages;
use crate::judge::Validity;
use crate::results::{Evidence, Fault, Verdict};
use crate::sync::lock;
use crate::trial::Programs;

/// A batch is sized to take about this long, so that waking a worker costs next to nothing.
const BATCH_TIME: Duration = Duration::from_millis(8);
const LARGEST_BATCH: u64 = 500;
/// A guide learns from one in this many of the small numbered inputs.
const LEARNT_FROM: usize = 32;

pub struct Search<'a> {
    pub programs: &'a Programs<'a>,
    pub source: &'a dyn Source,
    pub schedule: &'a dyn Schedule,
    pub objective: &'a dyn Objective,
    pub budget: Budget,
}

/// A search that is under way.
pub(super) struct Running<'a> {
    pub search: &'a Search<'a>,
    guide: Option<&'a Guide<'a>>,
    pub admission: Admission,
    pub started: Instant,
    tried: Mutex<Tried>,
    has_found: AtomicBool,
}

impl Search<'_> {
    /// Goes on until the objective is met, the budget is spent, or Ctrl-C is pressed. Inputs before
    /// one that meets the objective are still finished, so the number of threads does not matter.
    pub fn run(&self) -> Result<Tally> {
        self.run_with(None)
    }

    /// The same, with inputs of these stages that are guided by what the `observed` solutions do.
    pub fn run_guided(&self, stages: &Stages, seed: u64, observed: &[usize]) -> Result<Tally> {
        let observers = Observers::default();
        let guide = Guide::new(self.programs, stages, &observers, seed);
        observers.build_during(self.programs, observed, || self.run_with(Some(&guide)))
    }

    /// The same, with the guide's inputs between the numbered ones.
    pub(super) fn run_with(&self, guide: Option<&Guide>) -> Result<Tally> {
        let running = Running {
            search: self,
            guide,
            admission: Admission::new(self.budget),
            started: Instant::now(),
            tried: Mutex::default(),
            has_found: AtomicBool::new(false),
        };
        let work = || {
            (running.work().unless_cancelled().map(drop))
                .inspect_err(|_| running.admission.end_at(0))
        };
        loop {
            match self.budget.is_serial {
                true => work()?,
                false => self.programs.session.on_each_thread(work)?,
            }
            let mut tried = lock(&running.tried);
            let lost = std::mem::take(&mut tried.miscounted);
            // A reference that can do nothing at all would never let a count be met.
            let is_hopeless = tried.whole == 0 && tried.partial >= 3;
            let is_over =
                running.has_found.load(Relaxed) || self.objective.is_done() || is_hopeless;
            if is_over || !self.budget.counts_only_whole || !running.admission.reopen(lost) {
                return Ok(Tally {
                    made: running.admission.made(),
                    tried: std::mem::take(&mut tried),
                    ran_out_of_time: running.is_past_time(),
                });
            }
        }
    }
}

impl Running<'_> {
    /// One thread's part. It is cancelled when no number is left for it.
    fn work(&self) -> Cancellable<()> {
        let Search {
            schedule,
            objective,
            budget,
            ..
        } = self.search;
        let (mut size, mut guided) = (1, self.guide.map(Guided::new));
        loop {
            let (started, numbers) = (Instant::now(), self.admission.claim(size));
            if self.is_late(numbers.start) || objective.is_done() {
                self.admission.end_at(numbers.start - 1);
            }
            stop_if(self.is_abandoned(numbers.start))?;
            let batch = self.make(numbers.clone())?;
            let (making_time, made) = (started.elapsed(), batch.inputs.len());
            let cancelled = self.search.programs.session.cancelled;
            let patience = objective.most_repeats();
            let inputs =
                (self.admission).admit(batch, numbers.clone(), *schedule, patience, cancelled)?;
            let started = Instant::now();
            let passed = self.try_all(&inputs)?;
            let time = making_time + started.elapsed();
            if !budget.is_serial {
                size = next_size(numbers.end - numbers.start, time);
            }
            if let Some(guided) = &mut guided {
                let lap = Lap {
                    last_number: numbers.end - 1,
                    time,
                    is_barren: inputs.len() * 10 < made,
                    passed,
                };
                guided.follow(self, lap)?;
            }
        }
    }

    fn make(&self, range: Range<u64>) -> Cancellable<Batch> {
        let Search {
            programs,
            source,
            schedule,
            objective,
            budget,
        } = self.search;
        let first = range.start;
        let mut numbers = match first == budget.first {
            true => range.collect(),
            false => schedule.choose(range),
        };
        numbers.retain(|&number| objective.wants_number(number));
        let made = source.make(&numbers, &|| {
            self.is_abandoned(first) || self.is_late(first)
        })?;
        let mut batch = Batch {
            inputs: Vec::with_capacity(made.inputs.len()),
            fault: made.fault,
        };
        for numbered in made.inputs {
            let is_new = numbered.input.case().is_none();
            let digest = is_new.then(|| Digest::of(&numbered.input.text));
            batch.inputs.push(Applicant {
                digest: digest.transpose().map_err(Error::machine)?,
                numbered,
                refusal: None,
            });
        }
        if programs.problem.jury.has_validator()
            && batch.inputs.iter().all(|it| it.digest.is_some())
        {
            self.validate(&mut batch, &|| self.is_abandoned(first))?;
        }
        Ok(batch)
    }

    pub fn validate(&self, batch: &mut Batch, cancelled: IsCancelled) -> Cancellable<()> {
        let inputs = Vec::from_iter(batch.inputs.iter().map(|it| &it.numbered.input));
        for (place, validity) in (self
            .search
            .programs
            .validate(&inputs, cancelled)?
            .into_iter())
        .enumerate()
        {
            match validity {
                Validity::Valid => {}
                Validity::Invalid(message) => batch.inputs[place].refusal = Some(message),
                Validity::Unknown(message) => {
                    let fault = Fault {
                        program: "validator".to_owned(),
                        verdict: Verdict::Je,
                        message,
                        evidence: Evidence::default(),
                    };
                    batch.fault = Some((batch.inputs[place].numbered.number, fault.into()));
                    batch.inputs.truncate(place);
                }
            }
        }
        Ok(())
    }

    /// Gives the inputs that a guide is to learn from.
    pub fn try_all(&self, admitted: &[Numbered]) -> Result<Vec<Passed>> {
        let Search {
            programs,
            objective,
            ..
        } = self.search;
        let (unwanted, batch): (Vec<_>, Vec<_>) =
            admitted.iter().partition(|it| objective.is_unwanted(it));
        let longest = batch.iter().map(|it| it.input.text.len()).max();
        // The reference is last, and is not given the inputs that the schedule did not count.
        let (mut solutions, reference) = (
            objective.solutions(programs, longest.unwrap_or(0)),
            programs.excused_reference(),
        );
        solutions.sort_by_key(|&solution| Some(solution) == reference);
        let queue_of = |solution: usize| {
            let own =
                (batch.iter()).filter(|it| Some(solution) != reference || it.ordinal.is_some());
            (solution, programs.queue(solution, own.map(|it| &it.input)))
        };
        let mut queues = Vec::from_iter(solutions.into_iter().map(queue_of));
        let (mut tried, mut counted, mut passed) = (Tried::default(), 0, Vec::new());
        tried.miscounted = unwanted.iter().filter(|it| it.ordinal.is_some()).count() as u64;
        for (place, numbered) in batch.iter().enumerate() {
            let number = numbered.number;
            let is_needless = numbered.is_guided() && self.is_ending();
            if self.is_abandoned(number)
                || self.is_late(number)
                || objective.is_done()
                || is_needless
            {
                break;
            }
            for (solution, queue) in &mut queues {
                queue.skip_to(if Some(*solution) == reference {
                    counted
                } else {
                    place
                });
            }
            counted += usize::from(numbered.ordinal.is_some());
            let is_learnt_from = self.guide.is_some()
                && (numbered.is_guided()
                    || place % LEARNT_FROM == 0
                    || numbered.input.text.len() > LONGEST_SMALL);
            let lessons = is_learnt_from.then_some(&mut passed);
            let done =
                (self.try_one(numbered, &mut queues, &mut tried, lessons)).unless_cancelled()?;
            tried.miscounted += u64::from(done.is_none() && numbered.ordinal.is_some());
        }
        let mut all = lock(&self.tried);
        all.add(tried);
        objective.show_progress(all.whole);
        // There is no point in going on with a spec that is so plainly wrong.
        if let (true, Some(last)) = (all.dropped > 40 + 4 * all.whole, batch.last()) {
            self.admission.end_at(last.number);
        }
        Ok(passed)
    }

    fn try_one(
        &self,
        numbered: &Numbered,
        queues: &mut [(usize, Queue)],
        tried: &mut Tried,
        passed: Option<&mut Vec<Passed>>,
    ) -> Cancellable<()> {
        let Search {
            programs,
            schedule,
            objective,
            ..
        } = self.search;
        let cancelled = || {
            self.is_abandoned(numbered.number)
                || objective.is_unwanted(numbered)
                || (numbered.is_guided() && self.has_found.load(Relaxed))
        };
        let (mut outcomes, mut time) = (Vec::with_capacity(queues.len()), numbered.making_time);
        let (mut is_whole, mut reference_timed_out) = (true, false);
        for (solution, queue) in queues {
            let is_reference = Some(*solution) == programs.excused_reference();
            let outcome = match is_reference {
                true => self.run_reference(*solution, queue, numbered, &cancelled)?,
                false => Some(self.run(*solution, queue, numbered, &cancelled, || {})?),
            };
            time += queue.take_lost_time();
            if let Some(outcome) = outcome {
                time += outcome.as_ref().wall;
                reference_timed_out =
                    is_reference && programs.is_timeout(*solution, outcome.as_ref());
                is_whole &= !reference_timed_out;
                outcomes.push((*solution, outcome));
            } else {
                is_whole = false;
            }
        }
        let judging = Instant::now();
        let trial = programs.judge(&numbered.input, outcomes, &cancelled)?;
        if programs.only_solution().is_some() {
            // Its checks take longer than its own run.
            time += judging.elapsed();
        }
        let step = objective.examine(numbered, &trial, &cancelled)?;
        schedule.observe(Observation {
            numbered,
            time,
            reference_timed_out,
            step,
        });
        if let Some(passed) = passed.filter(|_| is_whole && !trial.has_fault()) {
            let stage = self.search.source.stage(numbered.number).index;
            passed.push(Passed::of(&trial, stage, programs.reference));
        }
        match step {
            _ if numbered.is_repeat => {}
            // Guided inputs seek out odd corners, so their crashes say little about the spec.
            Step::Illegal => tried.dropped += u64::from(!numbered.is_guided()),
            Step::Excused => tried.miscounted += u64::from(numbered.ordinal.is_some()),
            _ if self.is_abandoned(numbered.number) => {}
            Step::Next | Step::Found => tried.include(numbered, &trial, is_whole),
        }
        if step == Step::Found {
            self.has_found.store(true, Relaxed);
            self.admission.end_at(numbered.number);
        }
        Ok(())
    }

    /// `None` if the schedule spares it this input.
    fn run_reference(
        &self,
        solution: usize,
        queue: &mut Queue,
        numbered: &Numbered,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Unconfirmed>> {
        let schedule = self.search.schedule;
        if numbered.ordinal.is_none() || schedule.spares_reference(numbered) {
            return Ok(None);
        }
        let is_spared = || cancelled() || schedule.stops_reference(numbered);
        let outcome = self.run(solution, queue, numbered, &is_spared, || {
            schedule.reference_starts(numbered)
        });
        stop_if(cancelled())?;
        Ok(outcome.unless_cancelled()?)
    }

    fn run(
        &self,
        solution: usize,
        queue: &mut Queue,
        numbered: &Numbered,
        cancelled: IsCancelled,
        on_fresh: impl FnOnce(),
    ) -> Cancellable<Unconfirmed> {
        let Search {
            programs,
            objective,
            ..
        } = self.search;
        match objective.needs_fresh_runs() {
            true => Ok(programs.run(solution, &numbered.input, cancelled)?.into()),
            false => programs.take(queue, &numbered.input, cancelled, on_fresh),
        }
    }

    /// Whether only the inputs that are under way are left.
    pub fn is_ending(&self) -> bool {
        self.admission.has_ended_early()
            || self.is_past_time()
            || (self.search.programs.session.cancelled)()
    }

    fn is_abandoned(&self, number: u64) -> bool {
        self.admission.is_past_end(number) || (self.search.programs.session.cancelled)()
    }

    /// Whether the time is up. The first input is always tried.
    fn is_late(&self, number: u64) -> bool {
        number != self.search.budget.first && self.is_past_time()
    }

    fn is_past_time(&self) -> bool {
        (self.search.budget.time).is_some_and(|time| self.started.elapsed() >= time)
    }
}

/// At most twice or half the last, so that one odd input does not swing it.
pub(super) fn next_size(size: u64, time: Duration) -> u64 {
    let fitting = u128::from(size) * BATCH_TIME.as_nanos() / time.as_nanos().max(1);
    (fitting.clamp((size / 2).into(), (size * 2).into()) as u64).clamp(1, LARGEST_BATCH)
}
