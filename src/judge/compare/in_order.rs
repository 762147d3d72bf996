//! Compares two texts token by token.

use std::io;

use super::tokens::{Spacing, Tokens};
use super::{Comparison, Mismatch, form, located, numbers, quoted};
use crate::blob::Blob;
use crate::problem::{Rule, Shape};

const OTHER_LINES: &str =
    "the tokens match but lie on different lines; a strict judge would refuse it";

pub fn compare(rule: &Rule, expected: &Blob, actual: &Blob) -> io::Result<Comparison> {
    let spacing = Spacing::of(rule);
    let reads_one = (rule.testlib_checker()).is_some_and(|checker| checker.shape == Shape::First);
    let mut wanted = Tokens::new(expected, spacing);
    let mut got = Tokens::new(actual, spacing);
    let mut note = None;
    loop {
        let has_begun = !wanted.is_at_end();
        wanted.advance()?;
        got.advance()?;
        if reads_one && has_begun && !wanted.is_at_end() {
            return Ok(beyond_the_first(&wanted, &got));
        }
        if wanted.is_continued != got.is_continued || !same_token(rule, &wanted, &got) {
            return Ok(Comparison::Different(token_mismatch(rule, &wanted, &got)));
        }
        if wanted.is_at_end() && spacing != Spacing::Exact {
            return Ok(Comparison::Same { note });
        }
        let same_line = wanted.start.line == got.start.line;
        let same_spacing = same_line && wanted.gap == got.gap;
        if !spacing.is_free() && !same_spacing {
            return Ok(Comparison::Different(spacing_mismatch(&wanted, &got)));
        }
        if wanted.is_at_end() {
            return Ok(Comparison::Same { note });
        }
        // A standard checker is the judge, so no stricter one is to be feared.
        if !same_line && rule.standard.is_none() {
            note = Some(OTHER_LINES);
        }
    }
}

fn same_token(rule: &Rule, wanted: &Tokens, got: &Tokens) -> bool {
    wanted.text == got.text
        || (rule.ignore_case && wanted.text.eq_ignore_ascii_case(&got.text))
        || (wanted.is_whole() && got.is_whole() && same_number(rule, &wanted.text, &got.text))
}

fn same_number(rule: &Rule, wanted: &[u8], got: &[u8]) -> bool {
    match (rule.standard, rule.tolerance) {
        (Some(standard), _) => numbers::are_close_for(standard, wanted, got),
        (None, Some(tolerance)) => numbers::are_close(wanted, got, tolerance),
        (None, None) => false,
    }
}

/// A checker of one value leaves the rest of the answer unread, but refuses more output.
fn beyond_the_first(wanted: &Tokens, got: &Tokens) -> Comparison {
    if got.is_at_end() {
        let note = Some("the checker reads one value, and the expected output has more");
        return Comparison::Same { note };
    }
    let found = quoted(&got.text, 0);
    let what = format!("the checker reads one value, so expected the output to end, found {found}");
    Comparison::Different(located(&what, wanted.start, got.start))
}

fn token_mismatch(rule: &Rule, wanted: &Tokens, got: &Tokens) -> Mismatch {
    let same = |(a, b): &(&u8, &u8)| a == b || (rule.ignore_case && a.eq_ignore_ascii_case(b));
    let mut shared = wanted.text.iter().zip(&got.text).take_while(same).count();
    while shared > 0 && got.text.get(shared).is_some_and(|byte| byte & 0xc0 == 0x80) {
        shared -= 1;
    }
    let place = |tokens: &Tokens| tokens.start.after(&tokens.text[..shared]);
    let (expected, found) = (quoted(&wanted.text, shared), quoted(&got.text, shared));
    let what = if got.is_at_end() && got.gap_start.offset == 0 {
        format!("expected {expected}, but nothing was printed")
    } else if got.is_at_end() {
        format!("expected {expected}, but the output ends")
    } else if wanted.is_at_end() {
        format!("expected the output to end, found {found}")
    } else if wanted.is_continued != got.is_continued {
        "this long token should end elsewhere".to_owned()
    } else if let Some(checker) = rule.testlib_checker()
        && form::fits(checker.value, wanted)
        && !form::fits(checker.value, got)
    {
        let (name, value) = (checker.name, form::describe(checker.value));
        format!("expected {expected}, found {found} ({name} needs {value})")
    } else {
        format!(
            "expected {expected}, found {found}{}",
            hint(rule, &wanted.text, &got.text)
        )
    };
    located(&what, place(wanted), place(got))
}

fn hint(rule: &Rule, wanted: &[u8], got: &[u8]) -> &'static str {
    if rule.standard.is_some() {
        ""
    } else if wanted.eq_ignore_ascii_case(got) {
        " (only the case differs; if the judge allows that, set ignore_case = true)"
    } else if rule.tolerance.is_none() && numbers::are_close(wanted, got, 1e-4) {
        " (the numbers are close; if the judge allows an error, use --tolerance 1e-6)"
    } else {
        ""
    }
}

fn spacing_mismatch(wanted: &Tokens, got: &Tokens) -> Mismatch {
    if wanted.start.line != got.start.line && !got.is_at_end() {
        let what = format!(
            "{} belongs on line {}",
            quoted(&got.text, 0),
            wanted.start.line
        );
        return located(&what, wanted.start, got.start);
    }
    let (expected, found) = (quoted(&wanted.gap, 0), quoted(&got.gap, 0));
    let what = format!("the spacing differs: expected {expected}, found {found}");
    match got.is_at_end() {
        true => located(&what, wanted.gap_start, got.gap_start),
        false => located(&what, wanted.start, got.start),
    }
}
