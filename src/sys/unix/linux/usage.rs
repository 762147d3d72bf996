//! What a launcher's descendants are using, from `/proc`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::sys::monitor::MOST_PROCESSES;
use crate::sys::monitor::Usage;
use crate::sys::os::files::size_on_disk;

pub(in crate::sys) fn own_children() -> Vec<Pid> {
    children(getpid())
}

/// Summing the memory of all processes is slow, so it is done only if it could exceed `peak`.
pub(in crate::sys) fn live_usage(leader: Pid, peak: u64, streams: &[File; 3]) -> Usage {
    let mut total = Usage::default();
    let mut waiting = own_children();
    // Some kernels are built without the lists of children.
    if waiting.is_empty() {
        waiting.push(leader);
    }
    let (mut running, mut resident) = (Vec::new(), 0);
    // Parents are read first, so a child that is reaped meanwhile is never counted twice.
    while let Some(pid) = waiting.pop() {
        if let Some(usage) = usage_of(pid) {
            total.cpu += usage.cpu;
            total.memory = total.memory.max(usage.memory);
            total.threads += usage.threads;
            resident += usage.memory;
            running.push(pid);
            waiting.extend(children(pid));
        }
        // A fork bomb grows faster than it can be read.
        total.processes = (running.len() + waiting.len()) as u64;
        if total.processes > MOST_PROCESSES * 4 {
            return total;
        }
    }
    if running.len() > 1 && resident > peak {
        total.joint_memory = running
            .iter()
            .filter_map(|&pid| proportional_memory(pid))
            .sum();
    }
    total.nameless_bytes = nameless_bytes(&running, streams);
    total
}

/// Whether any of the program's threads is on a core, or waiting for one or for the disk.
pub(in crate::sys) fn is_runnable(leader: Pid) -> bool {
    let mut waiting = own_children();
    waiting.push(leader);
    while let Some(pid) = waiting.pop() {
        let threads = fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero()));
        let is_running = |thread: fs::DirEntry| {
            let stat = fs::read(thread.path().join("stat")).unwrap_or_default();
            let after_name = stat.rsplit(|&byte| byte == b')').next();
            after_name.is_some_and(|fields| fields.starts_with(b" R") || fields.starts_with(b" D"))
        };
        if threads.into_iter().flatten().flatten().any(is_running) {
            return true;
        }
        waiting.extend(children(pid));
    }
    false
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
    let threads = field(20)?;
    let memory = match field(24)? * page_size() as u64 {
        // A main thread that has ended shows no memory, though the others go on.
        0 if threads > 1 => resident_in_threads(pid),
        memory => memory,
    };
    Some(Usage {
        cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
        memory,
        threads,
        ..Usage::default()
    })
}

fn resident_in_threads(pid: Pid) -> u64 {
    let threads = fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero()));
    (threads.into_iter().flatten().flatten())
        .find_map(|thread| size_in(thread.path().join("status"), "VmRSS:"))
        .unwrap_or(0)
}

/// Resident bytes, with each shared page divided among those who share it.
fn proportional_memory(pid: Pid) -> Option<u64> {
    size_in(
        format!("/proc/{}/smaps_rollup", pid.as_raw_nonzero()),
        "Pss:",
    )
}

/// Bytes that programs could use now without swapping.
pub fn free_memory() -> Option<u64> {
    size_in("/proc/meminfo", "MemAvailable:")
}

/// Reads a line such as `Pss:   120 kB`.
pub(super) fn size_in(file: impl AsRef<std::path::Path>, label: &str) -> Option<u64> {
    let text = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&text);
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

fn nameless_bytes(running: &[Pid], streams: &[File; 3]) -> u64 {
    let tables = (running.iter()).map(|pid| format!("/proc/{}/fd", pid.as_raw_nonzero()));
    let mut held: BTreeMap<(u64, u64), u64> = (tables.flat_map(fs::read_dir).flatten().flatten())
        .filter_map(|descriptor| fs::metadata(descriptor.path()).ok())
        .filter(|file| file.is_file() && file.nlink() == 0)
        .map(|file| ((file.dev(), file.ino()), size_on_disk(&file)))
        .collect();
    for stream in streams.iter().flat_map(File::metadata) {
        held.remove(&(stream.dev(), stream.ino()));
    }
    held.values().sum()
}
