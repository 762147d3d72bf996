//! The one place where bytes in any encoding become text.

use std::borrow::Cow;
use std::io::{self, Write};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, UTF_8, UTF_16LE};

use super::wide::Wide;

/// Decodes a source or settings file: by its BOM, else as UTF-8, else by its likeliest encoding.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A word or two is too little to detect by; CP949 is the likeliest among contestants.
    let encoding = detector.guess(Some(b"kr"), Utf8Detection::Allow);
    encoding.decode(bytes).0
}

/// Whether `decode` finds a BOM.
pub fn has_bom(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some()
}

/// The encoding of a case. Unlike a source, a case may be too large for memory, and none of its
/// bytes may be replaced.
#[derive(Clone, Copy)]
pub enum Encoding {
    Standard(&'static encoding_rs::Encoding),
    Utf32(Wide),
}

impl Encoding {
    /// The encoding that a BOM names, and the BOM's length.
    pub fn from_bom(head: &[u8]) -> Option<(Self, usize)> {
        // The BOM of UTF-32LE starts like that of UTF-16LE, so it is looked for first.
        match Wide::from_utf32_bom(head) {
            Some(wide) => Some((Self::Utf32(wide), 4)),
            None => encoding_rs::Encoding::for_bom(head).map(|(it, bom)| (Self::Standard(it), bom)),
        }
    }

    /// The encoding of UTF-16 or UTF-32 that has no BOM.
    pub fn without_bom(head: &[u8]) -> Option<Self> {
        Wide::guess(head).map(|wide| wide.as_utf16().map_or(Self::Utf32(wide), Self::Standard))
    }

    /// Writes the chunks as UTF-8, and says whether they were all valid in this encoding.
    pub fn write_utf8(
        self,
        chunks: impl Iterator<Item = io::Result<Vec<u8>>>,
        sink: &mut dyn Write,
    ) -> io::Result<bool> {
        let encoding = match self {
            Self::Standard(encoding) => encoding,
            Self::Utf32(wide) => return wide.write_utf32(chunks, sink),
        };
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let mut last_byte = None;
        for chunk in chunks.chain([Ok(Vec::new())]) {
            let chunk = chunk?;
            if encoding == UTF_8 {
                sink.write_all(&chunk)?;
                continue;
            }
            let room = decoder.max_utf8_buffer_length_without_replacement(chunk.len());
            let mut text = String::with_capacity(room.unwrap_or_default());
            let (result, _) =
                decoder.decode_to_string_without_replacement(&chunk, &mut text, chunk.is_empty());
            if result != DecoderResult::InputEmpty {
                return Ok(false);
            }
            sink.write_all(text.as_bytes())?;
            last_byte = chunk.last().copied().or(last_byte);
        }
        // A line of plain text that was appended to UTF-16LE is valid there, as Gurmukhi letters.
        Ok(encoding != UTF_16LE || last_byte != Some(b'\n'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        assert_eq!(decode("é = '안녕'".as_bytes()), "é = '안녕'");
        assert_eq!(decode(b"\xef\xbb\xbfa = 1"), "a = 1");
        assert_eq!(decode(b"\xff\xfea\0=\0"), "a=");
        assert_eq!(decode(b"print(\"\xbe\xc8\xb3\xe7\")"), "print(\"안녕\")");
    }
}
