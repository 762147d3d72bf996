//! Runs the counterexamples of earlier searches before any new input.

use super::Options;
use super::lineup::{Lineup, Trial};
use crate::error::Result;
use crate::judge::read_input;
use crate::problem::{Case, Problem};
use crate::session::Session;
use crate::spec::Strictness;
use crate::text::count;

/// The saved cases, but for those that the user has since declared illegal, by a spec or by
/// constraints. A mere guess declares nothing, nor does a spec that a generator may go beyond.
pub(super) fn legal_saved<'a>(
    problem: &'a Problem,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Vec<&'a Case>> {
    let spec = (problem.spec.as_ref())
        .filter(|file| !file.is_inferred || options.constraints.is_some())
        .filter(|_| problem.generator.is_none());
    let (mut legal, mut breaches) = (Vec::new(), Vec::new());
    for case in problem.cases.iter().filter(|case| case.was_found()) {
        let (input, path) = (case.read_input()?, case.input.path());
        match spec.map(|file| read_input(&file.spec, &input, path, Strictness::AnySpacing)) {
            Some(Ok(Err(breach))) => breaches.push(breach),
            _ => legal.push(case),
        }
    }
    warnings.extend(breaches.first().map(|first| {
        let cases = count(breaches.len(), "saved counterexample");
        format!("left out {cases} that the spec does not allow ({first}); `run` judges such a case until you delete it")
    }));
    Ok(legal)
}

/// The first of them that still fails.
pub(super) fn replay<'a>(
    session: &Session,
    lineup: &Lineup,
    saved: &[&'a Case],
) -> Result<Option<(&'a Case, Trial)>> {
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
