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
use crate::sys::{self, Bounds, Ending, Launch, Launcher};
use crate::text::lossless;
use crate::units::{GB, MB};

const BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(300),
    memory: 4 * GB,
    stack: 64 * MB,
    file_size: GB,
};
const LONGEST_MESSAGE: usize = 16 << 10;

/// What the command printed, or else `Rejected` with that.
pub(super) fn run_tool(
    command: Vec<OsString>,
    folder: &Path,
    env: &[(String, String)],
    cancelled: &dyn Fn() -> bool,
) -> Result<String, BuildFailure> {
    let name = command[0].to_string_lossy().into_owned();
    let launch = Launch {
        command,
        env: env.to_vec(),
        folder: folder.into(),
        bounds: BOUNDS,
    };
    let run = || -> io::Result<_> {
        let printed = Arc::new(sys::memory_file()?);
        sys::append_only(&printed)?;
        let streams = [&File::open("/dev/null")?, &*printed, &*printed];
        let exit = Launcher::start()?.run(launch, streams, cancelled)?;
        Ok((exit, Blob::from_file(&printed)?.slice(0, LONGEST_MESSAGE)?))
    };
    let (exit, printed) = run().map_err(Error::machine)?;
    let exit = exit.map_err(|cause| {
        BuildFailure::NoToolchain(format!("cannot start {name}: {cause}; reinstall it"))
    })?;
    let printed = lossless(&printed);
    let cause = match exit.ending {
        Ending::Code(0) => return Ok(printed),
        Ending::Cancelled => return Err(BuildFailure::Cancelled),
        Ending::Code(_) if !printed.trim().is_empty() => {
            return Err(BuildFailure::Rejected(printed));
        }
        Ending::Code(code) => format!("exited with code {code}"),
        Ending::Signal(signal) => format!("was killed by signal {signal}"),
        Ending::OutOfCpu | Ending::OutOfWall => "took too long".to_owned(),
        Ending::OutOfMemory => "used too much memory".to_owned(),
        Ending::TooMuchOutput => "wrote too large a file".to_owned(),
    };
    let message = format!("error: {name} {cause}\n{printed}");
    Err(BuildFailure::Rejected(message))
}
