//! The harness's side of one launcher process.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::pipes::Interest;
use super::supervisor::{LAUNCHER_ARGUMENT, Request};
use super::{platform, socket};
use crate::sys::launch::{Confinement, Launch, ProgramState, Setup, StartFailure};
use crate::sys::{View, scratch};

/// How many views a launcher remembers.
const SLOTS: usize = 64;

pub struct Connection {
    process: Child,
    socket: UnixStream,
    confinement: Confinement,
    /// Private to this user, and removed by whichever of the two processes ends first.
    home: Option<PathBuf>,
    views: [Option<usize>; SLOTS],
}

impl Connection {
    /// Gives the scratch folder too.
    pub fn open(setup: &Setup) -> io::Result<Result<(Self, PathBuf), StartFailure>> {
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
        let mut connection = Self {
            process,
            socket,
            confinement: setup.confinement,
            home: None,
            views: [None; SLOTS],
        };
        socket::send(&connection.socket, setup, &[])?;
        let home: Result<OsString, StartFailure> = connection.receive()?;
        Ok(home.map(PathBuf::from).map(|home| {
            let scratch = home.join(scratch::NAME);
            connection.home = Some(home);
            (connection, scratch)
        }))
    }

    /// It lies in the scratch folder, so a sandboxed program can open it again as `/dev/stdout`.
    pub fn nameless_file(&self, scratch: &Path) -> io::Result<File> {
        tempfile::tempfile_in(scratch)
    }

    pub fn begin(
        &mut self,
        launch: Launch,
        view: Option<&View>,
        files: &[&File],
    ) -> io::Result<()> {
        let view = view.filter(|_| self.confinement != Confinement::None);
        let slot = view.map(|view| self.slot_of(view)).transpose()?;
        let descriptors: Vec<_> = files.iter().map(|file| file.as_fd()).collect();
        socket::send(&self.socket, &Request::Start(launch, slot), &descriptors)
    }

    pub fn cancel(&mut self) -> io::Result<()> {
        socket::send(&self.socket, &Request::Cancel, &[])
    }

    pub fn ask(&mut self) -> io::Result<ProgramState<StartFailure>> {
        socket::send(&self.socket, &Request::Ask, &[])?;
        self.receive()
    }

    pub fn wait_for_end(&mut self) -> io::Result<ProgramState<StartFailure>> {
        self.receive()
    }

    pub fn end(&self) -> Interest<'_> {
        Interest::read(&self.socket)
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

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
        _ = self.process.wait();
        if let Some(home) = &self.home {
            scratch::remove(home);
        }
    }
}
