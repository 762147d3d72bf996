//! Operations on files and paths that differ between operating systems.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What shows that a file was written or replaced, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    /// Its number on its disk. The disk's own number is left out, since a restart can change it.
    pub number: u64,
    pub len: u64,
    /// Seconds and nanoseconds since 1970.
    pub modified: (i64, i64),
    /// The same for any change to the file. Unlike `modified`, no program can set it back.
    pub changed: (i64, i64),
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self {
            number: file.ino(),
            len: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }
}

/// Reads at an offset, so that threads and processes can share the file.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// A name from a file's contents, or from a part of `OsStr::as_encoded_bytes`.
pub fn os_str(bytes: &[u8]) -> &OsStr {
    OsStr::from_bytes(bytes)
}

/// Opens it for reading. A named pipe would otherwise wait for a writer.
pub fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(path)
}

/// Makes `path` lead to `target`.
pub fn link(path: &Path, target: &Path) -> io::Result<()> {
    symlink(target, path)
}

/// Makes `path` lead to that descriptor of whichever process opens it.
pub fn link_to_descriptor(path: &Path, descriptor: i32) -> io::Result<()> {
    symlink(format!("/dev/fd/{descriptor}"), path)
}

/// Unlike `io::stdout()`, it reports every error, and keeps nothing back.
pub fn stdout_file() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Makes a write past `ulimit -f` fail as on a full disk, where it would kill the process.
/// Unlike an ignored signal, a handled one is not inherited by programs.
pub fn survive_file_size_limit() {
    _ = signal_hook::flag::register(libc::SIGXFSZ, Arc::<AtomicBool>::default());
}

pub fn has_executable_bit(path: &Path) -> bool {
    (path.metadata()).is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

pub fn owner_may_execute(file: &Metadata) -> bool {
    file.mode() & 0o100 != 0
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub fn is_executable_file(path: &Path) -> bool {
    path.is_file() && has_executable_bit(path)
}
