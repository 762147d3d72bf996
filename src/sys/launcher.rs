//! The harness's handle on one launcher process and its scratch folder.

use std::fs::{self, File};
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::platform;
use super::supervisor::{LAUNCHER_ARGUMENT, remove_tree};
use super::wire::{self, Exit, Launch, Reply, Request};

/// How long a cancelled program may go on before its launcher is told.
const CANCEL_POLL: Duration = Duration::from_millis(20);

pub struct Launcher {
    process: Child,
    socket: UnixStream,
    scratch: PathBuf,
    /// Private to this user, and removed by whichever of the two processes ends first.
    _home: TempDir,
}

impl Launcher {
    pub fn start() -> io::Result<Self> {
        let home = tempfile::Builder::new().prefix("crosscheck-").tempdir()?;
        let scratch = home.path().join("work");
        fs::create_dir(&scratch)?;
        let (socket, theirs) = UnixStream::pair()?;
        let process = Command::new(platform::own_program()?)
            .arg0("crosscheck")
            .arg(LAUNCHER_ARGUMENT)
            .arg(home.path())
            .env("TMPDIR", &scratch)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of the terminal's reach, so that it survives Ctrl-C to clean up.
            .process_group(0)
            .spawn()?;
        Ok(Self {
            process,
            socket,
            scratch,
            _home: home,
        })
    }

    /// The scratch folder, emptied of whatever the last program left in it.
    pub fn clean_scratch(&self) -> io::Result<&Path> {
        if !fs::read_dir(&self.scratch).is_ok_and(|mut entries| entries.next().is_none()) {
            remove_tree(&self.scratch);
            fs::create_dir(&self.scratch)?;
        }
        Ok(&self.scratch)
    }

    /// Runs a program to its end, with `streams` as its stdin, stdout and stderr.
    /// The inner error says why the program itself could not be started.
    pub fn run(
        &mut self,
        launch: Launch,
        streams: [&File; 3],
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Result<Exit, String>> {
        let descriptors = streams.map(AsFd::as_fd);
        wire::send(&self.socket, &Request::Start(launch), &descriptors)?;
        while wire::wait_readable([&self.socket], CANCEL_POLL)? == [false] {
            if cancelled() {
                wire::send(&self.socket, &Request::Cancel, &[])?;
                break;
            }
        }
        match wire::receive::<Reply>(&self.socket) {
            Ok((reply, _)) => Ok(reply),
            Err(_) => Err(io::Error::other("a launcher process was killed")),
        }
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
        _ = self.process.wait();
    }
}
