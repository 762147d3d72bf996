//! Runs the counterexamples of earlier searches before any new input.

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
    let found = session.first_of(saved.len(), |runner, index, cancelled| {
        let case = saved[index];
        let Some(mut trial) = lineup.try_input(runner, case.read_input()?, cancelled)? else {
            return Ok(None);
        };
        if let (None, Some(answer)) = (trial.culprit(), case.read_answer()?) {
            trial = lineup.judge_against(runner, trial.input, trial.runs, Some(&answer))?;
        }
        Ok(trial.culprit().map(|_| trial))
    })?;
    Ok(found.map(|(index, trial)| (saved[index], trial)))
}
