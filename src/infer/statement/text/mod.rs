//! Turns pasted text into sentences and format blocks, in one plain notation.

mod copies;
mod notation;
mod sentences;
mod tokens;

pub use sentences::Part;
pub use tokens::{Name, Token, TokenKind, tokens};

pub fn parts(pasted: &str) -> Vec<Part> {
    let text = copies::rejoin_scripts(&notation::line_ends(pasted));
    sentences::split(&copies::drop_repeats(&notation::plain(&text)))
}

/// Patterns, each with its replacement, to be applied in order.
struct Rewrites(Vec<(regex_lite::Regex, &'static str)>);

impl Rewrites {
    fn new(table: &[(&str, &'static str)]) -> Self {
        let compile = |&(from, to)| (regex_lite::Regex::new(from).expect("a fixed pattern"), to);
        Self(table.iter().map(compile).collect())
    }

    fn apply(&self, text: &str) -> String {
        (self.0.iter()).fold(text.to_owned(), |text, (from, to)| {
            from.replace_all(&text, *to).into_owned()
        })
    }
}
