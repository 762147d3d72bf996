//! Finds the numbers and strings in a source of any language. A wrong guess only wastes a few inputs.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::spec::{Constants, constant};

const LONGEST_SOURCE: usize = 64 << 10;
const MOST_CONSTANTS: usize = 300;

static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#""([^"\\\n]{1,40})"|'([^'\\\n]{1,40})'|\b(0x[0-9a-fA-F]+|\d+(?:e\d+)?)"#;
    Regex::new(pattern).expect("a valid pattern")
});

pub fn add_number(constants: &mut Constants, number: i128) {
    if constants.numbers.len() < MOST_CONSTANTS && !constants.numbers.contains(&number) {
        constants.numbers.push(number);
    }
}

pub fn add_literals(constants: &mut Constants, source: &str) {
    let source = &source[..source.floor_char_boundary(LONGEST_SOURCE)];
    for found in LITERAL.captures_iter(source) {
        if let Some(digits) = found.get(3).map(|it| it.as_str()) {
            let number = match digits.strip_prefix("0x") {
                Some(digits) => i128::from_str_radix(digits, 16).ok(),
                None => digits.parse().ok().or_else(|| constant(digits)),
            };
            number.inspect(|&number| add_number(constants, number));
        } else if let Some(word) = found
            .get(1)
            .or(found.get(2))
            .map(|it| it.as_str().to_owned())
            && constants.words.len() < MOST_CONSTANTS
            && !constants.words.contains(&word)
        {
            (word.parse().into_iter()).for_each(|number: i64| add_number(constants, number.into()));
            constants.words.push(word);
        }
    }
    constants.numbers.retain(|&it| it < 1 << 100);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_and_strings_are_found_but_not_the_digits_of_a_name() {
        let mut found = Constants::default();
        add_literals(
            &mut found,
            r#"if (x1 > 2e5 && s == "lamp" || c == 'q') y = 0xff + 77LL;"#,
        );
        assert_eq!(found.numbers, [200_000, 255, 77]);
        assert_eq!(found.words, ["lamp", "q"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn any_source_gives_words_that_it_has(source in "[\"'0-9exé \\\\\n]{0,60}") {
            let mut found = Constants::default();
            add_literals(&mut found, &source);
            prop_assert!(found.words.iter().all(|it| !it.is_empty() && source.contains(it)));
        }
    }
}
