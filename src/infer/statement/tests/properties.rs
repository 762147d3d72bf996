use std::sync::LazyLock;
use std::time::Instant;

use proptest::prelude::*;

use super::super::read::Reading;
use super::{Reader, pasted, read};
use crate::infer::draft::Draft;
use crate::infer::samples::{self, Guide, Sample};
use crate::results::Inference;

const SAMPLES: [&str; 6] = [
    "4 2\n31 7 12 88\n1 3\n2 4\n",
    "2\n3\n101\n2\n11\n",
    "4 4\n1 2 7\n3 2 9\n3 4 1\n4 1 5\n",
    "2 3\n#.#\n..#\n0.25\n",
    "4\npush 5\npop\npush 70\npop\n",
    "some words on a line\n",
];

const PARTS: &str = "n;m;k;i;s;a;a_i;a_{i+1};a_1;a_n;ai;x1;|s|;|a_i|;u, v;nm;0;1;-5;100;105;1e38;10^99;2^n;0.5;1,000;\
    170141183460469231731687303715884105727;≤;≤;≤;<;≥;=;≠;+;-;·;/;^;(;);{;};[;];,;.;…;$;∑;min(;\\frac{;\\;&#;';\"a\";—;\n;\n```\n;:;\
    The first line contains;Each of the next;lines;integers;string;test case;the sum of;length of;at most;between;and;or;\
    distinct;sorted;permutation;tree;connected;no loops;odd;multiple of;lowercase;digits;positive;same length;Subtask;\
    guaranteed;leading zeros;not;첫째 줄에;개의 줄;주어진다;이하;자연수;만;번째 줄까지;以下;от;\u{200b}";

fn text() -> impl Strategy<Value = String> {
    let known = prop::sample::select(Vec::from_iter(PARTS.split(';'))).prop_map(str::to_owned);
    let part = (
        prop_oneof![20 => known, 1 => r"\PC"],
        prop::bool::weighted(0.8),
    );
    prop::collection::vec(part, 1..40).prop_map(|parts| {
        String::from_iter(
            parts
                .into_iter()
                .map(|(part, is_spaced)| part + if is_spaced { " " } else { "" }),
        )
    })
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_text_leaves_a_spec_that_reads_the_samples(text in text(), at in 0..SAMPLES.len()) {
        static DRAFTS: LazyLock<[Draft; 6]> = LazyLock::new(|| SAMPLES.map(|it| samples::infer(&[it]).draft));
        let (pasted, texts) = (pasted(&text), &SAMPLES[at..=at]);
        let reader = Reader::new(&pasted).unwrap();
        reader.proposals(&[Sample::new(texts[0])]);
        reader.mark_digits(&DRAFTS[at], &mut [Sample::new(texts[0])]);
        let draft = reader.apply(&DRAFTS[at], texts, &mut Inference::default());
        prop_assert!(draft.is_sound(texts), "{}", draft.text(&[]));
        prop_assert!(crate::spec::Spec::parse(&draft.text_with_quotes()).is_ok());
    }
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn any_text_leaves_some_layout(text in text(), at in 0..SAMPLES.len()) {
        let text = format!("The first line contains {text}");
        prop_assert!(!read(SAMPLES[at], &text).spec().is_empty());
    }
}

#[test]
fn the_time_is_linear_in_the_text() {
    let seconds = |unit: &str, bytes: usize| {
        let pasted = pasted(&unit.repeat(bytes / unit.len()));
        let once = |_| {
            let start = Instant::now();
            Reading::of(&pasted);
            start.elapsed().as_secs_f64()
        };
        (0..2).map(once).fold(f64::MAX, f64::min)
    };
    for unit in [
        "(",
        "1≤n",
        "a, ",
        "n\n",
        "'",
        "a_{",
        "|",
        "1,000",
        "이하",
        "x is odd. ",
        "a_1 ... ",
        "$ ",
    ] {
        let (short, long) = (seconds(unit, 1 << 9), seconds(unit, 1 << 12));
        // Eight times the text would take 64 times as long if the time were quadratic.
        assert!(
            long < 28.0 * short + 0.05,
            "{unit:?}: {short} s, then {long} s"
        );
    }
}

#[test]
fn a_text_over_the_limit_is_refused() {
    let error = Reader::new(&pasted(&"n ".repeat(40_000))).err().unwrap();
    assert!(error.to_string().contains("64 KB"));
}
