//! When an output counts as the answer.

use crate::support::{Said, Workspace};

/// Judges one output for each pair of answer and output.
fn judged(settings: &str, flags: &str, pairs: &[(&str, &str)]) -> Said {
    echoing(settings, pairs).json(flags)
}

fn echoing(settings: &str, pairs: &[(&str, &str)]) -> Workspace {
    let w = Workspace::empty();
    w.write("cases/problem.toml", settings);
    w.script("solutions/echo.sh", "exec cat");
    for (index, (answer, output)) in pairs.iter().enumerate() {
        w.case(&format!("cases/{index}"), output, answer);
    }
    w
}

const LOOSE_ENDS: [(&str, &str); 5] = [
    ("1 2\n3\n", "1 2  \n3\t\n"),
    ("1 2\n3\n", "1 2\r\n3\r\n"),
    ("1 2\r\n3\r\n", "1 2\n3\n"),
    ("1 2\n3\n", "1 2\n3"),
    ("1 2\n3\n", "1 2\n3\n\n\n"),
];

#[test]
fn line_ends_do_not_matter_and_need_no_note() {
    for flags in ["", "--compare lines", "--compare any-order"] {
        let said = judged("", flags, &LOOSE_ENDS).exits(0);
        assert_eq!(said.gives("AC AC AC AC AC").column("message"), [""; 5]);
    }
}

#[test]
fn exact_means_the_same_bytes() {
    judged("compare = 'exact'", "", &LOOSE_ENDS).gives("WA WA WA WA WA");
    judged("compare = 'exact'", "", &[("a \r\n", "a \r\n")]).gives("AC");
}

#[test]
fn the_same_tokens_on_other_lines_pass_with_a_note() {
    let w = echoing("", &[("1 2\n3\n", "1\n2 3\n")]);
    w.json("").exits(0).gives("AC");
    w.run("").says("note").says("a strict judge would refuse");
    w.write("cases/problem.toml", "compare = 'lines'");
    w.json("").exits(1).gives("WA");
    w.json("--compare tokens").exits(0).gives("AC");
}

#[test]
fn missing_extra_and_split_tokens_are_wrong() {
    let pairs = [
        ("1 2", "1"),
        ("1", "1 2"),
        ("12", "1 2"),
        ("1", ""),
        ("", "1"),
    ];
    judged("", "", &pairs).exits(1).gives("WA WA WA WA WA");
    judged("", "", &[("", "")]).exits(0).gives("AC");
}

#[test]
fn any_order_still_counts_each_line() {
    let pairs = [
        ("a b\nc\n", "c\na b\n"),
        ("a\na\nb\n", "a\nb\nb\n"),
        ("a\nb\n", "a\n"),
    ];
    judged("compare = 'any-order'", "", &pairs).gives("AC WA WA");
}

#[test]
fn case_matters_unless_it_is_ignored() {
    let pairs = [("YES\n", "Yes\n"), ("YES\n", "no\n")];
    judged("", "", &pairs).gives("WA WA").says("ignore_case");
    judged("ignore_case = true", "", &pairs).gives("AC WA");
}

#[test]
fn a_tolerance_is_absolute_or_relative() {
    let pairs = [
        ("0.0", "0.0000005"),
        ("1000000.0", "1000000.5"),
        ("2", "2.0"),
        ("1.0", "1.00001"),
        ("1.0", "nan"),
        ("1.0", "inf"),
        ("123456789012345678", "123456789012345679"),
    ];
    judged("tolerance = 1e-6", "", &pairs).gives("AC AC AC WA WA WA WA");
    judged("", "--tolerance 1e-3", &pairs).gives("AC AC AC AC WA WA WA");
    judged("", "", &pairs).gives("WA WA WA WA WA WA WA");
    judged("", "", &[("2", "2.0")])
        .gives("WA")
        .says("--tolerance");
}
