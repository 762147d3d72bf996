//! Runs the counterexamples of earlier searches before any new input.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::lineup::{Lineup, Trial};
use crate::error::Result;
use crate::problem::Case;
use crate::session::Session;

/// The first saved case that still fails.
pub(super) fn replay<'a>(
    session: &Session,
    lineup: &Lineup<'a>,
) -> Result<Option<(&'a Case, Trial)>> {
    let saved: Vec<&Case> = lineup
        .problem
        .cases
        .iter()
        .filter(|case| case.was_found())
        .collect();
    let (next, first) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let failing = Mutex::new(Vec::new());
    session.on_each_worker(|runner| {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let cancelled = || first.load(Relaxed) < index || (session.cancelled)();
            let Some(case) = saved.get(index) else {
                return Ok(());
            };
            let Some(mut trial) = lineup.try_input(runner, case.read_input()?, &cancelled)? else {
                return Ok(());
            };
            if let (None, Some(answer)) = (trial.culprit(), case.read_answer()?) {
                trial = lineup.judge_against(trial.input, trial.runs, Some(&answer))?;
            }
            if trial.culprit().is_some() {
                first.fetch_min(index, Relaxed);
                failing
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((index, trial));
            }
        }
    })?;
    let failing = failing.into_inner().unwrap_or_else(PoisonError::into_inner);
    let found = failing.into_iter().min_by_key(|(index, _)| *index);
    Ok(found.map(|(index, trial)| (saved[index], trial)))
}
