//! Reads and writes pipes without blocking, since the program at the other end may be stuck.

use std::fs::File;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::retry_on_intr;

use super::socket::wait_readable;

/// The harness's end of a pipe that a program writes to.
pub type Incoming = File;
/// The harness's end of a pipe that a program reads. A write to it never blocks.
pub type Outgoing = File;

/// Something to wait for.
#[derive(Clone, Copy)]
pub struct Interest<'a>(BorrowedFd<'a>, PollFlags);

impl<'a> Interest<'a> {
    pub fn read(source: &'a impl AsFd) -> Self {
        Self(source.as_fd(), PollFlags::IN)
    }

    pub fn write(sink: &'a Outgoing) -> Self {
        Self(sink.as_fd(), PollFlags::OUT)
    }
}

/// The harness's end, and the program's.
pub fn pipe_from_program() -> io::Result<(Incoming, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// The harness's end, and the program's.
pub fn pipe_to_program() -> io::Result<(Outgoing, File)> {
    let (reader, writer) = pipe_from_program()?;
    fcntl_setfl(&writer, OFlags::NONBLOCK)?;
    Ok((writer, reader))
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

/// True too if the other end has closed.
pub fn is_readable_within(pipe: &Incoming, longest: Duration) -> io::Result<bool> {
    Ok(wait_readable([pipe.as_fd()], longest)? == [true])
}

/// Waits until a new client has come, or a known one has sent something.
pub fn wait_for_clients<'a>(
    listeners: &'a [TcpListener],
    clients: impl Iterator<Item = &'a TcpStream>,
    longest: Duration,
) -> io::Result<()> {
    let sockets = (listeners.iter().map(Interest::read)).chain(clients.map(Interest::read));
    wait_for(&Vec::from_iter(sockets.map(Some)), longest).map(drop)
}
