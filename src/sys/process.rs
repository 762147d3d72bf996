//! One program and everything that it starts: spawning, accounting and killing.

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setrlimit,
};

use super::platform;
use super::wire::{Bounds, Ending, Exit, Launch};

/// How long to wait for killed processes to go: one stuck in the kernel must not hang the run.
const LONGEST_DEATH: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    /// Resident bytes of the largest process.
    pub memory: u64,
}

pub(super) struct Process {
    leader: Pid,
    started: Instant,
    /// Time used by the processes reaped so far, and the highest peak seen in any.
    spent: Usage,
    has_children: bool,
}

impl Process {
    pub fn start(launch: &Launch, [stdin, stdout, stderr]: &[File; 3]) -> io::Result<Self> {
        let (program, arguments) = (launch.command.split_first())
            .ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .envs(launch.env.iter().map(|(name, value)| (name, value)))
            .current_dir(&launch.folder)
            .stdin(stdin.try_clone()?)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .process_group(0);
        let bounds = launch.bounds;
        // SAFETY: `confine` makes only system calls, and a launcher has no other thread
        // whose locks the forked child could inherit.
        unsafe { command.pre_exec(move || confine(&bounds)) };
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

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// What the program and its descendants have used so far.
    pub fn sample(&mut self) -> Usage {
        let live = platform::live_usage(self.leader);
        self.spent.memory = self.spent.memory.max(live.memory);
        Usage {
            cpu: self.spent.cpu + live.cpu,
            memory: self.spent.memory,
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

    /// Kills whatever is left of the program, and closes its account.
    pub fn finish(mut self, ending: Ending) -> Exit {
        let wall = self.age();
        self.kill_all();
        Exit {
            ending,
            cpu: self.spent.cpu,
            wall,
            peak_memory: self.spent.memory,
        }
    }

    fn kill_all(&mut self) {
        _ = kill_process_group(self.leader, Signal::KILL);
        let since = Instant::now();
        while self.has_children && since.elapsed() < LONGEST_DEATH {
            // Those that left the group come to the launcher as their parents die.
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

/// Runs in the child, between fork and exec. Whatever restricts a program is applied here.
fn confine(bounds: &Bounds) -> io::Result<()> {
    platform::die_with_parent()?;
    set_limit(Resource::Core, 0)?;
    set_limit(Resource::Fsize, bounds.file_size)?;
    set_limit(Resource::Stack, bounds.stack)?;
    // A backstop for systems where a running program's time cannot be watched.
    set_limit(Resource::Cpu, bounds.cpu.as_secs() + 1)
}

/// Sets the soft limit, as far as the hard one allows. Solutions often raise their own stack.
fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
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
