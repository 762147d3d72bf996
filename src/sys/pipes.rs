//! Talking through a pipe to a program that may have stopped listening.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::retry_on_intr;

use super::socket::wait_readable;

pub fn never_block(pipe: &File) -> io::Result<()> {
    Ok(fcntl_setfl(pipe, OFlags::NONBLOCK)?)
}

/// True too if the other end has closed.
pub fn is_readable_within(pipe: &File, longest: Duration) -> io::Result<bool> {
    Ok(wait_readable([pipe.as_fd()], longest)? == [true])
}

/// Writes to a pipe that never blocks, and gives up if it stays full for `longest`.
pub fn write_within(mut pipe: &File, mut bytes: &[u8], longest: Duration) -> io::Result<()> {
    let mut since = Instant::now();
    while !bytes.is_empty() {
        match pipe.write(bytes) {
            Ok(written) => (bytes, since) = (&bytes[written..], Instant::now()),
            Err(full) if full.kind() == io::ErrorKind::WouldBlock && since.elapsed() < longest => {
                let timeout = Timespec::try_from(longest).ok();
                retry_on_intr(|| poll(&mut [PollFd::new(pipe, PollFlags::OUT)], timeout.as_ref()))?;
            }
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}
