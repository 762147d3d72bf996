//! Tells solutions from the other files that lie beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::{is_answer, is_input, looks_like_input};
use super::expectation::{ANY_FAILURE, NOT_WRONG, WRONG};
use super::settings::{PROBLEM_FILE, WORKSPACE_FILE};
use super::walk::{files_in, name_under, subfolders};
use super::{Demand, Expectation, Solution};
use crate::build::{
    Languages, Source, cargo_package_of, imported_sources, is_bare_workspace, is_cargo_library,
    is_cargo_project, is_one_program, language_of_folder,
};
use crate::error::{Error, Result};
use crate::results::Verdict::{self, Mle, Re, Tle};
use crate::text::show_path;

/// A folder whose name says which verdicts to expect.
struct VerdictFolder {
    name: &'static str,
    /// Some case must get one of these.
    required: &'static [Verdict],
    tolerated: &'static [Verdict],
    /// What people write for it, in lower case and without punctuation.
    also_called: &'static [&'static str],
}

const fn row(
    name: &'static str,
    required: &'static [Verdict],
    tolerated: &'static [Verdict],
    also_called: &'static [&'static str],
) -> VerdictFolder {
    VerdictFolder {
        name,
        required,
        tolerated,
        also_called,
    }
}

pub(super) const BRUTE_FORCE: &str = "brute_force";
/// These are also names that a problem may have.
pub(super) const ALSO_PROBLEMS: [&str; 3] = [BRUTE_FORCE, "rejected", "partially_accepted"];

#[rustfmt::skip]
const VERDICT_FOLDERS: [VerdictFolder; 7] = [
    row("accepted", &[], &[], &[]),
    row("wrong_answer", WRONG, ANY_FAILURE, &["wa"]),
    row("time_limit_exceeded", &[Tle], ANY_FAILURE, &["tle", "timelimit"]),
    row("run_time_error", &[Re, Mle], ANY_FAILURE, &["rte", "runerror", "memorylimitexceeded"]),
    row("partially_accepted", ANY_FAILURE, ANY_FAILURE, &["partialaccepted"]),
    row("rejected", ANY_FAILURE, ANY_FAILURE, &[]),
    row(BRUTE_FORCE, NOT_WRONG, NOT_WRONG, &[]),
];

/// Headers, settings and the like, which go with a program.
const PARTS: &str = "h hh hpp hxx inc ipp tcc gch pch md rst json toml yaml yml xml lock mod sum \
    log spec o a so d pyi iml swp tmp";
/// Documents, build products and backups. Like `PARTS`, they are never solutions.
const CLUTTER: &str = "txt pdf tex html png jpg svg class jar pyc exe zip bak orig old rej";

fn verdict_folder(name: &str) -> Option<&'static VerdictFolder> {
    VERDICT_FOLDERS.iter().find(|folder| folder.name == name)
}

pub(super) fn is_verdict_folder(name: &str) -> bool {
    verdict_folder(name).is_some()
}

/// The verdict folder that `name` is a misspelling of.
pub(super) fn intended_verdict_folder(name: &str) -> Option<&'static str> {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let typed = letters(name);
    let is_meant = |folder: &&VerdictFolder| {
        let right = letters(folder.name);
        let slips = if right.len() > 10 { 2 } else { 1 };
        // Many users keep their trusted solution in `bruteforce/`, so that is not a typo.
        ![name, BRUTE_FORCE].contains(&folder.name)
            && (strsim::damerau_levenshtein(&typed, &right) <= slips
                || folder.also_called.contains(&&*typed))
    };
    VERDICT_FOLDERS.iter().find(is_meant).map(|it| it.name)
}

/// What the innermost verdict folder in a solution's name says.
fn expectation_of(name: &str) -> Expectation {
    match name.rsplit('/').skip(1).find_map(verdict_folder) {
        Some(folder) if !folder.required.is_empty() => {
            Expectation::of(Demand::new(folder.tolerated, folder.required))
        }
        _ => Expectation::default(),
    }
}

pub(super) fn has_extension(file: &Path, among: &str) -> bool {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    among.split(' ').any(|known| extension == known)
}

/// Whether it only goes with a program, so that nobody would hand it in as one.
pub(super) fn is_part(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(":Zone.Identifier")
        || ["Makefile", "README", "LICENSE", "__init__.py"].contains(&&*name)
        || has_extension(file, PARTS)
        || is_input(file)
        || is_answer(file)
}

pub(super) fn is_clutter(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || has_extension(file, CLUTTER)
        || is_part(file)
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
                let promises =
                    |file: &PathBuf| name_under(parent, file).split('/').any(is_verdict_folder);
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

/// Whether a folder on the command line is one solution. If it is the problem's own folder
/// (`is_home`) and has only one source, that source is the solution.
pub(super) fn is_one_solution(folder: &Path, is_home: bool, languages: &Languages) -> bool {
    let is_source = |file: &PathBuf| languages.is_source(file);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    !is_verdict_folder(&name)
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
    // Editors on Windows leave `a.exe` beside `a.cpp`, and it is soon out of date.
    let sources = files
        .iter()
        .filter(|it| cfg!(windows) && languages.is_source(it));
    let products = Vec::from_iter(sources.map(|source| source.with_extension("exe")));

    for path in files.into_iter().filter(|it| !products.contains(it)) {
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
                expectation: expectation_of(&name),
                name,
                source: with_cargo(Source::new(path, language)),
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
    Ok(Source {
        cargo_package: None,
        ..own_source(path, languages)?
    })
}

/// A binary of a Cargo package is built by Cargo.
fn with_cargo(source: Source) -> Source {
    Source {
        cargo_package: cargo_package_of(&source.path),
        ..source
    }
}

/// A solution that the user named. If it is in no known language, it is in that of `--lang`.
pub(super) fn named_source(path: &Path, languages: &Languages) -> Result<Source> {
    let is_unknown = path.is_file() && languages.of(path).is_none() && !looks_like_input(path);
    match languages.chosen.clone().filter(|_| is_unknown) {
        Some(language) => Ok(Source::new(path.to_owned(), language)),
        None => own_source(path, languages),
    }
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
        Some(language) => Ok(with_cargo(Source::new(path.to_owned(), language))),
        None if looks_like_input(path) || path.ends_with(PROBLEM_FILE) => {
            Err(Error::new(format!("{shown} is not a program"))
                .help("choose cases with -c NAME or --cases FOLDER"))
        }
        None => {
            let mut help = how_to_add();
            if has_extension(path, "txt md html tex") {
                help += "; if it is the problem's page, write --statement before it";
            }
            Err(Error::new(format!("{shown} is in no known language")).help(help))
        }
    }
}

pub(super) fn how_to_add() -> String {
    format!("add its language to {WORKSPACE_FILE}, or give it a #! line and `chmod +x` it")
}
