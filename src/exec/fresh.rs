//! A new process for each input.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;
use std::time::Duration;

use super::files::{self, Probe};
use super::line_ends;
use super::task::{Outcome, Task};
use crate::blob::Blob;
use crate::sys::{self, Bounds, Ending, Exit, Launch, Launcher, Setup, View};
use crate::text::lossless;

/// Enough to reach back over a JVM's longest stack trace.
pub(super) const STDERR_TAIL: u64 = 64 << 10;

/// Streams are files, not pipes: nothing can deadlock, and `mmap` on stdin works.
pub(super) struct Fresh {
    pub launcher: Launcher,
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
        self.give_input_files(task)?;
        self.begin(task, bounds, task.program.view.as_ref(), [None; 3])?;
        let exit = self.launcher.finish(cancelled)?;
        let answer = files::answer_in(self.launcher.scratch(), task.program)?;
        let mut outcome = self.collect(task, exit)?;
        outcome.stdout = answer.unwrap_or(outcome.stdout);
        Ok(outcome)
    }

    pub fn give_input_files(&mut self, task: &Task) -> io::Result<()> {
        for name in files::input_names(task.program) {
            files::give(self.launcher.scratch_for_input()?, &name, task.input)?;
        }
        Ok(())
    }

    /// For a program whose stderr was a pipe: `collect` then finds these bytes there.
    pub fn set_stderr(&mut self, bytes: &[u8]) -> io::Result<()> {
        io::Write::write_all(&mut &*self.stderr, bytes)
    }

    /// Runs a program with its streams alone, until it ends or has plainly chosen stdin.
    pub fn probe(
        &mut self,
        task: &Task,
        bounds: Bounds,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Probe> {
        let everything = || View::new(["/".into()], &[]);
        let unconfined = task.program.view.is_none().then(everything);
        self.begin(
            task,
            bounds,
            task.program.view.as_ref().or(unconfined.as_ref()),
            [None; 3],
        )?;
        let has_read_stdin = || {
            (&self.stdin)
                .stream_position()
                .is_ok_and(|offset| offset > 0)
        };
        let exit = self.launcher.finish(&|| cancelled() || has_read_stdin())?;
        let probe = Probe {
            has_read_stdin: has_read_stdin(),
            sought: exit.as_ref().ok().and_then(|exit| exit.sought.clone()),
        };
        self.collect(task, exit).map(|_| probe)
    }

    /// Starts the program. Each of `pipes` that is given replaces its stdin, stdout or stderr.
    pub fn begin(
        &mut self,
        task: &Task,
        bounds: Bounds,
        view: Option<&View>,
        pipes: [Option<&File>; 3],
    ) -> io::Result<()> {
        let own = [&self.stdin, &*self.stdout];
        for (stream, appends) in [(own[0], false), (own[1], false), (&*self.stderr, true)] {
            sys::set_appending(stream, appends)?;
        }
        if pipes[0].is_none() {
            task.input.write_over(&self.stdin)?;
            (&self.stdin).rewind()?;
        }
        for (name, contents) in task.given {
            files::give(self.launcher.scratch_for_input()?, name, contents)?;
        }
        if let Some(own) = &task.program.working_files {
            own.link_into(self.launcher.scratch_for_input()?)?;
        }
        let mut command = task.program.command(task.limits);
        command.extend(task.arguments.iter().map(Into::into));
        let launch = Launch {
            command,
            env: task.program.env.clone(),
            folder: None,
            channels: Vec::new(),
            bounds,
        };
        let own = [own[0], own[1], &*self.stderr];
        let streams = [0, 1, 2].map(|at| pipes[at].unwrap_or(own[at]));
        self.launcher.begin(launch, view, &streams)
    }

    /// Gathers what a program that has ended left behind.
    pub fn collect(&mut self, task: &Task, exit: Result<Exit, String>) -> io::Result<Outcome> {
        if sys::disk_is_full(&self.stdout) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let wanted = task
            .wanted
            .iter()
            .map(|name| files::take(self.launcher.scratch(), name));
        let files = wanted.collect::<io::Result<_>>()?;
        let folder =
            (task.wanted_folder).map(|name| files::take_all(self.launcher.scratch(), name));
        let folder = folder.transpose()?.unwrap_or_default();
        let stdout = line_ends::of_program(task.program, self.take_stdout()?)?;
        let stderr = task.program.with_users_paths(&self.take_stderr()?);
        let ending = exit.clone().map(|exit| exit.ending);
        let exit = exit.as_ref().ok();
        Ok(Outcome {
            heap_exhausted: (task.program)
                .ran_out_of_memory(&stderr, ending != Ok(Ending::Code(0))),
            has_finding: ending.as_ref().is_ok_and(|ending| ending.is_crash())
                && task.program.found_fault(&stderr),
            ending,
            cpu: exit.map_or(Duration::ZERO, |exit| exit.cpu),
            wall: exit.map_or(Duration::ZERO, |exit| exit.wall),
            peak_memory: exit.map_or(0, |exit| exit.peak_memory),
            denial: exit.and_then(|exit| exit.denial.clone()),
            stdout,
            stderr,
            files,
            folder,
            talk: None,
            pass: None,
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
        Ok(lossless(&line_ends::plain(&tail)))
    }
}
