//! What `stress` says of the wrong solution, and of the accepted one, when each is all that it has.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::measure::{Measurement, Miss, failures, is_sure, message, text, why_illegal};
use crate::problem::Problem;
use crate::stage::{Crosscheck, Stage};

/// The first failure of one solution.
#[derive(Serialize, Deserialize)]
pub struct Accusation {
    /// crosscheck did not label it doubtful.
    pub is_sure: bool,
    /// Absent if the problem has no validator and no further accepted solution.
    pub is_legal: Option<bool>,
    /// The check that found it, or else the verdict.
    pub kind: String,
    pub cause: String,
    pub input: String,
}

pub fn measure(problem: &Problem, wrong: &Path, crosscheck: &Crosscheck) -> Measurement {
    let (caught, of_wrong) = accuse(problem, wrong, crosscheck);
    let (accused, of_accepted) = accuse(problem, problem.accepted(), crosscheck);
    let alarm = accused.as_ref().filter(|it| it.is_sure);
    Measurement {
        miss: alarm.map(|it| Miss::new(&format!("accused, {}", it.kind), &it.cause, &it.input)),
        caught,
        accused,
        report: Value::Array(vec![of_wrong, of_accepted]),
        ..Measurement::default()
    }
}

fn accuse(
    problem: &Problem,
    source: &Path,
    crosscheck: &Crosscheck,
) -> (Option<Accusation>, Value) {
    let stage = Stage::with_samples(crosscheck, problem);
    let mine = stage.add_source(source, "mine");
    let time = format!("--time={}ms", crosscheck.search_time.as_millis());
    let run = stage.run(&[
        "stress",
        &mine,
        "--seed=1",
        "--no-save",
        "--shrink-time=2s",
        &time,
    ]);
    let can_tell = problem.validator.is_some() || !problem.further_accepted.is_empty();
    let accusation = failures(&run).first().map(|failure| {
        let input = text(&failure["input"]);
        let is_case = !failure["case"].is_null();
        let cause = failure["faults"][0]["evidence"]["explanation"]["cause"].as_str();
        Accusation {
            is_sure: is_sure(failure),
            is_legal: (is_case || can_tell)
                .then(|| is_case || why_illegal(problem, input, crosscheck).is_none()),
            kind: (failure["check"]
                .as_str()
                .unwrap_or(text(&failure["verdict"])))
            .to_owned(),
            cause: cause.unwrap_or(message(failure)).to_owned(),
            input: input.to_owned(),
        }
    });
    (accusation, run.report)
}
