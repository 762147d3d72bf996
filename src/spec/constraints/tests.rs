use proptest::prelude::*;

use super::{Spec, apply};

const SPEC: &str = r##"t: int(1, 10)  # guess: t (samples: 3)
repeat t {
  n: int(1, 50)  k: int(1, n)  # guess: n (samples: 2..5); k (at most n)
  a: ints(n, 1, 100, sorted)  # guess: a (samples: 1..37); sorted
  s: word(1..20, "#a-z")  # guess: s (lengths in samples: 3..7)
  tree(n, weight = int(1, 10))  # guess: weight (samples: 1..5)
  b: matrix(n, k, 0, 9)  # guess: b (samples: 0..9)
  repeat k {
    l: int(1, n)  r: int(l, n)  x: real(0, 10, digits = 2)  # guess: x (samples: 0.50..7.25)
  }
}
"##;

#[track_caller]
fn gives(spec: &str, pasted: &str, wanted: &str) {
    let result = apply(spec, pasted);
    assert!(
        result.text.contains(wanted) && result.unmatched.is_empty(),
        "{pasted}: {result:#?}"
    );
    assert!(!result.matched.is_empty() && Spec::parse(&result.text).is_ok());
}

#[test]
fn reads_each_notation() {
    for pasted in [
        "2 ≤ N ≤ 200,000",
        r"$2 \le n \le 2 \times 10^{5}$",
        r"- \(2\leqq N\leq 200\,000\)",
        "• 2≦N≦2×10⁵",
        "2 <= n <= 2*10^5",
        "1 < n < 200001",
        "2x10^5 >= n >= 2",
        "Constraints:\n\nn >= 2; n <= 2e5.",
        "(2≤𝑛≤2⋅105)",
    ] {
        gives(
            SPEC,
            pasted,
            "n: int(2, 200000)  k: int(1, n)  # guess: k (at most n)\n",
        );
    }
}

#[test]
fn rewrites_each_kind_of_item() {
    for (pasted, wanted) in [
        ("1 ≤ T ≤ 5", "t: int(1, 5)\n"),
        ("t ≤ 5", "t: int(1, 5)  # guess: t (samples: 3)\n"),
        (
            "|a_i| ≤ 10^9",
            "ints(n, -1e9, 1e9, sorted)  # guess: sorted\n",
        ),
        ("−10^9 ≤ Ai ≤ 10N", "ints(n, -1e9, 10 * n, sorted)"),
        ("0 ≤ a[i] ≤ min(N, 7)", "ints(n, 0, min(n, 7), sorted)"),
        (
            r"0 \le a_1 \le a_2 \le \dots \le a_n \le 7",
            "ints(n, 0, 7, sorted)",
        ),
        ("1 ≤ |S| ≤ 1000", "s: word(1..1000, \"#a-z\")\n"),
        (
            "1 ≤ u, v ≤ n, u ≠ v, 0 ≤ w ≤ 99",
            "tree(n, weight = int(0, 99))\n",
        ),
        ("1 ≤ B_{i,j} ≤ 5", "matrix(n, k, 1, 5)\n"),
        ("0 < x < 1", "real(0.01, 0.99, digits = 2)\n"),
        ("1 ≤ k ≤ 100", "k: int(1, min(n, 100))"),
        ("1 ≤ K ≤ N ≤ 100", "n: int(1, 100)  k: int(1, n)\n"),
        ("1 ≤ l_i ≤ r_i ≤ n", "l: int(1, n)  r: int(l, n)"),
        ("1 ≤ l, r ≤ n", "l: int(1, n)  r: int(l, n)"),
        ("1 ≤ l < r ≤ n", "l: int(1, n - 1)  r: int(l + 1, n)"),
        ("n ≥ 100\nn ≤ 200", "n: int(100, 200)"),
        ("n·k ≤ 99", "\n  require n * k <= 99\n  a:"),
        (
            "The sum of n over all test cases does not exceed 2·10^5.",
            "}\nsum n <= 200000\n",
        ),
    ] {
        gives(SPEC, pasted, wanted);
    }
}

#[test]
fn maps_other_letters_only_when_there_is_no_doubt() {
    let graph = "n: int(1, 9)  m: int(1, 9)\ngraph(n, m)";
    gives(
        graph,
        "N-1 ≤ M ≤ N(N-1)/2",
        "m: int(n - 1, n * (n - 1) / 2)",
    );
    gives(
        graph,
        "2 <= n, q <= 70, 1 ≤ A_i, B_i ≤ N",
        "n: int(2, 70)  m: int(2, 70)",
    );
    let grid = "n: int(1, 9)  m: int(1, 9)\ngrid(n, m, \".#\")";
    gives(
        grid,
        "1 ≤ H ≤ 20, 2 ≤ W ≤ 30",
        "n: int(1, 20)  m: int(2, 30)",
    );
    assert_eq!(
        apply("a: ints(3, 1, 9)", "0 ≤ x_i ≤ 5").matched,
        ["0 ≤ x_i ≤ 5: a is now 0..5; x is taken to be a"]
    );
    assert_eq!(
        apply("a: ints(3, 1, 9)  b: ints(3, 1, 9)", "0 ≤ x_i ≤ 5").unmatched,
        ["0 ≤ x_i ≤ 5: no such name as x; the names are a, b"]
    );
}

#[test]
fn reports_the_sentence_around_a_constraint() {
    let result = apply(SPEC, "첫째 줄에 N(1 ≤ N ≤ 100,000)이 주어진다.");
    assert_eq!(result.matched, ["1 ≤ N ≤ 100,000: n is now 1..100000"]);
    assert_eq!(
        result.unmatched,
        ["첫째 줄에 N … 이 주어진다: not understood"]
    );
}

#[test]
fn leaves_the_spec_alone_and_says_why() {
    let deep = format!("n ≤ {}1{}", "(".repeat(5000), ")".repeat(5000));
    for (pasted, why) in [
        ("9 ≤ n ≤ 2", "would break"),
        ("n ≤ 10^99", "would break"),
        ("sum of a_i ≤ 5", "would break"),
        ("1 ≤ z ≤ 5", "no such name as z"),
        ("All values are integers.", "not understood"),
        ("n ≤ 10만", "not understood"),
        ("the product of a_i ≤ 5", "not understood"),
        ("a_i ≤ b_i", "cannot put this condition"),
        (&deep, "not understood"),
        (&"n".repeat(70_000), "64 KB"),
    ] {
        let result = apply(SPEC, pasted);
        assert!(
            result.text == SPEC && result.matched.is_empty(),
            "{result:#?}"
        );
        assert!(result.unmatched[0].contains(why), "{result:#?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn any_text_gives_a_spec_and_a_report(
        pasted in r"((n|K|a_i|\|S\||\|x\||[lruvw]|-?[0-9]{1,3}|1e38|0\.5|…|\PC)(≤|≤|≤|<|>|≠|=|,|[-+*/^(){}∑\n]|min\(|)){1,12}"
    ) {
        let result = apply(SPEC, &pasted);
        prop_assert!(Spec::parse(&result.text).is_ok());
        prop_assert!(pasted.trim().is_empty() || result.matched.len() + result.unmatched.len() > 0);
    }
}
