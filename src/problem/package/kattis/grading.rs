//! How a group gets its verdict and its points: by the legacy default grader, or by aggregation.

use std::ops::RangeInclusive;

use super::manifest::Manifest;
use super::reader::{GROUP_FILE, Reader};
use super::yaml::Node;
use crate::error::{Error, Result};
use crate::problem::package::{Acceptance, Group, Member, Tally, Worth};

pub(super) const LEGACY_KEYS: &str =
    "on_reject grading grader_flags accept_score reject_score range";
pub(super) const KEYS: &str = "max_score score_aggregation require_pass";
pub(super) const POINTS: RangeInclusive<f64> = -1e15..=1e15;

const FLAGS: [&str; 10] = [
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "sum",
    "avg",
    "min",
    "max",
    "ignore_sample",
    "accept_if_any_accepted",
];

/// The settings of `testdata.yaml`, which a group inherits key by key.
#[derive(Clone, Default)]
pub(super) struct Grader {
    continues: bool,
    flags: Vec<String>,
    accept_score: Option<f64>,
    reject_score: Option<f64>,
    range: Option<RangeInclusive<f64>>,
}

impl Grader {
    pub fn inherit(&self, settings: Option<Node>) -> Result<Self> {
        let mut own = self.clone();
        let Some(settings) = settings else {
            return Ok(own);
        };
        if let Some(node) = settings.get("grading")
            && node.one_of(&["default", "custom"])? == "custom"
        {
            return Err(node.unsupported("custom graders"));
        }
        if let Some(node) = settings.get("on_reject") {
            own.continues = node.one_of(&["break", "continue"])? == "continue";
        }
        if let Some(node) = settings.get("grader_flags") {
            own.flags = node.words()?;
            if let Some(flag) = own
                .flags
                .iter()
                .find(|flag| !FLAGS.contains(&flag.as_str()))
            {
                return Err(node.unknown(flag, &FLAGS));
            }
        }
        if let Some(node) = settings.get("range") {
            let ends: Vec<_> = node.words()?.iter().map(|end| end.parse::<f64>()).collect();
            own.range = match ends[..] {
                [Ok(least), Ok(most)] if least <= most => Some(least..=most),
                _ => return Err(node.must_be("two numbers, the lesser first")),
            };
        }
        own.accept_score = settings
            .number_at("accept_score", POINTS)?
            .or(own.accept_score);
        own.reject_score = settings
            .number_at("reject_score", POINTS)?
            .or(own.reject_score);
        Ok(own)
    }

    pub fn apply(&self, group: &mut Group, manifest: &Manifest) {
        let has = |flag: &str| self.flags.iter().any(|own| own == flag);
        let last_of = |modes: &[&str]| {
            let mut flags = self.flags.iter().map(String::as_str);
            flags.rfind(|flag| modes.contains(flag))
        };
        let verdict_mode = last_of(&FLAGS[..4]);
        group.tally = match last_of(&FLAGS[4..8]) {
            Some("avg") => Tally::Mean,
            Some("min") => Tally::Min,
            Some("max") => Tally::Max,
            _ => Tally::Sum,
        };
        group.acceptance = match verdict_mode {
            Some("always_accept") => Acceptance::Always,
            _ if has("accept_if_any_accepted") => Acceptance::Any,
            _ => Acceptance::All,
        };
        group.takes_worst = verdict_mode != Some("first_error");
        group.stops_at_failure = !self.continues;
        group.range.clone_from(&self.range);
        let own = Worth {
            passed: (!manifest.always_scores).then_some(self.accept_score.unwrap_or(1.0)),
            failed: self.reject_score.unwrap_or(0.0),
            most: (manifest.always_scores || !manifest.is_legacy).then_some(f64::INFINITY),
        };
        for member in &mut group.members {
            match member {
                Member::Case(_, worth) => *worth = own,
                Member::Group(it) => it.is_ignored = it.name == "sample" && has("ignore_sample"),
            }
        }
    }
}

/// Applies `test_group.yaml` to a group whose members are read already.
pub(super) fn aggregate(group: &mut Group, settings: Option<Node>, reader: &Reader) -> Result<()> {
    let get = |key| settings.and_then(|it| it.get(key));
    let is_scored = reader.manifest.scoring.is_some() && group.name.starts_with("secret");
    if !is_scored {
        if let Some(node) = KEYS.split(' ').find_map(get) {
            let error = Error::new(format!("`{}` has no meaning here", node.key()));
            return Err(node.blame_key(error.help("it is for data/secret, with `type: scoring`")));
        }
        if let (true, Some(Member::Group(secret))) = (group.name.is_empty(), group.members.last()) {
            group.range.clone_from(&secret.range);
            return check_prerequisites(group, reader);
        }
        // Samples give no points, whatever a validator says.
        group.tally = Tally::AllOrNothing(0.0);
        set_worth(group, Some(0.0), Some(f64::INFINITY));
        return Ok(());
    }
    let is_top = group.name == "secret";
    let most = match get("max_score") {
        Some(node) if node.text()? == "unbounded" => None,
        Some(node) => Some(node.number(0.0..=*POINTS.end())?),
        None => is_top.then_some(100.0),
    };
    let mode = get("score_aggregation").map(|it| it.one_of(&["pass-fail", "sum", "min"]));
    let mode = mode.unwrap_or(Ok(if is_top { "sum" } else { "pass-fail" }))?;
    let file = reader
        .tree
        .shown(&format!("data/{}/{GROUP_FILE}", group.name));
    let is_case = |member: &&Member| matches!(member, Member::Case(..));
    let cases = group.members.iter().filter(is_case).count();
    if cases < group.members.len() && (cases > 0 || !is_top) {
        let error = Error::new(format!("{file}: the format gives these groups no score"));
        return Err(error.help("data/secret holds either cases or groups, and a group only cases"));
    }
    let each = most.map(|most| {
        if mode == "sum" {
            most / cases.max(1) as f64
        } else {
            most
        }
    });
    set_worth(
        group,
        each,
        (mode != "pass-fail").then_some(each.unwrap_or(f64::INFINITY)),
    );
    group.tally = match (mode, most) {
        ("sum", _) => Tally::Sum,
        ("min", _) => Tally::Min,
        (_, Some(most)) => Tally::AllOrNothing(most),
        (_, None) => {
            let error = Error::new(format!("{file} does not say what the group is worth"));
            return Err(error.help("give it a `max_score`"));
        }
    };
    group.range = Some(0.0..=most.unwrap_or(f64::INFINITY));
    group.prerequisites = get("require_pass").map_or(Ok(Vec::new()), Node::words)?;
    Ok(())
}

fn set_worth(group: &mut Group, passed: Option<f64>, most: Option<f64>) {
    for member in &mut group.members {
        if let Member::Case(_, worth) = member {
            (worth.passed, worth.most) = (passed, most);
        }
    }
}

fn check_prerequisites(root: &Group, reader: &Reader) -> Result<()> {
    let groups = root.flattened();
    // A package need have no samples.
    let is_known = |name: &&String| *name == "sample" || groups.iter().any(|g| g.name == **name);
    for group in &groups {
        if let Some(name) = group.prerequisites.iter().find(|name| !is_known(name)) {
            let file = reader
                .tree
                .shown(&format!("data/{}/{GROUP_FILE}", group.name));
            let error = Error::new(format!("{file}: `require_pass` names no group: `{name}`"));
            return Err(error.help("name a group by its path under data/, as in secret/group1"));
        }
    }
    Ok(())
}
