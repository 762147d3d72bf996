//! The files of one problem of a collection.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::sorted_entries;

pub struct Problem {
    pub name: String,
    /// The inputs and their answers.
    pub samples: Vec<PathBuf>,
    pub validator: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    pub has_several_answers: bool,
    /// A collection of pages alone has none.
    pub accepted: Option<PathBuf>,
    pub further_accepted: Vec<PathBuf>,
    pub wrong: Option<PathBuf>,
}

impl Problem {
    pub fn read_all(dir: &Path) -> Vec<Self> {
        let mut folders = sorted_entries(&dir.join("cases"));
        folders.retain(|folder| folder.is_dir());
        Vec::from_iter(folders.iter().map(|cases| Self::read(dir, cases)))
    }

    /// For the parts that are measured only if there is one.
    pub fn accepted(&self) -> &Path {
        self.accepted.as_deref().expect("an accepted solution")
    }

    fn read(dir: &Path, cases: &Path) -> Self {
        let name = cases.file_name().expect("a name").to_string_lossy();
        let solutions = dir.join("solutions").join(&*name);
        let mut accepted = sorted_entries(&solutions.join("accepted"));
        let is_main = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "main");
        let main = accepted.iter().position(is_main).unwrap_or(0);
        let main = (!accepted.is_empty()).then(|| accepted.remove(main));
        let mut samples = sorted_entries(cases);
        let is_statement = |path: &&PathBuf| path.file_stem().is_some_and(|it| it == "statement");
        let statement = samples.iter().find(is_statement).cloned();
        assert!(
            main.is_some() || statement.is_some(),
            "{name} has no accepted solution"
        );
        samples.retain(|path| has_extension(path, "in") || has_extension(path, "out"));
        let wrong = sorted_entries(&solutions.join("wrong_answer"));
        Self {
            name: name.into_owned(),
            samples,
            statement,
            validator: Some(cases.join("validator")).filter(|path| path.is_file()),
            has_several_answers: cases.join("several-answers").exists(),
            accepted: main,
            further_accepted: accepted,
            wrong: wrong.into_iter().next(),
        }
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

/// The validator's message, if it refuses the input.
pub fn objection(validator: &Path, input: &Path) -> Option<String> {
    let output = Command::new(validator)
        .stdin(File::open(input).expect("a readable input"))
        .stdout(Stdio::null())
        .output()
        .expect("an executable validator");
    let stderr = String::from_utf8_lossy(&output.stderr);
    let message = stderr.trim().lines().last().unwrap_or_default();
    (!output.status.success()).then(|| message.to_owned())
}
