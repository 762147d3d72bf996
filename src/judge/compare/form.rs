//! The form that a standard testlib checker demands of a text.

use std::io;

use super::tokens::{Spacing, Tokens};
use super::{numbers, quoted};
use crate::blob::Blob;
use crate::problem::{Shape, StandardChecker, Value};

/// Why the checker would fail on this answer, if it would.
pub fn fault_in(checker: &StandardChecker, answer: &Blob) -> io::Result<Option<String>> {
    if checker.value == Value::Word && checker.shape != Shape::ManyPerCase {
        return Ok(None);
    }
    let mut tokens = Tokens::new(answer, Spacing::Testlib);
    tokens.advance()?;
    Ok(first_lack(checker, &mut tokens)?.map(|wanted| {
        let found = match tokens.is_at_end() {
            true => "it ends".to_owned(),
            false => format!("it has {}", quoted(&tokens.text, 0)),
        };
        format!(
            "{} cannot read the expected output: at line {}, column {}, it needs {wanted}, but {found}",
            checker.name, tokens.start.line, tokens.start.column
        )
    }))
}

/// Leaves `tokens` on the first one that is out of place, and says what belongs there.
fn first_lack(checker: &StandardChecker, tokens: &mut Tokens) -> io::Result<Option<String>> {
    let StandardChecker { shape, value, .. } = *checker;
    let has_cases = matches!(shape, Shape::OnePerCase | Shape::ManyPerCase);
    let has_one = matches!(shape, Shape::First | Shape::Only | Shape::OnePerCase);
    for case in 1_u64.. {
        if has_cases {
            if tokens.is_at_end() {
                break;
            }
            for word in ["Case", &format!("{case}:")] {
                if tokens.text != word.as_bytes() {
                    return Ok(Some(format!("\"Case {case}:\"")));
                }
                tokens.advance()?;
            }
        }
        let ends_values = |t: &Tokens| t.is_at_end() || (has_cases && t.text == b"Case");
        while has_one || !ends_values(tokens) {
            loop {
                if !fits(value, tokens) {
                    return Ok(Some(describe(value).to_owned()));
                }
                tokens.advance()?;
                if !tokens.is_continued {
                    break;
                }
            }
            if has_one {
                break;
            }
        }
        if !has_cases {
            break;
        }
    }
    Ok((shape == Shape::Only && !tokens.is_at_end()).then(|| "no more".to_owned()))
}

/// Whether the current token, or this piece of it, is such a value.
pub fn fits(value: Value, token: &Tokens) -> bool {
    let text = &token.text[..];
    let integer = || numbers::plain_integer(text).filter(|_| token.is_whole());
    match value {
        Value::Word => !text.is_empty(),
        Value::YesOrNo => text.eq_ignore_ascii_case(b"yes") || text.eq_ignore_ascii_case(b"no"),
        Value::Int32 => integer().is_some_and(|number| i32::try_from(number).is_ok()),
        Value::Int64 => integer().is_some(),
        Value::HugeInteger if token.is_continued => text.iter().all(u8::is_ascii_digit),
        Value::HugeInteger => numbers::is_plain_integer(text),
        Value::Real(_) | Value::AbsoluteReal(_) => {
            token.is_whole() && numbers::decimal(text).is_some()
        }
    }
}

pub fn describe(value: Value) -> &'static str {
    match value {
        Value::Word => "a token",
        Value::YesOrNo => "YES or NO",
        Value::Int32 => "a 32-bit integer, with no plus sign or leading zero",
        Value::Int64 => "a 64-bit integer, with no plus sign or leading zero",
        Value::HugeInteger => "an integer, with no plus sign or leading zero",
        Value::Real(_) | Value::AbsoluteReal(_) => "a decimal number",
    }
}
