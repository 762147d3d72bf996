//! Runs a compiler, or asks a tool a question, under limits of its own.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::BuildFailure;
use crate::blob::Blob;
use crate::error::Error;
use crate::sys::{self, Bounds, Confinement, Ending, Launch, Launcher, Setup, View};
use crate::text::lossless;
use crate::units::{GB, MB};

const BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(300),
    memory: 2 * GB,
    stack: 64 * MB,
    file_size: GB,
    counts_stderr: false,
};
const LONG_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(1200),
    wall: Duration::from_secs(1200),
    memory: 8 * GB,
    ..BOUNDS
};
const NO_ROOM: [&str; 3] = [
    "No space left on device",
    "no space left on device",
    "Disk quota exceeded",
];
const LONGEST_MESSAGE: usize = 16 << 10;

/// What the command printed, or else `Rejected` with that.
pub(super) fn run_tool(
    command: Vec<OsString>,
    folder: &Path,
    env: &[(String, String)],
    cancelled: &dyn Fn() -> bool,
) -> Result<String, BuildFailure> {
    let launch = launch(command, Some(folder), env, BOUNDS);
    execute(launch, None, cancelled).map(|(printed, _)| printed)
}

/// For a tool that compiles a program's dependencies too.
pub(super) fn run_long_tool(
    command: Vec<OsString>,
    folder: &Path,
    env: &[(String, String)],
    cancelled: &dyn Fn() -> bool,
) -> Result<String, BuildFailure> {
    let launch = launch(command, Some(folder), env, LONG_BOUNDS);
    execute(launch, None, cancelled).map(|(printed, _)| printed)
}

/// Runs in the sandbox, in an empty folder. On success, `keep` takes what it wants from there.
pub(super) fn run_confined(
    command: Vec<OsString>,
    env: &[(String, String)],
    view: &View,
    cancelled: &dyn Fn() -> bool,
    keep: &dyn Fn(&Path) -> Result<(), Error>,
) -> Result<(), BuildFailure> {
    let (_, launcher) = execute(launch(command, None, env, BOUNDS), Some(view), cancelled)?;
    Ok(keep(launcher.scratch())?)
}

fn launch(
    command: Vec<OsString>,
    folder: Option<&Path>,
    env: &[(String, String)],
    bounds: Bounds,
) -> Launch {
    Launch {
        command,
        env: env.to_vec(),
        folder: folder.map(Into::into),
        channels: Vec::new(),
        bounds,
    }
}

fn execute(
    launch: Launch,
    view: Option<&View>,
    cancelled: &dyn Fn() -> bool,
) -> Result<(String, Launcher), BuildFailure> {
    let name = launch.command[0].to_string_lossy().into_owned();
    let setup = Setup {
        confinement: view.map_or(Confinement::None, |_| Confinement::Sandbox),
        ..Setup::default()
    };
    let run = || -> io::Result<_> {
        let mut launcher = Launcher::start(&setup)?;
        let printed = Arc::new(launcher.nameless_file()?);
        sys::set_appending(&printed, true)?;
        let streams = [&File::open(sys::NULL_DEVICE)?, &*printed, &*printed];
        let exit = launcher.run(launch, view, streams, cancelled)?;
        if sys::disk_is_full(&printed) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let printed = Blob::from_file(&printed)?.slice(0, LONGEST_MESSAGE)?;
        Ok((exit, printed, launcher))
    };
    let (exit, printed, launcher) = run().map_err(Error::machine)?;
    let exit = exit.map_err(|cause| {
        BuildFailure::NoToolchain(format!("cannot start {name}: {cause}; reinstall it"))
    })?;
    let printed = lossless(&sys::tool_text(printed));
    let cause = match exit.ending {
        Ending::Code(0) => return Ok((printed, launcher)),
        Ending::Cancelled => return Err(BuildFailure::Cancelled),
        // The compiler has removed its half-written files by now, so only its message shows a full
        // disk.
        Ending::Code(_) if NO_ROOM.iter().any(|words| printed.contains(words)) => {
            let error = Error::new(format!("the disk filled up while {name} ran"));
            return Err(error
                .help("free some space, or move TMPDIR and CROSSCHECK_CACHE")
                .into());
        }
        Ending::Code(_) if !printed.trim().is_empty() => {
            return Err(BuildFailure::Rejected(printed));
        }
        Ending::Code(code) => format!("exited with code {code}"),
        Ending::Signal(signal) => format!("was killed by {}", sys::name_signal(signal)),
        Ending::OutOfCpu | Ending::OutOfWall => "took too long".to_owned(),
        Ending::OutOfMemory => "used too much memory".to_owned(),
        Ending::TooMuchOutput | Ending::TooManyFiles => "wrote too much".to_owned(),
        Ending::TooManyProcesses => "started too many processes".to_owned(),
    };
    let message = format!("error: {name} {cause}\n{printed}");
    Err(BuildFailure::Rejected(message))
}
