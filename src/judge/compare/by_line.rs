//! Compares two texts line by line, as testlib's `lcmp` and `fcmp` read them.

use std::io::{self, BufRead, BufReader};

use super::tokens::{Position, is_blank, is_space, reader_past_bom};
use super::{Comparison, located, quoted};
use crate::blob::{Blob, Reader};
use crate::problem::Shape;

pub fn compare(shape: Shape, expected: &Blob, actual: &Blob) -> io::Result<Comparison> {
    let (mut wanted, mut got) = (Lines::new(expected, shape), Lines::new(actual, shape));
    let different = |what: String, wanted: &Lines, got: &Lines| {
        Ok(Comparison::Different(located(&what, wanted.at, got.at)))
    };
    while !wanted.has_only_a_line_end()? {
        loop {
            let (ours, theirs) = (wanted.next_that_counts()?, got.next_that_counts()?);
            if ours != theirs {
                let found = match got.next == got.line_start && got.peek()?.is_none() {
                    true => "but the output ends".to_owned(),
                    false => format!("found {}", got.excerpt()?),
                };
                let what = format!("expected the line {}, {found}", wanted.excerpt()?);
                return different(what, &wanted, &got);
            }
            if ours.is_none() {
                break;
            }
        }
        wanted.end_line()?;
        got.end_line()?;
    }
    while let Some(byte) = got.take()? {
        if !is_blank(byte) {
            let what = format!("expected the output to end, found {}", got.excerpt()?);
            return different(what, &wanted, &got);
        }
    }
    Ok(Comparison::Same { note: None })
}

struct Lines<'a> {
    text: &'a Blob,
    reader: BufReader<Reader<'a>>,
    /// Spaces only part the tokens of a line.
    is_loose: bool,
    /// The first byte of a token, whose gap has been given as one space.
    held: Option<u8>,
    has_token: bool,
    line_start: Position,
    /// Of the byte last taken, or of the line's end once that is met.
    at: Position,
    next: Position,
}

impl<'a> Lines<'a> {
    fn new(text: &'a Blob, shape: Shape) -> Self {
        let (reader, start) = reader_past_bom(text);
        Self {
            text,
            reader,
            is_loose: shape == Shape::LinesOfTokens,
            held: None,
            has_token: false,
            line_start: start,
            at: start,
            next: start,
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    fn take(&mut self) -> io::Result<Option<u8>> {
        self.at = self.next;
        let Some(byte) = self.peek()? else {
            return Ok(None);
        };
        self.reader.consume(1);
        self.next = self.next.after(&[byte]);
        if byte == b'\n' {
            (self.next.line, self.next.column) = (self.next.line + 1, 1);
            self.line_start = self.next;
        }
        Ok(Some(byte))
    }

    /// An answer's last line is not compared if it is empty.
    fn has_only_a_line_end(&self) -> io::Result<bool> {
        Ok(self.text.len() - self.next.offset <= 2
            && matches!(
                &self.text.slice(self.next.offset, 2)?[..],
                b"" | b"\n" | b"\r\n"
            ))
    }

    /// testlib drops a CR, and takes the byte after it as it is: at the very end, a 255.
    fn next_in_line(&mut self) -> io::Result<Option<u8>> {
        self.at = self.next;
        let follows_cr = self.peek()? == Some(b'\r') && self.take()?.is_some();
        match self.peek()? {
            Some(b'\n') => Ok(None),
            None => Ok(follows_cr.then_some(u8::MAX)),
            Some(_) => self.take(),
        }
    }

    fn next_that_counts(&mut self) -> io::Result<Option<u8>> {
        if let Some(byte) = self.held.take() {
            return Ok(Some(byte));
        }
        let mut follows_gap = false;
        while let Some(byte) = self.next_in_line()? {
            if self.is_loose && is_space(byte) {
                follows_gap = self.has_token;
                continue;
            }
            self.has_token = true;
            self.held = follows_gap.then_some(byte);
            return Ok(Some(if follows_gap { b' ' } else { byte }));
        }
        Ok(None)
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.has_token = false;
        self.take().map(drop)
    }

    /// The current line, around the place reached.
    fn excerpt(&self) -> io::Result<String> {
        const AROUND: u64 = 64;
        let start = (self.at.offset.saturating_sub(AROUND)).max(self.line_start.offset);
        let bytes = self.text.slice(start, 2 * AROUND as usize)?;
        let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or(&[]);
        Ok(quoted(line, self.at.offset.saturating_sub(start) as usize))
    }
}
