//! What a run is given, and what comes of it.

use std::io;
use std::time::Duration;

use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::results::Utterance;
use crate::sys::{Bounds, Denial, Ending, SandboxFault};

/// How far past the time limit a program may go, so that a near miss shows its true time.
pub(super) const OVERRUN: f64 = 1.2;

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
    /// A subfolder from which every file is taken.
    pub wanted_folder: Option<&'a str>,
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
            wanted_folder: None,
            peer: None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Peer<'a> {
    pub task: &'a Task<'a>,
    /// With any other exit code, the solution need not run on.
    pub accepts_with: i32,
}

/// What a fresh process did, with no opinion on it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// An error says why the program could not be started.
    pub ending: Result<Ending, String>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    /// Or else the file in which a solution left its answer, or an interactor its log.
    pub stdout: Blob,
    /// Those that were wanted.
    pub files: Vec<Option<Blob>>,
    /// The files of the folder that was wanted, with their paths.
    pub folder: Vec<(String, Blob)>,
    pub talk: Option<Box<Talk>>,
    /// In a multi-pass problem, which pass this is, from 1.
    pub pass: Option<u32>,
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
    pub fn ended_well(stdout: Blob, time: Duration) -> Self {
        Self {
            ending: Ok(Ending::Code(0)),
            cpu: time,
            wall: time,
            peak_memory: 0,
            stdout,
            files: Vec::new(),
            folder: Vec::new(),
            talk: None,
            pass: None,
            stderr: String::new(),
            heap_exhausted: false,
            has_finding: false,
            denial: None,
        }
    }

    /// Whether it ended well and within the limits, so that only its output is left to judge.
    pub fn is_clean(&self, limits: &Limits) -> bool {
        self.ending == Ok(Ending::Code(0))
            && self.cpu <= limits.time
            && self.peak_memory <= limits.memory
            && self.stdout.len() <= limits.output
            && !self.heap_exhausted
            && !self.has_finding
    }

    pub(super) fn is_crash(&self) -> bool {
        self.ending.as_ref().is_ok_and(|ending| ending.is_crash())
            && !self.heap_exhausted
            && !self.has_finding
    }
}

impl AsRef<Outcome> for Outcome {
    fn as_ref(&self) -> &Outcome {
        self
    }
}

#[derive(Clone, Debug)]
pub struct Talk {
    pub peer: Outcome,
    /// If it then did not accept, the solution was stopped.
    pub peer_was_first: bool,
    /// Both were blocked, after saying nothing for the whole wall limit.
    pub was_stuck: bool,
    /// `None` if the peer only read the output afterwards.
    pub dialogue: Option<Vec<Utterance>>,
}

pub(super) fn bounds(limits: &Limits, overrun: f64) -> Bounds {
    Bounds {
        cpu: limits.time.mul_f64(overrun) + Duration::from_millis(20),
        wall: limits.wall(),
        memory: limits.memory,
        stack: limits.stack_size(),
        file_size: limits.file_size() + 1,
        counts_stderr: limits.counts_stderr,
    }
}

pub(super) fn broken(cause: io::Error) -> Error {
    match cause.downcast::<SandboxFault>() {
        Ok(fault) => Error::new(format!("cannot set up the sandbox: {fault}"))
            .help("see `crosscheck doctor`; for code that you trust, pass --no-sandbox"),
        Err(cause) => Error::machine(cause),
    }
}
