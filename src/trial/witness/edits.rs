//! Changes to an input's text that show how much of it a program reads.

use crate::blob::Blob;

/// How many lines are added.
const MORE_LINES: usize = 8;

pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    (text.split(u8::is_ascii_whitespace)).filter(|token| !token.is_empty())
}

fn last_line_start(text: &[u8]) -> usize {
    let text = text.trim_ascii_end();
    (text.iter().rposition(|&byte| byte == b'\n')).map_or(0, |at| at + 1)
}

/// The input with copies of its last line after it, and with lines of small numbers after it.
pub(super) fn with_more_lines(text: &[u8]) -> [Blob; 2] {
    let last = text[last_line_start(text)..].trim_ascii_end();
    [last, b"2 1 3 97 1 2"].map(|line| {
        let end: &[u8] = if text.ends_with(b"\n") { b"" } else { b"\n" };
        let more = [line, b"\n"].concat().repeat(MORE_LINES);
        [text, end, &more].concat().into()
    })
}

/// `None` if it has only one line.
pub(super) fn without_last_line(text: &[u8]) -> Option<Blob> {
    let start = last_line_start(text);
    (start > 0).then(|| text[..start].to_vec().into())
}

/// Whether even a brute force should take no longer on `text` than on `sample`. The first line
/// tends to hold the sizes, so each of its tokens is compared with its own counterpart.
pub(super) fn is_no_larger(text: &[u8], sample: &[u8]) -> bool {
    let size = |token: &[u8]| {
        let number = str::from_utf8(token).ok().and_then(|it| it.parse().ok());
        number.map_or(token.len() as f64, f64::abs)
    };
    let first_line = |text: &[u8]| {
        let line = text.split(|&byte| byte == b'\n').next();
        Vec::from_iter(tokens(line.unwrap_or_default()).map(size))
    };
    let largest = |text| tokens(text).map(size).fold(0.0, f64::max);
    tokens(text).count() <= tokens(sample).count()
        && largest(text) <= largest(sample)
        && (first_line(text).iter().zip(first_line(sample))).all(|(own, other)| *own <= other)
}
