//! Rewrites the few phrases of a script that work on every judge, but not on Windows. Each line
//! keeps its number.

use regex_lite::Regex;

use super::languages::Family;

/// Each is a pattern, and what replaces it. Windows has no `/dev/stdin`, but 0 opens the same.
const CHANGES: [(Family, &str, &str); 4] = [
    (
        Family::Python,
        r#"\b[rb]['"]/dev/stdin['"]|['"]/dev/stdin['"]"#,
        "0",
    ),
    // A larger stack is refused there.
    (
        Family::Python,
        r"\bthreading\.stack_size\(",
        "(lambda size=0: threading.stack_size(min(size, 0xFFFF000)))(",
    ),
    (
        Family::Node,
        r#"createReadStream\(\s*['"`]/dev/stdin['"`][^()\n]*\)"#,
        "createReadStream('', {fd: 0})",
    ),
    (Family::Node, r#"['"`]/dev/stdin['"`]"#, "0"),
];

pub(super) fn adapt(source: &mut Vec<u8>, family: Family) {
    for (_, pattern, replacement) in CHANGES.iter().filter(|it| it.0 == family) {
        if let Ok(text) = str::from_utf8(source) {
            let pattern = Regex::new(pattern).expect("a valid pattern");
            *source = pattern.replace_all(text, *replacement).into_owned().into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_stdin_becomes_a_number() {
        for (family, before, after) in [
            (Family::Python, "open(r'/dev/stdin')", "open(0)"),
            (
                Family::Node,
                "readFileSync(`/dev/stdin`, 'utf8')",
                "readFileSync(0, 'utf8')",
            ),
            (
                Family::Node,
                "f(createReadStream('/dev/stdin'))",
                "f(createReadStream('', {fd: 0}))",
            ),
            (
                Family::C,
                r#"fopen("/dev/stdin")"#,
                r#"fopen("/dev/stdin")"#,
            ),
        ] {
            let mut source = before.into();
            adapt(&mut source, family);
            assert_eq!(String::from_utf8(source).unwrap(), after);
        }
    }
}
