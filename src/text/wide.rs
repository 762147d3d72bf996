//! What `encoding_rs` and `chardetng` leave out: UTF-32, and recognising UTF-16 that has no BOM.

use std::io::{self, Write};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy)]
pub enum Wide {
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

impl Wide {
    pub(super) fn from_utf32_bom(head: &[u8]) -> Option<Self> {
        let mut both = [Self::Utf32Le, Self::Utf32Be].into_iter();
        both.find(|wide| wide.units(head).next() == Some(0xfeff))
    }

    /// The encoding of a text with no BOM, if just one makes sense of its NUL bytes.
    pub(super) fn guess(head: &[u8]) -> Option<Self> {
        memchr::memchr(0, head)?;
        // Plain text with a stray NUL, or with UTF-16 appended, would decode to nonsense.
        let is_plain = |byte: &u8| matches!(byte, 0 | 9..=13 | 0x1a | 0x20..);
        let may_be_utf8 = str::from_utf8(head).is_ok() && head.iter().all(is_plain);
        let fits = |wide: &Self| {
            let units: Vec<u32> = wide.units(head).collect();
            let ascii = units.iter().filter(|&&unit| unit < 0x80).count();
            let is_text = |&unit: &u32| matches!(unit, 9..=13 | 0x1a | 0x20..=0x10_ffff);
            let is_likely = match may_be_utf8 {
                true => ascii > 0 && ascii == units.len(),
                false => 2 * ascii > units.len() || units.contains(&10),
            };
            is_likely && units.iter().all(is_text)
        };
        let all = [Self::Utf16Le, Self::Utf16Be, Self::Utf32Le, Self::Utf32Be];
        match Vec::from_iter(all.into_iter().filter(fits))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub(super) fn as_utf16(self) -> Option<&'static Encoding> {
        match self {
            Self::Utf16Le => Some(UTF_16LE),
            Self::Utf16Be => Some(UTF_16BE),
            Self::Utf32Le | Self::Utf32Be => None,
        }
    }

    /// Writes chunks of UTF-32 as UTF-8, and says whether they were all valid.
    pub(super) fn write_utf32(
        self,
        chunks: impl Iterator<Item = io::Result<Vec<u8>>>,
        sink: &mut dyn Write,
    ) -> io::Result<bool> {
        for chunk in chunks {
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
        let width = if self.as_utf16().is_some() { 2 } else { 4 };
        let append = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        bytes.chunks_exact(width).map(move |unit| match self {
            Self::Utf16Le | Self::Utf32Le => unit.iter().rev().fold(0, append),
            Self::Utf16Be | Self::Utf32Be => unit.iter().fold(0, append),
        })
    }
}
