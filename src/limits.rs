//! What a solution may use on one case.

use std::time::Duration;

use crate::units::{GB, MB};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time, over all threads and child processes.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Where a judge caps the stack. Otherwise it may grow as large as `memory`.
    pub stack: Option<u64>,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: GB,
            stack: None,
            output: 256 * MB,
        }
    }
}

impl Limits {
    pub fn stack_size(&self) -> u64 {
        self.stack.map_or(self.memory, |cap| cap.min(self.memory))
    }

    /// The backstop for a program that sleeps or blocks.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}
