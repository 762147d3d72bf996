//! The counterpart of `unix/pipes.rs`. Only a named pipe can be waited for, so each has a name.

use std::cell::UnsafeCell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::windows::io::{AsRawHandle, AsRawSocket, BorrowedHandle, OwnedHandle};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{process, ptr, thread};

use windows_sys::Win32::Foundation::{ERROR_IO_PENDING, HANDLE, WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::Networking::WinSock::{POLLRDNORM, WSAPOLLFD, WSAPoll};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND,
    ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PeekNamedPipe,
};
use windows_sys::Win32::System::Threading::{
    CreateEventW, WaitForMultipleObjects, WaitForSingleObject,
};

use super::files::wide;
use super::{check, own};

const CAPACITY: usize = 64 << 10;

/// The harness's end of a pipe, which has at most one read or write under way.
struct End {
    pipe: OwnedHandle,
    /// Set unless one is under way.
    is_idle: OwnedHandle,
    /// The system writes to this meanwhile, so it must not move.
    state: Box<UnsafeCell<OVERLAPPED>>,
}

// SAFETY: the pointers in `OVERLAPPED` are a handle and nothing, and any thread may use those.
unsafe impl Send for End {}

impl End {
    /// Gives the program's end too.
    fn open(access: u32) -> io::Result<(Self, File)> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let number = MADE.fetch_add(1, Relaxed);
        let name = format!(r"\\.\pipe\crosscheck-{}-{number}", process::id());
        let (wide_name, size) = (wide(name.as_ref()), CAPACITY as u32);
        let flags = access | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let (mode, usual) = (PIPE_REJECT_REMOTE_CLIENTS, ptr::null());
        // SAFETY: the name ends in a zero, and the handle is new.
        let pipe = unsafe {
            own(CreateNamedPipeW(
                wide_name.as_ptr(),
                flags,
                mode,
                1,
                size,
                size,
                0,
                usual,
            ))
        }?;
        // SAFETY: both pointers may be null, and the handle is new.
        let is_idle = unsafe { own(CreateEventW(usual, 1, 1, ptr::null())) }?;
        let is_incoming = access == PIPE_ACCESS_INBOUND;
        let theirs = (File::options().read(!is_incoming).write(is_incoming)).open(name)?;
        let state = Box::new(UnsafeCell::new(OVERLAPPED {
            hEvent: is_idle.as_raw_handle(),
            ..Default::default()
        }));
        Ok((
            Self {
                pipe,
                is_idle,
                state,
            },
            theirs,
        ))
    }

    /// # Safety
    /// Nothing else is under way, and `buffer` stays as it is until `finish` has returned.
    unsafe fn begin_read(&self, buffer: &mut [u8]) -> io::Result<()> {
        let (pipe, size) = (self.pipe.as_raw_handle(), buffer.len().min(CAPACITY) as u32);
        // SAFETY: the caller keeps the buffer, and `self` keeps the state.
        has_begun(unsafe {
            ReadFile(
                pipe,
                buffer.as_mut_ptr(),
                size,
                ptr::null_mut(),
                self.state.get(),
            )
        })
    }

    /// Waits for what is under way, and gives its number of bytes.
    fn finish(&self) -> io::Result<usize> {
        let (pipe, mut count) = (self.pipe.as_raw_handle(), 0);
        // SAFETY: the state is that of this pipe's last operation.
        check(unsafe { GetOverlappedResult(pipe, self.state.get(), &mut count, 1) })?;
        Ok(count as usize)
    }
}

fn has_begun(result: i32) -> io::Result<()> {
    match check(result) {
        Err(cause) if cause.raw_os_error() == Some(ERROR_IO_PENDING as i32) => Ok(()),
        other => other,
    }
}

pub struct Incoming(End);

impl Incoming {
    /// True too if the other end has closed.
    fn has_bytes(&self) -> bool {
        let (pipe, mut waiting, none) = (self.0.pipe.as_raw_handle(), 0, ptr::null_mut());
        // SAFETY: with no buffer, the call writes only the count.
        let peeked = unsafe { PeekNamedPipe(pipe, ptr::null_mut(), 0, none, &mut waiting, none) };
        peeked == 0 || waiting > 0
    }

    fn stop_reading(&self) {
        // SAFETY: the state is that of this pipe's last operation.
        unsafe { CancelIoEx(self.0.pipe.as_raw_handle(), self.0.state.get()) };
        _ = self.0.finish();
    }
}

impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: every read is finished before its function returns.
        match unsafe { self.0.begin_read(buffer) }.and_then(|()| self.0.finish()) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(0),
            // A write of no bytes is not the end.
            Ok(0) if !buffer.is_empty() => self.read(buffer),
            read => read,
        }
    }
}

/// It is `None` only while it is dropped.
pub struct Outgoing(Option<Writer>);

struct Writer {
    end: End,
    /// The bytes of the last write, until that is known to be over.
    sent: Vec<u8>,
}

impl Writer {
    fn is_busy(&self) -> bool {
        !self.sent.is_empty() && !is_set(self.end.is_idle.as_raw_handle())
    }

    fn finish(&mut self) -> io::Result<()> {
        let finished = (!self.sent.is_empty()).then(|| self.end.finish());
        self.sent.clear();
        finished.transpose().map(drop)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        _ = self.finish();
    }
}

impl Write for Outgoing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let writer = self.0.as_mut().filter(|writer| !writer.is_busy());
        let writer = writer.ok_or(io::ErrorKind::WouldBlock)?;
        writer.finish()?;
        if bytes.is_empty() {
            return Ok(0);
        }
        let Writer { end, sent } = writer;
        sent.extend(&bytes[..bytes.len().min(CAPACITY)]);
        let (pipe, size) = (end.pipe.as_raw_handle(), sent.len() as u32);
        // SAFETY: the last write is over, and `sent` stays as it is until this one is.
        let begun =
            unsafe { WriteFile(pipe, sent.as_ptr(), size, ptr::null_mut(), end.state.get()) };
        has_begun(begun).inspect_err(|_| sent.clear())?;
        Ok(sent.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Outgoing {
    /// The last bytes must still arrive, which takes until the program reads them or ends.
    fn drop(&mut self) {
        if let Some(writer) = self.0.take().filter(Writer::is_busy) {
            _ = thread::Builder::new().spawn(|| drop(writer));
        }
    }
}

pub fn pipe_from_program() -> io::Result<(Incoming, File)> {
    End::open(PIPE_ACCESS_INBOUND).map(|(end, theirs)| (Incoming(end), theirs))
}

pub fn pipe_to_program() -> io::Result<(Outgoing, File)> {
    let (end, theirs) = End::open(PIPE_ACCESS_OUTBOUND)?;
    let sent = Vec::new();
    Ok((Outgoing(Some(Writer { end, sent })), theirs))
}

#[derive(Clone, Copy)]
pub struct Interest<'a>(Awaited<'a>);

#[derive(Clone, Copy)]
enum Awaited<'a> {
    Bytes(&'a Incoming),
    Handle(BorrowedHandle<'a>),
    Nothing,
}

impl<'a> Interest<'a> {
    pub fn read(source: &'a Incoming) -> Self {
        Self(Awaited::Bytes(source))
    }

    pub fn write(sink: &'a Outgoing) -> Self {
        let writer = sink.0.as_ref().filter(|writer| writer.is_busy());
        Self::handle(writer.map(|it| &it.end.is_idle))
    }

    /// With no handle, it is ready at once.
    pub(super) fn handle(of: Option<&'a impl std::os::windows::io::AsHandle>) -> Self {
        Self(of.map_or(Awaited::Nothing, |it| Awaited::Handle(it.as_handle())))
    }

    fn is_ready(&self) -> bool {
        match self.0 {
            Awaited::Bytes(source) => source.has_bytes(),
            Awaited::Handle(handle) => is_set(handle.as_raw_handle()),
            Awaited::Nothing => true,
        }
    }
}

pub fn wait_for(interests: &[Option<Interest>], longest: Duration) -> io::Result<Vec<bool>> {
    let (mut handles, mut reading, mut must_wait) = (Vec::new(), Vec::new(), true);
    for interest in interests.iter().flatten() {
        match interest.0 {
            // A read of no bytes ends when there are some, and takes none of them.
            // SAFETY: there is no buffer to keep, and the read is stopped below.
            Awaited::Bytes(source) if unsafe { source.0.begin_read(&mut []) }.is_ok() => {
                handles.push(source.0.is_idle.as_raw_handle());
                reading.push(source);
            }
            Awaited::Handle(handle) => handles.push(handle.as_raw_handle()),
            _ => must_wait = false,
        }
    }
    let (count, millis) = (handles.len() as u32, millis(longest));
    let waited = (must_wait && count > 0).then(|| {
        // SAFETY: the list has that many handles, and all are open.
        let woken = unsafe { WaitForMultipleObjects(count, handles.as_ptr(), 0, millis) };
        check((woken != WAIT_FAILED).into())
    });
    reading.into_iter().for_each(Incoming::stop_reading);
    waited.transpose()?;
    let is_ready = |it: &Option<Interest>| it.as_ref().is_some_and(Interest::is_ready);
    Ok(interests.iter().map(is_ready).collect())
}

pub fn is_readable_within(pipe: &Incoming, longest: Duration) -> io::Result<bool> {
    Ok(wait_for(&[Some(Interest::read(pipe))], longest)? == [true])
}

pub fn wait_for_clients<'a>(
    listeners: &'a [TcpListener],
    clients: impl Iterator<Item = &'a TcpStream>,
    longest: Duration,
) -> io::Result<()> {
    let sockets = (listeners.iter().map(AsRawSocket::as_raw_socket))
        .chain(clients.map(AsRawSocket::as_raw_socket));
    let mut watched = Vec::from_iter(sockets.map(|socket| WSAPOLLFD {
        fd: socket as usize,
        events: POLLRDNORM,
        revents: 0,
    }));
    let (count, millis) = (watched.len() as u32, millis(longest) as i32);
    // SAFETY: the list has that many sockets.
    check((unsafe { WSAPoll(watched.as_mut_ptr(), count, millis) } >= 0).into())
}

fn is_set(handle: HANDLE) -> bool {
    // SAFETY: the call takes only a handle, and does not wait.
    unsafe { WaitForSingleObject(handle, 0) == WAIT_OBJECT_0 }
}

fn millis(time: Duration) -> u32 {
    time.as_millis().min(i32::MAX as u128) as u32
}
