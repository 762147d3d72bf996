//! Weighs whether an input that no validator has refused is legal. An inferred spec is a guess.

use super::{Programs, Trial};
use crate::exec::Outcome;
use crate::results::Verdict;

impl Programs<'_> {
    /// Whether an input from an inferred spec is more likely illegal than a counterexample: the
    /// reference crashes on it, or every one of several solutions does.
    pub fn is_probably_illegal<O: AsRef<Outcome>>(&self, trial: &Trial<O>) -> bool {
        if !self.problem.has_inferred_spec() || trial.input.case().is_some() {
            return false;
        }
        let crashed: Vec<usize> = (trial.runs.iter())
            // A checked build also stops at faults that a legal input meets unharmed.
            .filter(|run| run.ruling.verdict == Verdict::Re && !run.outcome.as_ref().has_finding)
            .map(|run| run.solution)
            .collect();
        self.reference.is_some_and(|it| crashed.contains(&it))
            || (crashed.len() > 1 && crashed.len() == trial.runs.len())
    }
}
