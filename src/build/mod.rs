//! Turns a source file, or a folder of them, into a `Program`, through a table of languages and a cache.
//!
//! The cache's rules:
//! - A build sees only staged copies of the source and its imports, and its key hashes those
//!   copies, the command and the compiler. So an edit made meanwhile cannot poison it.
//! - What the compiler read from elsewhere is recorded with the entry, and checked on each use.
//!   So are the places where it looked for a header, and the variables that the source read.
//! - What it reads without saying so, such as libraries and classes, is hashed into the key.
//! - Limits are no part of the key, and failures are not kept on disk.

mod arguments;
mod builder;
mod cache;
mod cargo;
mod checks;
mod command;
mod compile;
mod compiler;
mod depfile;
mod folders;
mod for_windows;
mod grader;
mod header_search;
mod headers;
mod imports;
mod include;
mod install;
mod java;
mod judges;
mod languages;
mod observed;
mod own_files;
mod precompiled;
mod probe;
mod program;
mod rejections;
mod runtime_files;
mod scripts;
mod shims;
mod stage;
mod template;
mod toolchain;
mod unlisted;
mod working_files;

pub use builder::Builder;
pub use cache::{Cache, Note};
pub use cargo::{cargo_package_of, is_bare_workspace, is_cargo_library};
pub use folders::{is_cargo_project, is_one_program, language_of_folder};
pub use grader::GraderFile;
pub use imports::imported_sources;
pub use judges::Judge;
pub use languages::{Dialect, Language, LanguageSettings, Languages};
pub use observed::Observed;
pub use precompiled::precompile_in_background;
pub use program::{FileUse, Program};
pub use rejections::Rejections;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, IoContext};

/// A file or a folder that can be built, and the language to build it as.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub language: Arc<Language>,
    /// Where it starts, if that is given: a file under the folder, or a class on the JVM.
    pub entry: Option<PathBuf>,
    /// Folders in which C and C++ look for headers.
    pub include: Vec<PathBuf>,
    /// It is a folder, and each run finds that folder's files in its working folder.
    pub has_working_files: bool,
    /// It is a file, and one of the binaries of the Cargo package in this folder.
    pub cargo_package: Option<PathBuf>,
    /// Code that is added at the end of the file when it is built.
    pub ending: Option<String>,
    /// It is a file, and this is built in place of its text.
    pub text: Option<Arc<str>>,
    /// The judge's files that are built with it.
    pub grader: Vec<GraderFile>,
}

impl Source {
    pub fn new(path: PathBuf, language: Arc<Language>) -> Self {
        Self {
            path,
            language,
            entry: None,
            include: Vec::new(),
            has_working_files: false,
            cargo_package: None,
            ending: None,
            text: None,
            grader: Vec::new(),
        }
    }

    /// The Cargo package that builds it, as a source.
    fn as_cargo_project(&self) -> Option<Self> {
        let Some(package) = &self.cargo_package else {
            let is_rust = self.language.row.family == languages::Family::Rust;
            return (is_rust && is_cargo_project(&self.path)).then(|| self.clone());
        };
        Some(Self {
            path: package.clone(),
            entry: Some(self.path.strip_prefix(package).ok()?.to_owned()),
            cargo_package: None,
            ..self.clone()
        })
    }

    /// The same source, to be built checked. `None` if its language has no checks.
    pub fn checked(&self) -> Option<Self> {
        let checks = self.language.row.checks?;
        Some(self.with_checks(Some(checks)))
    }

    /// The ways to check it when it has no other solution to be compared with, the best first.
    pub fn checked_thoroughly(&self) -> Vec<Self> {
        let ways = (self.language.row.checks).map_or(&[][..], |checks| match checks.thorough {
            [] => std::slice::from_ref(checks),
            ways => ways,
        });
        ways.iter().map(|it| self.with_checks(Some(it))).collect()
    }

    /// The same, for inputs that are too large for those. Most languages have none.
    pub fn checked_quickly(&self) -> Vec<Self> {
        let ways = self.language.row.checks.iter().flat_map(|it| it.quick);
        ways.map(|it| self.with_checks(Some(it))).collect()
    }

    /// The same source, to be run under Valgrind. `None` unless it is C or C++.
    pub fn under_valgrind(&self) -> Option<Self> {
        let mut source = self.with_checks(Some(&checks::FOR_VALGRIND));
        Arc::make_mut(&mut source.language).run = template::Template::built_in(checks::VALGRIND);
        (self.language.row.family == languages::Family::C).then_some(source)
    }

    pub fn unchecked(&self) -> Self {
        self.with_checks(None)
    }

    fn with_checks(&self, checks: Option<&'static checks::Checks>) -> Self {
        let language = Language {
            checks,
            ..Language::clone(&self.language)
        };
        Self {
            language: language.into(),
            ..self.clone()
        }
    }

    /// The user's files that it may be made of, as far as is known without compiling it.
    pub fn files(&self) -> Vec<PathBuf> {
        let family = self.language.row.family;
        let mut files = match self.path.is_dir() {
            true => imports::closure_of(
                &folders::files_under(&self.path).unwrap_or_default(),
                family,
            ),
            false => imports::closure(self),
        };
        if family == languages::Family::C {
            files.extend(include::headers_in(&self.include));
        }
        if let Some(package) = &self.cargo_package {
            let mut shared =
                Vec::from(["src/lib.rs", folders::MANIFEST].map(|it| package.join(it)));
            shared.retain(|file| file.is_file());
            files.extend(imports::closure_of(&shared, family));
        }
        if self.has_working_files {
            files.extend(working_files::originals(self));
        }
        files.extend(self.grader.iter().map(|it| it.path.clone()));
        files
    }

    /// A hash of its files and commands, and of no path, so that machines can compare it.
    pub fn identity(&self) -> Result<blake3::Hash, Error> {
        let digest = |file: &PathBuf| {
            let bytes = std::fs::read(file).or_cannot("read", file)?;
            Ok(*blake3::hash(&bytes).as_bytes())
        };
        let files = self
            .files()
            .iter()
            .map(digest)
            .collect::<Result<BTreeSet<_>, Error>>()?;
        let language = &self.language;
        let commands = (&language.compile, &language.run, language.is_checked());
        let passed = String::from_iter(language.passed_env.iter().map(|it| format!(" {it:?}")));
        Ok(blake3::hash(
            format!("{files:?} {commands:?}{passed}").as_bytes(),
        ))
    }

    /// The folder as a program that its own `build` and `run` scripts make, if it has either.
    /// Only a package's validators may be built this way.
    pub fn with_scripts(folder: &Path) -> Option<Self> {
        let has_script = ["build", "run"]
            .iter()
            .any(|name| folder.join(name).is_file());
        has_script.then(|| Self::new(folder.to_owned(), Language::of_scripts(folder).into()))
    }
}

/// Why there is no program.
#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The compiler refused the source, with this message.
    Rejected(String),
    /// A tool is missing. The message says what to install.
    NoToolchain(String),
    Cancelled,
    /// A failure that the source did not cause.
    Broken(Error),
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}
