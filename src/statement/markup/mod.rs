//! Tells a page's format, and turns it into blocks that are the same for every format.

mod formula;
mod html;
mod latex;
mod markdown;

use super::headings;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// With its level: 1 is the highest.
    Heading(u8, String),
    /// A paragraph, a list item, or one line of plain text, which may be blank.
    Line(String),
    /// Lines that the page shows exactly as they are.
    Code(String),
    /// The cells of one row of a table.
    Row(Vec<String>),
}

impl Block {
    pub fn text(&self) -> String {
        match self {
            Self::Heading(_, text) | Self::Line(text) => text.clone(),
            Self::Code(text) => format!("```\n{}\n```", text.trim_matches('\n').trim_end()),
            Self::Row(cells) => cells.join("\t").replace('\n', " "),
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Line(text) if text.trim().is_empty())
    }
}

/// With one kind of line end and one kind of space, and without the characters that do not show.
pub fn tidy(text: &str) -> String {
    let plain = |c| match c {
        '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => Some(' '),
        '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' => {
            None
        }
        _ => Some(c),
    };
    text.replace("\r\n", "\n")
        .chars()
        .filter_map(plain)
        .collect()
}

pub fn blocks(text: &str) -> Vec<Block> {
    let is_document = text.trim_start().starts_with('<') && html::has_blocks(text);
    if is_document && !has_markdown_heading(text) {
        html::blocks(text)
    } else if has_markdown_heading(text) || text.lines().any(|line| line.starts_with("```")) {
        html::blocks(&markdown::to_html(text))
    } else if latex::is_latex(text) {
        latex::blocks(text)
    } else if html::has_blocks(text) {
        html::blocks(text)
    } else {
        Vec::from_iter(text.lines().map(|line| Block::Line(html::inline(line))))
    }
}

/// A grid of `#` or `*` in a sample is no sign of Markdown, so the heading must be a known one.
fn has_markdown_heading(text: &str) -> bool {
    (text.lines()).any(|line| {
        (line.starts_with('#') || line.starts_with("**")) && headings::of_line(line).is_some()
    })
}

/// Writes every formula between single dollar signs.
pub fn with_dollars(text: &str) -> String {
    let marks = ["$$$$$$", "$$$", "$$", r"\(", r"\)", r"\[", r"\]"];
    (marks.iter()).fold(text.to_owned(), |text, mark| text.replace(mark, "$"))
}

pub fn single_spaced(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
