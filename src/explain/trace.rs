//! What a report of a crash says, whichever language it is from.

use regex_lite::{Captures, Regex};

pub(super) const TOO_DEEP: &str = "stack overflow: recursion too deep";

#[derive(Debug, PartialEq)]
pub(super) struct Trace {
    pub cause: String,
    /// Innermost first, those of libraries included.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame {
    pub file: String,
    pub line: u32,
    pub column: Option<u32>,
}

impl Trace {
    pub fn is_stack_overflow(&self) -> bool {
        self.cause.starts_with("stack overflow")
    }
}

impl Frame {
    /// From the groups `file`, `line` and `column`. A sanitizer gives 0 for what it does not know.
    pub fn of(found: &Captures) -> Option<Self> {
        let number = |name| found.name(name)?.as_str().parse().ok().filter(|&n| n > 0);
        Some(Self {
            file: found.name("file")?.as_str().to_owned(),
            line: number("line")?,
            column: number("column"),
        })
    }

    pub fn all<'a>(pattern: &Regex, lines: impl Iterator<Item = &'a str>) -> Vec<Self> {
        lines
            .filter_map(|line| Self::of(&pattern.captures(line)?))
            .collect()
    }
}

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}
