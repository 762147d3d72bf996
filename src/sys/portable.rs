//! The twin of `linux.rs` for any Unix. Usage is known only once a program has ended, so the
//! kernel's CPU limit and the wall clock stop a runaway, and only its process group is killed.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use rustix::process::Pid;

use super::process::Usage;

pub(super) const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// A nameless temporary file.
pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub(super) fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(super) fn adopt_orphans() {}

pub(super) fn die_with_parent() -> io::Result<()> {
    Ok(())
}

pub(super) fn own_children() -> Vec<Pid> {
    Vec::new()
}

pub(super) fn live_usage(_leader: Pid) -> Usage {
    Usage::default()
}
