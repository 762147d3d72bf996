//! A new process for each input.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;
use std::time::Duration;

use super::{Ending, Outcome, Task};
use crate::blob::Blob;
use crate::results::Mode;
use crate::sys::{self, Bounds, Launch, Launcher, Setup};
use crate::text::lossless;

/// Enough to reach back over a JVM's longest stack trace.
const STDERR_TAIL: u64 = 64 << 10;

/// Streams are files, not pipes: nothing can deadlock, and `mmap` on stdin works.
pub(super) struct Fresh {
    launcher: Launcher,
    stdin: File,
    /// On disk, so that a huge output costs no memory.
    stdout: Arc<File>,
    stderr: Arc<File>,
}

impl Fresh {
    pub fn start(setup: &Setup) -> io::Result<Self> {
        let mut launcher = Launcher::start(setup)?;
        Ok(Self {
            stdin: sys::memory_file(|| launcher.nameless_file())?,
            stdout: Arc::new(launcher.nameless_file()?),
            stderr: Arc::new(launcher.nameless_file()?),
            launcher,
        })
    }

    pub fn run(
        &mut self,
        task: &Task,
        bounds: Bounds,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Outcome> {
        let streams = [&self.stdin, &*self.stdout, &*self.stderr];
        for (stream, appends) in streams.into_iter().zip([false, false, true]) {
            sys::set_appending(stream, appends)?;
        }
        task.input.write_over(&self.stdin)?;
        (&self.stdin).rewind()?;
        let program = task.program;
        let mut command = program.command(task.limits);
        command.extend(task.arguments.iter().map(Into::into));
        let launch = Launch {
            command,
            env: program.env.clone(),
            folder: None,
            channels: Vec::new(),
            bounds,
        };
        let exit = (self.launcher).run(launch, program.view.as_ref(), streams, cancelled)?;
        if sys::disk_is_full(&self.stdout) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let stdout = self.take_stdout()?;
        let stderr = program.with_users_paths(&self.take_stderr()?);
        let ending = exit.clone().map(|exit| exit.ending);
        let exit = exit.as_ref().ok();
        Ok(Outcome {
            mode: Mode::Fresh,
            heap_exhausted: program.ran_out_of_memory(&stderr, ending != Ok(Ending::Code(0))),
            ending,
            cpu: exit.map_or(Duration::ZERO, |exit| exit.cpu),
            wall: exit.map_or(Duration::ZERO, |exit| exit.wall),
            peak_memory: exit.map_or(0, |exit| exit.peak_memory),
            denial: exit.and_then(|exit| exit.denial.clone()),
            stdout,
            stderr,
        })
    }

    fn take_stdout(&mut self) -> io::Result<Blob> {
        let output = Blob::from_file(&self.stdout)?;
        if matches!(output, Blob::File { .. }) {
            self.stdout = Arc::new(self.launcher.nameless_file()?);
        } else {
            self.stdout.set_len(0)?;
            self.stdout.rewind()?;
        }
        Ok(output)
    }

    fn take_stderr(&mut self) -> io::Result<String> {
        let all = Blob::from_file(&self.stderr)?;
        if all.len() == 0 {
            return Ok(String::new());
        }
        let tail = all.slice(all.len().saturating_sub(STDERR_TAIL), STDERR_TAIL as usize)?;
        self.stderr.set_len(0)?;
        Ok(lossless(&tail))
    }
}
