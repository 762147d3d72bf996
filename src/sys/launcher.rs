//! The harness's handle on one launcher process and its scratch folder.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::messages::{Confinement, Exit, Launch, ProgramState, Request, Setup, StartFailure};
use super::supervisor::LAUNCHER_ARGUMENT;
use super::view::View;
use super::{platform, scratch, socket};

/// How long a cancelled program may go on before its launcher is told.
const CANCEL_POLL: Duration = Duration::from_millis(20);
/// How many views a launcher remembers.
const SLOTS: usize = 64;

/// The launcher could not enter the sandbox, or could not put a program in it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SandboxFault(String);

pub struct Launcher {
    process: Child,
    socket: UnixStream,
    confinement: Confinement,
    /// Private to this user, and removed by whichever of the two processes ends first.
    home: Option<PathBuf>,
    scratch: PathBuf,
    needs_emptying: bool,
    /// Whether files were put in the scratch folder for the next program.
    has_input_files: bool,
    views: [Option<usize>; SLOTS],
}

impl Launcher {
    pub fn start(setup: &Setup) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let process = Command::new(platform::own_program()?)
            .arg0("crosscheck")
            .arg(LAUNCHER_ARGUMENT)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A process group of its own lets the launcher survive Ctrl-C and clean up.
            .process_group(0)
            .spawn()?;
        let mut launcher = Self {
            process,
            socket,
            confinement: setup.confinement,
            home: None,
            scratch: PathBuf::new(),
            needs_emptying: false,
            has_input_files: false,
            views: [None; SLOTS],
        };
        socket::send(&launcher.socket, setup, &[])?;
        let home = match launcher.receive::<Result<OsString, StartFailure>>()? {
            Ok(home) => PathBuf::from(home),
            Err(StartFailure::Program(cause)) => return Err(io::Error::other(cause)),
            Err(StartFailure::Sandbox(cause)) => return Err(io::Error::other(SandboxFault(cause))),
        };
        launcher.scratch = home.join(scratch::NAME);
        launcher.home = Some(home);
        Ok(launcher)
    }

    /// A file with no name, which a sandboxed program can open again as `/dev/stdout`.
    pub fn nameless_file(&mut self) -> io::Result<File> {
        self.empty_scratch()?;
        tempfile::tempfile_in(&self.scratch)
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
            scratch::empty(&self.scratch)?;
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
        let view = view.filter(|_| self.confinement != Confinement::None);
        let slot = view.map(|view| self.slot_of(view)).transpose()?;
        let descriptors: Vec<_> = files.iter().map(|file| file.as_fd()).collect();
        socket::send(&self.socket, &Request::Start(launch, slot), &descriptors)
    }

    /// Stops the program that `begin` started, unless it has ended.
    pub fn stop(&mut self) -> io::Result<Result<Exit, String>> {
        socket::send(&self.socket, &Request::Cancel, &[])?;
        self.finish(&|| false)
    }

    /// Waits for the program that `begin` started to end.
    pub fn finish(&mut self, cancelled: &dyn Fn() -> bool) -> io::Result<Result<Exit, String>> {
        while socket::wait_readable([self.socket.as_fd()], CANCEL_POLL)? == [false] {
            if cancelled() {
                socket::send(&self.socket, &Request::Cancel, &[])?;
                break;
            }
        }
        match self.receive_state()? {
            ProgramState::Ended(exit) => Ok(exit),
            _ => Err(io::Error::other("a launcher spoke out of turn")),
        }
    }

    /// What the program that `begin` started is doing now.
    pub fn ask(&mut self) -> io::Result<ProgramState<String>> {
        socket::send(&self.socket, &Request::Ask, &[])?;
        self.receive_state()
    }

    fn receive_state(&mut self) -> io::Result<ProgramState<String>> {
        Ok(match self.receive()? {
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

    /// The slot in which the launcher has the view.
    fn slot_of(&mut self, view: &View) -> io::Result<usize> {
        let slot = view.id % SLOTS;
        if self.views[slot].replace(view.id) != Some(view.id) {
            let request = Request::Allow(slot, view.paths.clone());
            socket::send(&self.socket, &request, &[])?;
        }
        Ok(slot)
    }

    fn receive<T: serde::de::DeserializeOwned>(&self) -> io::Result<T> {
        match socket::receive(&self.socket) {
            Ok((reply, _)) => Ok(reply),
            Err(_) => Err(io::Error::other("a launcher process was killed")),
        }
    }
}

/// Becomes readable when the program has ended.
impl AsFd for Launcher {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
        _ = self.process.wait();
        if let Some(home) = &self.home {
            scratch::remove(home);
        }
    }
}
