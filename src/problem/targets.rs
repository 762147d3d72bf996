//! Works out which problems and files the command line means.

use std::path::{Path, PathBuf};

use super::home::Home;
use super::package;
use super::workspace::{SPEC_FILE, Site, Workspace};
use crate::error::{Error, IoContext, Result};
use crate::text::{list, show_path, suggest};

/// One problem, and the part of it that was asked for.
#[derive(Clone)]
pub(super) struct Pick {
    pub site: Site,
    /// All the solutions in its folder.
    pub is_whole: bool,
    pub is_named: bool,
    /// It stands for a folder only so that a spec has a problem to belong to.
    pub is_bare: bool,
    /// Files and folders of solutions, within the site or not.
    pub paths: Vec<PathBuf>,
    /// The target that means the whole site, if it has solutions of its own.
    pub address: Option<String>,
    /// The folder or zip that it is read from. The site then has only what the user adds.
    pub package: Option<PathBuf>,
}

struct Picker {
    here: PathBuf,
    workspace: Option<Workspace>,
    picks: Vec<Pick>,
    /// Solutions that lie in no problem's folder.
    strays: Vec<PathBuf>,
}

/// `self_contained`: the flags say where inputs come from, so stray files need no problem.
pub(super) fn resolve(targets: &[PathBuf], self_contained: bool) -> Result<Vec<Pick>> {
    let mut picker = Picker::new()?;
    if let Some(package) = package::around(&picker.here).filter(|_| targets.is_empty()) {
        picker.pick_package(package).is_whole = true;
    } else if targets.is_empty() {
        let sites = picker.workspace.as_ref().map(|w| w.sites.clone());
        let sites = sites.filter(|sites| !sites.is_empty());
        picker.pick_all(&sites.ok_or_else(|| picker.nothing_here())?);
    }
    for target in targets {
        picker.add(target)?;
    }
    picker.place_strays(self_contained)?;
    Ok(picker.picks)
}

/// For a job that can do with inputs alone: the workspace's problems, or else this folder.
pub(super) fn resolve_without_solutions(has_own_inputs: bool) -> Result<Vec<Pick>> {
    let here = std::env::current_dir().or_cannot("use", ".".as_ref())?;
    if !has_own_inputs && package::around(&here).is_some() {
        return resolve(&[], false);
    }
    let site = match Workspace::around(&here).map(|workspace| workspace.sites.len()) {
        Some(1..) if !has_own_inputs => return resolve(&[], false),
        Some(2..) => Site::bare(&here),
        _ => Site::loose(&here),
    };
    Ok(vec![Pick {
        site,
        is_whole: false,
        is_named: true,
        is_bare: true,
        paths: Vec::new(),
        address: None,
        package: None,
    }])
}

/// The one problem that a new case is for. If it is new, the workspace that is to hold it too.
pub(super) fn resolve_recipient(target: Option<&Path>) -> Result<(Pick, Option<Home>)> {
    let mut picker = Picker::new()?;
    let sites = (picker.workspace.as_ref()).map_or(Vec::new(), |it| it.sites.clone());
    let mut home = None;
    match target {
        Some(name) if !name.exists() && !sites.iter().any(|it| Path::new(&it.name) == name) => {
            let site = home.insert(Home::here()?).site_for(name)?;
            picker.pick(&site).is_whole = true;
        }
        Some(target) => {
            picker.add(target)?;
            picker.place_strays(target.is_dir())?;
        }
        None => picker.pick_nearest(&sites),
    }
    match &picker.picks[..] {
        [only] if only.package.is_some() => Err(Error::new("a package is never written to")
            .help("keep your own cases in a folder beside it, and run them with --cases")),
        [only] => Ok((only.clone(), home)),
        several => {
            let names = Vec::from_iter(several.iter().map(|pick| &pick.site.name));
            let error = Error::new("cannot tell which problem the case is for");
            Err(error.help(format!("name one of {}, or a new one", list(&names, 8))))
        }
    }
}

impl Picker {
    fn new() -> Result<Self> {
        let here = std::env::current_dir().or_cannot("use", ".".as_ref())?;
        Ok(Self {
            workspace: Workspace::around(&here),
            here,
            picks: Vec::new(),
            strays: Vec::new(),
        })
    }

    /// The problem that the current folder belongs to, or else all that it could mean.
    fn pick_nearest(&mut self, sites: &[Site]) {
        let (here, loose) = (self.here.clone(), Site::loose(&self.here));
        let workspace = self.workspace.as_ref();
        let is_apart = workspace.is_none_or(|it| {
            sites.is_empty()
                || (it.root != here && loose.has_cases())
                || (!it.has_solutions() && sites.iter().all(|site| site.home.is_some()))
        });
        if let Some(package) = package::around(&here) {
            self.pick_package(package);
        } else if let Some(site) = workspace.and_then(|it| it.owner(&here)).cloned() {
            self.pick(&site).is_whole = true;
        } else if let Some(empty) = workspace.filter(|it| it.is_unstarted() && !loose.has_cases()) {
            let flat = Site {
                solutions: Some(empty.root.join("solutions")),
                ..Site::loose(&empty.root)
            };
            self.pick(&flat).is_whole = true;
        } else if is_apart {
            self.pick(&loose).paths.push(here);
        } else {
            self.pick_all(sites);
        }
    }

    fn add(&mut self, target: &Path) -> Result<()> {
        let own_sites = self.workspace.iter().flat_map(|workspace| &workspace.sites);
        // A folder of sources that happens to share the flat problem's name is still that folder.
        let is_meant = |site: &&Site| {
            Path::new(&site.name) == target && !(site.home.is_some() && target.exists())
        };
        if let Some(site) = own_sites.clone().find(is_meant).cloned() {
            self.pick(&site).is_whole = true;
            return Ok(());
        }
        let path = real_path(target).map_err(|_| {
            let names: Vec<&str> = own_sites.map(|site| site.name.as_str()).collect();
            unknown_target(target, &names)
        })?;
        if let Some(package) = package::around(&path) {
            let is_whole = package == path;
            let pick = self.pick_package(package);
            pick.is_whole |= is_whole;
            pick.paths.extend((!is_whole).then_some(path));
            return Ok(());
        }
        let workspace = Workspace::around(&path).filter(|w| w.has_solutions() || path.is_dir());
        let Some(workspace) = workspace else {
            self.strays.push(path);
            return Ok(());
        };
        let tops = ["", "cases", "solutions"].map(|top| workspace.root.join(top));
        match workspace.owner(&path) {
            _ if tops.contains(&path) && !workspace.sites.is_empty() => {
                self.pick_all(&workspace.sites)
            }
            Some(site) if site.cases == path || site.solutions.as_ref() == Some(&path) => {
                self.pick(site).is_whole = true;
            }
            Some(site) if path.is_dir() && !site.holds_solution(&path) => {
                let error =
                    Error::new(format!("{} is part of a problem's cases", show_path(&path)));
                return Err(error.help(format!("run `{}`, and choose cases with -c", site.name)));
            }
            Some(site) => self.pick(site).paths.push(path),
            None => self.strays.push(path),
        }
        Ok(())
    }

    fn pick_all(&mut self, sites: &[Site]) {
        for site in sites {
            let was_named = self.picks.iter().any(|p| p.site == *site && p.is_named);
            let pick = self.pick(site);
            (pick.is_whole, pick.is_named) = (true, was_named);
        }
    }

    fn pick_package(&mut self, package: PathBuf) -> &mut Pick {
        let pick = self.pick(&package::site_of(&package, &self.here));
        pick.address = Some(show_path(&package));
        pick.package = Some(package);
        pick
    }

    fn pick(&mut self, site: &Site) -> &mut Pick {
        let known = self.picks.iter().position(|pick| pick.site == *site);
        let index = known.unwrap_or_else(|| {
            let is_here = (self.workspace.as_ref()).is_some_and(|w| w.root == site.root);
            let by_name = is_here && site.home.is_none() && !site.name.starts_with('-');
            self.picks.push(Pick {
                site: site.clone(),
                is_whole: false,
                is_named: true,
                is_bare: false,
                paths: Vec::new(),
                package: None,
                address: site.solutions.as_ref().map(|folder| match by_name {
                    true => site.name.clone(),
                    false => show_path(folder),
                }),
            });
            self.picks.len() - 1
        });
        &mut self.picks[index]
    }

    fn place_strays(&mut self, self_contained: bool) -> Result<()> {
        let mut strays = std::mem::take(&mut self.strays);
        if self.picks.is_empty() {
            // A folder with cases of its own is a problem; any other is a set of solutions.
            let is_alone = strays.len() == 1 && self_contained;
            let is_problem = |path: &mut PathBuf| {
                path.is_dir()
                    && (is_alone || path.join(SPEC_FILE).exists() || Site::loose(path).has_cases())
            };
            for folder in strays.extract_if(.., is_problem).collect::<Vec<_>>() {
                self.pick(&Site::loose(&folder)).paths.push(folder);
            }
        }
        if strays.is_empty() {
            return Ok(());
        }
        if let Some(package) = package::around(&self.here).filter(|_| self.picks.is_empty()) {
            self.pick_package(package);
        }
        let site = match &self.picks[..] {
            [] => self.site_for(&strays, self_contained)?,
            [only] => only.site.clone(),
            several => return Err(which_problem(&strays[0], several.iter().map(|p| &p.site))),
        };
        self.pick(&site).paths.extend(strays);
        Ok(())
    }

    /// The problem of files that were named with none.
    fn site_for(&self, strays: &[PathBuf], self_contained: bool) -> Result<Site> {
        let loose = Site::loose(&self.here);
        let workspace =
            (self.workspace.as_ref()).filter(|w| w.has_solutions() && !w.sites.is_empty());
        let Some(workspace) = workspace else {
            // Away from any case, the cases beside the file are the ones meant.
            let beside = strays[0].parent().map(Site::loose);
            let is_better = |site: &Site| !self_contained && !loose.has_cases() && site.has_cases();
            return Ok(beside.filter(is_better).unwrap_or(loose));
        };
        match (workspace.owner(&self.here), &workspace.sites[..]) {
            (Some(site), _) => Ok(site.clone()),
            _ if self.here != workspace.root && loose.has_cases() => Ok(loose),
            (_, [only]) if !self_contained || only.home.is_some() => Ok(only.clone()),
            // The workspace's `cases` folder is not this problem's.
            _ if self_contained => Ok(Site::bare(&self.here)),
            _ => Err(which_problem(&strays[0], workspace.sites.iter())),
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

fn which_problem<'a>(stray: &Path, sites: impl Iterator<Item = &'a Site>) -> Error {
    let names: Vec<&str> = sites.map(|site| site.name.as_str()).collect();
    Error::new(format!(
        "cannot tell which problem {} solves",
        show_path(stray)
    ))
    .help(format!(
        "name just one of {} beside it, or use --cases FOLDER",
        list(&names, 8)
    ))
}
