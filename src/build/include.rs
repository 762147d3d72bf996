//! The `include` folders, in which C and C++ look for headers.
//!
//! The compiler lists the headers that it read, and the cache checks those. That misses a new
//! header that would now be found first, so the key holds the names of all that are there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::cache::KeyHasher;
use crate::text::show_path;

const MOST_ENTRIES: usize = 50_000;
const MOST_HEADERS: usize = 2000;
const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc"];
/// Files that come and go in a problem's folder, and that no source includes.
const NO_HEADERS: [&str; 3] = ["in", "out", "ans"];

pub(super) fn arguments(folders: &[PathBuf]) -> Vec<OsString> {
    (folders
        .iter()
        .flat_map(|folder| ["-I".into(), folder.into()]))
    .collect()
}

pub(super) fn add_to(key: &mut KeyHasher, folders: &[PathBuf]) {
    for entry in entries_in(folders) {
        key.add(entry.path().as_os_str().as_encoded_bytes());
    }
}

/// The headers that a source might find in these folders, up to a limit.
pub(super) fn headers_in(folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    entries_in(folders)
        .map(DirEntry::into_path)
        .filter(|path| is_header(path) && path.is_file())
        .take(MOST_HEADERS)
}

pub(super) fn is_header(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    HEADERS.iter().any(|kind| extension == *kind)
}

fn entries_in(folders: &[PathBuf]) -> impl Iterator<Item = DirEntry> {
    let may_matter = |entry: &DirEntry| {
        let extension = entry.path().extension().unwrap_or_default();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || NO_HEADERS.iter().any(|kind| extension == *kind))
    };
    folders.iter().flat_map(move |folder| {
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        (walk.into_iter().filter_entry(may_matter))
            .take(MOST_ENTRIES)
            .flatten()
    })
}

/// The compiler's message. If `testlib.h` is missing, advice on where to put it comes first.
pub(super) fn with_advice(said: String, source: &Path) -> String {
    let lacks = ["testlib.h: No such file", "'testlib.h' file not found"];
    if !lacks.iter().any(|words| said.contains(words)) {
        return said;
    }
    format!(
        "error: testlib.h was not found, and crosscheck has no copy; put it {} {}, \
         or name its folder in the settings: include = [\"FOLDER\"]\n{said}",
        if source.is_dir() { "in" } else { "beside" },
        show_path(source)
    )
}
