//! Tokens as numbers.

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
