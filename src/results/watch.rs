//! What `watch` says between its runs.

use super::{RunReport, StressReport};
use crate::error::Error;

#[derive(Clone, Copy)]
pub enum Round<'a> {
    /// With the files that changed: none, the first time.
    Began {
        changed: &'a [String],
    },
    Judged {
        report: &'a RunReport,
        /// Problems that were not run again, and did not pass when they were.
        failing_elsewhere: &'a [String],
    },
    Stressing,
    Stressed(&'a StressReport),
    /// Nothing could be run as the files are now.
    Refused(&'a Error),
    Waiting,
}
