//! Splits a text into tokens, in bounded memory.

use std::io::{self, BufRead, BufReader};

use crate::blob::{Blob, Reader};
use crate::problem::{Compare, Rule};

/// A longer token comes in pieces. Both texts are cut alike, so equal pieces mean equal tokens.
const LONGEST_PIECE: usize = 4096;

/// Which whitespace matters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Free,
    /// None does, but VT and FF are not whitespace, and a leading BOM is.
    Testlib,
    /// What lies before a token on its own line.
    WithinLines,
    Exact,
}

/// Lines and columns count from 1; a column is a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
}

impl Position {
    const START: Self = Self {
        offset: 0,
        line: 1,
        column: 1,
    };

    pub fn width(text: &[u8]) -> u64 {
        text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64
    }

    /// The place after `text`, which has no line break.
    pub fn after(self, text: &[u8]) -> Self {
        Self {
            offset: self.offset + text.len() as u64,
            line: self.line,
            column: self.column + Self::width(text),
        }
    }
}

/// A cursor on the current token.
pub struct Tokens<'a> {
    reader: BufReader<Reader<'a>>,
    spacing: Spacing,
    /// Empty at the end of the text.
    pub text: Vec<u8>,
    /// The whitespace before it that matters; a long run is folded into its hash.
    pub gap: Vec<u8>,
    /// This piece goes on from the previous one.
    pub is_continued: bool,
    pub start: Position,
    /// Where the previous token ended.
    pub gap_start: Position,
}

impl Spacing {
    pub fn of(rule: &Rule) -> Self {
        match rule.compare {
            _ if rule.testlib_checker().is_some() => Self::Testlib,
            Compare::Lines => Self::WithinLines,
            Compare::Exact => Self::Exact,
            Compare::Tokens | Compare::AnyOrder | Compare::AnyTokenOrder => Self::Free,
        }
    }

    pub fn is_free(self) -> bool {
        matches!(self, Self::Free | Self::Testlib)
    }

    fn parts_tokens(self, byte: u8) -> bool {
        is_space(byte) && (self != Self::Testlib || is_blank(byte))
    }
}

/// A reader, and the place where it starts.
pub fn reader_past_bom(text: &Blob) -> (BufReader<Reader<'_>>, Position) {
    const BOM: &[u8] = "\u{feff}".as_bytes();
    let (mut reader, mut start) = (text.reader(), Position::START);
    // A failure to read comes again with the first token.
    if reader.fill_buf().is_ok_and(|bytes| bytes.starts_with(BOM)) {
        reader.consume(BOM.len());
        start.offset = BOM.len() as u64;
    }
    (reader, start)
}

/// Whitespace, to testlib.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a Blob, spacing: Spacing) -> Self {
        let (reader, start) = match spacing {
            Spacing::Testlib => reader_past_bom(text),
            _ => (text.reader(), Position::START),
        };
        Self {
            reader,
            spacing,
            text: Vec::new(),
            gap: Vec::new(),
            is_continued: false,
            start,
            gap_start: start,
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether the token is all here, and not a piece of a longer one.
    pub fn is_whole(&self) -> bool {
        !self.is_continued && self.text.len() < LONGEST_PIECE
    }

    pub fn advance(&mut self) -> io::Result<()> {
        self.start = self.start.after(&self.text);
        self.gap_start = self.start;
        self.skip_gap()?;
        let touches_previous = self.start == self.gap_start && !self.text.is_empty();
        self.text.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            let room = &buffer[..buffer.len().min(LONGEST_PIECE - self.text.len())];
            let length = room
                .iter()
                .take_while(|&&byte| !self.spacing.parts_tokens(byte))
                .count();
            let is_done = length == 0 || length < buffer.len();
            self.text.extend_from_slice(&room[..length]);
            self.reader.consume(length);
            if is_done {
                self.is_continued = touches_previous && !self.text.is_empty();
                return Ok(());
            }
        }
    }

    fn skip_gap(&mut self) -> io::Result<()> {
        self.gap.clear();
        let mut previous = 0;
        let is_gap = |byte: &&u8| self.spacing.parts_tokens(**byte);
        while let Some(&byte) = self.reader.fill_buf()?.first().filter(is_gap) {
            self.reader.consume(1);
            self.start.offset += 1;
            self.start.column += 1;
            let ends_line = byte == b'\n' || byte == b'\r';
            if ends_line {
                self.start.line += u64::from([previous, byte] != *b"\r\n");
                self.start.column = 1;
            }
            previous = byte;
            match self.spacing {
                Spacing::Free | Spacing::Testlib => {}
                Spacing::WithinLines if ends_line => self.gap.clear(),
                _ => self.gap.push(byte),
            }
            if self.gap.len() == LONGEST_PIECE {
                self.gap = blake3::hash(&self.gap).as_bytes().to_vec();
            }
        }
        Ok(())
    }
}
