//! Samples in a table of two columns, and what copying from a browser or a PDF makes of one.

use super::markup::Block;
use super::samples::{before_explanation, codes, is_prose, lines};
use super::sections::Section;

type Pair = (String, String);

/// Inputs with their outputs; none if nothing shows where the input ends.
/// With `is_one_line`, the statement says that an output is one line.
pub fn split(section: &Section, is_one_line: bool) -> Vec<Pair> {
    let rows = section.body.iter().filter_map(|block| match block {
        Block::Row(cells) => cells.last_chunk().map(|[a, b]| (a.clone(), b.clone())),
        _ => None,
    });
    let rows = Vec::from_iter(rows);
    if !rows.is_empty() {
        // With empty cells, it is the dialogue of an interactive problem.
        let is_whole = |(input, output): &Pair| !input.is_empty() && !output.is_empty();
        return if rows.iter().all(is_whole) {
            rows
        } else {
            Vec::new()
        };
    } else if let [input, output, ..] = codes(section)[..] {
        return vec![(input.to_owned(), output.to_owned())];
    }
    let lines = lines(section);
    let is_from_browser = section.title.contains('\t');
    let pair = (at_tab(&lines))
        .or_else(|| by_tabs(&lines))
        .or_else(|| by_columns(&lines).filter(|_| section.title.trim().contains("  ")))
        .or_else(|| at_gap(&lines))
        .or_else(|| at_last_line(&lines, is_one_line).filter(|_| is_from_browser));
    Vec::from_iter(pair)
}

fn pair(input: &[&str], output: &[&str]) -> Pair {
    let start = output.iter().take_while(|it| it.trim().is_empty()).count();
    (
        input.join("\n"),
        before_explanation(&output[start..], "").join("\n"),
    )
}

/// One cell follows the other, with a tab alone between them.
fn at_tab(lines: &[&str]) -> Option<Pair> {
    let at = (lines.iter()).position(|line| line.contains('\t') && line.trim().is_empty())?;
    Some(pair(&lines[..at], &lines[at + 1..]))
}

fn by_tabs(lines: &[&str]) -> Option<Pair> {
    let lines = paragraph(lines);
    let mut tabs = (0..lines.len()).filter(|&at| lines[at].trim_end().contains('\t'));
    let at = tabs.next()?;
    let (last, first) = lines[at].split_once('\t')?;
    if at > 0 {
        // The input's last line and the output's first were joined.
        let (input, output) = ([&lines[..at], &[last]], [&[first], &lines[at + 1..]]);
        return Some(pair(&input.concat(), &output.concat()));
    }
    let cells = (lines.iter()).map(|line| line.split_once('\t').unwrap_or((line, "")));
    let (input, output): (Vec<_>, Vec<_>) = cells.unzip();
    Some(pair(&input, &output))
}

/// The output starts after the widest gap of the first line, and keeps to that column.
fn by_columns(lines: &[&str]) -> Option<Pair> {
    let lines = paragraph(lines);
    let first = lines.first()?.trim_end();
    let indent = first.len() - first.trim_start().len();
    let (mut gap, mut widest, mut column) = (0, 1, None);
    for (at, c) in first.char_indices().skip(indent) {
        if c != ' ' && gap > widest {
            (widest, column) = (gap, Some(at));
        }
        gap = if c == ' ' { gap + 1 } else { 0 };
    }
    let column = column?;
    let (mut input, mut output) = (Vec::new(), Vec::new());
    for line in lines {
        let (left, right) = line.split_at_checked(column.min(line.len()))?;
        if !right.is_empty() && !left.ends_with(' ') {
            return None;
        }
        input.push(left.trim());
        output.push(right);
    }
    Some(pair(&input, &output))
}

/// One blank line lies between the two.
fn at_gap(lines: &[&str]) -> Option<Pair> {
    let mut parts = (lines.split(|line| line.trim().is_empty())).filter(|part| !part.is_empty());
    let (input, output) = (parts.next()?, parts.next()?);
    let is_explanation = |part: &[&str]| is_prose(part[0]);
    (!is_explanation(output) && parts.next().is_none_or(is_explanation))
        .then(|| pair(input, output))
}

fn at_last_line(lines: &[&str], is_one_line: bool) -> Option<Pair> {
    let lines = before_explanation(paragraph(lines), "");
    let (input, output) = lines.split_at(lines.len().checked_sub(1)?);
    (input.len() == 1 || (is_one_line && !input.is_empty())).then(|| pair(input, output))
}

fn paragraph<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    &lines[..lines.iter().take_while(|it| !it.trim().is_empty()).count()]
}
