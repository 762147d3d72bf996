//! Gathers a problem's solutions from its folder and from the command line.

use std::path::{Path, PathBuf};

use super::filter::{Candidate, matching};
use super::targets::Selection;
use super::walk::{files_in, files_under, name_under};
use super::workspace::Location;
use super::{Expectation, Solution, solutions, unjudged};
use crate::build::{Judge, Languages, Source};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::text::{list, show_path, suggest};

pub(super) struct SolutionSet {
    pub selected: Vec<Solution>,
    pub unselected: Vec<Solution>,
    pub unrunnable: Vec<String>,
    /// The targets that would select them all.
    pub targets: Vec<String>,
}

impl SolutionSet {
    /// `tools` are the problem's other programs, which may lie among the solutions.
    pub fn gather(
        selection: &Selection,
        languages: &Languages,
        tools: &[Source],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let location = &selection.location;
        let tools: Vec<_> = tools
            .iter()
            .filter_map(|t| t.path.canonicalize().ok())
            .collect();
        let is_no_tool = |file: &PathBuf| {
            !(file.canonicalize()).is_ok_and(|f| tools.iter().any(|tool| f.starts_with(tool)))
        };
        let (mut own, mut unrunnable) = (Vec::new(), Vec::new());
        let is_chosen = |path: &Path| {
            selection.is_whole || selection.paths.iter().any(|it| path.starts_with(it))
        };
        if let Some(folder) = &location.solutions {
            let mut files = files_under(folder, &location.foreign)?;
            files.retain(is_no_tool);
            let files = solutions::with_folders(files, folder, languages);
            unrunnable = unjudged::among_solutions(&files, folder, languages, is_chosen);
            own = solutions::among(files, folder, languages, warnings);
        }
        let (selected, unselected): (Vec<_>, _) =
            own.into_iter().partition(|it| is_chosen(&it.source.path));
        if let Some(folder) = &location.solutions {
            unrunnable.extend(unjudged::misspelt_folders(&selected, folder));
        }
        let mut solution_set = Self {
            selected,
            unselected,
            unrunnable,
            targets: Vec::from_iter(selection.address.clone()),
        };
        let mut plain_folders = Vec::new();
        for path in &selection.paths {
            let is_home = location.home.as_ref() == Some(path);
            let is_one = match location.holds_solution(path) {
                true => solution_set
                    .all_mut()
                    .any(|known| known.source.path == *path),
                false => path.is_dir() && solutions::is_one_solution(path, is_home, languages),
            };
            if is_one || !path.is_dir() {
                solution_set.add_file(path, location, languages)?;
            } else if !location.holds_solution(path) {
                // In a plain folder, an executable is most likely a build of a source beside it.
                let is_source = |f: &PathBuf| languages.is_source(f);
                // Beside a problem's own cases, a subfolder is likely another problem's.
                let programs = (!is_home).then(|| solutions::programs_in(path, languages));
                let files = (files_in(path).filter(is_source))
                    .chain(programs.into_iter().flatten())
                    .filter(is_no_tool)
                    .collect();
                for solution in solutions::among(files, path, languages, warnings) {
                    solution_set.add(solution);
                }
                solution_set.targets.push(show_path(path));
                plain_folders.push((path, is_home && location.has_cases()));
            }
        }
        for (folder, has_cases) in plain_folders {
            let is_known = |path: &Path| {
                let mut sources = solution_set.selected.iter().map(|it| &it.source.path);
                !is_no_tool(&path.to_owned()) || sources.any(|source| source == path)
            };
            let unjudged = unjudged::in_plain_folder(folder, has_cases, languages, is_known);
            solution_set.unrunnable.extend(unjudged);
        }
        Ok(solution_set)
    }

    /// `own` are a package's submissions, named by their paths under `home`.
    pub fn of_package(
        selection: &Selection,
        own: Vec<Solution>,
        home: &Path,
        languages: &Languages,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let is_meant = |path: &Path, solution: &Solution| {
            let place = home.join(&solution.name);
            place.starts_with(path) || path.starts_with(place)
        };
        let others = Selection {
            paths: (selection.paths.iter())
                .filter(|path| !own.iter().any(|solution| is_meant(path, solution)))
                .cloned()
                .collect(),
            ..selection.clone()
        };
        let mut solution_set = Self::gather(&others, languages, &[], warnings)?;
        let added = std::mem::take(&mut solution_set.selected);
        for mut solution in own {
            solution.is_named = selection.paths.contains(&home.join(&solution.name));
            match selection.is_whole || selection.paths.iter().any(|path| is_meant(path, &solution))
            {
                true => solution_set.selected.push(solution),
                false => solution_set.unselected.push(solution),
            }
        }
        for solution in added {
            solution_set.add(solution);
        }
        Ok(solution_set)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Solution> {
        self.selected.iter_mut().chain(&mut self.unselected)
    }

    /// Applies the judge's languages and limits. With `must_pass`, no solution is meant to fail.
    pub fn submit_to(&mut self, judge: Option<&'static Judge>, limits: Limits, must_pass: bool) {
        for solution in self.all_mut() {
            solution.submit_to(judge, limits);
            if must_pass {
                solution.expectation = Expectation::default();
            }
        }
    }

    fn add_file(&mut self, path: &Path, location: &Location, languages: &Languages) -> Result<()> {
        let folder = (location.solutions.as_deref()).filter(|_| location.holds_solution(path));
        let solution = Solution {
            name: name_under(folder.or(path.parent()).unwrap_or(path), path),
            source: solutions::own_source(path, languages)?,
            limits: Default::default(),
            expectation: Default::default(),
            is_named: true,
        };
        if self.add(solution) {
            self.targets.push(show_path(path));
        }
        Ok(())
    }

    /// Selects a solution and gives it a unique name. Returns false if it was already known.
    fn add(&mut self, mut solution: Solution) -> bool {
        if let Some(known) = self
            .all_mut()
            .find(|s| s.source.path == solution.source.path)
        {
            known.is_named |= solution.is_named;
            return false;
        }
        let shown = show_path(&solution.source.path);
        for longer in [shown.clone(), format!("./{shown}")] {
            if self.all_mut().any(|known| known.name == solution.name) {
                solution.name = longer;
            }
        }
        self.selected.push(solution);
        true
    }

    /// The reference's full name. If `name` is a file that is not yet a solution, it is added.
    pub fn reference(
        &mut self,
        name: &str,
        location: &Location,
        languages: &Languages,
    ) -> Result<String> {
        let all: Vec<&Solution> = self.selected.iter().chain(&self.unselected).collect();
        let candidates: Vec<Candidate> = all.iter().map(|&solution| solution.into()).collect();
        let mut fits = Vec::from_iter(matching(name, &candidates).into_iter().map(|at| all[at]));
        let names =
            |solutions: &[&Solution]| Vec::from_iter(solutions.iter().map(|s| s.name.clone()));
        let refusal =
            |why: &str| Error::new(format!("the reference `{name}` of {} {why}", location.name));
        if fits.is_empty() {
            let folders = location.home.iter().map(PathBuf::as_path);
            let file = (folders.chain([&*location.cases, ".".as_ref()]))
                .filter_map(|folder| folder.join(name).canonicalize().ok())
                .find(|file| file.is_file());
            let unknown = refusal("is none of its solutions").help(suggest(name, &names(&all)));
            let file = file.ok_or(unknown.clone())?;
            let is_file = |it: &&Solution| it.source.path.canonicalize().is_ok_and(|it| it == file);
            fits.extend(all.iter().copied().find(is_file));
            if fits.is_empty() {
                let known = self.selected.len();
                self.add_file(&file, location, languages)?;
                let added = self.selected.drain(known..).next().ok_or(unknown)?;
                let name = added.name.clone();
                self.unselected.push(added);
                return Ok(name);
            }
        }
        match fits[..] {
            [one] if one.is_meant_right() => Ok(one.name.clone()),
            // This folder only says that a solution may time out, which a reference may anyway.
            [one]
                if location.solutions.is_some()
                    && one.name.rsplit('/').nth(1) == Some(solutions::BRUTE_FORCE) =>
            {
                let name = one.name.clone();
                let trusted = self.all_mut().filter(|it| it.name == name);
                trusted.for_each(|it| it.expectation = Expectation::default());
                Ok(name)
            }
            [_] => Err(refusal("is meant to fail").help("choose one that is meant to be right")),
            _ => Err(refusal("is ambiguous").help(format!("it fits {}", list(&names(&fits), 8)))),
        }
    }
}
