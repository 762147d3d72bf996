//! The files of a program's own folder, where it is to find them in its working folder.
//!
//! A run gets links to them, so they cost it no time and do not count as its output.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::imports::folder;
use super::stage::check_size;
use super::{Program, Source};
use crate::error::{Error, IoContext, Result};
use crate::sys;

#[derive(Debug)]
pub struct WorkingFiles {
    pub(super) folder: PathBuf,
    /// The names of the folder's direct children.
    names: Vec<OsString>,
    /// Keeps the temporary folder alive. `None` if the folder is in the cache.
    _copy: Option<TempDir>,
}

impl WorkingFiles {
    /// Whether the relative path is one of them, or leads into one.
    pub fn covers(&self, path: &str) -> bool {
        (self.names.iter()).any(|name| Path::new(path).starts_with(name))
    }

    /// Links the files into `scratch`. A file that is already there is not replaced.
    pub fn link_into(&self, scratch: &Path) -> io::Result<()> {
        for name in &self.names {
            match sys::link(&scratch.join(name), &self.folder.join(name)) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                result => result?,
            }
        }
        Ok(())
    }
}

impl Program {
    /// Gives the program its working files, if `source` has any. They are copies, so that no run
    /// can change the user's own.
    pub fn take_working_files(&mut self, source: &Source) -> Result<()> {
        let data = Vec::from_iter(source.grader.iter().filter(|it| it.is_data(source)));
        if !source.has_working_files && data.is_empty() {
            return Ok(());
        }
        // What a `build` script has made counts too.
        let (folder, copy) = if source.language.is_scripts() {
            (self.layout.tree.clone(), None)
        } else {
            let originals = originals(source);
            let copy = copy_of(&originals, source)?;
            for file in data {
                copy_to(&file.path, &copy.path().join(&file.name))?;
            }
            self.inputs.extend(originals);
            (copy.path().to_owned(), Some(copy))
        };
        let names = fs::read_dir(&folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect())
            .or_cannot("read", &folder)?;
        self.working_files = Some(WorkingFiles {
            folder,
            names,
            _copy: copy,
        });
        Ok(())
    }
}

/// Every file in the source's folder that is not hidden, even one that is named like a case.
pub(super) fn originals(source: &Source) -> Vec<PathBuf> {
    let entries = WalkDir::new(&source.path).min_depth(1).sort_by_file_name();
    (entries.into_iter())
        .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .filter_map(|entry| Some(entry.ok()?.into_path()).filter(|path| path.is_file()))
        .collect()
}

fn copy_of(originals: &[PathBuf], source: &Source) -> Result<TempDir> {
    check_size(originals, source)?;
    let copy = sys::private_folder().map_err(Error::machine)?;
    for original in originals {
        let name = original.strip_prefix(&source.path).unwrap_or(original);
        copy_to(original, &copy.path().join(name))?;
    }
    Ok(copy)
}

fn copy_to(original: &Path, path: &Path) -> Result<()> {
    let copied = fs::create_dir_all(folder(path)).and_then(|()| fs::copy(original, path));
    copied.map(drop).or_cannot("copy", original)
}
