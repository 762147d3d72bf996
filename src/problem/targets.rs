//! Works out which problems and files the command line means.

use std::path::{Path, PathBuf};

use super::package;
use super::workspace::{Location, SPEC_FILE, Workspace};
use super::workspace_root::WorkspaceRoot;
use crate::error::{Error, IoContext, Result};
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
}

struct Selector {
    here: PathBuf,
    workspace: Option<Workspace>,
    selections: Vec<Selection>,
    /// Solutions that lie in no problem's folder.
    strays: Vec<PathBuf>,
}

/// With `self_contained`, the flags say where inputs come from, so loose files need no problem.
pub(super) fn resolve(targets: &[PathBuf], self_contained: bool) -> Result<Vec<Selection>> {
    let mut selector = Selector::new()?;
    if let Some(package) = package::around(&selector.here).filter(|_| targets.is_empty()) {
        selector.select_package(package).is_whole = true;
    } else if targets.is_empty() {
        let locations = selector.workspace.as_ref().map(|w| w.locations.clone());
        let locations = locations.filter(|locations| !locations.is_empty());
        selector.select_all(&locations.ok_or_else(|| selector.nothing_here())?);
    }
    for target in targets {
        selector.add(target)?;
    }
    selector.place_strays(self_contained)?;
    Ok(selector.selections)
}

/// For a job that needs only inputs: the workspace's problems, or else this folder.
pub(super) fn resolve_without_solutions(has_own_inputs: bool) -> Result<Vec<Selection>> {
    let here = std::env::current_dir().or_cannot("use", ".".as_ref())?;
    if !has_own_inputs && package::around(&here).is_some() {
        return resolve(&[], false);
    }
    let location = match Workspace::around(&here).map(|workspace| workspace.locations.len()) {
        Some(1..) if !has_own_inputs => return resolve(&[], false),
        Some(2..) => Location::bare(&here),
        _ => Location::loose(&here),
    };
    Ok(vec![Selection {
        location,
        is_whole: false,
        is_named: true,
        is_bare: true,
        paths: Vec::new(),
        address: None,
        package: None,
    }])
}

/// The one problem that a new case is for. If it is new, the workspace that is to hold it too.
pub(super) fn resolve_target_problem(
    target: Option<&Path>,
) -> Result<(Selection, Option<WorkspaceRoot>)> {
    let mut selector = Selector::new()?;
    let locations = (selector.workspace.as_ref()).map_or(Vec::new(), |it| it.locations.clone());
    let mut home = None;
    match target {
        Some(name) if !name.exists() && !locations.iter().any(|it| Path::new(&it.name) == name) => {
            let location = home.insert(WorkspaceRoot::here()?).location_for(name)?;
            selector.select(&location).is_whole = true;
        }
        Some(target) => {
            selector.add(target)?;
            selector.place_strays(target.is_dir())?;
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

impl Selector {
    fn new() -> Result<Self> {
        let here = std::env::current_dir().or_cannot("use", ".".as_ref())?;
        Ok(Self {
            workspace: Workspace::around(&here),
            here,
            selections: Vec::new(),
            strays: Vec::new(),
        })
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
        let path = real_path(target).map_err(|_| {
            let names: Vec<&str> = own_locations
                .map(|location| location.name.as_str())
                .collect();
            unknown_target(target, &names)
        })?;
        if let Some(package) = package::around(&path) {
            let is_whole = package == path;
            let selection = self.select_package(package);
            selection.is_whole |= is_whole;
            selection.paths.extend((!is_whole).then_some(path));
            return Ok(());
        }
        let workspace = Workspace::around(&path).filter(|w| w.has_solutions() || path.is_dir());
        let Some(workspace) = workspace else {
            self.strays.push(path);
            return Ok(());
        };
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
                location: location.clone(),
                is_whole: false,
                is_named: true,
                is_bare: false,
                paths: Vec::new(),
                package: None,
                address: location.solutions.as_ref().map(|folder| match by_name {
                    true => location.name.clone(),
                    false => show_path(folder),
                }),
            });
            self.selections.len() - 1
        });
        &mut self.selections[index]
    }

    fn place_strays(&mut self, self_contained: bool) -> Result<()> {
        let mut strays = std::mem::take(&mut self.strays);
        if self.selections.is_empty() {
            // A folder with cases of its own is a problem; any other is a set of solutions.
            let is_alone = strays.len() == 1 && self_contained;
            let is_problem = |path: &mut PathBuf| {
                path.is_dir()
                    && (is_alone
                        || path.join(SPEC_FILE).exists()
                        || Location::loose(path).has_cases())
            };
            for folder in strays.extract_if(.., is_problem).collect::<Vec<_>>() {
                self.select(&Location::loose(&folder)).paths.push(folder);
            }
        }
        if strays.is_empty() {
            return Ok(());
        }
        if let Some(package) = package::around(&self.here).filter(|_| self.selections.is_empty()) {
            self.select_package(package);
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
            _ if self.here != workspace.root && loose.has_cases() => Ok(loose),
            (_, [only]) if !self_contained || only.home.is_some() => Ok(only.clone()),
            // The workspace's `cases` folder is not this problem's.
            _ if self_contained => Ok(Location::bare(&self.here)),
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
                "no case and no solution found: looked for cases/ and solutions/ in {} and above",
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
    let real = target.canonicalize()?;
    let typed = std::path::absolute(target)?;
    let is_in_workspace =
        |path: &Path| Workspace::around(path).is_some_and(|w| w.owner(path).is_some());
    let climbs = typed
        .components()
        .any(|part| part == std::path::Component::ParentDir);
    Ok(match (typed.parent(), typed.file_name()) {
        _ if !climbs && is_in_workspace(&typed) => typed.components().collect(),
        (Some(folder), Some(name)) if !real.is_dir() => folder.canonicalize()?.join(name),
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
