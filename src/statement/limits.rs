//! Finds the limits of time and memory in a page's header or sidebar.

use std::time::Duration;

use super::markup::Block;
use super::phrases::{self, List, folded};
use crate::units::{parse_size, parse_time};

/// In bytes. A longer line is a sentence of the story.
const LONGEST_LINE: usize = 200;

/// Each with the unit as flags have it.
const TIME_UNITS: [(List, &str); 2] = [(|it| &it.seconds, "s"), (|it| &it.milliseconds, "ms")];
const MEMORY_UNITS: [(List, &str); 3] = [
    (|it| &it.kilobytes, "K"),
    (|it| &it.megabytes, "M"),
    (|it| &it.gigabytes, "G"),
];

pub fn find(blocks: &[Block]) -> (Option<Duration>, Option<u64>) {
    let shown = blocks
        .iter()
        .filter(|it| !it.is_blank() && !matches!(it, Block::Code(_)));
    let lines = shown.map(Block::text).filter(|it| it.len() <= LONGEST_LINE);
    let lines = Vec::from_iter(lines.map(|it| folded(&it.replace('\t', " | ").replace('$', ""))));
    let time = amount(&lines, |it| &it.time_limit, &TIME_UNITS);
    let memory = amount(&lines, |it| &it.memory_limit, &MEMORY_UNITS);
    (
        time.and_then(|it| parse_time(&it).ok()),
        memory.and_then(|it| parse_size(&it).ok()),
    )
}

/// Whether the line gives one of the limits, and so no bound of the input.
pub fn is_limit(line: &str) -> bool {
    let labels: [List; 2] = [|it| &it.time_limit, |it| &it.memory_limit];
    line.len() <= LONGEST_LINE && {
        let lines = [folded(line)];
        amount(&lines, labels[0], &TIME_UNITS).is_some()
            || amount(&lines, labels[1], &MEMORY_UNITS).is_some()
    }
}

/// The amount follows its label, or stands under it in a table.
fn amount(lines: &[String], labels: List, units: &[(List, &str)]) -> Option<String> {
    lines.iter().enumerate().find_map(|(index, line)| {
        let mut places = phrases::all(labels).filter_map(|label| line.split_once(label));
        // After a word, as in "within the time limit of 5 seconds", it is a part of a sentence.
        let (_, after) = places.find(|(before, _)| {
            !before.trim_end().ends_with(char::is_alphabetic)
                || with_unit(before, &TIME_UNITS).is_some()
        })?;
        let below = lines
            .get(index + 1)
            .filter(|_| !after.contains(char::is_numeric));
        with_unit(after, units).or_else(|| with_unit(below?, units))
    })
}

/// The first number that has one of the units.
fn with_unit(text: &str, units: &[(List, &str)]) -> Option<String> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    let mut rest = text;
    loop {
        rest = &rest[rest.find(|c: char| c.is_ascii_digit())?..];
        let number;
        (number, rest) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let word = rest
            .trim_start()
            .split(|c: char| !c.is_alphabetic())
            .next()?;
        if let Some((_, unit)) = (units.iter()).find(|(list, _)| phrases::is_one_of(word, *list)) {
            let has_thousands = number
                .rsplit_once(',')
                .is_some_and(|(_, end)| end.len() == 3);
            return Some(number.replace(',', if has_thousands { "" } else { "." }) + unit);
        }
    }
}
