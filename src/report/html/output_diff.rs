//! Shows an output beside the text that it was compared with.

use super::grid::{self, Cells};
use super::text::{Lines, Text};
use crate::report::diff::{self, Marked};
use crate::results::{Clip, Difference, Excerpt};
use crate::text::count;

/// A text with its label. The text is absent if it was not kept.
pub type Side<'a> = (&'a str, Option<&'a Clip>);

pub struct OutputDiff {
    pub shown: Vec<Text>,
    /// The texts from their start, where `shown` has only a part of them.
    pub folded: Vec<Text>,
}

impl OutputDiff {
    pub fn of_texts(shown: Vec<Text>) -> Self {
        let folded = Vec::new();
        Self { shown, folded }
    }

    /// `sides` are the expected text and the actual one.
    pub fn of(sides: [Side; 2], difference: Option<&Difference>) -> Self {
        let unmarked = || {
            let kept = sides.iter().filter_map(|(label, it)| Some((label, (*it)?)));
            kept.map(|(label, clip)| Text::new(label, clip)).collect()
        };
        let (shown, folded) = match difference {
            None => (unmarked(), Vec::new()),
            Some(difference) => match grids(sides, difference) {
                Some(grids) => (grids, Vec::new()),
                None => {
                    let shown = excerpts(sides, difference);
                    let is_partial = |text: &Text| text.has_more || !text.remark.is_empty();
                    let folded = shown.iter().any(is_partial).then(unmarked);
                    (shown, folded.unwrap_or_default())
                }
            },
        };
        Self { shown, folded }
    }
}

/// Both texts whole, compared cell by cell. `None` unless they are grids that differ in cells.
fn grids(sides: [Side; 2], difference: &Difference) -> Option<Vec<Text>> {
    let clips = [sides[0].1?, sides[1].1?];
    // Otherwise a large answer would be repeated for every solution that prints almost nothing.
    if clips[0].text.len() > 4 * clips[1].text.len() + Clip::START {
        return None;
    }
    let lines = clips.map(|clip| Vec::from_iter(clip.text.lines()));
    let grids = Vec::from_iter(lines.iter().flat_map(|lines| grid::find(lines)));
    let line = difference.actual.line;
    let is_aligned = difference.expected.line == line;
    if grids.is_empty() || !is_aligned || !clips.iter().all(|clip| clip.is_whole) {
        return None;
    }
    let marks = |side: usize, at: usize, own: &str| {
        let grid = grids.iter().find(|grid| grid.rows.contains(&at));
        let cells = grid.map_or(Cells::Words, |grid| grid.cells);
        let other = lines[1 - side].get(at).copied().unwrap_or_default();
        let mut others = cells.of(other).into_iter().map(|cell| &other[cell]);
        let mut marks = cells.of(own);
        // What comes before the first difference was accepted, however it looks.
        marks.retain(|cell| others.next() != Some(&own[cell.clone()]) && at as u64 + 1 >= line);
        marks
    };
    let totals = [0, 1].map(|side| {
        let rows = lines[side].iter().enumerate();
        rows.map(|(at, own)| marks(side, at, own).len())
            .sum::<usize>()
    });
    let text = |side: usize| Text {
        remark: match totals[side] {
            0 => String::new(),
            1 => "1 cell differs".to_owned(),
            total => format!("{} differ", count(total, "cell")),
        },
        ..Text::marked(sides[side].0, clips[side], |at, own| marks(side, at, own))
    };
    (totals != [0, 0]).then(|| vec![text(0), text(1)])
}

/// The lines around the first difference, marked as on the terminal.
fn excerpts(sides: [Side; 2], difference: &Difference) -> Vec<Text> {
    let rows = diff::rows(&difference.expected, &difference.actual);
    let text = |side: usize, excerpt: &Excerpt| {
        let lines = Vec::from_iter(rows.iter().filter_map(|row| row[side].as_ref()));
        let first_line = lines.first().map_or(excerpt.line, |line| line.number);
        let is_cut = |line: &String| line.ends_with('…');
        let is_part = first_line > 1 || excerpt.skipped > 0 || excerpt.lines.iter().any(is_cut);
        Text {
            label: sides[side].0.to_owned(),
            remark: match is_part {
                true => format!("around line {}", excerpt.line),
                false => String::new(),
            },
            first_line,
            lines: lines_of(&lines),
            has_more: excerpt.has_more,
            ..Text::default()
        }
    };
    vec![text(0, &difference.expected), text(1, &difference.actual)]
}

fn lines_of(excerpt: &[&Marked]) -> Lines {
    let mut lines = Lines::default();
    for line in excerpt {
        // A mark at the end of a line needs a character to be drawn on.
        let end = (line.marks.last() == Some(&true)).then_some(&' ');
        let text = String::from_iter(line.characters.iter().chain(end));
        let characters = text.char_indices().zip(&line.marks);
        let marked = characters.filter(|(_, is_marked)| **is_marked);
        lines.push(&text, marked.map(|((at, c), _)| at..at + c.len_utf8()));
    }
    lines
}
