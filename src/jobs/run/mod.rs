//! The `run` job: every solution on every case.

mod details;
mod grades;
mod history;
mod judged_case;
mod kept;
mod matrix;
mod missing_tests;
mod overview;
mod prepare;
mod promises;
mod review;
mod shard;
mod summary;
#[cfg(test)]
mod tests;
mod timing;
mod to_explain;

pub use history::History;
pub use overview::overview;
pub use prepare::{Needs, prepare};
pub use shard::run_shard;

use crate::error::{Cancellable, Result, UnlessCancelled};
use crate::explain;
use crate::problem::Problem;
use crate::results::{Event, RunProblem, RunReport, Status};
use crate::session::Session;
use crate::trial::Programs;
use crate::units::{KB, to_ms};

pub fn run(session: &Session, problems: &[Problem]) -> Result<RunReport> {
    let mut reports = Vec::new();
    for problem in problems {
        match run_again(session, problem, &mut History::default()).unless_cancelled()? {
            Some(report) => reports.push(report),
            None => return Ok(RunReport::new(reports, Status::Interrupted, None)),
        }
    }
    Ok(RunReport::of_runs(reports))
}

/// Judges one problem, and runs only what the history lacks.
pub fn run_again(
    session: &Session,
    problem: &Problem,
    history: &mut History,
) -> Cancellable<RunProblem> {
    let mut report = judge_problem(session, problem, history)?;
    (session.emit)(Event::Judged(&report));
    let failures = to_explain::of(problem, &mut report, session.settings.verbose);
    explain::explain(session, problem, failures);
    Ok(report)
}

fn judge_problem(
    session: &Session,
    problem: &Problem,
    history: &mut History,
) -> Cancellable<RunProblem> {
    let mut report = RunProblem {
        name: problem.name.clone(),
        time_limit_ms: to_ms(problem.limits.time),
        memory_limit_kb: problem.limits.memory / KB,
        sanitized: explain::sanitized(problem),
        found_by_name: problem.found_by_name.clone(),
        warnings: problem.warnings.clone(),
        ..RunProblem::default()
    };
    report
        .unproven(session.settings.strict)
        .extend(problem.unrunnable.clone());
    let mut missing = Vec::new();
    missing.extend(problem.cases.is_empty().then(|| problem.no_case_found()));
    missing.extend(
        problem
            .solutions
            .is_empty()
            .then(|| problem.no_solution_found()),
    );
    if let Some(why) = &problem.passed_over {
        missing = vec![why.clone()];
    }
    if missing.is_empty() {
        let programs = Programs::build(session, problem, &mut report.warnings)?;
        let cases = matrix::judge_all(&programs, history)?;
        history.record(&programs, &cases);
        summary::conclude(problem, cases, session.settings.strict, &mut report);
        for &index in &programs.runnable {
            let files = history.files_of(programs.name(index));
            report.warnings.extend(programs.run_warnings(index));
            (report.warnings)
                .extend(problem.file_warning(programs.solution(index), files.as_ref()));
            report.solutions[index].files = files;
        }
    } else {
        report
            .unproven(session.settings.strict || !problem.is_dormant)
            .extend(missing);
    }
    if let Some(package) = problem
        .package
        .as_deref()
        .filter(|_| !report.results.is_empty())
    {
        report
            .unproven(session.settings.strict)
            .extend_from_slice(&package.unchecked);
        review::review(problem, package, &mut report);
        // A checked build's times say nothing of the margins.
        if let Some(margins) = package.margins.filter(|_| report.sanitized.is_empty()) {
            timing::check_margins(session, problem, (package, margins), &mut report)?;
        }
    } else if !report.results.is_empty() {
        (report.groups, report.total) = review::graded(problem, &mut report);
    }
    if !report.errors.is_empty() {
        report.status = Status::Unproven;
    }
    Ok(report)
}
