//! An input or an output on the page, with the parts that differ marked.

use std::ops::Range;

use askama::Template;

use super::grid::{self, Grid};
use crate::results::Clip;
use crate::units::show_size;

#[derive(Default, Template)]
#[template(path = "text.html")]
pub struct Text {
    pub label: String,
    pub remark: String,
    pub first_line: u64,
    pub lines: Lines,
    pub grids: Vec<Grid>,
    pub has_more: bool,
    /// The id of the template that holds it, where many panels show one text.
    pub borrowed: Option<String>,
}

/// In one string, as a page may have millions of short lines.
#[derive(Default)]
pub struct Lines {
    /// Each line ends in a line break.
    text: String,
    marks: Vec<Range<usize>>,
}

/// A part of one line.
struct Span<'a> {
    text: &'a str,
    is_marked: bool,
    ends_line: bool,
}

impl Text {
    pub fn new(label: &str, clip: &Clip) -> Self {
        Self::marked(label, clip, |_, _| Vec::new())
    }

    /// `marks` is given a line and its index, and gives the bytes of it to mark, in order.
    pub fn marked(
        label: &str,
        clip: &Clip,
        marks: impl Fn(usize, &str) -> Vec<Range<usize>>,
    ) -> Self {
        let lines = Vec::from_iter(clip.text.lines());
        let mut marked = Lines::default();
        for (at, line) in lines.iter().enumerate() {
            marked.push(line, marks(at, line));
        }
        Self {
            label: label.to_owned(),
            remark: match clip.is_whole {
                true => String::new(),
                false if lines.is_empty() => show_size(clip.bytes),
                false => format!("the start of {}", show_size(clip.bytes)),
            },
            first_line: 1,
            lines: marked,
            grids: grid::find(&lines),
            has_more: !clip.is_whole,
            borrowed: None,
        }
    }

    pub fn borrowed(id: String) -> Self {
        Self {
            borrowed: Some(id),
            ..Self::default()
        }
    }
}

impl Lines {
    /// `marks` are bytes of the line, in order.
    pub fn push(&mut self, line: &str, marks: impl IntoIterator<Item = Range<usize>>) {
        let start = self.text.len();
        self.text.extend([line, "\n"]);
        for mark in marks {
            match self.marks.last_mut() {
                Some(last) if last.end == start + mark.start => last.end = start + mark.end,
                _ => self.marks.push(start + mark.start..start + mark.end),
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    fn spans(&self) -> Vec<Span<'_>> {
        let (mut spans, mut done) = (Vec::new(), 0);
        let end = self.text.len()..self.text.len();
        for mark in self.marks.iter().chain([&end]) {
            for (part, is_marked) in [(done..mark.start, false), (mark.clone(), true)] {
                spans.extend(self.text[part].split_inclusive('\n').map(|text| Span {
                    text: text.trim_end_matches('\n'),
                    is_marked,
                    ends_line: text.ends_with('\n'),
                }));
            }
            done = mark.end;
        }
        spans
    }
}
