//! The launcher process: starts one program at a time and stops it at its bounds.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::platform;
use super::process::Process;
use super::wire::{self, Bounds, Ending, Exit, Request};

pub(super) const LAUNCHER_ARGUMENT: &str = "--be-launcher";

/// How often a running program's usage is looked at.
const TICK: Duration = Duration::from_millis(10);
const STDERR_MOST: u64 = 4 << 20;
const STDERR_KEPT: u64 = 64 << 10;

pub fn is_launcher() -> bool {
    std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == LAUNCHER_ARGUMENT)
}

/// Serves the harness on stdin until it hangs up, or dies.
pub fn serve_as_launcher() -> ExitCode {
    let Ok(supervisor) = Supervisor::new() else {
        return ExitCode::FAILURE;
    };
    while supervisor.serve_one().is_ok() {}
    if let Some(home) = std::env::args_os().nth(2) {
        remove_tree(Path::new(&home));
    }
    ExitCode::SUCCESS
}

struct Supervisor {
    harness: UnixStream,
    /// Becomes readable when a child ends.
    child_ended: UnixStream,
}

impl Supervisor {
    fn new() -> io::Result<Self> {
        let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        // Fails unless a harness started us, so a typed command never removes a folder.
        harness.peer_addr()?;
        let (child_ended, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
        platform::adopt_orphans();
        Ok(Self {
            harness,
            child_ended,
        })
    }

    fn serve_one(&self) -> io::Result<()> {
        // A cancellation that arrives here lost the race with the program's own end.
        let (Request::Start(launch), descriptors) = wire::receive(&self.harness)? else {
            return Ok(());
        };
        let streams = <[OwnedFd; 3]>::try_from(descriptors)
            .map_err(|_| io::Error::other("expected three streams"))?
            .map(File::from);
        let reply = Process::start(&launch, &streams)
            .and_then(|process| self.supervise(process, &launch.bounds, &streams))
            .map_err(|cause| cause.to_string());
        wire::send(&self.harness, &reply, &[])
    }

    fn supervise(
        &self,
        mut process: Process,
        bounds: &Bounds,
        [_, stdout, stderr]: &[File; 3],
    ) -> io::Result<Exit> {
        let mut next_look = TICK;
        loop {
            let pause = next_look.saturating_sub(process.age());
            let [cancelled, ended] =
                wire::wait_readable([&self.harness, &self.child_ended], pause)?;
            if ended {
                _ = (&self.child_ended).read(&mut [0; 256])?;
            }
            if let Some(ending) = process.try_wait() {
                return Ok(process.finish(ending));
            }
            if cancelled {
                return Ok(process.finish(Ending::Cancelled));
            }
            if process.age() < next_look {
                continue;
            }
            next_look = process.age() + TICK;
            keep_only_the_tail(stderr)?;
            if let Some(ending) = passed_bound(&mut process, bounds, stdout)? {
                return Ok(process.finish(ending));
            }
        }
    }
}

fn passed_bound(
    process: &mut Process,
    bounds: &Bounds,
    stdout: &File,
) -> io::Result<Option<Ending>> {
    let usage = process.sample();
    // Java and Python outlive the kernel's own signal for a file that is too large.
    Ok(if stdout.metadata()?.len() >= bounds.file_size {
        Some(Ending::TooMuchOutput)
    } else if usage.memory > bounds.memory {
        Some(Ending::OutOfMemory)
    } else if usage.cpu > bounds.cpu {
        Some(Ending::OutOfCpu)
    } else if process.age() > bounds.wall {
        Some(Ending::OutOfWall)
    } else {
        None
    })
}

/// Any amount of stderr is harmless, so it must never reach the limit on file size.
fn keep_only_the_tail(stderr: &File) -> io::Result<()> {
    let len = stderr.metadata()?.len();
    if len > STDERR_MOST {
        let mut tail = vec![0; STDERR_KEPT as usize];
        let read = stderr.read_at(&mut tail, len - STDERR_KEPT)?;
        stderr.set_len(0)?;
        stderr.write_all_at(&tail[..read], 0)?;
    }
    Ok(())
}

/// Removes a scratch folder, even if a program made parts of it read-only.
pub(super) fn remove_tree(path: &Path) {
    fn unlock(folder: &Path) {
        if fs::symlink_metadata(folder).is_ok_and(|entry| entry.is_dir()) {
            _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                unlock(&entry.path());
            }
        }
    }
    if fs::remove_dir_all(path).is_err() {
        unlock(path);
        _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
    }
}
