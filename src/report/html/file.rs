//! The file that `--html` names. Only an earlier page is ever replaced.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::error::{Error, IoContext, Result};
use crate::text::show_path;

/// How `page.html` starts, in every version.
const SIGNATURE: &[u8] = b"<!doctype html><!-- A crosscheck report. -->";

pub struct HtmlFile {
    path: PathBuf,
}

impl HtmlFile {
    /// Writing `first` proves that the file can be written, and leaves no old verdict in it.
    pub fn claim(path: &Path, first: &str) -> Result<Self> {
        if path == "-" || path.as_os_str().as_bytes().ends_with(b"/") {
            let message = format!("--html needs the name of a file, not {}", path.display());
            return Err(Error::new(message).help("try --html report.html"));
        }
        // A link to a page stays a link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let file = Self { path };
        file.write(first).map(|()| file)
    }

    pub fn write(&self, page: &str) -> Result<()> {
        let earlier = self.earlier_page()?;
        self.put(page, earlier).or_cannot("write", &self.path)
    }

    /// For when it cannot be rewritten: no page is better than a stale one.
    pub fn withdraw(&self) {
        if let Ok(Some(_)) = self.earlier_page() {
            _ = fs::remove_file(&self.path);
        }
    }

    /// The permissions of the page that is there. Anything else there is an error.
    fn earlier_page(&self) -> Result<Option<Permissions>> {
        let found = match self.path.symlink_metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            found => found.or_cannot("write", &self.path)?,
        };
        let mut start = Vec::new();
        // Opening a pipe would wait for ever.
        if found.is_file() {
            File::open(&self.path)
                .and_then(|file| file.take(SIGNATURE.len() as u64).read_to_end(&mut start))
                .or_cannot("read", &self.path)?;
        }
        if start != SIGNATURE {
            let name = show_path(&self.path);
            let message = format!("{name} is not a crosscheck page, so --html will not replace it");
            return Err(Error::new(message).help("name a new file, such as --html report.html"));
        }
        if found.permissions().readonly() {
            let cause = io::ErrorKind::PermissionDenied.into();
            return Err(Error::io("write", &self.path, &cause));
        }
        Ok(Some(found.permissions()))
    }

    fn put(&self, page: &str, earlier: Option<Permissions>) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        // The draft's name is no help to the user, so only the kind of its error is told.
        let mut draft = tempfile::Builder::new()
            .permissions(earlier.clone().unwrap_or(Permissions::from_mode(0o666)))
            .tempfile_in(folder)
            .map_err(|cause| cause.kind())?;
        draft.as_file_mut().write_all(page.as_bytes())?;
        let renamed = match earlier {
            Some(_) => draft.persist(&self.path),
            None => draft.persist_noclobber(&self.path),
        };
        renamed.map(drop).map_err(|fault| fault.error)
    }
}
