//! Gives a program's outcomes on a list of inputs: from a worker if it can, else from a fresh process.

use std::collections::VecDeque;
use std::time::Duration;

use super::reuse::{Close, Doubt, Item, LARGEST_INPUT, Reusable, Served, Unconfirmed};
use super::runner::Runner;
use super::task::{Outcome, Task};
use crate::error::{Cancellable, IsCancelled, Result};
use crate::results::Mode;

/// What is known of a run that a worker has been given.
enum Step {
    Passed(Unconfirmed),
    ToAudit(Unconfirmed),
    Doubted(Mode, Doubt),
}

/// One program's runs on a list of items, taken in order. A worker runs ahead of the caller.
pub struct Queue<'a> {
    program: &'a Reusable,
    items: Vec<Item<'a>>,
    next: usize,
    ahead: VecDeque<Step>,
    /// How far to run ahead. After a slow run it starts small, as the caller may skip others like it.
    reach: usize,
    lost: Duration,
}

impl<'a> Queue<'a> {
    pub fn new(program: &'a Reusable, items: Vec<Item<'a>>) -> Self {
        Self {
            program,
            reach: items.len(),
            items,
            next: 0,
            ahead: VecDeque::new(),
            lost: Duration::ZERO,
        }
    }

    pub fn take(
        &mut self,
        runner: &mut dyn Runner,
        cancelled: IsCancelled,
    ) -> Cancellable<Unconfirmed> {
        match self.take_from_worker(runner, cancelled)? {
            Some(outcome) => Ok(outcome),
            None => Ok(self.take_fresh(|task| runner.run(&task, cancelled))?.into()),
        }
    }

    /// The next outcome, if a worker has it. If not, the item is still next.
    pub fn take_from_worker(
        &mut self,
        runner: &mut dyn Runner,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Unconfirmed>> {
        while self.ahead.is_empty() && self.run_ahead(runner, cancelled)? {}
        if matches!(self.ahead.front(), None | Some(Step::Doubted(..))) {
            return Ok(None);
        }
        let item = self.items[self.next];
        self.next += 1;
        Ok(match self.ahead.pop_front() {
            Some(Step::Passed(seen)) => Some(seen),
            Some(Step::ToAudit(seen)) => {
                let fresh = self.program.confirm(runner, &item, &seen, cancelled)?;
                // If the audit agrees, its time is not to be counted as this input's.
                let has_agreed = self.program.modes.worker_mode() == Some(seen.mode);
                Some(if has_agreed { seen } else { fresh.into() })
            }
            _ => None,
        })
    }

    /// The next outcome, from a fresh process that `run` starts.
    pub fn take_fresh(
        &mut self,
        run: impl FnOnce(Task) -> Cancellable<Outcome>,
    ) -> Cancellable<Outcome> {
        let item = self.items[self.next];
        let doubt = match self.ahead.front() {
            Some(&Step::Doubted(mode, doubt)) => Some((mode, doubt)),
            _ => None,
        };
        self.skip_to(self.next + 1);
        let fresh = run(self.program.task(&item))?;
        self.program.modes.learn(doubt, &item, &fresh);
        Ok(fresh)
    }

    pub fn skip_to(&mut self, place: usize) {
        while self.next < place {
            self.ahead.pop_front();
            self.next += 1;
        }
    }

    /// Time that workers spent in vain on the item just taken, beside its outcome's own.
    pub fn take_lost_time(&mut self) -> Duration {
        match self.ahead.is_empty() {
            true => std::mem::take(&mut self.lost),
            false => Duration::ZERO,
        }
    }

    /// False if no worker is to have the next item.
    fn run_ahead(&mut self, runner: &mut dyn Runner, cancelled: IsCancelled) -> Result<bool> {
        let (modes, rest) = (&self.program.modes, &self.items[self.next..]);
        let mode = modes.worker_mode();
        let Some(mode) = mode.filter(|_| rest[0].input.len() <= LARGEST_INPUT && !cancelled())
        else {
            return Ok(false);
        };
        let items = &rest[..rest.len().min(self.reach)];
        let Served { runs, close, time } =
            runner.run_in_worker(self.program, mode, items, cancelled)?;
        self.reach = self.reach.saturating_mul(2);
        let (mut passes, quick, unfinished) = (0, modes.quick(), runs.len() < items.len());
        let counted: Duration = runs.iter().map(|run| run.time).sum();
        self.ahead
            .extend(runs.into_iter().map(|run| match run.stdout {
                _ if run.time > quick => Step::Doubted(mode, Doubt::Slow),
                None => Step::Doubted(mode, Doubt::Failed),
                Some(stdout) => {
                    passes += 1;
                    Step::Passed(Unconfirmed::from_worker(mode, stdout, run.time))
                }
            }));
        // The last run is the likeliest to show what earlier ones left behind.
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
