//! The files that a judge adds to every solution, and which of them go with which language.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::build::{GraderFile, Language, Languages, Source};

#[derive(Clone, Debug, Default)]
pub(super) struct Graders {
    pub by_language: BTreeMap<String, Vec<GraderFile>>,
    /// For the languages that have no files of their own.
    pub for_others: Vec<GraderFile>,
}

impl Graders {
    /// A source goes with the solutions in its language, and any other file with all.
    pub fn of_files(paths: &[PathBuf], languages: &Languages) -> Self {
        let mut graders = Self::default();
        for path in paths {
            let file = GraderFile {
                name: path.file_name().unwrap_or_default().into(),
                path: path.clone(),
            };
            match languages.of(path).filter(|it| !it.is_executable()) {
                Some(it) => {
                    (graders.by_language.entry(name_of(&it).into()).or_default()).push(file)
                }
                None => graders.for_others.push(file),
            }
        }
        for own in graders.by_language.values_mut() {
            own.extend_from_slice(&graders.for_others);
        }
        graders
    }

    pub fn add_to(&self, source: &mut Source) {
        let own = self.by_language.get(name_of(&source.language));
        (source.grader).extend_from_slice(own.unwrap_or(&self.for_others));
    }
}

/// PyPy runs the same files as Python.
fn name_of(language: &Language) -> &str {
    match language.is_python() {
        true => "python",
        false => &language.name,
    }
}
