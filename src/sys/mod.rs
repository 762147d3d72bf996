//! Every `unsafe` block and raw system call, behind safe functions. No code outside this folder
//! names a type or a call that only one operating system has.
//!
//! Three kinds of process take part in a run:
//! - the harness, which holds the cases and results, and talks to its launchers (`launcher`);
//! - one launcher for each worker: this binary started again, which stays small, starts
//!   programs, watches their limits, and cleans up if the harness dies (`supervisor`);
//! - the program, in a process group of its own (`process`), and in the sandbox (`linux/`).

#![allow(unsafe_code)]

mod background;
mod environment;
mod files;
mod launcher;
mod messages;
mod monitor;
mod pipes;
mod process;
mod processor;
mod scratch;
mod signals;
mod socket;
mod supervisor;
mod terminal;
mod view;

#[cfg_attr(
    any(not(target_os = "linux"), feature = "portable"),
    path = "portable.rs"
)]
#[cfg_attr(
    all(target_os = "linux", not(feature = "portable")),
    path = "linux/mod.rs"
)]
mod platform;

pub use background::{background_job, start_in_background};
pub use files::{
    FileStamp, has_executable_bit, is_executable_file, link, link_to_descriptor, make_executable,
    open_without_blocking, os_str, owner_may_execute, read_at, read_exact_at, stdout_file,
    survive_file_size_limit, write_all_at,
};
pub use launcher::{Launcher, SandboxFault};
pub use messages::{Bounds, Confinement, Denial, Ending, Exit, Launch, ProgramState, Setup};
pub use monitor::{MOST_PROCESSES, MOST_THREADS};
pub use pipes::{Interest, is_readable_within, never_block, pipe, wait_for, write_within};
pub use platform::{
    Delegation, MEMORY_WATCH, anonymous_file, free_memory, give_name, memory_file,
    observer_obstacle, protections,
};
pub use processor::processor;
pub use scratch::{MOST_FILES, private_folder};
pub use signals::{describe_signal, interrupt_flag, is_memory_fault};
pub use supervisor::{is_launcher, serve_as_launcher};
pub use terminal::{Keyboard, terminal_pipe};
pub use view::View;

use std::fs::File;

use rustix::fs::{OFlags, fcntl_setfl};

/// What the sandbox can guard on this machine.
pub struct Protections {
    pub files: bool,
    pub network: bool,
    pub signals: bool,
    /// A process that leaves its group is found and killed.
    pub survivors: bool,
    /// Which kernel features provide this, or which are missing.
    pub means: String,
}

/// Whether the disk that holds `file` has no room left, which makes any output suspect.
pub fn disk_is_full(file: &File) -> bool {
    // A write can fail while a few blocks are still free.
    const NEXT_TO_NOTHING: u64 = 64 << 10;
    rustix::fs::fstatvfs(file).is_ok_and(|disk| {
        (disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < NEXT_TO_NOTHING)
            || (disk.f_files > 0 && disk.f_favail == 0)
    })
}

/// Sets whether every write to `file` lands at its end, even after it is emptied. A program that
/// was given the file may have changed that.
pub fn set_appending(file: &File, appends: bool) -> std::io::Result<()> {
    let flags = if appends {
        OFlags::APPEND
    } else {
        OFlags::empty()
    };
    Ok(fcntl_setfl(file, flags)?)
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
