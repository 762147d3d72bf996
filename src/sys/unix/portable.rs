//! The counterpart of `linux/` for any Unix. Usage comes from `ps`, only the process group is
//! killed, and nothing guards files, the network or other processes.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, setpgid};

use crate::sys::Protections;
use crate::sys::launch::{Bounds, Exit};
use crate::sys::monitor::Usage;
use crate::sys::view::Paths;

pub(super) const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};
/// How often a running program's usage is looked at. Each look starts `ps`.
pub(super) const TICK: Duration = Duration::from_millis(50);
/// The same interval for a worker, which is mostly idle and whose usage decides no verdict.
pub(super) const WORKER_TICK: Duration = Duration::from_secs(1);
pub const MEMORY_WATCH: &str =
    "a solution's largest process is looked at every 50 ms, and its peak checked at exit";

pub fn memory_file(on_disk: impl FnOnce() -> io::Result<File>) -> io::Result<File> {
    on_disk()
}

pub fn free_memory() -> Option<u64> {
    None
}

pub fn protections() -> Protections {
    Protections {
        files: false,
        network: false,
        signals: false,
        survivors: false,
        means: "that takes Linux".to_owned(),
    }
}

pub fn observer_obstacle() -> Option<&'static str> {
    Some("that takes Linux")
}

/// Only Linux can give a name to a file that has none.
pub fn anonymous_file(_: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn give_name(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(super) fn adopt_orphans() {}

pub(super) fn die_with_parent() -> io::Result<()> {
    Ok(())
}

pub(super) fn prefer_for_oom_kill() {}

pub(super) fn own_children() -> Vec<Pid> {
    Vec::new()
}

/// Memory is not summed: `ps` counts a shared page once in each process, so a program that forks
/// would seem too large.
pub(super) fn live_usage(leader: Pid, _peak: u64, _streams: &[File; 3]) -> Usage {
    let mut total = Usage::default();
    for [_, kb, time] in group_of(leader) {
        total.processes += 1;
        total.memory = total.memory.max(kb.parse::<u64>().unwrap_or(0) << 10);
        total.cpu += clock_time(&time).unwrap_or_default();
    }
    total
}

pub(super) fn is_runnable(leader: Pid) -> bool {
    (group_of(leader).iter()).any(|[state, ..]| state.starts_with(['R', 'D', 'U']))
}

/// The state, resident kilobytes and CPU time of each process in the group.
fn group_of(leader: Pid) -> Vec<[String; 3]> {
    let mut ps = Command::new("/bin/ps");
    ps.args("-A -o pgid= -o stat= -o rss= -o time=".split(' '));
    let listing = ps.env("LC_ALL", "C").stdin(Stdio::null()).output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let group = leader.as_raw_nonzero().to_string();
    let member = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [own, state, kb, time] if own == group => Some([state, kb, time].map(str::to_owned)),
        _ => None,
    };
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(member)
        .collect()
}

/// `1:02.50` on a Mac, `00:01:02` elsewhere.
fn clock_time(text: &str) -> Option<Duration> {
    let add = |seconds: f64, part: &str| Some(seconds * 60.0 + part.parse::<f64>().ok()?);
    Duration::try_from_secs_f64(text.split(':').try_fold(0.0, add)?).ok()
}

/// On this platform, the sandbox only limits a program's processes and files.
pub(super) struct Sandbox;
pub(super) struct Restrictions;

impl Sandbox {
    pub fn enter(_is_observed: bool, _scratch: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn allow(&mut self, _slot: usize, _paths: Paths) {}

    pub fn restrictions(&self, _slot: Option<usize>) -> io::Result<Restrictions> {
        Ok(Restrictions)
    }

    pub fn observer(&self, _slot: Option<usize>, _leader: Pid) -> Option<Observer> {
        None
    }
}

impl Restrictions {
    pub fn apply(&self) -> io::Result<()> {
        Ok(setpgid(None, None)?)
    }
}

// None of these can exist here.
pub(super) enum Observer {}
pub(super) enum Cgroup {}
pub enum Delegation {}

impl Observer {
    pub fn answer(&mut self) {}

    pub fn report(self, _exit: &mut Exit) {
        match self {}
    }
}

impl AsFd for Observer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match *self {}
    }
}

impl Cgroup {
    pub fn join(_top: &Path, _scratch: &Path) -> Option<Self> {
        None
    }

    pub fn hold_to(&mut self, _bounds: &Bounds) -> io::Result<()> {
        match *self {}
    }

    pub fn ran_out(&mut self) -> bool {
        match *self {}
    }
}

impl Delegation {
    pub fn claim() -> Option<Self> {
        None
    }

    pub fn path(&self) -> &Path {
        match *self {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_of_time_are_read() {
        assert_eq!(clock_time("1:02.50"), Some(Duration::from_millis(62_500)));
        assert_eq!(clock_time("01:01:02"), Some(Duration::from_secs(3662)));
        assert_eq!(clock_time("-"), None);
    }
}
