//! The `run` job: every solution on every case.

mod absent;
mod grades;
mod matrix;
mod prepare;
mod promises;
mod review;
mod standing;
mod suspects;
mod timing;

pub use prepare::{Needs, prepare};

use crate::build::Program;
use crate::error::Result;
use crate::explain;
use crate::problem::Problem;
use crate::results::{Event, RunProblem, RunReport, Status, Verdict};
use crate::session::Session;
use crate::units::{KB, to_ms};

pub fn run(session: &Session, problems: &[Problem]) -> Result<RunReport> {
    let mut reports = Vec::new();
    for problem in problems {
        let Some(mut report) = run_problem(session, problem)? else {
            return Ok(RunReport::new(reports, Status::Interrupted, None));
        };
        (session.emit)(Event::Judged(&report));
        let suspects = suspects::of(problem, &mut report, session.verbose);
        explain::explain(session, problem, suspects);
        reports.push(report);
    }
    Ok(RunReport::gravest(
        reports,
        |it| it.status,
        |reports, status| {
            let mut results = reports.iter().flat_map(|report| &report.results);
            let proves_nothing =
                results.all(|it| matches!(it.verdict, Verdict::Ran | Verdict::Skip));
            (proves_nothing && status != Status::Unproven)
                .then_some("no output was compared with an answer or with another solution's")
        },
    ))
}

/// `None` if it was cancelled.
fn run_problem(session: &Session, problem: &Problem) -> Result<Option<RunProblem>> {
    let mut report = RunProblem {
        name: problem.name.clone(),
        time_limit_ms: to_ms(problem.limits.time),
        memory_limit_kb: problem.limits.memory / KB,
        sanitized: explain::sanitized(problem),
        warnings: problem.warnings.clone(),
        ..RunProblem::default()
    };
    report
        .warnings
        .extend(problem.unrunnable.clone().filter(|_| !session.strict));
    report
        .errors
        .extend(problem.unrunnable.clone().filter(|_| session.strict));
    let mut missing = Vec::new();
    missing.extend(problem.cases.is_empty().then(|| problem.no_case_found()));
    missing.extend(
        problem
            .solutions
            .is_empty()
            .then(|| problem.no_solution_found()),
    );
    if missing.is_empty() {
        let sources: Vec<_> = problem.solutions.iter().map(|s| &s.source).collect();
        let Some((jury, programs)) = session.convene(problem, &sources, &mut report.warnings)?
        else {
            return Ok(None);
        };
        let Some(rows) = matrix::fill(session, problem, &jury, &programs)? else {
            return Ok(None);
        };
        standing::conclude(problem, rows, session.strict, &mut report);
        for ((standing, built), solution) in report
            .solutions
            .iter_mut()
            .zip(&programs)
            .zip(&problem.solutions)
        {
            let unchecked = built
                .iter()
                .filter_map(|it| explain::unchecked_runs(solution, it));
            report.warnings.extend(unchecked);
            standing.files = built.as_ref().ok().and_then(Program::files_used);
            report.warnings.extend(
                problem
                    .file_warning(solution, standing.files.as_ref())
                    .filter(|_| built.is_ok()),
            );
        }
    } else if problem.is_dormant && !session.strict {
        report.warnings.extend(missing);
    } else {
        report.errors.extend(missing);
    }
    if let Some(package) = problem
        .package
        .as_deref()
        .filter(|_| !report.results.is_empty())
    {
        let notices = if session.strict {
            &mut report.errors
        } else {
            &mut report.warnings
        };
        notices.extend_from_slice(&package.unchecked);
        review::review(problem, package, &mut report);
        // A checked build's times say nothing of the margins.
        if let Some(margins) = package.margins.filter(|_| report.sanitized.is_empty()) {
            timing::check_margins(session, problem, (package, margins), &mut report)?;
        }
        if (session.cancelled)() {
            return Ok(None);
        }
    }
    if !report.errors.is_empty() {
        report.status = Status::Unproven;
    }
    Ok(Some(report))
}
