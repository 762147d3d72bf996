//! Saves an input as a case. No file is ever overwritten, or seen half written.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::problem::{FOUND, found_name};
use crate::text::show_path;

pub struct Saved {
    pub name: String,
    pub input: PathBuf,
    /// The `.out` beside it holds the answer that was given.
    pub has_our_answer: bool,
    /// Says so if an older answer, which differs from ours, was left as it is.
    pub conflict: Option<String>,
}

pub fn save_found(cases: &Path, input: &Blob, answer: Option<&Blob>) -> Result<Saved> {
    save_as(&cases.join(FOUND), &found_name(input)?, input, answer)
}

/// If another input has the name, this one gets a number after it.
pub fn save_as(folder: &Path, wanted: &str, input: &Blob, answer: Option<&Blob>) -> Result<Saved> {
    fs::create_dir_all(folder).or_cannot("create", folder)?;
    for name in
        std::iter::once(wanted.to_owned()).chain((2..10_000).map(|n| format!("{wanted}-{n}")))
    {
        let [path, out, ans] = ["in", "out", "ans"].map(|e| folder.join(&name).with_extension(e));
        let has_strange_answer = !path.exists() && (out.exists() || ans.exists());
        if has_strange_answer || !input.put(&path).or_cannot("write", &path)? {
            continue;
        }
        let out = if ans.exists() { ans } else { out };
        let has_our_answer = match answer {
            Some(answer) => answer.put(&out).or_cannot("write", &out)?,
            _ => false,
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
