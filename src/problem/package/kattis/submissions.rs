//! The programs under `submissions/`.

use std::path::Path;

use super::promises::{Pattern, expectation};
use super::reader::Reader;
use super::yaml::Node;
use crate::build::{GraderFile, Source};
use crate::error::{Error, Result};
use crate::problem::cases::is_archive;
use crate::problem::graders::Graders;
use crate::problem::package::Contents;
use crate::problem::solutions::{intended_verdict_folder, is_clutter, is_part};
use crate::problem::unjudged::{NO_SOURCE, RENAME, UNPACK, Unjudged, is_misnamed};
use crate::problem::{Points, Solution};
use crate::units::show_size;

pub(super) const FOLDER: &str = "submissions";
const FILE: &str = "submissions/submissions.yaml";

pub(super) fn read(reader: &Reader, contents: &mut Contents) -> Result<()> {
    let (tree, manifest) = (reader.tree, &reader.manifest);
    let document = reader.document(FILE)?;
    let entries = document
        .as_ref()
        .map_or(Ok(Vec::new()), |it| it.root().entries())?;
    let patterns: Vec<Pattern> = entries
        .iter()
        .map(|&it| Pattern::of(it))
        .collect::<Result<_>>()?;
    let mut names = Vec::new();
    for child in tree.children(FOLDER) {
        names.extend(reader.programs_in(child));
        contents.unjudged.extend(without_source(reader, child));
    }
    for file in reader.programs_in(FOLDER) {
        if !tree.has_folder(file) && !is_archive(file.as_ref()) {
            let advice = "move it into the folder of its verdict, such as accepted/";
            (contents.unjudged).push((short(file).to_owned(), advice.to_owned()));
        }
    }
    names.retain(|name| !is_archive(name.as_ref()));
    for &name in &names {
        let own = entries.iter().zip(&patterns);
        let own: Vec<Node> = (own
            .filter(|(_, it)| it.holds(short(name)))
            .map(|(it, _)| *it))
        .collect();
        let folder = short(name).split('/').next().unwrap_or_default();
        let Some(expectation) = expectation(folder, &own, manifest.is_legacy, &contents.package)?
        else {
            let advice = intended_verdict_folder(folder).map_or_else(
                || format!("move it to a verdict's folder, or declare one in {FILE}"),
                |meant| format!("did you mean `{meant}`?"),
            );
            let advice = format!("no verdict is declared for it; {advice}");
            contents.unjudged.push((short(name).to_owned(), advice));
            continue;
        };
        if manifest.scoring.is_none() && matches!(expectation.points[..], [Points::Partial, ..]) {
            let error = Error::new(format!("{} needs a problem with points", tree.shown(name)));
            return Err(error.help("set `type: scoring`, or move it to another folder"));
        }
        let setting = |key| own.iter().rev().find_map(|entry| entry.get(key));
        let Some(source) = source(reader, name, setting("language"), setting("entrypoint"))? else {
            contents.unrunnable.push(short(name).to_owned());
            continue;
        };
        if setting("language").map(Node::text).transpose()? == Some("python3numpy") {
            contents.need_cpython.push(short(name).to_owned());
        }
        let is_model = setting("model_solution").map_or(Ok(false), Node::is_true)?;
        if is_model && expectation.is_meant_right() {
            contents
                .reference
                .get_or_insert_with(|| short(name).to_owned());
        }
        contents.package.submissions.push(Solution {
            name: short(name).to_owned(),
            source,
            limits: contents.limits,
            expectation,
            is_named: false,
        });
    }
    for (entry, pattern) in entries.iter().zip(&patterns) {
        if !names.iter().any(|name| pattern.holds(short(name))) {
            let key = entry.key();
            (contents.warnings).push(format!("`{key}` in {FILE} matches no submission"));
        }
    }
    Ok(())
}

/// The archives, misnamed sources and folders with only documents, at or under `child`.
fn without_source(reader: &Reader, child: &str) -> Vec<Unjudged> {
    let tree = reader.tree;
    let advice_for = |name: &str| {
        let files = || tree.under(name).map(|(file, _)| Path::new(file));
        if is_archive(name.as_ref()) {
            Some(UNPACK)
        } else if is_misnamed(name.as_ref(), reader.languages) {
            Some(RENAME)
        } else {
            (name != child && files().all(is_clutter) && !files().all(is_part)).then_some(NO_SOURCE)
        }
    };
    (tree.children(child).into_iter().chain([child]))
        .filter_map(|name| Some((short(name).to_owned(), advice_for(name)?.to_owned())))
        .collect()
}

/// The files under `include/`, which has a folder for each language, and `default/` for the rest.
pub(super) fn included(reader: &Reader) -> Result<Graders> {
    let (tree, mut graders) = (reader.tree, Graders::default());
    for folder in (tree.children("include").into_iter()).filter(|it| tree.has_folder(it)) {
        let on_disk = reader.on_disk(folder)?;
        let names = tree
            .under(folder)
            .map(|(name, _)| &name[folder.len() + 1..]);
        let files = Vec::from_iter(names.map(|name| GraderFile {
            name: name.into(),
            path: on_disk.join(name),
        }));
        match folder.trim_start_matches("include/") {
            "default" => graders.for_others = files,
            code => _ = (graders.by_language.entry(language_of(code).into())).or_insert(files),
        }
    }
    Ok(graders)
}

/// Our name for one of the format's language codes.
fn language_of(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        other => other,
    }
}

fn short(name: &str) -> &str {
    &name[FOLDER.len() + 1..]
}

fn source(
    reader: &Reader,
    name: &str,
    language: Option<Node>,
    entry: Option<Node>,
) -> Result<Option<Source>> {
    let tree = reader.tree;
    let size: u64 = tree.parts(name).map(|(_, part)| part.size()).sum();
    if let Some(most) = reader.manifest.largest_code.filter(|&most| size > most) {
        let (shown, most) = (tree.shown(name), show_size(most));
        let error = Error::new(format!(
            "{shown} is over the package's code limit of {most}"
        ));
        return Err(error.help("shorten it, or raise `code` under `limits`"));
    }
    let language = language.map(Node::text).transpose()?.map(language_of);
    let entry = entry.map(Node::text).transpose()?;
    let entry =
        entry.filter(|entry| !name.ends_with(&format!("/{entry}")) || tree.has_folder(name));
    let source = reader.program(name, language)?;
    Ok(source.map(|source| Source {
        entry: entry.map(Into::into),
        ..source
    }))
}
