//! Where a problem's answers lie, so that solutions can be kept from them.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use file_id::{FileId, get_file_id};

use super::Problem;
use crate::sys::RealPath;

pub struct Secrets {
    /// Real paths of the folders that hold answers.
    pub folders: Vec<PathBuf>,
    /// By identity, since a link can give an answer any name.
    answers: HashMap<FileId, PathBuf>,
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
            if file.is_symlink() {
                let real = file.real_path().ok();
                folders.extend(real.as_deref().and_then(Path::parent).map(Path::to_owned));
            }
            answers.extend(get_file_id(file).ok().map(|id| (id, file.to_owned())));
        }
        Self {
            folders: folders.iter().flat_map(|f| f.real_path()).collect(),
            answers,
        }
    }

    /// The first answer that is among `files`.
    pub fn answer_among(&self, files: &[PathBuf]) -> Option<&Path> {
        let mut found = files.iter().flat_map(get_file_id);
        found.find_map(|id| Some(self.answers.get(&id)?.as_path()))
    }
}
