//! Small helpers for text that people wrote or will read.

mod decode;
mod shell;
mod wide;

pub use decode::{Encoding, decode, has_bom};
pub use shell::{shell_line, split_command};

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::sys::with_slashes;

/// Makes any bytes safe for a terminal, on one line: controls and bad UTF-8 become escapes.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' | '\r' | '\n' => shown.extend(character.escape_default()),
                c if c.is_ascii_control() => _ = write!(shown, "\\x{:02x}", c as u32),
                c if is_invisible(c) => shown.extend(c.escape_unicode()),
                c => shown.push(c),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Characters that steer a terminal, reorder text, or pass for a space or for nothing.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}'
                | '\u{2060}'..='\u{2069}' | '\u{feff}'
        )
}

/// Text of several lines with its bad UTF-8 escaped. Controls stay, for the report to escape.
pub fn lossless(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks
        .map(|chunk| chunk.valid().to_owned() + &escape(chunk.invalid()))
        .collect()
}

/// The path as the user would type it from the current folder.
pub fn show_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let shown = here.ancestors().take(4).enumerate().find_map(|(up, base)| {
        let rest = path.strip_prefix(base).ok()?;
        let is_near = up == 0 || base.components().count() > 2;
        is_near.then(|| PathBuf::from("../".repeat(up)).join(rest))
    });
    match with_slashes(shown.as_deref().unwrap_or(path)) {
        text if text.is_empty() => ".".to_owned(),
        text if text.len() > 1 => text.trim_end_matches('/').to_owned(),
        text => text,
    }
}

/// Its first `most` characters, with an ellipsis if there are more.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "1 case", "1,200 cases".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    let ending = if number == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(number))
}

/// "1,200".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "a, b, c and 4 more".
pub fn list<S: AsRef<str>>(items: &[S], most: usize) -> String {
    let mut words: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    let more = format!("{} more", grouped((items.len() - words.len()) as u64));
    if items.len() > most {
        words.push(&more);
    }
    match words.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// "a, b or c".
pub fn either(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Advice for a name that is not among `known`: the nearest one, or else the choices.
pub fn suggest<S: AsRef<str>>(typed: &str, known: &[S]) -> String {
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    let nearest = known
        .iter()
        .map(|name| (likeness(name.as_ref()), name.as_ref()))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness > 0.8 => format!("did you mean `{name}`?"),
        Some(_) => format!("choose from {}", list(known, 16)),
        None => "there is none to choose from".to_owned(),
    }
}

/// A known name that one slip of the keys would turn into `typed`. Series such as `p1`, `p2` and
/// `abc-a`, `abc-b` are no slips.
pub fn near_miss<'a>(typed: &str, mut known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let is_series = |name: &str| {
        let stems = [name, typed].map(|it| it.char_indices().last().map(|(at, _)| &it[..at]));
        stems[0] == stems[1] || !typed.contains(char::is_alphabetic)
    };
    known.find(|name| strsim::damerau_levenshtein(typed, name) == 1 && !is_series(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn lists_and_counts_read_as_english() {
        assert_eq!(list(&["a", "b", "c"], 3), "a, b and c");
        assert_eq!(list(&["a", "b", "c"], 1), "a and 2 more");
        assert_eq!(count(1_002_003, "input"), "1,002,003 inputs");
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn escaped_text_holds_no_control(bytes: Vec<u8>) {
            prop_assert!(!escape(bytes).chars().any(char::is_control));
        }
    }
}
