//! The measurements of one problem.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::alone::Accusation;
use crate::problem::{Problem, has_extension, objection};
use crate::stage::{Crosscheck, Run, Stage};
use crate::support::sorted_entries;

/// `gen` misses a problem if a smaller share of its inputs is valid.
const ENOUGH_VALID: f64 = 0.9;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// `stress` on the wrong and the accepted solution
    Found,
    /// `stress` on two accepted solutions
    Alarms,
    /// `gen` with the accepted solution
    Valid,
    /// `gen` with the accepted solution and the validator
    Validated,
    /// `infer` with the statement alone, whose samples must come out exactly
    Samples,
    /// `stress` on the wrong solution alone, and on the accepted one alone
    Alone,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Measurement {
    pub miss: Option<Miss>,
    pub has_several_answers: bool,
    pub counterexample: Option<Counterexample>,
    /// The failures of the wrong and of the accepted solution, each alone.
    pub caught: Option<Accusation>,
    pub accused: Option<Accusation>,
    /// The distinct inputs that `gen` made, valid or not.
    pub inputs: u64,
    pub valid_inputs: u64,
    /// What crosscheck printed.
    pub report: Value,
}

#[derive(Serialize, Deserialize)]
pub struct Miss {
    pub kind: String,
    pub reason: String,
    pub input: String,
}

#[derive(Serialize, Deserialize)]
pub struct Counterexample {
    /// crosscheck did not label it doubtful.
    pub is_sure: bool,
    pub is_legal: bool,
}

impl Part {
    pub const ALL: [Self; 6] = [
        Self::Found,
        Self::Alarms,
        Self::Valid,
        Self::Validated,
        Self::Samples,
        Self::Alone,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Alarms => "alarms",
            Self::Valid => "valid",
            Self::Validated => "validated",
            Self::Samples => "samples",
            Self::Alone => "alone",
        }
    }

    /// Nothing, if the problem lacks the files for this part.
    pub fn measure(self, problem: &Problem, crosscheck: &Crosscheck) -> Option<Measurement> {
        let validator = problem.validator.as_deref();
        let further = problem.further_accepted.first();
        let mut measurement = match self {
            Self::Samples => {
                crate::samples::measure(problem, problem.statement.as_ref()?, crosscheck)
            }
            _ if problem.accepted.is_none() => return None,
            Self::Found if validator.is_none() && further.is_none() => return None,
            Self::Found => found(problem, problem.wrong.as_ref()?, crosscheck),
            Self::Alone => crate::alone::measure(problem, problem.wrong.as_ref()?, crosscheck),
            Self::Alarms => alarms(problem, further?, crosscheck),
            Self::Valid => valid(problem, validator?, crosscheck),
            Self::Validated => validated(problem, validator?, crosscheck),
        };
        measurement.has_several_answers = problem.has_several_answers;
        Some(measurement)
    }
}

impl Measurement {
    pub fn valid_share(&self) -> f64 {
        self.valid_inputs as f64 / self.inputs.max(1) as f64
    }
}

impl Miss {
    pub fn new(kind: &str, reason: &str, input: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            reason: reason.to_owned(),
            input: input.to_owned(),
        }
    }
}

fn found(problem: &Problem, wrong: &Path, crosscheck: &Crosscheck) -> Measurement {
    let run = stress(problem, wrong, crosscheck);
    let mut measurement = Measurement::default();
    if let Some(failure) = failures(&run).first() {
        let input = text(&failure["input"]);
        let objection = why_illegal(problem, input, crosscheck);
        let is_sure = is_sure(failure);
        let is_legal = objection.is_none();
        measurement.counterexample = Some(Counterexample { is_sure, is_legal });
        measurement.miss = match objection {
            Some(reason) if is_sure => Some(Miss::new("illegal, sure", &reason, input)),
            Some(reason) => Some(Miss::new("illegal, doubtful", &reason, input)),
            None if splits(problem, wrong, failure, crosscheck) => None,
            None => Some(Miss::new("does not split", message(failure), input)),
        };
    } else {
        let tried = format!("{} inputs", run.report["problems"][0]["inputs"]);
        measurement.miss = refusal(&run).or(Some(Miss::new("not found", &tried, "")));
    }
    measurement.report = run.report;
    measurement
}

fn alarms(problem: &Problem, further: &Path, crosscheck: &Crosscheck) -> Measurement {
    let run = stress(problem, further, crosscheck);
    let failures = failures(&run);
    let mut measurement = Measurement::default();
    if let Some(failure) = failures.iter().find(|failure| is_sure(failure)) {
        let input = text(&failure["input"]);
        measurement.miss = Some(Miss::new("false alarm", message(failure), input));
        // Two accepted solutions differ here, so only a validator can say that the input is legal.
        measurement.counterexample = problem.validator.is_some().then(|| Counterexample {
            is_sure: true,
            is_legal: why_illegal(problem, input, crosscheck).is_none(),
        });
    } else if failures.is_empty() {
        measurement.miss = refusal(&run);
    }
    measurement.report = run.report;
    measurement
}

fn valid(problem: &Problem, validator: &Path, crosscheck: &Crosscheck) -> Measurement {
    let stage = Stage::with_samples(crosscheck, problem);
    let run = generate(problem, &stage);
    let mut files = sorted_entries(&stage.path("made"));
    files.retain(|file| !run.timed_out && has_extension(file, "in"));
    let mut inputs = BTreeSet::new();
    let mut invalid = Vec::new();
    for file in files {
        let input = fs::read(&file).expect("a readable input");
        if !inputs.contains(&input)
            && let Some(reason) = objection(validator, &file)
        {
            invalid.push((reason, String::from_utf8_lossy(&input).into_owned()));
        }
        inputs.insert(input);
    }
    let (reason, input) = invalid.first().cloned().unwrap_or_default();
    let valid_inputs = inputs.len() - invalid.len();
    count_valid(
        run,
        valid_inputs as u64,
        inputs.len() as u64,
        &reason,
        &input,
    )
}

fn validated(problem: &Problem, validator: &Path, crosscheck: &Crosscheck) -> Measurement {
    let stage = Stage::with_samples(crosscheck, problem);
    stage.copy(validator, "cases/validator");
    stage.write("cases/problem.toml", "validator = \"validator\"\n");
    let run = generate(problem, &stage);
    let result = &run.report["problems"][0];
    let count = |field: &str| result[field].as_u64().filter(|_| !run.timed_out);
    let [kept, refused] = ["inputs", "refused"].map(|field| count(field).unwrap_or(0));
    // The report does not hold the refused inputs, but a warning gives the validator's message.
    let mut warnings = list(&result["warnings"]).iter().map(text);
    let reason = warnings.find(|warning| warning.contains("invalid"));
    let reason = reason.unwrap_or_default().to_owned();
    count_valid(run, kept, kept + refused, &reason, "")
}

fn count_valid(run: Run, valid_inputs: u64, inputs: u64, reason: &str, input: &str) -> Measurement {
    let mut measurement = Measurement {
        inputs,
        valid_inputs,
        ..Measurement::default()
    };
    if inputs == 0 {
        measurement.miss = refusal(&run).or(Some(Miss::new("no inputs", "", "")));
    } else if measurement.valid_share() < ENOUGH_VALID {
        let reason = format!("{valid_inputs} of {inputs} valid; {reason}");
        measurement.miss = Some(Miss::new("invalid inputs", &reason, input));
    }
    measurement.report = run.report;
    measurement
}

fn stress(problem: &Problem, mine: &Path, crosscheck: &Crosscheck) -> Run {
    let stage = Stage::with_samples(crosscheck, problem);
    let mine = stage.add_source(mine, "mine");
    let theirs = stage.add_source(problem.accepted(), "theirs");
    let time = format!("--time={}ms", crosscheck.search_time.as_millis());
    stage.run(&["stress", &mine, &theirs, "--seed=1", "--no-save", &time])
}

fn generate(problem: &Problem, stage: &Stage) -> Run {
    let theirs = stage.add_source(problem.accepted(), "theirs");
    stage.run(&[
        "gen",
        &theirs,
        "--count=50",
        "--seed=1",
        "--from=1",
        "--out=made",
    ])
}

pub fn why_illegal(problem: &Problem, input: &str, crosscheck: &Crosscheck) -> Option<String> {
    let stage = Stage::empty(crosscheck);
    stage.write("cases/1.in", input);
    if let Some(validator) = &problem.validator {
        return objection(validator, &stage.path("cases/1.in"));
    }
    let mut sources = vec![stage.add_source(problem.accepted(), "theirs")];
    for (index, source) in problem.further_accepted.iter().enumerate() {
        sources.push(stage.add_source(source, &format!("other{index}")));
    }
    let mut arguments = vec!["run"];
    arguments.extend(sources.iter().map(String::as_str));
    match stage.run(&arguments).exit_code {
        Some(0) => None,
        Some(1) => Some("accepted solutions differ or fail".to_owned()),
        _ => Some("accepted solutions could not be compared".to_owned()),
    }
}

/// Whether the accepted solution finished on the input, and a fresh run tells the two apart.
fn splits(problem: &Problem, wrong: &Path, failure: &Value, crosscheck: &Crosscheck) -> bool {
    let stage = Stage::empty(crosscheck);
    stage.write("cases/1.in", text(&failure["input"]));
    let mine = stage.add_source(wrong, "mine");
    let theirs = stage.add_source(problem.accepted(), "theirs");
    let accepted_failed = list(&failure["faults"]).iter().any(|fault| {
        fault["program"] == theirs && !matches!(text(&fault["verdict"]), "DIFFER" | "WA")
    });
    !accepted_failed && stage.run(&["run", &mine, &theirs]).exit_code == Some(1)
}

/// The miss of a command that gave no result.
pub fn refusal(run: &Run) -> Option<Miss> {
    if run.timed_out {
        return Some(Miss::new("timed out", "", ""));
    }
    if run.exit_code == Some(0) {
        return None;
    }
    let result = &run.report["problems"][0];
    let reasons = [
        &result["errors"][0],
        &run.report["errors"][0],
        &run.report["error"],
        &result["warnings"][0],
    ];
    let reason = match reasons.into_iter().find(|reason| !reason.is_null()) {
        Some(Value::String(reason)) => reason.clone(),
        Some(reason) => reason.to_string(),
        None => run.stderr.clone(),
    };
    Some(Miss::new("refused", &reason, ""))
}

pub fn failures(run: &Run) -> &[Value] {
    if run.timed_out {
        return &[];
    }
    list(&run.report["problems"][0]["failures"])
}

/// A build that gives no label is sure of every failure.
pub fn is_sure(failure: &Value) -> bool {
    failure["legality"] != "doubtful"
}

pub fn message(failure: &Value) -> &str {
    text(&failure["faults"][0]["message"])
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
