//! Finds the cases in a folder or a zip, and warns about the files that it skips.

use std::path::{Path, PathBuf};

use super::archive::{self, is_archive, is_zip};
use super::naming::{is_input, name_of};
use super::pairing::pair;
use super::{Case, Content};
use crate::error::{Error, Result};
use crate::problem::walk::{files_under, walk};
use crate::sys::has_executable_bit;
use crate::text::{list, show_path};

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub folder: &'a Path,
    /// Folders under it that hold something else.
    pub foreign: &'a [PathBuf],
    /// Whether the folder also holds the user's other files, as the current folder does.
    pub is_shared: bool,
}

impl<'a> Place<'a> {
    /// A folder that holds only cases.
    pub fn whole(folder: &'a Path) -> Self {
        Self {
            folder,
            foreign: &[],
            is_shared: false,
        }
    }
}

/// Files that cannot be paired or read count as cases here, so that their error is reported.
pub fn holds_cases(place: Place) -> bool {
    (walk(place.folder, place.foreign).flatten()).any(|entry| is_input(entry.path()))
        || !find(place, &mut Vec::new()).is_ok_and(|cases| cases.is_empty())
}

/// The cases in the place, in natural order.
pub fn find(place: Place, warnings: &mut Vec<String>) -> Result<Vec<Case>> {
    let mut files = files_under(place.folder, place.foreign)?;
    files.retain(|file| !is_build_product(file, place));
    files.sort();
    let (zips, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_zip(file));
    let mut contents: Vec<Content> = files.into_iter().map(Content::File).collect();
    let zips = match place.is_shared {
        true => meant_zip(place.folder, &contents, zips, warnings)?,
        false => zips,
    };
    for zip in &zips {
        contents.extend(unzipped(zip, &[])?);
    }
    let cases = assemble(place.folder, &contents, place.is_shared, warnings)?;
    let is_unused = |zip: &&PathBuf| {
        let mut used = (cases.iter()).flat_map(|case| case.answer.iter().chain([&case.input]));
        !used.any(|content| content.path().starts_with(zip))
    };
    let unused = zips.iter().filter(is_unused).map(PathBuf::as_path);
    warn(warnings, unused, |zips| {
        format!("no case was found in {zips}")
    });
    Ok(cases)
}

/// The cases in a folder that holds only cases.
pub fn cases_in_folder(folder: &Path) -> Result<Vec<Case>> {
    find(Place::whole(folder), &mut Vec::new())
}

/// The cases in a zip, named by their paths in it.
pub fn find_in_zip(zip: &Path, warnings: &mut Vec<String>) -> Result<Vec<Case>> {
    assemble(zip, &unzipped(zip, &[])?, false, warnings)
}

/// The inputs that the command line names: files, zips, and files in zips.
pub fn cases_in_files(files: &[PathBuf], is_exact: bool) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for file in files {
        let Some(zip) = archive::around(file) else {
            let input = Content::File(file.clone());
            cases.push(Case::new(show_path(file), input, None));
            continue;
        };
        let mut held = find_in_zip(zip, &mut Vec::new())?;
        held.retain(|case| case.input.path().starts_with(file));
        if held.is_empty() {
            let error = Error::new(format!("no input was found in {}", show_path(file)));
            return Err(error.help("check the names in the zip"));
        }
        cases.extend(held);
    }
    cases.iter_mut().for_each(|case| case.is_exact = is_exact);
    Ok(cases)
}

/// The zip's files. Hidden files are left out, unless their names are in `kept`.
pub fn unzipped(zip: &Path, kept: &[&str]) -> Result<Vec<Content>> {
    let entries = archive::entries(zip, kept)?;
    Ok(entries.into_iter().map(Content::Zipped).collect())
}

/// Recognises `a.out`, or `1000` built from `1000.cpp`. The executable bit is not enough, since on
/// a Windows drive every file has it.
fn is_build_product(file: &Path, place: Place) -> bool {
    let lacks = |extension| !file.with_extension(extension).exists();
    match file.extension() {
        None => place.is_shared && file.parent() == Some(place.folder) && lacks("a"),
        Some(_) => {
            file.ends_with("a.out") && lacks("in") && lacks("inp") && has_executable_bit(file)
        }
    }
}

/// Among the user's other files, a zip is the tests only when nothing else could be.
fn meant_zip(
    folder: &Path,
    loose: &[Content],
    mut zips: Vec<PathBuf>,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let mut faults = Vec::new();
    zips.retain(|zip| match find_in_zip(zip, &mut Vec::new()) {
        Ok(cases) => !cases.is_empty(),
        Err(fault) => {
            faults.push(format!("not run: {fault}"));
            false
        }
    });
    let is_alone = || -> Result<bool> {
        let cases = assemble(folder, loose, true, &mut Vec::new())?;
        Ok(cases.iter().all(Case::was_found))
    };
    warnings.extend(faults);
    if zips.is_empty() || (zips.len() == 1 && is_alone()?) {
        return Ok(zips);
    }
    warn(warnings, zips.iter().map(PathBuf::as_path), |zips| {
        format!("not run: {zips}; to use a zip here, name it with --cases")
    });
    Ok(Vec::new())
}

fn assemble(
    root: &Path,
    contents: &[Content],
    is_shared: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Case>> {
    let paths: Vec<&Path> = contents.iter().map(Content::path).collect();
    let pairing = pair(root, &paths, is_shared)?;
    let path = |&file: &usize| paths[file];
    warn(warnings, pairing.passed_over.iter().map(path), |files| {
        format!("not run: {files}; name a case NAME.in, and its answer NAME.out")
    });
    warn(warnings, pairing.orphans.iter().map(path), |files| {
        format!("no input goes with {files}")
    });
    warn(
        warnings,
        paths
            .iter()
            .copied()
            .filter(|path| !is_shared && is_archive(path)),
        |files| format!("not read: {files}; unpack it, or repack its cases as one zip"),
    );
    let is_buried = |content: &&Content| {
        let name = name_of(content.path());
        matches!(content, Content::Zipped(_)) && matches!(&*name, "problem.toml" | "input.spec")
    };
    let buried = contents.iter().filter(is_buried).map(Content::path);
    warn(warnings, buried, |files| {
        format!("not read: {files}; settings and specs count only outside a zip")
    });
    let mut cases: Vec<Case> = (pairing.pairs.into_iter())
        .map(|pair| {
            let answer = pair.answer.map(|file| contents[file].clone());
            Case::new(pair.name, contents[pair.input].clone(), answer)
        })
        .collect();
    cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    Ok(cases)
}

fn warn<'a>(
    warnings: &mut Vec<String>,
    files: impl Iterator<Item = &'a Path>,
    about: impl Fn(&str) -> String,
) {
    let shown: Vec<String> = files.map(show_path).collect();
    warnings.extend((!shown.is_empty()).then(|| about(&list(&shown, 10))));
}
