//! The inputs that are meant to be slow, and their summaries.

use super::{SPECS, assert_valid, generator};
use crate::spec::SizeLevel;

fn summaries(spec: &str) -> Vec<String> {
    let generator = generator(spec);
    let inputs = (0..generator.heavy_styles()).filter_map(|number| generator.heavy(1, number));
    (inputs.map(|(input, _)| generator.spec().summarize(&input).join("; "))).collect()
}

fn steps(spec: &str) -> Vec<(String, u64)> {
    let generator = generator(spec);
    let inputs = (SizeLevel::steps().into_iter())
        .map(|size_level| generator.at_size(1, size_level).unwrap().0);
    inputs
        .filter_map(|input| generator.spec().measures(&input).pop())
        .collect()
}

#[test]
fn heavy_inputs_and_rungs_keep_to_every_spec() {
    for text in SPECS {
        let (generator, mut made) = (generator(text), 0);
        let heavy = (0..generator.heavy_styles() + 8).map(|number| generator.heavy(7, number));
        let levels = SizeLevel::steps().into_iter().chain([SizeLevel::BOTTOM]);
        for (input, printed) in (heavy.chain(levels.map(|it| generator.at_size(7, it)))).flatten() {
            assert_valid(generator.spec(), &printed);
            let phrases = generator.spec().summarize(&input);
            assert!(phrases.iter().all(|it| !it.ends_with(": ")), "{phrases:?}");
            made += 1;
        }
        assert!(made > 20, "{text}: {made}");
    }
}

#[test]
fn the_classic_worst_cases_are_among_the_fixed_styles() {
    const LIST: &str = "n: int(1, 3000); a: ints(n, -1e9, 1e9)";
    const TESTS: &str = "t: int(1, 50); repeat t {; n: int(1, 900); tree(n); }; sum n <= 900";
    for (spec, wanted) in [
        (LIST, "n = 3,000; a: ascending"),
        (LIST, "n = 3,000; a: descending"),
        (LIST, "n = 3,000; a: all -1,000,000,000"),
        (LIST, "n = 3,000; a: primes, unsorted"),
        (TESTS, "t = 1; n = 900; tree: a path"),
        (TESTS, "t = 1; n = 900; tree: a star"),
        (TESTS, "t = 50; n up to 18; tree: a path"),
        ("n: int(2, 500); parents(n)", "n = 500; tree: a path"),
        (r#"s: word(1..999, "a-z")"#, "s: 999 long, all \"a\""),
        ("n: int(1, 1e12)", "(a prime)"),
        ("graph(5, 10, connected)", "graph: 1 deep"),
    ] {
        let found = summaries(spec);
        assert!(found.iter().any(|it| it.ends_with(wanted)), "{found:#?}");
    }
}

#[test]
fn the_ladder_rises_to_the_largest_size() {
    for (spec, name, least_top) in [
        ("n: int(1, 5000); ints(n, 1, 9)", "n", 5000),
        (r#"grid(12, 6, ".RGB", fall = ".")"#, "filled cells", 72),
        ("x: int(1, 1e12)", "x", 999_000_000_000),
    ] {
        let levels = steps(spec);
        assert!(levels.iter().all(|(axis, _)| axis == name), "{levels:?}");
        assert!(levels.is_sorted(), "{levels:?}");
        let (low, top) = (levels[0].1, levels[levels.len() - 1].1);
        assert!(top >= least_top && low < top / 50, "{levels:?}");
    }
}
