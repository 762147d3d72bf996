//! The launcher process: starts one program at a time and stops it at its bounds.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::files::private_folder;
use super::platform::{self, Cgroup, Observer, Sandbox};
use super::process::Process;
use super::socket;
use crate::sys::launch::{Confinement, Ending, Exit, Launch, ProgramState, Setup, StartFailure};
use crate::sys::monitor::Monitor;
use crate::sys::scratch;
use crate::sys::view::Paths;

pub(super) const LAUNCHER_ARGUMENT: &str = "--be-launcher";

/// What the harness says to a launcher, after its `Setup`.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Keeps a list of readable paths in a slot, for later starts.
    Allow(usize, Paths),
    Start(Launch, Option<usize>),
    /// Asks whether the program is busy. The reply is a `ProgramState`.
    Ask,
    Cancel,
}

/// If this process was started as a launcher, serves the harness on stdin until that hangs up.
pub fn serve_if_launcher() -> Option<ExitCode> {
    (std::env::args_os().nth(1)? == LAUNCHER_ARGUMENT)
        .then(|| serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve() -> io::Result<()> {
    let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (setup, _) = socket::receive::<Setup>(&harness)?;
    let supervisor = Supervisor::new(&setup, &harness);
    let home = (supervisor.as_ref()).map(|ready| OsString::from(ready.home.path()));
    socket::send(&harness, &home, &[])?;
    if let Ok(mut supervisor) = supervisor {
        while supervisor.serve_one().is_ok() {}
        scratch::remove(supervisor.home.path());
    }
    Ok(())
}

struct Supervisor<'a> {
    harness: &'a UnixStream,
    /// Becomes readable when a child ends.
    child_ended: UnixStream,
    /// The launcher makes this folder, since the harness could be killed before it passed on the
    /// name.
    home: TempDir,
    scratch: PathBuf,
    cgroup: Option<Cgroup>,
    sandbox: Option<Sandbox>,
}

impl<'a> Supervisor<'a> {
    fn new(setup: &Setup, harness: &'a UnixStream) -> Result<Self, StartFailure> {
        let prepare = || -> io::Result<_> {
            let (child_ended, notifier) = UnixStream::pair()?;
            signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
            platform::adopt_orphans();
            let home = private_folder()?;
            let scratch = home.path().canonicalize()?.join(scratch::NAME);
            fs::create_dir(&scratch)?;
            Ok((child_ended, home, scratch))
        };
        let (child_ended, home, scratch) =
            prepare().map_err(|cause| StartFailure::Program(cause.to_string()))?;
        let cgroup = (setup.cgroup.as_ref()).and_then(|top| Cgroup::join(Path::new(top), &scratch));
        let sandbox = (setup.confinement != Confinement::None)
            .then(|| Sandbox::enter(setup.confinement == Confinement::Observed, &scratch))
            .transpose()
            .map_err(|cause| StartFailure::Sandbox(cause.to_string()))?;
        Ok(Self {
            harness,
            child_ended,
            home,
            scratch,
            cgroup,
            sandbox,
        })
    }

    fn serve_one(&mut self) -> io::Result<()> {
        match socket::receive(self.harness)? {
            // The program ended by itself before this request arrived.
            (Request::Cancel | Request::Ask, _) => Ok(()),
            (Request::Allow(slot, paths), _) => {
                if let Some(sandbox) = &mut self.sandbox {
                    sandbox.allow(slot, paths);
                }
                Ok(())
            }
            (Request::Start(launch, slot), mut descriptors) => {
                let channels = descriptors.split_off(descriptors.len().min(3));
                let mut streams = <[OwnedFd; 3]>::try_from(descriptors)
                    .map_err(|_| io::Error::other("expected three streams"))?
                    .map(File::from);
                let reply = self.run(&launch, slot, &mut streams, channels);
                socket::send(self.harness, &ProgramState::Ended(reply), &[])
            }
        }
    }

    fn run(
        &mut self,
        launch: &Launch,
        slot: Option<usize>,
        streams: &mut [File; 3],
        channels: Vec<OwnedFd>,
    ) -> Result<Exit, StartFailure> {
        let own_fault = |cause: io::Error| StartFailure::Sandbox(cause.to_string());
        let sandbox = self.sandbox.as_ref();
        let restrictions = sandbox.map(|sandbox| sandbox.restrictions(slot));
        let restrictions = restrictions.transpose().map_err(own_fault)?;
        if let Some(cgroup) = &mut self.cgroup {
            cgroup.hold_to(&launch.bounds).map_err(own_fault)?;
        }
        let in_cgroup = self.cgroup.is_some();
        let process = Process::start(
            launch,
            &self.scratch,
            streams,
            channels,
            restrictions,
            in_cgroup,
        )?;
        // While the launcher holds a copy of the pipe, nobody sees the program close it. So the
        // copy is replaced with one of stdin.
        if streams[1]
            .metadata()
            .is_ok_and(|it| it.file_type().is_fifo())
        {
            streams[1] = streams[0].try_clone().map_err(own_fault)?;
        }
        let mut observer = sandbox.and_then(|sandbox| sandbox.observer(slot, process.leader()));
        let monitor = Monitor::new(&launch.bounds, streams, &self.scratch, sandbox.is_some());
        let tick = if launch.channels.is_empty() {
            platform::TICK
        } else {
            platform::WORKER_TICK
        };
        let mut exit = (self.supervise(process, monitor, tick, observer.as_mut()))
            .map_err(|cause| StartFailure::Program(cause.to_string()))?;
        if let Some(observer) = observer {
            observer.report(&mut exit);
        }
        if self.cgroup.as_mut().is_some_and(Cgroup::ran_out) {
            exit.ending = Ending::OutOfMemory;
            exit.peak_memory = exit.peak_memory.max(launch.bounds.memory);
        }
        Ok(exit)
    }

    fn supervise(
        &self,
        mut process: Process,
        mut monitor: Monitor,
        tick: Duration,
        mut observer: Option<&mut Observer>,
    ) -> io::Result<Exit> {
        let mut next_look = tick;
        let ending = loop {
            let pause = next_look.saturating_sub(process.age());
            let (harness, child_ended) = (self.harness.as_fd(), self.child_ended.as_fd());
            let calls = observer.as_ref().map_or(child_ended, |o| o.as_fd());
            let [addressed, ended, called] =
                socket::wait_readable([harness, child_ended, calls], pause)?;
            if let Some(observer) = observer.as_mut().filter(|_| called) {
                observer.answer();
            }
            if ended {
                _ = (&self.child_ended).read(&mut [0; 256])?;
            }
            if let Some(ending) = process.try_wait() {
                break ending;
            }
            if addressed {
                let Ok((Request::Ask, _)) = socket::receive(self.harness) else {
                    break Ending::Cancelled;
                };
                let state: ProgramState<StartFailure> = if process.is_runnable() {
                    ProgramState::Busy
                } else {
                    ProgramState::Waiting
                };
                socket::send(self.harness, &state, &[])?;
            }
            if process.age() >= next_look {
                match monitor.exceeded_bound(&mut process)? {
                    // A program that has just ended looks the same as one that sleeps.
                    Some(Ending::OutOfWall) => {
                        break process.try_wait().unwrap_or(Ending::OutOfWall);
                    }
                    Some(ending) => break ending,
                    None => {}
                }
                next_look = process.age() + tick;
            }
        };
        Ok(monitor.finish(process.finish(ending)))
    }
}
