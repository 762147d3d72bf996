//! From the judged matrix to what it means: who did as expected, and what is left unproven.

use super::promises;
use super::row::Row;
use crate::judge::Validity;
use crate::problem::{Case, Problem, Solution, remarks_on};
use crate::results::{CaseResult, Invalid, RunProblem, Standing, Status, Verdict};
use crate::text::{count, list, show_path};

pub(super) fn conclude(problem: &Problem, rows: Vec<Row>, strict: bool, report: &mut RunProblem) {
    stand_solutions(problem, &rows, strict, report);
    warn_of_files(problem, &rows, report);
    warn_of_unproven(problem, &rows, strict, report);
    enter_rows(problem, rows, report);
}

fn stand_solutions(problem: &Problem, rows: &[Row], strict: bool, report: &mut RunProblem) {
    for (index, solution) in problem.solutions.iter().enumerate() {
        let mut verdicts: Vec<Verdict> =
            rows.iter().map(|row| row.results[index].verdict).collect();
        // Stress saves inputs that a brute force cannot do, and it must not fail on them for ever.
        let mut cases = problem.cases.iter();
        verdicts.retain(|&verdict| {
            let is_found = cases.next().is_some_and(Case::was_found);
            !(is_found
                && verdict == Verdict::Tle
                && problem.is_reference(solution)
                && problem.solutions.len() > 1)
        });
        if verdicts.len() < rows.len() {
            let (name, cases) = (&solution.name, count(rows.len() - verdicts.len(), "case"));
            report.warnings.push(format!(
                "the reference {name} timed out on {cases} that stress saved, which is no failure"
            ));
        }
        let results: Vec<&CaseResult> = rows.iter().map(|row| &row.results[index]).collect();
        let standing = standing(problem, solution, &verdicts, &results);
        if !standing.as_expected {
            report.status = Status::Failed;
        }
        report.solutions.push(standing);
        if verdicts.contains(&Verdict::Je) {
            report
                .errors
                .push(format!("{} could not be judged", solution.name));
        }
        if verdicts.contains(&Verdict::Skip) && (strict || solution.is_named) {
            report.errors.push(format!("{} was skipped", solution.name));
        }
    }
}

fn warn_of_files(problem: &Problem, rows: &[Row], report: &mut RunProblem) {
    let went_wrong = |case: usize| {
        let mut results = rows[case].results.iter().zip(&problem.solutions);
        rows[case].breach.is_some()
            || results.any(|(result, solution)| {
                let has_failed = result.verdict <= Verdict::Differ && result.verdict != Verdict::Ce;
                solution.is_meant_right() && (has_failed || result.has_note)
            })
    };
    report
        .warnings
        .extend(remarks_on(&problem.cases, went_wrong));

    let mut breaches = rows.iter().filter_map(|row| row.breach.as_ref());
    let first = breaches
        .by_ref()
        .take(3)
        .map(|breach| format!("a case breaks the spec: {breach}"));
    report.warnings.extend(first);
    if let more @ 1.. = breaches.count() {
        report.warnings.push(format!(
            "so do {}; `crosscheck validate` lists them",
            count(more, "more case")
        ));
    }
}

fn warn_of_unproven(problem: &Problem, rows: &[Row], strict: bool, report: &mut RunProblem) {
    let cases_where = |is_so: fn(&Row) -> bool| {
        let cases = problem.cases.iter().zip(rows);
        cases
            .filter(move |(_, row)| is_so(row))
            .map(|(case, _)| case)
    };
    let suspects: Vec<String> = cases_where(|row| row.answer_is_suspect)
        .filter_map(|case| Some(show_path(case.answer.as_ref()?.path())))
        .collect();
    if !suspects.is_empty() {
        report.warnings.push(format!(
            "the solutions agree with each other but not with {}: the answer file is the suspect",
            list(&suspects, 5)
        ));
    }
    let unchecked: Vec<&str> = cases_where(|row| {
        row.is_unsupported || row.results.iter().any(|r| r.verdict == Verdict::Ran)
    })
    .map(|case| case.name.as_str())
    .collect();
    if !unchecked.is_empty() {
        report.unproven(strict).push(format!(
            "nothing was checked on {} ({}): add a .out file, or a second solution that is meant to be right",
            count(unchecked.len(), "case"),
            list(&unchecked, 3)
        ));
    }
}

fn enter_rows(problem: &Problem, rows: Vec<Row>, report: &mut RunProblem) {
    for (case, mut row) in problem.cases.iter().zip(rows) {
        for (result, solution) in row.results.iter_mut().zip(&problem.solutions) {
            result.breaks_promise = promises::forbids(problem, solution, case, result.verdict);
        }
        report.results.extend(row.results);
        let file = || show_path(case.input.path());
        match row.validity {
            Validity::Valid => {}
            Validity::Invalid(message) => {
                report.status = Status::Failed;
                report.invalid.push(Invalid::whole(file(), message));
            }
            Validity::Unknown(message)
                if report.errors.iter().any(|error| error.ends_with(&message)) => {}
            Validity::Unknown(message) => {
                report.errors.push(format!("JE on {}: {message}", file()))
            }
        }
    }
}

fn standing(
    problem: &Problem,
    solution: &Solution,
    verdicts: &[Verdict],
    results: &[&CaseResult],
) -> Standing {
    let is_built = !verdicts.contains(&Verdict::Ce);
    let broken_promises = match is_built {
        true => promises::broken(problem, solution, results),
        false => Vec::new(),
    };
    let has_failed = solution.is_meant_right() && verdicts.iter().any(|it| it.is_failure());
    let as_expected = is_built && !has_failed && broken_promises.is_empty();
    Standing {
        name: solution.name.clone(),
        meant_to_fail: solution.expectation.typical_failure(),
        broken_promises,
        as_expected,
        files: None,
        limits: problem.reported_limits(solution),
    }
}
