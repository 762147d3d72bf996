//! Entrants' runs on a batch of inputs, taken one input at a time.

use std::time::Duration;

use crate::error::Result;
use crate::exec::{Outcome, Queue, Runner};
use crate::judge::Jury;

/// Entrants, by index, with what each did.
pub(super) type Runs = Vec<(usize, Outcome)>;

/// One entrant's runs on a list of inputs, in its own mode.
pub(super) struct Lane<'a> {
    pub jury: &'a Jury<'a>,
    pub entrant: usize,
    pub queue: Queue<'a>,
}

impl Lane<'_> {
    /// `None` if it was cancelled.
    pub fn take_fresh(
        &mut self,
        runner: &mut Runner,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        let options = &self.jury.problem.jury.options;
        (self.queue).take_by(|task| self.jury.run(runner, task, options, None, cancelled))
    }
}

/// Several entrants' runs on one list of inputs.
pub(super) struct Relay<'a>(pub Vec<Lane<'a>>);

impl Relay<'_> {
    /// Adds their runs on the next input, and gives the time that they took. `None` if cancelled.
    pub fn take(
        &mut self,
        runner: &mut Runner,
        runs: &mut Runs,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Duration>> {
        let mut time = Duration::ZERO;
        for lane in &mut self.0 {
            let outcome = match lane.queue.take_if_quick(runner, cancelled)? {
                None => lane.take_fresh(runner, cancelled)?,
                quick => quick,
            };
            let Some(outcome) = outcome else {
                return Ok(None);
            };
            time += outcome.wall + lane.queue.take_lost_time();
            runs.push((lane.entrant, outcome));
        }
        Ok(Some(time))
    }
}
