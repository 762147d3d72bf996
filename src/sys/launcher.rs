//! Starts one program at a time in a scratch folder, and stops it at its bounds.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::launch::{Exit, Launch, ProgramState, Setup, StartFailure};
use super::os::connection::Connection;
use super::view::View;
use super::{Interest, scratch, wait_for, when_free};

/// How long a cancelled program may go on before its launcher is told.
const CANCEL_POLL: Duration = Duration::from_millis(20);

/// The launcher could not enter the sandbox, or could not put a program in it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SandboxFault(String);

pub struct Launcher {
    connection: Connection,
    scratch: PathBuf,
    needs_emptying: bool,
    /// Whether files were put in the scratch folder for the next program.
    has_input_files: bool,
}

impl Launcher {
    pub fn start(setup: &Setup) -> io::Result<Self> {
        match Connection::open(setup)? {
            Ok((connection, scratch)) => Ok(Self {
                connection,
                scratch,
                needs_emptying: false,
                has_input_files: false,
            }),
            Err(StartFailure::Program(cause)) => Err(io::Error::other(cause)),
            Err(StartFailure::Sandbox(cause)) => Err(io::Error::other(SandboxFault(cause))),
        }
    }

    /// A file that goes away when it is closed.
    pub fn nameless_file(&mut self) -> io::Result<File> {
        self.empty_scratch()?;
        self.connection.nameless_file(&self.scratch)
    }

    /// The scratch folder, to put files in for the next program.
    pub fn scratch_for_input(&mut self) -> io::Result<&Path> {
        self.empty_scratch()?;
        self.has_input_files = true;
        Ok(&self.scratch)
    }

    /// The scratch folder, as the last program left it.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    fn empty_scratch(&mut self) -> io::Result<()> {
        if self.needs_emptying {
            when_free(|| scratch::empty(&self.scratch))?;
        }
        self.needs_emptying = false;
        Ok(())
    }

    /// Runs a program to its end in an empty scratch folder, with `streams` as its stdin, stdout
    /// and stderr. The inner error says why the program itself could not be started.
    pub fn run(
        &mut self,
        launch: Launch,
        view: Option<&View>,
        streams: [&File; 3],
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Result<Exit, String>> {
        self.begin(launch, view, &streams)?;
        self.finish(cancelled)
    }

    /// Starts a program with its three streams and then its channels.
    pub fn begin(
        &mut self,
        launch: Launch,
        view: Option<&View>,
        files: &[&File],
    ) -> io::Result<()> {
        self.empty_scratch()?;
        self.needs_emptying = std::mem::take(&mut self.has_input_files);
        self.connection.begin(launch, view, files)
    }

    /// Stops the program that `begin` started, unless it has ended.
    pub fn stop(&mut self) -> io::Result<Result<Exit, String>> {
        self.connection.cancel()?;
        self.finish(&|| false)
    }

    /// Waits for the program that `begin` started to end.
    pub fn finish(&mut self, cancelled: &dyn Fn() -> bool) -> io::Result<Result<Exit, String>> {
        while wait_for(&[Some(self.end())], CANCEL_POLL)? == [false] {
            if cancelled() {
                self.connection.cancel()?;
                break;
            }
        }
        let state = self.connection.wait_for_end()?;
        match self.take_in(state)? {
            ProgramState::Ended(exit) => Ok(exit),
            _ => Err(io::Error::other("a launcher spoke out of turn")),
        }
    }

    /// What the program that `begin` started is doing now.
    pub fn ask(&mut self) -> io::Result<ProgramState<String>> {
        let state = self.connection.ask()?;
        self.take_in(state)
    }

    /// Is ready when the program has ended.
    pub fn end(&self) -> Interest<'_> {
        self.connection.end()
    }

    fn take_in(&mut self, state: ProgramState<StartFailure>) -> io::Result<ProgramState<String>> {
        Ok(match state {
            ProgramState::Ended(Ok(exit)) => {
                self.needs_emptying = exit.left_files;
                ProgramState::Ended(Ok(exit))
            }
            ProgramState::Ended(Err(StartFailure::Program(cause))) => {
                ProgramState::Ended(Err(cause))
            }
            ProgramState::Ended(Err(StartFailure::Sandbox(cause))) => {
                return Err(io::Error::other(SandboxFault(cause)));
            }
            ProgramState::Busy => ProgramState::Busy,
            ProgramState::Waiting => ProgramState::Waiting,
        })
    }
}
