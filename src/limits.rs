//! What a solution may use on one case.

use std::time::Duration;

use crate::units::{GB, MB};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time, over all threads and child processes.
    pub time: Duration,
    /// Resident bytes. The stack may grow as large.
    pub memory: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: GB,
            output: 256 * MB,
        }
    }
}

impl Limits {
    /// The backstop for a program that sleeps or blocks.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}
