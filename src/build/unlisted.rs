//! What a compile command reads and no compiler lists: `@files`, libraries and classes, and all
//! that is read behind a wrapper. It goes into the key.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use super::arguments::{Arguments, CLASSES, HEADERS, LIBRARIES};
use super::cache::{KeyHasher, fingerprint, stamp};
use super::include::is_header;
use super::languages::{Dialect, Family, Language};
use super::stage::Stage;
use super::template::Template;
use super::toolchain::Driver;
use crate::sys::RealPath;

const MOST_ENTRIES: usize = 50_000;
const MOST_HEADERS: usize = 3000;
const LIBRARY_ENDINGS: [&str; 7] = ["a", "o", "so", "dylib", "tbd", "rlib", "rmeta"];

static IN_SHELL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{?(\w+)").expect("a valid pattern"));
static IN_RUST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"env!\s*\(\s*"(\w+)""#).expect("a valid pattern"));

#[derive(Default)]
pub(super) struct Unlisted {
    /// The files whose contents are hashed.
    pub files: BTreeSet<PathBuf>,
    /// These are hashed by size and date, since a system's libraries are too large to read.
    libraries: BTreeSet<PathBuf>,
    variables: BTreeSet<String>,
}

impl Unlisted {
    pub fn of(template: &Template, driver: Driver, language: &Language, cache: &Path) -> Self {
        let (row, root) = (language.row, &language.root);
        let is_users = template.is_users;
        let command = template.expand(&vec![("root", vec![root.into()])]);
        let mut words = Vec::from_iter(command[1..].iter().map(|it| it.to_string_lossy().into()));
        let variables: BTreeSet<String> = (words
            .iter()
            .flat_map(|word: &String| names(&IN_SHELL, word)))
        .collect();
        // Flags may come in a variable, too.
        words.extend(variables.iter().flat_map(std::env::var));
        words.extend((language.passed_env.iter()).map(|(_, value)| value.clone()));
        // A built-in command runs in the cache, where a relative path leads to nothing.
        let arguments = Arguments::of(words, if is_users { root } else { cache });
        let mut found = Self {
            variables,
            ..Self::default()
        };

        let mut named = arguments.paths();
        if row.family == Family::C && driver == Driver::Other {
            named.extend(arguments.searched(&HEADERS));
        }
        for path in named {
            if path.is_file() {
                found.files.insert(path);
            } else if is_users && path.starts_with(root) {
                // A wrapper, or a second source, keeps the compiler from listing its headers.
                let is_read = |file: &PathBuf| is_header(file) || ends_in(file, &["a"]);
                (found.files).extend(
                    files_in(&path, usize::MAX, cache)
                        .filter(is_read)
                        .take(MOST_HEADERS),
                );
            }
        }
        if row.dialect == Some(Dialect::Jvm) || (is_users && row.family == Family::Other) {
            found.add_classes(&arguments, template, language, cache);
        }
        if driver.links() || is_users {
            for folder in arguments.searched(&LIBRARIES) {
                let libraries =
                    files_in(&folder, 1, cache).filter(|it| ends_in(it, &LIBRARY_ENDINGS));
                match folder.starts_with(root) {
                    true => found.files.extend(libraries),
                    false => found.libraries.extend(libraries),
                }
            }
        }
        found
    }

    fn add_classes(
        &mut self,
        arguments: &Arguments,
        template: &Template,
        language: &Language,
        cache: &Path,
    ) {
        let mut places = arguments.searched(&CLASSES);
        if places.is_empty() && template.is_users {
            // With no class path, javac looks in the folder that it runs in.
            places.extend((language.row.family == Family::Java).then(|| language.root.clone()));
        }
        for place in places {
            match place.parent().filter(|_| place.ends_with("*")) {
                Some(folder) => {
                    let jars = files_in(folder, 1, cache).filter(|it| ends_in(it, &["jar"]));
                    self.files.extend(jars);
                }
                None => {
                    let files = files_in(&place, usize::MAX, cache);
                    (self.files).extend(files.filter(|file| gives_classes(file, &place)));
                }
            }
        }
    }

    pub fn add_to(&self, key: &mut KeyHasher) {
        let files = self.files.iter().map(|file| (file, fingerprint(file)));
        for (file, state) in files.chain(self.libraries.iter().map(|file| (file, stamp(file)))) {
            key.add(file.as_os_str().as_encoded_bytes()).add(state);
        }
        key.add_env(|name| self.variables.contains(name));
    }
}

/// Behind a wrapper, rustc cannot be asked which variables a source reads.
pub(super) fn add_rust_variables(key: &mut KeyHasher, stage: &Stage) {
    let texts = (stage.files.iter()).flat_map(|(_, bytes)| str::from_utf8(bytes));
    let read = BTreeSet::from_iter(texts.flat_map(|text| names(&IN_RUST, text)));
    key.add_env(|name| read.contains(name));
}

fn names(pattern: &Regex, text: &str) -> Vec<String> {
    (pattern.captures_iter(text).map(|found| found[1].to_owned())).collect()
}

/// A source in a subfolder is found only under a package's name, so other solutions do not count.
fn gives_classes(file: &Path, place: &Path) -> bool {
    let has_package =
        || fs::read(file).is_ok_and(|text| memchr::memmem::find(&text, b"package").is_some());
    file == place
        || ends_in(file, &["class", "jar"])
        || (ends_in(file, &["java"]) && (file.parent() == Some(place) || has_package()))
}

fn ends_in(file: &Path, endings: &[&str]) -> bool {
    (file.extension()).is_some_and(|own| endings.iter().any(|ending| own == *ending))
}

/// The cache is left out, since each build changes it.
fn files_in(top: &Path, depth: usize, cache: &Path) -> impl Iterator<Item = PathBuf> {
    let may_matter = move |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_cache = || {
            entry.file_type().is_dir() && entry.path().real_path().ok() == cache.real_path().ok()
        };
        (entry.depth() == 0 || !is_hidden) && !is_cache()
    };
    let walk = WalkDir::new(top).max_depth(depth).follow_links(true);
    (walk
        .sort_by_file_name()
        .into_iter()
        .filter_entry(may_matter))
    .take(MOST_ENTRIES)
    .flatten()
    .filter(|entry| entry.file_type().is_file())
    .map(DirEntry::into_path)
}
