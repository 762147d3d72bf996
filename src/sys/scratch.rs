//! A program's private folder: how much is in it, and how it is emptied.

use std::fs;
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::os::files::{give_back_to_owner, may_hide_files, size_on_disk};

pub const MOST_FILES: u64 = 1000;
/// Its name inside a launcher's own folder.
pub(super) const NAME: &str = "work";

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

/// Keeps the folder itself where it can: the sandbox knows it by its identity, not its name.
pub(super) fn empty(folder: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(folder).is_ok_and(|found| found.is_dir()) {
        remove(folder);
        return fs::create_dir(folder);
    }
    give_back_to_owner(folder)?;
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
            _ = give_back_to_owner(folder);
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
