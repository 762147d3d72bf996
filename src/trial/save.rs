//! Saves a failing input as a case, with an answer if one can be trusted.

use super::{Programs, SearchCommand, Trial};
use crate::blob::Blob;
use crate::exec::Outcome;
use crate::problem::{Origin, save_found};
use crate::results::Verdict;
use crate::text::show_path;

/// What became of a failing input.
#[derive(Default)]
pub struct Kept {
    pub saved: Option<String>,
    /// The solutions whose output was saved as the answer.
    pub answer_from: Vec<String>,
    pub rerun: String,
}

impl Programs<'_> {
    /// The output that may be saved as the input's answer. It must be the reference's, or else that
    /// of a majority of all the solutions. `unstable` solutions do not always give the same output.
    pub fn trusted_answer<'t, O>(&self, trial: &'t Trial<O>, unstable: &[usize]) -> Option<&'t Blob>
    where
        O: Clone + AsRef<Outcome>,
    {
        // `run` would hold solutions to a model's answer, and not say whose it is.
        let is_models = self.problem.by_model.judges();
        let first = *trial.supporters.first().filter(|_| !is_models)?;
        let has_run = |&solution: &usize| trial.run_of(solution).is_some();
        let have_all_run =
            (self.runnable.iter()).all(|it| Some(*it) == self.reference || has_run(it));
        // One that was compared with nothing, or outlived the reference, may well be wrong.
        let is_backed = trial.supporters.len() > 1
            || (trial.runs.len() > 1 && self.reference.iter().all(has_run));
        let is_trusted =
            self.problem.is_reference(self.solution(first)) || (have_all_run && is_backed);
        let is_stable = !trial.supporters.iter().any(|it| unstable.contains(it));
        Some(&trial.run_of(first)?.outcome.as_ref().stdout).filter(|_| is_trusted && is_stable)
    }

    /// Saves the input unless it is a case already, and writes the command that fails until the
    /// `culprits` are fixed.
    pub fn keep(
        &self,
        trial: &Trial,
        culprits: &[usize],
        unstable: &[usize],
        search: &SearchCommand,
        warnings: &mut Vec<String>,
    ) -> Kept {
        if let Some(case) = trial.input.case() {
            return Kept {
                rerun: self.rerun_on_case(trial, case, culprits, search.verb),
                ..Kept::default()
            };
        }
        let mut kept = Kept {
            rerun: self.rerun_search(trial, culprits, search),
            ..Kept::default()
        };
        let is_jurys_fault = |&it: &usize| {
            trial
                .run_of(it)
                .is_some_and(|run| run.ruling.verdict == Verdict::Je)
        };
        if !search.saves || culprits.iter().any(is_jurys_fault) {
            return kept;
        }
        match save_found(
            &self.problem.folder,
            &trial.input.text,
            self.trusted_answer(trial, unstable),
        ) {
            Err(error) => warnings.push(format!("the input was not saved: {error}")),
            Ok(saved) => {
                kept.saved = Some(show_path(&saved.input));
                warnings.extend(saved.conflict);
                let supporters = trial.supporters.iter().filter(|_| saved.has_our_answer);
                kept.answer_from = supporters.map(|&it| self.name(it).to_owned()).collect();
                // A failure that came by chance would most likely pass one run on the saved case.
                if !matches!(trial.input.origin, Origin::Unknown) {
                    let case = self.problem.rerun.found_case(&saved.name);
                    kept.rerun =
                        self.rerun_with(trial, culprits, case, saved.has_our_answer, search.verb);
                }
            }
        }
        kept
    }
}
