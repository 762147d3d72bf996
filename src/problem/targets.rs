//! Works out which problems and files the command line means.

use std::path::{Path, PathBuf};

use super::cases::cph_sources_in;
use super::loose::{Discovered, Grouping, discover, folder_of, has_own_cases, holds_several};
use super::request::Request;
use super::settings::Settings;
use super::workspace::{Location, SPEC_FILE, Workspace};
use super::workspace_root::WorkspaceRoot;
use super::{aliases, other_layouts, package};
use crate::build::Languages;
use crate::error::{Error, IoContext, Result};
use crate::sys::RealPath;
use crate::text::{list, show_path, suggest};

/// One problem, and the part of it that was asked for.
#[derive(Clone)]
pub(super) struct Selection {
    pub location: Location,
    /// Whether all the solutions in its folder are selected.
    pub is_whole: bool,
    pub is_named: bool,
    /// The folder counts as a problem only so that a spec has a problem to belong to.
    pub is_bare: bool,
    /// Files and folders of solutions, inside the problem's location or not.
    pub paths: Vec<PathBuf>,
    /// The target that selects the whole problem, if it has solutions of its own.
    pub address: Option<String>,
    /// The folder or zip that it is read from. `location` then has only what the user adds.
    pub package: Option<PathBuf>,
    /// It was found by a search through the folders, and `paths` are all its solutions.
    pub is_discovered: bool,
    /// Why it cannot be judged, though it was discovered.
    pub doubt: Option<String>,
    /// Its sources, as targets, would be judged on the current folder's cases.
    pub needs_cases_flag: bool,
}

impl Selection {
    fn of(location: Location) -> Self {
        Self {
            location,
            is_whole: false,
            is_named: true,
            is_bare: false,
            paths: Vec::new(),
            address: None,
            package: None,
            is_discovered: false,
            doubt: None,
            needs_cases_flag: false,
        }
    }
}

struct Selector<'a> {
    request: &'a Request,
    /// The flags say where inputs come from, so loose files need no problem.
    is_self_contained: bool,
    languages: Languages,
    here: PathBuf,
    workspace: Option<Workspace>,
    selections: Vec<Selection>,
    /// Solutions that lie in no problem's folder.
    strays: Vec<PathBuf>,
}

pub(super) fn resolve(request: &Request, is_self_contained: bool) -> Result<Vec<Selection>> {
    let (mut selector, targets) = (Selector::new(request, is_self_contained)?, &request.targets);
    if let Some(package) = package::around(&selector.here).filter(|_| targets.is_empty()) {
        selector.select_package(package).is_whole = true;
    } else if targets.is_empty() {
        other_layouts::refuse_within(&selector.here)?;
        selector.select_everything()?;
    }
    for target in targets {
        selector.add(target)?;
    }
    selector.place_strays()?;
    Ok(selector.selections)
}

/// For a job that needs only inputs: the workspace's problems, or else this folder.
pub(super) fn resolve_without_solutions(request: &Request) -> Result<Vec<Selection>> {
    let here = std::env::current_dir().or_cannot("use", ".".as_ref())?;
    let has_own_inputs = request.has_own_inputs();
    if !has_own_inputs && package::around(&here).is_some() {
        return resolve(request, false);
    }
    let location = match Workspace::around(&here).map(|workspace| workspace.locations.len()) {
        Some(1..) if !has_own_inputs => return resolve(request, false),
        Some(2..) => Location::bare(&here),
        _ => Location::loose(&here),
    };
    Ok(vec![Selection {
        is_bare: true,
        ..Selection::of(location)
    }])
}

/// The one problem that a new case is for. If it is new, the workspace that is to hold it too.
pub(super) fn resolve_target_problem(
    request: &Request,
) -> Result<(Selection, Option<WorkspaceRoot>)> {
    let target = request.targets.first().map(PathBuf::as_path);
    let mut selector = Selector::new(request, target.is_some_and(Path::is_dir))?;
    let locations = (selector.workspace.as_ref()).map_or(Vec::new(), |it| it.locations.clone());
    let mut home = None;
    // The start of a name is not enough here, as it may be the name of a new problem.
    let is_known = |name: &Path| {
        let is_alias = |it| aliases::alias_of(it).is_some_and(|alias| Path::new(&alias) == name);
        (locations.iter()).any(|it| Path::new(&it.name) == name || is_alias(it))
    };
    match target {
        Some(name) if !name.exists() && !is_known(name) => {
            let location = home.insert(WorkspaceRoot::here()?).location_for(name)?;
            selector.select(&location).is_whole = true;
        }
        Some(target) => {
            selector.add(target)?;
            selector.place_strays()?;
            selector.move_beside_source();
        }
        None => selector.select_nearest(&locations),
    }
    match &selector.selections[..] {
        [only] if only.package.is_some() => Err(Error::new("a package is never written to")
            .help("keep your own cases in a folder beside it, and run them with --cases")),
        [only] => Ok((only.clone(), home)),
        several => {
            let names = Vec::from_iter(several.iter().map(|selection| &selection.location.name));
            let error = Error::new("cannot tell which problem the case is for");
            Err(error.help(format!("name one of {}, or a new one", list(&names, 8))))
        }
    }
}

impl<'a> Selector<'a> {
    fn new(request: &'a Request, is_self_contained: bool) -> Result<Self> {
        let here = std::env::current_dir().or_cannot("use", ".".as_ref())?;
        let workspace = Workspace::around(&here);
        let root = workspace.as_ref().map_or(&here, |it| &it.root);
        // A fault in the settings is reported by the problems that they apply to.
        let languages = Settings::of_workspace(root, &request.overrides)
            .map_or_else(|_| Languages::built_in(root), |it| it.1);
        Ok(Self {
            request,
            is_self_contained,
            languages,
            workspace,
            here,
            selections: Vec::new(),
            strays: Vec::new(),
        })
    }

    /// The workspace's problems, or else those that lie under the current folder.
    fn select_everything(&mut self) -> Result<()> {
        let workspace = self.workspace.as_ref();
        let locations = workspace.map_or(Vec::new(), |it| it.locations.clone());
        let is_set_up = workspace.is_some_and(|it| it.has_solutions() && !it.lacks_cases());
        let needs_solutions = !self.request.needs_no_solution && !self.is_self_contained;
        if !is_set_up && needs_solutions {
            let found = discover(&self.here, &self.languages)?;
            if found.iter().any(Discovered::has_cases)
                || (locations.is_empty() && !found.is_empty())
            {
                self.select_discovered(found);
                return Ok(());
            }
        }
        if locations.is_empty() {
            return Err(self.nothing_here());
        }
        self.select_all(&locations);
        Ok(())
    }

    fn select_discovered(&mut self, mut all: Vec<Discovered>) {
        if !self.request.lists_all && all.iter().any(Discovered::has_cases) {
            all.retain(Discovered::has_cases);
        }
        let has_cases_here = Location::loose(&self.here).has_cases();
        for found in all {
            let selection = match found {
                Discovered::Package(package) => Selection {
                    is_whole: true,
                    address: Some(show_path(&package)),
                    location: Location {
                        name: show_path(&package),
                        ..package::location_of(&package, &self.here)
                    },
                    package: Some(package),
                    ..Selection::of(Location::named(&self.here, ""))
                },
                Discovered::InWorkspace(location) => Selection {
                    is_whole: true,
                    address: location.solutions.as_deref().map(show_path),
                    ..Selection::of(location)
                },
                Discovered::Plain {
                    location,
                    sources,
                    doubt,
                    ..
                } => Selection {
                    needs_cases_flag: has_cases_here
                        && location.part.is_none()
                        && location.home.as_ref() != Some(&self.here)
                        && location.has_cases(),
                    paths: sources,
                    doubt,
                    ..Selection::of(location)
                },
            };
            self.selections.push(Selection {
                is_named: false,
                is_discovered: true,
                ..selection
            });
        }
    }

    /// Selects the problems under a folder, unless it is one problem or holds solutions to one.
    fn select_under(&mut self, folder: &Path) -> Result<bool> {
        if self.is_self_contained || folder.join(SPEC_FILE).exists() {
            return Ok(false);
        }
        let found = discover(folder, &self.languages)?;
        let own = |it: &&Discovered| match it {
            Discovered::Plain { location, .. } => location.home.as_deref() == Some(folder),
            _ => false,
        };
        let is_split = found.iter().filter(own).any(|it| match it {
            Discovered::Plain { location, .. } => location.part.is_some() && it.has_cases(),
            _ => false,
        });
        let with_cases = found.iter().filter(|it| it.has_cases()).count();
        let has_cases = Location::loose(folder).has_cases();
        let has_cases_elsewhere = Location::loose(&self.here).has_cases()
            || (self.workspace.as_ref()).is_some_and(|it| it.has_solutions() && !it.lacks_cases());
        let holds_problems = match has_cases {
            true if found.iter().any(|it| own(&it)) => holds_several(folder, &self.languages),
            // A few students may have left their own tests in their folders.
            _ if has_cases || has_cases_elsewhere => is_split || with_cases * 2 > found.len(),
            _ => with_cases > 0 || found.len() > 1,
        };
        if holds_problems {
            self.select_discovered(found);
        }
        Ok(holds_problems)
    }

    /// A source in a subfolder gets its first case there, and not among every other problem's.
    fn move_beside_source(&mut self) {
        if let [only] = &mut self.selections[..]
            && let [source] = &only.paths[..]
            && only.location.home.as_ref() == Some(&self.here)
            && only.location.part.is_none()
            && source.is_file()
            && source.starts_with(&self.here)
            && !(only.location.solutions.iter()).any(|own| source.starts_with(own))
            && !only.location.has_cases()
        {
            only.location = Location::loose(&folder_of(source));
        }
    }

    /// The problem that the current folder belongs to, or else all that it could mean.
    fn select_nearest(&mut self, locations: &[Location]) {
        let (here, loose) = (self.here.clone(), Location::loose(&self.here));
        let workspace = self.workspace.as_ref();
        let is_apart = workspace.is_none_or(|it| {
            locations.is_empty()
                || (it.root != here && loose.has_cases())
                || (!it.has_solutions() && locations.iter().all(|location| location.home.is_some()))
        });
        if let Some(package) = package::around(&here) {
            self.select_package(package);
        } else if let Some(location) = workspace.and_then(|it| it.owner(&here)).cloned() {
            self.select(&location).is_whole = true;
        } else if let Some(empty) = workspace.filter(|it| it.is_unstarted() && !loose.has_cases()) {
            let flat = Location {
                solutions: Some(empty.root.join("solutions")),
                ..Location::loose(&empty.root)
            };
            self.select(&flat).is_whole = true;
        } else if is_apart {
            self.select(&loose).paths.push(here);
        } else {
            self.select_all(locations);
        }
    }

    fn add(&mut self, target: &Path) -> Result<()> {
        let own_locations = self
            .workspace
            .iter()
            .flat_map(|workspace| &workspace.locations);
        // A folder of sources that happens to share the flat problem's name is still that folder.
        let is_meant = |location: &&Location| {
            Path::new(&location.name) == target && !(location.home.is_some() && target.exists())
        };
        if let Some(location) = own_locations.clone().find(is_meant).cloned() {
            self.select(&location).is_whole = true;
            return Ok(());
        }
        let Ok(path) = real_path(target) else {
            let all = self.workspace.as_ref().map_or(&[][..], |it| &it.locations);
            let names = Vec::from_iter(all.iter().map(|it| it.name.as_str()));
            let location = aliases::named(&target.to_string_lossy(), all)?.cloned();
            let location = location.ok_or_else(|| unknown_target(target, &names))?;
            self.select(&location).is_whole = true;
            return Ok(());
        };
        if let Some(package) = package::around(&path) {
            let is_whole = package == path;
            let selection = self.select_package(package);
            selection.is_whole |= is_whole;
            selection.paths.extend((!is_whole).then_some(path));
            return Ok(());
        }
        if path.is_dir() {
            other_layouts::refuse_within(&path)?;
        }
        let workspace = Workspace::around(&path).filter(|w| w.has_solutions() || path.is_dir());
        let Some(workspace) = workspace else {
            self.strays.push(path);
            return Ok(());
        };
        // Many repositories have a folder `solutions/`, with each problem's cases beside its source.
        if workspace.lacks_cases() && !self.is_self_contained {
            let is_folder = path.is_dir();
            let holds_cases =
                is_folder && (discover(&path, &self.languages)?.iter()).any(Discovered::has_cases);
            if holds_cases || (!is_folder && has_own_cases(&path, &self.languages)) {
                self.strays.push(path);
                return Ok(());
            }
        }
        let tops = ["", "cases", "solutions"].map(|top| workspace.root.join(top));
        match workspace.owner(&path) {
            _ if tops.contains(&path) && !workspace.locations.is_empty() => {
                self.select_all(&workspace.locations)
            }
            Some(location)
                if location.cases == path || location.solutions.as_ref() == Some(&path) =>
            {
                self.select(location).is_whole = true;
            }
            Some(location) if path.is_dir() && !location.holds_solution(&path) => {
                let error =
                    Error::new(format!("{} is part of a problem's cases", show_path(&path)));
                return Err(
                    error.help(format!("run `{}`, and choose cases with -c", location.name))
                );
            }
            Some(location) => self.select(location).paths.push(path),
            None => self.strays.push(path),
        }
        Ok(())
    }

    fn select_all(&mut self, locations: &[Location]) {
        for location in locations {
            let was_named = self
                .selections
                .iter()
                .any(|p| p.location == *location && p.is_named);
            let selection = self.select(location);
            (selection.is_whole, selection.is_named) = (true, was_named);
        }
    }

    fn select_package(&mut self, package: PathBuf) -> &mut Selection {
        let selection = self.select(&package::location_of(&package, &self.here));
        selection.address = Some(show_path(&package));
        selection.package = Some(package);
        selection
    }

    fn select(&mut self, location: &Location) -> &mut Selection {
        let known = self
            .selections
            .iter()
            .position(|selection| selection.location == *location);
        let index = known.unwrap_or_else(|| {
            let is_here = (self.workspace.as_ref()).is_some_and(|w| w.root == location.root);
            let by_name = is_here && location.home.is_none() && !location.name.starts_with('-');
            self.selections.push(Selection {
                address: location.solutions.as_ref().map(|folder| match by_name {
                    true => location.name.clone(),
                    false => show_path(folder),
                }),
                ..Selection::of(location.clone())
            });
            self.selections.len() - 1
        });
        &mut self.selections[index]
    }

    fn place_strays(&mut self) -> Result<()> {
        let (mut strays, self_contained) =
            (std::mem::take(&mut self.strays), self.is_self_contained);
        if self.selections.is_empty() {
            // Beside a source, a folder is what that source is to be judged on.
            if strays.iter().all(|path| path.is_dir()) {
                for folder in std::mem::take(&mut strays) {
                    strays.extend((!self.select_under(&folder)?).then_some(folder));
                }
            }
            // A folder with cases of its own is a problem; any other is a set of solutions.
            let is_alone = strays.len() == 1 && self_contained;
            let is_problem = |path: &PathBuf| {
                path.is_dir()
                    && (is_alone
                        || path.join(SPEC_FILE).exists()
                        || Location::loose(path).has_cases())
            };
            let (problems, rest): (Vec<_>, Vec<_>) = strays.iter().cloned().partition(is_problem);
            if self.request.cases_folder.is_none() || problems.len() < 2 || rest.is_empty() {
                for folder in problems {
                    self.select(&Location::loose(&folder)).paths.push(folder);
                }
                strays = rest;
            }
        }
        if strays.is_empty() {
            return Ok(());
        }
        if let Some(package) = package::around(&self.here).filter(|_| self.selections.is_empty()) {
            self.select_package(package);
        }
        if self.selections.is_empty() && self.request.cases_folder.is_none() {
            let groups = self.by_name(&strays)?;
            for (location, files) in &groups {
                self.select(location).paths.extend_from_slice(files);
            }
            if !groups.is_empty() {
                return Ok(());
            }
        }
        let location = match &self.selections[..] {
            [] => self.location_for(&strays, self_contained)?,
            [only] => only.location.clone(),
            several => {
                return Err(which_problem(
                    &strays[0],
                    several.iter().map(|p| &p.location),
                ));
            }
        };
        self.select(&location).paths.extend(strays);
        Ok(())
    }

    /// The problems that the files' names and folders point to, each with its files. It may be none.
    fn by_name(&self, files: &[PathBuf]) -> Result<Vec<(Location, Vec<PathBuf>)>> {
        let workspace = (self.workspace.as_ref())
            .filter(|it| it.has_solutions() && !it.locations.is_empty() && !it.lacks_cases());
        let is_apart = workspace.is_none_or(|it| {
            it.owner(&self.here).is_none() && self.here != it.root && self.has_own_cases_here()
        });
        if files.iter().any(|file| file.is_dir()) {
            return Ok(Vec::new());
        } else if is_apart {
            let grouping = Grouping {
                here: &self.here,
                languages: &self.languages,
                is_self_contained: self.is_self_contained,
                compares: self.request.makes_inputs,
            };
            return grouping.of(files);
        }
        let Some(workspace) = workspace.filter(|it| it.owner(&self.here).is_none()) else {
            return Ok(Vec::new());
        };
        let (mut groups, mut rest) = (Vec::<(Location, Vec<PathBuf>)>::new(), Vec::new());
        for file in files {
            match aliases::solved_by(file, &workspace.locations) {
                Some(location) => groups.push((location.clone(), vec![file.clone()])),
                None => rest.push(file.clone()),
            }
        }
        let is_one = groups.iter().all(|it| it.0 == groups[0].0);
        match groups.first_mut() {
            Some((_, own)) if is_one => own.extend(rest),
            _ if rest.is_empty() && !self.request.makes_inputs => {}
            _ => groups.clear(),
        }
        // With a spec or a generator of their own, files that have no alias need no problem.
        let has_aliases = groups.iter().all(|it| aliases::alias_of(&it.0).is_some());
        groups.retain(|_| has_aliases || !self.is_self_contained);
        Ok(groups)
    }

    /// CPH's count too, or a problem that `listen` saves in a folder above would take their place.
    fn has_own_cases_here(&self) -> bool {
        Location::loose(&self.here).has_cases() || !cph_sources_in(&self.here).is_empty()
    }

    /// Chooses a problem for files that were named without one.
    fn location_for(&self, strays: &[PathBuf], self_contained: bool) -> Result<Location> {
        let loose = Location::loose(&self.here);
        let workspace =
            (self.workspace.as_ref()).filter(|w| w.has_solutions() && !w.locations.is_empty());
        let Some(workspace) = workspace else {
            // If the current folder has no cases, the cases beside the file are used.
            let beside = strays[0].parent().map(Location::loose);
            let is_better =
                |location: &Location| !self_contained && !loose.has_cases() && location.has_cases();
            return Ok(beside.filter(is_better).unwrap_or(loose));
        };
        match (workspace.owner(&self.here), &workspace.locations[..]) {
            (Some(location), _) => Ok(location.clone()),
            _ if self.here != workspace.root && self.has_own_cases_here() => Ok(loose),
            (_, [only]) if !self_contained || only.home.is_some() => Ok(only.clone()),
            // The workspace's `cases` folder is not this problem's.
            _ if self_contained || self.request.needs_no_case => Ok(Location::bare(&self.here)),
            _ => Err(which_problem(&strays[0], workspace.locations.iter())),
        }
    }

    fn nothing_here(&self) -> Error {
        let message = match &self.workspace {
            Some(workspace) => format!(
                "no case and no solution found: looked in {0}/cases and {0}/solutions",
                workspace.root.display()
            ),
            None => format!(
                "no case and no solution found: looked for cases/ and solutions/ in {} and above, and for sources below",
                self.here.display()
            ),
        };
        Error::new(message).help(match self.workspace {
            Some(_) => {
                "paste a case with `crosscheck add PROBLEM`, or get a problem from the browser with \
                 `crosscheck listen`; then put source files in solutions/PROBLEM/"
            }
            None => {
                "make a workspace with `crosscheck init`, or name the files: \
                 crosscheck run a.cpp b.py"
            }
        })
    }
}

/// Absolute, with links resolved where they would hide a workspace or a `..`.
fn real_path(target: &Path) -> std::io::Result<PathBuf> {
    let real = target.real_path()?;
    let typed = std::path::absolute(target)?;
    let is_in_workspace =
        |path: &Path| Workspace::around(path).is_some_and(|w| w.owner(path).is_some());
    let climbs = typed
        .components()
        .any(|part| part == std::path::Component::ParentDir);
    Ok(match (typed.parent(), typed.file_name()) {
        _ if !climbs && is_in_workspace(&typed) => typed.components().collect(),
        (Some(folder), Some(name)) if !real.is_dir() => folder.real_path()?.join(name),
        _ => real,
    })
}

fn unknown_target(target: &Path, problems: &[&str]) -> Error {
    let typed = target.to_string_lossy();
    let error = Error::new(format!("`{typed}` is not a problem, a file or a folder"));
    match problems.is_empty() || typed.contains(['.', '/']) {
        true => error.help("check the path; to choose a solution by its name, use -s NAME"),
        false => error.help(suggest(&typed, problems)),
    }
}

fn which_problem<'a>(stray: &Path, locations: impl Iterator<Item = &'a Location>) -> Error {
    let names: Vec<&str> = locations.map(|location| location.name.as_str()).collect();
    Error::new(format!(
        "cannot tell which problem {} solves",
        show_path(stray)
    ))
    .help(format!(
        "name just one of {} beside it, or use --cases FOLDER",
        list(&names, 8)
    ))
}
