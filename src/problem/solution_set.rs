//! Gathers a problem's solutions from its folder and from the command line.

use std::path::{Path, PathBuf};

use super::filter::{Candidate, matching};
use super::nearby::stem_of;
use super::settings::Settings;
use super::targets::Selection;
use super::walk::{files_in, files_under, name_under, subfolders};
use super::workspace::Location;
use super::{Expectation, Solution, solutions, unjudged};
use crate::build::{Languages, Source};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sys::RealPath;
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
            .filter_map(|t| t.path.real_path().ok())
            .collect();
        let is_no_tool = |file: &PathBuf| {
            !(file.real_path()).is_ok_and(|f| tools.iter().any(|tool| f.starts_with(tool)))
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
        if selection.is_discovered && !selection.is_whole {
            solution_set.add_discovered(selection, languages, warnings);
            return Ok(solution_set);
        }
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
            } else if !(location.holds_solution(path)
                || (is_home && location.has_cases())
                || files_in(path).any(|file| languages.is_source(&file) && is_no_tool(&file)))
            {
                solution_set.add_class(path, &is_no_tool, languages, warnings)?;
                if selection.paths.len() > 1 {
                    solution_set.name_by_folder(path, path.parent().unwrap_or(path));
                }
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
        let is_sibling = |it: &PathBuf| it.is_dir() && it.parent() == selection.paths[0].parent();
        let is_class = selection.paths.len() > 1 && selection.paths.iter().all(is_sibling);
        for (folder, has_cases) in plain_folders {
            if is_class {
                solution_set.name_by_folder(folder, folder.parent().unwrap_or(folder));
            }
            let is_known = |path: &Path| {
                let mut sources = solution_set.selected.iter().map(|it| &it.source.path);
                !is_no_tool(&path.to_owned()) || sources.any(|source| source == path)
            };
            let unjudged = unjudged::in_plain_folder(folder, has_cases, languages, is_known);
            solution_set.unrunnable.extend(unjudged);
        }
        Ok(solution_set)
    }

    fn add_discovered(
        &mut self,
        selection: &Selection,
        languages: &Languages,
        warnings: &mut Vec<String>,
    ) {
        let paths = &selection.paths;
        let Some(folder) = paths.first().and_then(|first| first.parent()) else {
            return;
        };
        self.selected = solutions::among(paths.clone(), folder, languages, warnings);
        self.targets = Vec::from_iter(self.selected.iter().map(|it| show_path(&it.source.path)));
    }

    /// Adds the solutions in a folder that has only folders, one for each student.
    fn add_class(
        &mut self,
        class: &Path,
        is_no_tool: &dyn Fn(&PathBuf) -> bool,
        languages: &Languages,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut folders = subfolders(class);
        let mut apart = Vec::from_iter(folders.iter().filter(|it| unjudged::is_side_folder(it)));
        apart.retain(|name| !solutions::is_one_solution(&class.join(name), false, languages));
        let apart = Vec::from_iter(apart.into_iter().map(|name| class.join(name)));
        let mut files = files_under(class, &apart)?;
        files.retain(is_no_tool);
        let mut files = solutions::with_folders(files, class, languages);
        // An executable is most likely a build of a source beside it.
        files.retain(|file| languages.of(file).is_none_or(|it| !it.is_executable()));
        (self.unrunnable).extend(unjudged::among_solutions(&files, class, languages, |_| {
            true
        }));
        for solution in solutions::among(files, class, languages, warnings) {
            self.add(solution);
        }
        folders.retain(|name| !solutions::is_verdict_folder(name));
        for name in folders {
            self.name_by_folder(&class.join(name), class);
        }
        self.targets.push(show_path(class));
        Ok(())
    }

    /// Names a folder's only solution after the folder, and several by their paths under `top`.
    fn name_by_folder(&mut self, folder: &Path, top: &Path) {
        let is_own = |it: &&mut Solution| it.source.path.starts_with(folder) && it.is_meant_right();
        let mut own = Vec::from_iter(self.selected.iter_mut().filter(is_own));
        match &mut own[..] {
            [only] => only.name = name_under(top, folder),
            all => (all.iter_mut()).for_each(|it| it.name = name_under(top, &it.source.path)),
        }
    }

    /// Adds a solution that runs only where it is needed for comparison. Gives its name, if it is new.
    pub fn add_unselected(
        &mut self,
        path: &Path,
        location: &Location,
        languages: &Languages,
    ) -> Result<Option<String>> {
        let known = self.selected.len();
        self.add_file(path, location, languages)?;
        let added = self.selected.drain(known..).next();
        let name = added.as_ref().map(|it| it.name.clone());
        self.unselected.extend(added);
        Ok(name)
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

    /// Adds the sources at the top of the workspace that bear the problem's alias.
    pub fn add_aliased(
        &mut self,
        alias: &str,
        location: &Location,
        languages: &Languages,
    ) -> Result<()> {
        let is_own =
            |file: &PathBuf| stem_of(file) == alias.to_lowercase() && languages.is_source(file);
        let mut files = Vec::from_iter(files_in(&location.root).filter(is_own));
        files.sort();
        for file in files {
            self.add(Solution {
                name: name_under(&location.root, &file),
                source: solutions::own_source(&file, languages)?,
                limits: Default::default(),
                expectation: Default::default(),
                is_named: false,
            });
        }
        Ok(())
    }

    /// Whether it has one solution, and no other that is meant to be right.
    pub fn is_alone(&self) -> bool {
        self.selected.len() == 1 && !self.unselected.iter().any(Solution::is_meant_right)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Solution> {
        self.selected.iter_mut().chain(&mut self.unselected)
    }

    /// Applies the judge's languages and limits. With `must_pass`, no solution is meant to fail.
    pub fn submit_to(&mut self, settings: &Settings, limits: Limits, must_pass: bool) {
        let defines = settings.defines();
        for solution in self.all_mut() {
            solution.submit_to(settings.judge, limits);
            if !defines.is_empty() {
                solution.source.language = solution.source.language.with_defines(&defines).into();
            }
            if must_pass {
                solution.expectation = Expectation::default();
            }
        }
    }

    fn add_file(&mut self, path: &Path, location: &Location, languages: &Languages) -> Result<()> {
        let folder = (location.solutions.as_deref()).filter(|_| location.holds_solution(path));
        let solution = Solution {
            name: name_under(folder.or(path.parent()).unwrap_or(path), path),
            source: solutions::named_source(path, languages)?,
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
        // Files of one name, as in `handins/*/main.py`, are all told apart by their paths.
        let is_twin = |it: &&mut Solution| {
            it.is_named && solution.is_named && it.source.path.ends_with(&solution.name)
        };
        for twin in self.selected.iter_mut().filter(is_twin) {
            twin.name = show_path(&twin.source.path);
        }
        if self.selected.iter_mut().any(|it| is_twin(&it)) {
            solution.name.clone_from(&shown);
        }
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
                .filter_map(|folder| folder.join(name).real_path().ok())
                .find(|file| file.is_file());
            let unknown = refusal("is none of its solutions").help(suggest(name, &names(&all)));
            let file = file.ok_or(unknown.clone())?;
            let is_file = |it: &&Solution| it.source.path.real_path().is_ok_and(|it| it == file);
            fits.extend(all.iter().copied().find(is_file));
            if fits.is_empty() {
                return self
                    .add_unselected(&file, location, languages)?
                    .ok_or(unknown);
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
