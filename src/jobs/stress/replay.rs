//! Runs the cases that a problem has already: its own, and the counterexamples of earlier searches.

use super::Options;
use super::lineup::{Lineup, Trial};
use crate::error::Result;
use crate::judge::read_input;
use crate::problem::{Case, Content, Problem, Solution};
use crate::session::Session;
use crate::spec::Strictness;

/// Of the cases that are not named as samples, no more and no larger ones are run: that is for `run`.
const MOST_CASES: usize = 200;
const LARGEST_CASE: u64 = 64 << 10;

#[derive(Default)]
pub(super) struct Saved<'a> {
    /// A failure on one of these is reported before any search.
    pub samples: Vec<&'a Case>,
    /// The problem's other cases. They run after a clean search, whose failures are smaller.
    pub others: Vec<&'a Case>,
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
        let mut own = Vec::from_iter(problem.samples());
        own.retain(|case| case.is_named_sample() || case.input.size() <= LARGEST_CASE);
        own.retain(|case| !matches!(case.input, Content::Absent(_)));
        own.sort_by_cached_key(|case| (!case.is_named_sample(), case.input.size()));
        // A solution that is meant to fail will fail some case, which is no news unless it is a sample.
        let are_all_samples = !own.iter().any(|case| case.is_named_sample())
            && problem.solutions.iter().all(Solution::is_meant_right);
        (saved.samples, saved.others) = (own.into_iter().take(MOST_CASES))
            .partition(|case| case.has_answer() && (are_all_samples || case.is_named_sample()));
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
        if !case.was_found() {
            let trial = lineup.try_case(runner, case, cancelled)?;
            return Ok(trial.filter(|trial| trial.culprit().is_some()));
        }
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
