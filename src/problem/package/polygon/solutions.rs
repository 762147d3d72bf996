//! A Polygon package's solutions, and what their tags promise.

use super::assets::Assets;
use super::xml::Element;
use crate::error::Result;
use crate::problem::cases::is_archive;
use crate::problem::expectation::{ANY_FAILURE, WRONG};
use crate::problem::package::Contents;
use crate::problem::unjudged::Unjudged;
use crate::problem::{Demand, Expectation, Solution};
use crate::results::Verdict::{self, Mle, Re, Tle};

pub(super) const FOLDER: &str = "solutions";

/// A tag, the failures that it tolerates, and whether one of them must occur.
const TAGS: [(&str, &[Verdict], bool); 10] = [
    ("main", &[], false),
    ("accepted", &[], false),
    ("wrong-answer", WRONG, true),
    ("presentation-error", WRONG, true),
    ("time-limit-exceeded", &[Tle], true),
    ("memory-limit-exceeded", &[Mle], true),
    ("runtime-error", &[Re], true),
    ("time-limit-exceeded-or-accepted", &[Tle], false),
    (
        "time-limit-exceeded-or-memory-limit-exceeded",
        &[Tle, Mle],
        true,
    ),
    ("rejected", ANY_FAILURE, true),
];

pub(super) fn read<'a>(
    root: Element<'a>,
    assets: &Assets<'a>,
    contents: &mut Contents,
) -> Result<()> {
    for element in root.all("assets/solutions/solution") {
        let tag = element.required("tag")?;
        if tag == "do-not-run" {
            continue;
        }
        if let Some(other) =
            (element.children()).find(|it| !["source", "binary"].contains(&it.name()))
        {
            return Err(other.unsupported(format!("<{}> in a solution", other.name())));
        }
        let expectation = Expectation::of(demand(element)?);
        let (path, source) = assets.program(element)?;
        let name = path.strip_prefix("solutions/").unwrap_or(path).to_owned();
        let Some(source) = source else {
            contents.unrunnable.push(name);
            continue;
        };
        let solution = Solution {
            name,
            source,
            limits: contents.limits,
            expectation,
            is_named: false,
        };
        if tag == "main" {
            contents.reference = Some(solution.name.clone());
            contents.package.main = Some(solution.clone());
        }
        contents.package.submissions.push(solution);
    }
    contents.unjudged.extend(unlisted(root, assets));
    Ok(())
}

/// The sources in the solutions' folder that `problem.xml` does not name.
fn unlisted<'a>(root: Element<'a>, assets: &Assets<'a>) -> Vec<Unjudged> {
    let sources = root.all("assets/solutions/solution/source");
    let listed = Vec::from_iter(sources.iter().filter_map(|it| it.attribute("path")));
    let is_source = |name: &str| {
        let path = assets.tree.root.join(name);
        is_archive(&path) || assets.languages.is_source(&path)
    };
    (assets.tree.children(FOLDER).into_iter())
        .filter(|name| !listed.contains(name) && is_source(name))
        .map(|name| {
            (
                name[FOLDER.len() + 1..].to_owned(),
                "list it in problem.xml".to_owned(),
            )
        })
        .collect()
}

fn demand(tagged: Element) -> Result<Demand> {
    let tag = tagged.required("tag")?;
    match TAGS.iter().find(|(name, ..)| *name == tag) {
        Some(&(_, failures, true)) => Ok(Demand::new(failures, failures)),
        Some(&(_, failures, false)) => Ok(Demand::new(failures, &[])),
        None => Err(tagged.unsupported(format!("the solution tag `{tag}`"))),
    }
}
