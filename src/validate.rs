//! The `validate` job: inputs against their spec.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::judge::read_input;
use crate::problem::{Case, Problem, cases_in_files, remarks_on};
use crate::results::{Event, Report, Status, Validation};
use crate::session::Session;
use crate::spec::Strictness;

/// Checks `files`, or each problem's own cases if there are none.
pub fn validate(
    session: &Session,
    problems: &[Problem],
    files: &[PathBuf],
    strictness: Strictness,
) -> Result<Report<Validation>> {
    if problems.len() > 1 && !files.is_empty() {
        let error = Error::new("cannot tell which problem the files belong to");
        return Err(
            error.help("name it first, as in `crosscheck validate PROBLEM FILE`, or use --spec")
        );
    }
    let mut reports = Vec::new();
    for problem in problems {
        let report = validate_problem(session, problem, files, strictness, problems.len() > 1)?;
        if (session.cancelled)() {
            return Ok(Report::new(reports, Status::Interrupted, None));
        }
        (session.emit)(Event::Validated(&report));
        reports.push(report);
    }
    let status = reports
        .iter()
        .map(|report| report.status)
        .max()
        .unwrap_or_default();
    let is_idle = status == Status::Passed && reports.iter().all(|report| report.checked == 0);
    Ok(Report::new(
        reports,
        status,
        is_idle.then(|| "no input was checked".to_owned()),
    ))
}

fn validate_problem(
    session: &Session,
    problem: &Problem,
    files: &[PathBuf],
    strictness: Strictness,
    has_company: bool,
) -> Result<Validation> {
    let named = cases_in_files(files, problem.rule.is_exact())?;
    let cases = if files.is_empty() {
        &problem.cases
    } else {
        &named
    };
    let mut report = Validation {
        name: problem.name.clone(),
        // A file that was passed over was not checked.
        warnings: Vec::from_iter(
            problem
                .warnings
                .iter()
                .filter(|_| files.is_empty())
                .cloned(),
        ),
        ..Validation::default()
    };
    match &problem.spec {
        Some(spec) if !cases.is_empty() => {
            let check = |case: &Case| match (session.cancelled)() {
                true => Ok(None),
                false => Ok(read_input(
                    &spec.spec,
                    &case.read_input()?,
                    case.input.path(),
                    strictness,
                )?
                .err()),
            };
            let found: Vec<Result<_>> = session.in_pool(|| cases.par_iter().map(check).collect());
            let is_invalid = |case: usize| matches!(found[case], Ok(Some(_)));
            report.warnings.extend(remarks_on(cases, is_invalid));
            report.invalid = found
                .into_iter()
                .filter_map(Result::transpose)
                .collect::<Result<_>>()?;
            report.checked = cases.len();
        }
        spec => {
            let notices = if has_company && !session.strict {
                &mut report.warnings
            } else {
                &mut report.errors
            };
            notices.push(if spec.is_none() {
                problem.no_spec_found()
            } else {
                problem.no_case_found()
            });
        }
    }
    report.status = Status::of(!report.invalid.is_empty(), !report.errors.is_empty());
    Ok(report)
}
