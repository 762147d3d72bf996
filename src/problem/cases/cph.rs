//! The tests that the editor extension CPH keeps in `.cph/.SOURCE_HASH.prob`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::naming::name_of;
use super::{Case, Content, clean, read_file};
use crate::error::{Error, Result};
use crate::sys::RealPath;
use crate::text::{list, show_path};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    tests: Vec<Test>,
    #[serde(default)]
    src_path: PathBuf,
    #[serde(default)]
    interactive: bool,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

/// The first of the sources for which CPH has tests, and those tests.
pub fn beside<'a>(
    sources: &'a [PathBuf],
    warnings: &mut Vec<String>,
) -> Result<Option<(&'a Path, Vec<Case>)>> {
    let mut known = sources.iter().map(|source| (source, files_for(source)));
    let Some((source, files)) = known.find(|(_, files)| !files.is_empty()) else {
        return Ok(None);
    };
    for (other, _) in known.filter(|(_, files)| !files.is_empty()) {
        let (other, source) = (show_path(other), show_path(source));
        warnings.push(format!(
            "not run: CPH's tests for {other}; those for {source} were, as it is named first"
        ));
    }
    let (file, saved) = choose(source, &files)?;
    let has_checker = (saved.custom_checker_path).is_some_and(|path| !path.trim().is_empty());
    if saved.interactive || has_checker {
        let why = "is for a problem with an interactor or a checker";
        let error = Error::new(format!("{} {why}", show_path(file)));
        return Err(error.help("its outputs cannot be compared; name other cases with --cases"));
    }
    // CPH starts each test with both boxes empty, so a blank one was never filled in.
    let is_filled = |text: &str| !text.trim().is_empty();
    let tests = (saved.tests.into_iter().zip(1..))
        .filter(|(test, _)| is_filled(&test.input) || is_filled(&test.output));
    let cases = tests.map(|(test, number): (Test, u32)| {
        let held = |text: String, extension| Content::Held {
            label: file.join(format!("{number}.{extension}")),
            bytes: text.into_bytes().into(),
        };
        let answer = is_filled(&test.output).then(|| held(test.output, "out"));
        Case::new(format!("cph/{number}"), held(test.input, "in"), answer)
    });
    Ok(Some((source, cases.collect())))
}

/// The names of the sources in the folder that CPH has tests for.
pub fn sources_in(folder: &Path) -> BTreeSet<String> {
    saved_in(folder).map(|(source, _)| source).collect()
}

fn files_for(source: &Path) -> Vec<PathBuf> {
    let all = saved_in(source.parent().unwrap_or(source));
    let own = all.filter(|(name, _)| *name == name_of(source));
    let mut files = Vec::from_iter(own.map(|(_, file)| file));
    files.sort();
    files
}

/// Each file of tests, after its source's name. The hash is of the source's path when the tests
/// were saved, so any hash will do.
fn saved_in(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let entries = std::fs::read_dir(folder.join(".cph")).into_iter();
    entries.flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let (source, hash) = name
            .strip_prefix('.')?
            .strip_suffix(".prob")?
            .rsplit_once('_')?;
        (hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| (source.into(), entry.path()))
    })
}

/// A source that has moved has a file for each place it has been in.
fn choose<'a>(source: &Path, files: &'a [PathBuf]) -> Result<(&'a Path, Saved)> {
    let real = source.real_path().ok();
    for file in files {
        let saved = parse(file)?;
        if files.len() == 1 || saved.src_path.real_path().ok() == real {
            return Ok((file, saved));
        }
    }
    let shown: Vec<String> = files.iter().map(|file| show_path(file)).collect();
    let (shown, source) = (list(&shown, 5), show_path(source));
    Err(Error::new(format!("{shown} each hold tests for {source}")).help("remove all but one"))
}

fn parse(file: &Path) -> Result<Saved> {
    let cleaned = clean(&read_file(file)?, file)?;
    // The tests are cleaned one by one later, unless `compare = "exact"` forbids it.
    let json = cleaned.literal.unwrap_or(cleaned.text);
    serde_json::from_reader(json.reader()).map_err(|cause| {
        Error::new(format!(
            "{} is not a file of CPH's: {cause}",
            show_path(file)
        ))
        .help("save the tests again in the editor, or remove it")
    })
}
