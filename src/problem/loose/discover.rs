//! Finds every problem under a folder, in the layouts that contestants and their tools make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::folder::PlainFolder;
use super::names::{are_siblings, is_generic, is_label, leading_names};
use crate::build::{Languages, is_cargo_project, is_one_program};
use crate::error::{Error, Result};
use crate::problem::walk::is_hidden;
use crate::problem::workspace::{Location, locations};
use crate::problem::{other_layouts, package};
use crate::text::{grouped, list, show_path};

const MOST_FOLDERS: usize = 100_000;
/// A folder with more sources than this, and no sign that they belong together, is a collection.
const MOST_VERSIONS: usize = 5;
/// What tools leave beside sources.
const LEFTOVERS: [&str; 6] = [
    "target",
    "venv",
    "site-packages",
    "build",
    "cmake-build-debug",
    "found",
];

pub enum Discovered {
    Package(PathBuf),
    InWorkspace(Location),
    Plain {
        location: Location,
        sources: Vec<PathBuf>,
        has_cases: bool,
        /// Why it cannot be judged.
        doubt: Option<String>,
    },
}

impl Discovered {
    pub fn has_cases(&self) -> bool {
        !matches!(
            self,
            Self::Plain {
                has_cases: false,
                ..
            }
        )
    }
}

/// In the natural order of their folders.
pub fn discover(top: &Path, languages: &Languages) -> Result<Vec<Discovered>> {
    let mut folders: Vec<(PathBuf, Option<Vec<Discovered>>)> = Vec::new();
    let mut walk = WalkDir::new(top).into_iter().filter_entry(|entry| {
        let name = entry.file_name();
        let is_left_over = LEFTOVERS.iter().any(|it| name == *it)
            || name.as_encoded_bytes().ends_with(b".cases")
            || (name == "src" && entry.path().parent().is_some_and(is_cargo_project));
        entry.depth() == 0 || (entry.file_type().is_dir() && !is_hidden(name) && !is_left_over)
    });
    while let Some(entry) = walk.next() {
        let Ok(folder) = entry.map(|it| it.into_path()) else {
            continue;
        };
        let whole = as_whole(&folder);
        if whole.is_some() {
            walk.skip_current_dir();
        }
        folders.push((folder, whole));
        if folders.len() > MOST_FOLDERS {
            let (top, most) = (show_path(top), grouped(MOST_FOLDERS as u64));
            return Err(Error::new(format!("{top} has over {most} folders in it"))
                .help("name the folder that holds your problems"));
        }
    }
    folders.sort_by(|a, b| alphanumeric_sort::compare_path(&a.0, &b.0));
    let each = (folders.into_par_iter())
        .map(|(folder, whole)| whole.unwrap_or_else(|| in_plain(&folder, languages)));
    let mut all = Vec::new();
    // What lies in a problem's folder of cases, or in its `src/`, is part of it.
    let mut taken: Vec<PathBuf> = Vec::new();
    for found in each.collect::<Vec<_>>().into_iter().flatten() {
        if let Discovered::Plain {
            location,
            has_cases,
            ..
        } = &found
            && let Some(home) = &location.home
        {
            taken.retain(|folder| folder.parent().is_some_and(|it| home.starts_with(it)));
            if taken.iter().any(|folder| home.starts_with(folder)) {
                continue;
            }
            if location.part.is_none() && *has_cases && location.cases != *home {
                taken.push(location.cases.clone());
            }
            if sources_of(&found).any(|it| it.starts_with(home.join("src"))) {
                taken.push(home.join("src"));
                taken.dedup();
            }
        }
        all.push(found);
    }
    Ok(all)
}

fn sources_of(found: &Discovered) -> impl Iterator<Item = &PathBuf> {
    match found {
        Discovered::Plain { sources, .. } => sources.iter(),
        _ => [].iter(),
    }
}

/// The problems of a package or a workspace, in which nothing more is looked for.
fn as_whole(folder: &Path) -> Option<Vec<Discovered>> {
    if package::is_folder(folder) {
        return Some(vec![Discovered::Package(folder.to_owned())]);
    }
    if let Some(refusal) = other_layouts::refusal_of(folder) {
        return Some(vec![Discovered::Plain {
            location: Location {
                name: name_of(folder),
                ..Location::bare(folder)
            },
            sources: Vec::new(),
            has_cases: true,
            doubt: Some(refusal.with_help()),
        }]);
    }
    let is_workspace = ["cases", "solutions"]
        .iter()
        .all(|it| folder.join(it).is_dir());
    let renamed = |mut location: Location| {
        location.name = match location.home {
            Some(_) => name_of(folder),
            None => show_path(&folder.join(&location.name)),
        };
        Discovered::InWorkspace(location)
    };
    is_workspace.then(|| locations(folder).into_iter().map(renamed).collect())
}

fn name_of(folder: &Path) -> String {
    Some(show_path(folder))
        .filter(|name| name != ".")
        .unwrap_or_else(|| Location::bare(folder).name)
}

fn in_plain(path: &Path, languages: &Languages) -> Vec<Discovered> {
    let has_code = |name: &str| {
        let mut entries = std::fs::read_dir(path.join(name))
            .into_iter()
            .flatten()
            .flatten();
        entries.any(|it| it.path().extension().is_some() && languages.is_source(&it.path()))
    };
    if !has_code("") && !has_code("src") && !is_cargo_project(path) {
        return Vec::new();
    }
    let folder = PlainFolder::read(path, languages);
    let stems = Vec::from_iter(folder.sources.keys());
    let is_titled = |stem: &&&String| {
        !is_generic(stem)
            && !leading_names(stem)
                .skip(1)
                .any(|it| folder.sources.contains_key(it))
    };
    let titles = Vec::from_iter(stems.iter().filter(is_titled));
    let is_collection = titles.len() > MOST_VERSIONS
        || (titles.iter()).any(|a| titles.iter().any(|b| are_siblings(a, b)));
    let is_apart = titles.len() > 1 && (folder.are_all_owned() || !folder.has_cases());
    if folder.holds_several || (is_apart && (is_collection || folder.has_cases())) {
        return parts_of(&folder);
    }
    let mut sources = Vec::from_iter(folder.sources.values().flatten().cloned());
    let doubt = is_collection.then(|| {
        let names = Vec::from_iter(sources.iter().map(|it| show_path(it)));
        format!(
            "cannot tell which of {} the cases beside them are for; name that source",
            list(&names, 3)
        )
    });
    if sources.len() > 1
        && folder.has_cases()
        && !is_cargo_project(path)
        && is_one_program(path, languages)
    {
        sources = vec![path.to_owned()];
    }
    let location = Location {
        name: name_of(path),
        ..folder.whole.clone()
    };
    let has_cases = folder.has_cases();
    let problem = Discovered::Plain {
        location,
        sources,
        has_cases,
        doubt,
    };
    Vec::from_iter((!stems.is_empty()).then_some(problem))
}

fn parts_of(folder: &PlainFolder) -> Vec<Discovered> {
    let mut parts: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for (stem, sources) in &folder.sources {
        // `graph_bfs.py` may well be another problem than `graph.py`.
        let owner = folder.owner_of(&sources[0]).filter(|it| is_label(it));
        let label = owner.unwrap_or_else(|| stem.clone());
        parts.entry(label).or_default().extend_from_slice(sources);
    }
    let mut parts = Vec::from_iter(parts);
    parts.sort_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0));
    let problem = |(label, sources): (String, Vec<PathBuf>)| {
        let mut location = folder.part(&label, &sources[0]);
        location.name = show_path(&folder.path.join(&location.name));
        Discovered::Plain {
            has_cases: folder.is_owner(&label) || location.cases.is_dir(),
            location,
            sources,
            doubt: None,
        }
    };
    parts.into_iter().map(problem).collect()
}
