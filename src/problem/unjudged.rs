//! Finds files that look like solutions but are not judged, so that each gets a warning.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Solution;
use super::cases::{Place, holds_cases, is_archive};
use super::solutions::{
    has_extension, how_to_add, intended_verdict_folder, is_clutter, is_part, is_verdict_folder,
};
use super::walk::{files_in, name_under, subfolders, walk};
use crate::build::{Languages, is_cargo_library};
use crate::text::{list, show_path};

pub(super) const UNPACK: &str = "unpack it, since a solution in an archive is not read";
pub(super) const RENAME: &str = "take .txt off its name";
pub(super) const NO_SOURCE: &str = "it holds no source file, so add one or remove it";

const MOST_NAMED: usize = 30;

/// Folders that are often kept beside solutions, and are not solutions.
const SIDE_FOLDERS: &str = "assets assistant bin build data dist doc docs images img include lib libs \
    notes obj out target test tests tmp";

/// Sources in languages that judges offer. Among a user's other files, only these are named.
const OTHER_SOURCES: &str = "adb asm bas cbl clj cob cr cs dart dpr erl ex exs f90 fs groovy hs \
    ipynb jl lisp lua ml nim pas php pl pp r rb rkt scala scm swift tcl ts vb zig";

/// The file's name, and advice on what to do about it.
pub(super) type Unjudged = (String, String);

/// One sentence for each piece of advice.
pub(super) fn sentences(unjudged: impl IntoIterator<Item = Unjudged>) -> Vec<String> {
    let mut names: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, advice) in unjudged {
        names.entry(advice).or_default().push(name);
    }
    let sentence = |(advice, mut names): (String, Vec<String>)| {
        names.sort();
        format!("not run: {}; {advice}", list(&names, MOST_NAMED))
    };
    names.into_iter().map(sentence).collect()
}

/// Searches a `folder` that holds only solutions. `files` has its files and program folders.
pub(super) fn among_solutions(
    files: &[PathBuf],
    folder: &Path,
    languages: &Languages,
    is_chosen: impl Fn(&Path) -> bool,
) -> Vec<String> {
    let advice_for = |file: &PathBuf| match file.is_dir() {
        true => is_unused_library(file, files)
            .then(|| "it is a Cargo library that no solution uses, so add src/main.rs".to_owned()),
        false if languages.of(file).is_some() => None,
        false if is_in_side_folder(file, folder) && is_clutter(file) => None,
        false => misnamed(file, languages)
            .or_else(|| packed(file))
            .or_else(|| (!is_clutter(file)).then(how_to_add)),
    };
    let mut unjudged = Vec::new();
    // Whether some file in the folder is judged, or is named already.
    let mut is_covered: BTreeMap<PathBuf, bool> = BTreeMap::new();
    for file in files {
        let advice = advice_for(file);
        let is_seen = advice.is_some() || file.is_dir() || languages.of(file).is_some();
        if let Some(own) = own_folder(file, folder)
            && (is_seen || !(is_part(file) || is_in_side_folder(file, folder)))
        {
            *is_covered.entry(own).or_default() |= is_seen;
        }
        unjudged.extend((advice.filter(|_| is_chosen(file))).map(|it| (show_path(file), it)));
    }
    is_covered.retain(|own, is_covered| !*is_covered && is_chosen(own));
    unjudged.extend((is_covered.keys()).map(|own| (show_path(own) + "/", NO_SOURCE.to_owned())));
    sentences(unjudged)
}

/// In a folder that the command line names. If it `has_cases`, its subfolders and archives are
/// likely cases too, or other problems.
pub(super) fn in_plain_folder(
    folder: &Path,
    has_cases: bool,
    languages: &Languages,
    is_known: impl Fn(&Path) -> bool,
) -> Vec<String> {
    let advice_for = |file: &Path| {
        let is_source = has_extension(file, OTHER_SOURCES);
        misnamed(file, languages)
            .or_else(|| is_source.then(how_to_add))
            .or_else(|| packed(file).filter(|_| !has_cases))
    };
    let mut unjudged: Vec<Unjudged> = files_in(folder)
        .filter(|file| languages.of(file).is_none() && !is_known(file))
        .filter_map(|file| Some((show_path(&file), advice_for(&file)?)))
        .collect();
    let holds_solution = |subfolder: &Path| {
        walk(subfolder, &[]).flatten().any(|entry| {
            let file = entry.path();
            let is_source = languages.is_source(file);
            entry.file_type().is_file()
                && !is_known(file)
                && (is_source || advice_for(file).is_some())
        })
    };
    for name in subfolders(folder).iter().filter(|_| !has_cases) {
        let subfolder = folder.join(name);
        if !is_side_folder(name)
            && !is_known(&subfolder)
            && holds_solution(&subfolder)
            && !holds_cases(Place::whole(&subfolder))
        {
            let advice = "it is not one program, so name its sources, or move it to solutions/";
            unjudged.push((show_path(&subfolder) + "/", advice.to_owned()));
        }
    }
    sentences(unjudged)
}

/// The archives directly in the `solutions` folder of a workspace whose problems have folders.
pub(super) fn stray_archives(solutions: &Path) -> Vec<String> {
    let archives = files_in(solutions).filter(|file| is_archive(file));
    sentences(archives.filter_map(|file| Some((show_path(&file), packed(&file)?))))
}

/// Finds misspelt verdict folders, whose expected verdicts would otherwise go unchecked.
pub(super) fn misspelt_folders(solutions: &[Solution], folder: &Path) -> Vec<String> {
    let paths = solutions.iter().map(|solution| &solution.source.path);
    let inner = |path: &&Path| path.starts_with(folder) && *path != folder && path.is_dir();
    let folders = BTreeSet::from_iter(paths.flat_map(|path| path.ancestors().filter(inner)));
    let sentence = |path: &Path| {
        let (shown, meant) = (
            show_path(path),
            intended_verdict_folder(path.file_name()?.to_str()?)?,
        );
        Some(format!(
            "{shown}/ is no verdict folder, so it declares no verdict; did you mean `{meant}`?"
        ))
    };
    folders.into_iter().filter_map(sentence).collect()
}

/// The outermost folder above the file, verdict folders aside.
fn own_folder(file: &Path, top: &Path) -> Option<PathBuf> {
    let above = file.ancestors().skip(usize::from(!file.is_dir()));
    let is_own =
        |path: &&Path| !is_verdict_folder(&path.file_name().unwrap_or_default().to_string_lossy());
    (above.take_while(|path| *path != top).filter(is_own).last()).map(Path::to_owned)
}

pub(super) fn is_side_folder(name: &str) -> bool {
    (SIDE_FOLDERS.split(' ')).any(|side| side.eq_ignore_ascii_case(name))
}

fn is_in_side_folder(file: &Path, top: &Path) -> bool {
    (name_under(top, file).rsplit('/').skip(1)).any(is_side_folder)
}

/// A source that an editor saved as `a.py.txt`.
pub(super) fn is_misnamed(file: &Path, languages: &Languages) -> bool {
    let is_text = (file.extension()).is_some_and(|it| it.eq_ignore_ascii_case("txt"));
    is_text && languages.is_source(&file.with_extension(""))
}

fn misnamed(file: &Path, languages: &Languages) -> Option<String> {
    (is_misnamed(file, languages) && !file.with_extension("").exists()).then(|| RENAME.to_owned())
}

/// An archive or a compiled program, unless what it holds or was made from lies beside it.
fn packed(file: &Path) -> Option<String> {
    let extension = file.extension()?.to_ascii_lowercase();
    let advice = match extension.to_str()? {
        _ if is_archive(file) => UNPACK,
        "exe" | "jar" if !file.ends_with("a.exe") => "put its source in its place",
        _ => return None,
    };
    let is_twin = |other: PathBuf| {
        stem(&other) == stem(file) && !is_archive(&other) && (other.is_dir() || !is_clutter(&other))
    };
    let mut beside = std::fs::read_dir(file.parent()?)
        .into_iter()
        .flatten()
        .flatten();
    (!beside.any(|entry| is_twin(entry.path()))).then(|| advice.to_owned())
}

fn is_unused_library(folder: &Path, programs: &[PathBuf]) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let uses_it = |other: &PathBuf| {
        let manifest = std::fs::read_to_string(other.join("Cargo.toml"));
        other != folder && manifest.is_ok_and(|text| text.contains(&*name))
    };
    is_cargo_library(folder) && !programs.iter().any(uses_it)
}

/// `a` of both `a.py` and `a.tar.gz`.
fn stem(file: &Path) -> String {
    let name = if file.is_dir() {
        file.file_name()
    } else {
        file.file_stem()
    };
    let name = name.unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".tar").to_owned()
}
