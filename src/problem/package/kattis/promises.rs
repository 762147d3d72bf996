//! The verdicts that a submission's folder requires, and what `submissions.yaml` adds to that.

use std::sync::Arc;

use regex_lite::Regex;

use super::grading::POINTS;
use super::yaml::Node;
use crate::error::{Error, Result};
use crate::problem::expectation::{ANY_FAILURE, NOT_WRONG, Scope, WRONG};
use crate::problem::package::Package;
use crate::problem::{Demand, Expectation, Points};
use crate::results::Verdict::{self, Ac, Agree, Differ, Mle, Ole, Re, Tle, Wa};
use crate::text::suggest;

/// The format uses one verdict for everything that ends a program early.
const CRASH: &[Verdict] = &[Re, Mle, Ole];

/// A folder, the verdicts that it requires, and those that it allows in `legacy` and in `2025-09`.
type FolderRule = (&'static str, Verdicts, Verdicts, Verdicts);
type Verdicts = &'static [Verdict];

const FOLDER_RULES: [FolderRule; 7] = [
    ("accepted", &[], &[], &[]),
    ("partially_accepted", &[], ANY_FAILURE, ANY_FAILURE),
    ("wrong_answer", WRONG, WRONG, WRONG),
    ("time_limit_exceeded", &[Tle], &[Tle, Wa, Differ], &[Tle]),
    ("run_time_error", CRASH, ANY_FAILURE, CRASH),
    ("rejected", ANY_FAILURE, ANY_FAILURE, ANY_FAILURE),
    ("brute_force", NOT_WRONG, NOT_WRONG, NOT_WRONG),
];

const DEMAND_KEYS: [&str; 5] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
const PROGRAM_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// `entries` are those of `submissions.yaml` that match. `None` if nothing is promised.
pub(super) fn expectation(
    folder: &str,
    entries: &[Node],
    is_legacy: bool,
    package: &Package,
) -> Result<Option<Expectation>> {
    let mut expectation = Expectation::default();
    // An entry whose key is just a folder's name replaces that folder's rule. Others add to it.
    let folder_rule = FOLDER_RULES.iter().find(|it| it.0 == folder);
    let is_change = |entry: &Node| folder_rule.is_some() && entry.key() == folder;
    if let Some(&(_, required, in_legacy, tolerated)) = folder_rule {
        let promised = Demand::new(if is_legacy { in_legacy } else { tolerated }, required);
        let mut demand = amended(promised, entries.iter().copied().find(is_change))?;
        demand.needs_time &= !is_legacy || folder == "accepted";
        expectation.demands.push(demand);
    }
    expectation
        .points
        .extend((folder == "partially_accepted").then_some(Points::Partial));
    for &entry in entries {
        add(&mut expectation, entry, None, !is_change(&entry), package)?;
        let is_scope =
            |it: &Node| !DEMAND_KEYS.contains(&it.key()) && !PROGRAM_KEYS.contains(&it.key());
        for part in entry.entries()?.into_iter().filter(is_scope) {
            let scope = scope_of(part, package)?;
            add(
                &mut expectation,
                part.allow_only(&DEMAND_KEYS)?,
                Some(scope),
                true,
                package,
            )?;
        }
    }
    if expectation.demands.is_empty() && !expectation.points.is_empty() {
        expectation.demands.push(Demand::new(ANY_FAILURE, &[]));
    }
    Ok((!expectation.demands.is_empty()).then_some(expectation))
}

fn add(
    expectation: &mut Expectation,
    entry: Node,
    scope: Option<Scope>,
    adds_verdicts: bool,
    package: &Package,
) -> Result<()> {
    if let Some(message) = entry.get("message") {
        return Err(message.unsupported("demanding a validator's `message`"));
    }
    if let Some(score) = entry.get("score") {
        expectation
            .points
            .extend(points(score, scope.is_some().then_some(entry), package)?);
    }
    let keys = ["permitted", "required", "use_for_time_limit"];
    if adds_verdicts && keys.iter().any(|key| entry.get(key).is_some()) {
        let demand = amended(Demand::new(ANY_FAILURE, &[]), Some(entry))?;
        expectation.demands.push(Demand { scope, ..demand });
    }
    Ok(())
}

fn amended(mut demand: Demand, entry: Option<Node>) -> Result<Demand> {
    let get = |key| entry.and_then(|entry| entry.get(key));
    demand.permitted = get("permitted").map_or(Ok(demand.permitted), verdicts)?;
    demand.required = get("required").map_or(Ok(demand.required), verdicts)?;
    let mut counts = true;
    if let Some(node) = get("use_for_time_limit") {
        match node.text()? {
            "lower" => demand.permitted.retain(|&verdict| verdict != Tle),
            "upper"
                if demand.required.iter().all(|&it| it == Tle)
                    || demand.required.contains(&Tle) =>
            {
                demand.required = vec![Tle];
            }
            "upper" => return Err(node.must_be("something else, since TLE is not `required`")),
            _ => {
                counts = node
                    .is_true()
                    .map_err(|_| node.must_be("lower, upper or false"))?
            }
        }
    }
    demand.needs_time = counts && !demand.permitted.contains(&Tle);
    demand.caps_time = counts && demand.required == [Tle];
    Ok(demand)
}

fn verdicts(node: Node) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for item in node.items() {
        verdicts.extend_from_slice(match item.one_of(&["AC", "WA", "TLE", "RTE"])? {
            "AC" => &[Ac, Agree],
            "WA" => WRONG,
            "TLE" => &[Tle],
            _ => CRASH,
        });
    }
    match verdicts.is_empty() {
        true => Err(node.must_be("a list with some verdict in it")),
        false => Ok(verdicts),
    }
}

/// One for each group that the key of `part` matches, or with no `part` one for the total.
fn points(score: Node, part: Option<Node>, package: &Package) -> Result<Vec<Points>> {
    if package.scoring.is_none() {
        return Err(score.must_be("left out, unless the problem has `type: scoring`"));
    }
    let range = match score.items()[..] {
        [only] => only.number(POINTS)?..=only.number(POINTS)?,
        [least, most] => least.number(POINTS)?..=most.number(POINTS)?,
        _ => return Err(score.must_be("a number, or a list of two")),
    };
    let Some(part) = part else {
        return Ok(vec![Points::Within(None, range)]);
    };
    let pattern = Pattern::of(part)?;
    let mut groups = package.groups.flattened();
    groups.retain(|group| pattern.is(&group.name));
    if groups.is_empty() {
        return Err(score.must_be("under the name of a group"));
    }
    let within = |name: &String| Points::Within(Some(name.clone()), range.clone());
    Ok(groups.iter().map(|group| within(&group.name)).collect())
}

fn scope_of(part: Node, package: &Package) -> Result<Scope> {
    let pattern = Pattern::of(part)?;
    let cases = package.groups.cases().filter(|name| pattern.holds(name));
    let scope = Scope {
        label: part.key().to_owned(),
        cases: Arc::new(cases.map(str::to_owned).collect()),
    };
    if scope.cases.is_empty() && part.key() != "sample" {
        let groups = package.groups.flattened().into_iter().skip(1);
        let known = groups
            .map(|group| group.name.as_str())
            .chain(DEMAND_KEYS)
            .chain(PROGRAM_KEYS);
        let error = Error::new(format!("`{}` is no key, and matches no case", part.key()));
        return Err(part.blame_key(error.help(suggest(part.key(), &Vec::from_iter(known)))));
    }
    Ok(scope)
}

/// A key with `*` and `{a,b}` in it. As a regular expression, its braces need no expanding.
pub(super) struct Pattern(Regex);

impl Pattern {
    pub fn of(entry: Node) -> Result<Self> {
        let (mut expression, mut depth) = (String::new(), 0);
        for character in entry.key().trim_end_matches('/').chars() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match character {
                '*' => expression += "[^/]*",
                '{' => expression += "(?:",
                '}' => expression += ")",
                ',' if depth > 0 => expression += "|",
                _ => expression += &regex_lite::escape(&character.to_string()),
            }
        }
        let is_plain = !entry.key().contains("**") && !entry.key().contains(['[', '?']);
        let regex = Regex::new(&format!("^{expression}$")).ok();
        regex.filter(|_| is_plain).map(Self).ok_or_else(|| {
            let error = Error::new(format!("`{}` is not a pattern", entry.key()));
            entry.blame_key(error.help("a pattern may have * and {a,b}, and no other wildcard"))
        })
    }

    fn is(&self, name: &str) -> bool {
        self.0.is_match(name)
    }

    /// Whether it matches the name, or a folder above it.
    pub fn holds(&self, name: &str) -> bool {
        self.is(name)
            || name
                .match_indices('/')
                .any(|(end, _)| self.is(&name[..end]))
    }
}
