//! What Linux adds: memory files, adoption of orphans, and live usage from `/proc`.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

use super::process::Usage;

pub(super) const MAX_RSS_UNIT: u64 = 1024;

/// A nameless file that never touches the disk.
pub fn memory_file() -> io::Result<File> {
    match memfd_create("crosscheck", MemfdFlags::CLOEXEC) {
        Ok(descriptor) => Ok(descriptor.into()),
        Err(_) => tempfile::tempfile(),
    }
}

/// Stays this very program even if its file is replaced during a run.
pub(super) fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub(super) fn adopt_orphans() {
    _ = set_child_subreaper(Some(getpid()));
}

pub(super) fn die_with_parent() -> io::Result<()> {
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

pub(super) fn own_children() -> Vec<Pid> {
    children(getpid())
}

/// The usage of every running descendant of the launcher.
pub(super) fn live_usage(leader: Pid) -> Usage {
    let mut total = Usage::default();
    let mut waiting = own_children();
    // Some kernels are built without the lists of children.
    if waiting.is_empty() {
        waiting.push(leader);
    }
    // Parents are read first, so a child that is reaped meanwhile is never counted twice.
    while let Some(pid) = waiting.pop() {
        if let Some(usage) = usage_of(pid) {
            total.cpu += usage.cpu;
            total.memory = total.memory.max(usage.memory);
            waiting.extend(children(pid));
        }
    }
    total
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()));
    let lists: String = (threads.into_iter().flatten().flatten())
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    (lists.split_whitespace())
        .filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
        .collect()
}

fn usage_of(pid: Pid) -> Option<Usage> {
    let stat = fs::read(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The name in brackets may hold anything. Fields are numbered as in proc_pid_stat(5).
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
    Some(Usage {
        cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
        memory: field(24)? * page_size() as u64,
    })
}
