//! Each solution's verdict and points in each group of cases.

use super::page::{BOLD, DIM, GOOD, Line, PLAIN, Page, WARY};
use super::table::widest;
use crate::results::{GroupResults, RunProblem};
use crate::units::show_points;

const GAP: usize = 2;

/// Solutions by groups, in as many bands as the page's width calls for.
pub fn table(page: &mut Page, problem: &RunProblem) {
    let (groups, Some(total)) = problem.graded() else {
        return;
    };
    let has_points = total.results.iter().any(|result| result.points.is_some());
    if total.results.is_empty() || (groups.len() < 2 && !has_points) {
        return;
    }
    let has_best = groups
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
    for group in groups.iter().chain(has_points.then_some(total)) {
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
