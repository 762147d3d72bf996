//! The files that a sandboxed program may read.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};

use crate::sys::RealPath;

#[derive(Debug)]
#[cfg_attr(windows, expect(dead_code, reason = "Windows has no sandbox"))]
pub struct View {
    /// Lets a launcher keep its rules from one run to the next.
    pub(super) id: usize,
    pub(super) paths: Paths,
}

/// Real paths; a folder stands for all that is under it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Paths {
    pub readable: Vec<OsString>,
    /// Wanted folders that hold a hidden one. Python finds a module by listing its folder.
    pub listed: Vec<OsString>,
}

impl View {
    /// All of `wanted`, but for the `hidden` folders inside them. What is itself wanted stays
    /// readable under a hidden folder, as a `.venv` beside the cases must.
    pub fn new(wanted: impl IntoIterator<Item = PathBuf>, hidden: &[PathBuf]) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let (mut readable, mut listed) = (Vec::new(), Vec::new());
        for path in wanted.into_iter().filter_map(|p| p.real_path().ok()) {
            if holds_any(&path, hidden) && !hidden.contains(&path) {
                listed.push(path.clone());
            }
            allow_around_hidden(path, hidden, &mut readable);
        }
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            paths: Paths {
                readable: outermost(readable),
                listed: outermost(listed),
            },
        }
    }
}

fn outermost(mut paths: Vec<PathBuf>) -> Vec<OsString> {
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths.into_iter().map(Into::into).collect()
}

fn holds_any(folder: &Path, hidden: &[PathBuf]) -> bool {
    hidden.iter().any(|secret| secret.starts_with(folder))
}

/// The kernel can only allow, so a folder is hidden by allowing everything beside it.
fn allow_around_hidden(path: PathBuf, hidden: &[PathBuf], kept: &mut Vec<PathBuf>) {
    if !holds_any(&path, hidden) {
        kept.push(path);
    } else if !hidden.contains(&path) {
        for entry in children(&path) {
            allow_around_hidden(entry, hidden, kept);
        }
    }
}

/// Links are left out: what they lead to is allowed or not in its own right.
fn children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .map(|entry| entry.path())
}
