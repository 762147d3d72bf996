//! How a program is to be started, and how it ended.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What holds for all the programs of one launcher.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    pub confinement: Confinement,
    /// A cgroup under which the launcher may make its own.
    pub cgroup: Option<OsString>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Confinement {
    #[default]
    None,
    Sandbox,
    /// The sandbox, noting what it denies. This slows a program and can interrupt its calls,
    /// so it is for explaining a verdict and never for reaching one.
    Observed,
}

/// A program to start. Its streams are given beside this.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<OsString>,
    /// Added to the variables that every program inherits.
    pub env: Vec<(String, String)>,
    /// The working folder, if it is not the scratch folder.
    pub folder: Option<OsString>,
    /// The numbers under which it gets the descriptors that follow its three streams. A program
    /// that has any is a worker, which lasts long and is looked at less often.
    pub channels: Vec<i32>,
    pub bounds: Bounds,
}

/// The points at which a program is killed. Verdicts are decided elsewhere, from its usage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    /// For stdout, and in the sandbox for all its other files together.
    pub file_size: u64,
    /// `file_size` is for stdout, stderr and those files all together.
    pub counts_stderr: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Code(i32),
    /// On Windows, the code of an exception.
    Signal(i32),
    OutOfCpu,
    OutOfWall,
    OutOfMemory,
    TooMuchOutput,
    TooManyFiles,
    TooManyProcesses,
    Cancelled,
}

impl Ending {
    /// Whether the program aborted, as it does after a failed assertion.
    pub fn is_abort(self) -> bool {
        self == Self::Signal(super::os::signals::ABORT)
    }

    /// Whether it ended by itself, and not well.
    pub fn is_crash(self) -> bool {
        matches!(self, Self::Code(..=-1 | 1..) | Self::Signal(_))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exit {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    /// The scratch folder may not be empty.
    pub left_files: bool,
    /// The last thing that an observed program was refused.
    pub denial: Option<Denial>,
    /// The first files that an observed program looked for in its folder in vain, and `/dev/stdin`.
    pub sought: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denial {
    Read(String),
    Write(String),
    Network,
    Signal,
    /// Some other call that reaches outside the run.
    Call,
    /// More bytes at once than the machine has.
    Memory(u64),
}

/// Why a program did not start. This is never the program's fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StartFailure {
    Program(String),
    Sandbox(String),
}

#[derive(Serialize, Deserialize)]
pub enum ProgramState<Failure> {
    Ended(Result<Exit, Failure>),
    /// It is on a core, or waiting for one.
    Busy,
    Waiting,
}
