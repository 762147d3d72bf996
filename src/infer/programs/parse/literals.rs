//! Numbers and quoted text, as the three grammars write them.

use crate::infer::programs::code::Code;

/// A whole number, even if it is written as `1e9`. Any other is unknown.
pub fn number(text: &str) -> Code {
    let text = text.to_lowercase().replace(['\'', '_'], "");
    let text = text.trim_end_matches(['u', 'l']);
    let whole = |real: f64| (real.fract() == 0.0 && real.abs() < 1e30).then_some(real as i128);
    let number = match text.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => (text.parse().ok()).or_else(|| text.parse().ok().and_then(whole)),
    };
    number.map_or(Code::NOTHING, Code::Number)
}

/// What stands between the quotes, with its escapes undone.
pub fn unquoted(text: &str) -> String {
    let text = text.trim_start_matches(char::is_alphanumeric);
    let quotes = match text.len() >= 6 && (text.starts_with("'''") || text.starts_with("\"\"\"")) {
        true => 3,
        false => 1,
    };
    let inner = text.get(quotes..text.len().saturating_sub(quotes));
    let mut letters = inner.unwrap_or_default().chars();
    let next = || match letters.next()? {
        '\\' => letters.next().map(|letter| match letter {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            '0' => '\0',
            other => other,
        }),
        letter => Some(letter),
    };
    std::iter::from_fn(next).collect()
}
