//! From the judged matrix to what it means: who did as expected, and what is left unproven.

use super::judged_case::JudgedCase;
use super::promises;
use crate::judge::Validity;
use crate::problem::{Case, Problem, Solution, remarks_on};
use crate::results::{CaseResult, Invalid, RunProblem, SolutionSummary, Status, Verdict};
use crate::text::{count, list, show_path};

pub(super) fn conclude(
    problem: &Problem,
    judged_cases: Vec<JudgedCase>,
    strict: bool,
    report: &mut RunProblem,
) {
    summarize_solutions(problem, &judged_cases, strict, report);
    warn_of_files(problem, &judged_cases, report);
    warn_of_unproven(problem, &judged_cases, strict, report);
    add_results(problem, judged_cases, report);
}

fn summarize_solutions(
    problem: &Problem,
    judged_cases: &[JudgedCase],
    strict: bool,
    report: &mut RunProblem,
) {
    for (index, solution) in problem.solutions.iter().enumerate() {
        let mut verdicts: Vec<Verdict> = judged_cases
            .iter()
            .map(|judged| judged.results[index].verdict)
            .collect();
        // Stress saves inputs that a brute force cannot do, and it must not fail on them for ever.
        let mut cases = problem.cases.iter();
        verdicts.retain(|&verdict| {
            let is_found = cases.next().is_some_and(Case::was_found);
            !(is_found
                && verdict == Verdict::Tle
                && problem.is_reference(solution)
                && problem.solutions.len() > 1)
        });
        if verdicts.len() < judged_cases.len() {
            let (name, cases) = (
                &solution.name,
                count(judged_cases.len() - verdicts.len(), "case"),
            );
            report.warnings.push(format!(
                "the reference {name} timed out on {cases} that stress saved, which is no failure"
            ));
        }
        let results: Vec<&CaseResult> = judged_cases
            .iter()
            .map(|judged| &judged.results[index])
            .collect();
        let summary = summary(problem, solution, &verdicts, &results);
        if !summary.as_expected {
            report.status = Status::Failed;
        }
        report.solutions.push(summary);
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

fn warn_of_files(problem: &Problem, judged_cases: &[JudgedCase], report: &mut RunProblem) {
    let went_wrong = |case: usize| {
        let mut results = judged_cases[case].results.iter().zip(&problem.solutions);
        judged_cases[case].spec_violation.is_some()
            || results.any(|(result, solution)| {
                let has_failed = result.verdict.is_fault() && result.verdict != Verdict::Ce;
                solution.is_meant_right() && (has_failed || result.has_note)
            })
    };
    report
        .warnings
        .extend(remarks_on(&problem.cases, went_wrong));

    let mut violations = judged_cases
        .iter()
        .filter_map(|judged| judged.spec_violation.as_ref());
    let first = violations
        .by_ref()
        .take(3)
        .map(|spec_violation| format!("a case breaks the spec: {spec_violation}"));
    report.warnings.extend(first);
    if let more @ 1.. = violations.count() {
        report.warnings.push(format!(
            "so do {}; `crosscheck validate` lists them",
            count(more, "more case")
        ));
    }
}

fn warn_of_unproven(
    problem: &Problem,
    judged_cases: &[JudgedCase],
    strict: bool,
    report: &mut RunProblem,
) {
    let cases_where = |is_so: fn(&JudgedCase) -> bool| {
        let cases = problem.cases.iter().zip(judged_cases);
        cases
            .filter(move |(_, judged)| is_so(judged))
            .map(|(case, _)| case)
    };
    let suspects: Vec<String> = cases_where(|judged| judged.answer_is_suspect)
        .filter_map(|case| Some(show_path(case.answer.as_ref()?.path())))
        .collect();
    if !suspects.is_empty() {
        report.warnings.push(format!(
            "the solutions agree with each other but not with {}: the answer file is the suspect",
            list(&suspects, 5)
        ));
    }
    let unchecked: Vec<&str> = cases_where(|judged| {
        judged.is_unsupported || judged.results.iter().any(|r| r.verdict == Verdict::Ran)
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

fn add_results(problem: &Problem, judged_cases: Vec<JudgedCase>, report: &mut RunProblem) {
    for (case, mut judged) in problem.cases.iter().zip(judged_cases) {
        for (result, solution) in judged.results.iter_mut().zip(&problem.solutions) {
            result.breaks_promise = promises::forbids(problem, solution, case, result.verdict);
        }
        report.results.extend(judged.results);
        let file = || show_path(case.input.path());
        match judged.validity {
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

fn summary(
    problem: &Problem,
    solution: &Solution,
    verdicts: &[Verdict],
    results: &[&CaseResult],
) -> SolutionSummary {
    let is_built = !verdicts.contains(&Verdict::Ce);
    let broken_promises = match is_built {
        true => promises::broken(problem, solution, results),
        false => Vec::new(),
    };
    let has_failed = solution.is_meant_right() && verdicts.iter().any(|it| it.is_failure());
    let as_expected = is_built && !has_failed && broken_promises.is_empty();
    SolutionSummary {
        name: solution.name.clone(),
        meant_to_fail: solution.expectation.typical_failure(),
        broken_promises,
        as_expected,
        files: None,
        limits: problem.reported_limits(solution),
    }
}
