//! Lets the kernel enforce the memory limit, where crosscheck may make cgroups (version 2).

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::sys::launch::Bounds;
use crate::sys::monitor::MOST_THREADS;

const MOUNT: &str = "/sys/fs/cgroup";
const HARNESS: &str = "crosscheck";
/// Room for the launcher and the kernel's data, which count in the cgroup but not in the limit.
const SLACK: u64 = 32 << 20;

/// The cgroup that the harness was started in. It is put back as it was.
pub struct Delegation {
    top: PathBuf,
}

impl Delegation {
    /// Claims the cgroup only if no other process is in it. Moving to another would escape its
    /// limits.
    pub fn claim() -> Option<Self> {
        let places = fs::read_to_string("/proc/self/cgroup").ok()?;
        let top = Path::new(MOUNT).join(places.lines().find_map(|line| line.strip_prefix("0::/"))?);
        let read = |name: &str| fs::read_to_string(top.join(name)).ok();
        let has_memory = read("cgroup.controllers")?
            .split_whitespace()
            .any(|c| c == "memory");
        if !has_memory || read("cgroup.procs")?.trim() != std::process::id().to_string() {
            return None;
        }
        fs::create_dir(top.join(HARNESS)).ok()?;
        let delegation = Self { top };
        // A cgroup that divides its memory may hold no process of its own.
        enter(&delegation.top.join(HARNESS)).ok()?;
        delegation.control("+memory").ok()?;
        _ = delegation.control("+pids");
        Some(delegation)
    }

    pub fn path(&self) -> &Path {
        &self.top
    }

    fn control(&self, change: &str) -> io::Result<()> {
        fs::write(self.top.join("cgroup.subtree_control"), change)
    }
}

impl Drop for Delegation {
    fn drop(&mut self) {
        _ = self.control("-memory");
        _ = self.control("-pids");
        _ = enter(&self.top);
        for entry in fs::read_dir(&self.top).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(HARNESS) {
                // Processes are left here only if a launcher was killed.
                if entry.file_name() != HARNESS {
                    _ = fs::write(entry.path().join("cgroup.kill"), "1");
                }
                _ = fs::remove_dir(entry.path());
            }
        }
    }
}

/// Holds a launcher and so all that it starts: moving each program in would take milliseconds.
pub(in crate::sys) struct Cgroup {
    folder: PathBuf,
    /// Whether the kernel counts the files in the scratch folder as memory.
    has_files_in_memory: bool,
    limit: u64,
    kills: u64,
}

impl Cgroup {
    pub fn join(top: &Path, scratch: &Path) -> Option<Self> {
        let folder = top.join(format!("{HARNESS}-{}", std::process::id()));
        fs::create_dir(&folder).ok()?;
        let disk = rustix::fs::statfs(scratch);
        let cgroup = Self {
            folder,
            has_files_in_memory: disk
                .is_ok_and(|disk| disk.f_type as u32 == libc::TMPFS_MAGIC as u32),
            limit: 0,
            kills: 0,
        };
        enter(&cgroup.folder).ok()?;
        _ = cgroup.set("memory.swap.max", 0);
        _ = cgroup.set("pids.max", 2 * MOST_THREADS);
        Some(cgroup)
    }

    pub fn hold_to(&mut self, bounds: &Bounds) -> io::Result<()> {
        let mut limit = bounds.memory + SLACK;
        if self.has_files_in_memory {
            // Output must not count as memory, whether it is from this run or kept from an earlier
            // one.
            limit += 2 * bounds.file_size + self.count("memory.stat", "shmem ");
        }
        if std::mem::replace(&mut self.limit, limit) != limit {
            self.set("memory.max", limit)?;
        }
        Ok(())
    }

    /// Whether the kernel has killed a process for memory since the last call.
    pub fn ran_out(&mut self) -> bool {
        let kills = self.count("memory.events", "oom_kill ");
        std::mem::replace(&mut self.kills, kills) < kills
    }

    fn count(&self, file: &str, label: &str) -> u64 {
        let text = fs::read_to_string(self.folder.join(file)).unwrap_or_default();
        (text
            .lines()
            .find_map(|line| line.strip_prefix(label)?.parse().ok()))
        .unwrap_or(0)
    }

    fn set(&self, file: &str, value: u64) -> io::Result<()> {
        fs::write(self.folder.join(file), value.to_string())
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        _ = enter(&self.folder.with_file_name(HARNESS));
        _ = fs::remove_dir(&self.folder);
    }
}

fn enter(cgroup: &Path) -> io::Result<()> {
    fs::write(cgroup.join("cgroup.procs"), "0")
}
