//! A new process for each input.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;
use std::time::Duration;

use super::{Ending, Outcome, Task};
use crate::blob::Blob;
use crate::sys::{self, Bounds, Launch, Launcher};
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
    pub fn start() -> io::Result<Self> {
        let stderr = sys::memory_file()?;
        sys::append_only(&stderr)?;
        Ok(Self {
            launcher: Launcher::start()?,
            stdin: sys::memory_file()?,
            stdout: Arc::new(tempfile::tempfile()?),
            stderr: Arc::new(stderr),
        })
    }

    pub fn run(&mut self, task: &Task, cancelled: &dyn Fn() -> bool) -> io::Result<Outcome> {
        task.input.write_over(&self.stdin)?;
        self.stdin.rewind()?;
        let mut command = task.program.command(task.limits);
        command.extend(task.arguments.iter().map(Into::into));
        let launch = Launch {
            command,
            env: task.program.env.clone(),
            folder: self.launcher.clean_scratch()?.into(),
            bounds: Bounds {
                // A little past the limit, so that a near miss shows its true time.
                cpu: task.limits.time.mul_f64(1.2) + Duration::from_millis(20),
                wall: task.limits.wall(),
                memory: task.limits.memory,
                stack: task.limits.stack_size(),
                file_size: task.limits.output + 1,
            },
        };
        let streams = [&self.stdin, &*self.stdout, &*self.stderr];
        let exit = self.launcher.run(launch, streams, cancelled)?;
        if sys::disk_is_full(&self.stdout) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let stdout = self.take_stdout()?;
        let stderr = task.program.with_users_paths(&self.take_stderr()?);
        let ending = exit.clone().map(|exit| exit.ending);
        let exit = exit.ok();
        Ok(Outcome {
            heap_exhausted: ending != Ok(Ending::Code(0))
                && (task.program.out_of_memory).is_some_and(|sign| stderr.contains(sign)),
            ending,
            cpu: exit.map_or(Duration::ZERO, |exit| exit.cpu),
            wall: exit.map_or(Duration::ZERO, |exit| exit.wall),
            peak_memory: exit.map_or(0, |exit| exit.peak_memory),
            stdout,
            stderr,
        })
    }

    fn take_stdout(&mut self) -> io::Result<Blob> {
        let output = Blob::from_file(&self.stdout)?;
        if matches!(output, Blob::File { .. }) {
            self.stdout = Arc::new(tempfile::tempfile()?);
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
