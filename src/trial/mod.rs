//! The one place where solutions meet an input. Each step has its file:
//!
//! | step | file |
//! |---|---|
//! | build the solutions and the jury | `programs.rs` |
//! | run them, compare their outputs, confirm in fresh processes | `running.rs` |
//! | let a model's brute forces convict only together | `brute_forces.rs` |
//! | check a solution that has no other to be compared with | `alone/` |
//! | weigh whether the input is legal | `legality.rs` |
//! | ask a trusted solution whether it objects to the input | `witness/` |
//! | say who failed, and how | `failure.rs`, `symptom.rs`, `unrepeated.rs` |
//! | save the input and its answer | `save.rs` |
//! | write the command that shows the failure again | `rerun.rs` |

mod alone;
mod brute_forces;
mod failure;
mod legality;
mod programs;
mod rerun;
mod running;
mod save;
mod several_answers;
mod symptom;
#[cfg(test)]
mod tests;
mod unrepeated;
mod witness;

pub use legality::{Assumption, Doubts, Guesses};
pub use programs::Programs;
pub use rerun::SearchCommand;
pub use running::Outcomes;
pub use symptom::Symptom;
pub use unrepeated::UnrepeatedOutput;
pub use witness::{Objection, Opinion, Witness};

use crate::exec::Outcome;
use crate::judge::Ruling;
use crate::problem::Input;

/// Some or all of the solutions on one input, judged.
///
/// A `Trial<Unconfirmed>` may hold what workers printed. It cannot be reported as a failure:
/// `Programs::confirm` must first turn it into a plain `Trial`, of fresh processes alone.
#[derive(Clone)]
pub struct Trial<O = Outcome> {
    pub input: Input,
    /// In the order of the problem's solutions.
    pub runs: Vec<Run<O>>,
    /// With no answer: the solutions whose output can stand as one, the most trusted first.
    pub supporters: Vec<usize>,
    /// The solutions agree with each other, and none with the answer.
    pub answer_is_suspect: bool,
}

#[derive(Clone)]
pub struct Run<O = Outcome> {
    /// An index into the problem's solutions.
    pub solution: usize,
    pub outcome: O,
    pub ruling: Ruling,
}

impl<O: Clone> Trial<O> {
    /// The run with the most serious fault.
    pub fn worst(&self) -> Option<&Run<O>> {
        self.faulty().min_by_key(|run| run.ruling.verdict.rank())
    }

    pub fn has_fault(&self) -> bool {
        self.faulty().next().is_some()
    }

    pub fn faulty(&self) -> impl Iterator<Item = &Run<O>> {
        self.runs.iter().filter(|run| run.ruling.verdict.is_fault())
    }

    pub fn run_of(&self, solution: usize) -> Option<&Run<O>> {
        self.runs.iter().find(|run| run.solution == solution)
    }

    pub fn outcomes(&self) -> Outcomes<O> {
        (self
            .runs
            .iter()
            .map(|run| (run.solution, run.outcome.clone())))
        .collect()
    }
}
