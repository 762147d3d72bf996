//! Runs a program on an input, under limits. Nothing above knows how the process came to be.

mod checked;
mod dialogue;
mod files;
mod fresh;
mod machine;
mod queue;
mod reuse;
mod runner;
mod talk;
mod task;

pub use crate::sys::{Denial, Ending};
pub use machine::Machine;
pub use queue::Queue;
pub use reuse::{Item, Mismatch, Reusable};
pub use runner::Runner;
pub use task::{Outcome, Peer, Talk, Task};
