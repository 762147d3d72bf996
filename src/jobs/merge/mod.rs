//! The `merge` job: joins the JSON reports of shards into the report of the whole command.

mod part;
mod run;
mod stress;

use std::path::PathBuf;

use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::results::{BenchReport, Report, RunReport, StressReport};
use part::{Kind, Part};

pub enum Merged {
    Run(RunReport),
    Stress(StressReport),
    Bench(BenchReport),
}

/// A single report that is not a shard is returned unchanged, to be shown in another format.
pub fn merge(files: &[PathBuf]) -> Result<Merged> {
    let parts = part::read_set(files)?;
    Ok(match parts[0].kind {
        Kind::Bench => Merged::Bench(parts[0].parse()?),
        Kind::Run => Merged::Run(joined(parts, run::check, |all| {
            all.into_iter()
                .map(run::join)
                .collect::<Result<_>>()
                .map(RunReport::of_runs)
        })?),
        Kind::Stress => Merged::Stress(joined(parts, stress::check, |all| {
            Ok(StressReport::of_searches(
                all.into_iter().map(stress::join).collect(),
            ))
        })?),
    })
}

/// `join` gets, for each problem, what every shard says of it.
fn joined<P: DeserializeOwned>(
    parts: Vec<Part>,
    is_sound: fn(&P) -> bool,
    join: impl FnOnce(Vec<Vec<P>>) -> Result<Report<P>>,
) -> Result<Report<P>> {
    let mut by_problem: Vec<Vec<P>> = Vec::new();
    for (index, part) in parts.into_iter().enumerate() {
        let report: Report<P> = part.parse()?;
        let fits = index == 0 || report.problems.len() == by_problem.len();
        if !fits || !report.problems.iter().all(is_sound) {
            return Err(part.damaged("its results do not fit together"));
        } else if report.shard.is_none() {
            return Ok(report);
        }
        by_problem.resize_with(report.problems.len(), Vec::new);
        for (shares, problem) in by_problem.iter_mut().zip(report.problems) {
            shares.push(problem);
        }
    }
    join(by_problem)
}

/// Skips duplicates, because every shard repeats the remarks about the whole problem.
fn add_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
