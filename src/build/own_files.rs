//! Tells which of the user's files a stack trace means, however it spells the name.

use std::fs;
use std::path::{Path, PathBuf};

use super::stage::Stage;
use crate::sys::{RealPath, root_of};
use crate::text::{decode, show_path};

/// One of the files that a program was built from.
#[derive(Debug, PartialEq)]
pub struct OwnFile {
    original: PathBuf,
    staged: PathBuf,
}

impl OwnFile {
    pub(super) fn all(stage: &Stage, tree: &Path) -> Vec<Self> {
        (stage.originals.iter().zip(&stage.files))
            .map(|(original, (name, _))| Self {
                original: original.clone(),
                staged: tree.join(name),
            })
            .collect()
    }

    pub(super) fn named<'a>(files: &'a [Self], name: &Path) -> Option<&'a Self> {
        let name = name.strip_prefix(".").unwrap_or(name);
        let real = name.real_path().ok();
        let is_same = |file: &&Self| real.is_some() && file.original.real_path().ok() == real;
        // The JVM gives a bare name, and Cargo a path from the workspace or within its own copy.
        let is_alike = |file: &&Self| match name.is_relative() {
            true => file.staged.ends_with(name) || file.original.ends_with(name),
            false => (file.original.strip_prefix(root_of(&file.original)))
                .is_ok_and(|whole| name.ends_with(whole)),
        };
        (files.iter().find(is_same)).or_else(|| files.iter().find(is_alike))
    }

    pub fn shown(&self) -> String {
        show_path(&self.original)
    }

    /// One line of the file, from the copy that was built if that still exists. Lines count from 1.
    pub fn line(&self, number: u32) -> Option<String> {
        let bytes = fs::read(&self.staged).or_else(|_| fs::read(&self.original));
        let index = usize::try_from(number.checked_sub(1)?).ok()?;
        decode(&bytes.ok()?).lines().nth(index).map(str::to_owned)
    }
}
