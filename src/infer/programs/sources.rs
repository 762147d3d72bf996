//! Picks the sources to read, and says which of them are trusted.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::follow::follow;
use super::layout::Layout;
use super::parse::parse;
use crate::problem::Problem;
use crate::syntax::Grammar;
use crate::text::{decode, show_path};

/// A longer source is not read. Judges accept far less.
const LONGEST: u64 = 256 << 10;
const MOST_SOURCES: usize = 4;
/// Parsing and following recurse as deep as a source nests.
const STACK: usize = 64 << 20;

#[derive(Default)]
pub struct Sources {
    /// Those in a known language, the most trusted first.
    pub(super) all: Vec<Source>,
    /// How many solutions there are, and whether one is trusted, in whatever language.
    pub(super) solutions: usize,
    pub(super) has_trusted: bool,
}

pub(super) struct Source {
    pub name: String,
    pub is_trusted: bool,
    pub grammar: Grammar,
    pub text: String,
}

pub fn is_source(path: &Path) -> bool {
    Grammar::of(path).is_some()
}

impl Sources {
    pub fn of_problem(problem: &Problem) -> Self {
        let trusted = problem.trusted().map_or(Vec::new(), |it| it.solutions);
        let others = (0..problem.solutions.len()).filter(|at| !trusted.contains(at));
        let order = trusted.iter().copied().chain(others).map(|at| {
            let solution = &problem.solutions[at];
            (
                solution.name.clone(),
                &*solution.source.path,
                trusted.contains(&at),
            )
        });
        Self::read(order.collect())
    }

    /// Files that are given as evidence are all trusted.
    pub fn of_files(files: &[PathBuf]) -> Self {
        Self::read(
            files
                .iter()
                .map(|file| (show_path(file), &**file, true))
                .collect(),
        )
    }

    fn read(files: Vec<(String, &Path, bool)>) -> Self {
        let (solutions, has_trusted) = (files.len(), files.iter().any(|file| file.2));
        let all = files.into_iter().filter_map(|(name, path, is_trusted)| {
            let (grammar, mut bytes) = (Grammar::of(path).filter(|_| path.is_file())?, Vec::new());
            let length = std::fs::File::open(path)
                .ok()?
                .take(LONGEST)
                .read_to_end(&mut bytes)
                .ok()?;
            ((length as u64) < LONGEST).then(|| Source {
                name,
                is_trusted,
                grammar,
                text: decode(&bytes).into_owned(),
            })
        });
        Self {
            all: all.take(MOST_SOURCES).collect(),
            solutions,
            has_trusted,
        }
    }
}

impl Source {
    pub fn layout(&self) -> Option<Layout> {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK);
            let reader = thread.spawn_scoped(scope, || follow(&parse(&self.text, self.grammar)?));
            reader.ok()?.join().ok()?
        })
    }
}
