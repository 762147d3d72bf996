//! Tells which part of a statement a heading starts.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::phrases::{self, LANGUAGES};

/// In bytes. USACO's headings are the longest.
const LONGEST: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// What comes before the first known heading.
    Top,
    Story,
    Input,
    Output,
    Constraints,
    Subtasks,
    Examples,
    SampleInput,
    SampleOutput,
    /// A sample's input and output, under one line with both headings.
    SideBySide,
    Notes,
    Interaction,
    /// No part of the statement.
    Other,
}

#[derive(Clone, Copy)]
pub struct Heading {
    pub kind: Kind,
    /// Its place among the tables of phrases.
    pub language: usize,
}

/// By their letters alone. Where two languages share a word, the earlier has it.
static KNOWN: LazyLock<HashMap<String, Heading>> = LazyLock::new(|| {
    let mut known = HashMap::new();
    for (language, page) in LANGUAGES.iter().enumerate().rev() {
        for (&kind, titles) in &page.headings {
            known.extend((titles.iter()).map(|title| (letters(title), Heading { kind, language })));
        }
    }
    known
});

pub fn letters(text: &str) -> String {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.flat_map(char::to_lowercase).collect()
}

/// The letters of a title, without its buttons and its remark in brackets.
fn key(title: &str) -> String {
    let title = title.trim();
    let end = title.find(['(', '（']).filter(|&at| at > 0);
    let is_closed = title
        .trim_end_matches([':', '：', '*', ' '])
        .ends_with([')', '）']);
    let mut key = letters(&title[..end.filter(|_| is_closed).unwrap_or(title.len())]);
    for button in phrases::all(|it| &it.buttons).chain(phrases::all(|it| &it.buttons)) {
        key.truncate(key.strip_suffix(button).unwrap_or(&key).len());
    }
    key
}

/// For a title that the page marks as a heading, and which may have a typing mistake.
pub fn of_title(title: &str) -> Option<Heading> {
    let key = (title.len() <= LONGEST).then(|| key(title))?;
    KNOWN.get(&key).copied().or_else(|| {
        let is_near = |known: &str| {
            known.len().abs_diff(key.len()) <= 1 && strsim::osa_distance(known, &key) == 1
        };
        let known = KNOWN.iter().filter(|_| key.is_ascii() && key.len() >= 5);
        let near = known.filter(|(known, _)| is_near(known));
        near.map(|(_, it)| *it).min_by_key(|it| it.kind)
    })
}

/// For a line that nothing marks as a heading, so that it may be a sample's or a sentence's.
pub fn of_line(line: &str) -> Option<Heading> {
    let line = line.trim();
    if line.len() > LONGEST || line.contains("()") || line.ends_with([',', '、', '，', '。', ';'])
    {
        return None;
    }
    let heading = *KNOWN.get(&key(line))?;
    let is_stream = matches!(
        heading.kind,
        Kind::Input | Kind::Output | Kind::SampleInput | Kind::SampleOutput
    );
    let is_word = line.starts_with(char::is_lowercase) && (!is_stream || line.ends_with('.'));
    let has_number = line
        .trim_start_matches(|c: char| !c.is_alphabetic())
        .contains(char::is_numeric);
    let is_data = has_number && matches!(heading.kind, Kind::Story | Kind::Other);
    // Such as the sentence "Output -1." or "Output 0".
    let is_order =
        heading.kind == Kind::Output && has_number && line.contains(['-', '.', '0', '$']);
    let before_remark = line.split(['(', '（']).next().unwrap_or(line);
    let is_formula = before_remark.contains(['=', '≤', '_', '"']) && !line.starts_with(['=', '_']);
    (!is_word && !is_data && !is_order && !is_formula).then_some(heading)
}

/// For a line such as `Constraints: 1 ≤ n ≤ 9`: its heading, and the text after that.
pub fn at_start(line: &str) -> Option<(Heading, &str)> {
    let (title, rest) = line.split_once([':', '：', '】'])?;
    Some((of_line(title)?, rest.trim())).filter(|(_, rest)| !rest.is_empty())
}

/// Whether the titles are those of an input and of its output.
pub fn are_a_pair(left: &str, right: &str) -> bool {
    let is = |title: &str, kinds: [Kind; 2], streams: phrases::List, extension: &str| {
        of_line(title).is_some_and(|it| kinds.contains(&it.kind))
            || phrases::is_one_of(title, streams)
            || (title.ends_with(extension) && !title.contains(' '))
    };
    is(
        left,
        [Kind::Input, Kind::SampleInput],
        |it| &it.input_streams,
        ".in",
    ) && is(
        right,
        [Kind::Output, Kind::SampleOutput],
        |it| &it.output_streams,
        ".out",
    )
}

/// Whether the line has the headings of an input and of its output, side by side.
pub fn is_pair(line: &str) -> bool {
    let line = line.trim();
    let mut gaps = line.match_indices([' ', '\t']).map(|(at, _)| at);
    line.len() <= 2 * LONGEST
        && line.starts_with(char::is_alphabetic)
        && line.split_whitespace().count() <= 10
        && gaps.any(|at| !line[..at].ends_with(' ') && are_a_pair(&line[..at], line[at..].trim()))
}
