//! What `run` adds for a package: its groups, what catches each wrong solution, and its timing.

use super::page::{BOLD, DIM, GOOD, Line, PLAIN, Page, WARY};
use crate::results::{Catch, GroupResults, LimitOrigin, PackageReview, RunProblem};
use crate::text::{count, list};
use crate::units::{show_ms, show_points};

const GAP: usize = 2;
const MOST_CATCHES: usize = 4;

pub fn review(page: &mut Page, problem: &RunProblem, review: &PackageReview, verbose: bool) {
    groups(page, review);
    findings(page, problem, review, verbose);
}

/// All but the groups.
pub fn findings(page: &mut Page, problem: &RunProblem, review: &PackageReview, verbose: bool) {
    catches(
        page,
        problem,
        review,
        if verbose { usize::MAX } else { MOST_CATCHES },
    );
    let limit = format!("{}s", problem.time_limit_ms / 1000.0);
    let origin = match review.time_limit_from {
        LimitOrigin::Package => "from the package",
        LimitOrigin::Derived => "derived from the submissions' times here",
        LimitOrigin::Flag => "from --time-limit",
    };
    page.sentence(
        2,
        Line::new(DIM, "time limit: ").then(PLAIN, format!("{limit}, {origin}")),
    );
    if let Some(run) = &review.slowest_accepted {
        let share = 100.0 * run.cpu_ms / problem.time_limit_ms;
        let (time, solution, case) = (show_ms(run.cpu_ms), &run.solution, &run.case);
        let text = format!("{time}, {share:.0}% of the limit ({solution} on {case})");
        page.sentence(2, Line::new(DIM, "slowest accepted: ").then(PLAIN, text));
    }
    page.blank();
}

/// Solutions by groups, in as many bands as the page's width calls for.
fn groups(page: &mut Page, review: &PackageReview) {
    let Some(total) = &review.total else {
        return;
    };
    let has_points = total.results.iter().any(|result| result.points.is_some());
    if total.results.is_empty() || (review.groups.len() < 2 && !has_points) {
        return;
    }
    let has_best = review
        .groups
        .iter()
        .chain([total])
        .any(|it| it.best_points.is_some());
    let mut names = vec![Line::new(DIM, "group")];
    names.extend(has_best.then(|| Line::new(DIM, "worth")));
    names.extend(
        total
            .results
            .iter()
            .map(|it| Line::new(PLAIN, &it.solution)),
    );
    let name_width = widest(&names);
    let mut rows: Vec<Line> = Vec::new();
    let flush = |page: &mut Page, rows: &mut Vec<Line>| {
        rows.drain(..).for_each(|row| page.whole_line(2, row));
        page.blank();
    };
    for group in review.groups.iter().chain(has_points.then_some(total)) {
        let cells = column(group, has_best);
        let width = widest(&cells) + GAP;
        if rows
            .first()
            .is_some_and(|row| 2 + row.width() + width > page.width)
        {
            flush(page, &mut rows);
        }
        if rows.is_empty() {
            rows.extend(names.iter().map(|name| name.clone().padded(name_width)));
        }
        for (row, cell) in rows.iter_mut().zip(cells) {
            *row = std::mem::take(row).join(cell.right_aligned(width));
        }
    }
    flush(page, &mut rows);
}

fn column(group: &GroupResults, has_best: bool) -> Vec<Line> {
    let mut cells = vec![Line::new(BOLD, &group.name)];
    let best = group.best_points.map(show_points).unwrap_or_default();
    cells.extend(has_best.then(|| Line::new(DIM, best)));
    let points: Vec<String> = (group.results.iter())
        .map(|result| {
            result
                .points
                .map_or(String::new(), |it| format!(" {}", show_points(it)))
        })
        .collect();
    let width = points.iter().map(String::len).max().unwrap_or(0);
    cells.extend(group.results.iter().zip(points).map(|(result, points)| {
        let style = if result.verdict.is_pass() { GOOD } else { WARY };
        Line::new(style, result.verdict.to_string()).then(PLAIN, format!("{points:>width$}"))
    }));
    cells
}

fn catches(page: &mut Page, problem: &RunProblem, review: &PackageReview, most: usize) {
    // An unmet expectation is reported separately, and this sentence could seem to contradict it.
    let keeps_promise = |catch: &&Catch| {
        (problem.solutions.iter())
            .any(|it| it.name == catch.solution && it.broken_promises.is_empty())
    };
    let catches = Vec::from_iter(review.catches.iter().filter(keeps_promise));
    for catch in &catches {
        let cases = match &catch.cases[..] {
            [] => "no case".to_owned(),
            [only] => format!("{only} alone"),
            cases => format!("{}: {}", count(cases.len(), "case"), list(cases, most)),
        };
        let line = Line::new(PLAIN, &catch.solution).then(DIM, " is caught by ");
        page.sentence(2, line.then(PLAIN, cases));
    }
    if !catches.is_empty() {
        page.blank();
    }
}

fn widest(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}
