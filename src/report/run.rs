//! What `run` shows: the table, then one failure of each kind, then the conclusion.

use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, WARY};
use super::{alike, allowances, evidence, explanation, files, outputs, overview, table};
use crate::results::{CaseResult, RunProblem, RunReport, SolutionSummary, Status, Verdict};
use crate::text::{count, list};
use crate::units::show_kb;

const MOST_INVALID: usize = 5;

pub fn problem(page: &mut Page, problem: &RunProblem, verbose: bool) {
    if problem.overview.is_some() && (!verbose || problem.results.is_empty()) {
        return overview::problem(page, problem, verbose);
    }
    let mut title = Line::new(BOLD, &problem.name);
    if let Some(cases) = problem.results.len().checked_div(problem.solutions.len()) {
        let facts = format!(
            "  {}, {}, limits {}s and {}",
            count(cases, "case"),
            count(problem.solutions.len(), "solution"),
            problem.time_limit_ms / 1000.0,
            show_kb(problem.memory_limit_kb),
        );
        title = title.then(DIM, facts);
    }
    if let Some(package) = &problem.package {
        title = title.then(DIM, format!(" ({})", package.format));
    }
    page.sentence(0, title);
    files::found_by_name(page, &problem.found_by_name);
    explanation::sanitized(page, &problem.sanitized);
    files::show(page, problem.solutions.iter().map(|s| (&*s.name, &s.files)));
    allowances::show(
        page,
        problem.solutions.iter().map(|s| (&*s.name, &s.limits)),
    );
    if !problem.results.is_empty() {
        page.blank();
        table::matrix(page, problem, verbose);
    }
    super::groups::table(page, problem);
    if let Some(review) = &problem.package {
        super::package::findings(page, problem, review, verbose);
    }
    outputs::show(page, problem, verbose);
    let shows_all = problem.shows_all(verbose);
    let sets = match verbose {
        true => Vec::from_iter((0..problem.solutions.len()).map(|index| vec![index])),
        false => alike::sets(problem),
    };
    for set in sets {
        let others = alike::others(problem, &set);
        for &index in &set {
            let solution = &problem.solutions[index];
            let results: Vec<&CaseResult> = problem.results_of(index).collect();
            broken_promises(page, solution);
            if index == set[0] {
                failures(page, solution, &results, &others, shows_all);
            }
            layout_note(page, solution, &results);
        }
    }
    for invalid in problem.invalid.iter().take(MOST_INVALID) {
        page.sentence(
            0,
            Line::new(BAD, "invalid: ").then(PLAIN, invalid.to_string()),
        );
    }
    if problem.invalid.len() > MOST_INVALID {
        let more = count(problem.invalid.len() - MOST_INVALID, "more case");
        page.paragraph(
            0,
            &format!("so are {more}; `crosscheck validate` lists them"),
        );
    }
    if !problem.invalid.is_empty() {
        page.blank();
    }
    page.notices(&problem.warnings, &problem.errors);
}

fn broken_promises(page: &mut Page, solution: &SolutionSummary) {
    for broken in &solution.broken_promises {
        page.sentence(
            0,
            Line::new(BAD, &solution.name).then(PLAIN, format!(" {broken}")),
        );
        page.blank();
    }
}

/// The solutions that are `alike` have the same verdict on each case.
fn failures(
    page: &mut Page,
    solution: &SolutionSummary,
    results: &[&CaseResult],
    alike: &[&str],
    shows_all: bool,
) {
    for result in results {
        let Some(found) = &result.evidence else {
            continue;
        };
        if result.verdict.is_failure() && solution.as_expected && !shows_all {
            continue;
        }
        let is_per_case = !matches!(result.verdict, Verdict::Ce | Verdict::Skip);
        let place = if is_per_case {
            format!(" on {}", result.case)
        } else {
            String::new()
        };
        evidence::heading(
            page,
            &solution.name,
            result.verdict,
            &place,
            &result.message,
        );
        if is_per_case {
            evidence::input(page, found, "");
        }
        evidence::details(page, &solution.name, result.verdict, found);
        let others: Vec<&str> = (results.iter())
            .filter(|other| {
                is_per_case && other.verdict == result.verdict && other.case != result.case
            })
            .map(|other| other.case.as_str())
            .collect();
        if !others.is_empty() {
            let also = format!("also {} on {}", result.verdict, list(&others, 6));
            page.sentence(2, Line::new(DIM, also));
        }
        if !alike.is_empty() {
            let lead = format!(
                "{} in the same way on the same cases: ",
                match alike.len() {
                    1 => "1 more fails".to_owned(),
                    more => format!("{more} more fail"),
                }
            );
            page.sentence(2, Line::new(DIM, lead).then(BOLD, alike.join(", ")));
        }
        if let Some(command) = &found.rerun {
            evidence::command(page, 2, "rerun: ", command);
        }
        page.blank();
    }
}

fn layout_note(page: &mut Page, solution: &SolutionSummary, results: &[&CaseResult]) {
    let noted: Vec<_> = (results.iter()).filter(|result| result.has_note).collect();
    if let Some(first) = noted.first() {
        let cases: Vec<&str> = noted.iter().map(|result| result.case.as_str()).collect();
        let note = format!(
            "{} on {}: {}",
            solution.name,
            list(&cases, 3),
            first.message
        );
        page.sentence(0, Line::new(WARY, "* note: ").then(PLAIN, note));
        page.blank();
    }
}

pub fn conclusion(page: &mut Page, report: &RunReport) {
    if report.problems.iter().any(|it| it.overview.is_some()) {
        return overview::conclusion(page, report);
    }
    let solutions = || {
        report
            .problems
            .iter()
            .flat_map(|problem| &problem.solutions)
    };
    let results = || report.problems.iter().flat_map(|problem| &problem.results);
    let failed: Vec<&str> = solutions()
        .filter(|s| !s.as_expected)
        .map(|s| s.name.as_str())
        .chain(
            report
                .problems
                .iter()
                .flat_map(|problem| &problem.invalid)
                .map(|it| it.file.as_str()),
        )
        .collect();
    let checked = results()
        .filter(|r| r.verdict.is_pass() || r.verdict.is_failure())
        .count();
    let line = match report.status {
        Status::Passed => {
            let mut line = Line::new(GOOD.bold(), "ok")
                .then(PLAIN, format!(": {} as expected", count(checked, "run")));
            if checked < results().count() {
                line = line.then(
                    WARY,
                    format!(
                        ", {} not checked",
                        count(results().count() - checked, "other")
                    ),
                );
            }
            line
        }
        Status::Failed => Line::new(BAD, "failed").then(PLAIN, format!(": {}", list(&failed, 6))),
        _ => evidence::no_result(report),
    };
    page.sentence(0, line);
}
