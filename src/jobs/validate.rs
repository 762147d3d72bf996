//! The `validate` job: inputs against their spec and their validators.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::error::{Cancellable, Error, Result, UnlessCancelled, stop_if};
use crate::judge::{Validity, violation};
use crate::problem::{Case, Input, Origin, Problem, cases_in_files, remarks_on};
use crate::results::{Event, Invalid, Report, Status, Validation};
use crate::session::Session;
use crate::spec::{Narrowing, Strictness};
use crate::text::show_path;

pub fn narrow_specs(problems: &mut [Problem], narrowing: &Narrowing) -> Result<()> {
    for problem in problems.iter_mut().filter(|_| !narrowing.is_empty()) {
        let Some(file) = &mut problem.spec else {
            let error = Error::new(format!(
                "--require adds to a spec, but {} has none",
                problem.name
            ));
            return Err(error.help("pass --spec FILE, or write one with `crosscheck infer --save`"));
        };
        file.spec = file.narrowed(narrowing)?;
    }
    Ok(())
}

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
        let report = validate_problem(session, problem, files, strictness, problems.len() > 1);
        let Some(report) = report.unless_cancelled()? else {
            return Ok(Report::new(reports, Status::Interrupted, None));
        };
        (session.emit)(Event::Validated(&report));
        reports.push(report);
    }
    Ok(Report::gravest(
        reports,
        |it| it.status,
        |reports, status| {
            (status == Status::Passed && reports.iter().all(|it| it.checked == 0))
                .then_some("no input was checked")
        },
    ))
}

fn validate_problem(
    session: &Session,
    problem: &Problem,
    files: &[PathBuf],
    strictness: Strictness,
    is_one_of_several: bool,
) -> Cancellable<Validation> {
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
    if let Some(package) = &problem.package {
        report.errors.extend_from_slice(&package.unchecked);
    }
    if files.is_empty() {
        (report.unproven(!problem.jury.has_validator())).extend(problem.unchecked_bounds());
    }
    let has_validator = !problem.jury.validators.is_empty();
    match problem.spec.is_some() || has_validator {
        true if !cases.is_empty() => check(session, problem, cases, strictness, &mut report)?,
        can_check => {
            let notices = report.unproven(!is_one_of_several || session.settings.strict);
            notices.push(if !can_check {
                problem.no_spec_found()
            } else {
                problem.no_case_found()
            });
        }
    }
    report.status = Status::of(!report.invalid.is_empty(), !report.errors.is_empty());
    Ok(report)
}

fn check(
    session: &Session,
    problem: &Problem,
    cases: &[Case],
    strictness: Strictness,
    report: &mut Validation,
) -> Cancellable<()> {
    let jury = session.validators(problem)?;
    // The inner error is a validator's own failure.
    let check = |case: &Case| -> Cancellable<Result<Option<Invalid>, String>> {
        stop_if((session.cancelled)())?;
        let (input, path) = (case.read_input()?, case.input.path());
        if let Some(invalid) = violation(problem, case, &input, strictness)? {
            return Ok(Ok(Some(invalid)));
        }
        let input = Input::new(input, Origin::Case(case.clone().into()));
        let said = (jury.as_ref())
            .map(|jury| jury.validity(&mut **session.runner(), &input, session.cancelled));
        Ok(match said.transpose()? {
            None | Some(Validity::Valid) => Ok(None),
            Some(Validity::Invalid(message)) => Ok(Some(Invalid::whole(show_path(path), message))),
            Some(Validity::Unknown(message)) => {
                Err(format!("JE on {}: {message}", show_path(path)))
            }
        })
    };
    let found: Vec<_> =
        session.in_pool(|| cases.par_iter().map(check).collect::<Cancellable<_>>())?;
    report
        .warnings
        .extend(remarks_on(cases, |case| matches!(found[case], Ok(Some(_)))));
    report.errors.extend(
        found
            .iter()
            .find_map(|result| result.as_ref().err().cloned()),
    );
    report.checked = found.iter().flatten().count();
    report.invalid = found.into_iter().flatten().flatten().collect();
    Ok(())
}
