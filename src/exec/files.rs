//! Finds out which files a solution uses in place of its streams, and gives it those.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;
use walkdir::WalkDir;

use super::line_ends::plain_blob;
use crate::blob::Blob;
use crate::build::{FileUse, Program};
use crate::results::named_files::{answers, could_be_input, is_private, within_folder};
use crate::sync::lock;
use crate::sys;
use crate::sys::RealPath;

/// A source with none of these opens no file, and need not be tried.
const SIGNS: [&str; 9] = [
    "open", "Open", "File", "fstream", "fs::", "Path", ".in", ".IN", ".txt",
];
const MOST_GUESSES: usize = 20;
const MOST_TAKEN: usize = 1000;

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["']([\w./-]{1,60})["']"#).expect("a valid pattern"));
/// The end of a string that is filled in: `f"{name}.in"`, `"%s.in"` or `` `${name}.in` ``.
static FILLED_IN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\}|%s)(\.[\w.]{1,20})["'`]"#).expect("a valid pattern"));

/// What a program did on its trial, when it had nothing but its streams.
pub(super) struct Probe {
    pub has_read_stdin: bool,
    /// The files that it looked for in vain. `None` where that cannot be observed.
    pub sought: Option<Vec<String>>,
}

pub(super) fn may_open_files(source: &str) -> bool {
    SIGNS.iter().any(|sign| source.contains(sign))
}

/// The names under which it is to get its input.
pub(super) fn inputs_of(probe: Probe, source: &str) -> Vec<String> {
    let Some(sought) = probe.sought else {
        return if probe.has_read_stdin {
            Vec::new()
        } else {
            guessed(source)
        };
    };
    let has_read_stdin =
        probe.has_read_stdin || sought.iter().any(|name| name.starts_with("/dev/"));
    let names = sought.iter().filter_map(|name| within_folder(name));
    // A private file that it can do without is for its author's machine alone.
    let mut needed =
        names.filter(|name| could_be_input(name) && !(has_read_stdin && is_private(name)));
    Vec::from_iter(needed.next())
}

/// From its strings alone: `"a.in"`, or `"a"` where `".in"` is there to be added.
fn guessed(source: &str) -> Vec<String> {
    let is_code = |line: &&str| {
        !["//", "# "]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let literals = (source.lines().filter(is_code)).flat_map(|line| {
        LITERAL
            .captures_iter(line)
            .chain(FILLED_IN.captures_iter(line))
    });
    let literals: Vec<&str> = literals
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect();
    if literals.contains(&"/dev/stdin") {
        return Vec::new();
    }
    let endings = literals
        .iter()
        .filter(|word| word.starts_with(".in") || word.starts_with(".IN"));
    let stems = || {
        literals
            .iter()
            .filter(|word| word.len() > 1 && !word.contains(['.', '/']))
    };
    let built = endings.flat_map(|ending| stems().map(move |stem| format!("{stem}{ending}")));
    let names = literals.iter().map(|&word| word.to_owned()).chain(built);
    let mut names: Vec<String> = names
        .filter_map(|name| within_folder(&name))
        .filter(|name| could_be_input(name))
        .collect();
    names.sort();
    names.dedup();
    names.truncate(MOST_GUESSES);
    names
}

/// Every name under which the program gets its input.
pub(super) fn input_names(program: &Program) -> Vec<String> {
    program.files.as_ref().map_or(Vec::new(), |files| {
        let files = lock(files);
        let mut names = files.opened.clone().unwrap_or_default();
        names.extend(
            files
                .stated
                .input
                .clone()
                .filter(|name| !names.contains(name)),
        );
        names
    })
}

/// The file in `folder` that holds the program's answer, if its answer is in a file.
pub(super) fn answer_in(folder: &Path, program: &Program) -> io::Result<Option<Blob>> {
    let Some(files) = &program.files else {
        return Ok(None);
    };
    let FileUse {
        stated,
        opened,
        written,
        ..
    } = &mut *lock(files);
    let Some(opened) = opened else {
        return Ok(None);
    };
    if let Some(name) = &stated.output
        && let Some(answer) = take(folder, name)?
    {
        *written = Some(name.clone());
        return Ok(Some(answer));
    }
    for input in opened.clone() {
        let beside = Path::new(&input).parent().unwrap_or(Path::new(""));
        let listed = fs::read_dir(folder.join(beside))
            .into_iter()
            .flatten()
            .flatten();
        let names = listed.map(|entry| sys::with_slashes(&beside.join(entry.file_name())));
        if let Some(name) = names
            .filter(|name| !opened.contains(name) && answers(&input, name))
            .min()
            && let Some(answer) = take(folder, &name)?
        {
            (*opened, *written) = (vec![input], Some(name));
            return Ok(Some(answer));
        }
    }
    Ok(None)
}

/// A name that ends in a slash is an empty folder.
pub(super) fn give(folder: &Path, name: &str, contents: &Blob) -> io::Result<()> {
    let (inner, file) = name.rsplit_once('/').unwrap_or(("", name));
    if !inner.is_empty() {
        fs::create_dir_all(folder.join(inner))?;
    }
    if !file.is_empty() {
        contents.write_over(&File::create(folder.join(name))?)?;
    }
    Ok(())
}

/// Only an ordinary file of the program's own: a link could lead to the expected output.
pub(super) fn take(folder: &Path, name: &str) -> io::Result<Option<Blob>> {
    let path = folder.join(name);
    if !path
        .real_path()
        .is_ok_and(|real| real.starts_with(folder) && real.is_file())
    {
        return Ok(None);
    }
    sys::open_without_blocking(&path)
        .ok()
        .map(|file| Blob::from_file(&Arc::new(file)).and_then(plain_blob))
        .transpose()
}

/// Every file under `inner`, with its path from `folder`.
pub(super) fn take_all(folder: &Path, inner: &str) -> io::Result<Vec<(String, Blob)>> {
    let entries = WalkDir::new(folder.join(inner)).into_iter().flatten();
    let mut files = Vec::new();
    for entry in entries.take(MOST_TAKEN) {
        if let Ok(name) = entry.path().strip_prefix(folder).map(sys::with_slashes) {
            files.extend(take(folder, &name)?.map(|text| (name, text)));
        }
    }
    Ok(files)
}

/// Makes the name lead to one of a worker's own descriptors.
pub(super) fn link(folder: &Path, name: &str, descriptor: i32) -> io::Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    sys::link_to_descriptor(&path, descriptor)
}
