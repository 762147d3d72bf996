//! Finds an input for each wrong solution on which it fails as it is meant to.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::cases::KnownCase;
use super::{Hardening, note_faults};
use crate::error::{Cancellable, Error, IsCancelled, Result, UnlessCancelled};
use crate::exec::{Ending, Outcome, Unconfirmed};
use crate::results::{Caught, EditedLine, Event, Verdict, WrongSolution};
use crate::search::objectives::{Objective, Step};
use crate::search::schedules::Pacer;
use crate::search::{Budget, Numbered, Search};
use crate::text::count;
use crate::trial::{Programs, Run, Trial};

/// In bytes.
pub(super) const LARGE: u64 = 16 << 10;

/// A wrong solution, filed or invented.
pub(super) struct Target {
    pub name: String,
    pub edit: Option<EditedLine>,
    /// Its index, if it is among the problem's solutions, as it must be to take part in a search.
    pub solution: Option<usize>,
    /// It is meant to get one of these.
    wanted: Vec<Verdict>,
    pub passed: bool,
    pub caught: OnceLock<Caught>,
    /// With `--group`, by a case of another group. That is enough, if none of this group can be found.
    caught_elsewhere: Option<Caught>,
    /// How many inputs of the searches it has run on.
    inputs: AtomicU64,
    /// On how many more batches of large inputs it is worth running.
    pub large_batches: AtomicU32,
    /// It timed out on an input of twice this size, and is not meant to.
    longest_input: AtomicU64,
}

impl Target {
    pub fn new(name: &str, wanted: Vec<Verdict>) -> Self {
        Self {
            name: name.to_owned(),
            edit: None,
            solution: None,
            wanted,
            passed: true,
            caught: OnceLock::new(),
            caught_elsewhere: None,
            inputs: 0.into(),
            large_batches: u32::MAX.into(),
            longest_input: u64::MAX.into(),
        }
    }

    pub fn is_uncaught(&self) -> bool {
        self.caught.get().is_none()
    }

    /// A new case must catch it on other machines too, so a near miss of the time limit is not enough.
    fn is_caught_by<O: AsRef<Outcome>>(&self, run: &Run<O>, is_new: bool) -> bool {
        let verdict = run.ruling.verdict;
        let is_near_miss =
            verdict == Verdict::Tle && run.outcome.as_ref().ending == Ok(Ending::Code(0));
        self.wanted.contains(&verdict) && !(is_new && is_near_miss)
    }

    /// Takes note of a run on a case, and says whether that catches it.
    pub fn examine(&self, run: &Run, case: &KnownCase) -> Result<bool> {
        let verdict = run.ruling.verdict;
        if verdict == Verdict::Je {
            let (name, case, cause) = (&self.name, &case.name, &run.ruling.message);
            return Err(Error::new(format!("JE for {name} on {case}: {cause}")));
        } else if self.is_caught_by(run, case.input.case().is_none()) {
            let case = case.name.clone();
            _ = self.caught.set(Caught { case, verdict });
        }
        Ok(!self.is_uncaught())
    }

    /// Runs it on the cases until one catches it.
    fn try_cases(
        &self,
        programs: &Programs,
        mut cases: Vec<Arc<KnownCase>>,
        stop: IsCancelled,
    ) -> Cancellable<()> {
        if !self.wanted.contains(&Verdict::Wa) {
            cases.reverse();
        }
        for case in cases {
            let trial = programs.try_fresh(self.solution.as_slice(), &case.input, stop)?;
            if self.examine(&trial.runs[0], &case)? {
                break;
            }
        }
        Ok(())
    }

    pub fn report(&self) -> WrongSolution {
        WrongSolution {
            solution: self.name.clone(),
            edit: self.edit.clone(),
            passed: self.passed,
            caught: self
                .caught
                .get()
                .or(self.caught_elsewhere.as_ref())
                .cloned(),
            inputs: self.inputs.load(Relaxed),
        }
    }
}

/// The solutions that are meant to fail, each judged on the old cases.
pub(super) fn filed(hardening: &Hardening, errors: &mut Vec<String>) -> Result<Vec<Target>> {
    let (programs, stop) = (hardening.programs, hardening.until(1.0));
    let target = |&index: &usize| {
        let solution = programs.solution(index);
        let wanted = solution.expectation.required_failures();
        (!wanted.is_empty()).then(|| Target {
            solution: Some(index),
            ..Target::new(&solution.name, wanted)
        })
    };
    let targets = Vec::from_iter(programs.runnable.iter().filter_map(target));
    hardening.announce("judging the wrong solutions", targets.len());
    let judge = |mut target: Target| {
        let others = &hardening.cases.of_other_groups;
        let others = Vec::from_iter(
            others
                .iter()
                .filter(|it| it.input.answer.is_some())
                .cloned(),
        );
        let done = target.try_cases(programs, others, &stop).and_then(|()| {
            target.caught_elsewhere = target.caught.take();
            target.try_cases(programs, hardening.cases.old(), &stop)
        });
        (programs.session.emit)(Event::Step);
        target.passed = target.is_uncaught();
        Ok(done.unless_cancelled()?.map(|()| target))
    };
    let judged = || {
        targets
            .into_par_iter()
            .with_max_len(1)
            .map(judge)
            .collect::<Result<Vec<_>>>()
    };
    let judged = programs.session.in_pool(judged)?;
    if let unjudged @ 1.. = judged.iter().filter(|it| it.is_none()).count() {
        let unjudged = count(unjudged, "wrong solution");
        errors.push(format!(
            "there was no time to judge {unjudged} on the old cases; raise --time"
        ));
    }
    Ok(judged.into_iter().flatten().collect())
}

pub(super) fn try_new_cases(hardening: &Hardening, targets: &[Target]) -> Result<()> {
    let (programs, stop) = (hardening.programs, hardening.until(1.0));
    let uncaught = Vec::from_iter(targets.iter().filter(|it| it.is_uncaught()));
    hardening.announce("trying the new cases", uncaught.len());
    let try_one = |target: &&Target| {
        (target.try_cases(programs, hardening.cases.added(), &stop)).unless_cancelled()?;
        (programs.session.emit)(Event::Step);
        Ok(())
    };
    (programs.session).in_pool(|| uncaught.par_iter().with_max_len(1).try_for_each(try_one))
}

struct Catching<'a> {
    hardening: &'a Hardening<'a>,
    targets: Vec<&'a Target>,
    stop: &'a (dyn Fn() -> bool + Sync),
}

/// Goes on from the number `next` until all are caught, or the part `end` of the time has passed.
/// Gives the number of inputs that were tried.
pub(super) fn search(
    hardening: &Hardening,
    targets: &[Target],
    next: &mut u64,
    end: f64,
    errors: &mut Vec<String>,
) -> Result<u64> {
    let Hardening {
        programs,
        source,
        seed,
        ..
    } = *hardening;
    let objective = Catching {
        hardening,
        targets: Vec::from_iter(
            targets
                .iter()
                .filter(|it| it.is_uncaught() && it.solution.is_some()),
        ),
        stop: &hardening.until(end),
    };
    if objective.is_done() {
        return Ok(0);
    }
    let problem = &programs.problem.name;
    (programs.session.emit)(Event::Searching { problem, seed });
    let search = Search {
        programs,
        source,
        schedule: &Pacer::new(source, programs),
        objective: &objective,
        budget: Budget {
            first: *next,
            time: Some(hardening.time),
            ..Budget::default()
        },
    };
    let filed = objective.targets.iter().filter(|it| it.edit.is_none());
    let observed = Vec::from_iter(
        [hardening.answers.fastest()]
            .into_iter()
            .chain(filed.flat_map(|it| it.solution)),
    );
    let tally = match hardening.stages {
        Some(stages) => search.run_guided(stages, seed.wrapping_add(*next), &observed)?,
        None => search.run()?,
    };
    *next += tally.made.all - tally.tried.guided.min(tally.made.all);
    Ok(note_faults(tally, errors))
}

impl Catching<'_> {
    fn uncaught(&self, solution: usize) -> Option<&Target> {
        (self.targets.iter().copied()).find(|it| it.solution == Some(solution) && it.is_uncaught())
    }
}

impl Objective for Catching<'_> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        _: IsCancelled,
    ) -> Cancellable<Step> {
        let Hardening {
            programs,
            answers,
            cases,
            ..
        } = *self.hardening;
        if let Some(run) = trial.faulty().find(|it| it.solution == answers.fastest()) {
            answers.note_dispute(programs, run);
            return Ok(Step::Next);
        }
        let size = numbered.input.text.len();
        let caught = trial.runs.iter().filter(|run| {
            self.uncaught(run.solution).is_some_and(|target| {
                target.inputs.fetch_add(1, Relaxed);
                let is_timeout = run.ruling.verdict == Verdict::Tle;
                if is_timeout && size > LARGE && !target.wanted.contains(&Verdict::Tle) {
                    target.longest_input.fetch_min(size / 2, Relaxed);
                }
                target.is_caught_by(run, true)
            })
        });
        let caught = Vec::from_iter(caught.map(|run| run.solution));
        // A catch is worth finishing, even if this search's own time is up.
        let cancelled = &self.hardening.until(1.0);
        let settled =
            (!caught.is_empty()).then(|| answers.settle(programs, &trial.input, cancelled));
        let Some(input) = settled.transpose()?.flatten() else {
            return Ok(Step::Next);
        };
        let mut suspects = trial.clone();
        suspects.runs.retain(|run| caught.contains(&run.solution));
        let outcomes = programs.confirm(&suspects, cancelled)?.outcomes();
        for run in &programs.judge(&input, outcomes, cancelled)?.runs {
            if let Some(target) = self
                .uncaught(run.solution)
                .filter(|it| it.is_caught_by(run, true))
            {
                let (case, verdict) = (cases.add(input.clone())?, run.ruling.verdict);
                _ = target.caught.set(Caught { case, verdict });
            }
        }
        Ok(Step::Next)
    }

    fn solutions(&self, _: &Programs, longest: u64) -> Vec<usize> {
        let takes_turn = |it: &Target| {
            (it.large_batches
                .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)))
            .is_ok()
        };
        let running = self.targets.iter().filter(|it| {
            it.is_uncaught()
                && longest <= it.longest_input.load(Relaxed)
                && (longest <= LARGE || takes_turn(it))
        });
        let fastest = self.hardening.answers.fastest();
        std::iter::once(fastest)
            .chain(running.flat_map(|it| it.solution))
            .collect()
    }

    fn is_done(&self) -> bool {
        (self.stop)() || !self.targets.iter().any(|it| it.is_uncaught())
    }

    fn is_unwanted(&self, _: &Numbered) -> bool {
        self.is_done()
    }

    fn show_progress(&self, inputs: u64) {
        (self.hardening.programs.session.emit)(Event::Searched { inputs });
    }
}
