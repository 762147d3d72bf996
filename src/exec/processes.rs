//! Runs a task in a fresh process, and again where luck or the sandbox could explain its end.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::fresh::Fresh;
use super::live::{self, Console};
use super::machine::Machine;
use super::reuse::{Item, Reusable, Served, Workers};
use super::runner::Runner;
use super::task::{OVERRUN, Outcome, Task, bounds, broken};
use super::{files, talk};
use crate::error::{Cancellable, IsCancelled, Result, Stop, stop_if};
use crate::limits::Limits;
use crate::results::Mode;
use crate::sync::lock;
use crate::sys::{self, Bounds, Confinement, Denial, Ending};

/// Busy neighbours can slow a program by this much, through shared cores and caches.
const OVERRUN_WHEN_BUSY: f64 = 1.5;
/// After this many crashes with no denial behind them, a program's are taken as its own.
const OBSERVED_CRASHES: u32 = 2;

/// How runtimes word a refusal.
const REFUSALS: [&str; 7] = [
    "Permission denied",
    "permission denied",
    "Operation not permitted",
    "operation not permitted",
    "EACCES",
    "EPERM",
    "AccessDenied",
];

/// Keeps its launchers, workers and files from one task to the next.
pub struct ProcessRunner {
    machine: Arc<Machine>,
    fresh: Option<Fresh>,
    observed: Option<Fresh>,
    peer: Option<Fresh>,
    workers: Workers,
}

impl Runner for ProcessRunner {
    fn run(&mut self, task: &Task, cancelled: IsCancelled) -> Cancellable<Outcome> {
        match &task.program.ordinary {
            Some(ordinary) => self.run_checked(task, ordinary, cancelled),
            None => self.run_fairly(task, cancelled),
        }
    }

    fn run_in_worker(
        &mut self,
        program: &Reusable,
        mode: Mode,
        items: &[Item],
        cancelled: IsCancelled,
    ) -> Result<Served> {
        let _turn = self.machine.share();
        let setup = || self.machine.setup(Confinement::Sandbox);
        (self.workers.serve(&setup, program, mode, items, cancelled)).map_err(broken)
    }
}

impl ProcessRunner {
    pub fn new(machine: Arc<Machine>) -> Self {
        Self {
            machine,
            fresh: None,
            observed: None,
            peer: None,
            workers: Workers::default(),
        }
    }

    /// Runs it again, alone, if it passes a limit through what could be bad luck.
    pub(super) fn run_fairly(
        &mut self,
        task: &Task,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        let machine = Arc::clone(&self.machine);
        let was_cold = task.program.is_cold.load(Relaxed);
        let alone = bounds(task.limits, OVERRUN);
        let shared = match machine.threads {
            1 => alone,
            _ => Bounds {
                memory: alone.memory.min(machine.memory_share),
                ..bounds(task.limits, OVERRUN_WHEN_BUSY)
            },
        };
        let mut outcome = {
            let _turn = machine.share();
            self.learn_files(task, shared, cancelled)?;
            self.attempt(Confinement::Sandbox, task, shared, cancelled)?
        };
        if self.is_in_doubt(&outcome, task.limits, &shared, was_cold) {
            let _turn = machine.take_alone();
            outcome = self.attempt(Confinement::Sandbox, task, alone, cancelled)?;
        }
        task.program.is_cold.store(false, Relaxed);
        if machine.is_sandboxed && outcome.is_crash() {
            let _turn = machine.share();
            outcome.denial = self.denial_behind(&outcome, task, shared, cancelled);
        }
        Ok(outcome)
    }

    /// Runs it once, and passes on what it prints as that comes.
    pub fn run_live(
        &mut self,
        task: &Task,
        console: &mut dyn Console,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        let bounds = bounds(task.limits, OVERRUN);
        if !console.is_typing() {
            self.learn_files(task, bounds, cancelled)?;
        }
        let fresh = started(&mut self.fresh, &self.machine, Confinement::Sandbox)?;
        let outcome = live::run(fresh, task, bounds, console, cancelled).map_err(broken)?;
        stop_if(outcome.ending == Ok(Ending::Cancelled)).map(|()| outcome)
    }

    /// Before a solution's first run, tries whether it looks for its input in a file.
    fn learn_files(
        &mut self,
        task: &Task,
        bounds: Bounds,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<()> {
        let Some(mut habits) =
            (task.program.files.as_ref().map(lock)).filter(|it| it.opened.is_none())
        else {
            return Ok(());
        };
        let source = task.program.source_text();
        if !files::may_open_files(&source) {
            habits.opened = Some(Vec::new());
            return Ok(());
        }
        let observed = started(&mut self.observed, &self.machine, Confinement::Observed);
        let probe = match observed.map(|fresh| fresh.probe(task, bounds, cancelled)) {
            Ok(Ok(probe)) => probe,
            // Where nothing can be observed, what it does with stdin still tells something.
            _ => (started(&mut self.fresh, &self.machine, Confinement::Sandbox)?)
                .probe(task, bounds, cancelled)
                .map_err(broken)?,
        };
        if probe.sought.is_none() && !probe.has_read_stdin && !source.contains("/dev/stdin") {
            habits.unobserved = sys::observer_obstacle();
        }
        let mut names = files::inputs_of(probe, &source);
        if let Some(own) = &task.program.working_files {
            names.retain(|name| !own.covers(name));
        }
        habits.opened = (!cancelled()).then_some(names);
        Ok(())
    }

    fn attempt(
        &mut self,
        confinement: Confinement,
        task: &Task,
        bounds: Bounds,
        cancelled: &dyn Fn() -> bool,
    ) -> Cancellable<Outcome> {
        stop_if(cancelled())?;
        let own = match confinement {
            Confinement::Observed => &mut self.observed,
            _ => &mut self.fresh,
        };
        let own = started(own, &self.machine, confinement)?;
        let Some(peer) = task.peer else {
            let outcome = own.run(task, bounds, cancelled).map_err(broken)?;
            return stop_if(outcome.ending == Ok(Ending::Cancelled)).map(|()| outcome);
        };
        let other = started(&mut self.peer, &self.machine, Confinement::Sandbox)?;
        let outcome =
            talk::converse([own, other], task, peer, bounds, cancelled).map_err(broken)?;
        outcome.ok_or(Stop::Cancelled)
    }

    /// Whether passing a limit could be luck: other programs that ran at the same time, noise, or a cold start.
    fn is_in_doubt(
        &self,
        outcome: &Outcome,
        limits: &Limits,
        given: &Bounds,
        was_cold: bool,
    ) -> bool {
        let threads = self.machine.threads;
        match outcome.ending {
            Ok(Ending::OutOfCpu | Ending::OutOfWall) if was_cold => true,
            // Even a starved program gets about its share of a core; a sleeper uses far less.
            Ok(Ending::OutOfWall) => threads > 1 && outcome.cpu * threads * 2 >= outcome.wall,
            Ok(Ending::OutOfMemory) => {
                given.memory < limits.memory && outcome.peak_memory <= limits.memory
            }
            Ok(Ending::Code(_) | Ending::Signal(_)) => outcome.cpu > limits.time,
            _ => false,
        }
    }

    /// Runs a program that crashed once more, observed. The result is a hint, never a verdict.
    fn denial_behind(
        &mut self,
        crash: &Outcome,
        task: &Task,
        bounds: Bounds,
        cancelled: &dyn Fn() -> bool,
    ) -> Option<Denial> {
        let guards_files = self.machine.protections.files;
        if !guards_files && !self.machine.protections.network {
            return None;
        }
        let says_so = REFUSALS.iter().any(|words| crash.stderr.contains(words));
        let own_crashes = &task.program.own_crashes;
        if !says_so && own_crashes.load(Relaxed) >= OBSERVED_CRASHES {
            return None;
        }
        let again = self.attempt(Confinement::Observed, task, bounds, cancelled);
        let seen = again.ok().and_then(|again| again.denial);
        // A runtime that gives another cause was only probing for the network or the like.
        let is_silent = crash.stderr.is_empty() || matches!(crash.ending, Ok(Ending::Signal(_)));
        let is_of_file = |denial: &Denial| matches!(denial, Denial::Read(_) | Denial::Write(_));
        let seen = seen.filter(|denial| says_so || is_silent || is_of_file(denial));
        own_crashes.fetch_add(seen.is_none().into(), Relaxed);
        seen.or((says_so && guards_files).then_some(Denial::Call))
    }
}

fn started<'a>(
    kept: &'a mut Option<Fresh>,
    machine: &Machine,
    confinement: Confinement,
) -> Result<&'a mut Fresh> {
    Ok(match kept {
        Some(fresh) => fresh,
        None => kept.insert(Fresh::start(&machine.setup(confinement)).map_err(broken)?),
    })
}
