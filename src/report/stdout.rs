//! The only way to stdout. It remembers a write that failed, so that the command can fail too.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstream::AutoStream;

use crate::error::Error;
use crate::sys;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

pub fn has_stdout_failed() -> bool {
    HAS_FAILED.load(Relaxed)
}

/// Its styles are dropped where colour is off.
pub fn print_styled(text: &str) {
    print(|stdout| {
        let mut adapted = AutoStream::new(Vec::new(), AutoStream::choice(&io::stdout()));
        adapted.write_all(text.as_bytes())?;
        stdout.write_all(&adapted.into_inner())
    });
}

pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let _one_at_a_time = io::stdout().lock();
    let write = |file: Box<dyn Write>| {
        let mut stdout = BufWriter::new(file);
        write(&mut stdout).and_then(|()| stdout.flush())
    };
    // If the reader has closed the pipe, as `head` does, the exit code stays the same.
    if let Err(cause) = sys::open_stdout().and_then(write)
        && cause.kind() != io::ErrorKind::BrokenPipe
        && !HAS_FAILED.swap(true, Relaxed)
    {
        let error = Error::new(format!("cannot write to stdout: {cause}"))
            .help("check that the file it goes to can be written, and has room");
        _ = anstream::stderr().write_all(super::errors::render(&error).as_bytes());
    }
}

/// On one line.
pub(super) fn print_json(value: &impl serde::Serialize) {
    print(|stdout| {
        serde_json::to_writer(&mut *stdout, value)?;
        writeln!(stdout)
    });
}
