//! Where a problem's answers lie, so that solutions can be kept from them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Problem;

pub struct Secrets {
    /// Real paths of the folders that hold answers.
    pub folders: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

impl Secrets {
    pub fn of(problem: &Problem) -> Self {
        let answers = problem.cases.iter().filter_map(|case| case.answer.as_ref());
        let mut answers: Vec<PathBuf> = answers.map(|answer| answer.file().to_owned()).collect();
        answers.dedup();
        // An answer may be a link to somewhere else.
        let linked = answers.iter().filter(|answer| answer.is_symlink());
        let linked: Vec<PathBuf> = linked.flat_map(|link| link.canonicalize()).collect();
        let mut folders: BTreeSet<&Path> = answers
            .iter()
            .chain(&linked)
            .filter_map(|a| a.parent())
            .collect();
        folders.insert(&problem.folder);
        Self {
            folders: folders.into_iter().flat_map(Path::canonicalize).collect(),
            answers,
        }
    }

    /// The first of `files` that is an answer.
    pub fn answer_among<'a>(&self, files: &'a [PathBuf]) -> Option<&'a Path> {
        let names: BTreeSet<_> = self
            .answers
            .iter()
            .map(|answer| answer.file_name())
            .collect();
        let is_answer = |file: &&PathBuf| {
            let mut namesakes = (self.answers.iter()).filter(|a| a.file_name() == file.file_name());
            names.contains(&file.file_name())
                && namesakes.any(|answer| answer.canonicalize().ok() == file.canonicalize().ok())
        };
        files.iter().find(is_answer).map(PathBuf::as_path)
    }
}
