use std::collections::HashSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{SPECS, assert_valid, generator, parse, text_of};
use crate::spec::{Candidate, Generator, Plan, Spec, Strictness, Tester, shrink};

/// Checks every candidate, and lets an arbitrary share of them go on failing.
struct FakeTester<'a> {
    spec: &'a Spec,
    one_in: u8,
    seen: usize,
    best: String,
}

impl Tester for FakeTester<'_> {
    fn width(&self) -> usize {
        2
    }

    fn first_failing(&mut self, candidates: &[Candidate]) -> Option<usize> {
        for candidate in candidates {
            assert_valid(self.spec, &candidate.text);
        }
        self.seen += candidates.len();
        let hash = |candidate: &Candidate| blake3::hash(candidate.text.as_bytes()).as_bytes()[0];
        let first = candidates.iter().position(|c| hash(c) % self.one_in == 0)?;
        self.best.clone_from(&candidates[first].text);
        Some(first)
    }

    fn should_stop(&self) -> bool {
        self.seen > 150
    }

    fn is_stalled(&self) -> bool {
        true
    }
}

/// Each edit is a place, a number of bytes to remove there, and what to put in.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    const PIECES: &str = "||| |\n|\r|\t|0|1|9|-|.|..|,|(|)|{|}|\"|\\|#|:|=|^|*|/|é|\u{feff}|n|e|\
        1e38|0.5|170141183460469231731687303715884105727|repeat |either |require |sum |[|]|len(";
    let piece = select(Vec::from_iter(PIECES.split('|')));
    prop::collection::vec((any::<Index>(), 0..3usize, piece), 1..4)
}

fn mangled(text: &str, edits: &[(Index, usize, &str)]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (place, removed, piece) in edits {
        let at = place.index(bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + removed), piece.bytes());
    }
    bytes
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 0, ..crate::seeded(3) })]

    #[test]
    fn what_is_generated_validates_and_prints_back(seed: u64) {
        for text in SPECS {
            for is_uniform in [false, true] {
                let generator = Generator::new(parse(text), is_uniform).unwrap();
                let tries = if is_uniform { 10 } else { 80 };
                let made = Vec::from_iter((1..=tries).filter_map(|n| generator.generate(seed, n)));
                assert_eq!(made.len() as u64, tries, "{text}");
                for (input, text) in made {
                    let spec = generator.spec();
                    assert_eq!(spec.print(&input), text);
                    assert_valid(spec, &text);
                    for loose in [Strictness::AnySpacing, Strictness::Shape] {
                        let read = spec.read(text.as_bytes(), loose);
                        assert!(read.is_ok(), "{}\n{text:?}\n{read:?}", spec.text());
                    }
                }
            }
        }
    }

    #[test]
    fn what_is_mutated_validates(seed: u64) {
        for text in SPECS {
            let generator = generator(text);
            let spec = generator.spec();
            let originals = Vec::from_iter((8..20).filter_map(|n| Some(generator.generate(seed, n)?.0)));
            let made = Vec::from_iter((0..60).filter_map(|n| spec.mutate(&originals, seed, n)));
            assert!(made.len() > 30, "{text}");
            made.iter().for_each(|(_, text)| assert_valid(spec, text));
            assert_eq!(spec.mutate(&originals, seed, 7), spec.mutate(&originals, seed, 7));
        }
    }

    #[test]
    fn every_shrink_candidate_validates(seed: u64) {
        let mut seen = 0;
        for text in SPECS {
            let generator = generator(text);
            let spec = generator.spec();
            for (number, one_in) in [(9, 3), (Plan::SAMPLE, 40), (24, 8)] {
                let start = Candidate::of(spec, generator.generate(seed, number).unwrap().0).unwrap();
                let (size, best) = (start.size(), start.text.clone());
                let mut tester = FakeTester { spec, one_in, seen: 0, best };
                let end = shrink(&generator, start, seed, &mut tester);
                assert!(end.size() <= size, "{text}");
                assert_eq!(end.text, tester.best, "{text}");
                seen += tester.seen;
            }
        }
        assert!(seen > 50 * SPECS.len(), "only {seen} candidates");
    }

    #[test]
    fn an_input_depends_only_on_its_seed_and_number(seed: u64) {
        for text in SPECS {
            let (one, other) = (generator(text), generator(text));
            let forwards = Vec::from_iter((10..25).map(|n| one.generate(seed, n)));
            let backwards = Vec::from_iter((10..25).rev().map(|n| other.generate(seed, n)));
            assert!(forwards.iter().eq(backwards.iter().rev()), "{text}");
            assert!((10..25).map(|n| one.generate(!seed, n)).ne(forwards), "{text}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_mangled_spec_is_parsed_or_gets_a_place(text in select(SPECS), edits in edits()) {
        let text = String::from_utf8_lossy(&mangled(&text_of(text), &edits)).into_owned();
        match Spec::parse(&text) {
            Ok(spec) => prop_assert_eq!(spec.text(), &text),
            Err(fault) => prop_assert!(text.get(fault.span).is_some()),
        }
    }

    #[test]
    fn a_mangled_input_is_read_or_gets_a_place(which: Index, seed: u64, edits in edits()) {
        static GENERATORS: LazyLock<Vec<Generator>> =
            LazyLock::new(|| SPECS.iter().map(|text| generator(text)).collect());
        let generator = which.get(&GENERATORS);
        let bytes = mangled(&generator.generate(seed, Plan::SAMPLE).unwrap().1, &edits);
        let mut was_accepted = false;
        for strictness in [Strictness::Exact, Strictness::AnySpacing, Strictness::Shape] {
            match generator.spec().read(&bytes, strictness) {
                Ok(_) => was_accepted = true,
                Err(fault) => {
                    prop_assert!(!was_accepted, "{strictness:?} is stricter: {fault:?}");
                    prop_assert!(bytes.get(fault.span).is_some());
                }
            }
        }
    }
}

#[test]
fn the_largest_sizes_come_early() {
    #[rustfmt::skip]
    let table = [
        ("n: int(1, 2e5); ints(n, -1e9, 1e9)", "200000"),
        ("n: int(1, 5e4); require n % 2 == 1; perm(n)", "49999"),
        ("n: int(2, 1e4)  m: int(n - 1, min(2e4, n * (n - 1) / 2)); graph(n, m, connected)", "10000 20000"),
        ("r: int(1, 3e4)  c: int(1, 3e4); require r * c <= 3e4; grid(r, c, \".x\")", "30000 1"),
        ("t: int(1, 1e3); repeat t {; n: int(1, 5e4); ints(n, 1, n); }; sum n <= 5e4", "1\n50000"),
        ("t: int(1, 1e3); repeat t {; n: int(1, 5e4); ints(n, 1, n); }; sum n <= 3e4", "1\n30000"),
        ("t: int(1, 1e3); repeat t {; n: int(1, 5e4); ints(n, 1, n); }; sum n <= 5e4", "1000"),
    ];
    for (text, start) in table {
        let (generator, start) = (generator(text), format!("{start}\n"));
        let mut opening = (1..=Plan::OPENING).filter_map(|number| generator.generate(1, number));
        let largest = opening.find(|(_, text)| text.starts_with(&start));
        let (_, largest) = largest.unwrap_or_else(|| panic!("no {start:?} from {text}"));
        assert_valid(generator.spec(), &largest);
    }
}

#[test]
fn a_spec_whose_smallest_input_is_small_is_accepted() {
    let deep = "repeat 1..1e9 {; ".repeat(20) + "int(1, 9)" + &"; }".repeat(20);
    let counted = "n: int(1, 1e9); repeat n {; ".repeat(20) + "int(1, 9)" + &"; }".repeat(20);
    for text in [
        "n: int(1, 1e18); ints(n, 1, n)",
        "n: int(1, 1e18); matrix(n, n, 1, n); tree(n); word(n, \"ab\")",
        "n: int(0, 100); ints(2 ^ n, 0, 1)",
        "either {; ints(1e18, 1, 9); int(1, 9); }",
        "n: int(1, 1e9); ints(1e9 / n ^ 3, 1, 9); require n > 999",
        &deep,
        &counted,
    ] {
        let generator = generator(text);
        assert_valid(generator.spec(), &generator.generate(1, 2).unwrap().1);
    }
}

#[test]
fn rounds_that_print_nothing_are_few_enough_to_read_back() {
    let generator = generator("n: int(1, 1e9); repeat n {; repeat 0 {; int(1, 9); }; }");
    assert_valid(generator.spec(), &generator.generate(1, 18).unwrap().1);
}

#[test]
fn narrowing_lowers_a_value_the_values_of_a_list_or_a_length() {
    for (text, expected) in [
        ("x: int(1, 1e9)", &["1\n", "2\n"][..]),
        ("x: ints(1, 2, 1e9)", &["2\n"]),
        ("x: matrix(1, 2, 2, 1e9)", &["2 2\n"]),
        ("repeat 1 {; x: word(1..99, \"a\"); }", &["a\n", "aa\n"]),
    ] {
        let mut spec = parse(text);
        spec.narrow("x", crate::spec::Side::High, 2).unwrap();
        let generator = Generator::new(spec, false).unwrap();
        let made: HashSet<String> = (1..99)
            .map(|n| generator.generate(1, n).unwrap().1)
            .collect();
        assert_eq!(made, expected.iter().map(|&text| text.to_owned()).collect());
    }
}

#[test]
fn what_has_no_bound_to_lower_cannot_be_narrowed() {
    for item in [
        "tree(9)",
        "perm(9)",
        "grid(9, 9, \"a\")",
        "word(9, \"a\")",
        "choice(\"a\")",
    ] {
        let fault = parse(&format!("x: {item}"))
            .narrow("x", crate::spec::Side::High, 2)
            .unwrap_err();
        assert!(fault.message.contains("no bound"), "{fault:?}");
    }
}
