//! A case is an input, and perhaps an answer: bytes from somewhere, cleaned as they are read.

mod archive;
mod clean;
mod compete;
mod content;
mod cph;
mod file;
mod find;
mod naming;
mod pairing;
mod remarks;
mod save;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub(super) use archive::{is_archive, is_zip};
pub(super) use clean::clean;
pub(super) use compete::{Suite, suite_of};
pub use content::{Content, read_file, read_once};
pub(super) use cph::{beside as cph_beside, sources_in as cph_sources_in};
pub(super) use find::{Place, find, find_in_zip, holds_cases, unzipped};
pub use find::{cases_in_files, cases_in_folder};
pub(super) use naming::{is_answer, is_input, is_layout_name, is_part_of_layout};
pub use naming::{is_name_free, looks_like_input};
pub use remarks::remarks_on;
pub use save::{LockedFolder, Saved, save_as, save_found};

use super::CaseOptions;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::sync::lock;
use remarks::Remark;

/// The folder, under the cases', where counterexamples are saved.
pub const FOUND: &str = "found";

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
    /// Every byte counts, so nothing is cleaned.
    pub is_exact: bool,
    /// In place of the problem's.
    pub options: Option<Arc<CaseOptions>>,
    /// What reading has shown so far, and in which file. Files are not read just to find out.
    remarks: Arc<Mutex<BTreeSet<(Remark, PathBuf)>>>,
}

/// An expected output.
#[derive(Clone)]
pub struct Answer {
    pub text: Blob,
    /// The text with the characters that cleaning took out, which a right solution may print.
    pub literal: Option<Blob>,
}

impl Case {
    pub const FOUND_ANSWER: &str = "this case's answer came from other solutions, not from a judge";

    pub fn new(name: impl Into<String>, input: Content, answer: Option<Content>) -> Self {
        Self {
            name: name.into(),
            input,
            answer,
            is_exact: false,
            options: None,
            remarks: Arc::default(),
        }
    }

    pub fn read_input(&self) -> Result<Blob> {
        let (saved, path) = (self.input.read()?, self.input.path());
        if self.is_exact || self.is_as_found(&saved)? {
            return Ok(saved);
        }
        let cleaned = clean(&saved, path)?;
        let blank_rows = remarks::blank_rows(&cleaned.text).map_err(Error::machine)?;
        let altered = cleaned.literal.map(|_| Remark::Altered);
        self.note([cleaned.remark, blank_rows, altered], path);
        Ok(cleaned.text)
    }

    pub fn read_answer(&self) -> Result<Option<Answer>> {
        let Some(answer) = &self.answer else {
            return Ok(None);
        };
        let saved = answer.read()?;
        if self.is_exact || (self.was_found() && self.is_as_found(&self.input.read()?)?) {
            return Ok(Some(Answer {
                text: saved,
                literal: None,
            }));
        }
        let cleaned = clean(&saved, answer.path())?;
        let blank_rows = remarks::blank_rows(&cleaned.text).map_err(Error::machine)?;
        // Many problems ask for a blank line after each answer.
        let blank_rows = blank_rows.map(|_| Remark::PerhapsBlankRows);
        self.note([cleaned.remark, blank_rows], answer.path());
        Ok(Some(Answer {
            text: cleaned.text,
            literal: cleaned.literal,
        }))
    }

    /// False too for an answer that a package has yet to make.
    pub fn has_answer(&self) -> bool {
        (self.answer.as_ref()).is_some_and(|answer| !matches!(answer, Content::Absent(_)))
    }

    /// Whether its name or its folder says that it is from the statement.
    pub fn is_named_sample(&self) -> bool {
        let name = self.name.to_lowercase();
        name.contains("sample") || name.contains("example")
    }

    /// Whether stress saved it, so that its answer is only the solutions' word.
    pub fn was_found(&self) -> bool {
        matches!(&self.input, Content::File(path)
            if path.parent().is_some_and(|folder| folder.ends_with(FOUND)))
    }

    /// A counterexample that still fits its name is what failed, and no editor's doing.
    fn is_as_found(&self, input: &Blob) -> Result<bool> {
        if !self.was_found() {
            return Ok(false);
        }
        let name = self.input.path().file_name().unwrap_or_default();
        Ok(name.to_string_lossy().starts_with(&found_name(input)?))
    }

    fn note(&self, remarks: impl IntoIterator<Item = Option<Remark>>, file: &Path) {
        let mut known = lock(&self.remarks);
        known.extend((remarks.into_iter().flatten()).map(|remark| (remark, file.to_owned())));
    }
}

/// A counterexample is named by its hash, so that finding an input twice saves it once.
pub fn found_name(input: &Blob) -> Result<String> {
    Ok(input.digest().map_err(Error::machine)?.to_hex()[..6].to_owned())
}

/// The folder for the counterexamples, spec and settings of the cases that one file holds.
/// Its neighbours may belong to other problems, so it gets one to itself.
pub(super) fn annex_of(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(".cases");
    name.into()
}

/// Where the spec of an input that the command line names belongs.
pub fn folder_of(input: &Path) -> PathBuf {
    match archive::around(input) {
        Some(zip) => annex_of(zip),
        None => input.parent().unwrap_or(".".as_ref()).join("."),
    }
}
