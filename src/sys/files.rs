//! What only Unix can do with a path.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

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

pub fn is_executable_file(path: &Path) -> bool {
    path.is_file() && has_executable_bit(path)
}
