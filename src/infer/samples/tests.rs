use super::*;
use crate::infer::draft::GuessId;
use crate::spec::Strictness;
use proptest::prelude::*;

/// The samples, a part of the likely spec, an input that is likely, and one that is not.
#[rustfmt::skip]
const SHARED: &[(&[&str], &str, &str, &str)] = &[
    (&["3\n40 7 19", "5\n8 61 23 90 14", "1\n55"], "require n % 2 == 1", "1\n9", "2\n9 8"),
    (&["9 4", "7 7"], "y: int(3, x)", "5 5", "4 5"),
    (&["planet\nplenty", "cat\ncut"], "word(len(s),", "abcd\ndcba", "abcd\nabc"),
    (&["TK123", "TK780"], "TK[0-9]{3}", "TK000", "00000"),
    (&["3\n12:21\n23:59\n07:05"], "2[0-3]):[0-5][0-9]", "3\n00:00\n00:00\n19:30", "3\n00:00\n00:00\n00:60"),
    (&["1,2,3,1", "3,2"], "((,)[1-9])", "4,4,4", "4,,4"),
    (&["3\n0 6 9\n6 0 4\n9 4 0"], "symmetric, diagonal = 0", "3\n0 4 4\n4 0 5\n4 5 0", "3\n0 4 4\n4 0 5\n4 6 0"),
    (&["5\n0 0\n0 -1\n-1 1\n1 0\n1 1"], "distinct(x, y)", "3\n0 0\n0 1\n1 0", "3\n0 0\n0 1\n0 0"),
    (&["3\n5 8 7 0\n9 0\n4 6 0"], "  \"0\"", "3\n5 0\n5 0\n6 6 0", "3\n5 0\n5 0\n6 6"),
    (&["3\n8 + 2 - 6", "4\n17 + 25 - 11 - 30"], "each(n - 1, choice(", "3\n4 - 4 - 4", "3\n4 - - 4 4"),
    (&["4\n1 3\n14 25 6\n2 1\n1 2\n80 7\n2 2", "3\n1 1\n55\n1 4\n9 31 2 60\n2 1"], "either", "3\n2 1\n1 1\n9\n2 2", "3\n2 1\n1 1\n2 2"),
    (&["2 2\n2 8 3\n3 6 9 4\n2 3\n1 2", "3 3\n4 61 75 38 40\n2 5 5\n1 17\n3 1\n2 2\n1 4"], "m[", "2 2\n1 5\n2 5 5\n1 1\n2 2", "2 2\n1 5\n2 5 5\n1 2\n2 2"),
    (&["4\n1 2 7 30\n1 3 5 20\n4 3 9 80"], "tree(n, weight", "3\n1 2 5 20\n2 3 5 20", "3\n1 2 5 20\n1 2 5 20"),
    (&["2 3 4", "2 2 2"], "z: int(", "5 3 4", "3 2 2 2"),
];

fn reads(draft: &Draft, loosened: &[GuessId], input: &str) -> bool {
    let spec = draft.spec(loosened);
    let spec = spec.unwrap_or_else(|| panic!("{}", draft.text(loosened)));
    spec.read(input.as_bytes(), Strictness::AnySpacing).is_ok()
}

#[test]
fn what_all_samples_share_is_likely_and_each_guess_only_adds_inputs() {
    for (samples, part, likely, unlikely) in SHARED {
        let draft = infer(samples).draft;
        let text = draft.text(&[]);
        assert!(text.contains(part), "{samples:?} gave {text}");
        assert!(reads(&draft, &[], likely), "{likely:?} under {text}");
        assert!(!reads(&draft, &[], unlikely), "{unlikely:?} under {text}");
        for guess in draft.guesses() {
            assert!(reads(&draft, &[guess.id], likely), "{guess:?} of {text}");
        }
    }
}

#[test]
fn a_doubtful_input_names_the_guess_that_it_needs() {
    let draft = infer(&["3\n5 5 1", "6\n1 2 2 9 4 4"]).draft;
    let needed = draft.assumptions(b"2\n4 4").unwrap();
    let [guess] = &needed[..] else {
        panic!("{needed:?}");
    };
    assert_eq!(
        guess.sentence,
        "n may be as small as 1; the samples have 3 to 6"
    );
    assert_eq!(guess.require.as_deref(), Some("n >= 3"));
}

#[test]
fn a_format_may_have_many_lines() {
    let widths = [1, 2, 1, 3, 1, 2, 1, 3, 2, 1, 2, 3, 1, 2, 1, 3];
    let sample = widths.map(|width| "2.5 ".repeat(width)).join("\n");
    assert_eq!(infer(&[&sample]).unexplained, None);
}

fn sample() -> impl Strategy<Value = String> {
    let tokens = [
        "0",
        "1",
        "2",
        "3",
        "-1",
        "007",
        "2.5",
        "ab",
        "\"\\",
        "#.",
        "é",
        "9999999999999999999",
    ];
    let line = prop::collection::vec(prop::sample::select(tokens.to_vec()), 0..4)
        .prop_map(|line| line.join(" ") + "\n");
    prop::collection::vec(line, 1..5).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(crate::seeded(20))]

    #[test]
    fn any_samples_get_a_spec_that_reads_them_or_a_place_in_them(samples in prop::collection::vec(sample(), 1..3)) {
        let inferred = infer(&Vec::from_iter(samples.iter().map(String::as_str)));
        match inferred.unexplained {
            Some((sample, line)) => prop_assert!(line <= samples[sample].lines().count()),
            None => for sample in &samples {
                prop_assert!(inferred.draft.spec(&[]).unwrap().read(sample.as_bytes(), Strictness::Exact).is_ok());
            },
        }
    }
}
