//! Gives a program's outcomes on a list of inputs: from a worker if it can, else from a fresh process.

use std::collections::VecDeque;
use std::time::Duration;

use super::reuse::{Close, Doubt, Item, LARGEST_INPUT, Reusable};
use super::runner::Runner;
use super::task::{Outcome, Task, broken};
use crate::error::{Error, Result};
use crate::results::Mode;
use crate::sys::Confinement;

impl Reusable {
    pub fn queue<'a>(&'a self, items: Vec<Item<'a>>) -> Queue<'a> {
        Queue {
            of: self,
            reach: items.len(),
            items,
            next: 0,
            ahead: VecDeque::new(),
            lost: Duration::ZERO,
        }
    }

    /// The outcome as a fresh process has it. `None` if it was cancelled.
    pub fn confirm(
        &self,
        runner: &mut Runner,
        item: &Item,
        outcome: &Outcome,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        if outcome.mode == Mode::Fresh {
            return Ok(Some(outcome.clone()));
        }
        let fresh = runner.run(&self.task(item), cancelled)?;
        if let Some(fresh) = &fresh {
            (self.modes.audit(item.input, outcome, fresh)).map_err(Error::machine)?;
        }
        Ok(fresh)
    }
}

/// What is known of a run that a worker has been given.
enum Step {
    Passed(Outcome),
    ToAudit(Outcome),
    Doubted(Mode, Doubt),
}

/// One program's runs on a list of items, taken in order. A worker runs ahead of the taker.
pub struct Queue<'a> {
    of: &'a Reusable,
    items: Vec<Item<'a>>,
    next: usize,
    ahead: VecDeque<Step>,
    /// How far to run ahead. After a slow run it starts small: the taker may skip those like it.
    reach: usize,
    lost: Duration,
}

impl Queue<'_> {
    /// The next outcome. `None` if it was cancelled.
    pub fn take(
        &mut self,
        runner: &mut Runner,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        match self.take_if_quick(runner, cancelled)? {
            Some(outcome) => Ok(Some(outcome)),
            None => self.take_by(|task| runner.run(&task, cancelled)),
        }
    }

    /// The next outcome if a worker has it. If not, `take_by` or `skip` must follow.
    pub fn take_if_quick(
        &mut self,
        runner: &mut Runner,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        while self.ahead.is_empty() && self.run_ahead(runner, cancelled)? {}
        let outcome = match self.ahead.pop_front() {
            Some(Step::Passed(outcome)) => outcome,
            Some(Step::ToAudit(outcome)) => {
                let fresh = self
                    .of
                    .confirm(runner, &self.items[self.next], &outcome, cancelled)?;
                // The audit's time is not this input's.
                match fresh {
                    Some(fresh) if self.of.modes.worker_mode() != Some(outcome.mode) => fresh,
                    _ => outcome,
                }
            }
            Some(doubted) => {
                self.ahead.push_front(doubted);
                return Ok(None);
            }
            None => return Ok(None),
        };
        self.next += 1;
        Ok(Some(outcome))
    }

    /// The next outcome, from a fresh process that `run` starts.
    pub fn take_by(
        &mut self,
        run: impl FnOnce(Task) -> Result<Option<Outcome>>,
    ) -> Result<Option<Outcome>> {
        let item = self.items[self.next];
        let doubt = match self.ahead.front() {
            Some(&Step::Doubted(mode, doubt)) => Some((mode, doubt)),
            _ => None,
        };
        self.skip();
        let fresh = run(self.of.task(&item))?;
        if let Some(fresh) = &fresh {
            self.of.modes.learn(doubt, &item, fresh);
        }
        Ok(fresh)
    }

    pub fn skip(&mut self) {
        self.ahead.pop_front();
        self.next += 1;
    }

    /// Time that workers spent in vain on the item just taken, beside its outcome's own.
    pub fn take_lost_time(&mut self) -> Duration {
        match self.ahead.is_empty() {
            true => std::mem::take(&mut self.lost),
            false => Duration::ZERO,
        }
    }

    /// False if no worker is to have the next item.
    fn run_ahead(&mut self, runner: &mut Runner, cancelled: &dyn Fn() -> bool) -> Result<bool> {
        let (modes, rest) = (&self.of.modes, &self.items[self.next..]);
        let mode = modes.worker_mode();
        let Some(mode) = mode.filter(|_| rest[0].input.len() <= LARGEST_INPUT && !cancelled())
        else {
            return Ok(false);
        };
        let Runner {
            machine, workers, ..
        } = runner;
        let (items, setup) = (&rest[..rest.len().min(self.reach)], || {
            machine.setup(Confinement::Sandbox)
        });
        let (runs, close, time) = {
            let _turn = machine.share();
            workers
                .serve(&setup, self.of, mode, items, cancelled)
                .map_err(broken)?
        };
        self.reach = self.reach.saturating_mul(2);
        let (mut passes, quick, unfinished) = (0, modes.quick(), runs.len() < items.len());
        let counted: Duration = runs.iter().map(|run| run.time).sum();
        self.ahead
            .extend(runs.into_iter().map(|run| match run.stdout {
                _ if run.time > quick => Step::Doubted(mode, Doubt::Slow),
                None => Step::Doubted(mode, Doubt::Failed),
                Some(stdout) => {
                    passes += 1;
                    Step::Passed(Outcome::passed(mode, stdout, run.time))
                }
            }));
        // The last run has the most behind it.
        if modes.count(mode, passes, counted)
            && let Some(last) = self
                .ahead
                .iter_mut()
                .rfind(|step| matches!(step, Step::Passed(_)))
            && let Step::Passed(outcome) = last
        {
            *last = Step::ToAudit(outcome.clone());
        }
        match close {
            Close::Done | Close::Cancelled => {}
            Close::Down(reason) => modes.step_down(mode, &reason),
            Close::Died if unfinished => self.ahead.push_back(Step::Doubted(mode, Doubt::Died)),
            Close::Stalled if unfinished => {
                self.ahead.push_back(Step::Doubted(mode, Doubt::Slow));
                (self.reach, self.lost) = (1, time.saturating_sub(counted));
            }
            Close::Retired | Close::Died | Close::Stalled => modes.count_replacement(mode),
        }
        Ok(true)
    }
}
