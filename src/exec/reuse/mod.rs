//! Runs a program on many inputs without starting it for each: resident, else forked, else fresh.
//!
//! A worker can only say that a run ended well and quickly, and what it printed. Every other run
//! goes to a fresh process. What a worker printed is `Unconfirmed`, and decides no verdict.

mod modes;
mod worker;
mod workers;

pub(super) use modes::Doubt;
pub use modes::Mismatch;
pub(super) use worker::{Close, LARGEST_INPUT, Run};
pub(super) use workers::Workers;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::runner::Runner;
use super::task::{Outcome, Task};
use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Cancellable, Error, IsCancelled};
use crate::limits::Limits;
use crate::results::Mode;
use modes::Modes;

/// A program with its limits, and the mode that all threads run it in.
pub struct Reusable {
    pub program: Program,
    pub limits: Limits,
    pub(super) modes: Arc<Modes>,
}

/// An outcome that may be a worker's. `Reusable::confirm` gives that of a fresh process.
#[derive(Clone, Debug)]
pub struct Unconfirmed {
    pub(super) mode: Mode,
    pub(super) outcome: Outcome,
}

impl Unconfirmed {
    pub fn from_worker(mode: Mode, stdout: Blob, time: Duration) -> Self {
        let outcome = Outcome::ended_well(stdout, time);
        Self { mode, outcome }
    }

    pub fn is_fresh(&self) -> bool {
        self.mode == Mode::Fresh
    }
}

impl From<Outcome> for Unconfirmed {
    fn from(outcome: Outcome) -> Self {
        let mode = Mode::Fresh;
        Self { mode, outcome }
    }
}

impl AsRef<Outcome> for Unconfirmed {
    fn as_ref(&self) -> &Outcome {
        &self.outcome
    }
}

/// What a worker did with a batch.
pub struct Served {
    pub(super) runs: Vec<Run>,
    pub(super) close: Close,
    pub(super) time: Duration,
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

    /// For a generator. If two fresh runs on the item differ, as with no seed, then a worker need
    /// not print what a fresh process does.
    pub fn allow_for_chance(
        &self,
        runner: &mut dyn Runner,
        item: &Item,
        cancelled: IsCancelled,
    ) -> Cancellable<()> {
        if !matches!(self.program.shim, Some(Ok(_))) {
            return Ok(());
        }
        let first = runner.run(&self.task(item), cancelled)?;
        if first.is_clean(&self.limits) {
            let second = runner.run(&self.task(item), cancelled)?;
            let is_same = first.stdout.same_bytes(&second.stdout);
            (self.modes.varies).store(!is_same.map_err(Error::machine)?, Relaxed);
        }
        Ok(())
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

    /// The outcome of a fresh process on the same item. If it is another, the mode steps down.
    pub fn confirm(
        &self,
        runner: &mut dyn Runner,
        item: &Item,
        seen: &Unconfirmed,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        if seen.is_fresh() {
            return Ok(seen.outcome.clone());
        }
        let fresh = runner.run(&self.task(item), cancelled)?;
        (self.modes.audit(item.input, seen, &fresh)).map_err(Error::machine)?;
        Ok(fresh)
    }

    pub fn task<'a>(&'a self, item: &Item<'a>) -> Task<'a> {
        Task {
            arguments: item.arguments,
            ..Task::new(&self.program, item.input, &self.limits)
        }
    }
}
