//! Where a search's inputs come from.

mod as_cases;
mod list;
mod program;
mod reordered;
mod spec;
mod staged;

pub use as_cases::AsCases;
pub use list::List;
pub use program::GeneratorProgram;
pub use reordered::Reordered;
pub use spec::FromSpec;
pub use staged::FromStages;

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

    /// Which of an inferred spec's stages makes the number's input.
    fn stage(&self, _number: u64) -> Stage {
        Stage {
            index: 0,
            chance: 1.0,
        }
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

#[derive(Clone, Copy)]
pub struct Stage {
    /// 0 is the surest.
    pub index: usize,
    /// That the inputs which it adds are legal, at best.
    pub chance: f32,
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
