//! Contest packages, read in place. Each format has a loader, and all give the same `Contents`.

mod assemble;
mod groups;
mod kattis;
mod locate;
mod polygon;
mod programs;
mod testcase_ac;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

pub(super) use assemble::assemble;
pub use groups::{Acceptance, Group, Member, Scoring, Tally, Worth};
pub use locate::is_package;
pub(super) use locate::{around, is_folder, location_of};

use super::graders::Graders;
use super::unjudged::Unjudged;
use super::{Case, JuryPrograms, NamedFiles, Rule, Solution};
use crate::build::{Judge, Languages, Source};
use crate::error::Result;
use crate::limits::Limits;
use crate::results::LimitOrigin;
pub use tree::KATTIS_MANIFEST;
use tree::{POLYGON_MANIFEST, Tree};

/// The information that only a package has.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// Its name and version, for the report.
    pub format: String,
    /// All the package's cases, including those that the command line did not select.
    pub cases: Vec<Case>,
    pub submissions: Vec<Solution>,
    pub groups: Group,
    /// `None` where a submission only passes or fails.
    pub scoring: Option<Scoring>,
    pub limit_origin: LimitOrigin,
    pub margins: Option<Margins>,
    /// How to make the tests that it leaves out, by the names of their cases.
    pub recipes: BTreeMap<String, Recipe>,
    /// The solution that gives the answers that it leaves out.
    pub main: Option<Solution>,
    /// Checks of the package's data that it asks for and that cannot be run. They affect no
    /// verdict.
    pub unchecked: Vec<String>,
    /// The solutions that its own judge would run on PyPy, which is not installed here.
    pub without_pypy: BTreeSet<String>,
    /// Its cases are no whole set of tests, but single hard inputs that a search must try too.
    pub has_few_cases: bool,
    /// It says that there are several right answers, and has no checker.
    pub lacks_checker: bool,
    /// Holds the programs that had to be copied out, for as long as the problem lives.
    _copies: Option<Arc<TempDir>>,
}

/// How the time limit must lie between the solutions that pass and those that are too slow.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    /// The limit is at least the slowest run that must pass, times this.
    pub below: f64,
    /// A solution that must time out does so even with the limit times this.
    pub above: f64,
    /// A derived limit is a multiple of this.
    pub step: Duration,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    /// For an absent input: the program that prints it, and its arguments.
    pub generator: Option<(Source, Vec<String>)>,
    /// For an absent answer: where it would lie. The main solution gives it.
    pub answer: Option<PathBuf>,
}

/// What a loader makes of a package.
#[derive(Default)]
struct Contents {
    package: Package,
    limits: Limits,
    rule: Rule,
    jury: JuryPrograms,
    files: NamedFiles,
    online_judge: bool,
    /// For the user's solutions, unless the command line names another.
    judge: Option<&'static Judge>,
    generators: Vec<Source>,
    graders: Graders,
    /// Folders of headers that its programs need.
    include: Vec<PathBuf>,
    /// Its own judge runs Python solutions on PyPy.
    prefers_pypy: bool,
    /// The submissions that it runs on CPython all the same.
    need_cpython: Vec<String>,
    /// The folder that the submissions' names start from.
    submissions_folder: &'static str,
    reference: Option<String>,
    /// The submissions that are in no known language.
    unrunnable: Vec<String>,
    /// What else looks like a submission, and is not run.
    unjudged: Vec<Unjudged>,
    warnings: Vec<String>,
}

fn read(tree: &Tree, languages: &Languages) -> Result<Contents> {
    let mut contents = match (tree.has(KATTIS_MANIFEST), tree.has(POLYGON_MANIFEST)) {
        (true, _) => kattis::read(tree, languages)?,
        (_, true) => polygon::read(tree, languages)?,
        _ => testcase_ac::read(tree, languages)?,
    };
    contents.package._copies = tree.copies();
    Ok(contents)
}
