//! Tells solutions from the other files that lie beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::{is_answer, is_input, looks_like_input};
use super::settings::{PROBLEM_FILE, WORKSPACE_FILE};
use super::walk::{files_in, name_under, subfolders};
use super::{Expectation, Solution};
use crate::build::{
    Languages, Source, imported_sources, is_bare_workspace, is_cargo_library, is_cargo_project,
    is_one_program, language_of_folder,
};
use crate::error::{Error, Result};
use crate::results::Verdict;
use crate::text::{list, show_path};

/// Folders that say what to expect. With no answer, `DIFFER` is how a wrong one shows.
const PROMISES: [(&str, &[Verdict]); 4] = [
    ("accepted", &[]),
    ("wrong_answer", &[Verdict::Wa, Verdict::Differ]),
    ("time_limit_exceeded", &[Verdict::Tle]),
    ("run_time_error", &[Verdict::Re, Verdict::Mle]),
];

/// Headers, notes, build products and backups: never solutions, and not worth a warning.
const CLUTTER: &str = "h hh hpp hxx inc ipp tcc gch pch md txt rst pdf tex html png jpg svg json \
    toml yaml yml xml lock mod sum log spec o a so d class jar pyc pyi exe zip iml bak orig old rej swp tmp";

pub(super) fn promised_by(folder: &str) -> Option<&'static [Verdict]> {
    (PROMISES.iter().find(|(name, _)| *name == folder)).map(|(_, verdicts)| *verdicts)
}

pub(super) fn is_clutter(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with(":Zone.Identifier")
        || ["Makefile", "README", "LICENSE", "__init__.py"].contains(&&*name)
        || CLUTTER.split(' ').any(|clutter| extension == clutter)
        || is_input(file)
        || is_answer(file)
}

/// The `files` under `folder`, with each subfolder that is one program in place of its own.
pub(super) fn with_folders(
    files: Vec<PathBuf>,
    folder: &Path,
    languages: &Languages,
) -> Vec<PathBuf> {
    let mut is_program: BTreeMap<&Path, bool> = BTreeMap::new();
    let mut kept = Vec::new();
    for file in &files {
        let mut above: Vec<&Path> = file
            .ancestors()
            .skip(1)
            .take_while(|above| *above != folder)
            .collect();
        above.reverse();
        let program = above.into_iter().find(|&above| {
            *is_program.entry(above).or_insert_with(|| {
                // A folder that says what to expect is neither a program nor a part of one.
                let parent = above.parent().unwrap_or(above);
                let promises = |file: &PathBuf| {
                    name_under(parent, file)
                        .split('/')
                        .any(|name| promised_by(name).is_some())
                };
                !files
                    .iter()
                    .filter(|file| file.starts_with(above))
                    .any(promises)
                    && !is_bare_workspace(above)
                    && is_one_program(above, languages)
            })
        });
        // A file in no known language may be another solution, and still gets its warning.
        if program.is_none_or(|program| languages.of(file).is_none() && !is_cargo_project(program))
        {
            kept.push(file.clone());
        }
    }
    kept.extend(
        is_program
            .into_iter()
            .filter(|(_, is_one)| *is_one)
            .map(|(path, _)| path.to_owned()),
    );
    kept
}

/// Whether a folder that the command line names is one solution. The problem's own folder, its
/// `home`, is not named in place of its only source.
pub(super) fn is_one_solution(folder: &Path, is_home: bool, languages: &Languages) -> bool {
    let is_source = |file: &PathBuf| languages.of(file).is_some_and(|l| !l.is_executable());
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    promised_by(&name).is_none()
        && (!is_home || is_cargo_project(folder) || files_in(folder).filter(is_source).count() > 1)
        && !is_bare_workspace(folder)
        && is_one_program(folder, languages)
}

/// The subfolders that are each one solution.
pub(super) fn programs_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    (subfolders(folder).into_iter().map(|name| folder.join(name)))
        .filter(|subfolder| is_one_solution(subfolder, false, languages))
        .collect()
}

/// The solutions among the `files` of `folder`, named by their paths under it.
pub(super) fn among(
    files: Vec<PathBuf>,
    folder: &Path,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Vec<Solution> {
    let mut solutions = Vec::new();

    for path in files {
        let name = name_under(folder, &path);
        // A program called `a.out` or `x.exe` is still a program, but `x.bak` is a backup.
        let is_built = path.extension().is_some_and(|e| e == "out" || e == "exe");
        let language = match path.is_dir() {
            true if is_cargo_library(&path) => None,
            true => language_of_folder(&path, languages).ok(),
            false => languages.of(&path),
        };
        match language {
            Some(language) if language.is_executable() && !is_built && is_clutter(&path) => {}
            Some(_) if path.ends_with("__init__.py") => {}
            Some(language) => solutions.push(Solution {
                expectation: Expectation::failing_with(
                    name.rsplit('/')
                        .skip(1)
                        .find_map(promised_by)
                        .unwrap_or(&[]),
                ),
                name,
                source: Source::new(path, language),
                limits: Default::default(),
                is_named: false,
            }),

            None => {}
        }
    }
    solutions.sort_by(|a, b| {
        let by_name = alphanumeric_sort::compare_str(&a.name, &b.name);
        b.is_meant_right().cmp(&a.is_meant_right()).then(by_name)
    });
    without_modules(solutions, warnings)
}

/// Names the `files` that may be solutions but cannot be run, if there are any.
pub(super) fn unrunnable(files: &[PathBuf], languages: &Languages) -> Option<String> {
    let is_unknown =
        |file: &&PathBuf| !file.is_dir() && languages.of(file).is_none() && !is_clutter(file);
    let mut names: Vec<String> = files
        .iter()
        .filter(is_unknown)
        .map(|file| show_path(file))
        .collect();
    names.sort();
    (!names.is_empty()).then(|| format!("not run: {}; {}", list(&names, 5), how_to_add()))
}

fn without_modules(mut solutions: Vec<Solution>, warnings: &mut Vec<String>) -> Vec<Solution> {
    let sources: Vec<&Source> = solutions.iter().map(|solution| &solution.source).collect();
    let modules = imported_sources(&sources);
    for &(module, importer) in &modules {
        let text = std::fs::read(&solutions[module].source.path).unwrap_or_default();
        let holds = |sign: &&str| memchr::memmem::find(&text, sign.as_bytes()).is_some();
        if ["main(", "main (", "__main__", "print(", "console.log("]
            .iter()
            .any(holds)
        {
            let (module, importer) = (&solutions[module], &solutions[importer].name);
            let (name, path) = (&module.name, show_path(&module.source.path));
            warnings.push(format!(
                "{name} counts as part of {importer}, which imports it; to judge it too, name {path}"
            ));
        }
    }
    for &(module, _) in modules.iter().rev() {
        solutions.remove(module);
    }
    solutions
}

/// A file or folder that settings or a package name, and that must therefore be runnable.
/// Those may be a stranger's, so it is never a Cargo project, whose build can run any code.
pub(super) fn source(path: &Path, languages: &Languages) -> Result<Source> {
    if is_cargo_project(path) {
        let shown = show_path(path);
        let message =
            format!("{shown} is a Cargo project, which would be built outside the sandbox");
        return Err(Error::new(message).help(
            "without its Cargo.toml, rustc builds it; if you trust it as a solution, \
             name it on the command line or put it in solutions/",
        ));
    }
    own_source(path, languages)
}

/// A file or folder that the user named, and that must therefore be runnable.
pub(super) fn own_source(path: &Path, languages: &Languages) -> Result<Source> {
    if path.is_dir() {
        return Ok(Source::new(
            path.to_owned(),
            language_of_folder(path, languages)?,
        ));
    }
    let shown = show_path(path);
    match languages.of(path).filter(|_| path.is_file()) {
        Some(language) => Ok(Source::new(path.to_owned(), language)),
        None if looks_like_input(path) || path.ends_with(PROBLEM_FILE) => {
            Err(Error::new(format!("{shown} is not a program"))
                .help("choose cases with -c NAME or --cases FOLDER"))
        }
        None => Err(Error::new(format!("{shown} is in no known language")).help(how_to_add())),
    }
}

fn how_to_add() -> String {
    format!("add its language to {WORKSPACE_FILE}, or give it a #! line and `chmod +x` it")
}
