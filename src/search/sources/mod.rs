//! Where a search's inputs come from.

mod list;
mod program;
mod spec;

pub use list::List;
pub use program::GeneratorProgram;
pub use spec::FromSpec;

use super::Numbered;
use super::tally;
use crate::error::{IsCancelled, Result};
use crate::results::{Fault, ProgramMode};
use crate::spec::Plan;

/// A stream of inputs, numbered from 1.
pub trait Source: Sync {
    /// The inputs of these numbers, in order. A number may give none. It ends early once `stop` says so.
    fn make(&self, numbers: &[u64], stop: IsCancelled) -> Result<Made>;

    /// How large the number's input will be, where that is known beforehand.
    fn plan(&self, _number: u64) -> Option<Plan> {
        None
    }

    /// The program that makes the inputs, if one does.
    fn program(&self) -> Option<ProgramMode> {
        None
    }

    /// Says so if it gave too few distinct inputs.
    fn repetition_warning(&self, _made: &tally::Made) -> Option<String> {
        None
    }
}

#[derive(Default)]
pub struct Made {
    pub inputs: Vec<Numbered>,
    /// The generator failed on this number, which comes after those of the inputs.
    pub fault: Option<(u64, Box<Fault>)>,
}

impl From<Vec<Numbered>> for Made {
    fn from(inputs: Vec<Numbered>) -> Self {
        Self {
            inputs,
            fault: None,
        }
    }
}
