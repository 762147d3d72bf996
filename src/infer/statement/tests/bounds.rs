use super::{LIST, Pasted, Reader, check, pasted, read, read_pasted};

const TESTS: &str = "2\n3\n40 10 40\n2\n50 90\n";

#[test]
fn reads_words_in_each_language() {
    let texts = [
        "The first line holds n, between 1 and 500. The second line holds n positive integers, each at most 1000.",
        "The first line has a positive integer n not exceeding 500. The next line has n numbers. Each number is from 1 to 1000.",
        "첫째 줄에 n이 주어진다. n은 1 이상 500 이하이다. 둘째 줄에 무게가 주어진다. 무게는 1,000보다 작거나 같은 자연수이다.",
        "첫째 줄에 500을 넘지 않는 자연수 n이 주어진다. 둘째 줄에 0보다 크고 1001보다 작은 정수가 주어진다.",
        "1行目に整数 n が与えられる。n は 1 以上 500 以下である。2行目に n 個の整数が与えられる。各要素は 1000 以下の正の整数である。",
        "第一行包含一个不超过500的正整数 n。第二行包含 n 个正整数，每个数不超过1000。",
        "В первой строке дано натуральное число n, не превосходящее 500. Во второй строке даны n чисел от 1 до 1000.",
    ];
    check(&texts.map(|text| (LIST, text, "n: int(1, 500); a: ints(n, 1, 1000);")));
}

#[test]
fn a_stated_bound_replaces_a_guess_and_its_ties() {
    let small = "5 2\n1 5 2 4 4\n|4 3\n1 1 2 4\n";
    check(&[
        (
            small,
            "1 ≤ n ≤ 50, 1 ≤ k ≤ 900, 1 ≤ a_i ≤ 10^9",
            "n: int(1, 50)  k: int(1, 900); a: ints(n, 1, 1e9);",
        ),
        (
            LIST,
            "4 ≤ n ≤ 6, 5 ≤ a_i ≤ 90",
            "n: int(4, 6); a: ints(n, 5, 90);",
        ),
        (
            "3 5\n|7 11\n|9 13\n",
            "0 ≤ x, y ≤ 99",
            "x: int(0, 99)  y: int(0, 99);",
        ),
    ]);
}

#[test]
fn reads_chains_and_relations() {
    let queries = "9 2\n1 3\n4 8\n";
    let text = |bounds| {
        format!(
            "The first line has n and q (2 ≤ n ≤ 50). Each of the next q lines has l and r ({bounds})."
        )
    };
    check(&[
        (
            queries,
            &text("1 ≤ l ≤ r ≤ n"),
            "l: int(1, n)  r: int(l, n);",
        ),
        (
            queries,
            &text("1 ≤ l < r ≤ n"),
            "l: int(1, n - 1)  r: int(l + 1, n);",
        ),
        (
            queries,
            &text("1 ≤ l, r ≤ n, l ≠ r"),
            "l: int(1, n)  r: int(1, n); require l != r;",
        ),
        (
            "2 7\n",
            "The line has k and n (1 ≤ k < n ≤ 90).",
            "k: int(1, 89)  n: int(k + 1, 90);",
        ),
        (
            "2 7\n",
            "The line has n and m (1 ≤ n, m; nm ≤ 90).",
            "n: int(1, 90)  m: int(1, 90); require n * m <= 90;",
        ),
        (
            "4 5\n",
            r"The line has $n$ and $m$ ($2 \le n \le 9$, $n - 1 \le m \le \frac{n(n-1)}{2}$).",
            "m: int(n - 1, n * (n - 1) / 2);",
        ),
        (LIST, "|a_i| ≤ 99", "ints(n, -99, 99);"),
        (
            LIST,
            "All numbers do not exceed 99 in absolute value.",
            "ints(n, -99, 99);",
        ),
        (
            "1 2 3 4\n",
            "The line has a, b, c, d (0 ≤ a, b, c, d ≤ 9; (a, b) ≠ (c, d)).",
            "require (a != c) or (b != d);",
        ),
        (
            "1\n",
            "첫째 줄에 N이 주어진다. (N = 0 또는 1)",
            "N: int(0, 1);",
        ),
        (
            "1\n",
            "The only line has D. D is 0, 1 or 2.",
            "D: int(0, 2);",
        ),
    ]);
}

#[test]
fn reads_totals_and_lengths() {
    let (words, tests) = (
        "2\nabc\nzq\n",
        "The first line has the number of test cases t (1 ≤ t ≤ 9).",
    );
    check(&[
        (
            TESTS,
            "1 ≤ n ≤ 500. The sum of n over all test cases does not exceed 700.",
            "sum n <= 700;",
        ),
        (
            TESTS,
            "모든 테스트 케이스의 n의 합은 700을 넘지 않는다.",
            "sum n <= 700;",
        ),
        (
            LIST,
            "1 ≤ a_i ≤ 99, a_1 + a_2 + ... + a_n ≤ 300",
            "require sum(a) <= 300;",
        ),
        (
            words,
            &format!(
                "{tests} Each test case is a string s. The total length of all strings is at most 80."
            ),
            "require t * len(s) <= 80;",
        ),
        (
            "abc\n",
            "The line has a string of n lowercase letters (2 ≤ n ≤ 70).",
            "word(2..70, \"a-z\");",
        ),
        (
            "3\nabc\nabd\nxyz\n",
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 다음 N개의 줄에 단어가 주어진다. 단어의 길이는 최대 30이다.",
            "word(1..30,",
        ),
        (
            "41 2\n73 9\n15 4\n0 0\n",
            "There are at most 60 test cases.",
            "..60 {",
        ),
    ]);
}

#[test]
fn an_unnamed_bound_goes_to_the_value_that_it_describes() {
    let text = "첫째 줄에 물건의 개수 N과 예산 B가 주어진다. 다음 N개의 줄에 무게 w와 가격 p가 주어진다. \
                가격은 1 이상 900 이하이다. 무게는 1 이상 70 이하이다.";
    let short = "끈의 수 N은 1 이상 50 이하로 하고, 각 길이는 900 이하의 자연수로 한다.";
    check(&[(LIST, short, "N: int(1, 50); a: ints(N, 1, 900);")]);
    check(&[(
        "2 50\n30 40\n20 10\n",
        text,
        "w: int(1, 70)  p: int(1, 900);",
    )]);
}

#[test]
fn the_widest_subtask_holds_unless_one_is_chosen() {
    let text = "1 ≤ a_i ≤ 99\nSubtask 1 (30 points): 1 ≤ n ≤ 2, a_i ≤ 5\nSubtask 2 (70 points): 1 ≤ n ≤ 800";
    let with = |subtask| Pasted {
        subtask,
        ..pasted(text)
    };
    assert_eq!(read(LIST, text).spec(), "n: int(1, 800); a: ints(n, 1, 99)");
    assert_eq!(
        read_pasted(LIST, &with(Some(1))).spec(),
        "n: int(1, 2); a: ints(n, 1, 5)"
    );
    assert!(Reader::new(&with(Some(3))).is_err());
    check(&[(
        LIST,
        "1 ≤ n ≤ 800. In some files, n ≤ 9.",
        "n: int(1, 800);",
    )]);
}

#[test]
fn pasted_constraints_may_narrow_a_statement() {
    let both = Pasted {
        section: "1 ≤ n ≤ 800".to_owned(),
        ..pasted("n ≤ 9")
    };
    assert!(read_pasted(LIST, &both).spec().starts_with("n: int(1, 9);"));
}

#[test]
fn a_bound_that_cannot_be_used_is_quoted() {
    for (text, why) in [
        (
            "The first line has n (n ≤ 3).",
            "n ≤ 3: the samples break it",
        ),
        (
            "The first line has n (1 ≤ n ≤ 9). The bus is 500 cubits long.",
            "500 cubits long.: not understood",
        ),
    ] {
        let inference = read(LIST, text).inference;
        assert!(inference.unmatched[0].ends_with(why), "{inference:?}");
        assert!(inference.unread_bounds.len() == 1 && inference.unread_promises.is_empty());
    }
}
