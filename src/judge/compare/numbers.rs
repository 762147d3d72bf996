//! Tokens as numbers.

use crate::problem::{Standard, Value};

/// A finite decimal number: `nan` and `inf` are only words.
pub fn parse(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// Whether the tokens are numbers within `tolerance`, absolute or relative to `expected`.
/// Two integers never are: a count that is off by one is wrong, however large it is.
pub fn are_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    let (Some(wanted), Some(got)) = (parse(expected), parse(actual)) else {
        return false;
    };
    if is_integer(expected) && is_integer(actual) {
        // `-0` is what rounding a small negative number prints.
        return wanted == 0.0 && got == 0.0;
    }
    // The slack keeps an error of exactly the tolerance from failing by rounding.
    (wanted - got).abs() <= (tolerance + 1e-15) * wanted.abs().max(1.0)
}

/// Whether a standard checker takes the tokens for the same number. Integers are no exception.
pub fn are_close_for(standard: Standard, expected: &[u8], actual: &[u8]) -> bool {
    /// testlib adds this to every tolerance.
    const SLACK: f64 = 1e-15;
    let both = |read: fn(&[u8]) -> Option<f64>| read(expected).zip(read(actual));
    match standard {
        Standard::Kattis {
            absolute: None,
            relative: None,
        } => false,
        Standard::Kattis { absolute, relative } => both(parse).is_some_and(|(wanted, got)| {
            let scaled = relative.map(|relative| relative * wanted.abs());
            (absolute.into_iter().chain(scaled)).any(|most| (wanted - got).abs() <= most)
        }),
        Standard::Testlib(checker) => match checker.value {
            Value::Real(error) => both(decimal)
                .is_some_and(|(wanted, got)| is_within_either(wanted, got, error + SLACK)),
            Value::AbsoluteReal(error) => both(decimal).is_some_and(|(wanted, got)| {
                wanted == got || (wanted - got).abs() <= error + SLACK
            }),
            _ => false,
        },
    }
}

/// testlib's absolute or relative error, under which all that passes 1e300 is infinite.
fn is_within_either(wanted: f64, got: f64, error: f64) -> bool {
    let is_infinite = |number: f64| number.abs() > 1e300;
    if is_infinite(wanted) || is_infinite(got) {
        return is_infinite(wanted) && is_infinite(got) && wanted.signum() == got.signum();
    }
    let (one_end, other_end) = (wanted * (1.0 - error), wanted * (1.0 + error));
    (wanted - got).abs() <= error
        || (one_end.min(other_end)..=one_end.max(other_end)).contains(&got)
}

/// A number in digits, even one too large for a double.
pub fn decimal(token: &[u8]) -> Option<f64> {
    let has_digit = token.iter().any(u8::is_ascii_digit);
    str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|_| has_digit)
}

/// Whether it is an integer in its one shortest spelling.
pub fn is_plain_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    token == b"0" || (matches!(digits, [b'1'..=b'9', ..]) && digits.iter().all(u8::is_ascii_digit))
}

pub fn plain_integer(token: &[u8]) -> Option<i64> {
    let number = str::from_utf8(token).ok()?.parse().ok();
    number.filter(|_| is_plain_integer(token))
}
