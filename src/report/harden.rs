//! What `harden` shows: what the old cases miss, and which new case sees to each thing.

use super::evidence;
use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, WARY};
use super::table::widest;
use crate::results::{
    Caught, EditedLine, HardenProblem, Report, Status, UnreachedLines, WrongSolution,
};
use crate::text::{count, grouped, list, shorten};
use crate::units::show_size;

/// So many characters of a line are shown on each side of an edit.
const CONTEXT: usize = 16;
const LONGEST_EDIT: usize = 32;

pub fn problem(page: &mut Page, problem: &HardenProblem) {
    let facts = format!(
        "  {}, {} tried (seed {})",
        count(problem.cases, "case"),
        count(problem.inputs, "new input"),
        problem.seed
    );
    page.sentence(0, Line::new(BOLD, &problem.name).then(DIM, facts));
    page.blank();
    wrong_solutions(page, problem, &problem.filed, "wrong solution");
    wrong_solutions(page, problem, &problem.invented, "invented wrong solution");
    if problem.invented.iter().any(|it| it.caught.is_none()) {
        page.sentence(
            0,
            Line::new(DIM, "an edit that passes many inputs may be harmless"),
        );
        page.blank();
    }
    if problem.untried_edits > 0 {
        let more = count(problem.untried_edits, "more edit");
        page.sentence(
            0,
            Line::new(
                DIM,
                format!("{more} could be tried with a longer --time, or another --seed"),
            ),
        );
        page.blank();
    }
    let bounds = (problem.bounds.iter()).map(|it| [Line::new(PLAIN, &it.bound), now(&it.case)]);
    section(page, "bounds that no old case reaches", bounds.collect());
    (problem.lines.iter()).for_each(|it| lines(page, it, problem.cases));
    let written = problem.written.iter().map(|case| {
        let shown = match &case.input {
            Some(text) => shorten(&Vec::from_iter(text.lines()).join(" ⏎ "), 60),
            None => show_size(case.bytes),
        };
        [Line::new(PLAIN, &case.file), Line::new(DIM, shown)]
    });
    section(page, "new cases", written.collect());
    page.notices(&problem.warnings, &problem.errors);
}

fn wrong_solutions(page: &mut Page, problem: &HardenProblem, all: &[WrongSolution], noun: &str) {
    let mut passing = Vec::from_iter(all.iter().filter(|it| it.passed));
    passing.sort_by_key(|it| {
        (
            it.caught.is_none(),
            &it.solution,
            it.edit.as_ref().map(|it| it.line),
        )
    });
    if passing.is_empty() && !all.is_empty() {
        let (caught, all) = (grouped(all.len() as u64), count(all.len(), noun));
        page.paragraph(0, &format!("the old cases catch {caught} of {all}"));
        page.blank();
    }
    let row = |it: &&WrongSolution| {
        let fate = match &it.caught {
            Some(Caught { case, verdict }) => {
                match problem.written.iter().any(|it| it.name == *case) {
                    true => Line::new(GOOD, format!("now {verdict} on {case}")),
                    false => Line::new(WARY, format!("only {verdict} on {case}")),
                }
            }
            None => {
                let style = if it.edit.is_some() { DIM } else { BAD };
                Line::new(style, format!("passes {}", count(it.inputs, "input")))
            }
        };
        match &it.edit {
            Some(edit) => [
                fate,
                Line::new(DIM, format!("{}:{}  ", it.solution, edit.line)).join(diff(edit)),
            ],
            None => [fate, Line::new(PLAIN, &it.solution)],
        }
    };
    let title = format!(
        "the old cases miss {} of {}",
        passing.len(),
        count(all.len(), noun)
    );
    section(page, &title, passing.iter().map(row).collect());
}

/// In the form of `git diff --word-diff`, which needs no colours.
fn diff(edit: &EditedLine) -> Line {
    let (before, after) = (edit.before.trim_start(), edit.after.trim_end());
    let start = before.char_indices().rev().nth(CONTEXT).map(|(at, _)| at);
    let before = start.map_or(before.to_owned(), |at| format!("…{}", &before[at..]));
    let marked = |text: &str, [open, close]: [&str; 2]| match text.is_empty() {
        true => String::new(),
        false => format!("{open}{}{close}", shorten(text, LONGEST_EDIT)),
    };
    Line::new(PLAIN, before)
        .then(BAD, marked(&edit.old, ["[-", "-]"]))
        .then(GOOD, marked(&edit.new, ["{+", "+}"]))
        .then(PLAIN, shorten(after, CONTEXT))
}

fn lines(page: &mut Page, unreached: &UnreachedLines, all_cases: usize) {
    let which = match unreached.cases < all_cases {
        true => format!("none of the {} smallest old cases", unreached.cases),
        false => "no old case".to_owned(),
    };
    let rows = unreached.lines.iter().map(|it| {
        let line = Line::new(DIM, format!("{:>4}  ", it.line));
        [line.then(PLAIN, shorten(it.text.trim(), 48)), now(&it.case)]
    });
    let title = format!("lines of {} that {which} runs", unreached.solution);
    section(page, &title, rows.collect());
}

fn now(case: &Option<String>) -> Line {
    match case {
        Some(case) => Line::new(GOOD, format!("now in {case}")),
        None => Line::new(WARY, "no input found"),
    }
}

fn section(page: &mut Page, title: &str, rows: Vec<[Line; 2]>) {
    if rows.is_empty() {
        return;
    }
    page.sentence(0, Line::new(BOLD, format!("{title}:")));
    let width = widest(&Vec::from_iter(rows.iter().map(|[first, _]| first.clone())));
    for [first, second] in rows {
        page.whole_line(2, first.padded(width + 2).join(second));
    }
    page.blank();
}

pub fn conclusion(page: &mut Page, report: &Report<HardenProblem>) {
    let problems = || report.problems.iter();
    let written = count(
        problems().map(|it| it.written.len()).sum::<usize>(),
        "new case",
    );
    let survivors = Vec::from_iter(
        problems()
            .flat_map(|it| it.survivors())
            .map(|it| &it.solution),
    );
    let line = match report.status {
        Status::Passed => Line::new(GOOD.bold(), "ok").then(
            PLAIN,
            match problems().all(|it| it.filed.is_empty()) {
                true => ": no solution that was run is filed as wrong",
                false => ": every solution that is filed as wrong is caught",
            },
        ),
        Status::Failed => Line::new(BAD, "failed")
            .then(PLAIN, format!(": no case catches {}", list(&survivors, 6))),
        _ => evidence::no_result(report),
    };
    page.sentence(0, line.then(PLAIN, format!("; wrote {written}")));
}
