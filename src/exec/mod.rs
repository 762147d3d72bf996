//! Runs a program on an input, under limits. Nothing above knows how the process came to be.

mod fresh;

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::limits::Limits;
pub use crate::sys::Ending;
use fresh::Fresh;

pub struct Task<'a> {
    pub program: &'a Program,
    pub arguments: &'a [String],
    pub input: &'a Blob,
    pub limits: &'a Limits,
}

/// What happened, with no opinion on it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// An error says why the program could not be started.
    pub ending: Result<Ending, String>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    pub stdout: Blob,
    /// Only its end.
    pub stderr: String,
    /// The runtime said that its heap was full.
    pub heap_exhausted: bool,
}

/// The machine, as all runners share it. One of them can ask to have it alone.
pub struct Floor {
    workers: usize,
    turn: RwLock<()>,
}

impl Floor {
    pub fn new(workers: usize) -> Self {
        Self {
            workers,
            turn: RwLock::new(()),
        }
    }
}

/// Belongs to one worker, and keeps its processes and files from one task to the next.
pub struct Runner {
    floor: Arc<Floor>,
    fresh: Option<Fresh>,
}

impl Runner {
    pub fn new(floor: Arc<Floor>) -> Self {
        Self { floor, fresh: None }
    }

    /// `None` if it was cancelled.
    pub fn run(&mut self, task: &Task, cancelled: &dyn Fn() -> bool) -> Result<Option<Outcome>> {
        let turn = &Arc::clone(&self.floor).turn;
        let shared = turn.read().unwrap_or_else(PoisonError::into_inner);
        let outcome = self.attempt(task, cancelled)?;
        drop(shared);
        if !(outcome.as_ref()).is_some_and(|o| self.company_may_explain(o, task.limits)) {
            return Ok(outcome);
        }
        let _alone = turn.write().unwrap_or_else(PoisonError::into_inner);
        self.attempt(task, cancelled)
    }

    fn attempt(&mut self, task: &Task, cancelled: &dyn Fn() -> bool) -> Result<Option<Outcome>> {
        if cancelled() {
            return Ok(None);
        }
        let fresh = match &mut self.fresh {
            Some(fresh) => fresh,
            empty => empty.insert(Fresh::start().map_err(Error::machine)?),
        };
        let outcome = fresh.run(task, cancelled).map_err(Error::machine)?;
        Ok((outcome.ending != Ok(Ending::Cancelled)).then_some(outcome))
    }

    /// Whether a timeout could be the other workers' doing. A verdict must not depend on them.
    fn company_may_explain(&self, outcome: &Outcome, limits: &Limits) -> bool {
        let workers = self.floor.workers as u32;
        workers > 1
            && match outcome.ending {
                // Even a starved program gets about its share of a core; a sleeper uses far less.
                Ok(Ending::OutOfWall) => outcome.cpu * workers * 2 >= outcome.wall,
                Ok(Ending::Code(0)) => outcome.cpu > limits.time,
                _ => false,
            }
    }
}
