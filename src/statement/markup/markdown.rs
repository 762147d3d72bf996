//! Markdown becomes HTML, which it may also hold.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html::push_html};

use super::html::starts_with_tag;

pub fn to_html(text: &str) -> String {
    let text = &with_plain_formulas(text);
    // For each open emphasis: whether its marks are only stars, as in `2*n` or in a grid.
    let mut are_literal = Vec::new();
    let mut mark = |is_literal: Option<bool>, at: usize, length: usize| {
        are_literal.extend(is_literal);
        let is_literal = is_literal.or_else(|| are_literal.pop());
        let marks = text.get(at..at + length);
        Event::Text(
            marks
                .filter(|_| is_literal == Some(true))
                .unwrap_or("")
                .into(),
        )
    };
    let is_literal = |at: usize| {
        let inner = text[at..].chars().take(4).find(|c| !"*_".contains(*c));
        text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || ")}".contains(c))
            || inner.is_none_or(|c| ".#".contains(c))
    };
    let parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    let events = parser.into_offset_iter().map(|(event, at)| match event {
        Event::Start(Tag::Emphasis) => mark(Some(is_literal(at.start)), at.start, 1),
        Event::Start(Tag::Strong) => mark(Some(is_literal(at.start)), at.start, 2),
        Event::End(TagEnd::Emphasis) => mark(None, at.end - 1, 1),
        Event::End(TagEnd::Strong) => mark(None, at.end - 2, 2),
        Event::InlineMath(tex) | Event::DisplayMath(tex) => Event::Text(format!("${tex}$").into()),
        Event::InlineHtml(tag) if !starts_with_tag(&tag) => Event::Text(tag),
        Event::SoftBreak => Event::HardBreak,
        other => other,
    });
    let mut html = String::new();
    push_html(&mut html, events);
    html
}

/// Markdown would take the backslash of `\(` for an escape. Code blocks stay as they are.
fn with_plain_formulas(text: &str) -> String {
    let mut is_code = false;
    let lines = text.split_inclusive('\n').map(|line| {
        is_code ^= line.trim_start().starts_with("```");
        match is_code {
            true => line.to_owned(),
            false => [r"\(", r"\)", "$$$"]
                .iter()
                .fold(line.to_owned(), |line, mark| line.replace(mark, "$")),
        }
    });
    lines.collect()
}
