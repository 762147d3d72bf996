//! The one loop for every job that looks for an input. An input travels through it in one direction:
//!
//! | step | where |
//! |---|---|
//! | a schedule picks the numbers that are worth making | `schedules/` |
//! | a source makes the input of each | `sources/` |
//! | validators check it | `engine.rs` |
//! | it is admitted in order, unless it is a repeat | `admission.rs` |
//! | the solutions run on it, and are judged | `engine.rs`, by `trial/` |
//! | an objective says what that means, and the schedule sees it too | `objectives/` |
//! | what passed is learnt from, and guided inputs get their turn | `guided.rs`, `feedback/` |
//! | a failing input is made smaller, by more searches | `shrink.rs` |

mod admission;
mod endless;
mod engine;
mod failed_test;
mod feedback;
mod guided;
pub mod objectives;
pub mod schedules;
mod seen;
mod shrink;
pub mod sources;
mod spread;
mod tally;
#[cfg(test)]
mod tests;

pub use engine::Search;
pub use failed_test::failed_test;
pub use shrink::Shrinker;
pub use spread::spread;
pub use tally::Tally;

use std::time::Duration;

use crate::problem::{Input, Origin};
use crate::results::Shard;
use crate::spec::SizeRanges;

/// An input with its place in a source's stream.
pub struct Numbered {
    pub number: u64,
    pub input: Input,
    pub sizes: SizeRanges,
    pub making_time: Duration,
    /// Its place among the inputs that count toward `Budget::count`, from 1.
    pub ordinal: Option<u64>,
    /// It is run although it was met before, and is not counted again.
    pub is_repeat: bool,
}

/// Where a search starts and ends, unless its objective ends it sooner.
#[derive(Clone, Copy)]
pub struct Budget {
    pub first: u64,
    pub last: u64,
    /// Of distinct inputs.
    pub count: Option<u64>,
    /// An input counts only if the reference finished it too.
    pub counts_only_whole: bool,
    /// No input is started after this long, but for the first.
    pub time: Option<Duration>,
    /// Every shard makes and counts all inputs, and runs only its own. That keeps an input that
    /// two numbers give from being run by two shards.
    pub shard: Option<Shard>,
    /// One input at a time, on one thread.
    pub is_serial: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            first: 1,
            last: u64::MAX,
            count: None,
            counts_only_whole: false,
            time: None,
            shard: None,
            is_serial: false,
        }
    }
}

impl Numbered {
    pub fn new(number: u64, input: Input) -> Self {
        Self {
            number,
            input,
            sizes: SizeRanges::default(),
            making_time: Duration::ZERO,
            ordinal: None,
            is_repeat: false,
        }
    }

    /// Then its number is only that of the input before it, whose stage it shares.
    pub fn is_guided(&self) -> bool {
        matches!(self.input.origin, Origin::Guided)
    }
}
