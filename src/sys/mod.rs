//! Every `unsafe` block and raw system call, behind safe functions.
//!
//! Three kinds of process take part in a run:
//! - the harness, which holds the cases and results, and talks to its launchers (`launcher`);
//! - one launcher for each worker: this binary started again, which stays small, starts
//!   programs, watches their limits, and cleans up if the harness dies (`supervisor`);
//! - the program, in a process group of its own (`process`).

#![allow(unsafe_code)]

mod launcher;
mod process;
mod signals;
mod supervisor;
mod wire;

#[cfg_attr(
    any(not(target_os = "linux"), feature = "portable"),
    path = "portable.rs"
)]
#[cfg_attr(all(target_os = "linux", not(feature = "portable")), path = "linux.rs")]
mod platform;

pub use launcher::Launcher;
pub use platform::memory_file;
pub use signals::{describe_signal, interrupt_flag};
pub use supervisor::{is_launcher, serve_as_launcher};
pub use wire::{Bounds, Ending, Launch};

use std::fs::File;

/// Whether the disk that holds `file` has no room left, which makes any output suspect.
pub fn disk_is_full(file: &File) -> bool {
    rustix::fs::fstatvfs(file).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail == 0)
}

/// Makes every write to `file` land at its end, even after it is emptied.
pub fn append_only(file: &File) -> std::io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(file, rustix::fs::OFlags::APPEND)?)
}

/// Lifts the soft limit on open files: a run holds a few for each worker and each build.
pub fn allow_many_files() {
    use rustix::process::{Resource, getrlimit, setrlimit};
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(10_240);
    limit.current = limit.current.map(|current| current.max(wanted));
    _ = setrlimit(Resource::Nofile, limit);
}

/// The largest stack that this user may give a program. A Mac allows about 64 MB.
pub fn largest_stack() -> u64 {
    use rustix::process::{Resource, getrlimit};
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}
