//! What the harness and a launcher say to each other, and how it crosses their socket.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A program to start. Its standard streams travel beside this, as descriptors.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<OsString>,
    /// Added to the launcher's own environment.
    pub env: Vec<(String, String)>,
    pub folder: OsString,
    pub bounds: Bounds,
}

/// The points at which a program is killed. Verdicts are decided elsewhere, from its usage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub file_size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Code(i32),
    Signal(i32),
    OutOfCpu,
    OutOfWall,
    OutOfMemory,
    TooMuchOutput,
    Cancelled,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Exit {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Start(Launch),
    Cancel,
}

/// An error means that the program never started, so it cannot be blamed.
pub(super) type Reply = Result<Exit, String>;

const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub(super) fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let frame = [&(body.len() as u32).to_le_bytes(), &body[..]].concat();
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let slices = [IoSlice::new(&frame)];
    let sent = retry_on_intr(|| sendmsg(socket, &slices, &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

pub(super) fn receive<T: DeserializeOwned>(
    mut socket: &UnixStream,
) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut slices = [IoSliceMut::new(&mut length)];
    let read = retry_on_intr(|| recvmsg(socket, &mut slices, &mut control, RecvFlags::empty()))?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            descriptors.extend(received);
        }
    }
    for descriptor in &descriptors {
        fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[read.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}

/// Waits until one of the sockets can be read or has closed, and says which.
pub(super) fn wait_readable<const N: usize>(
    sockets: [&UnixStream; N],
    longest: Duration,
) -> io::Result<[bool; N]> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut watched = sockets.map(|socket| PollFd::new(socket, PollFlags::IN));
    let timeout = Timespec::try_from(longest).ok();
    retry_on_intr(|| poll(&mut watched, timeout.as_ref()))?;
    Ok(watched.map(|socket| !socket.revents().is_empty()))
}
