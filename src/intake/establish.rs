//! Gives a new problem its two folders. Each appears whole, or not at all.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempDir;

use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::problem::Home;
use crate::text::show_path;

/// A path under the problem's folder, and the contents.
pub(super) type NewFile = (String, Blob);

pub(super) fn establish(
    home: &Home,
    name: &str,
    cases: &[NewFile],
    solutions: &[NewFile],
) -> Result<()> {
    let before = home.problems();
    let mut solutions = solutions.to_vec();
    // Git drops an empty folder, and a flat problem would then take the cases for its own.
    if solutions.is_empty() && home.is_flat() {
        solutions.push((".gitkeep".to_owned(), Blob::empty()));
    }
    let drafts = [
        draft(&home.solutions(), &solutions)?,
        draft(&home.cases(), cases)?,
    ];
    let folders = [home.solutions().join(name), home.cases().join(name)];
    // Creating a folder claims its name, and a rename can replace only an empty one.
    let mut claimed = Vec::new();
    let mut fill = || {
        for folder in &folders {
            fs::create_dir(folder).or_cannot("create", folder)?;
            claimed.push(folder);
        }
        let mut after = home.problems();
        after.retain(|(known, _)| known != name);
        if after != before {
            let root = show_path(&home.root);
            let message = format!("a problem beside the one in {root}/ would split that one up");
            return Err(Error::new(message)
                .help("move its files to cases/NAME/ and solutions/NAME/, or work elsewhere"));
        }
        let mut moves = drafts.iter().zip(&folders);
        moves.try_for_each(|(draft, folder)| fs::rename(draft, folder).or_cannot("create", folder))
    };
    fill().inspect_err(|_| claimed.iter().for_each(|folder| _ = fs::remove_dir(folder)))
}

/// A hidden folder in `half`, which no run reads.
fn draft(half: &Path, files: &[NewFile]) -> Result<TempDir> {
    fs::create_dir_all(half).or_cannot("create", half)?;
    let write = || {
        let draft = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o777))
            .tempdir_in(half)?;
        for (name, contents) in files {
            let path = draft.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(half))?;
            contents.write_over(&fs::File::create_new(path)?)?;
        }
        Ok(draft)
    };
    write().or_cannot("write in", half)
}
