//! A case that is about to be saved. Its texts are cleaned like case files, and end with a newline.

use std::io;

use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::problem::{Case, Content, remarks_on};
use crate::units::{MB, show_size};

const LARGEST: u64 = 64 * MB;
pub(super) const INPUT_LABEL: &str = "the input";
const ANSWER_LABEL: &str = "the answer";
const ALTERED_ANSWER: &str = "no-break spaces or invisible characters were cleaned out of the \
    answer; if they are meant, put them back in its .out file";

pub struct Draft {
    pub(super) input: Blob,
    pub(super) answer: Option<Blob>,
    pub(super) warnings: Vec<String>,
}

impl Draft {
    /// With `is_exact`, every byte is kept.
    pub fn new(input: Blob, answer: Option<Blob>, is_exact: bool) -> Result<Self> {
        let draft = Self::cleaned(input, answer, is_exact)?;
        if draft.input.is_blank().map_err(Error::machine)? {
            return Err(Error::new("the input is empty")
                .help("paste it at the prompt, pipe it in, or name a file with --input"));
        }
        Ok(draft)
    }

    /// The input may be empty, as a judge's sample can be.
    pub(super) fn cleaned(input: Blob, answer: Option<Blob>, is_exact: bool) -> Result<Self> {
        let answer = answer.map(|text| held(ANSWER_LABEL, text)).transpose()?;
        let mut case = Case::new("", held(INPUT_LABEL, input)?, answer);
        case.is_exact = is_exact;
        let ended = |text: Blob| match is_exact {
            true => Ok(text),
            false => with_final_newline(text).map_err(Error::machine),
        };
        let (input, answer) = (case.read_input()?, case.read_answer()?);
        let is_altered = answer.as_ref().is_some_and(|it| it.literal.is_some());
        let mut warnings = remarks_on(&[case], |_| true);
        warnings.extend(is_altered.then(|| ALTERED_ANSWER.to_owned()));
        Ok(Self {
            input: ended(input)?,
            answer: answer.map(|answer| ended(answer.text)).transpose()?,
            warnings,
        })
    }

    /// From an input, a line that is `separator`, and an answer.
    pub fn split(both: Blob, separator: &str, is_exact: bool) -> Result<Self> {
        let whole = Self::new(both, None, is_exact)?;
        let bytes = whole.input.slice(0, usize::MAX).map_err(Error::machine)?;
        let lines = || bytes.split_inclusive(|&byte| byte == b'\n');
        let is_separator = |line: &&[u8]| line.trim_ascii() == separator.trim().as_bytes();
        let found = lines().filter(is_separator).count();
        if found != 1 {
            let error = Error::new(format!("{found} lines of the text are `{separator}`"));
            return Err(error.help("exactly one must be, between the input and the answer"));
        }
        let before = lines().take_while(|line| !is_separator(line));
        let (input, rest) = bytes.split_at(before.map(<[u8]>::len).sum());
        let answer = &rest[lines().find(is_separator).map_or(0, <[u8]>::len)..];
        let answer = (!answer.trim_ascii().is_empty()).then(|| answer.to_vec().into());
        Ok(Self {
            warnings: whole.warnings,
            ..Self::new(input.to_vec().into(), answer, is_exact)?
        })
    }
}

fn held(label: &str, bytes: Blob) -> Result<Content> {
    if bytes.len() > LARGEST {
        let error = Error::new(format!("{label} is larger than {}", show_size(LARGEST)));
        return Err(error.help("copy it among the cases yourself, as NAME.in or NAME.out"));
    }
    let label = label.into();
    Ok(Content::Held { label, bytes })
}

fn with_final_newline(text: Blob) -> io::Result<Blob> {
    if matches!(
        text.slice(text.len().saturating_sub(1), 1)?[..],
        [] | [b'\n']
    ) {
        return Ok(text);
    }
    Blob::collect(|sink| {
        io::copy(&mut text.reader(), sink)?;
        sink.write_all(b"\n")
    })
}

/// Finds the case that has this input. Unreadable cases are skipped, since `run` reports them.
pub(super) fn case_with<'a>(cases: &'a [Case], input: &Blob) -> Option<&'a Case> {
    cases.iter().find(|case| {
        let is_same = |known: Blob| match case.is_exact {
            true => known.same_bytes(input),
            false if known.len().abs_diff(input.len()) > 1 => Ok(false),
            false => with_final_newline(known)?.same_bytes(input),
        };
        (case.read_input()).is_ok_and(|known| is_same(known).unwrap_or(false))
    })
}
