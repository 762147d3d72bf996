//! A package's files by name, with one interface for a folder and a zip.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::error::{Error, IoContext, Result};
use crate::problem::Content;
use crate::problem::cases::unzipped;
use crate::problem::walk::{files_under, name_under};
use crate::sys;
use crate::text::{decode, list, show_path};
use crate::units::{MB, show_size};

pub const KATTIS_MANIFEST: &str = "problem.yaml";
pub(super) const POLYGON_MANIFEST: &str = "problem.xml";
pub(super) const MANIFESTS: [&str; 2] = [KATTIS_MANIFEST, POLYGON_MANIFEST];
/// The only hidden file that is read.
pub(super) const TIME_LIMIT_FILE: &str = ".timelimit";

/// In Kattis's old format, in its new one, and in Polygon's.
const STATEMENT_FOLDERS: [&str; 3] = ["problem_statement", "statement", "statements"];

const LARGEST_MANIFEST: u64 = 4 * MB;
const LARGEST_PROGRAM: u64 = 64 * MB;
/// The depth is limited because the loaders recurse through folders.
const DEEPEST: usize = 32;

pub(super) struct Tree {
    /// The folder with the manifest. In a zip, the zip's path and then the folder's.
    pub root: PathBuf,
    files: BTreeMap<String, Content>,
    copies: OnceCell<Arc<TempDir>>,
}

impl Tree {
    pub fn open(path: &Path) -> Result<Self> {
        let (root, contents) = if path.is_dir() {
            let hidden = Some(path.join(TIME_LIMIT_FILE)).filter(|file| file.is_file());
            let files = files_under(path, &[])?.into_iter().chain(hidden);
            (path.to_owned(), files.map(Content::File).collect())
        } else {
            let contents = unzipped(path, &[TIME_LIMIT_FILE])?;
            (root_in_zip(path, &contents)?, contents)
        };
        Self::of(root, contents)
    }

    pub fn of(root: PathBuf, contents: Vec<Content>) -> Result<Self> {
        let mut files = BTreeMap::new();
        for content in contents {
            let name = name_under(&root, content.path());
            if name.split('/').count() > DEEPEST {
                let error = Error::new(format!("{} lies too deep", show_path(content.path())));
                return Err(error.help(format!("a package may nest {DEEPEST} folders")));
            }
            let is_ignored = name.split('/').any(|part| part.starts_with('-'));
            let is_misplaced = name.ends_with(&format!("/{TIME_LIMIT_FILE}"));
            if content.path().starts_with(&root) && !is_ignored && !is_misplaced {
                files.insert(name, content);
            }
        }
        Ok(Self {
            root,
            files,
            copies: OnceCell::new(),
        })
    }

    pub fn get(&self, name: &str) -> Option<&Content> {
        self.files.get(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn top_files(&self) -> impl Iterator<Item = &str> {
        (self.files.keys().map(String::as_str)).filter(|name| !name.contains('/'))
    }

    /// Only a folder with a file somewhere in it counts.
    pub fn has_folder(&self, name: &str) -> bool {
        self.under(name).next().is_some()
    }

    /// Its statement, in English if it has several.
    pub fn statement(&self) -> Option<&Content> {
        let files = STATEMENT_FOLDERS
            .iter()
            .flat_map(|folder| self.under(folder));
        let is_statement = |name: &str| {
            let file = name.rsplit('/').next().unwrap_or(name);
            file.starts_with("problem.")
                && [".tex", ".md", ".html"].iter().any(|it| file.ends_with(it))
        };
        let is_english = |name: &str| name.contains(".en.") || name.contains("/english/");
        let statements = files.filter(|(name, _)| is_statement(name));
        let best = statements.min_by_key(|(name, _)| (!is_english(name), name.len()));
        // The last is testcase.ac's name for it.
        best.map(|it| it.1).or(self.get("description.md"))
    }

    pub fn shown(&self, name: &str) -> String {
        show_path(&self.root.join(name))
    }

    /// The files in `folder`, at any depth, by their full names.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = (&String, &Content)> + use<'_> {
        // `0` is the character after `/`.
        self.files.range(format!("{folder}/")..format!("{folder}0"))
    }

    /// The files of a program, which is one file or a folder.
    pub fn parts(&self, name: &str) -> impl Iterator<Item = (&String, &Content)> + use<'_> {
        (self.files.get_key_value(name).into_iter()).chain(self.under(name))
    }

    /// The full names of the files and folders directly in `folder`.
    pub fn children(&self, folder: &str) -> BTreeSet<&str> {
        let start = folder.len() + 1;
        (self.under(folder))
            .map(|(name, _)| match name[start..].find('/') {
                Some(end) => &name[..start + end],
                None => name.as_str(),
            })
            .collect()
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        self.read(name, LARGEST_PROGRAM)
    }

    pub fn text(&self, name: &str) -> Result<String> {
        Ok(decode(&self.read(name, LARGEST_MANIFEST)?).into_owned())
    }

    fn read(&self, name: &str, most: u64) -> Result<Vec<u8>> {
        let content = self.get(name).ok_or_else(|| self.missing(name))?;
        if content.size() > most {
            let error = Error::new(format!("{} is over {}", self.shown(name), show_size(most)));
            return Err(error.help("keep data out of a package's settings and programs"));
        }
        (content.read()?.slice(0, usize::MAX)).or_cannot("read", content.path())
    }

    pub fn missing(&self, name: &str) -> Error {
        Error::new(format!("{} is missing", self.shown(name))).help("add it to the package")
    }

    /// A path at which a compiler can find the program. Programs in a zip are copied out, but test
    /// data never is.
    pub fn on_disk(&self, name: &str) -> Result<PathBuf> {
        match self.parts(name).next() {
            Some((_, Content::File(_))) => Ok(self.root.join(name)),
            Some(_) => self.copy(name, |bytes| bytes),
            None => Err(self.missing(name)),
        }
    }

    /// A private copy of a program, with each of its files edited.
    pub fn copy(&self, name: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Result<PathBuf> {
        let folder = match self.copies.get() {
            Some(folder) => folder,
            None => {
                let made = sys::private_folder().map_err(Error::machine)?;
                self.copies.get_or_init(|| made.into())
            }
        };
        for (part, _) in self.parts(name) {
            let (path, bytes) = (folder.path().join(part), edit(self.bytes(part)?));
            // A zip seldom keeps the permission that a script needs.
            fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| fs::write(&path, bytes))
                .and_then(|()| sys::make_executable(&path))
                .or_cannot("unpack", &self.root.join(part))?;
        }
        Ok(folder.path().join(name))
    }

    pub fn copies(&self) -> Option<Arc<TempDir>> {
        self.copies.get().cloned()
    }
}

/// The folder of the topmost manifest.
fn root_in_zip(zip: &Path, contents: &[Content]) -> Result<PathBuf> {
    let manifests = (contents.iter().map(Content::path))
        .filter(|path| MANIFESTS.iter().any(|name| path.ends_with(name)));
    let mut roots = Vec::from_iter(BTreeSet::from_iter(manifests.filter_map(Path::parent)));
    roots.dedup_by(|inner, outer| inner.starts_with(outer));
    let shown = show_path(zip);
    match roots[..] {
        [root] => Ok(root.to_owned()),
        [] => Err(Error::new(format!(
            "{shown} is no package: it holds no problem.yaml or problem.xml"
        ))
        .help("to take cases from a zip, pass it to --cases")),
        _ => {
            let names: Vec<String> = roots.iter().map(|root| name_under(zip, root)).collect();
            let error = Error::new(format!("{shown} holds the packages {}", list(&names, 5)));
            Err(error.help("unpack it, and name their folders"))
        }
    }
}
