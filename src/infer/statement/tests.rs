use proptest::prelude::*;

use super::apply;
use crate::infer::draft::{
    Draft, Fact, Formula, Item, Kind, Origin, Promise, Range, Spelling, formula,
};
use crate::spec::Expr;

fn term(text: &str) -> Formula {
    text.parse().map_or_else(|_| formula::name(text), Expr::int)
}

/// `counts` and `bounds` are names or integers, with spaces between them.
fn item(kind: Kind, name: &str, counts: &str, bounds: &str) -> Item {
    let mut item = Item::new(kind, name);
    item.counts = (counts.split_whitespace().map(term).map(Range::exactly)).collect();
    item.values = (bounds.split_once(' ')).map(|(low, high)| Range {
        seen: Some((2.into(), 3.into())),
        ..Range::new(term(low), term(high))
    });
    item
}

fn int(name: &str, bounds: &str) -> Item {
    item(Kind::Number, name, "", bounds)
}

fn around(mut outer: Item, lines: Vec<Vec<Item>>) -> Vec<Item> {
    outer.inner = vec![lines];
    vec![outer]
}

fn spelled(mut item: Item, characters: &str) -> Item {
    item.spelling = Some(Fact::from_samples(Spelling::Characters(
        characters.to_owned(),
    )));
    item
}

fn vertices(kind: Kind, counts: &str) -> Item {
    let mut graph = item(kind, "", counts, "");
    graph.values = Some(Range::new(term("1"), term("n")));
    graph
}

fn draft() -> Draft {
    let mut list = item(Kind::List, "a", "n", "1 100");
    list.promise(Promise::Sorted, Origin::Samples, 0.5);
    let mut word = spelled(Item::new(Kind::Word, "s"), "#a-z");
    word.counts = vec![Range::new(term("1"), term("20"))];
    let mut real = int("x", "0 10");
    real.digits = Some(2);
    let query = vec![int("l", "1 n"), int("r", "l n"), real];
    let test = vec![
        vec![int("n", "1 50"), int("k", "1 n")],
        vec![list],
        vec![word],
        around(vertices(Kind::Tree, "n"), vec![vec![int("", "1 10")]]),
        vec![item(Kind::Matrix, "b", "n k", "0 9")],
        around(item(Kind::Repeat, "", "k", ""), vec![query]),
    ];
    let tests = around(item(Kind::Repeat, "", "t", ""), test);
    Draft::new(vec![vec![int("t", "1 10")], tests])
}

#[track_caller]
fn gives(draft: &Draft, pasted: &str, wanted: &str) {
    let result = apply(draft, pasted);
    let text = result.draft.text(&[]);
    assert!(text.contains(wanted), "{pasted}: {text}");
    assert_eq!(result.unmatched, [""; 0]);
    assert!(!result.matched.is_empty() && result.draft.spec(&[]).is_some());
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
            &draft(),
            pasted,
            "n: int(2, 200000)  k: int(1, n)  # guess: k (at most n)\n",
        );
    }
}

#[test]
fn rewrites_each_kind_of_item() {
    for (pasted, wanted) in [
        ("1 ≤ T ≤ 5", "t: int(1, 5)\n"),
        ("t ≤ 5", "t: int(1, 5)  # guess: t (samples: 2..3)\n"),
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
        (
            "1 ≤ |S| ≤ 1000",
            "s: word(1..1000, \"#a-z\")  # guess: s's characters\n",
        ),
        (
            "1 ≤ u, v ≤ n, u ≠ v, 0 ≤ w ≤ 99",
            "tree(n, weight = int(0, 99))\n",
        ),
        ("1 ≤ B_{i,j} ≤ 5", "matrix(n, k, 1, 5)\n"),
        ("0 < x < 1", "real(0.01, 0.99, digits = 2)"),
        ("1 ≤ k ≤ 100", "k: int(1, min(n, 100))"),
        ("1 ≤ K ≤ N ≤ 100", "n: int(1, 100)  k: int(1, n)\n"),
        ("1 ≤ l_i ≤ r_i ≤ n", "l: int(1, n)  r: int(l, n)"),
        ("1 ≤ l, r ≤ n", "l: int(1, n)  r: int(l, n)"),
        ("1 ≤ l < r ≤ n", "l: int(1, n - 1)  r: int(l + 1, n)"),
        ("N is odd.", "\n  require n % 2 == 1\n"),
        ("n ≥ 100\nn ≤ 200", "n: int(100, 200)"),
        ("n·k ≤ 99", "\n  require n * k <= 99\n  a:"),
        (
            "The sum of n over all test cases does not exceed 2·10^5.",
            "}\nsum n <= 200000\n",
        ),
    ] {
        gives(&draft(), pasted, wanted);
    }
}

#[test]
fn maps_other_letters_only_when_there_is_no_doubt() {
    let sized = |item| Draft::new(vec![vec![int("n", "1 9"), int("m", "1 9")], vec![item]]);
    let graph = &sized(vertices(Kind::Graph { is_directed: false }, "n m"));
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
    let grid = &sized(spelled(item(Kind::Grid, "", "n m", ""), ".#"));
    let lists = |names: &[&str]| {
        Draft::new(vec![
            names
                .iter()
                .map(|name| item(Kind::List, name, "3", "1 9"))
                .collect(),
        ])
    };
    gives(
        grid,
        "1 ≤ H ≤ 20, 2 ≤ W ≤ 30",
        "n: int(1, 20)  m: int(2, 30)",
    );
    assert_eq!(
        apply(&lists(&["a"]), "0 ≤ x_i ≤ 5").matched,
        ["0 ≤ x_i ≤ 5: a is now 0..5; x is taken to be a"]
    );
    assert_eq!(
        apply(&lists(&["a", "b"]), "0 ≤ x_i ≤ 5").unmatched,
        ["0 ≤ x_i ≤ 5: no such name as x; the names are a, b"]
    );
}

#[test]
fn stated_bounds_outrank_what_the_samples_share() {
    let inferred = |samples: &[&str]| crate::infer::samples::infer(samples).draft;
    let list = inferred(&["5\n40 1 9 2 7\n"]);
    gives(
        &list,
        "1 ≤ n ≤ 50, 1 ≤ a_i ≤ 99",
        "ints(n, 1, 99, distinct)",
    );
    gives(&list, "1 ≤ n ≤ 500, 1 ≤ a_i ≤ 99", "ints(n, 1, 99)\n");
    let words = inferred(&["planet\nplenty\n", "cat\ncut\n"]);
    gives(&words, "1 ≤ |S| = |T| ≤ 100", "s: word(1..100,");
}

#[test]
fn reports_the_sentence_around_a_constraint() {
    let result = apply(&draft(), "첫째 줄에 N(1 ≤ N ≤ 100,000)이 주어진다.");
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
        let result = apply(&draft(), pasted);
        assert!(
            result.draft.text(&[]) == draft().text(&[]) && result.matched.is_empty(),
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
        let result = apply(&draft(), &pasted);
        prop_assert!(result.draft.spec(&[]).is_some());
        prop_assert!(pasted.trim().is_empty() || result.matched.len() + result.unmatched.len() > 0);
    }
}
