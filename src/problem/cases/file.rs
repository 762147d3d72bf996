//! Opens a user's file, if it is an ordinary one.

use std::fs::File;
use std::path::Path;

use crate::error::{Error, IoContext, Result};
use crate::text::show_path;

pub(super) fn open(path: &Path) -> Result<File> {
    // Opening a named pipe would block for ever.
    if !path.metadata().or_cannot("read", path)?.is_file() {
        let error = Error::new(format!("{} is not an ordinary file", show_path(path)));
        return Err(error.help("use an ordinary file in its place"));
    }
    File::open(path).or_cannot("read", path)
}
