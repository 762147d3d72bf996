//! The standard checkers: the edges of each, and naive twins of those that stream.

use proptest::prelude::*;

use super::tests::{judged, message};
use super::*;

fn checker(name: &str) -> Rule {
    Rule::of_checker(name).unwrap()
}

fn kattis(flags: &str) -> Result<Rule, String> {
    Rule::of_kattis_flags(&Vec::from_iter(flags.split_whitespace().map(String::from)))
}

fn verdict(rule: &Rule, expected: &str, actual: &str) -> &'static str {
    match judged(rule, expected, actual) {
        Comparison::Same { .. } => "AC",
        Comparison::Different(_) => "WA",
        Comparison::BadAnswer(_) => "JE",
    }
}

#[test]
fn a_checker_has_three_spellings() {
    for name in Rule::CHECKERS {
        for spelling in [name, &format!("{name}.cpp"), &format!("std::{name}.cpp")] {
            assert_eq!(checker(spelling).testlib_checker().unwrap().name, name);
        }
    }
    for name in ["", "rcmp7", "lib/wcmp.cpp", "wcmp.py", "pointscmp"] {
        assert!(Rule::of_checker(name).is_none(), "{name}");
    }
}

#[test]
fn each_testlib_checker_keeps_its_edges() {
    let huge = "7".repeat(9000);
    for (name, expected, actual, wanted) in [
        ("wcmp", "a b", "\u{feff}a\r\n\tb\n", "AC"),
        ("wcmp", "a b", "a\x0cb", "WA"),
        ("wcmp", "a", "A", "WA"),
        (
            "ncmp",
            "-9223372036854775808 0",
            "-9223372036854775808\n0",
            "AC",
        ),
        ("ncmp", "1", "+1", "WA"),
        ("ncmp", "0", "-0", "WA"),
        ("ncmp", "1", "1 1", "WA"),
        ("ncmp", "01", "01", "JE"),
        ("ncmp", "9223372036854775808", "9223372036854775808", "JE"),
        ("icmp", "2147483648", "2147483648", "JE"),
        ("icmp", "", "", "JE"),
        ("icmp", "1 2", "1", "AC"),
        ("icmp", "1 2", "1 2", "WA"),
        ("hcmp", &huge, &format!("{huge}\n"), "AC"),
        ("hcmp", &huge, &format!("{huge}7"), "WA"),
        ("hcmp", &format!("{huge}x"), "1", "JE"),
        ("hcmp", "1 2", "1", "JE"),
        ("uncmp", "1 2 2", "2\n1 2", "AC"),
        ("uncmp", "1 2 2", "1 1 2", "WA"),
        ("uncmp", "1 x", "x 1", "JE"),
        ("yesno", "YES", "yEs", "AC"),
        ("yesno", "YES", "y", "WA"),
        ("yesno", "maybe", "maybe", "JE"),
        ("nyesno", "YES no", "yes NO", "AC"),
        ("nyesno", "YES NO", "YES", "WA"),
        ("rcmp4", "1", "1.0001", "AC"),
        ("rcmp6", "1", "1.0001", "WA"),
        ("rcmp6", "2", "2.0", "AC"),
        ("rcmp6", "123456789012345678", "123456789012345679", "AC"),
        ("rcmp6", "1", "nan", "WA"),
        ("rcmp6", "1e301", "inf", "WA"),
        ("rcmp6", "1e301", "1e999", "AC"),
        ("rcmp6", "nan", "nan", "JE"),
        ("rcmp9", "-1000", "-1000.0000009", "AC"),
        ("rcmp9", "-1000", "-1000.0000011", "WA"),
        ("dcmp", "1000", "1000.0009", "AC"),
        ("rcmp", "1000", "1000.0009", "WA"),
        ("acmp", "1", "1.0000015", "AC"),
        ("rncmp", "1 2", "1.000015 2", "AC"),
        ("rncmp", "1 2", "1 2.000016", "WA"),
        ("lcmp", "a b\nc\n", " a  b \r\nc\n\n\n", "AC"),
        ("lcmp", "a b\nc\n", "a\nb c\n", "WA"),
        ("lcmp", "a b", "a\rb", "WA"),
        ("fcmp", "a\nb\n\n", "a\r\nb", "AC"),
        ("fcmp", "a\n", "a \n", "WA"),
        (
            "caseicmp",
            "Case 1: 5\nCase 2: 6",
            "Case 1: 5 Case 2: 6",
            "AC",
        ),
        ("caseicmp", "Case 1: 5 6", "Case 1: 5 6", "JE"),
        (
            "casencmp",
            "Case 1: Case 2: 5 6",
            "Case 1:\nCase 2: 5 6",
            "AC",
        ),
        ("casencmp", "Case 2: 5", "Case 2: 5", "JE"),
        ("casewcmp", "Case 1: a", "Case 1: b", "WA"),
    ] {
        let got = verdict(&checker(name), expected, actual);
        assert_eq!(got, wanted, "{name} {expected:.50?} {actual:.50?}");
    }
}

#[test]
fn kattis_flags_keep_their_edges() {
    for (flags, expected, actual, wanted) in [
        ("", "Yes 1", "yES\x0c1\n", "AC"),
        ("", "2", "2.0", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        (
            "space_change_sensitive float_tolerance 0.1",
            "1 2",
            "1.05 2",
            "AC",
        ),
        ("float_absolute_tolerance 0.5", "100", "100.5", "AC"),
        ("float_absolute_tolerance 0.5", "100", "101", "WA"),
        ("float_relative_tolerance 0.5", "100", "150", "AC"),
        ("float_relative_tolerance 0.5", "0", "0.1", "WA"),
        ("float_tolerance 0.5", "0 100", "0.1 150", "AC"),
        (
            "float_tolerance 1e-6",
            "123456789012345678",
            "123456789012345679",
            "AC",
        ),
        ("float_tolerance 1e-6", "1", "nan", "WA"),
        ("float_tolerance 1e-6", "inf", "INF", "AC"),
        ("float_tolerance 1e-6", "1e999", "2e999", "WA"),
    ] {
        let got = verdict(&kattis(flags).unwrap(), expected, actual);
        assert_eq!(got, wanted, "{flags} {expected:?} {actual:?}");
    }
    for (flags, fault) in [
        ("case_sensitiv", "case_sensitive"),
        ("float_tolerance", "nothing"),
        ("float_tolerance -1", "`-1`"),
        ("float_relative_tolerance nan", "`nan`"),
    ] {
        assert!(kattis(flags).unwrap_err().contains(fault), "{flags}");
    }
}

#[test]
fn messages_place_the_fault_and_suggest_no_setting() {
    for (name, expected, actual, wanted) in [
        (
            "wcmp",
            "YES",
            "Yes",
            r#"line 1, column 2: expected "YES", found "Yes""#,
        ),
        (
            "rcmp6",
            "1 2",
            "1\nnan",
            r#"line 2, column 1: expected "2", found "nan" (rcmp6 needs a decimal number)"#,
        ),
        (
            "lcmp",
            "a\nb c\n",
            "a\nb  d\n",
            r#"line 2, column 4: expected the line "b c", found "b  d""#,
        ),
        (
            "fcmp",
            "a\nb\n",
            "a\n",
            r#"line 2, column 1: expected the line "b", but the output ends"#,
        ),
        (
            "fcmp",
            "a\n",
            "a\n\n b c\n",
            r#"line 3, column 2: expected the output to end, found " b c""#,
        ),
    ] {
        assert_eq!(message(&checker(name), expected, actual), wanted);
    }
    let Comparison::BadAnswer(fault) = judged(&checker("nyesno"), "NO\nNOPE", "NO") else {
        panic!("the answer is not of yes and no");
    };
    assert!(fault.ends_with(r#"line 2, column 1, it needs YES or NO, but it has "NOPE""#));
}

fn text(pieces: &[&str]) -> impl Strategy<Value = String> + use<> {
    let pieces: Vec<String> = pieces.iter().map(|&piece| piece.to_owned()).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..5).prop_map(|pieces| pieces.concat())
}

const OF_LINES: [&str; 7] = ["a", "é", " ", "\t", "\n", "\n", "\r\n"];
const OF_NUMBERS: [&str; 7] = ["0", "1", "1 ", "-", "+", " ", "\n"];

fn lines_match(expected: &str, actual: &str, same: fn(&str, &str) -> bool) -> bool {
    let mut wanted: Vec<&str> = expected.lines().collect();
    wanted.pop_if(|line| line.is_empty());
    let mut got = actual.lines();
    (wanted.iter()).all(|line| same(line, got.next().unwrap_or_default()))
        && got.all(|line| line.trim().is_empty())
}

fn integers(text: &str) -> Option<Vec<i64>> {
    let read = |word: &str| word.parse().ok().filter(|n: &i64| n.to_string() == word);
    text.split_whitespace().map(read).collect()
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn line_checkers_agree_with_their_twins(lead in text(&OF_LINES), a in text(&OF_LINES), b in text(&OF_LINES)) {
        let (a, b) = (format!("{lead}{a}"), format!("{lead}{b}"));
        let exact = lines_match(&a, &b, |a, b| a == b);
        prop_assert_eq!(judged(&checker("fcmp"), &a, &b).is_same(), exact);
        let loose = lines_match(&a, &b, |a, b| a.split_whitespace().eq(b.split_whitespace()));
        prop_assert_eq!(judged(&checker("lcmp"), &a, &b).is_same(), loose);
    }

    #[test]
    fn integer_checkers_agree_with_their_twins(a in text(&OF_NUMBERS), b in text(&OF_NUMBERS)) {
        for (name, sorts) in [("ncmp", false), ("uncmp", true)] {
            let read = |text: &str| integers(text).map(|mut all| {
                if sorts {
                    all.sort();
                }
                all
            });
            let wanted = match (read(&a), read(&b)) {
                (None, _) => "JE",
                (a, b) if a == b => "AC",
                _ => "WA",
            };
            prop_assert_eq!(verdict(&checker(name), &a, &b), wanted, "{}", name);
        }
    }
}
