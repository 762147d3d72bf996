//! What a search is looking for.

mod failure;
mod finds;
mod first;
mod several_answers;

pub use failure::{FailureSearch, find_failure};
pub use first::{First, first_of};
pub use several_answers::has_several_answers;

use super::Numbered;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::Unconfirmed;
use crate::trial::{Programs, Trial};

pub trait Objective: Sync {
    /// Says what one trial means. It may run more, such as to confirm a failure.
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step>;

    /// Those that are to run on the next batch, whose longest input has so many bytes.
    fn solutions(&self, programs: &Programs, _longest: u64) -> Vec<usize> {
        programs.runnable.clone()
    }

    fn needs_fresh_runs(&self) -> bool {
        false
    }

    /// No further input is to be started.
    fn is_done(&self) -> bool {
        false
    }

    /// Whether the number's input is worth making.
    fn wants_number(&self, _number: u64) -> bool {
        true
    }

    /// After this many numbers with no new input, it would rather end than wait for the usual limit.
    fn most_repeats(&self) -> Option<u64> {
        None
    }

    /// This input is of no more use, even if solutions are running on it.
    fn is_unwanted(&self, _numbered: &Numbered) -> bool {
        false
    }

    /// Called after each batch, with the number of inputs that every solution has run.
    fn show_progress(&self, _inputs: u64) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Next,
    /// The input is taken for illegal, and is not counted.
    Illegal,
    /// The input is left out with no blame on the spec, and another takes its place.
    Excused,
    /// No input with a higher number is wanted.
    Found,
}
