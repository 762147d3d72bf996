//! Tells which paths are packages, or lie in one.

use std::path::{Path, PathBuf};

use super::testcase_ac;
use super::tree::{MANIFESTS, Tree};
use crate::problem::cases::{annex_of, is_zip};
use crate::problem::settings::WORKSPACE_FILE;
use crate::problem::workspace::{Location, Workspace};

fn is_archive(path: &Path) -> bool {
    let is_kpp = path
        .extension()
        .is_some_and(|e| e.eq_ignore_ascii_case("kpp"));
    (is_zip(path) || is_kpp) && path.is_file()
}

/// Whether the file is a zipped package, and not a zip of tests.
pub fn is_package(file: &Path) -> bool {
    is_archive(file) && Tree::open(file).is_ok()
}

pub(in crate::problem) fn is_folder(folder: &Path) -> bool {
    MANIFESTS.iter().any(|name| folder.join(name).is_file()) || testcase_ac::is_folder(folder)
}

/// The package that the absolute `path` is, or lies in. Any zip is taken for one.
pub(in crate::problem) fn around(path: &Path) -> Option<PathBuf> {
    if is_archive(path) {
        return Some(path.to_owned());
    }
    let package = path.ancestors().find(|folder| is_folder(folder))?;
    // A package that was copied under `cases/` is just cases, and a workspace may lie in one.
    let is_workspaces = Workspace::around(path).is_some_and(|workspace| {
        workspace.root != package
            && workspace.root.join("cases").is_dir()
            && (workspace.root.starts_with(package) || workspace.owner(path).is_some())
    });
    (!is_workspaces).then(|| package.to_owned())
}

/// Where the user's own files for a package lie: beside it, so that it is never written to.
pub(in crate::problem) fn location_of(package: &Path, here: &Path) -> Location {
    let outside = package.parent().unwrap_or(package);
    // A package may come from a stranger, whose settings must not choose commands.
    let has_settings =
        |folder: &&Path| !folder.starts_with(package) && folder.join(WORKSPACE_FILE).is_file();
    let root = outside
        .ancestors()
        .chain(here.ancestors())
        .find(has_settings);
    let name = match package.is_dir() {
        true => package.file_name(),
        false => package.file_stem(),
    };
    Location {
        name: name.unwrap_or_default().to_string_lossy().into_owned(),
        root: root.unwrap_or(outside).to_owned(),
        cases: annex_of(package),
        solutions: None,
        foreign: Vec::new(),
        home: None,
        part: None,
    }
}
