//! Whether crosscheck takes a problem's samples from its statement exactly.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::measure::{Measurement, Miss, refusal};
use crate::problem::{Problem, has_extension};
use crate::stage::{Crosscheck, Stage};

pub fn measure(problem: &Problem, statement: &Path, crosscheck: &Crosscheck) -> Measurement {
    let stage = Stage::empty(crosscheck);
    let name = stage.add_source(statement, "problem");
    let run = stage.run(&["infer", "--statement", &name]);
    let read = |file: &Path| {
        tidy(&String::from_utf8_lossy(
            &fs::read(file).unwrap_or_default(),
        ))
    };
    let inputs = (problem.samples.iter()).filter(|file| has_extension(file, "in"));
    let expected =
        BTreeSet::from_iter(inputs.map(|it| [read(it), read(&it.with_extension("out"))]));
    let miss = match run.report["problems"][0]["statement"]["samples"].as_array() {
        None => refusal(&run).or(Some(Miss::new("no samples", "", ""))),
        Some(samples) => {
            let texts = |it: &Value| {
                ["input", "output"].map(|key| tidy(it[key].as_str().unwrap_or_default()))
            };
            let found = BTreeSet::from_iter(samples.iter().map(texts));
            let reason = format!("{} taken, {} expected", found.len(), expected.len());
            (found.symmetric_difference(&expected).next())
                .map(|[input, _]| Miss::new("other samples", &reason, input))
        }
    };
    Measurement {
        miss,
        report: run.report,
        ..Measurement::default()
    }
}

/// The kind of a space does not count, nor do spaces at line ends and blank lines at either end.
fn tidy(text: &str) -> String {
    let text = text.replace(['\u{a0}', '\u{3000}'], " ");
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    lines.join("\n").trim_matches('\n').to_owned()
}
