//! The view of many problems: one line for each, and then the counts.

use super::evidence;
use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, WARY, style_of};
use crate::results::{Lack, RunProblem, RunReport, Status, Verdict};
use crate::text::{count, grouped, list};
use crate::units::show_ms;

const STATE_WIDTH: usize = 8;
const NAME_WIDTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Passed,
    Failed,
    Broken,
    /// It ran and nothing was compared, or it could not be loaded.
    Unchecked,
    Waiting(Lack),
}

fn state_of(problem: &RunProblem) -> State {
    if let Some(lack) = problem.overview.as_ref().and_then(|it| it.waits_for) {
        return State::Waiting(lack);
    }
    match problem.status {
        Status::Passed if problem.results.iter().any(|it| it.verdict.is_pass()) => State::Passed,
        Status::Passed => State::Unchecked,
        Status::Failed => State::Failed,
        Status::Unproven | Status::Interrupted => State::Broken,
    }
}

pub fn problem(page: &mut Page, problem: &RunProblem, verbose: bool) {
    let (style, word) = match state_of(problem) {
        State::Waiting(_) if !verbose => return,
        State::Waiting(Lack::Case) => (DIM, "no case"),
        State::Waiting(Lack::Solution) => (DIM, "to do"),
        State::Passed => (GOOD, "ok"),
        State::Failed => (BAD, "failed"),
        State::Broken => (BAD, "error"),
        State::Unchecked => (WARY, "unsure"),
    };
    let start = Line::new(style, word)
        .padded(STATE_WIDTH)
        .then(BOLD, &problem.name);
    let mut line = start.padded(STATE_WIDTH + NAME_WIDTH).then(PLAIN, "  ");
    if problem.overview.as_ref().is_some_and(|it| it.kept) {
        line = line.then(DIM, "(kept) ");
    }
    page.whole_line(0, line.join(summary(problem)));
}

fn summary(problem: &RunProblem) -> Line {
    let (errors, results) = (&problem.errors, &problem.results);
    if results.is_empty() {
        let reason = errors.last().or(problem.warnings.last());
        let reason = reason.filter(|_| state_of(problem) != State::Waiting(Lack::Case));
        return Line::new(PLAIN, reason.map_or("", String::as_str));
    }
    let parts = (problem.solutions.iter().enumerate()).filter_map(|(index, solution)| {
        let own = problem.results_of(index);
        let worst = own.min_by_key(|it| it.verdict.rank())?;
        let name = Line::new(PLAIN, format!("{} ", solution.name));
        let verdict = name
            .clone()
            .then(style_of(worst.verdict), worst.verdict.to_string());
        match worst.verdict {
            _ if !solution.broken_promises.is_empty() => Some(name.then(BAD, "not as declared")),
            Verdict::Ce | Verdict::Skip => Some(verdict),
            _ if solution.meant_to_fail.is_some() || worst.verdict.is_pass() => None,
            _ => Some(verdict.then(PLAIN, format!(" on {}", worst.case))),
        }
    });
    let invalid =
        (problem.invalid.first()).map(|it| Line::new(PLAIN, format!("{} is invalid", it.file)));
    let faults = Vec::from_iter(parts.chain(invalid));
    let more = faults.len().saturating_sub(2);
    let faults = faults
        .into_iter()
        .take(2)
        .reduce(|line, part| line.then(PLAIN, ", ").join(part));
    let mut line = faults.unwrap_or_else(|| {
        let names = Vec::from_iter(problem.solutions.iter().map(|it| &it.name));
        let slowest = results.iter().map(|it| it.cpu_ms).fold(0.0, f64::max);
        let cases = count(results.len() / names.len(), "case");
        Line::new(PLAIN, list(&names, 2)).then(DIM, format!("  {cases}, {}", show_ms(slowest)))
    });
    if more > 0 {
        line = line.then(PLAIN, format!(" and {more} more"));
    }
    match problem.warnings.len() {
        0 => line,
        warnings => line.then(WARY, format!("  ({})", count(warnings, "warning"))),
    }
}

pub fn conclusion(page: &mut Page, report: &RunReport) {
    let with = |state| {
        report
            .problems
            .iter()
            .filter(move |it| state_of(it) == state)
    };
    let states = [
        (State::Passed, "ok"),
        (State::Failed, "failed"),
        (State::Broken, "with an error"),
        (State::Unchecked, "not checked"),
        (State::Waiting(Lack::Solution), "not started"),
        (State::Waiting(Lack::Case), "with no case"),
    ];
    let counts = (states.iter()).map(|&(state, word)| (with(state).count() as u64, word));
    let counts = counts.filter(|it| it.0 > 0);
    let counts = Vec::from_iter(counts.map(|(number, word)| format!("{} {word}", grouped(number))));
    let overviews = || report.problems.iter().flat_map(|it| &it.overview);
    page.blank();
    if let kept @ 1.. = overviews().filter(|it| it.kept).count() {
        let note = format!(
            "the results of {} were kept; --again judges all",
            count(kept, "unchanged problem")
        );
        page.sentence(0, Line::new(DIM, note));
    }
    if overviews().any(|it| it.waits_for.is_some()) {
        let note =
            "-v lists the problems that were not judged; `crosscheck add SOURCE` gives one a case";
        page.sentence(0, Line::new(DIM, note));
    }
    let worst = with(State::Failed).chain(with(State::Broken)).next();
    if let Some(overview) = worst.and_then(|it| it.overview.as_ref()) {
        evidence::command(page, 0, "see the first with: ", &overview.command);
    }
    let counts = format!(
        "{}: {}",
        count(report.problems.len(), "problem"),
        counts.join(", ")
    );
    let line = match report.status {
        Status::Passed => Line::new(GOOD.bold(), "ok"),
        Status::Failed => Line::new(BAD, "failed"),
        Status::Unproven => Line::new(WARY.bold(), "not proven"),
        Status::Interrupted => Line::new(WARY.bold(), "interrupted"),
    };
    page.sentence(0, line.then(PLAIN, format!(", {counts}")));
}
