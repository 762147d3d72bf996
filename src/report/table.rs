//! The matrix of cases by solutions, and the summary of each solution under it.

use std::collections::BTreeMap;

use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, WARY, style_of};
use crate::results::{CaseResult, RunProblem, SolutionSummary, Verdict};
use crate::text::{count, grouped};
use crate::units::{show_kb, show_ms};

/// Up to this many cases are all shown. Beyond it, the table keeps those that need a look.
const ALL_ROWS: usize = 30;
const NOTABLE_ROWS: usize = 12;
const LONGEST_NAME: usize = 28;
const GAP: usize = 2;

type Row<'a> = &'a [CaseResult];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    Name,
    FileName,
    Number,
}

/// From the widest to the narrowest: the heading, and whether a pass shows its verdict.
const LAYOUTS: [(Heading, bool); 4] = [
    (Heading::Name, true),
    (Heading::FileName, true),
    (Heading::FileName, false),
    (Heading::Number, true),
];

impl Heading {
    fn of(self, solutions: &[SolutionSummary], index: usize) -> String {
        let file_name =
            |solution: &SolutionSummary| solution.name.rsplit('/').next().map(str::to_owned);
        let own = file_name(&solutions[index]);
        let is_unique = || solutions.iter().filter(|s| file_name(s) == own).count() == 1;
        match self {
            Self::Number => format!("#{}", index + 1),
            Self::FileName if is_unique() => own.unwrap_or_default(),
            _ => solutions[index].name.clone(),
        }
    }
}

pub fn matrix(page: &mut Page, problem: &RunProblem, verbose: bool) {
    let all: Vec<Row> = problem.results.chunks(problem.solutions.len()).collect();
    let rows = match verbose || all.len() <= ALL_ROWS {
        true => all.clone(),
        false => notable(&all, &problem.solutions),
    };
    let mut names = vec![Line::new(DIM, "case")];
    let longest = LONGEST_NAME.min(page.width / 3);
    names.extend(
        rows.iter()
            .map(|row| Line::new(PLAIN, shortened(&row[0].case, longest))),
    );
    let room = page.width - widest(&names) - GAP;

    let columns = |(heading, with_verdicts): (Heading, bool)| -> Vec<Vec<Line>> {
        let column = |(index, solution): (usize, &SolutionSummary)| {
            let mut cells = vec![Line::new(BOLD, heading.of(&problem.solutions, index))];
            cells.extend(
                rows.iter()
                    .map(|row| cell(&row[index], solution, with_verdicts)),
            );
            cells
        };
        problem.solutions.iter().enumerate().map(column).collect()
    };
    let fits = |layout: &(Heading, bool)| {
        columns(*layout)
            .iter()
            .map(|c| widest(c) + GAP)
            .sum::<usize>()
            <= room
    };
    let layout = LAYOUTS
        .into_iter()
        .find(fits)
        .unwrap_or((Heading::Number, false));
    let columns = columns(layout);

    let mut rest = &columns[..];
    while !rest.is_empty() {
        let mut used = 0;
        let band = rest.iter().take_while(|column| {
            used += widest(column) + GAP;
            used <= room
        });
        let (band, later) = rest.split_at(band.count().max(1));
        draw(page, &names, band);
        rest = later;
        if rest.is_empty() && rows.len() < all.len() {
            let hidden = count(all.len() - rows.len(), "more case");
            page.sentence(2, Line::new(DIM, format!("({hidden}; -v shows all)")));
        }
        page.blank();
    }
    summaries(page, problem, layout.0 == Heading::Number);
}

fn draw(page: &mut Page, names: &[Line], columns: &[Vec<Line>]) {
    let name_width = widest(names);
    let widths: Vec<usize> = columns.iter().map(|column| widest(column) + GAP).collect();
    for (row, name) in names.iter().enumerate() {
        let cells = columns
            .iter()
            .zip(&widths)
            .map(|(c, &width)| c[row].clone().right_aligned(width));
        page.line(2, cells.fold(name.clone().padded(name_width), Line::join));
    }
}

/// The rows with unexpected verdicts, taken from each solution in turn, or else the slowest few.
fn notable<'a>(all: &[Row<'a>], solutions: &[SolutionSummary]) -> Vec<Row<'a>> {
    let mut met = vec![0; solutions.len()];
    let mut ranked: Vec<(usize, f64, usize)> = Vec::new();
    for (index, row) in all.iter().enumerate() {
        let mut rank = usize::MAX;
        for ((result, solution), met) in row.iter().zip(solutions).zip(&mut met) {
            let ran = !matches!(result.verdict, Verdict::Skip | Verdict::Ce);
            let is_surprise = solution.meant_to_fail.is_none() || *met == 0;
            if ran && !result.verdict.is_pass() && is_surprise {
                rank = rank.min(*met);
                *met += 1;
            }
        }
        ranked.push((
            rank,
            row.iter().map(|r| r.cpu_ms).fold(0.0, f64::max),
            index,
        ));
    }
    let failing = ranked
        .iter()
        .filter(|(rank, ..)| *rank != usize::MAX)
        .count();
    ranked.sort_by(|a, b| match a.0.cmp(&b.0) {
        order if order.is_eq() && a.0 == usize::MAX => b.1.total_cmp(&a.1),
        order => order,
    });
    ranked.truncate(failing.clamp(5, NOTABLE_ROWS));
    ranked.sort_by_key(|&(.., index)| index);
    ranked.into_iter().map(|(.., index)| all[index]).collect()
}

/// Where room is short, a bare time means `AC`.
fn cell(result: &CaseResult, solution: &SolutionSummary, with_verdict: bool) -> Line {
    let (verdict, time) = (result.verdict, show_ms(result.cpu_ms));
    let is_excused =
        solution.meant_to_fail.is_some() && solution.as_expected && verdict.is_failure();
    let style = if is_excused { WARY } else { style_of(verdict) };
    let mark = if result.has_note { "*" } else { "" };
    match verdict {
        Verdict::Ce | Verdict::Skip | Verdict::Je => Line::new(style, verdict.to_string()),
        _ if with_verdict => {
            Line::new(style, format!("{verdict}{mark}")).then(DIM, format!(" {time:>5}"))
        }
        Verdict::Ac => Line::new(style, format!("{mark}{time}")),
        _ => Line::new(style, verdict.to_string()),
    }
}

fn summaries(page: &mut Page, problem: &RunProblem, numbered: bool) {
    let mut columns: [Vec<Line>; 4] = Default::default();
    for (index, solution) in problem.solutions.iter().enumerate() {
        let results: Vec<&CaseResult> = problem.results_of(index).collect();
        let number = if numbered {
            format!("#{:<3}", index + 1)
        } else {
            String::new()
        };
        let slowest = results
            .iter()
            .map(|result| result.cpu_ms)
            .fold(0.0, f64::max);
        let peak = results
            .iter()
            .map(|result| result.memory_kb)
            .max()
            .unwrap_or(0);
        let usage = format!("max {:>5} {:>6}", show_ms(slowest), show_kb(peak));
        let name = shortened(&solution.name, page.width / 2);
        columns[0].push(Line::new(BOLD, number).then(PLAIN, name));
        columns[1].push(tally(&results, solution));
        columns[2].push(Line::new(DIM, if peak > 0 { &usage } else { "" }));
        columns[3].push(match (solution.meant_to_fail, solution.as_expected) {
            (Some(_), true) => Line::new(DIM, "meant to fail"),
            (Some(_), false) if problem.package.is_some() => Line::new(BAD, "not as declared"),
            (Some(promised), false) => Line::new(BAD, format!("meant to get {promised}")),
            (None, _) => Line::default(),
        });
    }
    let widths = columns.each_ref().map(|column| widest(column) + GAP);
    for row in 0..problem.solutions.len() {
        let mut line = Line::default();
        let mut start = 0;
        // On a narrow page, the later columns are left out.
        for (index, (column, width)) in columns.iter().zip(widths).enumerate() {
            if index < 2 || 2 + start + width - GAP <= page.width {
                line = line.padded(start).join(column[row].clone());
            }
            start += width;
        }
        page.sentence(2, line);
    }
    page.blank();
}

fn tally(results: &[&CaseResult], solution: &SolutionSummary) -> Line {
    let mut counts: BTreeMap<u8, (Verdict, u64)> = BTreeMap::new();
    for result in results {
        counts
            .entry(result.verdict.rank())
            .or_insert((result.verdict, 0))
            .1 += 1;
    }
    let parts = counts.into_values().map(|(verdict, times)| {
        let style = match verdict.is_failure() {
            true if solution.as_expected => WARY,
            false if verdict.is_pass() => GOOD,
            _ => style_of(verdict),
        };
        match verdict {
            Verdict::Ce | Verdict::Skip => Line::new(style, verdict.to_string()),
            _ => Line::new(style, format!("{} {verdict}", grouped(times))),
        }
    });
    (parts.reduce(|line, part| line.then(PLAIN, ", ").join(part))).unwrap_or_default()
}

pub fn widest(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}

/// Keeps the end of a long name: that is where names differ.
fn shortened(name: &str, width: usize) -> String {
    let fits = |text: &str| Line::new(PLAIN, text).width() <= width;
    if fits(name) {
        return name.to_owned();
    }
    let mut tails = name
        .char_indices()
        .map(|(at, _)| format!("…{}", &name[at..]));
    tails.find(|tail| fits(tail)).unwrap_or_default()
}
