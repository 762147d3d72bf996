//! Creates the two folders of a new problem. Each appears whole, or not at all.

use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempDir;

use crate::blob::Blob;
use crate::blob::Unnamed;
use crate::error::{Error, IoContext, Result};
use crate::problem::LockedFolder;
use crate::problem::WorkspaceRoot;
use crate::sys::when_free;
use crate::text::show_path;

/// A path under the problem's folder, and the contents.
pub(super) type NewFile = (String, Blob);

pub(super) fn create_problem(
    home: &WorkspaceRoot,
    name: &str,
    cases: &[NewFile],
    solutions: &[NewFile],
) -> Result<()> {
    let _turn = LockedFolder::open(&home.root)?;
    let before = home.problems();
    let mut solutions = solutions.to_vec();
    // Git drops an empty folder, and a flat problem would then take the cases for its own.
    if solutions.is_empty() && home.is_flat() {
        solutions.push((".gitkeep".to_owned(), Blob::empty()));
    }
    let halves = [(home.cases(), cases), (home.solutions(), &solutions)];
    let mut written = Vec::new();
    for (half, files) in &halves {
        fs::create_dir_all(half).or_cannot("create", half)?;
        let folder = half.join(name);
        if folder.symlink_metadata().is_ok() {
            return Err(Error::io(
                "create",
                &folder,
                &io::ErrorKind::AlreadyExists.into(),
            ));
        }
        let write = |(file, contents): &NewFile| {
            let unnamed = Unnamed::write(half, contents).or_cannot("write", &folder.join(file))?;
            Ok((file.clone(), unnamed))
        };
        written.push((half, files.iter().map(write).collect::<Result<_>>()?));
    }
    let mut moves = Vec::new();
    for (half, files) in written {
        moves.push((
            gather(half, files).or_cannot("write in", half)?,
            half.join(name),
        ));
    }
    let mut moved = Vec::new();
    let mut move_in = || {
        for (hidden, folder) in &moves {
            when_free(|| fs::rename(hidden.path().join(INNER), folder))
                .or_cannot("create", folder)?;
            moved.push((hidden, folder));
        }
        let mut after = home.problems();
        after.retain(|(known, _)| known != name);
        if after != before {
            let root = show_path(&home.root);
            let message = format!("a problem beside the one in {root}/ would split that one up");
            return Err(Error::new(message)
                .help("move its files to cases/NAME/ and solutions/NAME/, or work elsewhere"));
        }
        Ok(())
    };
    move_in().inspect_err(|_| {
        for (hidden, folder) in moved {
            _ = fs::rename(folder, hidden.path().join(INNER));
        }
    })
}

/// The folder that is moved into place. Unlike the temporary one around it, it is not private.
const INNER: &str = "problem";

/// Puts the files in a hidden folder inside `half`, where no run reads them.
fn gather(half: &Path, files: Vec<(String, Unnamed)>) -> io::Result<TempDir> {
    let hidden = TempDir::with_prefix_in(".crosscheck-", half)?;
    let folder = hidden.path().join(INNER);
    fs::create_dir(&folder)?;
    for (name, file) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        file.name(&path)?;
    }
    Ok(hidden)
}
