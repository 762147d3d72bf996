//! The one way to write among the user's files: a file is written whole before it gets its name.

use std::fs::{File, Permissions};
use std::io;
use std::path::Path;
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::Blob;
use crate::error::{IoContext, Result};
use crate::sys;

/// A file that is written, and has no name yet. Dropping it leaves nothing behind.
pub enum Unnamed {
    /// A file with no name, so nothing is left even if the process is killed.
    Anonymous(File),
    /// A hidden temporary file, for file systems that cannot make a file with no name.
    Hidden(NamedTempFile),
}

impl Unnamed {
    /// Writes a file that can later be given a name anywhere on the file system of `folder`.
    pub fn write(folder: &Path, contents: &Blob) -> io::Result<Self> {
        let folder = Path::new(".").join(folder);
        if let Ok(file) = sys::anonymous_file(&folder) {
            return contents.write_over(&file).map(|()| Self::Anonymous(file));
        }
        let hidden = hidden_in(&folder, |path| File::create_new(path))?;
        contents.write_over(hidden.as_file())?;
        // A network drive may report that it is full only at this point.
        hidden.as_file().sync_data()?;
        Ok(Self::Hidden(hidden))
    }

    /// Fails if the name is taken.
    pub fn name(self, path: &Path) -> io::Result<()> {
        match self {
            Self::Anonymous(file) => sys::give_name(&file, path),
            Self::Hidden(file) => Ok(file.persist_noclobber(path).map(drop)?),
        }
    }

    /// Replaces the file at that path. Use this only for files that crosscheck itself wrote.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        let hidden = match self {
            Self::Anonymous(file) => {
                hidden_in(parent(path), |name| sys::give_name(&file, name))?.into_temp_path()
            }
            Self::Hidden(file) => file.into_temp_path(),
        };
        Ok(hidden.persist(path)?)
    }

    pub fn set_permissions(&self, permissions: Permissions) -> io::Result<()> {
        match self {
            Self::Anonymous(file) => file.set_permissions(permissions),
            Self::Hidden(file) => file.as_file().set_permissions(permissions),
        }
    }
}

fn hidden_in<F>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<F>,
) -> io::Result<NamedTempFile<F>> {
    (tempfile::Builder::new().prefix(".crosscheck-")).make_in(folder, make)
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Whether `path` is a file with these bytes.
pub fn holds(path: &Path, contents: &Blob) -> Result<bool> {
    let compare = || Blob::from_file(&Arc::new(File::open(path)?))?.same_bytes(contents);
    Ok(path.is_file() && compare().or_cannot("read", path)?)
}

pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes the file, unless there is one, and says whether it holds these bytes.
pub fn save_file(path: &Path, contents: &Blob) -> Result<bool> {
    if is_taken(path) {
        return holds(path, contents);
    }
    match Unnamed::write(parent(path), contents).and_then(|file| file.name(path)) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => holds(path, contents),
        saved => saved.map(|()| true).or_cannot("write", path),
    }
}
