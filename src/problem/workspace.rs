//! The shapes that a workspace can have, and where each problem's files lie in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::{FOUND, Place, holds_cases, is_part_of_layout};
use super::loose::Part;
use super::settings::WORKSPACE_FILE;
use super::solutions::{ALSO_PROBLEMS, is_clutter, is_verdict_folder};
use super::walk::{files_in, subfolders};
use crate::text::show_path;

pub const SPEC_FILE: &str = "input.spec";

/// Where cases are looked for when there is no workspace, before the folder itself.
const CASE_FOLDERS: [&str; 3] = ["cases", "tests", "test"];
/// And where they are looked for last.
const OTHER_CASE_FOLDERS: [&str; 2] = ["testcases", "samples"];

/// Where one problem's files lie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Location {
    pub name: String,
    /// Where `crosscheck.toml` is, or would be.
    pub root: PathBuf,
    pub cases: PathBuf,
    /// `None` when the solutions are only those on the command line.
    pub solutions: Option<PathBuf>,
    /// Folders under the two above that hold something else.
    pub foreign: Vec<PathBuf>,
    /// The folder of a problem that has one to itself: its settings may lie there too.
    pub home: Option<PathBuf>,
    /// Set if it shares `home` with other problems. `cases` then has only what was saved for it.
    pub part: Option<Arc<Part>>,
}

pub(super) struct Workspace {
    pub root: PathBuf,
    pub locations: Vec<Location>,
}

impl Workspace {
    /// The workspace that `start` lies in.
    pub fn around(start: &Path) -> Option<Self> {
        let root = start.ancestors().find(|root| {
            let halves = ["cases", "solutions"].map(|half| root.join(half));
            // A lone `cases` or `solutions` folder counts only from inside it. Otherwise any
            // `cases` folder further up would make a workspace.
            let is_within =
                |half: &PathBuf| half.is_dir() && (start == *root || start.starts_with(half));
            root.join(WORKSPACE_FILE).is_file()
                || halves.iter().all(|half| half.is_dir())
                || halves.iter().any(is_within)
        })?;
        Some(Self {
            root: root.to_owned(),
            locations: locations(root),
        })
    }

    /// The root of the workspace that `folder` lies in, or else `folder` itself.
    pub fn root_around(folder: PathBuf) -> PathBuf {
        Self::around(&folder).map_or(folder, |workspace| workspace.root)
    }

    pub fn has_solutions(&self) -> bool {
        self.root.join("solutions").is_dir()
    }

    /// Whether it has both `cases/` and `solutions/`, but no problem in them.
    pub fn is_unstarted(&self) -> bool {
        self.locations.is_empty() && self.has_solutions() && self.root.join("cases").is_dir()
    }

    /// Whether it has no cases of its own, as a repository that just has a folder `solutions/`.
    pub fn lacks_cases(&self) -> bool {
        !self.root.join("cases").is_dir()
            && !(self.locations.iter()).any(|it| it.home.is_some() && it.has_cases())
    }

    /// The problem whose folders hold `path`.
    pub fn owner(&self, path: &Path) -> Option<&Location> {
        self.locations.iter().find(|location| {
            (location.holds_solution(path)
                || (path.starts_with(&location.cases) && location.cases != self.root))
                && !location.foreign.iter().any(|other| path.starts_with(other))
        })
    }
}

pub(super) fn locations(root: &Path) -> Vec<Location> {
    let (cases, solutions) = (root.join("cases"), root.join("solutions"));
    let (with_cases, with_solutions) = (subfolders(&cases), subfolders(&solutions));
    let has_own_cases = holds_cases(Place {
        foreign: &apart_from_cases(&cases),
        ..Place::whole(&cases)
    });
    let has_flat_cases = || {
        let is_own = |name: &&String| !with_solutions.contains(*name);
        has_own_cases
            || with_cases
                .iter()
                .filter(is_own)
                .any(|name| holds_inputs(&cases.join(name)))
    };
    let declares_verdict = |name: &String| {
        is_verdict_folder(name) && !(ALSO_PROBLEMS.contains(&&**name) && with_cases.contains(name))
    };
    let is_flat = files_in(&solutions).any(|file| !is_clutter(&file))
        || with_solutions.iter().any(declares_verdict)
        || has_own_cases
        || files_in(&cases).any(|file| file.ends_with(SPEC_FILE));
    // Beside a flat problem, a folder is another problem only if it is in both `cases/` and
    // `solutions/`.
    let mut names: Vec<&String> =
        match is_flat && (has_flat_cases() || with_cases.is_disjoint(&with_solutions)) {
            true => with_cases.intersection(&with_solutions).collect(),
            false => with_cases.union(&with_solutions).collect(),
        };
    names.retain(|name| !declares_verdict(name));
    alphanumeric_sort::sort_str_slice(&mut names);
    let mut locations: Vec<Location> = (names.into_iter())
        .map(|name| Location::named(root, name))
        .collect();
    if is_flat {
        let mut flat = Location::loose(root);
        if cases.is_dir() || !flat.has_cases() {
            (flat.cases, flat.foreign) = (cases, Vec::new());
        }
        let others = locations
            .iter()
            .flat_map(|location| location.solutions.iter().chain([&location.cases]));
        flat.foreign.retain(|folder| *folder != solutions);
        flat.foreign.extend(others.cloned());
        flat.solutions = Some(solutions);
        locations.insert(0, flat);
    }
    locations
}

impl Location {
    /// A problem with a folder in both `cases/` and `solutions/` of the workspace at `root`.
    pub fn named(root: &Path, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            root: root.to_owned(),
            cases: root.join("cases").join(name),
            solutions: Some(root.join("solutions").join(name)),
            foreign: Vec::new(),
            home: None,
            part: None,
        }
    }

    /// A plain folder as a problem, with its cases in the first usual place that has any.
    pub fn loose(folder: &Path) -> Self {
        let bare = Self::bare(folder);
        let usual = CASE_FOLDERS.map(|name| folder.join(name));
        let others = OTHER_CASE_FOLDERS.map(|name| folder.join(name));
        let has_cases = |cases: &&PathBuf| cases.is_dir() && holds_inputs(cases);
        let cases = usual.iter().find(has_cases).or_else(|| {
            let empty = usual.iter().find(|cases| cases.is_dir());
            (others.iter().find(has_cases).or(empty)).filter(|_| !bare.has_cases())
        });
        match cases {
            Some(cases) => Self {
                cases: cases.clone(),
                foreign: Vec::new(),
                ..bare
            },
            None => bare,
        }
    }

    /// A plain folder as a problem, with its cases directly in it.
    pub fn bare(folder: &Path) -> Self {
        let has_settings = |above: &&Path| above.join(WORKSPACE_FILE).is_file();
        // The folders beside loose cases are likely other problems'.
        let mut foreign = apart_from_cases(folder);
        foreign.retain(|other| !other.ends_with(FOUND));
        Self {
            name: (folder
                .file_name()
                .unwrap_or("problem".as_ref())
                .to_string_lossy())
            .into_owned(),
            root: folder
                .ancestors()
                .find(has_settings)
                .unwrap_or(folder)
                .to_owned(),
            cases: folder.to_owned(),
            solutions: None,
            foreign,
            home: Some(folder.to_owned()),
            part: None,
        }
    }

    pub fn holds_solution(&self, path: &Path) -> bool {
        (self.solutions.as_ref()).is_some_and(|folder| path.starts_with(folder))
    }

    pub fn place(&self) -> Place<'_> {
        Place {
            folder: &self.cases,
            foreign: &self.foreign,
            is_shared: self.home.as_ref() == Some(&self.cases),
        }
    }

    pub fn has_cases(&self) -> bool {
        holds_cases(self.place())
    }

    pub fn describe_case_search(&self) -> String {
        match &self.home {
            _ if self.part.is_some() => String::from_iter(self.part.iter().map(|it| &*it.searched)),
            Some(home) if *home == self.cases => {
                let names = CASE_FOLDERS.iter().chain(&OTHER_CASE_FOLDERS);
                let usual = Vec::from_iter(names.map(|name| show_path(&home.join(name))));
                format!("{}/ or {}/", usual.join("/, "), show_path(home))
            }
            _ => format!("{}/", show_path(&self.cases)),
        }
    }
}

/// The subfolders that are no part of the cases directly in `folder`.
fn apart_from_cases(folder: &Path) -> Vec<PathBuf> {
    let names = subfolders(folder);
    let folders = names.iter().map(|name| folder.join(name));
    (folders.filter(|folder| !is_part_of_layout(folder, &names))).collect()
}

fn holds_inputs(folder: &Path) -> bool {
    holds_cases(Place::whole(folder))
}
