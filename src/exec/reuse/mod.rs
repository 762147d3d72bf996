//! Runs a program on many inputs without starting it for each: resident, else forked, else fresh.
//!
//! A worker can only say that a run ended well and quickly, and what it printed. Every other run
//! goes to a fresh process. Outputs that decide a verdict must be put to `confirm`.

mod modes;
mod worker;
mod workers;

pub(super) use modes::Doubt;
pub use modes::Mismatch;
pub(super) use worker::{Close, LARGEST_INPUT};
pub(super) use workers::Workers;

use std::sync::Arc;

use super::task::Task;
use crate::blob::Blob;
use crate::build::Program;
use crate::limits::Limits;
use crate::results::Mode;
use modes::Modes;

/// A program with its limits, and the mode that all threads run it in.
pub struct Reusable {
    pub program: Program,
    pub limits: Limits,
    pub(super) modes: Arc<Modes>,
}

/// What one run is given. Only the last argument may differ from run to run.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub arguments: &'a [String],
    pub input: &'a Blob,
}

impl<'a> From<&'a Blob> for Item<'a> {
    fn from(input: &'a Blob) -> Self {
        Self {
            arguments: &[],
            input,
        }
    }
}

impl Reusable {
    pub fn new(program: Program, limits: Limits) -> Self {
        Self {
            modes: Arc::new(Modes::new(&program, limits)),
            program,
            limits,
        }
    }

    /// Its mode, and why that is not a faster one.
    pub fn mode(&self) -> (Mode, Option<String>) {
        self.modes.mode()
    }

    /// Grows when a fresh process shows that its earlier passes in a worker cannot be trusted.
    pub fn contradictions(&self) -> u32 {
        self.modes.contradictions()
    }

    /// Grows whenever a worker and a fresh process give different outputs on one input.
    pub fn mismatch_count(&self) -> u32 {
        self.modes.mismatch_count()
    }

    pub fn take_mismatches(&self) -> Vec<Mismatch> {
        self.modes.take_mismatches()
    }

    /// The first input on which a worker failed and a fresh process did not.
    pub fn failed_once(&self) -> Option<Blob> {
        self.modes.failed_once()
    }

    pub fn task<'a>(&'a self, item: &Item<'a>) -> Task<'a> {
        Task {
            arguments: item.arguments,
            ..Task::new(&self.program, item.input, &self.limits)
        }
    }
}
