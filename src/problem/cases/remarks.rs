//! Oddities in a case's file that are too uncertain to correct without a warning.

use std::collections::BTreeMap;
use std::io;

use super::Case;
use crate::blob::Blob;
use crate::sync::lock;
use crate::text::{list, show_path};

/// A longer file was not pasted from a page.
const LARGEST_PASTED: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remark {
    Binary,
    NotUtf8,
    Lookalike,
    BlankRows,
    /// Blank rows that the problem's format may well call for.
    PerhapsBlankRows,
    /// An input lost characters that might have been meant.
    Altered,
}

impl Remark {
    fn is_doubtful(self) -> bool {
        matches!(self, Self::PerhapsBlankRows | Self::Altered)
    }

    fn about(self, files: &str) -> String {
        match self {
            Self::Binary => format!(
                "NUL or control bytes in {files} were left as they are; `>>` in PowerShell mixes encodings so. Save text as UTF-8, or set compare = \"exact\""
            ),
            Self::NotUtf8 => format!(
                "the text of {files} is not UTF-8, and was left in its encoding; save it as UTF-8, or set compare = \"exact\""
            ),
            Self::Lookalike => format!(
                "a dash, digit or space in {files} only looks like ASCII, as when pasted from a PDF; type it again unless it is meant"
            ),
            Self::BlankRows | Self::PerhapsBlankRows => format!(
                "a blank line follows every row of {files}, as when a sample is pasted from a web page; delete them unless the statement has them"
            ),
            Self::Altered => format!(
                "no-break spaces or invisible characters were cleaned out of {files}; if they are meant, set compare = \"exact\""
            ),
        }
    }
}

/// Warnings about the files that have been read. Oddities that are often harmless are reported only
/// for the cases whose index `went_wrong` accepts.
pub fn remarks_on(cases: &[Case], went_wrong: impl Fn(usize) -> bool) -> Vec<String> {
    let mut files: BTreeMap<Remark, Vec<String>> = BTreeMap::new();
    for (index, case) in cases.iter().enumerate() {
        let remarks = lock(&case.remarks);
        let is_told = |remark: Remark| !remark.is_doubtful() || went_wrong(index);
        for (remark, file) in remarks.iter().filter(|(remark, _)| is_told(*remark)) {
            let kind = match remark {
                Remark::PerhapsBlankRows => Remark::BlankRows,
                other => *other,
            };
            files.entry(kind).or_default().push(show_path(file));
        }
    }
    (files.into_iter())
        .map(|(remark, files)| remark.about(&list(&files, 5)))
        .collect()
}

/// Whether rows and blank lines take turns throughout a cleaned text.
pub(super) fn blank_rows(text: &Blob) -> io::Result<Option<Remark>> {
    if text.len() > LARGEST_PASTED {
        return Ok(None);
    }
    let bytes = text.slice(0, LARGEST_PASTED as usize)?;
    let lines = (bytes.trim_ascii().split(|&byte| byte == b'\n')).map(<[u8]>::trim_ascii);
    if !(lines.clone().enumerate()).all(|(index, line)| line.is_empty() == (index % 2 == 1)) {
        return Ok(None);
    }
    let rows: Vec<&[u8]> = lines.step_by(2).collect();
    let ending = &bytes[bytes.trim_ascii_end().len()..];
    let ends_blank = memchr::memchr_iter(b'\n', ending).count() > 1;
    // A count and then that many tests, or two paragraphs, are formats in their own right.
    let may_be_meant =
        |first: &[u8], rest: usize| rest == 1 || first == rest.to_string().as_bytes();
    Ok(match rows[..] {
        [] | [_] => None,
        [first, ref rest @ ..] if !ends_blank && may_be_meant(first, rest.len()) => {
            Some(Remark::PerhapsBlankRows)
        }
        _ => Some(Remark::BlankRows),
    })
}
