//! Runs a checked build in a solution's place, without letting the checks' cost decide a verdict.

use std::sync::atomic::Ordering::Relaxed;

use super::processes::ProcessRunner;
use super::task::{Outcome, Task};
use crate::build::Program;
use crate::error::Cancellable;
use crate::sys::Ending;

impl ProcessRunner {
    /// The checked run stands if it finds a fault, or ends well within the real limits. No
    /// allowance fits every program, so all else is for the ordinary build to settle.
    pub(super) fn run_checked(
        &mut self,
        task: &Task,
        ordinary: &Program,
        cancelled: &dyn Fn() -> bool,
    ) -> Cancellable<Outcome> {
        let limits = &task.limits.for_checks();
        let checked = self.run_fairly(&Task { limits, ..*task }, cancelled)?;
        let ended_well = checked.ending == Ok(Ending::Code(0));
        let is_within = checked.cpu <= task.limits.time
            && checked.wall <= task.limits.wall()
            && checked.peak_memory <= task.limits.stack_size();
        if checked.has_finding || (ended_well && is_within) {
            return Ok(checked);
        }
        let task_as_usual = Task {
            program: ordinary,
            ..*task
        };
        let outcome = self.run_fairly(&task_as_usual, cancelled)?;
        if !ended_well && outcome.ending == Ok(Ending::Code(0)) {
            task.program.unchecked_runs.fetch_add(1, Relaxed);
        }
        Ok(outcome)
    }
}
