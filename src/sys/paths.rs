//! Paths in the same form on every system.

use std::io;
use std::path::{Path, PathBuf};

pub trait RealPath {
    /// Absolute, with links resolved. Unlike `canonicalize`, it gives Windows the `C:\` form that
    /// people and compilers use.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        let real = dunce::canonicalize(self)?;
        // That leaves a network drive in the long form.
        let shared = real.to_str().and_then(|it| it.strip_prefix(r"\\?\UNC"));
        Ok(shared
            .map(|rest| format!(r"\{rest}").into())
            .unwrap_or(real))
    }
}

/// `/`, or on Windows the path's drive.
pub fn root_of(path: &Path) -> &Path {
    path.ancestors().last().unwrap_or(path)
}

/// Names of cases and solutions are the same on every system, and Windows takes slashes too.
pub fn with_slashes(path: &Path) -> String {
    (path.to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/")
}
