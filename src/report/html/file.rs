//! The file that `--html` names. Only an earlier page is ever replaced.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::blob::Unnamed;
use crate::error::{Error, IoContext, Result};
use crate::sys::{RealPath, with_slashes};
use crate::text::show_path;

/// How `page.html` starts, in every version.
const SIGNATURE: &[u8] = b"<!doctype html><!-- A crosscheck report. -->";

pub struct HtmlFile {
    path: PathBuf,
}

impl HtmlFile {
    /// Writing `first` proves that the file can be written, and leaves no old verdict in it.
    pub fn claim(path: &Path, first: &str) -> Result<Self> {
        if path == "-" || with_slashes(path).ends_with('/') {
            let message = format!("--html needs the name of a file, not {}", path.display());
            return Err(Error::new(message).help("try --html report.html"));
        }
        // A link to a page stays a link.
        let path = path.real_path().unwrap_or_else(|_| path.to_owned());
        let file = Self { path };
        let earlier = file.earlier_page()?;
        // The old page is removed first, since the disk may have no room for the new one.
        file.withdraw();
        (file.put(first, earlier, false)).or_cannot("write", &file.path)?;
        Ok(file)
    }

    pub fn write(&self, page: &str) -> Result<()> {
        let earlier = self.earlier_page()?;
        let replaces = earlier.is_some();
        self.put(page, earlier, replaces)
            .or_cannot("write", &self.path)
    }

    /// Removes the page when it cannot be rewritten, since a stale page would mislead.
    pub fn withdraw(&self) {
        if let Ok(Some(_)) = self.earlier_page()
            && fs::remove_file(&self.path).is_err()
        {
            // Its folder is read-only, so it is emptied.
            let file = File::options().write(true).open(&self.path);
            _ = file.and_then(|file| file.set_len(SIGNATURE.len() as u64));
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

    fn put(&self, page: &str, permissions: Option<Permissions>, replaces: bool) -> io::Result<()> {
        let file = Unnamed::write(self.path.parent().unwrap_or(&self.path), &page.into())?;
        if let Some(permissions) = permissions {
            // A FAT drive has no permissions, so a failure is ignored.
            _ = file.set_permissions(permissions);
        }
        match replaces {
            true => file.replace(&self.path),
            false => file.name(&self.path),
        }
    }
}
