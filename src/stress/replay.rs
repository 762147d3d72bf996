//! Runs the counterexamples of earlier searches.

use super::Options;
use super::lineup::{Lineup, Trial};
use crate::error::Result;
use crate::judge::read_input;
use crate::problem::{Case, Problem};
use crate::session::Session;
use crate::spec::Strictness;

/// The counterexamples of earlier searches.
#[derive(Default)]
pub(super) struct Saved<'a> {
    pub legal: Vec<&'a Case>,
    /// The user's spec or constraints do not allow these, so they must not hold up the search.
    /// They are still run after it, as the spec may only have been narrowed.
    pub doubtful: Vec<&'a Case>,
}

impl<'a> Saved<'a> {
    pub fn of(problem: &'a Problem, options: &Options) -> Result<Self> {
        let mut saved = Self::default();
        // `--from` asks for one part of the stream, and for nothing else.
        if options.first.is_some() || options.shard.is_some_and(|shard| shard.index > 1) {
            return Ok(saved);
        }
        // A mere guess forbids nothing, nor does a spec that a generator may go beyond.
        let spec = (problem.spec.as_ref())
            .filter(|file| !file.is_inferred || options.constraints.is_some())
            .filter(|_| problem.generator.is_none());
        for case in problem.cases.iter().filter(|case| case.was_found()) {
            let (input, path) = (case.read_input()?, case.input.path());
            match spec.map(|file| read_input(&file.spec, &input, path, Strictness::AnySpacing)) {
                Some(Ok(Err(_))) => saved.doubtful.push(case),
                _ => saved.legal.push(case),
            }
        }
        Ok(saved)
    }
}

/// The first of these that still fails.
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
