//! What a solution may use on one case.

use std::time::Duration;

use crate::units::{GB, MB};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time, over all threads and child processes.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Where a judge caps the stack. Otherwise it may grow as large as `memory`.
    pub stack: Option<u64>,
    pub output: u64,
    /// `output` is for stdout, stderr and files together.
    pub counts_stderr: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: GB,
            stack: None,
            output: 256 * MB,
            counts_stderr: false,
        }
    }
}

impl Limits {
    pub fn stack_size(&self) -> u64 {
        self.stack.map_or(self.memory, |cap| cap.min(self.memory))
    }

    /// Room for a checked build, which is slower and larger, and has larger frames.
    pub fn for_checks(&self) -> Self {
        // The sanitizers lose track of a larger stack.
        let stack = self.stack_size().saturating_mul(4).min(GB);
        Self {
            time: self.time * 2 + Duration::from_secs(1),
            memory: self
                .memory
                .saturating_mul(2)
                .saturating_add(256 * MB)
                .max(stack + stack / 4),
            stack: Some(stack),
            ..*self
        }
    }

    /// The size at which a program's files are cut off. The system holds stderr to it too, so a
    /// low limit that is not meant for stderr is applied only after the run.
    pub fn file_size(&self) -> u64 {
        match self.counts_stderr {
            true => self.output,
            false => self.output.max(Self::default().output),
        }
    }

    /// The backstop for a program that sleeps or blocks.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}
