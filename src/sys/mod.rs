//! Every `unsafe` block and raw system call, behind safe functions. No code outside this folder
//! names a type or a call that only one operating system has.
//!
//! `unix/` and `windows/` offer the same names. The files beside them are for both.

#![allow(unsafe_code)]

mod environment;
mod launch;
mod launcher;
mod monitor;
mod paths;
mod scratch;
mod view;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;

pub use launch::{Bounds, Confinement, Denial, Ending, Exit, Launch, ProgramState, Setup};
pub use launcher::{Launcher, SandboxFault};
pub use monitor::{MOST_PROCESSES, MOST_THREADS};
pub use os::background::{background_job, start_in_background};
pub use os::files::{
    NULL_DEVICE, ascii_path, disk_is_full, file_stamp, has_executable_bit, is_executable_file,
    link, link_to_descriptor, lock_of, make_executable, open_lock, open_users_lock,
    open_without_blocking, os_str, owner_may_execute, private_folder, read_at, read_exact_at,
    set_appending, when_free, write_all_at,
};
pub use os::pipes::{
    Incoming, Interest, Outgoing, is_readable_within, pipe_from_program, pipe_to_program, wait_for,
    wait_for_clients,
};
pub use os::signals::{describe_signal, interrupt_flag, is_memory_fault, name_signal};
pub use os::terminal::{Keyboard, open_stdout, terminal_pipe};
pub use os::{
    CPU_STEP, Delegation, MEMORY_WATCH, anonymous_file, free_memory, give_name, idle_command,
    largest_stack, memory_file, missing_readings, observer_obstacle, prepare, processor,
    protections, serve_if_launcher, set_stack_size, tool_text,
};
pub use paths::{RealPath, root_of, with_slashes};
pub use scratch::MOST_FILES;
pub use view::View;

const BACKGROUND_ARGUMENT: &str = "--in-background";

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

/// What shows that a file was written or replaced, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    /// Its number on its disk. The disk's own number is left out, since a restart can change it.
    pub number: u64,
    pub len: u64,
    /// Seconds and nanoseconds since 1970.
    pub modified: (i64, i64),
    /// The same for any change to the file. Unlike `modified`, no program can set it back.
    pub changed: (i64, i64),
}

/// A write can fail while a few blocks are still free.
const NEXT_TO_NOTHING: u64 = 64 << 10;
