//! Starts this binary again for one job that nobody waits for, and that may outlive the command.

use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};
use std::{env, io};

use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, IDLE_PRIORITY_CLASS};

use super::process::SPAWNING;
use crate::sync::lock;
use crate::sys::BACKGROUND_ARGUMENT;

pub fn start_in_background(job: &str) -> io::Result<()> {
    let _alone = lock(&SPAWNING);
    Command::new(env::current_exe()?)
        .args([BACKGROUND_ARGUMENT, job])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        // With a hidden console of its own, Ctrl-C does not reach it.
        .creation_flags(CREATE_NO_WINDOW | IDLE_PRIORITY_CLASS)
        .spawn()
        .map(drop)
}

/// The job, if this process was started for one.
pub fn background_job() -> Option<String> {
    let mut arguments = env::args_os().skip(1);
    (arguments.next()? == BACKGROUND_ARGUMENT).then_some(())?;
    arguments.next()?.into_string().ok()
}
