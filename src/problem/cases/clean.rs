//! Undoes what editors, shells and web pages do to a text, in bounded memory.

use std::io::{self, Read, Write};
use std::path::Path;

use super::remarks::Remark;
use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::text::{Encoding, show_path};

/// How much of each end is read to tell what kind of file it is.
const END_BYTES: usize = 4096;
const CTRL_Z: u8 = 0x1a;
/// A no-break space in Latin-1 and in the Windows code pages of Europe.
const LATIN_SPACE: u8 = 0xa0;

const AS_TEXT: &str = "save it as plain text";
/// Files that get a case's name by mistake: how each starts, what it is, and the fix.
const NOT_TEXT: [(&[u8], &str, &str); 8] = [
    (b"{\\rtf1", "a rich text (RTF) document", AS_TEXT),
    (
        b"PK\x03\x04",
        "a Word document, a spreadsheet or a zip",
        AS_TEXT,
    ),
    (
        b"\xd0\xcf\x11\xe0",
        "a Word document or a spreadsheet",
        AS_TEXT,
    ),
    (b"%PDF-1.", "a PDF document", AS_TEXT),
    (b"bplist00", "a web archive", AS_TEXT),
    (b"\x1f\x8b\x08", "a gzip file", "unpack it"),
    (b"\x7fELF", "a compiled program", "move it, or rename it"),
    (
        b"version https://git-lfs.github.com/",
        "a Git LFS pointer",
        "fetch the real file with `git lfs pull`",
    ),
];

type Replacer = fn(&[u8]) -> Vec<u8>;

pub struct Cleaned {
    /// The saved bytes themselves, not a copy, if they were clean.
    pub text: Blob,
    /// The text before anything that might have been meant was changed, if anything was.
    pub literal: Option<Blob>,
    pub(super) remark: Option<Remark>,
}

/// `path` is only for messages.
pub fn clean(saved: &Blob, path: &Path) -> Result<Cleaned> {
    let head = saved.slice(0, END_BYTES).or_cannot("read", path)?;
    if let Some((_, what, fix)) = NOT_TEXT.iter().find(|(start, ..)| head.starts_with(start)) {
        let error = Error::new(format!("{} is {what}, not plain text", show_path(path)));
        return Err(error.help(*fix));
    }
    let decode =
        |encoding: Encoding, start| to_utf8(saved, encoding, start).or_cannot("read", path);
    let tidy = |text: &Blob| tidy(text).or_cannot("read", path);
    if let Some((encoding, start)) = Encoding::from_bom(&head) {
        return tidy(&decode(encoding, start)?.ok_or_else(|| {
            let why = "starts as UTF-16 or UTF-32, but is cut short or goes on in another encoding";
            Error::new(format!("{} {why}", show_path(path))).help("save it again, as UTF-8")
        })?);
    }
    if let Some(encoding) = Encoding::without_bom(&head)
        && let Some(text) = decode(encoding, 0)?
    {
        return tidy(&text);
    }
    tidy(saved)
}

/// The text from `start` on, as UTF-8. `None` if it is not in this encoding after all.
fn to_utf8(saved: &Blob, encoding: Encoding, start: usize) -> io::Result<Option<Blob>> {
    let mut is_valid = true;
    let text = Blob::collect(|sink| {
        is_valid = encoding.write_utf8(saved.chunks_from(start as u64), sink)?;
        Ok(())
    })?;
    Ok(is_valid.then_some(text))
}

fn tidy(text: &Blob) -> io::Result<Cleaned> {
    let found = Findings::of(text)?;
    let mut cleaned = Cleaned {
        text: text.clone(),
        literal: None,
        remark: None,
    };
    if found.has_nul || (found.is_not_utf8 && found.has_control) {
        cleaned.remark = Some(Remark::Binary);
        return Ok(cleaned);
    }
    // In other encodings, the bytes of a no-break space may be part of a letter.
    let replace: Option<Replacer> = match found.is_not_utf8 {
        false => found.has_stray.then_some(without_strays),
        true => (!found.has_letter).then_some(without_latin_spaces),
    };
    cleaned.remark = match found.is_not_utf8 {
        false => found.has_lookalike.then_some(Remark::Lookalike),
        true => found.has_letter.then_some(Remark::NotUtf8),
    };
    let end = end_before_ctrl_z(text)?;
    cleaned.literal = (replace.is_some() || end < text.len()).then(|| text.clone());
    if found.has_cr || cleaned.literal.is_some() {
        cleaned.text = Blob::collect(|sink| {
            let mut lines = LineEnds { sink, returns: 0 };
            for_each_piece(text, end, |piece| match replace {
                Some(replace) => lines.write(&replace(piece)),
                None => lines.write(piece),
            })?;
            lines.flush()
        })?;
    }
    Ok(cleaned)
}

#[derive(Default)]
struct Findings {
    has_cr: bool,
    has_nul: bool,
    is_not_utf8: bool,
    has_control: bool,
    /// A byte beyond ASCII, other than `LATIN_SPACE`.
    has_letter: bool,
    has_stray: bool,
    has_lookalike: bool,
}

impl Findings {
    fn of(text: &Blob) -> io::Result<Self> {
        let mut found = Self::default();
        for_each_piece(text, text.len(), |piece| {
            found.include(piece);
            Ok(())
        })?;
        Ok(found)
    }

    fn include(&mut self, piece: &[u8]) {
        if memchr::memchr2(b'\r', 0, piece).is_some() {
            self.has_cr = self.has_cr || memchr::memchr(b'\r', piece).is_some();
            self.has_nul = self.has_nul || memchr::memchr(0, piece).is_some();
        }
        if piece.is_ascii() {
            return;
        }
        self.has_letter |= piece.iter().any(|&b| !b.is_ascii() && b != LATIN_SPACE);
        let Ok(text) = str::from_utf8(piece) else {
            self.is_not_utf8 = true;
            self.has_control |= piece.iter().any(|byte| matches!(byte, 1..=8 | 14..=25));
            return;
        };
        for character in text.chars() {
            self.has_stray |= replacement(character).is_some();
            self.has_lookalike |= is_lookalike(character);
        }
    }
}

/// What a character that came with a paste stands for. Joiners stay: words and emoji need them.
fn replacement(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' => Some(" "),
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some("\n"),
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => Some(""),
        '\u{2060}' | '\u{feff}' => Some(""),
        _ => None,
    }
}

/// Dashes, digits and a space that a reader takes for ASCII. They can be seen, so may be meant.
fn is_lookalike(character: char) -> bool {
    matches!(
        character,
        '\u{2010}'..='\u{2013}' | '\u{2212}' | '\u{3000}' | '\u{ff0d}' | '\u{ff10}'..='\u{ff19}'
    )
}

fn without_strays(piece: &[u8]) -> Vec<u8> {
    let mut text = String::with_capacity(piece.len());
    for character in String::from_utf8_lossy(piece).chars() {
        match replacement(character) {
            Some(plain) => text.push_str(plain),
            None => text.push(character),
        }
    }
    text.into_bytes()
}

fn without_latin_spaces(piece: &[u8]) -> Vec<u8> {
    let plain = |&byte| if byte == LATIN_SPACE { b' ' } else { byte };
    piece.iter().map(plain).collect()
}

/// DOS tools, such as `copy a+b`, end a file with Ctrl-Z.
fn end_before_ctrl_z(text: &Blob) -> io::Result<u64> {
    let tail = text.slice(text.len().saturating_sub(END_BYTES as u64), END_BYTES)?;
    let padding = (tail.iter().rev()).take_while(|&&byte| matches!(byte, CTRL_Z | b'\r' | b'\n'));
    let marks = padding.zip(1..).filter(|(byte, _)| **byte == CTRL_Z);
    Ok(text.len() - marks.last().map_or(0, |(_, from_end)| from_end))
}

/// Visits the text up to `end` in pieces that split no UTF-8 character.
fn for_each_piece(
    text: &Blob,
    end: u64,
    mut visit: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    const PIECE: u64 = 64 << 10;
    let mut offset = 0;
    while offset < end {
        let mut piece = text.slice(offset, PIECE.min(end - offset) as usize)?;
        if offset + PIECE < end {
            let lead = (piece.iter().rev().take(3)).position(|&byte| byte >= 0xc0);
            piece.truncate(piece.len() - lead.map_or(0, |from_end| from_end + 1));
        }
        visit(&piece)?;
        offset += piece.len() as u64;
    }
    Ok(())
}

/// Makes every line end LF. CR CR LF, from converting a text twice, is one line end.
struct LineEnds<'a> {
    sink: &'a mut dyn Write,
    /// The CRs just read, whose meaning depends on the next byte.
    returns: u64,
}

impl LineEnds<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<()> {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', piece).chain([piece.len()]) {
            if start < end {
                match piece[start] {
                    b'\n' => self.returns = 0,
                    _ => self.flush()?,
                }
                self.sink.write_all(&piece[start..end])?;
            }
            self.returns += u64::from(end < piece.len());
            start = end + 1;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        match std::mem::take(&mut self.returns) {
            0 => Ok(()),
            1 => self.sink.write_all(b"\n"),
            many => io::copy(&mut io::repeat(b'\n').take(many), self.sink).map(drop),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;

    fn cleaned(saved: &[u8]) -> Result<Vec<u8>> {
        let text = clean(&saved.to_vec().into(), "x.in".as_ref())?.text;
        Ok(text.slice(0, usize::MAX).unwrap())
    }

    fn encoded(text: &str, encoding: usize) -> Vec<u8> {
        let wide = || text.chars().map(u32::from);
        match encoding {
            0 => text.into(),
            1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            2 => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            3 => wide().flat_map(u32::to_le_bytes).collect(),
            _ => wide().flat_map(u32::to_be_bytes).collect(),
        }
    }

    #[test]
    fn a_large_clean_file_is_not_copied() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all("1 가\n".repeat(100_000).as_bytes()).unwrap();
        let file = Arc::new(file);
        let text = clean(&Blob::from_file(&file).unwrap(), "x.in".as_ref());
        let text = text.unwrap().text;
        assert!(matches!(text, Blob::File { file: same, .. } if Arc::ptr_eq(&same, &file)));
    }

    #[test]
    fn nothing_is_lost_where_pieces_meet() {
        // Shifting the text puts each of its bytes on a seam once.
        for (shift, encoding) in (0..13).flat_map(|shift| [(shift, 0), (shift, 1)]) {
            let lead = "x".repeat((64 << 10) - shift);
            let saved = encoded(&format!("\u{feff}{lead}😀\u{a0}\r\r\n\r가\r"), encoding);
            let wanted = format!("{lead}😀 \n\n가\n");
            assert!(cleaned(&saved).unwrap() == wanted.as_bytes(), "{shift}");
        }
    }

    #[test]
    fn bytes_that_are_not_plainly_something_else_stay() {
        let kept: [&[u8]; 5] = [
            b"12 345\0\n",
            b"\x01\xff\r\n\xa0",
            b"\xc2\xa0\xbe\xc8\n",
            b"a\x1ab\n",
            "👩\u{200d}💻\n".as_bytes(),
        ];
        for saved in kept {
            assert_eq!(cleaned(saved).unwrap(), saved);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn any_way_of_saving_a_text_gives_it_back(
            text in "[0-9]{2} [0-9]{2}\n([a-z0-9 .#\t]{0,6}[가é😀]?\n){0,5}",
            line_end in prop::sample::select(&["\n", "\r\n", "\r", "\r\r\n", "\u{2028}"][..]),
            space in prop::sample::select(&[" ", "\u{a0}", "\u{202f}", " \u{200b}"][..]),
            mark in prop::sample::select(&["", "\u{feff}"][..]),
            tail in prop::sample::select(&["", "\x1a", "\x1a\r\n"][..]),
            encoding in 0..5usize,
        ) {
            // With no BOM, punctuation can read as ASCII in UTF-16, which is then left alone.
            let is_wide = line_end == "\u{2028}" || space.len() > 2;
            let mark = if is_wide && encoding > 0 { "\u{feff}" } else { mark };
            let body = text.replace('\n', line_end).replace(' ', space);
            let saved = encoded(&format!("{mark}{body}{tail}"), encoding);
            prop_assert_eq!(cleaned(&saved).unwrap(), text.as_bytes());
        }

        #[test]
        fn any_bytes_keep_their_digits_in_order(
            saved in prop::collection::vec(
                prop::sample::select(&b"012 \r\n\x1a\xa0\xc2\xe2\x80\x8b\xef\xbb\xbf"[..]),
                0..24,
            ),
        ) {
            let digits = |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(u8::is_ascii_digit));
            let text = cleaned(&saved).unwrap();
            prop_assert_eq!(digits(&text), digits(&saved));
            prop_assert!(!text.contains(&b'\r'));
        }
    }
}
