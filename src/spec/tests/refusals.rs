//! In these tables, `»` marks the place that the error must point at.

use super::{assert_valid, parse, text_of};
use crate::spec::{Generator, Spec, Strictness};

/// The spec, the input, a part of the message, and whether the shape alone is right.
#[rustfmt::skip]
const INVALID: &[(&str, &str, &str, bool)] = &[
    ("k: int(1, 100)", "»0\n", "expected an integer in 1..100 (k), found \"0\"", true),
    ("int(1, 100)", "»101\n", "1..100", true),
    ("int(1, 100)", "»007\n", "\"007\"", true),
    ("int(-1, 1)", "»-0\n", "\"-0\"", true),
    ("int(1, 100)", "»340282366920938463463374607431768211457\n", "1..100", true),
    ("int(1, 100)", "»+1\n", "an integer", false),
    ("int(1, 100)", "»1.0\n", "an integer", false),
    ("int(1, 100)", "»", "the end of the input", false),
    ("int(1, 100)", "1 »2\n", "expected the end of the line", false),
    ("int(1, 100)", "1\n\n»2\n", "expected the end of the input", false),
    ("int(1, 100)", "» 1\n", "single spaces", true),
    ("int(1, 9)  int(1, 9)", "1 » 2\n", "single spaces", true),
    ("int(1, 9)  int(1, 9)", "1»\t2\n", "single spaces", true),
    ("int(1, 9)  int(1, 9)", "1»\n2\n", "the end of the line", false),
    ("l: int(1, 9)  int(l, 9)", "5 »4\n", "5..9", true),
    ("real(0, 1, digits = 2)", "»0.125\n", "at most 2 decimals", true),
    ("real(0, 1, digits = 2)", "»1.01\n", "0.00..1.00", true),
    ("real(0, 1)", "»1e-3\n", "a number", true),
    ("real(0, 1)", "»nan\n", "a number", false),
    ("choice(\"YES\", \"NO\")", "»yes\n", "\"YES\" or \"NO\"", true),
    ("\"go\"", "»gone\n", "\"go\"", false),
    ("word(3, \"a-c\")", "ab»d\n", "one of \"abc\"", true),
    ("word(3, \"a-c\")", "»abca\n", "which has 4", false),
    ("word(2..3, \"a-c\")", "»a\n", "2..3 characters", true),
    ("word(3, \"a-c\", sorted)", "ac»b\n", "sorted", true),
    ("word(3, \"가-힣\", distinct)", "가나»가\n", "distinct", true),
    ("word(2, \"가-힣\")", "가»a\n", "one of", true),
    ("n: int(1, 9); ints(n, 1, 9)", "3\n1 2»\n", "the end of the line", false),
    ("n: int(1, 9); ints(n, 1, 9)", "1\n1 »2\n", "the end of the line", false),
    ("ints(1..2, 1, 9)", "1 2 »3\n", "the end of the line", true),
    ("ints(3, 1, 9, sorted)", "1 3 »2\n", "sorted", true),
    ("reals(2, 0, 9, distinct)", "1.5 »1.50\n", "distinct", true),
    ("perm(3)", "1 2 »2\n", "distinct", true),
    ("perm(3, base = 0)", "1 2 »3\n", "0..2", true),
    ("perm(1..9)", "1 »3\n", "1..2", true),
    ("parents(4)", "1 »3 1\n", "1..2", true),
    ("parents(3, base = 0)", "»1 0\n", "0..0", true),
    ("grid(2, 2, \".x\")", "..\n»...\n", "2 characters", false),
    ("grid(2, 2, \".x\")", "..\n»", "the end of the input", false),
    ("grid(2, 2, \".x\", fall = \".\")", ".x\nx».\n", "a filled cell", true),
    ("grid(2, 2, \".\", once = \"S\")", "S.\n.»S\n", "a second", true),
    ("grid(2, 2, \".\", once = \"SE\")", "»S.\n..\n", "one \"E\"", true),
    ("matrix(2, 2, 0, 1)", "0 1\n1 »2\n", "0..1", true),
    ("matrix(2, 1..3, 0, 1)", "0 1\n1»\n", "the end of the line", false),
    ("tree(4)", "1 2\n2 3\n»3 1\n", "closes a cycle", true),
    ("tree(2, base = 0)", "1 »2\n", "0..1 (a vertex)", true),
    ("tree(2, weight = int(1, 9))", "1 2 »0\n", "(a weight)", true),
    ("tree(2, weight = int(1, 9))", "1 2»\n", "(a weight)", false),
    ("graph(3, 1, multi)", "»2 2\n", "a loop", true),
    ("graph(3, 2, loops)", "1 2\n»2 1\n", "twice", true),
    ("graph(3, 3, directed)", "1 2\n2 1\n»1 2\n", "twice", true),
    ("graph(4, 3, connected)", "»1 2\n2 3\n3 1\n", "2 components", true),
    ("graph(3, 3, directed, acyclic)", "»1 2\n2 3\n3 1\n", "a cycle", true),
    ("repeat i: 3 {; int(1, i); }", "1\n»3\n1\n", "1..2", true),
    ("repeat 1..2 {; int(1, 9); }", "1\n2\n»3\n", "the end of the input", true),
    ("repeat 1..9 {; int(1, 9); }", "1\n»x\n3\n", "an integer", false),
    ("repeat 2..9 {; int(0, 9); }; \"0\"", "1\n»0\n", "at least 2 rounds", true),
    ("repeat 1..9 {; int(0, 9); }; \"0\"", "1\n2\n»", "\"0\"", false),
    ("repeat 1..9 {; int(0, 9); }; \"0\"", "1\n0\n»2\n0\n", "the end of the input", false),
    ("either {; \"a\"; \"b\"  int(1, 9); }", "»c\n", "\"a\" or \"b\"", false),
    ("either {; \"a\"  n: int(1, 9); \"b\"; }; sum n <= 5", "»c\n", "\"a\" or \"b\"", false),
    ("either {; \"a\"  n: int(1, 9); \"b\"; }; sum n <= 5", "a »6\n", "at most 5", true),
    ("either {; \"a\"; \"b\"  int(1, 9); }", "b »0\n", "1..9", true),
    ("a: int(1, 9)  b: int(1, 9)  int(1, 9); require 1 < a < b", "2 »2 2\n", "`1 < a < b`", true),
    ("repeat 3 {; n: int(1, 9); }; sum n <= 9", "5\n»5\n1\n", "at most 9, found 10", true),
    ("pattern(\"[A-Z]{2}[0-9]\")", "»A12\n", "of the form", true),
    ("int(1, 9, step = 2)", "»4\n", "in steps of 2", true),
    ("ints(3, 1, 9, descending)", "3 1 »2\n", "descending", true),
    ("matrix(2, 2, 1, 9, symmetric)", "1 2\n»3 1\n", "row 1, column 2", true),
    ("matrix(2, 2, 1, 9, diagonal = 0)", "0 2\n3 »1\n", "the diagonal", true),
    ("tree(2, weight = int(1, 9), weight = int(0, 1))", "1 2 5 »2\n", "0..1", true),
    ("repeat 2, distinct {; int(1, 9)  int(1, 9); }", "1 2\n»1 2\n", "distinct rows", true),
    ("a: ints(3, 1, 9); require sum(a) == 5", "»1 2 3\n", "but sum(a) is 6", true),
    ("p: perm(3); require p[i] != i", "»3 2 1\n", "fails at [2]", true),
    ("s: word(1..9, \"a\"); word(len(s), \"a\")", "aa\n»a\n", "2 characters", false),
    ("n: int(-9, 9); ints(n, 1, 9)", "-1\n»\n", "no possible length", false),
    ("n: int(1, 1e18); ints(n, 1, 9)", "1000000000000000000\n1»\n", "the end of the line", false),
];

/// The spec, and a part of the message.
#[rustfmt::skip]
const BAD: &[(&str, &str)] = &[
    ("»# nothing", "describes no input"),
    ("n: int(1, 9»", "`,` or `)`"),
    ("n »int(1, 9)", "`:` after a name"),
    ("»itn(1, 9)", "unknown item"),
    ("int(1, »m)", "unknown name"),
    ("»int(1)", "int(lo, hi)"),
    ("»int(9, 1)", "no value"),
    ("int(1, »1e39)", "128 bits"),
    ("int(1, »2 ^ 127)", "128 bits"),
    ("int(1, »1 / 0)", "divides by zero"),
    ("»real(0, 1e38, digits = 18)", "128 bits"),
    ("ints(»-1, 1, 9)", "whole number"),
    ("ints(»5..2, 1, 9)", "whole number"),
    ("ints(2, 1, 9, »sortd)", "unknown option"),
    ("ints(2, 1, 9, sorted, »sorted)", "twice"),
    ("word(2, »\"z-a\")", "backwards"),
    ("»\"\u{feff}\"", "a literal"),
    ("int(1, 9)  »tree(3)", "whole lines"),
    ("»graph(3, 2, acyclic, loops)", "rules out"),
    ("a: ints(2, 1, 9); int(1, »a)", "not a single number"),
    ("repeat 2 {; n: int(1, 9); }; int(1, »n)", "only inside"),
    ("repeat »2 {; }", "no line to repeat"),
    ("x: real(0, 1); sum »x <= 1", "summed"),
    ("n: int(1, 9); require »n > 9", "this condition"),
    ("n: int(1, 9); »int(10, n)", "bounds"),
    ("repeat 3 {; n: int(2, 9); }; »sum n <= 5", "this sum"),
    ("pattern(»\"[a-z]+\")", "needs a limit"),
    ("pattern(»\"(a|b\")", "no `)`"),
    ("pattern(»\"a?\")", "at least one"),
    ("pattern(»\"(a{999}){999}\")", "too long"),
    ("int(1, 9, step = »0)", "a step"),
    ("a: ints(2, 1, 9); require »summ(a) > 1", "unknown function"),
    ("n: int(1, 9); require »sum(n) > 1", "needs a list"),
    ("a: ints(2, 1, 9); require »all(a[i] != a[j])", "two positions"),
    ("a: ints(2, 1, 9); require »connected(a)", "does not fit"),
    ("a: ints(2, 1, 9); require »sum(a) == 19", "this condition"),
    ("»{; int(1, 9); }", "an option"),
    ("»ints(5, 1, 4, distinct)", "too few values"),
    ("»graph(3, 4)", "no such graph"),
    ("»graph(5, 3, connected)", "no such graph"),
    ("»grid(1, 1, \".\", once = \"SE\")", "too few cells"),
    ("»ints(1e18, 1, 9)", "32 MB"),
    ("»matrix(1e30, 1e30, 1, 9)", "32 MB"),
    ("»tree(7e6)", "32 MB"),
    ("»graph(1e4, 8e6)", "32 MB"),
    ("»perm(1e7)", "32 MB"),
    ("»ints(5e6, 1e8, 1e9)", "32 MB"),
    ("»grid(5000, 5000, \"가나\")", "32 MB"),
    ("repeat »1e4 {; n: int(1e4, 1e5); ints(n / 2, 1, 9); }", "32 MB"),
    ("repeat »3e3 {; repeat 3e3 {; \"a\"; }; }", "4 million rounds"),
    ("n: int(1, 9); ints(1e7, 1, 9); require »n > 9", "this condition"),
    ("repeat »1e9 {; int(1, 9); }", "32 MB"),
];

fn unmarked(text: &str) -> (String, usize) {
    (text.replace('»', ""), text.find('»').unwrap())
}

#[test]
fn an_invalid_input_is_refused_at_its_fault() {
    for &(spec, marked, message, _) in INVALID {
        let (text, at) = unmarked(marked);
        let read = parse(spec).read(text.as_bytes(), Strictness::Exact);
        let is_right =
            |f: &crate::spec::Violation| f.span.start == at && f.message.contains(message);
        assert!(
            read.as_ref().is_err_and(is_right),
            "{spec}: {marked:?}: {read:?}"
        );
    }
}

#[test]
fn a_check_of_shape_refuses_only_a_wrong_structure() {
    for &(spec, marked, _, has_shape) in INVALID {
        let read = parse(spec).read(unmarked(marked).0.as_bytes(), Strictness::Shape);
        assert_eq!(read.is_ok(), has_shape, "{spec}: {marked:?}: {read:?}");
    }
}

#[test]
fn line_ends_and_trailing_whitespace_are_free() {
    let spec = parse("int(1, 9); word(2, \"ab\")");
    for text in ["1\nab", "1\r\nab\r\n", "1\rab\r", "\u{feff}1 \nab\t\n\n \n"] {
        let input = spec.read(text.as_bytes(), Strictness::Exact).unwrap();
        assert_eq!(spec.print(&input), "1\nab\n");
    }
    let fault = spec.read(b"1\na\xff", Strictness::Shape).unwrap_err();
    assert_eq!(
        (fault.span.start, &*fault.message),
        (3, "expected UTF-8 text")
    );
}

#[test]
fn a_first_reading_that_fails_later_is_taken_back() {
    for (spec, text) in [
        ("repeat 1..9 {; int(1, 9); }; int(1, 9)", "1\n2\n3\n"),
        ("ints(1..9, 1, 9)  ints(2..9, 1, 9)", "1 2 3\n"),
        (
            "either {; int(1, 9); matrix(2, 1, 1, 9); }; \"end\"",
            "1\n2\nend\n",
        ),
        (
            "either {; n: int(1, 9); int(1, 5); }; n: int(1, 9); sum n <= 9",
            "5\n9\n",
        ),
    ] {
        assert_valid(&parse(spec), text);
    }
}

#[test]
fn a_bad_spec_is_refused_at_its_fault() {
    for (marked, message) in BAD {
        let (text, at) = unmarked(&text_of(marked));
        let fault = Spec::parse(&text)
            .and_then(|spec| Generator::new(spec, false))
            .err();
        let is_right =
            |f: &crate::spec::SpecError| f.span.start == at && f.message.contains(message);
        assert!(fault.as_ref().is_some_and(is_right), "{marked}: {fault:?}");
    }
}
