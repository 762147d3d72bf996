//! The escaper of every template, as `askama.toml` says.

use std::fmt;

use askama::filters::{Escaper, Html};

use crate::text::escape;

/// Spells out controls and invisible characters as the terminal does, then escapes for HTML.
#[derive(Clone, Copy)]
pub struct Visible;

impl Escaper for Visible {
    fn write_escaped_str<W: fmt::Write>(&self, sink: W, text: &str) -> fmt::Result {
        match text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            true => Html.write_escaped_str(sink, text),
            false => Html.write_escaped_str(sink, &escape(text)),
        }
    }
}
