//! The ICPC and Kattis problem package format: `legacy`, and `2025-09` with its draft.

mod constants;
mod data;
mod grading;
mod manifest;
mod promises;
mod reader;
mod submissions;
mod validators;
mod yaml;

use std::time::Duration;

use super::programs::unsupported;
use super::tree::{TIME_LIMIT_FILE, Tree};
use super::{Contents, Package, Scoring};
use crate::build::Languages;
use crate::error::{Error, Result};
use crate::problem::parse_time_limit;
use crate::results::LimitOrigin;
use reader::Reader;

const STATIC_VALIDATOR: &str = "static_validator";

pub(super) fn read(tree: &Tree, languages: &Languages) -> Result<Contents> {
    let reader = Reader::new(tree, languages)?;
    let manifest = &reader.manifest;
    if tree.has_folder(STATIC_VALIDATOR) {
        let folder = tree.shown(STATIC_VALIDATOR);
        return Err(unsupported(format!("static validators: {folder}/")));
    }
    let time_limit = match manifest.time_limit {
        None => time_limit_in_file(tree)?,
        stated => stated,
    };
    let mut contents = Contents {
        package: Package {
            format: format!("Kattis {}", manifest.version),
            scoring: manifest.scoring.map(|scoring| Scoring {
                needs_acceptance: reader.has_graders,
                ..scoring
            }),
            limit_origin: time_limit.map_or(LimitOrigin::Derived, |_| LimitOrigin::Package),
            margins: Some(manifest.margins),
            ..Package::default()
        },
        limits: manifest.limits,
        prefers_pypy: true,
        submissions_folder: submissions::FOLDER,
        graders: submissions::included(&reader)?,
        ..Contents::default()
    };
    contents.limits.time = time_limit.unwrap_or(contents.limits.time);
    validators::read(&reader, &mut contents)?;
    data::read(&reader, &mut contents)?;
    submissions::read(&reader, &mut contents)?;
    Ok(contents)
}

/// The legacy format has no key for a fixed limit, so DOMjudge and BAPCtools keep one in a file.
fn time_limit_in_file(tree: &Tree) -> Result<Option<Duration>> {
    const INI: &str = "domjudge-problem.ini";
    let parse = |file: &str, seconds: &str| {
        parse_time_limit(&format!("{}s", seconds.trim().trim_matches(['"', '\''])))
            .map_err(|why| Error::new(format!("{}: the time limit: {why}", tree.shown(file))))
    };
    if tree.has(INI) {
        let text = tree.text(INI)?;
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        if let Some((_, seconds)) = settings.find(|(key, _)| key.trim() == "timelimit") {
            return parse(INI, seconds).map(Some);
        }
    }
    (tree.has(TIME_LIMIT_FILE))
        .then(|| parse(TIME_LIMIT_FILE, &tree.text(TIME_LIMIT_FILE)?))
        .transpose()
}
