//! A program's private folder: how much is in it, and how it is emptied.

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use tempfile::TempDir;
use walkdir::WalkDir;

pub const MOST_FILES: u64 = 1000;
/// Its name inside a launcher's own folder.
pub(super) const NAME: &str = "work";

/// A new temporary folder, which the machine's other users cannot look into.
pub fn private_folder() -> io::Result<TempDir> {
    let mode = fs::Permissions::from_mode(0o700);
    (tempfile::Builder::new()
        .prefix("crosscheck-")
        .permissions(mode))
    .tempdir()
}

#[derive(Default)]
pub(super) struct Contents {
    /// Counting stops soon after `MOST_FILES`.
    pub files: u64,
    pub bytes: u64,
}

pub(super) fn measure(folder: &Path) -> Contents {
    let mut contents = Contents::default();
    for entry in WalkDir::new(folder).min_depth(1) {
        match entry {
            Ok(entry) => {
                let file = fs::symlink_metadata(entry.path())
                    .ok()
                    .filter(fs::Metadata::is_file);
                contents.files += 1;
                contents.bytes += file.as_ref().map_or(0, size_on_disk);
            }
            // A folder that can be written but not listed could hide any amount of data.
            Err(fault) if fault.path().is_some_and(may_hide_files) => contents.files += MOST_FILES,
            Err(_) => {}
        }
        if contents.files > MOST_FILES {
            break;
        }
    }
    contents
}

/// The smaller of a file's length and its blocks. Holes in a sparse file take no room, and a file
/// system's rounding must not change a verdict.
pub(super) fn size_on_disk(file: &fs::Metadata) -> u64 {
    file.len().min(file.blocks() * 512)
}

fn may_hide_files(path: &Path) -> bool {
    match fs::symlink_metadata(path) {
        Ok(folder) => folder.is_dir() && folder.mode() & 0o700 == 0o300,
        Err(cause) => cause.kind() == io::ErrorKind::InvalidFilename,
    }
}

/// Keeps the folder itself where it can: the sandbox knows it by its identity, not its name.
pub(super) fn empty(folder: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(folder).is_ok_and(|found| found.is_dir()) {
        remove(folder);
        return fs::create_dir(folder);
    }
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        remove(&entry?.path());
    }
    match fs::read_dir(folder)?.next() {
        Some(_) => Err(io::ErrorKind::DirectoryNotEmpty.into()),
        None => Ok(()),
    }
}

/// Removes a file or a tree, even if a program made parts of it read-only.
pub(super) fn remove(path: &Path) {
    fn unlock(folder: &Path) {
        if fs::symlink_metadata(folder).is_ok_and(|entry| entry.is_dir()) {
            _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                unlock(&entry.path());
            }
        }
    }
    if fs::remove_file(path).is_err() && fs::remove_dir_all(path).is_err() {
        unlock(path);
        _ = fs::remove_dir_all(path);
    }
}
