//! Each streaming comparer against a naive twin, and the edges of each rule.

use proptest::prelude::*;

use super::*;

fn rule(compare: Compare) -> Rule {
    Rule {
        compare,
        ..Rule::default()
    }
}

pub(super) fn judged(rule: &Rule, expected: &str, actual: &str) -> Comparison {
    let blob = |text: &str| Blob::from(text.as_bytes().to_vec());
    compare(rule, &blob(expected), &blob(actual)).unwrap()
}

pub(super) fn message(rule: &Rule, expected: &str, actual: &str) -> String {
    match judged(rule, expected, actual) {
        Comparison::Different(mismatch) => mismatch.message,
        same => panic!("{expected:?} and {actual:?} gave {same:?}"),
    }
}

fn naive(compare: Compare, text: &str) -> Vec<String> {
    let unix = text.replace("\r\n", "\n").replace('\r', "\n");
    let words = |text: &str| {
        text.split_whitespace()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let mut items = match compare {
        Compare::Exact => vec![text.to_owned()],
        Compare::Tokens | Compare::AnyTokenOrder => words(text),
        Compare::Lines => unix
            .trim_end()
            .lines()
            .map(|l| l.trim_end().to_owned())
            .collect(),
        Compare::AnyOrder => (unix.lines().map(|line| words(line).join(" ")))
            .filter(|line| !line.is_empty())
            .collect(),
    };
    if matches!(compare, Compare::AnyOrder | Compare::AnyTokenOrder) {
        items.sort();
    }
    items
}

/// Few kinds of piece, so that equal texts are common; two straddle the longest piece.
fn text() -> impl Strategy<Value = String> {
    let mut pieces = ["a", "é", " ", " ", "\t", "\n", "\n", "\r\n", "\r"]
        .map(String::from)
        .to_vec();
    pieces.extend(["a".repeat(4095), " ".repeat(4095)]);
    prop::collection::vec(prop::sample::select(pieces), 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn every_comparer_agrees_with_its_naive_twin(lead in text(), a in text(), b in text()) {
        let (a, b) = (format!("{lead}{a}"), format!("{lead}{b}"));
        for &compare in <Compare as clap::ValueEnum>::value_variants() {
            let is_same = naive(compare, &a) == naive(compare, &b);
            prop_assert_eq!(judged(&rule(compare), &a, &b).is_same(), is_same, "{:?}", compare);
        }
    }
}

#[test]
fn a_difference_is_placed_at_its_character() {
    assert_eq!(
        message(&Rule::default(), "00\n가나다\n", "00\r\n가나라\r\n"),
        "line 2, column 3: expected \"가나다\", found \"가나라\""
    );
}

#[test]
fn a_tolerance_is_absolute_or_relative_and_only_for_real_numbers() {
    let rule = Rule {
        tolerance: Some(1e-6),
        ..Rule::default()
    };
    for (expected, actual, is_same) in [
        ("2", "2.0", true),
        ("0.000000", "-0.000001", true),
        ("1000000000.0", "1000000999", true),
        ("1000000000.0", "1000001001", false),
        ("0.5", "0.500002", false),
        ("0.5", "nan", false),
        ("1e308", "inf", false),
        ("1e999", "2e999", false),
        ("123456789012345678", "123456789012345679", false),
    ] {
        assert_eq!(
            judged(&rule, expected, actual).is_same(),
            is_same,
            "{expected} {actual}"
        );
    }
}

#[test]
fn near_misses_suggest_their_setting() {
    assert!(message(&Rule::default(), "2", "2.0").contains("--tolerance"));
    assert!(message(&Rule::default(), "YES", "Yes").contains("ignore_case"));
    assert!(message(&rule(Compare::AnyOrder), "1 2", "2 1").contains("any-token-order"));
    assert!(!message(&Rule::default(), "1000000", "1000001").contains("--tolerance"));
}
