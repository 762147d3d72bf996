//! Shows the line at which a solution went wrong, and the cause.

use super::page::{BAD, BOLD, DIM, Line, PLAIN, Page, WARY};
use crate::results::{Explained, Finder, Place};
use crate::text::list;

/// How much of a long line is kept before the column.
const LEAD: usize = 30;

pub fn show(page: &mut Page, explained: Explained) {
    let Explained {
        solution,
        verdict,
        case,
        explanation,
    } = explained;
    let case = case.map_or(String::new(), |case| format!(" on {case}"));
    let finder = match explanation.found_by {
        Finder::Trace => "",
        Finder::CheckedBuild => ", from a checked build",
    };
    let title = Line::new(WARY, "hint").then(PLAIN, format!(" for {solution}'s {verdict}{case}"));
    page.sentence(0, title.then(DIM, finder));
    let at = (explanation.place.as_ref()).map_or(String::new(), |place| name_of(place) + ": ");
    page.sentence(2, Line::new(PLAIN, at).then(BOLD, &explanation.cause));
    if let Some(place) = &explanation.place {
        source(page, place);
    }
    if !explanation.callers.is_empty() {
        let callers = Vec::from_iter(explanation.callers.iter().map(name_of)).join(", from ");
        page.sentence(2, Line::new(DIM, format!("called from {callers}")));
    }
    page.blank();
}

/// As editors and terminals read it.
fn name_of(place: &Place) -> String {
    format!("{}:{}", place.file, place.line)
}

fn source(page: &mut Page, place: &Place) {
    let text = place.source.replace('\t', " ");
    let gutter = format!("{} | ", place.line);
    let room = page.width.saturating_sub(4 + gutter.len());
    // Tools count columns in different units, which agree only over ASCII.
    let before = (place.column)
        .and_then(|column| text.get(..(column as usize).checked_sub(1)?))
        .filter(|before| before.bytes().all(|byte| (b' '..=b'~').contains(&byte)))
        .filter(|before| !before.trim().is_empty())
        .map(str::len);
    let indent = text.len() - text.trim_start_matches(' ').len();
    let (start, ellipsis) = match before {
        Some(before) if before - indent + 10 > room => {
            (before.saturating_sub(LEAD.min(room / 2)), "…")
        }
        _ => (indent, ""),
    };
    let line = Line::new(DIM, &gutter).then(DIM, ellipsis);
    let margin = line.width();
    page.line(4, line.then(PLAIN, &text[start..]));
    if let Some(before) = before {
        page.line(4 + margin + before - start, Line::new(BAD, "^"));
    }
}

/// Under a problem's title.
pub fn sanitized(page: &mut Page, solutions: &[String]) {
    if !solutions.is_empty() {
        let names = list(solutions, 6);
        let text = format!("checked builds of {names}: times and memory are not the judge's");
        page.sentence(0, Line::new(DIM, text));
    }
}
