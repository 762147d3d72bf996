//! Linux, macOS and their like. Three kinds of process take part in a run:
//! - the harness, which holds the cases and results, and talks to its launchers (`connection`);
//! - one launcher for each worker: this binary started again, which stays small, starts
//!   programs, watches their limits, and cleans up if the harness dies (`supervisor`);
//! - the program, in a process group of its own (`process`), and in the sandbox (`linux/`).

pub mod background;
pub mod connection;
pub mod files;
pub mod pipes;
pub mod process;
mod processor;
pub mod signals;
mod socket;
mod supervisor;
pub mod terminal;

#[cfg_attr(
    any(not(target_os = "linux"), feature = "portable"),
    path = "portable.rs"
)]
#[cfg_attr(
    all(target_os = "linux", not(feature = "portable")),
    path = "linux/mod.rs"
)]
mod platform;

pub use platform::{
    Delegation, MEMORY_WATCH, anonymous_file, free_memory, give_name, memory_file,
    observer_obstacle, protections,
};
pub use processor::processor;
pub use supervisor::serve_if_launcher;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::process::{Resource, getrlimit, setrlimit};

/// Two readings of the same CPU time can be this far apart.
pub const CPU_STEP: Duration = Duration::ZERO;

/// Sets up the harness's own process.
pub fn prepare() {
    // A write past `ulimit -f` then fails as on a full disk, where it would kill the process.
    // Unlike an ignored signal, a handled one is not inherited by programs.
    _ = signal_hook::flag::register(libc::SIGXFSZ, Arc::<AtomicBool>::default());
    // A run holds a few open files for each worker and each build.
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(10_240);
    limit.current = limit.current.map(|current| current.max(wanted));
    _ = setrlimit(Resource::Nofile, limit);
}

/// The largest stack that this user may give a program. A Mac allows about 64 MB.
pub fn largest_stack() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}

/// Gives a new binary the largest stack. Here each run sets its own.
pub fn set_stack_size(_binary: &Path) -> io::Result<()> {
    Ok(())
}

/// A warning, if this system does not report what a program used.
pub fn missing_readings() -> Option<&'static str> {
    None
}

/// A program that does nothing.
pub fn idle_command() -> io::Result<Vec<OsString>> {
    Ok(["/bin/sh", "-c", ":"].map(Into::into).into())
}

/// What a compiler wrote, with the paths in it as this system spells them.
pub fn tool_text(bytes: Vec<u8>) -> Vec<u8> {
    bytes
}
