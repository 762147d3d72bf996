//! Turns a package's programs into sources, in the languages that it says they are in.

use std::path::Path;
use std::sync::Arc;

use crate::build::{Language, Languages, Source};
use crate::error::{Error, Result};
use crate::problem::settings::WORKSPACE_FILE;
use crate::problem::solutions;
use crate::problem::walk::files_under;

/// `None` if it is in no known language. `declared` is a language's name here.
pub(super) fn source(
    path: &Path,
    declared: Option<&str>,
    languages: &Languages,
) -> Result<Option<Source>> {
    let files = match path.is_dir() {
        true => files_under(path, &[])?,
        false => vec![path.to_owned()],
    };
    // Going by the extension would run Python 2 code with Python 3, where it would fail unfairly.
    let is_old = |file: &Path| interpreter(file).is_some_and(|name| name.starts_with("python2"));
    let declared = declared.or(files.iter().any(|file| is_old(file)).then_some("python2"));
    let known: Vec<Arc<Language>> = (files.iter())
        .filter_map(|file| {
            languages
                .of(file)
                .filter(|it| !it.is_executable() || can_start(file))
        })
        .collect();
    let usual = Languages::built_in(path);
    // The user's settings may map `.py` to another Python, which then replaces the usual one.
    let is_usual = |name: &&str| {
        files
            .iter()
            .any(|it| usual.of(it).is_some_and(|l| l.name == *name))
    };
    let Some(name) = declared.filter(|name| !is_usual(name)) else {
        return (!known.is_empty())
            .then(|| solutions::source(path, languages))
            .transpose();
    };
    let language = (languages.all().find(|language| language.name == name)).cloned();
    let is_cargo = crate::build::is_cargo_project(path);
    match language {
        Some(_) if is_cargo => solutions::source(path, languages).map(Some),
        language => Ok(language.map(|it| Source::new(path.to_owned(), it.into()))),
    }
}

/// The program that the file's `#!` line names: by its path, or after `env` by its name.
fn shebang(file: &Path) -> Option<String> {
    let start = crate::problem::read_file(file).ok()?.slice(0, 256).ok()?;
    let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    let mut words = line.lines().next()?.split_whitespace();
    (words.find(|word| !word.ends_with("/env") && !word.starts_with('-'))).map(Into::into)
}

fn interpreter(file: &Path) -> Option<String> {
    Some(shebang(file)?.rsplit('/').next()?.to_owned())
}

/// A script whose interpreter is not installed would get RE, and prove nothing.
fn can_start(file: &Path) -> bool {
    shebang(file).is_none_or(|name| is_installed(&name))
}

pub(super) fn is_installed(program: &str) -> bool {
    which::which(program).is_ok()
}

/// The error for a program that judging needs, but whose language is unknown.
pub(super) fn unknown_language(shown: &str) -> Error {
    Error::new(format!("{shown} is in no known language"))
        .help(format!("add its language to {WORKSPACE_FILE}"))
}

pub(super) fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::new(format!("crosscheck does not support {what}"))
        .help("verdicts without it would be guesses; use the package's own judge")
}
