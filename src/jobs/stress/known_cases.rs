//! Runs the cases that a problem has already: its own, and the counterexamples of earlier searches.

use crate::error::{Cancellable, IsCancelled, Result};
use crate::exec::Unconfirmed;
use crate::infer::Stages;
use crate::jobs::searching::Options;
use crate::judge::read_input;
use crate::problem::{Case, Content, Input, Solution};
use crate::search::objectives::{First, first_of};
use crate::search::sources::List;
use crate::spec::Strictness;
use crate::text::{list, show_path};
use crate::trial::{Programs, Trial};

/// Of the cases that are not named as samples, no more and no larger ones are run: that is for `run`.
const MOST_CASES: usize = 200;
const LARGEST_CASE: u64 = 64 << 10;

#[derive(Default)]
pub(super) struct KnownCases<'a> {
    /// A failure on one of these is reported before any search.
    pub samples: Vec<&'a Case>,
    /// The problem's other cases. They run after a clean search, whose failures are smaller.
    pub others: Vec<&'a Case>,
    /// The counterexamples of earlier searches, the surest first.
    pub found: Vec<&'a Case>,
    /// The user's spec or constraints do not allow these, so they must not hold up the search.
    /// They are still run after it, as the spec may only have been narrowed.
    pub outside_spec: Vec<&'a Case>,
    /// Counterexamples that the command line says are illegal. They are not run.
    ruled_out: Vec<&'a Case>,
}

impl<'a> KnownCases<'a> {
    pub fn of(
        programs: &Programs<'a>,
        stages: Option<&Stages>,
        options: &Options,
    ) -> Cancellable<Self> {
        let (problem, mut known) = (programs.problem, Self::default());
        // `--from` asks for one part of the stream, and for nothing else.
        if options.first.is_some() || options.shard.is_some_and(|shard| shard.index > 1) {
            return Ok(known);
        }
        let mut own = Vec::from_iter(problem.samples());
        let takes_all = (problem.package.as_ref()).is_some_and(|it| it.has_few_cases);
        own.retain(|case| takes_all || case.is_named_sample() || case.input.size() <= LARGEST_CASE);
        own.retain(|case| !matches!(case.input, Content::Absent(_)));
        own.sort_by_cached_key(|case| (!case.is_named_sample(), case.input.size()));
        // A solution that is meant to fail will fail some case, which is no news unless it is a sample.
        let are_all_samples = !own.iter().any(|case| case.is_named_sample())
            && problem.solutions.iter().all(Solution::is_meant_right);
        (known.samples, known.others) = (own.into_iter().take(MOST_CASES))
            .partition(|case| case.has_answer() && (are_all_samples || case.is_named_sample()));
        // A mere guess forbids nothing, nor does a spec that a generator may go beyond.
        let is_stated = options.constraints.is_some() || problem.statement.is_some();
        let spec = (problem.spec.as_ref())
            .filter(|file| !file.is_inferred || is_stated)
            .filter(|_| problem.generators.is_empty());
        let mut found = Vec::new();
        for case in problem.cases.iter().filter(|case| case.was_found()) {
            let (input, path) = (Input::of_case(case)?, case.input.path());
            let doubts = programs.doubts_of_input(&input, programs.session.cancelled)?;
            let refused = stages.map(|it| it.rules_out(&options.narrowing.conditions, &input.text));
            let is_ruled_out = refused.transpose()? == Some(true)
                || (options.keeps_to_likely && !doubts.guesses.is_empty());
            match spec.map(|file| read_input(&file.spec, &input.text, path, Strictness::AnySpacing))
            {
                _ if is_ruled_out => known.ruled_out.push(case),
                Some(Ok(Err(_))) if doubts.guesses.is_empty() => known.outside_spec.push(case),
                _ => found.push((doubts.chance(), case)),
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        known.found = found.into_iter().map(|(_, case)| case).collect();
        Ok(known)
    }

    pub fn ruled_out_warning(&self) -> Option<String> {
        let files = Vec::from_iter(self.ruled_out.iter().map(|it| show_path(it.input.path())));
        (!files.is_empty()).then(|| {
            format!(
                "the flags rule out {}; delete what is illegal, or `crosscheck run` will still run it",
                list(&files, 3)
            )
        })
    }
}

/// The first of these cases that fails. One whose outputs may all be right comes last.
pub(super) fn first_failing(programs: &Programs, cases: &[&Case]) -> Result<Option<Trial>> {
    let is_sure = |trial: &Trial| programs.one_answer(trial).is_none();
    match first_that(programs, cases, &|_| true)? {
        Some(first) if !is_sure(&first) => {
            Ok(first_that(programs, cases, &is_sure)?.or(Some(first)))
        }
        first => Ok(first),
    }
}

fn first_that(
    programs: &Programs,
    cases: &[&Case],
    counts: &(dyn Fn(&Trial) -> bool + Sync),
) -> Result<Option<Trial>> {
    // A saved answer came from other solutions, so the solutions are first compared with each other.
    let input_of = |case: &&Case| {
        let input = Input::of_case(case)?;
        Ok(Input {
            answer: input.answer.filter(|_| !case.was_found()),
            ..input
        })
    };
    let test = |trial: &Trial<Unconfirmed>, cancelled: IsCancelled| -> Cancellable<_> {
        let mut trial = programs.confirm(trial, cancelled)?;
        if let Some(case) = trial
            .input
            .case()
            .filter(|it| it.was_found() && it.has_answer() && !trial.has_fault())
        {
            trial = programs.judge(&Input::of_case(case)?, trial.outcomes(), cancelled)?;
        }
        Ok(Some(trial).filter(|it| it.has_fault() && counts(it)))
    };
    let list = List {
        items: cases,
        input_of: &input_of,
    };
    let wanted = First {
        solutions: &programs.runnable,
        needs_fresh_runs: true,
        test: &test,
        stop: &|| false,
    };
    Ok(first_of(programs, list, wanted)?.map(|(_, trial)| trial))
}
