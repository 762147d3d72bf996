//! The interface to whatever runs programs: real processes, or a fake in unit tests.

use super::reuse::{Item, Reusable, Served};
use super::task::{Outcome, Task};
use crate::error::{Cancellable, IsCancelled, Result};
use crate::results::Mode;

/// Each thread has one to itself.
pub trait Runner: Send {
    /// Runs the task in a fresh process.
    fn run(&mut self, task: &Task, cancelled: IsCancelled) -> Cancellable<Outcome>;

    /// Runs as many of the items as it can in a worker, which is a process that is reused.
    fn run_in_worker(
        &mut self,
        program: &Reusable,
        mode: Mode,
        items: &[Item],
        cancelled: IsCancelled,
    ) -> Result<Served>;
}
