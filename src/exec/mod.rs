//! Runs a program on an input, under limits. Nothing above knows how the process came to be.

mod checked;
mod dialogue;
mod files;
mod floor;
mod fresh;
mod reuse;
mod runner;
mod series;
mod talk;
mod task;

pub use crate::sys::{Denial, Ending};
pub use floor::Floor;
pub use reuse::{Item, Mismatch, Reusable};
pub use runner::Runner;
pub use series::Series;
pub use task::{Outcome, Peer, Talk, Task};
