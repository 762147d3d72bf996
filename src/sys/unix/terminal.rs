//! Terminals: the user's, and one to give to a program.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionread, read, retry_on_intr};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr,
};

use super::socket::wait_readable;

/// The most of a line that the terminal's own editing keeps.
const LONGEST_LINE: u64 = if cfg!(target_os = "linux") {
    4095
} else {
    1023
};

/// Unlike `io::stdout()`, it reports every error, and keeps nothing back.
pub fn open_stdout() -> io::Result<Box<dyn Write>> {
    let copy = io::stdout().as_fd().try_clone_to_owned()?;
    Ok(Box::new(File::from(copy)))
}

/// The end to read, and the end to write. A program that writes to it sends each line at once,
/// where it would fill a buffer first for a pipe.
pub fn terminal_pipe() -> io::Result<(File, File)> {
    let reader = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    fcntl_setfd(&reader, FdFlags::CLOEXEC)?;
    grantpt(&reader)?;
    unlockpt(&reader)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let writer = rustix::fs::open(ptsname(&reader, Vec::new())?, flags, Mode::empty())?;
    let mut raw = tcgetattr(&writer)?;
    raw.make_raw();
    tcsetattr(&writer, OptionalActions::Now, &raw)?;
    Ok((reader.into(), writer.into()))
}

/// Stdin with no editing, echo or signals, until this is dropped. The terminal's own line editing
/// silently cuts long lines short.
pub struct Keyboard {
    before: Termios,
}

impl Keyboard {
    pub fn take() -> io::Result<Self> {
        let before = tcgetattr(io::stdin())?;
        let mut raw = before.clone();
        raw.local_modes -=
            LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG | LocalModes::IEXTEN;
        raw.input_modes -= InputModes::ICRNL | InputModes::IXON;
        raw.special_codes[SpecialCodeIndex::VMIN] = 1;
        raw.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        let keyboard = Self { before };
        if ioctl_fionread(io::stdin())? >= LONGEST_LINE {
            let why = "text was pasted before the prompt, and may have been cut short";
            return Err(io::Error::other(why));
        }
        Ok(keyboard)
    }

    pub fn has_keys(&self) -> io::Result<bool> {
        Ok(wait_readable([io::stdin().as_fd()], Duration::ZERO)? == [true])
    }

    /// Waits for some keys. Returns none once the terminal has closed.
    pub fn keys(&self) -> io::Result<Vec<u8>> {
        let mut keys = [0; 4096];
        let count = retry_on_intr(|| read(io::stdin(), &mut keys))?;
        Ok(keys[..count].to_vec())
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        // What is left of a paste must not reach the shell.
        _ = tcsetattr(io::stdin(), OptionalActions::Flush, &self.before);
    }
}
