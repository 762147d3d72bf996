//! Starts this binary again for one job that nobody waits for, and that may outlive the command.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::{env, io, thread};

use super::platform;
use crate::sys::BACKGROUND_ARGUMENT;

const LOWEST_PRIORITY: i32 = 19;

pub fn start_in_background(job: &str) -> io::Result<()> {
    let mut process = Command::new(platform::own_program()?)
        .arg0("crosscheck")
        .args([BACKGROUND_ARGUMENT, job])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    // A command such as `watch` outlives it, and must not collect ended processes.
    thread::Builder::new().spawn(move || process.wait())?;
    Ok(())
}

/// The job, if this process was started for one. It then gets only the time that others leave.
pub fn background_job() -> Option<String> {
    let mut arguments = env::args_os().skip(1);
    (arguments.next()? == BACKGROUND_ARGUMENT).then_some(())?;
    _ = rustix::process::setpriority_process(None, LOWEST_PRIORITY);
    arguments.next()?.into_string().ok()
}
