//! Finds inputs, and pairs each with its answer.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::workspace::{files_under, name_under};
use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::text::{list, show_path};

/// The folder, under the cases', where counterexamples are saved.
pub const FOUND: &str = "found";

/// Just past what a spec can check, so that more is refused and not cut.
const LARGEST_PIPED: u64 = (64 << 20) + 1;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Case {
    pub const FOUND_ANSWER: &str = "this case's answer came from other solutions, not from a judge";

    pub fn read_input(&self) -> Result<Blob> {
        read_file(&self.input)
    }

    pub fn read_answer(&self) -> Result<Option<Blob>> {
        self.answer.as_deref().map(read_file).transpose()
    }

    /// Whether stress saved it, so that its answer is only the solutions' word.
    pub fn was_found(&self) -> bool {
        self.input
            .parent()
            .is_some_and(|folder| folder.ends_with(FOUND))
    }
}

/// An input or an answer. `-` is stdin.
pub fn read_file(path: &Path) -> Result<Blob> {
    if path == "-" {
        let mut bytes = Vec::new();
        std::io::stdin()
            .take(LARGEST_PIPED)
            .read_to_end(&mut bytes)
            .or_cannot("read", path)?;
        return Ok(bytes.into());
    }
    // Opening a named pipe would block for ever.
    if !path.metadata().or_cannot("read", path)?.is_file() {
        let error = Error::new(format!("{} is not an ordinary file", show_path(path)));
        return Err(error.help("replace it with one, or remove it"));
    }
    (File::open(path).and_then(|file| Blob::from_file(&Arc::new(file)))).or_cannot("read", path)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|e| e.eq_ignore_ascii_case(wanted))
}

pub(super) fn is_input(path: &Path) -> bool {
    has_extension(path, "in")
}

pub(super) fn is_answer(path: &Path) -> bool {
    let is_compiled = || {
        path.metadata()
            .is_ok_and(|m| m.permissions().mode() & 0o111 != 0)
    };
    let is_stray_binary = path.ends_with("a.out") && !path.with_extension("in").exists();
    (has_extension(path, "out") || has_extension(path, "ans"))
        && !(is_stray_binary && is_compiled())
}

/// The cases under `folder`, in natural order.
pub(super) fn find(
    folder: &Path,
    foreign: &[PathBuf],
    warnings: &mut Vec<String>,
) -> Result<Vec<Case>> {
    let mut files = files_under(folder, foreign)?;
    files.sort();
    let by_stem = |is_kind: fn(&Path) -> bool, kind: &str| -> Result<BTreeMap<PathBuf, PathBuf>> {
        let mut found = BTreeMap::new();
        for file in files.iter().filter(|file| is_kind(file)) {
            if let Some(rival) = found.insert(file.with_extension(""), file.clone()) {
                let (rival, file) = (show_path(&rival), show_path(file));
                let error = Error::new(format!(
                    "{rival} and {file} are both the {kind} of one case"
                ));
                return Err(error.help("remove or rename one of them"));
            }
        }
        Ok(found)
    };
    let mut answers = by_stem(is_answer, "answer")?;
    let mut cases: Vec<Case> = (by_stem(is_input, "input")?.into_iter())
        .map(|(stem, input)| Case {
            name: name_under(folder, &stem),
            answer: answers.remove(&stem),
            input,
        })
        .collect();
    cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    let looks_like_input = |file: &&PathBuf| {
        let name = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        name.contains(".in.t")
            || name.ends_with(".inp")
            || (name.starts_with("in") && name.ends_with(".txt"))
    };
    let misnamed: Vec<String> = files
        .iter()
        .filter(looks_like_input)
        .map(|file| show_path(file))
        .collect();
    if !misnamed.is_empty() {
        warnings.push(format!(
            "not run: {}; an input's name must end in .in",
            list(&misnamed, 5)
        ));
    }
    if !answers.is_empty() {
        let orphans: Vec<String> = answers.values().map(|path| show_path(path)).collect();
        warnings.push(format!("no .in file goes with {}", list(&orphans, 10)));
    }
    Ok(cases)
}
