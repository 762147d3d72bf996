//! Talking through a pipe to a program that may have stopped listening.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::retry_on_intr;

use super::socket::wait_readable;

#[derive(Clone, Copy)]
pub enum Wish<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
}

/// The end to read, and the end to write.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// Waits until one of the wishes can be met without blocking, and says which can.
pub fn wait_for(wishes: &[Option<Wish>], longest: Duration) -> io::Result<Vec<bool>> {
    let watched = wishes.iter().flatten().map(|wish| match *wish {
        Wish::Read(descriptor) => PollFd::from_borrowed_fd(descriptor, PollFlags::IN),
        Wish::Write(descriptor) => PollFd::from_borrowed_fd(descriptor, PollFlags::OUT),
    });
    let mut watched: Vec<PollFd> = watched.collect();
    let timeout = Timespec::try_from(longest).ok();
    retry_on_intr(|| poll(&mut watched, timeout.as_ref()))?;
    let mut events = watched
        .iter()
        .map(|descriptor| !descriptor.revents().is_empty());
    Ok(wishes
        .iter()
        .map(|wish| wish.is_some() && events.next() == Some(true))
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
                wait_for(&[Some(Wish::Write(pipe.as_fd()))], longest)?;
            }
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}
