//! Runs a program on an input, under limits. Nothing above knows how the process came to be.

mod checked;
mod dialogue;
mod files;
mod floor;
mod fresh;
mod reuse;
mod talk;

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::results::Mode;
use crate::sys::{Bounds, Confinement, Launch, Launcher, SandboxFault, View};
pub use crate::sys::{Denial, Ending};
pub use floor::Floor;
use fresh::Fresh;
use reuse::Crew;
pub use reuse::{Item, Reusable, Series};
pub use talk::{Peer, Talk};

/// How far past the time limit a program may go, so that a near miss shows its true time.
const OVERRUN: f64 = 1.2;
/// Busy neighbours can slow a program by this much, through shared cores and caches.
const OVERRUN_IN_COMPANY: f64 = 1.5;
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

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub program: &'a Program,
    pub arguments: &'a [String],
    pub input: &'a Blob,
    pub limits: &'a Limits,
    /// Files to put in its folder. A name that ends in a slash is an empty folder.
    pub given: &'a [(&'a str, &'a Blob)],
    /// Files to take from its folder afterwards.
    pub wanted: &'a [&'a str],
    /// Its streams lead to this program, and not to the input and the output.
    pub peer: Option<Peer<'a>>,
}

impl<'a> Task<'a> {
    pub fn new(program: &'a Program, input: &'a Blob, limits: &'a Limits) -> Self {
        Self {
            program,
            arguments: &[],
            input,
            limits,
            given: &[],
            wanted: &[],
            peer: None,
        }
    }
}

/// What happened, with no opinion on it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Unless it is `Fresh`, the run ended well, and can convict nobody.
    pub mode: Mode,
    /// An error says why the program could not be started.
    pub ending: Result<Ending, String>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    /// Or else the file in which a solution left its answer, or an interactor its log.
    pub stdout: Blob,
    /// Those that were wanted.
    pub files: Vec<Option<Blob>>,
    pub talk: Option<Box<Talk>>,
    /// Only its end.
    pub stderr: String,
    /// The runtime said that it could get no more memory.
    pub heap_exhausted: bool,
    /// A checked build stopped it at a fault.
    pub has_finding: bool,
    /// What the sandbox refused it before it crashed.
    pub denial: Option<Denial>,
}

impl Outcome {
    /// Whether it ended well and within the limits, so that only its output is left to judge.
    pub fn is_clean(&self, limits: &Limits) -> bool {
        self.ending == Ok(Ending::Code(0))
            && self.cpu <= limits.time
            && self.peak_memory <= limits.memory
            && self.stdout.len() <= limits.output
            && !self.heap_exhausted
            && !self.has_finding
    }

    fn is_crash(&self) -> bool {
        matches!(self.ending, Ok(Ending::Code(1..) | Ending::Signal(_)))
            && !self.heap_exhausted
            && !self.has_finding
    }
}

/// Belongs to one worker, and keeps its processes and files from one task to the next.
pub struct Runner {
    floor: Arc<Floor>,
    fresh: Option<Fresh>,
    observed: Option<Fresh>,
    peer: Option<Fresh>,
    crew: Crew,
}

impl Runner {
    pub fn new(floor: Arc<Floor>) -> Self {
        Self {
            floor,
            fresh: None,
            observed: None,
            peer: None,
            crew: Crew::default(),
        }
    }

    /// Runs the task in a fresh process. `None` if it was cancelled.
    pub fn run(&mut self, task: &Task, cancelled: &dyn Fn() -> bool) -> Result<Option<Outcome>> {
        match &task.program.ordinary {
            Some(ordinary) => self.run_checked(task, ordinary, cancelled),
            None => self.run_fairly(task, cancelled),
        }
    }

    /// Runs it again, alone, if it passes a limit through what could be bad luck.
    fn run_fairly(&mut self, task: &Task, cancelled: &dyn Fn() -> bool) -> Result<Option<Outcome>> {
        let floor = Arc::clone(&self.floor);
        let was_cold = task.program.is_cold.load(Relaxed);
        let alone = bounds(task.limits, OVERRUN);
        let shared = match floor.workers {
            1 => alone,
            _ => Bounds {
                memory: alone.memory.min(floor.memory_share),
                ..bounds(task.limits, OVERRUN_IN_COMPANY)
            },
        };
        let mut outcome = {
            let _turn = floor.share();
            self.learn_files(task, shared, cancelled)?;
            self.attempt(Confinement::Sandbox, task, shared, cancelled)?
        };
        if (outcome.as_ref()).is_some_and(|o| self.is_in_doubt(o, task.limits, &shared, was_cold)) {
            let _turn = floor.take_alone();
            outcome = self.attempt(Confinement::Sandbox, task, alone, cancelled)?;
        }
        if let Some(outcome) = &mut outcome {
            task.program.is_cold.store(false, Relaxed);
            if floor.is_sandboxed && outcome.is_crash() {
                let _turn = floor.share();
                outcome.denial = self.denial_behind(outcome, task, shared, cancelled);
            }
        }
        Ok(outcome)
    }

    /// Checks that a program can be put in the sandbox, with one that does nothing.
    pub fn try_sandbox(&self) -> Result<()> {
        let start = || {
            let mut launcher = Launcher::start(&self.floor.setup(Confinement::Sandbox))?;
            let launch = Launch {
                command: ["/bin/sh", "-c", ":"].map(Into::into).into(),
                env: Vec::new(),
                folder: None,
                channels: Vec::new(),
                bounds: bounds(&Limits::default(), OVERRUN),
            };
            let (view, stream) = (View::new(["/".into()], &[]), launcher.nameless_file()?);
            launcher.run(launch, Some(&view), [&stream; 3], &|| false)
        };
        start().map(drop).map_err(broken)
    }

    fn attempt(
        &mut self,
        confinement: Confinement,
        task: &Task,
        bounds: Bounds,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        if cancelled() {
            return Ok(None);
        }
        let own = match confinement {
            Confinement::Observed => &mut self.observed,
            _ => &mut self.fresh,
        };
        let own = started(own, &self.floor, confinement)?;
        let Some(peer) = task.peer else {
            let outcome = own.run(task, bounds, cancelled).map_err(broken)?;
            return Ok((outcome.ending != Ok(Ending::Cancelled)).then_some(outcome));
        };
        let other = started(&mut self.peer, &self.floor, Confinement::Sandbox)?;
        talk::converse([own, other], task, peer, bounds, cancelled).map_err(broken)
    }

    /// Whether passing a limit could be luck: the other workers' doing, noise, or a cold start.
    fn is_in_doubt(
        &self,
        outcome: &Outcome,
        limits: &Limits,
        given: &Bounds,
        was_cold: bool,
    ) -> bool {
        let workers = self.floor.workers;
        match outcome.ending {
            Ok(Ending::OutOfCpu | Ending::OutOfWall) if was_cold => true,
            // Even a starved program gets about its share of a core; a sleeper uses far less.
            Ok(Ending::OutOfWall) => workers > 1 && outcome.cpu * workers * 2 >= outcome.wall,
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
        let guards_files = self.floor.protections.files;
        if !guards_files && !self.floor.protections.network {
            return None;
        }
        let says_so = REFUSALS.iter().any(|words| crash.stderr.contains(words));
        let own_crashes = &task.program.own_crashes;
        if !says_so && own_crashes.load(Relaxed) >= OBSERVED_CRASHES {
            return None;
        }
        let again = self.attempt(Confinement::Observed, task, bounds, cancelled);
        let seen = again.ok().flatten().and_then(|again| again.denial);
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
    floor: &Floor,
    confinement: Confinement,
) -> Result<&'a mut Fresh> {
    Ok(match kept {
        Some(fresh) => fresh,
        None => kept.insert(Fresh::start(&floor.setup(confinement)).map_err(broken)?),
    })
}

fn bounds(limits: &Limits, overrun: f64) -> Bounds {
    Bounds {
        cpu: limits.time.mul_f64(overrun) + Duration::from_millis(20),
        wall: limits.wall(),
        memory: limits.memory,
        stack: limits.stack_size(),
        file_size: limits.output + 1,
    }
}

fn broken(cause: io::Error) -> Error {
    match cause.downcast::<SandboxFault>() {
        Ok(fault) => Error::new(format!("cannot set up the sandbox: {fault}"))
            .help("see `crosscheck doctor`; for code that you trust, pass --no-sandbox"),
        Err(cause) => Error::machine(cause),
    }
}
