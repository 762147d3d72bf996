//! The places where a new header would change a build.
//!
//! A compiler lists the headers that it found, and not where it looked in vain. Those places are
//! recorded with the build too, so that a header which appears in one is noticed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// `read` is what the compiler listed, and `searched` the folders that it was told to look in.
pub(super) fn of(read: &[PathBuf], searched: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let (mut names, mut places) = (BTreeSet::new(), BTreeSet::new());
    for file in read {
        // The name that it was included by is one of the tails of its path.
        names.extend(
            (file.ancestors().skip(1)).flat_map(|top| file.strip_prefix(top).map(Path::to_owned)),
        );
        let text = fs::read(file).unwrap_or_default();
        for (name, is_quoted) in includes(&text) {
            // A name in quotes is first looked for beside the file that has it.
            if let Some(folder) = file.parent().filter(|_| is_quoted) {
                places.extend(place(folder, name.as_ref()));
            }
            names.insert(name.into());
        }
    }
    for folder in searched {
        places.extend(names.iter().filter_map(|name| place(folder, name)));
    }
    places
}

/// The file, or else the first folder on the way to it that is missing.
fn place(folder: &Path, name: &Path) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in name {
        if !path.is_dir() {
            return Some(path).filter(|path| !path.exists());
        }
        path.push(part);
    }
    Some(path).filter(|path| !path.is_dir())
}

/// The names after `#include` and `__has_include`, and whether each is in quotes.
fn includes(text: &[u8]) -> impl Iterator<Item = (&str, bool)> {
    const LONGEST: usize = 300;
    memchr::memmem::find_iter(text, "include").filter_map(|at| {
        let line = text[at..text.len().min(at + LONGEST)].split(|&byte| byte == b'\n');
        let rest = &str::from_utf8(line.into_iter().next()?).ok()?["include".len()..];
        let rest = (rest.trim_start_matches("_next")).trim_start_matches([' ', '\t', '(']);
        let (name, _) = rest.strip_prefix(['<', '"'])?.split_once(['>', '"'])?;
        Some((name, rest.starts_with('"')))
    })
}
