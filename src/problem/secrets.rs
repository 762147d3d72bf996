//! Where a problem's answers lie, so that solutions can be kept from them.

use std::collections::{BTreeSet, HashMap};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Problem;

pub struct Secrets {
    /// Real paths of the folders that hold answers.
    pub folders: Vec<PathBuf>,
    /// By device and inode, since a link can give an answer any name.
    answers: HashMap<(u64, u64), PathBuf>,
}

impl Secrets {
    pub fn of(problem: &Problem) -> Self {
        let files = (problem.cases.iter()).filter_map(|case| Some(case.answer.as_ref()?.file()));
        let mut files: Vec<&Path> = files.collect();
        files.dedup();
        let mut folders = BTreeSet::from([problem.folder.clone()]);
        let mut answers = HashMap::new();
        for file in files {
            folders.extend(file.parent().map(Path::to_owned));
            let mut found = file.symlink_metadata();
            if found.as_ref().is_ok_and(Metadata::is_symlink) {
                let real = file.canonicalize().ok();
                folders.extend(real.as_deref().and_then(Path::parent).map(Path::to_owned));
                found = file.metadata();
            }
            answers.extend(found.ok().map(|found| (identity(&found), file.to_owned())));
        }
        Self {
            folders: folders.iter().flat_map(|f| f.canonicalize()).collect(),
            answers,
        }
    }

    /// The first answer that is among `files`.
    pub fn answer_among(&self, files: &[PathBuf]) -> Option<&Path> {
        let mut found = files.iter().flat_map(|file| file.metadata());
        found.find_map(|file| Some(self.answers.get(&identity(&file))?.as_path()))
    }
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}
