//! Reads and writes pipes without blocking, since the program at the other end may be stuck.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::retry_on_intr;

use super::socket::wait_readable;

/// A pipe, a socket or a launcher to wait for, and whether to read or write it.
#[derive(Clone, Copy)]
pub struct Interest<'a>(BorrowedFd<'a>, PollFlags);

impl<'a> Interest<'a> {
    pub fn read(source: &'a impl AsFd) -> Self {
        Self(source.as_fd(), PollFlags::IN)
    }

    pub fn write(sink: &'a impl AsFd) -> Self {
        Self(sink.as_fd(), PollFlags::OUT)
    }
}

/// The end to read, and the end to write.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// Waits until one of them is ready, and says which are.
pub fn wait_for(interests: &[Option<Interest>], longest: Duration) -> io::Result<Vec<bool>> {
    let watched = interests
        .iter()
        .flatten()
        .map(|it| PollFd::from_borrowed_fd(it.0, it.1));
    let mut watched: Vec<PollFd> = watched.collect();
    let timeout = Timespec::try_from(longest).ok();
    retry_on_intr(|| poll(&mut watched, timeout.as_ref()))?;
    let mut events = watched
        .iter()
        .map(|descriptor| !descriptor.revents().is_empty());
    Ok(interests
        .iter()
        .map(|interest| interest.is_some() && events.next() == Some(true))
        .collect())
}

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
                wait_for(&[Some(Interest::write(pipe))], longest)?;
            }
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}
