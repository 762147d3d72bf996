//! Steered changes, killers, enumeration, and inputs of several tests.

use std::collections::BTreeSet;

use super::{SPECS, assert_valid, generator, parse};
use crate::spec::{
    Constants, Enumerated, Enumeration, Hints, Killer, Random, SizeLevel, Strictness,
};

fn steered(spec: &str, input: &str, words: &[&str], compared: &[[i64; 2]]) -> BTreeSet<String> {
    let (spec, random) = (parse(spec), &mut Random::new([0; 3]));
    let input = spec.read(input.as_bytes(), Strictness::Exact).unwrap();
    let hints = Hints {
        constants: &Constants {
            numbers: vec![0, 97, 1 << 99],
            words: words.iter().map(|&it| it.to_owned()).collect(),
        },
        compared,
        donor: Some(&input),
        largest_size: 50,
    };
    let made = (0..150).filter_map(|_| spec.steer(&input, &hints, random));
    made.map(|(_, text)| text).collect()
}

#[test]
fn steered_inputs_and_killers_keep_to_every_spec() {
    for text in SPECS {
        let generator = generator(text);
        let start = (17..).find_map(|it| generator.generate(1, it)).unwrap().1;
        let made = steered(text, &start, &["ab", "é", "0"], &[[1, 7], [i64::MIN, 2]]);
        assert!(!made.is_empty(), "{text}");
        let base = generator.at_size(1, SizeLevel::TOP);
        let killers = Killer::ALL.map(|it| Some(generator.killer(it, &base.as_ref()?.0, 1)?.1));
        for printed in made.iter().chain(killers.iter().flatten()) {
            assert_valid(generator.spec(), printed);
        }
    }
}

#[test]
fn hints_lead_to_what_a_program_compares_with() {
    let two = "int(1, 1e9) int(1, 1e9)";
    assert!(steered(two, "5 9\n", &[], &[[123_456, 9]]).contains("5 123456\n"));
    assert!(steered(two, "5 9\n", &[], &[[123_456, 14]]).contains("123447 9\n"));
    let words = steered(r#"word(1..20, "a-z")"#, "xy\n", &["%d", "lamp"], &[]);
    assert!(words.contains("xylamp\n") || words.contains("lampxy\n"));
}

#[test]
fn killers_have_their_known_forms() {
    let made = |spec: &str, killer| {
        let generator = generator(spec);
        let base = generator.at_size(1, SizeLevel::TOP).unwrap().0;
        generator.killer(killer, &base, 1).map(|(_, text)| text)
    };
    let words = r#"word(8, "a-z"); word(8, "a-z")"#;
    assert_eq!(
        made(words, Killer::ThueMorse).unwrap(),
        "abbabaab\nbaababba\n"
    );
    assert_eq!(made(words, Killer::UnorderedMap), None);
    let list = "ints(300, 1, 1e9)";
    assert!(
        made(list, Killer::UnorderedMap)
            .unwrap()
            .starts_with("541 1082 ")
    );
    assert!(
        made(list, Killer::PythonDict)
            .unwrap()
            .starts_with("257 6 31 156 13 ")
    );
    let fractions = "int(1, 100) int(1, 100) int(1, 100) int(1, 100)";
    assert_eq!(made(fractions, Killer::NearTies).unwrap(), "100 99 99 98\n");
    assert_eq!(made(fractions, Killer::Fibonacci).unwrap(), "55 89 55 89\n");
}

/// The inputs of the first space and what bounds it, unless it is too large.
fn first_space(spec: &str) -> Option<(Vec<String>, Vec<String>)> {
    let (spec, mut space, mut texts) = (parse(spec), Enumeration::default(), Vec::new());
    for _ in 0..3000 {
        match space.next(&spec) {
            Enumerated::Input(_, text) => texts.push(text),
            Enumerated::Invalid => {}
            Enumerated::Finished => return Some((texts, space.limits().to_vec())),
            Enumerated::Endless => break,
        }
    }
    None
}

#[test]
fn a_space_has_each_of_its_inputs_once() {
    for (spec, count, limits) in [
        ("n: int(1, 9); ints(n, 0, 1e9)", 3 + 9, "n ≤ 2; values ≤ 2"),
        (
            "n: int(1, 9); ints(n, 0, 9, distinct, sorted)",
            3 + 3,
            "n ≤ 2; values ≤ 2",
        ),
        ("perm(4)", 24, ""),
        ("tree(3)", 3 * 2 * 4, ""),
        (
            r#"word(1..9, "a-z")"#,
            2 + 4,
            "lengths ≤ 2; only the symbols \"ab\"",
        ),
        (
            "a: int(-9, 9) b: int(0, 1); require a < b",
            2 + 3,
            "values ≥ -2 and ≤ 2",
        ),
    ] {
        let (texts, found) = first_space(spec).unwrap();
        assert_eq!(
            (texts.len(), found.join("; ")),
            (count, limits.to_owned()),
            "{spec}"
        );
        assert_eq!(BTreeSet::from_iter(texts).len(), count);
    }
    assert_eq!(first_space("real(0, 1)"), None);
}

#[test]
fn a_space_without_limits_has_whatever_the_generator_makes() {
    let mut whole = 0;
    for text in SPECS
        .iter()
        .chain(&["n: int(1, 2); ints(n, -1, 1); parents(n)"])
    {
        if let Some((texts, _)) = first_space(text).filter(|it| it.1.is_empty()) {
            let generator = generator(text);
            let mut made = (1..100).filter_map(|it| generator.generate(1, it));
            assert!(made.all(|it| texts.contains(&it.1)), "{text}");
            whole += 1;
        }
    }
    assert!(whole > 0);
}

#[test]
fn an_input_is_cut_after_its_first_tests() {
    let spec = parse("t: int(1, 9); repeat t {; n: int(1, 9); ints(n, 1, 9); }");
    let input = (spec.read(b"3\n1\n7\n2\n8 9\n1\n5\n", Strictness::Exact)).unwrap();
    assert_eq!(spec.test_count(&input), Some(3));
    assert_eq!(spec.first_tests(&input, 2).unwrap(), "2\n1\n7\n2\n8 9\n");
}
