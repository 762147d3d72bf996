//! Conditions that are added to a finished spec, and conditions that rejection could not meet.

use super::{assert_valid, generator, parse};
use crate::spec::{Generator, Plan, Strictness};

/// The spec, a condition, an input that it keeps, and one that it rules out.
#[rustfmt::skip]
const ADDED: &[(&str, &str, &str, &str)] = &[
    ("n: int(1, 9); ints(n, 1, 9)", "n > 1 and n % 2 == 1", "3\n1 1 1", "2\n1 1"),
    ("n: int(1, 9); a: ints(n, -9, 9)", "a >= 3", "1\n3", "2\n3 2"),
    ("n: int(1, 9); a: ints(n, -9, 9)", "all(a[i] <= n) and a != 0 and len(a) >= 2", "2\n2 -1", "2\n2 0"),
    ("a: ints(3, 1, 9)", "sorted(a) and distinct(a)", "1 2 3", "1 1 3"),
    ("a: ints(3, 1, 9)", "permutation(a)", "3 1 2", "4 1 2"),
    ("x: real(0, 9, digits = 2)", "x > 2.5", "2.51", "2.50"),
    (r#"s: word(1..9, "a-z0-9")"#, r#"len(s) >= 2 and chars(s, "a-c")"#, "ab", "a"),
    (r#"s: word(1..9, "a-z0-9")"#, r#"matches(s, "[a-z]{2}[0-9]")"#, "ab1", "a11"),
    (r#"s: word(1..2, "01")  op: choice("ADD", "DEL")"#, r#"s != "0" and op != "DEL""#, "00 ADD", "0 ADD"),
    ("k: int(1, 9); repeat 2 {; l: int(1, 9)  r: int(1, 9); }", "l < r and r <= k", "3\n1 2\n2 3", "3\n1 2\n2 2"),
    ("repeat 2 {; x: int(1, 9); }; k: int(1, 9)", "x < k", "1\n2\n3", "1\n3\n3"),
    ("repeat 2 {; x: int(1, 9); }", "max(x) == 9 and descending(x)", "9\n2", "2\n9"),
    ("repeat 2 {; x: int(1, 2)  y: int(1, 2); }", "distinct(x, y)", "1 2\n1 1", "1 2\n1 2"),
    (r#"repeat 2 {; s: word(1..3, "ab"); }"#, "distinct_rows(s) and same_length(s)", "aa\nab", "aa\nb"),
    (r#"either {; "a"  x: int(1, 9); "b"  x: int(1, 9); }"#, "x >= 5", "b 5", "b 4"),
    ("each(2, x: int(1, 9), word(1, \"a\"))", "x >= 5", "5 a 6 a", "5 a 4 a"),
    ("m: matrix(2, 2, 0, 9)", "symmetric(m) and m[i][i] == 0", "0 1\n1 0", "0 1\n1 1"),
    ("g: graph(3, 2, multi, loops, weight = int(0, 9))", "connected(g) and no_loops(g) and g >= 1", "1 2 1\n3 2 1", "1 2 1\n2 1 1"),
];

#[test]
fn an_added_condition_limits_what_is_read_and_generated() {
    for &(text, condition, kept, ruled_out) in ADDED {
        let (original, mut spec) = (parse(text), parse(text));
        (spec.require(condition)).unwrap_or_else(|fault| panic!("{condition}: {fault:?}"));
        assert_eq!(spec.text(), original.text());
        assert_valid(&spec, &format!("{kept}\n"));
        assert_valid(&original, &format!("{ruled_out}\n"));
        assert!(
            spec.read(ruled_out.as_bytes(), Strictness::Exact).is_err(),
            "{condition}"
        );
        let generator = Generator::new(spec, false).unwrap();
        for number in 1..30 {
            let (input, text) = generator.generate(1, number).expect(condition);
            assert_valid(generator.spec(), &text);
            assert!(original.read(text.as_bytes(), Strictness::Exact).is_ok());
            let mutated = generator.spec().mutate(&[input], 1, number);
            assert_valid(generator.spec(), &mutated.expect(condition).1);
        }
    }
}

#[test]
fn a_bound_narrows_the_item_as_if_it_were_written_there() {
    let mut spec = parse(r#"n: int(1, 99); a: ints(n, -1e9, 1e9); s: word(1..9, "ab")"#);
    spec.add_alias("size", "n");
    spec.require("size > 2 and 3 <= a <= n and len(s) >= 2")
        .unwrap();
    spec.narrow("size", crate::spec::Side::High, 50).unwrap();
    let narrowed = Generator::new(spec, false).unwrap();
    let written = generator(r#"n: int(3, 50); a: ints(n, 3, n); s: word(2..9, "ab")"#);
    (1..30)
        .for_each(|number| assert_eq!(narrowed.generate(1, number), written.generate(1, number)));
}

#[test]
fn a_condition_that_cannot_be_added_says_why() {
    for (condition, why) in [
        ("m > 1", "unknown name `m`"),
        ("n = 1", "expected an operator"),
        ("n > 9", "no value is left"),
        ("sorted(n)", "does not fit"),
        ("x < y", "is known only inside"),
        ("n > 1 or sorted(n)", "must stand alone"),
    ] {
        let mut spec = parse("n: int(1, 9); either {; x: int(1, 9); y: int(1, 9); }");
        let fault = spec.require(condition).unwrap_err();
        assert!(fault.message.contains(why), "{condition}: {fault:?}");
        assert!(condition.get(fault.span).is_some());
    }
}

#[test]
fn the_new_words_are_still_names() {
    let text = "len: int(1, 3)  count: int(len, 4)  all: int(1, max(count)); repeat count {; distinct: int(1, all)  ints(distinct, 1, len); }";
    assert_valid(&parse(text), "1 1 1\n1 1\n");
}

#[test]
fn rare_inputs_are_built_at_the_largest_size() {
    for text in [
        "n: int(1, 900); a: ints(n, 1, 1e9); require sum(a) == 1000",
        "n: int(1, 900); a: ints(n, 1, 1e6, distinct, sorted); require sum(a) == 405450",
        r#"n: int(1, 900); s: word(n, "ab"); require count(s == "a") == count(s == "b")"#,
        "n: int(1, 900); repeat n {; l: int(1, 1e9)  r: int(l, 1e9); }; require sorted(r)",
        "n: int(1, 900); p: perm(n); require all(p[i] != i)",
        "n: int(1, 900); a: ints(n, 1, 1e9); require a % 7 == 3 and any(a == 10)",
        "n: int(1, 900); repeat n, distinct {; int(1, 30)  int(1, 30); }",
        "n: int(1, 900); repeat n {; x: int(1, 900); }; require distinct(x) and sorted(x)",
    ] {
        let generator = generator(text);
        let mut opening = (1..=Plan::OPENING).filter_map(|number| generator.generate(1, number));
        let largest = opening.find(|(_, text)| text.starts_with("900\n"));
        assert_valid(generator.spec(), &largest.expect(text).1);
    }
}
