//! The `run` job: every solution on every case.

mod details;
mod grades;
mod history;
mod judged_case;
mod matrix;
mod missing_tests;
mod prepare;
mod promises;
mod review;
mod shard;
mod summary;
mod timing;
mod to_explain;

pub use history::History;
pub use prepare::{Needs, prepare};
pub use shard::run_shard;

use crate::error::Result;
use crate::explain;
use crate::problem::Problem;
use crate::results::{Event, RunProblem, RunReport, Status};
use crate::session::Session;
use crate::units::{KB, to_ms};

pub fn run(session: &Session, problems: &[Problem]) -> Result<RunReport> {
    let mut reports = Vec::new();
    for problem in problems {
        match run_again(session, problem, &mut History::default())? {
            Some(report) => reports.push(report),
            None => return Ok(RunReport::new(reports, Status::Interrupted, None)),
        }
    }
    Ok(RunReport::of_runs(reports))
}

/// Judges one problem, and runs only what the history lacks. `None` if it was cancelled.
pub fn run_again(
    session: &Session,
    problem: &Problem,
    history: &mut History,
) -> Result<Option<RunProblem>> {
    let Some(mut report) = judge_problem(session, problem, history)? else {
        return Ok(None);
    };
    (session.emit)(Event::Judged(&report));
    let suspects = to_explain::of(problem, &mut report, session.verbose);
    explain::explain(session, problem, suspects);
    Ok(Some(report))
}

fn judge_problem(
    session: &Session,
    problem: &Problem,
    history: &mut History,
) -> Result<Option<RunProblem>> {
    let mut report = RunProblem {
        name: problem.name.clone(),
        time_limit_ms: to_ms(problem.limits.time),
        memory_limit_kb: problem.limits.memory / KB,
        sanitized: explain::sanitized(problem),
        warnings: problem.warnings.clone(),
        ..RunProblem::default()
    };
    report
        .unproven(session.strict)
        .extend(problem.unrunnable.clone());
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
        let Some(built) = session.build_with_jury(problem, &sources, &mut report.warnings)? else {
            return Ok(None);
        };
        let Some(rows) = matrix::fill(session, problem, &built, history)? else {
            return Ok(None);
        };
        history.record(problem, &built, &rows);
        let (_, builds) = built;
        summary::conclude(problem, rows, session.strict, &mut report);
        let standings = report.solutions.iter_mut().zip(&problem.solutions);
        for ((standing, solution), built) in standings.zip(&builds) {
            let unchecked = built
                .iter()
                .filter_map(|it| explain::unchecked_runs(solution, it));
            report.warnings.extend(unchecked);
            let unobserved = built
                .iter()
                .filter_map(|it| it.unobserved_files(&solution.name));
            report.warnings.extend(unobserved);
            standing.files = history.files_of(&solution.name).filter(|_| built.is_ok());
            report.warnings.extend(
                problem
                    .file_warning(solution, standing.files.as_ref())
                    .filter(|_| built.is_ok()),
            );
        }
    } else {
        report
            .unproven(session.strict || !problem.is_dormant)
            .extend(missing);
    }
    if let Some(package) = problem
        .package
        .as_deref()
        .filter(|_| !report.results.is_empty())
    {
        report
            .unproven(session.strict)
            .extend_from_slice(&package.unchecked);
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
