//! Reads the terminal key by key, because its own line editing silently cuts long lines short.

use std::io;

use rustix::io::{ioctl_fionread, read, retry_on_intr};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr,
};

/// The most of a line that the terminal's own editing keeps.
const LONGEST_LINE: u64 = if cfg!(target_os = "linux") {
    4095
} else {
    1023
};

/// Stdin with no editing, echo or signals, until this is dropped.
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
