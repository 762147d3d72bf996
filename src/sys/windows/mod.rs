//! Windows. Each program runs in a Job Object (`job`), which a thread of the harness watches
//! (`connection`). The system kills the jobs if the harness dies. There is no sandbox.

pub mod background;
pub mod connection;
pub mod files;
mod job;
pub mod pipes;
pub mod process;
pub mod signals;
pub mod terminal;
mod tools;

pub use job::missing_readings;
pub use tools::{largest_stack, set_stack_size, tool_text};

use std::ffi::OsString;
use std::fs::File;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, io};

use windows_sys::Win32::Foundation::{
    HANDLE, HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, SetHandleInformation,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

use super::{Protections, RealPath};

pub const MEMORY_WATCH: &str =
    "the working sets of a solution's processes are summed every 15 ms, and checked at exit";

/// Windows counts CPU time in ticks of its timer.
pub const CPU_STEP: Duration = Duration::from_micros(15_625);

/// Sets up the harness's own process.
pub fn prepare() {
    // Programs inherit this, so a crash opens no window that waits for a click.
    // SAFETY: the call takes only flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    // A program that inherited our stdout would keep its reader waiting after we have ended.
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    let streams: [&dyn AsRawHandle; 3] = [&stdin, &stdout, &stderr];
    for stream in streams {
        // SAFETY: the call only changes a flag, and refuses a handle that is not open.
        unsafe { SetHandleInformation(stream.as_raw_handle(), HANDLE_FLAG_INHERIT, 0) };
    }
    // As on Unix, the current folder is then the start of its files' real paths.
    _ = Path::new(".").real_path().and_then(env::set_current_dir);
    terminal::allow_styles();
    tools::add_usual_folders_to_path();
}

/// A launcher is a thread here, so no process is one.
pub fn serve_if_launcher() -> Option<ExitCode> {
    None
}

pub fn idle_command() -> io::Result<Vec<OsString>> {
    Ok(vec![env::current_exe()?.into(), "--version".into()])
}

pub fn protections() -> Protections {
    Protections {
        files: false,
        network: false,
        signals: false,
        survivors: true,
        means: "Windows has only Job Objects".to_owned(),
    }
}

pub fn observer_obstacle() -> Option<&'static str> {
    Some("that takes Linux")
}

pub fn processor() -> Option<String> {
    env::var("PROCESSOR_IDENTIFIER").ok()
}

pub fn free_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..Default::default()
    };
    // SAFETY: the pointer is to a live value whose length is filled in.
    check(unsafe { GlobalMemoryStatusEx(&mut status) }).ok()?;
    Some(status.ullAvailPhys)
}

/// Windows keeps a temporary file in memory for as long as there is room.
pub fn memory_file(on_disk: impl FnOnce() -> io::Result<File>) -> io::Result<File> {
    on_disk()
}

pub fn anonymous_file(_: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn give_name(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Only Linux has cgroups.
pub enum Delegation {}

impl Delegation {
    pub fn claim() -> Option<Self> {
        None
    }

    pub fn path(&self) -> &Path {
        match *self {}
    }
}

/// For the calls that give zero when they fail.
fn check(result: i32) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// # Safety
/// `handle` is the result of a call that has just opened something, so nothing else owns it.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
