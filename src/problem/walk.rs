//! Lists the user's folders, skipping hidden files and link loops.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::sys::{RealPath, with_slashes};

pub(super) fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || ["__pycache__", "node_modules", "__MACOSX"]
            .iter()
            .any(|junk| name == *junk)
}

fn visible_in(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    (fs::read_dir(folder).into_iter().flatten().flatten()).filter(|e| !is_hidden(&e.file_name()))
}

pub(super) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    (visible_in(folder).map(|entry| entry.path())).filter(|path| path.is_file())
}

pub(super) fn subfolders(folder: &Path) -> BTreeSet<String> {
    (visible_in(folder).filter(|entry| entry.path().is_dir()))
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}

pub(super) fn walk(
    folder: &Path,
    foreign: &[PathBuf],
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let real_top = folder.real_path().unwrap_or_default();
    let mut followed = BTreeSet::new();
    let mut leads_on = move |link: &Path| {
        let Ok(target) = link.real_path() else {
            return true;
        };
        // Folders that all link to each other have a factorial number of paths.
        let is_chained = link
            .ancestors()
            .skip(1)
            .take_while(|above| *above != folder)
            .any(Path::is_symlink);
        // A link to a folder above would bring in other problems' files.
        !real_top.starts_with(&target) && (followed.insert(target) || !is_chained)
    };
    let walker = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name();
    walker.into_iter().filter_entry(move |entry| {
        let is_linked_folder = entry.path_is_symlink() && entry.file_type().is_dir();
        !is_hidden(entry.file_name())
            && !foreign.iter().any(|other| other == entry.path())
            && (!is_linked_folder || leads_on(entry.path()))
    })
}

/// Everything under `folder` that is not itself a folder, broken links included.
pub(super) fn files_under(folder: &Path, foreign: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walk(folder, foreign).filter(|_| folder.exists()) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            // The folder that a loop leads back to is already being listed.
            Err(fault) if fault.loop_ancestor().is_some() => {}
            Err(fault) => {
                let path = fault.path().unwrap_or(folder).to_owned();
                if !path.is_symlink() || path.exists() {
                    return Err(Error::io("read", &path, &fault.into()));
                }
                files.extend(
                    path.file_name()
                        .is_some_and(|n| !is_hidden(n))
                        .then_some(path),
                );
            }
        }
    }
    Ok(files)
}

/// The path under `folder`, as a name.
pub(super) fn name_under(folder: &Path, path: &Path) -> String {
    with_slashes(path.strip_prefix(folder).unwrap_or(path))
}
