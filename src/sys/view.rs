//! The files that a sandboxed program may read.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Debug)]
pub struct View {
    /// Lets a launcher keep its rules from one run to the next.
    pub(super) id: usize,
    /// Real paths; a folder stands for all that is under it.
    pub(super) paths: Vec<OsString>,
}

impl View {
    /// All of `wanted`, but for the `hidden` folders inside them. What is itself wanted stays
    /// readable under a hidden folder, as a `.venv` beside the cases must.
    pub fn new(wanted: impl IntoIterator<Item = PathBuf>, hidden: &[PathBuf]) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let mut paths = Vec::new();
        for path in wanted.into_iter().filter_map(|p| p.canonicalize().ok()) {
            carve(path, hidden, &mut paths);
        }
        paths.sort();
        paths.dedup_by(|inner, outer| inner.starts_with(outer));
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            paths: paths.into_iter().map(Into::into).collect(),
        }
    }
}

/// The kernel can only allow, so a folder is hidden by allowing everything beside it.
fn carve(path: PathBuf, hidden: &[PathBuf], kept: &mut Vec<PathBuf>) {
    let holds = |secret: &PathBuf| secret.starts_with(&path);
    if !hidden.iter().any(holds) {
        kept.push(path);
    } else if !hidden.contains(&path) {
        for entry in children(&path) {
            carve(entry, hidden, kept);
        }
    }
}

/// Links are left out: what they lead to is allowed or not in its own right.
fn children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .map(|entry| entry.path())
}
