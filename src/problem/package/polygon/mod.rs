//! Polygon's packages, standard and full.

mod assets;
mod solutions;
mod testset;
mod xml;

use std::time::Duration;

use super::tree::{POLYGON_MANIFEST, Tree};
use super::{Contents, Group, Member, Scoring};
use crate::build::Languages;
use crate::error::{Error, Result};
use crate::problem::{JuryProgram, NamedFiles, Protocol, Rule};
use crate::units::{GB, MB};
use assets::Assets;
use xml::Element;

pub(super) fn read(tree: &Tree, languages: &Languages) -> Result<Contents> {
    let (path, text) = (
        tree.root.join(POLYGON_MANIFEST),
        tree.text(POLYGON_MANIFEST)?,
    );
    let document = xml::parse(&text, &path)?;
    let root = Element::root(&document, &path);
    let judging = root.child("judging")?;
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        return Err(judging.unsupported("running a solution several times on a test (`run-count`)"));
    }
    let mut contents = Contents {
        files: NamedFiles {
            input: named_file(judging, "input-file", "stdin")?,
            output: named_file(judging, "output-file", "stdout")?,
        },
        online_judge: true,
        submissions_folder: solutions::FOLDER,
        ..Contents::default()
    };
    contents.package.format = "Polygon".to_owned();
    (contents.limits.time, contents.limits.memory) = limits(judging.child("testset")?)?;
    let mut assets = Assets::new(root, tree, languages)?;
    jury(root, &assets, &mut contents)?;
    assets.checker_takes_group = contents.jury.checkers.iter().any(takes_group);
    testsets(judging, &assets, &mut contents)?;
    // The last group is as a rule the one without further constraints.
    if let Some(last) = (contents.package.cases.last()).and_then(|case| case.options.as_deref()) {
        contents.jury.options.checker_arguments = last.checker_arguments.clone();
        contents.jury.options.full_score = last.full_score;
    }
    solutions::read(root, &assets, &mut contents)?;
    contents.graders = assets.graders;
    Ok(contents)
}

fn named_file(judging: Element, key: &str, stream: &str) -> Result<Option<String>> {
    match judging.attribute(key).filter(|name| *name != stream) {
        Some(name) if name.contains(['/', '\\']) || name.starts_with('.') => {
            Err(judging.blame(Error::new(format!("`{key}` must be a plain file name"))))
        }
        name => Ok(name.map(Into::into)),
    }
}

fn limits(testset: Element) -> Result<(Duration, u64)> {
    let time = testset.child("time-limit")?.number(1..=3_600_000)?;
    let memory = testset.child("memory-limit")?.number(MB..=1024 * GB)?;
    Ok((Duration::from_millis(time), memory))
}

fn jury<'a>(root: Element<'a>, assets: &Assets<'a>, contents: &mut Contents) -> Result<()> {
    let member = |element: Element<'a>| -> Result<JuryProgram> {
        let (name, source) = assets.tool(element)?;
        Ok(JuryProgram::new(
            name.to_owned(),
            source,
            Protocol::Testlib,
            contents.limits.time,
        ))
    };
    let known = [
        "checker",
        "interactor",
        "validator",
        "validators",
        "solutions",
    ];
    if let Some(other) = (root.child("assets")?.children()).find(|it| !known.contains(&it.name())) {
        return Err(other.unsupported(format!("<{}> among a package's assets", other.name())));
    }
    let checker = root.child("assets/checker")?;
    if let Some(kind) = checker.attribute("type").filter(|kind| *kind != "testlib") {
        return Err(checker.unsupported(format!("checkers of the type `{kind}`")));
    }
    let interactor = root.first("assets/interactor");
    // A checker of the setter's own may have any name, but never this prefix.
    let standard = checker
        .attribute("name")
        .filter(|name| name.starts_with("std::"));
    match standard
        .filter(|_| interactor.is_none())
        .and_then(Rule::of_checker)
    {
        Some(rule) => contents.rule = rule,
        None => contents.jury.checkers.push(member(checker)?),
    }
    contents.jury.interactor = interactor.map(member).transpose()?;
    for validator in [
        root.all("assets/validators/validator"),
        root.all("assets/validator"),
    ]
    .concat()
    {
        contents.jury.validators.push(member(validator)?);
    }
    Ok(())
}

/// Whether its source knows of `--testset` and `--group`. Any other checker, such as one on a
/// testlib from before 2022, would take them for the names of its files.
fn takes_group(checker: &JuryProgram) -> bool {
    const SIGNS: [&str; 4] = ["checker.group", "checker.testset", "--group", "--testset"];
    checker.source.files().iter().any(|file| {
        // An old testlib names the flags too, for its validators.
        let signs = match file.ends_with("testlib.h") {
            true => &SIGNS[..2],
            false => &SIGNS[..],
        };
        let text = std::fs::read(file).unwrap_or_default();
        (signs.iter()).any(|sign| memchr::memmem::find(&text, sign.as_bytes()).is_some())
    })
}

fn testsets<'a>(judging: Element<'a>, assets: &Assets<'a>, contents: &mut Contents) -> Result<()> {
    let elements = judging.all("testset");
    let mut groups = Vec::new();
    for &element in &elements {
        if limits(element)? != (contents.limits.time, contents.limits.memory) {
            return Err(element.unsupported("testsets with different limits"));
        }
        groups.push(testset::read(
            element,
            elements.len() > 1,
            assets,
            &mut contents.package,
        )?);
    }
    groups.retain(|group| !group.members.is_empty());
    // Pretests are repeated among the tests, and must not score twice.
    let has_tests = groups.iter().any(|group| group.name == "tests");
    (groups.iter_mut()).for_each(|group| group.is_ignored = has_tests && group.name == "pretests");
    let scoring = Scoring::default();
    let most: f64 = (groups
        .iter()
        .filter(|it| !it.is_ignored)
        .filter_map(|it| it.best(scoring)))
    .sum();
    contents.package.scoring = (most > 0.0).then_some(scoring);
    contents.package.groups = Group {
        members: match elements.len() {
            1 => groups.into_iter().flat_map(|group| group.members).collect(),
            _ => groups.into_iter().map(Member::Group).collect(),
        },
        range: Some(0.0..=most),
        ..Group::default()
    };
    Ok(())
}
