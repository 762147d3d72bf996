//! The files that belong to a problem by their names alone, such as `gen.py` and `b_checker.py`.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::solutions::{self, has_extension};
use super::walk::files_in;
use super::workspace::SPEC_FILE;
use crate::build::{Languages, Source};
use crate::text::show_path;

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];
/// In the order in which they are preferred.
const STATEMENTS: [&str; 4] = ["txt", "md", "html", "tex"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Generator,
    Checker,
    Interactor,
    Validator,
    BruteForce,
    Statement,
    Spec,
}

const WORDS: [(&str, Role); 10] = [
    ("generator", Role::Generator),
    ("gen", Role::Generator),
    ("checker", Role::Checker),
    ("interactor", Role::Interactor),
    ("validator", Role::Validator),
    ("bruteforce", Role::BruteForce),
    ("brute_force", Role::BruteForce),
    ("brute", Role::BruteForce),
    ("naive", Role::BruteForce),
    ("statement", Role::Statement),
];

impl Role {
    /// The flag that names such a file.
    fn flag(self) -> String {
        match self {
            Self::Generator => "--gen".to_owned(),
            Self::BruteForce => "--reference".to_owned(),
            other => format!("--{other}"),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BruteForce => formatter.write_str("brute force"),
            other => formatter.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// A file's name without its extension, in lower case.
pub(super) fn stem_of(file: &Path) -> String {
    (file.file_stem().unwrap_or_default().to_string_lossy()).to_lowercase()
}

/// Each role that the name can mean, with the problem that it then names. That may be empty.
pub(super) fn roles_of(file: &Path) -> Vec<(Role, String)> {
    let stem = stem_of(file);
    if has_extension(file, "spec") {
        let label = if file.ends_with(SPEC_FILE) { "" } else { &stem };
        return vec![(Role::Spec, label.to_owned())];
    }
    let is_text = STATEMENTS.iter().any(|it| has_extension(file, it));
    let mut roles = Vec::new();
    for (word, role) in WORDS
        .into_iter()
        .filter(|it| is_text == (it.1 == Role::Statement))
    {
        let rests = stem
            .strip_prefix(word)
            .into_iter()
            .chain(stem.strip_suffix(word));
        roles.extend(rests.map(|rest| (role, rest.trim_matches(SEPARATORS).to_owned())));
    }
    // `a.txt` is more often an input.
    if is_text && !has_extension(file, "txt") {
        roles.push((Role::Statement, stem));
    }
    roles
}

/// The files of one folder that may have a role, by the problem that their names give.
#[derive(Debug, Default)]
pub(super) struct Listing(HashMap<String, Vec<(Role, PathBuf)>>);

impl Listing {
    pub fn of(files: impl Iterator<Item = PathBuf>) -> Self {
        let mut listing = Self::default();
        for file in files {
            for (role, label) in roles_of(&file) {
                let own = listing.0.entry(label).or_default();
                own.push((role, file.clone()));
            }
        }
        listing
    }

    fn files(&self, role: Role, label: &str) -> impl Iterator<Item = &Path> + use<'_> {
        let all = self.0.get(label).into_iter().flatten();
        all.filter(move |it| it.0 == role).map(|it| &*it.1)
    }
}

/// Where one problem's files are looked for.
#[derive(Default)]
pub(super) struct Nearby {
    /// Of the folders that it has to itself.
    own: Vec<Listing>,
    /// Of a folder that it shares with other problems. There a file must bear its name.
    pub shared: Option<Arc<Listing>>,
    /// What it is called in the names of files, in lower case.
    pub labels: Vec<String>,
    /// These are solutions, whatever their names.
    pub solutions: Vec<PathBuf>,
    /// The file that was taken for each role.
    pub taken: BTreeMap<String, String>,
    pub warnings: Vec<String>,
}

impl Nearby {
    pub fn in_folders(folders: &[&Path]) -> Self {
        Self {
            own: Vec::from_iter(folders.iter().map(|it| Listing::of(files_in(it)))),
            ..Self::default()
        }
    }

    /// Among solutions, only the programs that judge count. A brute force there is a solution.
    pub fn add_solutions_folder(&mut self, folder: &Path) {
        // A problem may itself be called "checker".
        let is_other = |file: &PathBuf| !self.labels.contains(&stem_of(file));
        let mut listing = Listing::of(files_in(folder).filter(is_other));
        let judges = [Role::Checker, Role::Interactor, Role::Validator];
        for files in listing.0.values_mut() {
            files.retain(|(role, _)| judges.contains(role));
        }
        self.own.push(listing);
    }

    /// Those that bear the problem's name, and then those that bear none.
    fn candidates(&self, role: Role) -> [Vec<&Path>; 2] {
        let listings = || self.own.iter().chain(self.shared.as_deref());
        let labelled = (self.labels.iter().filter(|label| !label.is_empty()))
            .flat_map(|label| listings().flat_map(move |it| it.files(role, label)));
        let plain = self.own.iter().flat_map(|it| it.files(role, ""));
        [labelled.collect(), plain.collect()]
    }

    pub fn statement(&self) -> Option<&Path> {
        let rank = |file: &&Path| STATEMENTS.iter().position(|it| has_extension(file, it));
        let mut groups = self.candidates(Role::Statement).into_iter();
        groups.find_map(|files| files.into_iter().min_by_key(rank))
    }

    pub fn spec(&self) -> Option<&Path> {
        self.candidates(Role::Spec).concat().first().copied()
    }

    pub fn program(&self, role: Role, languages: &Languages) -> Option<Source> {
        self.candidates(role).into_iter().find_map(|files| {
            let files = files.into_iter();
            let files = files.filter(|file| !self.solutions.iter().any(|it| it == file));
            let sources = files.filter_map(|file| solutions::source(file, languages).ok());
            // A source is preferred to the binary that the user once compiled from it.
            sources.min_by_key(|source| (source.language.is_executable(), source.path.clone()))
        })
    }

    /// The program, which the report is then to name.
    pub fn take(&mut self, role: Role, languages: &Languages) -> Option<Source> {
        let source = self.program(role, languages);
        match &source {
            Some(source) => _ = self.taken.insert(role.to_string(), show_path(&source.path)),
            None => self.warn_of_unclaimed(role),
        }
        source
    }

    /// Says so if the shared folder has such a file, and nothing tells whose it is.
    pub fn warn_of_unclaimed(&mut self, role: Role) {
        let files = self.shared.iter().flat_map(|it| it.files(role, ""));
        let file = files.max_by_key(|file| (file.extension().is_some(), *file));
        if let Some((file, label)) = file.zip(self.labels.first()) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let right = match role {
                Role::Spec => format!("{label}.spec"),
                _ => format!("{label}_{name}"),
            };
            let (file, flag) = (show_path(file), role.flag());
            self.warnings.push(format!(
                "{file} was not used, as its folder holds several problems; if it is {label}'s, pass {flag} {file} or rename it {right}"
            ));
        }
    }
}
