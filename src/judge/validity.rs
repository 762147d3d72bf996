//! Holds an input against its spec.

use std::path::Path;

use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::problem::{Case, Problem};
use crate::results::Invalid;
use crate::spec::{Spec, Strictness, Values, Violation};
use crate::text::{lossless, show_path};

/// Reading takes up to 16 times an input's size in memory.
const LARGEST_READ: u64 = 64 << 20;
/// Bytes shown on each side of the fault.
const AROUND: usize = 36;

/// The input's values, or where it breaks the spec. `path` is only for the message.
pub fn read_input(
    spec: &Spec,
    input: &Blob,
    path: &Path,
    strictness: Strictness,
) -> Result<Result<Values, Invalid>> {
    if input.len() > LARGEST_READ {
        let error = Error::new(format!(
            "{} is too large to check against a spec",
            show_path(path)
        ));
        return Err(error.help("the limit is 64 MB"));
    }
    let bytes = input
        .slice(0, LARGEST_READ as usize)
        .or_cannot("read", path)?;
    Ok(spec
        .read(&bytes, strictness)
        .map_err(|violation| place(violation, &bytes, path)))
}

/// Where an input that has no file breaks the problem's spec, if there is one.
pub fn breach_of_spec(
    problem: &Problem,
    input: &Blob,
    strictness: Strictness,
) -> Result<Option<String>> {
    let read =
        (problem.spec.as_ref()).map(|it| read_input(&it.spec, input, "input".as_ref(), strictness));
    let invalid = read.transpose()?.and_then(Result::err);
    Ok(invalid.map(|it| format!("on line {}, {}", it.line, it.message)))
}

fn place(violation: Violation, bytes: &[u8], path: &Path) -> Invalid {
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (earlier, rest) = bytes.split_at(violation.span.start);
    let earlier = earlier
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(earlier);
    let ends_line = |at: &usize| {
        earlier[*at] == b'\n' || (earlier[*at] == b'\r' && earlier.get(at + 1) != Some(&b'\n'))
    };
    let before = lossless(earlier.rsplit(is_break).next().unwrap_or_default());
    let rest = rest.split(is_break).next().unwrap_or_default();
    let (marked, after) = rest.split_at(violation.span.len().min(rest.len()));
    let head = |bytes: &[u8]| {
        let text = lossless(&bytes[..bytes.len().min(8 * AROUND)]);
        let dots = if text.chars().count() > AROUND {
            "…"
        } else {
            ""
        };
        text.chars().take(AROUND).collect::<String>() + dots
    };
    let column = before.chars().count();
    let dots = if column > AROUND { "…" } else { "" };
    Invalid {
        file: show_path(path),
        line: 1 + (0..earlier.len()).filter(ends_line).count(),
        column: column + 1,
        message: violation.message,
        excerpt: [
            dots.chars()
                .chain(before.chars().skip(column.saturating_sub(AROUND)))
                .collect(),
            head(marked),
            head(after),
        ],
    }
}

/// Where a case's input breaks the problem's spec, or else the bounds of its group.
pub fn violation(
    problem: &Problem,
    case: &Case,
    input: &Blob,
    strictness: Strictness,
) -> Result<Option<Invalid>> {
    let read = |spec| read_input(spec, input, case.input.path(), strictness).map(Result::err);
    let Some(file) = &problem.spec else {
        return Ok(None);
    };
    Ok(match (read(&file.spec)?, problem.group_spec(case)) {
        (None, Some((name, spec))) => read(spec)?.map(|invalid| Invalid {
            message: format!("{}, in the group {name}", invalid.message),
            ..invalid
        }),
        (invalid, _) => invalid,
    })
}
