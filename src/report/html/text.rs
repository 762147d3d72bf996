//! An input or an output on the page, with the parts that differ marked.

use std::ops::Range;

use askama::Template;

use super::board::{self, Board};
use crate::results::Clip;
use crate::units::show_size;

#[derive(Default, Template)]
#[template(path = "text.html")]
pub struct Text {
    pub label: String,
    pub remark: String,
    pub first_line: u64,
    pub lines: Vec<Vec<Span>>,
    pub boards: Vec<Board>,
    pub has_more: bool,
    /// The id of the template that holds it, where many panels show one text.
    pub borrowed: Option<String>,
}

pub struct Span {
    text: String,
    is_marked: bool,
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
        let spans = (lines.iter().enumerate()).map(|(at, line)| spans(line, marks(at, line)));
        Self {
            label: label.to_owned(),
            remark: match clip.is_whole {
                true => String::new(),
                false if lines.is_empty() => show_size(clip.bytes),
                false => format!("the start of {}", show_size(clip.bytes)),
            },
            first_line: 1,
            lines: spans.collect(),
            boards: board::find(&lines),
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

pub fn spans(line: &str, marks: impl IntoIterator<Item = Range<usize>>) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut add = |text: &str, is_marked: bool| match spans.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.is_marked == is_marked => last.text += text,
        _ => spans.push(Span {
            text: text.to_owned(),
            is_marked,
        }),
    };
    let mut done = 0;
    for mark in marks {
        add(&line[done..mark.start], false);
        done = mark.end;
        add(&line[mark], true);
    }
    add(&line[done..], false);
    spans
}
