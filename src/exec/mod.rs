//! Runs a program on an input, under limits. Nothing above knows how the process came to be.

mod checked;
mod dialogue;
#[cfg(test)]
pub mod fake;
mod files;
mod fresh;
mod line_ends;
mod live;
mod machine;
mod observer;
mod processes;
mod queue;
mod reuse;
mod runner;
mod talk;
mod task;
mod trace;

pub use crate::sys::{Denial, Ending};
pub use live::{Console, Typed};
pub use machine::Machine;
pub use observer::{LineFollower, Observer};
pub use processes::ProcessRunner;
pub use queue::Queue;
pub use reuse::{Item, Mismatch, Reusable, Unconfirmed};
pub use runner::Runner;
pub use task::{Outcome, Peer, Talk, Task};
pub use trace::{Comparison, Trace};
