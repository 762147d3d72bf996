//! One program and everything that it starts: spawning, accounting and killing.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setpgid, setrlimit,
};

use super::platform::{self, Restrictions};
use crate::sys::environment::INHERITED_ENV;
use crate::sys::launch::{Bounds, Ending, Exit, Launch, StartFailure};
use crate::sys::monitor::Usage;

/// How long to wait for killed processes to go: one stuck in the kernel must not hang the run.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);
/// A forked child can return only an error number. This offset marks errors from before `exec`.
const FROM_SETUP: i32 = 1 << 16;
const MOST_OPEN_FILES: u64 = 1024;

pub struct Process {
    leader: Pid,
    started: Instant,
    /// Time used by the processes reaped so far, the highest peak, and the last joint memory.
    spent: Usage,
    has_children: bool,
}

impl Process {
    pub(super) fn start(
        launch: &Launch,
        scratch: &Path,
        streams: &[File; 3],
        channels: Vec<OwnedFd>,
        restrictions: Option<Restrictions>,
        in_cgroup: bool,
    ) -> Result<Self, StartFailure> {
        let spawn = || {
            let mut command = command_of(launch, scratch, streams)?;
            let bounds = launch.bounds;
            // These descriptors close when the command is dropped, so the harness sees the program
            // end.
            let channels: Vec<_> = channels.into_iter().zip(launch.channels.clone()).collect();
            let before_exec = move || {
                renumber(&channels)
                    .and_then(|()| confine(&bounds, restrictions.as_ref(), in_cgroup))
                    .map_err(|cause| {
                        io::Error::from_raw_os_error(FROM_SETUP | cause.raw_os_error().unwrap_or(0))
                    })
            };
            // SAFETY: a launcher has no other thread whose locks the forked child could inherit.
            unsafe { command.pre_exec(before_exec) };
            Self::spawn(&mut command)
        };
        spawn().map_err(|cause| match cause.raw_os_error() {
            Some(number) if number >= FROM_SETUP => {
                StartFailure::Sandbox(io::Error::from_raw_os_error(number - FROM_SETUP).to_string())
            }
            _ => StartFailure::Program(cause.to_string()),
        })
    }

    fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut attempts = 0;
        loop {
            let started = Instant::now();
            match command.spawn() {
                // Another fork of the harness can hold a just-written binary open for a moment.
                Err(busy) if busy.kind() == io::ErrorKind::ExecutableFileBusy && attempts < 100 => {
                    attempts += 1;
                    std::thread::sleep(Duration::from_millis(5));
                }
                spawned => {
                    return Ok(Self {
                        leader: Pid::from_child(&spawned?),
                        started,
                        spent: Usage::default(),
                        has_children: true,
                    });
                }
            }
        }
    }

    pub fn leader(&self) -> Pid {
        self.leader
    }

    /// Whether it is on a core, or waiting for one.
    pub fn is_runnable(&self) -> bool {
        platform::is_runnable(self.leader)
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// What the program and its descendants have used so far. `memory` is their peak.
    pub(in crate::sys) fn sample(&mut self, streams: &[File; 3]) -> Usage {
        let live = platform::live_usage(self.leader, self.spent.memory, streams);
        self.spent.note_memory(&live);
        Usage {
            cpu: self.spent.cpu + live.cpu,
            memory: self.spent.memory,
            ..live
        }
    }

    /// Reaps every child that has ended, and says how the program did if it is one of them.
    pub fn try_wait(&mut self) -> Option<Ending> {
        let mut ending = None;
        loop {
            let mut status = 0;
            // SAFETY: `rusage` is plain integers, for which all zeroes is a valid value.
            let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
            // SAFETY: both pointers are to live locals of the types that `wait4` writes.
            let pid = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) };
            if pid <= 0 {
                self.has_children = pid == 0;
                return ending;
            }
            self.spent.cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
            let peak = usage.ru_maxrss as u64 * platform::MAX_RSS_UNIT;
            self.spent.memory = self.spent.memory.max(peak);
            if pid == self.leader.as_raw_nonzero().get() {
                ending = Some(ending_of(status));
            }
        }
    }

    /// Kills whatever is left of the program, and returns its total usage.
    pub fn finish(mut self, ending: Ending) -> Exit {
        let wall = self.age();
        self.kill_all();
        Exit {
            ending,
            cpu: self.spent.cpu,
            wall,
            peak_memory: self.spent.memory,
            left_files: true,
            denial: None,
            sought: None,
        }
    }

    fn kill_all(&mut self) {
        _ = kill_process_group(self.leader, Signal::KILL);
        let since = Instant::now();
        while self.has_children && since.elapsed() < KILL_TIMEOUT {
            // A process that left the group becomes the launcher's child when its parent dies.
            for child in platform::own_children() {
                _ = kill_process(child, Signal::KILL);
            }
            std::thread::sleep(Duration::from_micros(200));
            self.try_wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.has_children {
            self.kill_all();
        }
    }
}

fn command_of(launch: &Launch, scratch: &Path, streams: &[File; 3]) -> io::Result<Command> {
    let (program, arguments) =
        (launch.command.split_first()).ok_or_else(|| io::Error::other("the command is empty"))?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env_clear()
        .envs(INHERITED_ENV.iter().map(|(name, value)| (name, value)))
        .env("TMPDIR", scratch)
        .envs(launch.env.iter().map(|(name, value)| (name, value)))
        .current_dir(launch.folder.as_ref().map_or(scratch, Path::new))
        .stdin(streams[0].try_clone()?)
        .stdout(streams[1].try_clone()?)
        .stderr(streams[2].try_clone()?);
    Ok(command)
}

fn renumber(channels: &[(OwnedFd, i32)]) -> io::Result<()> {
    for (channel, number) in channels {
        // SAFETY: the forked child is about to `exec`, and nothing in it uses the new number.
        if unsafe { libc::dup2(channel.as_raw_fd(), *number) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Runs in the child, between fork and exec. Whatever restricts a program is applied here.
fn confine(
    bounds: &Bounds,
    restrictions: Option<&Restrictions>,
    in_cgroup: bool,
) -> io::Result<()> {
    platform::die_with_parent()?;
    if in_cgroup {
        platform::prefer_for_oom_kill();
    }
    set_limit(Resource::Core, 0, None)?;
    // Solutions often raise their own stack, which the memory limit covers anyway.
    set_limit(Resource::Stack, bounds.stack, Some(u64::MAX))?;
    set_limit(Resource::Fsize, bounds.file_size, None)?;
    // This limit stops the program even if its launcher has died.
    let seconds = bounds.cpu.as_secs() + 1;
    set_limit(Resource::Cpu, seconds, Some(seconds + 1))?;
    match restrictions {
        Some(restrictions) => {
            set_limit(Resource::Nofile, MOST_OPEN_FILES, None)?;
            restrictions.apply()
        }
        None => Ok(setpgid(None, None)?),
    }
}

/// Sets a limit as far as the system allows. The program may raise it up to `ceiling`.
pub(super) fn set_limit(resource: Resource, wanted: u64, ceiling: Option<u64>) -> io::Result<()> {
    let allowed = getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let capped = |value: u64| Some(value.min(allowed)).filter(|&value| value != u64::MAX);
    let (current, maximum) = (capped(wanted), capped(ceiling.unwrap_or(wanted)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

fn ending_of(status: i32) -> Ending {
    if libc::WIFEXITED(status) {
        return Ending::Code(libc::WEXITSTATUS(status));
    }
    match libc::WTERMSIG(status) {
        libc::SIGXCPU => Ending::OutOfCpu,
        libc::SIGXFSZ => Ending::TooMuchOutput,
        signal => Ending::Signal(signal),
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}
