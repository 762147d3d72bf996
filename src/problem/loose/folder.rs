//! Sorts the cases of a plain folder among its sources, and tells whether it holds several problems.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::{are_siblings, is_helper, is_label, label_of_numbered, leading_names, owner_of};
use crate::build::{Languages, cargo_package_of, is_cargo_project};
use crate::problem::cases::{self, Case, annex_of, cph_sources_in, suite_of};
use crate::problem::nearby::{Listing, stem_of};
use crate::problem::walk::files_in;
use crate::problem::workspace::Location;
use crate::text::{list, show_path};

/// One of the problems that share a folder.
#[derive(Debug)]
pub struct Part {
    /// What it is called in the names of files.
    pub label: String,
    pub cases: Vec<Case>,
    /// The source that CPH has its tests for.
    pub cph: Option<PathBuf>,
    /// The file in which cargo-compete has them.
    pub suite: Option<PathBuf>,
    pub listing: Arc<Listing>,
    /// Where its cases were looked for.
    pub searched: String,
    pub warnings: Vec<String>,
}

/// Parts are compared only as those of one folder.
impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label
    }
}

impl Eq for Part {}

pub(super) struct PlainFolder {
    pub path: PathBuf,
    /// The folder as one problem.
    pub whole: Location,
    /// By their names in lower case. Helpers are left out, unless there is nothing else.
    pub sources: BTreeMap<String, Vec<PathBuf>>,
    /// By the name of the sources that they are for.
    owned: BTreeMap<String, Vec<Case>>,
    unowned: Vec<Case>,
    cph: BTreeSet<String>,
    is_cargo: bool,
    /// Its cases cannot be listed. The error comes when the problem is loaded.
    is_faulty: bool,
    pub holds_several: bool,
    listing: Arc<Listing>,
    warnings: Vec<String>,
}

/// The folder that has the source's cases in it, if any does.
pub fn folder_of(source: &Path) -> PathBuf {
    let parent = source.parent().unwrap_or(source);
    let is_only_code = parent.ends_with("src") && !Location::loose(parent).has_cases();
    let above = parent.parent().filter(|_| is_only_code);
    cargo_package_of(source).unwrap_or_else(|| above.unwrap_or(parent).to_owned())
}

fn sources_in(folder: &Path, files: &[PathBuf], languages: &Languages) -> Vec<PathBuf> {
    let inner = |name: &str| Vec::from_iter(files_in(&folder.join(name)));
    let places = match is_cargo_project(folder) {
        true => vec![inner("src/bin"), vec![folder.join("src/main.rs")]],
        false => vec![files.to_vec(), inner("src")],
    };
    let mut lists = places.into_iter().map(|mut files| {
        files.retain(|file| languages.is_source(file) && file.is_file());
        files.sort();
        files
    });
    lists.find(|files| !files.is_empty()).unwrap_or_default()
}

impl PlainFolder {
    pub fn read(path: &Path, languages: &Languages) -> Self {
        let (files, whole) = (Vec::from_iter(files_in(path)), Location::loose(path));
        let (cph, mut warnings) = (cph_sources_in(path), Vec::new());
        let cases = cases::find(whole.place(), &mut warnings);
        let all = sources_in(path, &files, languages);
        let stems = BTreeSet::from_iter(all.iter().map(|it| stem_of(it)));
        let (helpers, own): (Vec<_>, Vec<_>) =
            (all.into_iter()).partition(|file| is_helper(file, |stem| stems.contains(stem)));
        let mut folder = Self {
            path: path.to_owned(),
            whole,
            sources: BTreeMap::new(),
            owned: BTreeMap::new(),
            unowned: Vec::new(),
            cph,
            is_cargo: is_cargo_project(path),
            is_faulty: cases.is_err(),
            holds_several: false,
            listing: Listing::of(files.into_iter()).into(),
            warnings,
        };
        // CPH names a source after its problem's title, which may have any word in it.
        let is_solution =
            |file: &PathBuf| folder.has_cph(file) && stem_of(file).split('_').count() > 2;
        let titled = Vec::from_iter(helpers.iter().filter(|it| is_solution(it)).cloned());
        let is_alone = own.is_empty() && helpers.len() == 1;
        for source in if is_alone {
            helpers
        } else {
            [own, titled].concat()
        } {
            folder
                .sources
                .entry(stem_of(&source))
                .or_default()
                .push(source);
        }
        for case in cases.unwrap_or_default() {
            match owner_of(&case.name.to_lowercase(), |it| {
                folder.sources.contains_key(it)
            }) {
                Some(owner) => folder.owned.entry(owner.to_owned()).or_default().push(case),
                None => folder.unowned.push(case),
            }
        }
        folder.holds_several = folder.shows_several();
        folder
    }

    fn has_cph(&self, source: &Path) -> bool {
        (source.file_name().and_then(|it| it.to_str())).is_some_and(|it| self.cph.contains(it))
    }

    fn suite_of(&self, source: &Path) -> Option<PathBuf> {
        (self.is_cargo.then(|| suite_of(&self.path, source))).filter(|file| file.is_file())
    }

    /// Whether the sources of this name have cases of their own.
    pub fn is_owner(&self, stem: &str) -> bool {
        let mut sources = self.sources.get(stem).into_iter().flatten();
        self.owned.contains_key(stem)
            || sources.any(|it| self.has_cph(it) || self.suite_of(it).is_some())
    }

    pub fn owners(&self) -> impl Iterator<Item = &String> {
        self.sources.keys().filter(|stem| self.is_owner(stem))
    }

    pub fn has_cases(&self) -> bool {
        self.is_faulty || !self.unowned.is_empty() || self.owners().next().is_some()
    }

    /// Whether it has cases, and each is named after a source.
    pub fn are_all_owned(&self) -> bool {
        self.unowned.iter().all(Case::was_found) && self.owners().next().is_some()
    }

    /// A folder of one problem may have a case that is named after a solution, so one is not enough.
    fn shows_several(&self) -> bool {
        let others = Vec::from_iter(self.unowned.iter().filter(|it| !it.was_found()));
        let named = Vec::from_iter(self.owned.keys());
        let is_mostly_named = self.owned.values().map(Vec::len).sum::<usize>() > 2 * others.len();
        let has_sibling = |own: &String| {
            let names_one = |case: &&Case| {
                label_of_numbered(&case.name.to_lowercase()).is_some_and(|it| are_siblings(own, it))
            };
            // Only an editor for many problems writes `A_input0.txt`, and only `add` in a round `a-1.in`.
            let is_added = |it: &Case| others.is_empty() && it.name == format!("{own}-1");
            let is_editors = self.owned[own]
                .iter()
                .any(|it| it.name.contains("_input") || is_added(it));
            others.iter().any(names_one)
                || (is_editors && self.sources.keys().any(|it| are_siblings(own, it)))
        };
        let mut sources = self.sources.values().flatten();
        sources.any(|it| self.suite_of(it).is_some())
            || (named.len() > 1 && (is_mostly_named || named.iter().all(|it| is_label(it))))
            || (named.len() == 1 && has_sibling(named[0]))
            || (self.owners().count() > 1 && !others.iter().any(|it| it.has_answer()))
    }

    /// The problem that a source is named after, as `a` for `a.py`, `a_slow.py` and `slow_a.py`.
    pub fn owner_of(&self, source: &Path) -> Option<String> {
        let stem = stem_of(source);
        // A problem such as B2 is no version of B, if B's cases are `b_1` and so on.
        let is_version =
            |start: &&str| !are_siblings(start, &stem) || self.owned.contains_key(*start);
        let last = stem
            .rsplit(['_', '-', '.'])
            .next()
            .filter(|it| is_label(it));
        let last = last.filter(|_| is_helper(source, |_| false));
        let starts = leading_names(&stem).filter(is_version);
        (starts.chain(last).find(|it| self.is_owner(it))).map(str::to_owned)
    }

    /// The problem of the sources with this name. `source` stands in if the folder has none.
    pub fn part(&self, label: &str, source: &Path) -> Location {
        let sources = self.sources.get(label).map_or(&[][..], Vec::as_slice);
        let is_meant = |it: &&PathBuf| self.has_cph(it) && **it == source;
        let cph = (sources.iter().find(is_meant)).or(sources.iter().find(|it| self.has_cph(it)));
        let first = sources.first().map_or(source, PathBuf::as_path);
        let name = first.file_stem().unwrap_or_default().to_string_lossy();
        let part = Part {
            label: label.to_owned(),
            cases: self.owned.get(label).cloned().unwrap_or_default(),
            cph: cph.cloned(),
            suite: self.suite_of(first),
            listing: Arc::clone(&self.listing),
            searched: format!(
                "{}/, but it holds several problems, and no case there is named like {name}1.in; to use them all, pass --cases",
                show_path(&self.whole.cases)
            ),
            warnings: [
                self.warnings.clone(),
                Vec::from_iter(self.unowned_warning()),
            ]
            .concat(),
        };
        Location {
            cases: annex_of(cph.unwrap_or(&self.path.join(&*name))),
            name: name.into_owned(),
            root: self.whole.root.clone(),
            solutions: None,
            foreign: Vec::new(),
            home: Some(self.path.clone()),
            part: Some(part.into()),
        }
    }

    fn unowned_warning(&self) -> Option<String> {
        let files = self
            .unowned
            .iter()
            .take(50)
            .map(|it| show_path(it.input.path()));
        let (files, folder) = (Vec::from_iter(files), show_path(&self.whole.cases));
        (!files.is_empty()).then(|| {
            format!(
                "not run: {}; the folder holds several problems, and no source has such a name. --cases {folder} runs every case",
                list(&files, 4)
            )
        })
    }
}

pub fn holds_several(folder: &Path, languages: &Languages) -> bool {
    PlainFolder::read(folder, languages).holds_several
}

/// Whether the sources beside it are named like the other problems of a contest.
pub fn has_siblings(source: &Path) -> bool {
    let mut beside = files_in(source.parent().unwrap_or(source));
    beside.any(|it| {
        it.extension() == source.extension() && are_siblings(&stem_of(&it), &stem_of(source))
    })
}
