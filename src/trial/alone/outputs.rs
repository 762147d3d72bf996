//! Finds outputs that depend on the build or on chance.

use std::slice::from_ref;

use super::checked::Seen;
use super::{Alone, Finding};
use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled};
use crate::exec::Outcome;
use crate::judge::{Ruling, compare};
use crate::problem::{Answer, Compare, Input};
use crate::results::{Check, Verdict};
use crate::trial::Programs;
use crate::trial::failure::{UNSTABLE, UNSTABLE_CAUSES};

/// Of this many more fresh runs, two must differ from the first.
const REPEATS: usize = 8;
/// Builds may round the last digits of a real number differently.
const ROUNDING: f64 = 1e-6;
const BUILDS_DIFFER: &str = "its answer depends on how it is compiled";
const BUILD_CAUSES: &str = "the other build is not optimised, and its variables start as junk; \
    look for a variable that is read before it is set";

impl Programs<'_> {
    /// `other_build` is what the checked build printed. Without it, the solution is run again.
    pub(super) fn unsteady_output(
        &self,
        alone: &Alone,
        input: &Input,
        seen: &Outcome,
        other_build: Option<Blob>,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Finding>> {
        let (solution, program) = (alone.solution, self.program(alone.solution));
        let second = match &other_build {
            Some(output) => Some(output.clone()),
            None => (self.quick_outputs(program, from_ref(&input.text), cancelled)?)
                .and_then(|mut it| it.pop()),
        };
        let differs = |other: &Blob, outcome: &Outcome| {
            self.difference(solution, input, other, outcome, cancelled)
        };
        if second.map_or(Ok(None), |it| differs(&it, seen))?.is_none() {
            return Ok(None);
        }
        let first = self.run(solution, input, cancelled)?;
        let mut odd_runs = 0;
        for _ in 0..REPEATS {
            let outcome = self.run(solution, input, cancelled)?;
            if let Some(ruling) =
                differs(&first.stdout, &outcome)?.filter(|_| first.is_clean(&program.limits))
            {
                odd_runs += 1;
                if odd_runs == 2 {
                    let words = (UNSTABLE, "another run", UNSTABLE_CAUSES);
                    return Ok(Some(Finding::of_outputs(
                        Check::OtherRun,
                        input,
                        outcome,
                        ruling,
                        words,
                    )));
                }
            }
        }
        let Some(checked) = alone.checked.as_ref().filter(|_| other_build.is_some()) else {
            return Ok(None);
        };
        let Seen::Output(output) = checked.run(&input.text, true, cancelled)? else {
            return Ok(None);
        };
        let words = (BUILDS_DIFFER, "another build", BUILD_CAUSES);
        let ruling = differs(&output, &first)?;
        Ok(
            ruling
                .map(|ruling| Finding::of_outputs(Check::OtherBuild, input, first, ruling, words)),
        )
    }

    /// The ruling on an outcome that would be wrong if `other` were the answer.
    pub(super) fn difference(
        &self,
        solution: usize,
        input: &Input,
        other: &Blob,
        outcome: &Outcome,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Ruling>> {
        let mut rule = self.problem.rule;
        if matches!(rule.compare, Compare::Tokens | Compare::Lines) && rule.standard.is_none() {
            rule.tolerance.get_or_insert(ROUNDING);
        }
        let is_close = || {
            Ok(other.same_bytes(&outcome.stdout)?
                || compare(&rule, other, &outcome.stdout)?.is_same())
        };
        if is_close().map_err(Error::machine)? {
            return Ok(None);
        }
        let answered = Input {
            answer: Some(Answer {
                text: other.clone(),
                literal: None,
            }),
            ..input.clone()
        };
        let mut trial = self.compare(&answered, vec![(solution, outcome)], cancelled)?;
        Ok((trial.runs.pop().map(|run| run.ruling)).filter(|it| it.verdict == Verdict::Wa))
    }
}
