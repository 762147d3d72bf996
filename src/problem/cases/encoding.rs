//! Brings UTF-16, UTF-32 and UTF-8 with a BOM to plain UTF-8.

use std::io::{self, Write};

use encoding_rs::{DecoderResult, UTF_16BE, UTF_16LE};

use crate::blob::Blob;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

/// The mark of UTF-32LE starts like that of UTF-16LE, so it comes first.
const MARKS: [(&[u8], Encoding); 5] = [
    (b"\xef\xbb\xbf", Encoding::Utf8),
    (b"\xff\xfe\0\0", Encoding::Utf32Le),
    (b"\0\0\xfe\xff", Encoding::Utf32Be),
    (b"\xff\xfe", Encoding::Utf16Le),
    (b"\xfe\xff", Encoding::Utf16Be),
];

impl Encoding {
    /// The encoding that a BOM names, and the BOM's length.
    pub fn marked(head: &[u8]) -> Option<(Self, u64)> {
        let (mark, encoding) = MARKS.iter().find(|(mark, _)| head.starts_with(mark))?;
        Some((*encoding, mark.len() as u64))
    }

    /// The wide encoding of a text with no BOM, if just one makes sense of its NUL bytes.
    pub fn guessed(head: &[u8]) -> Option<Self> {
        memchr::memchr(0, head)?;
        // Plain text with a stray NUL, or with UTF-16 appended, would decode to nonsense.
        let is_plain = |byte: &u8| matches!(byte, 0 | 9..=13 | 0x1a | 0x20..);
        let may_be_utf8 = str::from_utf8(head).is_ok() && head.iter().all(is_plain);
        let fits = |encoding: &Self| {
            let units: Vec<u32> = encoding.units(head).collect();
            let ascii = units.iter().filter(|&&unit| unit < 0x80).count();
            let is_text = |&unit: &u32| matches!(unit, 9..=13 | 0x1a | 0x20..=0x10_ffff);
            let is_telling = match may_be_utf8 {
                true => ascii > 0 && ascii == units.len(),
                false => 2 * ascii > units.len() || units.contains(&10),
            };
            is_telling && units.iter().all(is_text)
        };
        let wide = [Self::Utf16Le, Self::Utf16Be, Self::Utf32Le, Self::Utf32Be];
        match Vec::from_iter(wide.into_iter().filter(fits))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The text from `start` on, as UTF-8. `None` if it is not in this encoding after all.
    pub fn decode(self, saved: &Blob, start: u64) -> io::Result<Option<Blob>> {
        // A line of plain text that was appended to UTF-16 would pass for Gurmukhi.
        if self == Self::Utf16Le && saved.slice(saved.len().saturating_sub(1), 1)? == b"\n" {
            return Ok(None);
        }
        let mut is_sound = true;
        let text = Blob::collect(|sink| {
            match self {
                Self::Utf8 => (saved.chunks_from(start)).try_for_each(|c| sink.write_all(&c?))?,
                Self::Utf16Le => is_sound = decode_utf16(UTF_16LE, saved, start, sink)?,
                Self::Utf16Be => is_sound = decode_utf16(UTF_16BE, saved, start, sink)?,
                Self::Utf32Le | Self::Utf32Be => {
                    is_sound = self.decode_utf32(saved, start, sink)?
                }
            }
            Ok(())
        })?;
        Ok(is_sound.then_some(text))
    }

    fn decode_utf32(self, saved: &Blob, start: u64, sink: &mut dyn Write) -> io::Result<bool> {
        for chunk in saved.chunks_from(start) {
            let chunk = chunk?;
            let text: Option<String> = self.units(&chunk).map(char::from_u32).collect();
            match text.filter(|_| chunk.len().is_multiple_of(4)) {
                Some(text) => sink.write_all(text.as_bytes())?,
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    fn units(self, bytes: &[u8]) -> impl Iterator<Item = u32> {
        let width = match self {
            Self::Utf8 => 1,
            Self::Utf16Le | Self::Utf16Be => 2,
            Self::Utf32Le | Self::Utf32Be => 4,
        };
        let append = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        bytes.chunks_exact(width).map(move |unit| match self {
            Self::Utf16Le | Self::Utf32Le => unit.iter().rev().fold(0, append),
            _ => unit.iter().fold(0, append),
        })
    }
}

fn decode_utf16(
    encoding: &'static encoding_rs::Encoding,
    saved: &Blob,
    start: u64,
    sink: &mut dyn Write,
) -> io::Result<bool> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    for chunk in saved.chunks_from(start).chain([Ok(Vec::new())]) {
        let chunk = chunk?;
        // Two bytes become at most three; the rest is room for a pair that a chunk's end split.
        let mut text = String::with_capacity(2 * chunk.len() + 16);
        let (result, _) =
            decoder.decode_to_string_without_replacement(&chunk, &mut text, chunk.is_empty());
        if result != DecoderResult::InputEmpty {
            return Ok(false);
        }
        sink.write_all(text.as_bytes())?;
    }
    Ok(true)
}
