//! What Linux adds: a sandbox, cgroups, memory files, adoption of orphans, and `/proc`.

mod calls;
mod cgroup;
mod files;
mod observer;
mod sandbox;
mod usage;

pub use cgroup::Delegation;
pub use observer::observer_obstacle;
pub use sandbox::protections;
pub use usage::free_memory;

pub(super) use cgroup::Cgroup;
pub(super) use observer::Observer;
pub(super) use sandbox::{Restrictions, Sandbox};
pub(super) use usage::{is_runnable, live_usage, own_children};

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{AtFlags, CWD, MemfdFlags, Mode, OFlags, linkat, memfd_create, open};
use rustix::process::{Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

pub(super) const MAX_RSS_UNIT: u64 = 1024;
/// How often a running program's usage is looked at.
pub(super) const TICK: Duration = Duration::from_millis(10);
/// The same interval for a worker, which is mostly idle and whose usage decides no verdict.
pub(super) const WORKER_TICK: Duration = Duration::from_millis(50);
pub const MEMORY_WATCH: &str =
    "summed over a solution's processes every 10 ms, and its peak checked at exit";

/// A nameless file that never touches the disk, or else what `on_disk` gives.
pub fn memory_file(on_disk: impl FnOnce() -> io::Result<File>) -> io::Result<File> {
    memfd_create("crosscheck", MemfdFlags::CLOEXEC).map_or_else(|_| on_disk(), |fd| Ok(fd.into()))
}

/// A file on the file system of `folder`, which vanishes unless `give_name` is called.
pub fn anonymous_file(folder: &Path) -> io::Result<File> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    Ok(open(folder, flags, Mode::from_raw_mode(0o666))?.into())
}

/// Fails if the name is taken.
pub fn give_name(file: &File, path: &Path) -> io::Result<()> {
    let own = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, own, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

/// A path to the running binary that stays valid even if its file is replaced.
pub(super) fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub(super) fn adopt_orphans() {
    _ = set_child_subreaper(Some(getpid()));
}

pub(super) fn die_with_parent() -> io::Result<()> {
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// When the cgroup runs out of memory, the kernel must kill the program and not its launcher.
pub(super) fn prefer_for_oom_kill() {
    _ = fs::write("/proc/self/oom_score_adj", "1000");
}
