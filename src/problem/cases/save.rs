//! Saves an input as a case. Both files are fully written before either gets its final name.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{FOUND, found_name};
use crate::blob::{Blob, Unnamed, holds, is_taken, save_file};
use crate::error::{Error, IoContext, Result};
use crate::sys::open_users_lock;
use crate::text::show_path;

/// A folder that no other crosscheck process saves into until this is dropped.
pub struct LockedFolder {
    path: PathBuf,
    _lock: Option<File>,
}

impl LockedFolder {
    /// Creates the folder if needed, and waits for the lock.
    pub fn open(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).or_cannot("create", path)?;
        // Some network drives cannot lock a folder. Even there, no file is overwritten.
        let lock = open_users_lock(path).ok().filter(|it| it.lock().is_ok());
        Ok(Self {
            path: path.to_owned(),
            _lock: lock,
        })
    }

    pub fn file(&self, name: &str, extension: &str) -> PathBuf {
        self.path.join(format!("{name}.{extension}"))
    }

    /// Saves both files of a new case, or neither.
    pub fn save_case(&self, name: &str, input: &Blob, answer: Option<&Blob>) -> Result<()> {
        self.save_at(
            [&self.file(name, "in"), &self.file(name, "out")],
            input,
            answer,
        )
    }

    fn save_at(&self, [path, out]: [&Path; 2], input: &Blob, answer: Option<&Blob>) -> Result<()> {
        let input = Unnamed::write(&self.path, input).or_cannot("write", path)?;
        // The case exists as soon as its input does, so the input is saved last.
        if let Some(answer) = answer {
            (Unnamed::write(&self.path, answer).and_then(|file| file.name(out)))
                .or_cannot("write", out)?;
        }
        let named = input.name(path).or_cannot("write", path);
        if named.is_err() && answer.is_some() {
            _ = fs::remove_file(out);
        }
        named
    }
}

pub struct Saved {
    pub name: String,
    pub input: PathBuf,
    /// The `.out` beside it holds the answer that was given.
    pub has_our_answer: bool,
    /// Why the given answer was not saved.
    pub conflict: Option<String>,
}

pub fn save_found(cases: &Path, input: &Blob, answer: Option<&Blob>) -> Result<Saved> {
    let (folder, name) = (cases.join(FOUND), found_name(input)?);
    save_as(&folder, (&name, "out"), input, answer).or_else(|error| {
        // If an earlier search saved the input, only its answer is lost.
        let path = folder.join(format!("{name}.in"));
        match holds(&path, input) {
            Ok(true) => Ok(Saved {
                name,
                input: path,
                has_our_answer: false,
                conflict: Some(format!("the answer was not saved: {error}")),
            }),
            _ => Err(error),
        }
    })
}

/// If another input has the name, this one gets a number after it. `ending` is that of the answer's file.
pub fn save_as(
    folder: &Path,
    (wanted, ending): (&str, &str),
    input: &Blob,
    answer: Option<&Blob>,
) -> Result<Saved> {
    let locked = LockedFolder::open(folder)?;
    for name in
        std::iter::once(wanted.to_owned()).chain((2..10_000).map(|n| format!("{wanted}-{n}")))
    {
        let [path, out, ans] = ["in", ending, "ans"].map(|it| locked.file(&name, it));
        let out = if is_taken(&ans) { ans } else { out };
        let has_our_answer = if is_taken(&path) {
            if !holds(&path, input)? {
                continue;
            }
            answer.map_or(Ok(false), |answer| save_file(&out, answer))?
        } else if !is_taken(&out) {
            locked.save_at([&path, &out], input, answer)?;
            answer.is_some()
        } else if answer.map_or(Ok(false), |answer| holds(&out, answer))? {
            // An earlier save was killed after it wrote this answer, and before the input.
            locked.save_case(&name, input, None)?;
            true
        } else {
            continue;
        };
        return Ok(Saved {
            name,
            input: path,
            has_our_answer,
            conflict: (answer.is_some() && !has_our_answer).then(|| {
                format!(
                    "{} holds an older answer that differs; delete it if it is wrong",
                    show_path(&out)
                )
            }),
        });
    }
    Err(Error::io(
        "name a file in",
        folder,
        &io::ErrorKind::AlreadyExists.into(),
    ))
}
