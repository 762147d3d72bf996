//! `problem.yaml`. Drafts mix the keys of both versions, so each key is obeyed wherever it is.

use std::time::Duration;

use super::constants::Constants;
use super::yaml::Node;
use crate::error::Result;
use crate::limits::Limits;
use crate::problem::package::{Margins, Scoring};
use crate::units::{GB, KB, MB};

const VERSIONS: [&str; 5] = [
    "legacy",
    "legacy-icpc",
    "2023-07",
    "2023-07-draft",
    "2025-09",
];
const TYPES: [&str; 5] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "submit-answer",
];
const KEYS: &str =
    "problem_format_version type limits validation validator_flags grading scoring constants";
/// No verdict depends on these.
const OTHER_KEYS: &str = "name uuid version author credits source source_url license \
    rights_owner embargo_until keywords languages allow_file_writing";
const LIMITS: &str = "time_limit time_multiplier time_safety_margin time_multipliers \
    time_resolution memory output code validation_time validation_memory validation_output \
    validation_passes compilation_time compilation_memory";

const SECONDS: std::ops::RangeInclusive<f64> = 0.001..=3600.0;
const SIZES: std::ops::RangeInclusive<f64> = 1.0..=1_048_576.0;
const FACTORS: std::ops::RangeInclusive<f64> = 1.0..=1000.0;

pub(super) struct Manifest {
    pub version: String,
    pub is_legacy: bool,
    pub is_interactive: bool,
    /// The most that a multi-pass problem allows.
    pub passes: Option<u32>,
    /// It says that it has an output validator.
    pub is_custom: bool,
    /// Its output validator gives every accepted case a score.
    pub always_scores: bool,
    pub scoring: Option<Scoring>,
    pub validator_flags: Vec<String>,
    pub time_limit: Option<Duration>,
    pub limits: Limits,
    pub margins: Margins,
    pub largest_code: Option<u64>,
    pub validation_time: Duration,
    pub validation_memory: Option<u64>,
    pub constants: Constants,
}

impl Manifest {
    pub fn read(root: Node) -> Result<Self> {
        let version = match root.get("problem_format_version") {
            Some(node) if !VERSIONS.contains(&node.text()?) => {
                return Err(node.unsupported(format!("the format version `{}`", node.text()?)));
            }
            node => node.map_or(Ok("legacy"), Node::text)?,
        };
        root.allow_only(&[KEYS, OTHER_KEYS])?;
        let is_legacy = version.starts_with("legacy");
        let mut traits = words_among(root.get("type"), &TYPES)?;
        let validations = ["default", "custom", "interactive", "score", "multi-pass"];
        traits.extend(words_among(root.get("validation"), &validations)?);
        let is = |word: &str| traits.iter().any(|known| known == word);
        let objective = (root.get("grading").or(root.get("scoring")))
            .map(|node| node.allow_only(&["objective show_test_data_groups"]))
            .transpose()?
            .and_then(|node| node.get("objective"));
        let prefers_less =
            objective.map(|it| it.one_of(&["min", "max"])).transpose()? == Some("min");

        let limits = root
            .get("limits")
            .map(|it| it.allow_only(&[LIMITS]))
            .transpose()?;
        let number = |key, range| limits.map_or(Ok(None), |it| it.number_at(key, range));
        let time = |key| number(key, SECONDS).map(|it| it.map(Duration::from_secs_f64));
        let size =
            |key, unit: u64| number(key, SIZES).map(|it| it.map(|n| (n * unit as f64) as u64));
        let factors = (limits.and_then(|it| it.get("time_multipliers")))
            .map(|it| it.allow_only(&["ac_to_time_limit time_limit_to_tle"]))
            .transpose()?;
        let factor = |key, legacy_key| -> Result<_> {
            let own = factors.map_or(Ok(None), |it| it.number_at(key, FACTORS))?;
            Ok(own.or(number(legacy_key, FACTORS)?))
        };
        let (below, above) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let usual = Limits::default();
        let passes = number("validation_passes", 2.0..=1000.0)?;
        Ok(Self {
            version: version.to_owned(),
            is_legacy,
            is_interactive: is("interactive"),
            passes: is("multi-pass").then_some(passes.map_or(2, |it| it as u32)),
            is_custom: is("custom") || is("interactive") || is("multi-pass"),
            always_scores: is("score"),
            scoring: is("scoring").then_some(Scoring {
                prefers_less,
                needs_acceptance: false,
            }),
            validator_flags: root
                .get("validator_flags")
                .map_or(Ok(Vec::new()), Node::words)?,
            time_limit: time("time_limit")?,
            limits: Limits {
                memory: size("memory", MB)?.unwrap_or(2 * GB),
                output: size("output", MB)?.unwrap_or(usual.output),
                counts_stderr: !is_legacy,
                ..usual
            },
            margins: Margins {
                below: factor("ac_to_time_limit", "time_multiplier")?.unwrap_or(below),
                above: factor("time_limit_to_tle", "time_safety_margin")?.unwrap_or(above),
                step: time("time_resolution")?.unwrap_or(Duration::from_secs(1)),
            },
            largest_code: size("code", KB)?,
            validation_time: time("validation_time")?.unwrap_or(Duration::from_secs(60)),
            validation_memory: size("validation_memory", MB)?,
            constants: Constants::read(root.get("constants"))?,
        })
    }
}

fn words_among(node: Option<Node>, known: &[&str]) -> Result<Vec<String>> {
    let Some(node) = node else {
        return Ok(Vec::new());
    };
    let words = node.words()?;
    for word in &words {
        if !known.contains(&word.as_str()) {
            return Err(node.unknown(word, known));
        } else if word == "submit-answer" {
            return Err(node.unsupported(format!("{word} problems")));
        }
    }
    Ok(words)
}
