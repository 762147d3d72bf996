//! Adds varied cases to a problem that has few, and then the fewest that reach what is still missed.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use rayon::prelude::*;

use super::coverage::{Coverage, Goal};
use super::{Hardening, note_faults};
use crate::error::{Cancellable, IsCancelled, Result, UnlessCancelled};
use crate::exec::Unconfirmed;
use crate::problem::Input;
use crate::results::Event;
use crate::search::objectives::{Objective, Step};
use crate::search::schedules::Pacer;
use crate::search::{Budget, Numbered, Search, spread};
use crate::spec::Plan;
use crate::sync::{into_inner, lock};
use crate::trial::{Programs, Trial};

/// A problem with fewer cases than this gets as many varied ones.
pub(super) const VARIED: usize = 10;
/// The part of the time by which a step may be late, so that the inputs which it chose get their answers.
const OVERRUN: f64 = 0.1;
const LAST_NUMBER: u64 = 2000;
/// Following a run takes many times as long, so only runs this quick are followed.
const QUICK: Duration = Duration::from_millis(20);

struct Reaching<'a> {
    hardening: &'a Hardening<'a>,
    coverage: &'a Coverage<'a>,
    wanted: &'a BTreeSet<Goal>,
    /// Each reaches something that no earlier one reaches, or more at once.
    candidates: Mutex<Vec<(BTreeSet<Goal>, Input)>>,
    stop: &'a (dyn Fn() -> bool + Sync),
}

/// Gives the number of inputs that were tried.
pub(super) fn add_cases(
    hardening: &Hardening,
    coverage: &Coverage,
    end: f64,
    errors: &mut Vec<String>,
) -> Result<u64> {
    let programs = hardening.programs;
    let mut wanted = coverage.missed.clone();
    // Half of the time is for finding the inputs, and the rest for their answers.
    let halfway = f64::midpoint(hardening.now(), end);
    for case in hardening.cases.added() {
        let input = (&case.input.text, case.size() < 4096);
        let reached =
            coverage.reached_by(programs.session, input, &wanted, programs.session.cancelled);
        wanted = &wanted - &reached.unless_cancelled()?.unwrap_or_default();
    }
    let (problem, seed) = (&programs.problem.name, hardening.seed);
    (programs.session.emit)(Event::Searching { problem, seed });
    let objective = Reaching {
        hardening,
        coverage,
        wanted: &wanted,
        candidates: Mutex::default(),
        stop: &hardening.until(halfway),
    };
    let search = Search {
        programs,
        source: hardening.source,
        schedule: &Pacer::new(hardening.source, programs),
        objective: &objective,
        budget: Budget {
            // Even with nothing to reach, a few inputs show whether the generator and the validator work.
            last: if wanted.is_empty() {
                VARIED as u64
            } else {
                LAST_NUMBER
            },
            ..Budget::default()
        },
    };
    let tried = note_faults(search.run()?, errors);
    let mut candidates = into_inner(objective.candidates);
    loop {
        candidates.retain(|(goals, _)| !goals.is_disjoint(&wanted));
        candidates.sort_by_cached_key(|(goals, input)| {
            ((goals & &wanted).len(), Reverse(input.text.len()))
        });
        let Some((goals, input)) = candidates.pop() else {
            return Ok(tried);
        };
        if add(
            hardening,
            &input,
            &hardening.until((end + OVERRUN).min(1.0)),
        )? {
            wanted = &wanted - &goals;
        }
    }
}

pub(super) fn add_varied(hardening: &Hardening, end: f64) -> Result<()> {
    let stop_choosing = &hardening.until(f64::midpoint(hardening.now(), end));
    let stop = &hardening.until((end + OVERRUN).min(1.0));
    let Hardening {
        programs,
        source,
        answers,
        ..
    } = *hardening;
    hardening.announce("making varied cases", VARIED);
    let numbers = spread(
        programs,
        source,
        Some(answers.fastest()),
        VARIED,
        stop_choosing,
    )?;
    let add_one = |number: &u64| {
        for made in source.make(&[*number], stop)?.inputs {
            add(hardening, &made.input, stop)?;
        }
        (programs.session.emit)(Event::Step);
        Ok(())
    };
    (programs.session).in_pool(|| numbers.par_iter().with_max_len(1).try_for_each(add_one))
}

/// Whether it got an answer, and so became a case.
fn add(hardening: &Hardening, input: &Input, stop: IsCancelled) -> Result<bool> {
    let settled = (hardening.answers).settle(hardening.programs, input, stop);
    let added = settled
        .unless_cancelled()?
        .flatten()
        .map(|it| hardening.cases.add(it));
    Ok(added.transpose()?.is_some())
}

impl Objective for Reaching<'_> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step> {
        if trial.has_fault() {
            return Ok(Step::Next);
        }
        let is_quick = trial.runs.iter().all(|it| it.outcome.as_ref().cpu <= QUICK);
        let input = (
            &numbered.input.text,
            is_quick || numbered.input.text.len() < 256,
        );
        let session = self.hardening.programs.session;
        let goals = self
            .coverage
            .reached_by(session, input, self.wanted, cancelled)?;
        let mut candidates = lock(&self.candidates);
        if !goals.is_empty() && !candidates.iter().any(|(known, _)| goals.is_subset(known)) {
            candidates.push((goals, numbered.input.clone()));
        }
        let is_reached = |goal| candidates.iter().any(|(known, _)| known.contains(goal));
        Ok(
            match numbered.number > Plan::OPENING && self.wanted.iter().all(is_reached) {
                true => Step::Found,
                false => Step::Next,
            },
        )
    }

    fn solutions(&self, _: &Programs, _: u64) -> Vec<usize> {
        vec![self.hardening.answers.fastest()]
    }

    fn is_done(&self) -> bool {
        (self.stop)()
    }

    fn is_unwanted(&self, _: &Numbered) -> bool {
        self.is_done()
    }

    fn show_progress(&self, inputs: u64) {
        (self.hardening.programs.session.emit)(Event::Searched { inputs });
    }
}
