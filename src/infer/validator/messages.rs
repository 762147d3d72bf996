//! Reads what a validator says about a token: the range or the pattern that it should have kept to.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::infer::draft::Spelling;
use crate::spec::{self, Decimal};

/// testlib's `[1, 10^9]`, and the usual wordings of validators that were written by hand.
static RANGE: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(-?\d[\d.]*(?:e\+?\d+)?(?:\*10)?(?:\^\d+)?)";
    let forms = [
        r"\[ ?#, ?# ?\]",
        r"between # and #",
        r"from # to #",
        r"in (?:range )?# ?\.\. ?#",
        r"# ?<= ?\w+ ?<= ?#",
    ];
    Regex::new(&forms.join("|").replace('#', number)).expect("a valid pattern")
});
static ONE_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\[([^\]^][^\]]*)\](?:\{(\d+)(?:, ?(\d+))?\}|([+*]))?$").expect("a valid pattern")
});

pub(super) fn range(message: &str) -> Option<[Decimal; 2]> {
    let found = RANGE.captures_iter(message).last()?;
    let mut ends = found.iter().skip(1).flatten().map(|it| number(it.as_str()));
    Some([ends.next()??, ends.next()??])
}

fn number(text: &str) -> Option<Decimal> {
    let text = text.trim_end_matches('.').replace("e+", "e");
    let Some((whole, fraction)) = text.split_once('.') else {
        return spec::constant(&text).map(Decimal::from);
    };
    let fraction = fraction.trim_end_matches('0');
    Some(Decimal {
        units: [whole, fraction].concat().parse().ok()?,
        places: u32::try_from(fraction.len()).ok()?,
    })
}

#[derive(Debug, PartialEq)]
pub(super) struct Form {
    pub spelling: Spelling,
    /// The least and the greatest length, if the pattern limits them.
    pub lengths: Option<[i128; 2]>,
}

pub(super) fn form(message: &str) -> Option<Form> {
    let (_, rest) = message.split_once("correspond to pattern \"")?;
    let pattern = &rest[..rest.rfind('"')?];
    let words = pattern.trim_start_matches('(').trim_end_matches(')');
    let is_plain = |word: &str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
    if words.split('|').all(is_plain) {
        return Some(Form {
            spelling: Spelling::Keywords(words.split('|').map(str::to_owned).collect()),
            lengths: None,
        });
    }
    let Some(found) = ONE_CLASS.captures(pattern) else {
        return Some(Form {
            spelling: Spelling::Pattern(bounded(pattern)),
            lengths: None,
        });
    };
    let length = |group| found.get(group)?.as_str().parse::<i128>().ok();
    let mut set = found[1].replace("\\-", "").replace('\\', "");
    set.extend(found[1].contains("\\-").then_some('-'));
    let least = length(2).unwrap_or(1);
    Some(Form {
        spelling: Spelling::Characters(set),
        lengths: (found.get(4).is_none()).then(|| [least.max(1), length(3).unwrap_or(least)]),
    })
}

/// testlib's pattern as a spec writes it, which has no repetition without a limit.
fn bounded(pattern: &str) -> String {
    let (mut text, mut is_in_class, mut is_escaped) = (String::new(), false, false);
    for character in pattern.chars() {
        match character {
            _ if is_escaped => text.push(character),
            '*' if !is_in_class => text += "{0,9}",
            '+' if !is_in_class => text += "{1,9}",
            _ => {
                is_in_class = character == '[' || (is_in_class && character != ']');
                text.push(character);
            }
        }
        is_escaped = !is_escaped && character == '\\';
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_in_several_wordings() {
        for (message, low, high) in [
            (
                "a[2] equals to 0, violates the range [-10^8, 2*10^5] (line 2)",
                -100_000_000,
                200_000,
            ),
            ("n must be between 2 and 1e9.", 2, 1_000_000_000),
            ("expected 1 <= k <= 50", 1, 50),
            ("violates the range [0.000, 1e+06]", 0, 1_000_000),
        ] {
            assert_eq!(range(message), Some([low.into(), high.into()]), "{message}");
        }
        assert_eq!(range("Expected EOLN (stdin, line 1)"), None);
    }

    #[test]
    fn a_pattern_gives_characters_keywords_or_a_form() {
        let read = |pattern| {
            form(&format!(
                "doesn't correspond to pattern \"{pattern}\" (line 1)"
            ))
        };
        let signs = read(r"[\-a-z]{2,30}").unwrap();
        assert_eq!(signs.spelling, Spelling::Characters("a-z-".into()));
        assert_eq!(signs.lengths, Some([2, 30]));
        assert_eq!(read("[01]+").unwrap().lengths, None);
        let number = Spelling::Pattern(r"[+*]\+[0-9]{1,9}".into());
        assert_eq!(read(r"[+*]\+[0-9]+").unwrap().spelling, number);
        let words = Spelling::Keywords(vec!["ADD".into(), "DEL".into()]);
        assert_eq!(read("ADD|DEL").unwrap().spelling, words);
    }
}
