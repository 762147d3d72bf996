//! The user's template, from which `listen` makes a source for each problem.

use std::path::{Path, PathBuf};

use crate::blob::{Blob, save_file};
use crate::error::{Error, Result};
use crate::problem::{UserSettings, languages_here, read_file};
use crate::text::show_path;

pub(super) struct Template {
    pub path: PathBuf,
    text: Blob,
}

impl Template {
    /// The one of the flag, else `template.*` at the top of the workspace, else that of the user's
    /// own configuration.
    pub fn find(flag: Option<&Path>, root: &Path) -> Result<Option<Self>> {
        let languages = languages_here()?;
        let files = std::fs::read_dir(root).into_iter().flatten().flatten();
        let mut beside = Vec::from_iter(files.map(|entry| entry.path()).filter(|file| {
            let is_named = file
                .file_stem()
                .is_some_and(|it| it.eq_ignore_ascii_case("template"));
            is_named && languages.is_source(file)
        }));
        beside.sort();
        let path = match (flag, &beside[..]) {
            (Some(file), _) => file.to_owned(),
            (None, [only]) => only.clone(),
            (None, _) => match UserSettings::read()?.template().or(beside.pop()) {
                Some(file) => file,
                None => return Ok(None),
            },
        };
        let text = read_file(&path)?;
        if !languages.is_source(&path) {
            let error = Error::new(format!(
                "the template {} is in no known language",
                show_path(&path)
            ));
            return Err(error.help("give it its language's extension, as in template.cpp"));
        }
        Ok(Some(Self { path, text }))
    }

    /// One with no text, for a user who has none.
    pub fn blank(extension: &str) -> Result<Self> {
        let path = PathBuf::from(format!("template.{extension}"));
        if !languages_here()?.is_source(&path) {
            let error = Error::new(format!(
                "`{extension}` is the extension of no known language"
            ));
            return Err(error.help("give one such as cpp, py or java"));
        }
        Ok(Self {
            path,
            text: Blob::empty(),
        })
    }

    /// Gives the source's path, and whether it is new. A file that is there stays as it is.
    pub fn copy_to(&self, folder: &Path, name: &str) -> Result<(PathBuf, bool)> {
        let extension = self.path.extension().unwrap_or_default();
        let file = folder.join(name).with_extension(extension);
        let is_new = file.symlink_metadata().is_err() && save_file(&file, &self.text)?;
        Ok((file, is_new))
    }
}
