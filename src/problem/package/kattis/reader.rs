//! Reads a package's files in the way that its manifest asks for.

use std::path::PathBuf;

use super::manifest::Manifest;
use super::yaml::Document;
use crate::build::{Languages, Source};
use crate::error::{Error, Result};
use crate::problem::package::programs;
use crate::problem::package::tree::{KATTIS_MANIFEST, Tree};

pub(super) const LEGACY_GROUP_FILE: &str = "testdata.yaml";
pub(super) const GROUP_FILE: &str = "test_group.yaml";

pub(super) struct Reader<'a> {
    pub tree: &'a Tree,
    pub languages: &'a Languages,
    pub manifest: Manifest,
    /// Its groups follow the legacy rules, as they do in many packages of later versions.
    pub has_graders: bool,
}

impl<'a> Reader<'a> {
    pub fn new(tree: &'a Tree, languages: &'a Languages) -> Result<Self> {
        let document =
            Document::parse(tree.root.join(KATTIS_MANIFEST), tree.text(KATTIS_MANIFEST)?)?;
        let manifest = Manifest::read(document.root())?;
        let first = |file: &str| {
            let mut names = tree.under("data").map(|(name, _)| name);
            names.find(|name| name.rsplit('/').next() == Some(file))
        };
        let has_graders = match (first(LEGACY_GROUP_FILE), first(GROUP_FILE)) {
            (Some(old), Some(new)) => {
                let (old, new) = (tree.shown(old), tree.shown(new));
                let error = Error::new(format!("{old} and {new} are of different versions"));
                return Err(error.help("use one kind of group file"));
            }
            (None, None) => manifest.is_legacy,
            (old, _) => old.is_some(),
        };
        Ok(Self {
            tree,
            languages,
            manifest,
            has_graders,
        })
    }

    /// `None` if there is no such file.
    pub fn document(&self, name: &str) -> Result<Option<Document>> {
        if !self.tree.has(name) {
            return Ok(None);
        }
        let text = (self.manifest.constants).replace_in(self.tree.text(name)?.as_bytes());
        let text = String::from_utf8_lossy(&text).into_owned();
        Document::parse(self.tree.root.join(name), text).map(Some)
    }

    /// `None` if it is in no known language.
    pub fn program(&self, name: &str, language: Option<&str>) -> Result<Option<Source>> {
        let source = programs::source(&self.on_disk(name)?, language, self.languages)?;
        Ok(source.map(with_working_files))
    }

    /// Unlike a submission, it may be built and run by scripts of its own.
    pub fn validator(&self, name: &str) -> Result<Option<Source>> {
        let path = self.on_disk(name)?;
        let source = match Source::with_scripts(&path) {
            None => programs::source(&path, None, self.languages)?,
            scripted => scripted,
        };
        Ok(source.map(with_working_files))
    }

    pub fn on_disk(&self, name: &str) -> Result<PathBuf> {
        let constants = &self.manifest.constants;
        let uses_constants = !constants.is_empty()
            && self.any_part(name, |text| constants.replace_in(text) != text)?;
        match uses_constants {
            true => self.tree.copy(name, |text| constants.replace_in(&text)),
            false => self.tree.on_disk(name),
        }
    }

    /// Whether `is_so` holds for the text of any of the program's files.
    pub fn any_part(&self, name: &str, is_so: impl Fn(&[u8]) -> bool) -> Result<bool> {
        for (part, _) in self.tree.parts(name) {
            if is_so(&self.tree.bytes(part)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The programs in a folder, without the notes and headers beside them.
    pub fn programs_in(&self, folder: &str) -> Vec<&'a str> {
        let is_clutter = |name: &str| crate::problem::solutions::is_clutter(name.as_ref());
        let mut names = Vec::from_iter(self.tree.children(folder));
        names.retain(|name| self.tree.parts(name).any(|(part, _)| !is_clutter(part)));
        names
    }
}

fn with_working_files(source: Source) -> Source {
    Source {
        has_working_files: source.path.is_dir(),
        ..source
    }
}
