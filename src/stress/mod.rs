//! The `stress` job: new inputs until one breaks a solution.

mod failure;
mod generator;
mod lineup;
mod save;
mod search;
mod seen;

use std::time::Duration;

use crate::error::Result;
use crate::problem::Problem;
use crate::results::{Event, Status, StressProblem, StressReport, Verdict};
use crate::session::Session;
use crate::text::{count, grouped, show_path};
use lineup::Lineup;
use search::{Discovery, Searched};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub struct Options {
    pub seed: u64,
    pub count: Option<u64>,
    pub time: Option<Duration>,
    pub save: bool,
    /// The flags that say where inputs come from, for a command that repeats the search.
    pub source_flags: Vec<String>,
}

impl Options {
    /// A count alone is met however long it takes.
    fn time_budget(&self) -> Option<Duration> {
        self.time.or(self.count.is_none().then_some(DEFAULT_TIME))
    }
}

pub fn stress(
    session: &Session,
    problems: Vec<Problem>,
    options: &Options,
) -> Result<StressReport> {
    let mut reports = Vec::new();
    for mut problem in problems {
        let mut report = StressProblem {
            name: problem.name.clone(),
            seed: options.seed,
            warnings: problem.warnings.clone(),
            ..StressProblem::default()
        };
        stress_problem(session, &mut problem, options, &mut report)?;
        report.status = if (session.cancelled)() {
            Status::Interrupted
        } else if !report.errors.is_empty()
            || report.failures.iter().any(|f| f.verdict == Verdict::Je)
        {
            Status::Unproven
        } else if report.failures.is_empty() {
            Status::Passed
        } else {
            Status::Failed
        };
        (session.emit)(Event::Stressed(&report));
        reports.push(report);
        if (session.cancelled)() {
            break;
        }
    }
    let status = reports
        .iter()
        .map(|report| report.status)
        .max()
        .unwrap_or_default();
    let is_idle = status == Status::Passed && reports.iter().all(|report| report.inputs == 0);
    let error = is_idle.then(|| "no input was tried".to_owned());
    Ok(StressReport::new(reports, status, error))
}

fn stress_problem(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut StressProblem,
) -> Result<()> {
    if problem.is_dormant && !session.strict {
        report
            .warnings
            .push("passed over: it has no solution or no case yet".to_owned());
        return Ok(());
    }
    lineup::choose(problem, &mut report.warnings);
    if problem.solutions.is_empty() {
        report.errors.push(problem.no_solution_found());
        return Ok(());
    }
    let Some(generator) = &problem.generator else {
        report.errors.push(format!(
            "no generator: write a program that prints one input for the seed in its first \
             argument, and pass it with --gen FILE or save it as {}",
            show_path(&problem.folder.join("gen.py"))
        ));
        return Ok(());
    };
    let Some((lineup, generator)) = Lineup::build(session, problem, generator, report)? else {
        return Ok(());
    };
    let searched = search::search(session, &lineup, &generator, options)?;
    (report.inputs, report.seconds) = (searched.inputs, searched.time.as_secs_f64());
    report
        .warnings
        .extend(repetition_warning(&searched, &generator.name));
    match searched.discovery {
        Some((number, Discovery::Broken(trial))) => {
            let failure = failure::examine(session, &lineup, options, number, &trial, report)?;
            report.failures.push(failure);
        }
        Some((_, Discovery::NoInput(fault))) => {
            report.failures.push(failure::without_input(*fault))
        }
        None if lineup.entrants.len() == 1 => report.errors.push(format!(
            "{} did not crash or time out, but its outputs were not checked: add a second solution",
            lineup.entrants[0].0.name
        )),
        None => {}
    }
    Ok(())
}

fn repetition_warning(searched: &Searched, generator: &str) -> Option<String> {
    let (distinct, generated) = (searched.distinct, searched.generated);
    (generated >= 10 && distinct * 2 < generated).then(|| {
        let cause = match distinct {
            1 => "ignores its seed, which it gets as its first argument",
            _ => "repeats itself, or ignores its seed",
        };
        let verb = if distinct == 1 { "was" } else { "were" };
        let (distinct, generated) = (grouped(distinct), count(generated, "input"));
        format!("only {distinct} of {generated} {verb} distinct: {generator} {cause}")
    })
}
