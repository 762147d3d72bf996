//! Two excerpts with their differing characters marked: side by side where they fit.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::page::{BAD, DIM, Line, PLAIN, Page};
use crate::results::{Difference, Excerpt};

const WANTED: Style = AnsiColor::Green.on_default().bold().underline();
const GOT: Style = AnsiColor::Red.on_default().bold().underline();
const STACKED_ROWS: usize = 3;

/// One line of an excerpt.
pub struct Marked {
    pub number: u64,
    pub characters: Vec<char>,
    /// For each character and for the line's end, whether it differs.
    pub marks: Vec<bool>,
}

/// A line of the expected text and its counterpart. One of them may be missing.
type Row = [Option<Marked>; 2];

pub fn show(page: &mut Page, solution: &str, difference: &Difference) {
    let rows = rows(&difference.expected, &difference.actual);
    let labels = [difference.against.as_str(), solution];
    let numbers = rows.iter().flatten().flatten().map(|line| line.number);
    let gutter = numbers.max().unwrap_or(1).to_string().len() + 2;
    let width = |side: usize| {
        let lines = rows.iter().filter_map(|row| row[side].as_ref());
        let widths = lines.map(|line| line.styled(PLAIN, 0).width());
        widths
            .chain([Line::new(PLAIN, labels[side]).width(), 6])
            .max()
            .unwrap_or(0)
    };
    let left = gutter + width(0) + 3;
    if 2 + left + gutter + width(1) <= page.width {
        side_by_side(page, &rows, labels, gutter, left);
        if difference.expected.has_more || difference.actual.has_more {
            page.line(2 + gutter, Line::new(DIM, "…"));
        }
    } else {
        stacked(page, &rows, labels);
    }
}

fn side_by_side(page: &mut Page, rows: &[Row], labels: [&str; 2], gutter: usize, left: usize) {
    let label = |side: usize| Line::default().padded(gutter).then(DIM, labels[side]);
    page.line(2, label(0).padded(left).join(label(1)));
    let half = |line: &Option<Marked>, style: Style| match line {
        Some(line) => Line::new(DIM, format!("{}  ", line.number))
            .right_aligned(gutter)
            .join(line.styled(style, 0)),
        None => Line::default().padded(gutter).then(DIM, "(none)"),
    };
    for [wanted, got] in rows {
        page.line(2, half(wanted, WANTED).padded(left).join(half(got, GOT)));
        if let Some(got) = got.as_ref().filter(|got| wanted.is_some() && got.differs()) {
            page.line(2 + left + gutter, got.carets(0));
        }
    }
}

/// For long lines: each differing pair, one above the other, scrolled to its difference.
fn stacked(page: &mut Page, rows: &[Row], labels: [&str; 2]) {
    let labels = labels.map(|label| Line::new(DIM, label).clipped(page.width / 3));
    let margin = labels.iter().map(Line::width).max().unwrap_or(0) + 2;
    let lead = page.width.saturating_sub(4 + margin) / 3;
    let differs = |row: &&Row| {
        row.iter()
            .any(|line| line.as_ref().is_none_or(Marked::differs))
    };
    for row in rows.iter().filter(differs).take(STACKED_ROWS) {
        let number = row
            .iter()
            .rev()
            .flatten()
            .next()
            .map_or(0, |line| line.number);
        page.line(2, Line::new(DIM, format!("line {number}")));
        let scroll = |line: &Marked| {
            line.marks
                .iter()
                .position(|&m| m)
                .unwrap_or(0)
                .saturating_sub(lead)
        };
        for ((line, label), style) in row.iter().zip(&labels).zip([WANTED, GOT]) {
            let text = line.as_ref().map(|line| line.styled(style, scroll(line)));
            page.line(
                4,
                label
                    .clone()
                    .padded(margin)
                    .join(text.unwrap_or(Line::new(DIM, "(none)"))),
            );
        }
        if let [Some(_), Some(got)] = row {
            page.line(4 + margin, got.carets(scroll(got)));
        }
    }
}

pub fn rows(expected: &Excerpt, actual: &Excerpt) -> Vec<Row> {
    let focus = |excerpt: &Excerpt| {
        (excerpt.line.saturating_sub(excerpt.first_line) as usize).min(excerpt.lines.len())
    };
    let (wanted_at, got_at) = (focus(expected), focus(actual));
    let line = |excerpt: &Excerpt, index: usize| {
        let is_cut = excerpt.skipped > 0 && index == focus(excerpt);
        let text = format!("{}{}", if is_cut { "…" } else { "" }, excerpt.lines[index]);
        let characters: Vec<char> = text.chars().collect();
        Marked {
            number: excerpt.first_line.saturating_add(index as u64),
            marks: vec![false; characters.len() + 1],
            characters,
        }
    };
    // What comes before the first difference was accepted, however it looks.
    let context = (1..=wanted_at.min(got_at)).rev();
    let mut rows: Vec<Row> = context
        .map(|back| {
            [
                Some(line(expected, wanted_at - back)),
                Some(line(actual, got_at - back)),
            ]
        })
        .collect();
    let first_differing = rows.len();
    let has_more = expected.has_more || actual.has_more;
    for (wanted, got) in paired(
        &expected.lines[wanted_at..],
        &actual.lines[got_at..],
        has_more,
    ) {
        let mut row = [
            wanted.map(|index| line(expected, wanted_at + index)),
            got.map(|index| line(actual, got_at + index)),
        ];
        match &mut row {
            [Some(wanted), Some(got)] => mark_differences(wanted, got),
            lone => lone
                .iter_mut()
                .flatten()
                .for_each(|line| line.marks.fill(true)),
        }
        rows.push(row);
    }
    // Use the comparer's first difference, since a tolerance may allow earlier ones.
    if let Some(row @ [Some(_), Some(_)]) = rows.get_mut(first_differing) {
        for (line, excerpt) in row.iter_mut().flatten().zip([expected, actual]) {
            let at = excerpt
                .column
                .saturating_sub(1)
                .saturating_sub(excerpt.skipped) as usize
                + usize::from(excerpt.skipped > 0);
            let at = at.min(line.characters.len());
            line.marks[..at].fill(false);
            line.marks[at] |= !line.differs();
        }
    }
    rows
}

/// Matches up the lines. Texts of equal height are treated as grids, and matched row by row.
fn paired(
    wanted: &[String],
    got: &[String],
    has_more: bool,
) -> Vec<(Option<usize>, Option<usize>)> {
    let zip = |a: Range<usize>, b: Range<usize>| {
        (0..a.len().max(b.len())).map(move |step| (a.clone().nth(step), b.clone().nth(step)))
    };
    if wanted.len() == got.len() || has_more {
        return zip(0..wanted.len(), 0..got.len()).collect();
    }
    let operations = capture_diff_slices(Algorithm::Myers, wanted, got);
    operations
        .iter()
        .flat_map(|op| zip(op.old_range(), op.new_range()))
        .collect()
}

fn mark_differences(wanted: &mut Marked, got: &mut Marked) {
    let visible = |line: &Marked| {
        line.characters
            .iter()
            .rposition(|c| !c.is_ascii_whitespace())
            .map_or(0, |at| at + 1)
    };
    let (a, b) = (
        &wanted.characters[..visible(wanted)],
        &got.characters[..visible(got)],
    );
    if a.len() == b.len() {
        // In a grid, cells are compared by position, since nothing can have shifted.
        for at in 0..a.len() {
            (wanted.marks[at], got.marks[at]) = (a[at] != b[at], a[at] != b[at]);
        }
        return;
    }
    for operation in capture_diff_slices(Algorithm::Myers, a, b) {
        let (tag, old, new) = operation.as_tag_tuple();
        if tag != DiffTag::Equal {
            wanted.marks[old].fill(true);
            // Where something is only missing, the place of the gap is marked.
            got.marks[new.start..new.end.max(new.start + 1)].fill(true);
        }
    }
}

impl Marked {
    fn differs(&self) -> bool {
        self.marks.contains(&true)
    }

    fn styled(&self, style: Style, scroll: usize) -> Line {
        let start = Line::new(DIM, if scroll > 0 { "…" } else { "" });
        (self.characters.iter().zip(&self.marks).skip(scroll)).fold(start, |line, (c, &marked)| {
            line.then(if marked { style } else { PLAIN }, c.to_string())
        })
    }

    /// Colour may be off, so the differences are pointed at as well.
    fn carets(&self, scroll: usize) -> Line {
        let characters = self.characters.iter().chain([&' ']);
        let under = characters
            .zip(&self.marks)
            .skip(scroll)
            .map(|(c, &marked)| {
                (if marked { "^" } else { " " }).repeat(Line::new(PLAIN, c.to_string()).width())
            });
        let text = " ".repeat(scroll.min(1)) + &under.collect::<String>();
        Line::new(BAD, text.trim_end())
    }
}
