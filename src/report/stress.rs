//! What `stress` shows: the answer first, then enough to act on, then the next command.

use super::evidence;
use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page};
use crate::results::{Failure, Status, StressProblem, StressReport, Verdict};
use crate::text::{count, grouped, list};
use crate::units::show_size;

pub fn problem(page: &mut Page, problem: &StressProblem) {
    let names: Vec<&str> = problem.solutions.iter().map(|s| s.name.as_str()).collect();
    page.sentence(
        0,
        Line::new(BOLD, &problem.name).then(DIM, format!("  {}", names.join("  "))),
    );
    page.blank();
    for failure in &problem.failures {
        self::failure(page, problem, failure);
    }
    if let Some(written) = &problem.written {
        let (inputs, answers) = (
            count(written.inputs, "input"),
            count(written.answers, "answer"),
        );
        let mut news = format!(
            "wrote {inputs} and {answers} to {}/ (seed {})",
            written.folder, problem.seed
        );
        if written.failing > 0 {
            news += &format!("; a solution fails on {}", grouped(written.failing));
        }
        page.paragraph(0, &news);
        page.blank();
    } else if problem.failures.is_empty() && problem.inputs > 0 {
        let (inputs, seconds) = (count(problem.inputs, "input"), problem.seconds);
        let rate = grouped((problem.inputs as f64 / seconds).round() as u64);
        let facts = format!(" in {seconds:.1}s ({rate} a second, seed {})", problem.seed);
        page.sentence(
            0,
            Line::new(PLAIN, format!("no failure on {inputs}")).then(DIM, facts),
        );
        page.blank();
    }
    page.notices(&problem.warnings, &problem.errors);
}

fn failure(page: &mut Page, problem: &StressProblem, failure: &Failure) {
    let place = failure.input_number.map(|number| {
        let kind = if failure.is_mutation {
            ", a mutated case"
        } else {
            ""
        };
        format!(
            " on input {} (seed {}{kind})",
            grouped(number),
            problem.seed
        )
    });
    let mut compared: Vec<(&str, &str)> = Vec::new();
    for (index, fault) in failure.faults.iter().enumerate() {
        let against = fault
            .evidence
            .difference
            .as_ref()
            .map(|d| d.against.as_str());
        // Two solutions that differ from each other make one diff, not two.
        if against.is_some_and(|against| compared.contains(&(against, &fault.program))) {
            let tie = format!(
                "{} may be the right one: there is no reference and no majority",
                fault.program
            );
            page.sentence(2, Line::new(DIM, tie));
            continue;
        }
        compared.extend(against.map(|against| (fault.program.as_str(), against)));
        if index > 0 {
            page.blank();
        }
        let place = place.as_deref().filter(|_| index == 0).unwrap_or_default();
        evidence::heading(page, &fault.program, fault.verdict, place, &fault.message);
        if index == 0 && !failure.outputs.is_empty() {
            evidence::input(
                page,
                &fault.evidence,
                &shrinking(failure).unwrap_or_default(),
            );
        }
        evidence::details(page, &fault.program, fault.verdict, &fault.evidence);
    }
    page.blank();
    if let Some(saved) = &failure.saved {
        let answer = match failure.answer_from.is_empty() {
            true => "with no answer".to_owned(),
            false => format!("with the answer of {}", list(&failure.answer_from, 3)),
        };
        page.paragraph(0, &format!("saved as {saved}, {answer}"));
    }
    if let Some(command) = &failure.rerun {
        evidence::command(page, 0, "check a fix with: ", command);
        page.blank();
    }
}

/// What to say after the word "input".
fn shrinking(failure: &Failure) -> Option<String> {
    let record = failure.shrinking.as_ref()?;
    let change = match record.from_filled_cells.zip(record.filled_cells) {
        Some((from, to)) if to < from => format!(
            ", shrunk from {} to {}",
            count(from, "filled cell"),
            grouped(to as u64)
        ),
        _ if failure.input_bytes < record.from_bytes => {
            format!(", shrunk from {}", show_size(record.from_bytes))
        }
        _ => String::new(),
    };
    Some(
        change
            + if record.was_cut_short {
                " (stopped early; `crosscheck shrink` can go on)"
            } else {
                ""
            },
    )
}

pub fn conclusion(page: &mut Page, report: &StressReport) {
    let failures = report.problems.iter().flat_map(|problem| &problem.failures);
    let mut failed: Vec<&String> = (failures.flat_map(|failure| &failure.faults))
        .filter(|fault| fault.verdict != Verdict::Je)
        .map(|fault| &fault.program)
        .collect();
    failed.sort();
    failed.dedup();
    let line = match report.status {
        Status::Passed
            if report
                .problems
                .iter()
                .all(|problem| problem.written.is_some()) =>
        {
            Line::new(GOOD.bold(), "ok")
        }
        Status::Passed => Line::new(GOOD.bold(), "ok").then(PLAIN, ": no failure found"),
        Status::Failed => Line::new(BAD, "failed").then(PLAIN, format!(": {}", list(&failed, 6))),
        _ => evidence::no_result(report),
    };
    page.sentence(0, line);
}
