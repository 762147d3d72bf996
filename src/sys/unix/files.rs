//! Operations on files and paths that differ between operating systems.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{OFlags, fcntl_setfl};
use tempfile::TempDir;

use crate::sys::{FileStamp, NEXT_TO_NOTHING};

pub const NULL_DEVICE: &str = "/dev/null";

pub fn file_stamp(path: &Path) -> Option<FileStamp> {
    path.metadata().ok().map(|file| FileStamp {
        number: file.ino(),
        len: file.len(),
        modified: (file.mtime(), file.mtime_nsec()),
        changed: (file.ctime(), file.ctime_nsec()),
    })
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

/// The form of a path that compilers can take. Here they take any.
pub fn ascii_path(path: &Path) -> PathBuf {
    path.to_owned()
}

/// What is locked to claim a folder.
pub fn lock_of(folder: &Path) -> PathBuf {
    folder.to_owned()
}

pub fn open_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Whether the disk that holds `file` has no room left, which makes any output suspect.
pub fn disk_is_full(file: &File) -> bool {
    rustix::fs::fstatvfs(file).is_ok_and(|disk| {
        (disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < NEXT_TO_NOTHING)
            || (disk.f_files > 0 && disk.f_favail == 0)
    })
}

/// Sets whether every write to `file` lands at its end, even after it is emptied. A program that
/// was given the file may have changed that.
pub fn set_appending(file: &File, appends: bool) -> io::Result<()> {
    let flags = if appends {
        OFlags::APPEND
    } else {
        OFlags::empty()
    };
    Ok(fcntl_setfl(file, flags)?)
}

/// A new temporary folder, which the machine's other users cannot look into.
pub fn private_folder() -> io::Result<TempDir> {
    let mode = fs::Permissions::from_mode(0o700);
    (tempfile::Builder::new()
        .prefix("crosscheck-")
        .permissions(mode))
    .tempdir()
}

/// The smaller of a file's length and its blocks. Holes in a sparse file take no room, and a file
/// system's rounding must not change a verdict.
pub fn size_on_disk(file: &fs::Metadata) -> u64 {
    file.len().min(file.blocks() * 512)
}

pub fn may_hide_files(path: &Path) -> bool {
    match fs::symlink_metadata(path) {
        Ok(folder) => folder.is_dir() && folder.mode() & 0o700 == 0o300,
        Err(cause) => cause.kind() == io::ErrorKind::InvalidFilename,
    }
}

/// Undoes what a program did to the folder's permissions.
pub fn give_back_to_owner(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Does something to a file that another program may be looking at. Here that is no obstacle.
pub fn when_free<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    action()
}

/// The same as `open_lock`, for one of the user's folders, beside which nothing may be left.
pub fn open_users_lock(folder: &Path) -> io::Result<File> {
    open_lock(folder)
}
