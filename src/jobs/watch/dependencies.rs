//! What the verdicts of a problem depend on, in a form that can be compared with an earlier one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::build::Source;
use crate::jobs::run::History;
use crate::problem::{Case, Problem, Solution};
use crate::sys::RealPath;
use crate::sys::{FileStamp, file_stamp};
use crate::text::show_path;

/// One thing that verdicts depend on.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Dependency {
    settings: String,
    files: BTreeMap<PathBuf, Option<FileStamp>>,
}

impl Dependency {
    pub fn new(settings: impl Debug, files: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamped = |path: PathBuf| {
            let stamp = file_stamp(&path);
            (path, stamp)
        };
        // An edit through a link shows only in the folder of its target.
        let with_target = |path: PathBuf| {
            let target = path.is_symlink().then(|| path.real_path().ok()).flatten();
            target.into_iter().chain([path])
        };
        Self {
            settings: format!("{settings:?}"),
            files: files
                .into_iter()
                .flat_map(with_target)
                .map(stamped)
                .collect(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Replaces the tracked files. A file still counts as changed if it changed since it was last
    /// stamped or, for a new file, since `began`.
    pub fn follow(&mut self, files: &[PathBuf], began: SystemTime) {
        let began = began.duration_since(UNIX_EPOCH).unwrap_or_default();
        let began = (began.as_secs() as i64, began.subsec_nanos().into());
        let known = std::mem::replace(&mut self.files, Self::new((), files.to_vec()).files);
        for (path, stamp) in &mut self.files {
            *stamp = (known.get(path).copied()).unwrap_or(stamp.filter(|it| it.changed < began));
        }
    }

    /// The files that have changed since they were stamped.
    pub fn changed_files(&self) -> Vec<String> {
        Self::new((), self.files.keys().cloned()).differing_files(self)
    }

    fn differing_files(&self, other: &Self) -> Vec<String> {
        let paths = BTreeSet::from_iter(self.files.keys().chain(other.files.keys()));
        let paths = paths.into_iter();
        (paths.filter(|path| self.files.get(*path) != other.files.get(*path)))
            .map(|path| show_path(path))
            .collect()
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Dependencies {
    /// What affects every verdict.
    whole: Dependency,
    /// What affects the report or a stress test, but no verdict.
    rest: Dependency,
    solutions: BTreeMap<String, Dependency>,
    cases: BTreeMap<String, Dependency>,
}

impl Dependencies {
    pub fn of(problem: &Problem) -> Self {
        let package = problem.package.as_deref();
        let recipes = || package.iter().flat_map(|package| package.recipes.values());
        let answerer = (package.and_then(|package| package.main.as_ref()))
            .filter(|_| recipes().any(|recipe| recipe.answer.is_some()));
        let programs = (problem.jury.all().map(|member| &member.source))
            .chain(recipes().filter_map(|recipe| Some(&recipe.generator.as_ref()?.0)))
            .chain(answerer.map(|solution| &solution.source));
        let spec = problem.spec.iter().map(|file| file.path.clone());
        let settings = (
            (&problem.limits, &problem.rule, &problem.jury),
            (&problem.files, &problem.readable, &problem.reference),
            problem.online_judge,
        );
        let remarks = (
            (&problem.warnings, &problem.unrunnable),
            package.map(|package| (&package.groups, &package.scoring, &package.margins)),
        );
        let of_solution = |it: &Solution| {
            let settings = (&it.source, &it.limits, &it.expectation);
            (
                it.name.clone(),
                Dependency::new(settings, it.source.files()),
            )
        };
        let of_case = |it: &Case| {
            let files = it.answer.iter().chain([&it.input]);
            let files = files.map(|content| content.file().to_owned());
            let recipe = package.and_then(|package| package.recipes.get(&it.name));
            (
                it.name.clone(),
                Dependency::new((&it.options, recipe), files),
            )
        };
        let programs = BTreeMap::from_iter(programs.map(|source| (&source.path, source)));
        Self {
            whole: Dependency::new(
                settings,
                programs.into_values().flat_map(Source::files).chain(spec),
            ),
            rest: Dependency::new(remarks, problem.generators.iter().flat_map(Source::files)),
            solutions: problem.solutions.iter().map(of_solution).collect(),
            cases: problem.cases.iter().map(of_case).collect(),
        }
    }

    /// Adds the solutions that the command line left out, because stress compares with them too.
    pub fn with_unselected(mut self, problem: &Problem) -> Self {
        let files = problem.unselected.iter().flat_map(|it| it.source.files());
        self.rest.files.extend(Dependency::new((), files).files);
        self
    }

    /// Whether they differ by more than the counterexamples that were saved since `earlier`.
    pub fn differs_beyond_counterexamples(&self, earlier: &Self, problem: &Problem) -> bool {
        let mut without = self.clone();
        let is_new = |case: &&Case| case.was_found() && !earlier.cases.contains_key(&case.name);
        for case in problem.cases.iter().filter(is_new) {
            without.cases.remove(&case.name);
        }
        without != *earlier
    }

    /// Drops the verdicts that may have changed since `earlier`, and returns the causes.
    pub fn invalidate(&self, earlier: &Self, history: &mut History) -> Vec<String> {
        let mut causes = Vec::new();
        let mut differs = |now: Option<&Dependency>, then: Option<&Dependency>| {
            let absent = Dependency::default();
            let files = now
                .unwrap_or(&absent)
                .differing_files(then.unwrap_or(&absent));
            match files.is_empty() {
                true => causes.extend((now != then).then(|| "settings".to_owned())),
                false => causes.extend(files),
            }
            now != then
        };
        if differs(Some(&self.whole), Some(&earlier.whole)) {
            history.invalidate(|_, _| true);
        }
        differs(Some(&self.rest), Some(&earlier.rest));
        let mut changed = |now: &BTreeMap<String, Dependency>,
                           then: &BTreeMap<String, Dependency>| {
            let mut names = BTreeSet::from_iter(now.keys().chain(then.keys()).cloned());
            names.retain(|name| differs(now.get(name), then.get(name)));
            names
        };
        let solutions = changed(&self.solutions, &earlier.solutions);
        let cases = changed(&self.cases, &earlier.cases);
        history.invalidate(|case, solution| cases.contains(case) || solutions.contains(solution));
        causes
    }

    fn all(&self) -> impl Iterator<Item = &Dependency> {
        let parts = self.solutions.values().chain(self.cases.values());
        [&self.whole, &self.rest].into_iter().chain(parts)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.all().flat_map(Dependency::files)
    }

    /// The files that exist and are not empty.
    pub fn non_empty_files(&self) -> impl Iterator<Item = &Path> {
        let files = self.all().flat_map(|dependency| &dependency.files);
        (files.filter(|(_, stamp)| stamp.is_some_and(|it| it.len > 0))).map(|(path, _)| &**path)
    }
}
