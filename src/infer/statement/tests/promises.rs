use super::{Pasted, check, pasted, read, read_pasted};

const RISING: &str = "6\n3 14 25 36 47 58\n";
const EDGES: &str = "4 4\n1 2\n3 2\n3 4\n4 1\n";

fn list(promise: &str) -> String {
    format!(
        "The first line has n (1 ≤ n ≤ 50). The second line has n integers a_i (1 ≤ a_i ≤ 99). {promise}"
    )
}

fn graph(promise: &str) -> String {
    format!(
        "The first line has n and m (2 ≤ n ≤ 50, 1 ≤ m ≤ 99). \
         Each of the next m lines has an edge u, v (1 ≤ u, v ≤ n). {promise}"
    )
}

#[test]
fn reads_promises_about_lists() {
    check(&[
        (
            RISING,
            &list("All a_i are distinct."),
            "ints(n, 1, 99, distinct);",
        ),
        (
            RISING,
            &list("이 수들은 모두 다르다."),
            "ints(n, 1, 99, distinct);",
        ),
        (
            RISING,
            &list("They are given in non-decreasing order."),
            "ints(n, 1, 99, sorted);",
        ),
        (
            RISING,
            &list("a_1 < a_2 < ... < a_n."),
            "ints(n, 1, 99, sorted, distinct);",
        ),
        (
            RISING,
            &list("Also, ai ≤ ai + 1."),
            "ints(n, 1, 99, sorted);",
        ),
        (RISING, &list("n is even."), "require n % 2 == 0;"),
        (RISING, &list("n은 3의 배수이다."), "require n % 3 == 0;"),
        (
            "2\n2 1\n",
            "The first line has n. The second line has a permutation p of length n.",
            "p: perm(n);",
        ),
        (
            "4\n1 1 3\n",
            "N\np_2 p_3 ... p_N\n\n1 ≤ p_i < i",
            "p: parents(N)",
        ),
    ]);
}

#[test]
fn reads_promises_about_rows_and_words() {
    let points = "3\n10 20\n10 50\n70 20\n";
    let text = |promise| {
        format!(
            "첫째 줄에 N이 주어진다. 다음 N개의 줄에 말의 위치 x, y가 주어진다. (0 ≤ x, y ≤ 99) {promise}"
        )
    };
    check(&[
        (
            points,
            &text("두 말의 위치가 같은 경우는 없다."),
            "require distinct(x, y);",
        ),
        (
            points,
            &text("(x_i, y_i) ≠ (x_j, y_j)"),
            "require distinct(x, y);",
        ),
        (
            points,
            &text("x_i ≠ x_j or y_i ≠ y_j"),
            "require distinct(x, y);",
        ),
        (
            "abba\n",
            "The string consists of lowercase and uppercase English letters and digits.",
            "\"a-zA-Z0-9\"",
        ),
        (
            "ABBA\n",
            "The string consists of the uppercase letters 'A', 'B' and 'C'.",
            "\"ABC\"",
        ),
        (
            "a.b\n",
            "문자열은 알파벳 소문자와 '.'으로 이루어져 있다.",
            "\"a-z.\"",
        ),
        (
            "ab\ncd\n",
            "The first line has a string s. The second line has a string t. They have the same length.",
            "t: word(len(s),",
        ),
        (
            "472\n",
            "The line has a string s of at most 90 digits, without leading zeros.",
            "require s[1] != \"0\";",
        ),
    ]);
}

#[test]
fn reads_promises_about_graphs() {
    check(&[
        (
            EDGES,
            &graph("The graph is connected, and has no loops or multiple edges."),
            "graph(n, m, connected);",
        ),
        (
            EDGES,
            &graph("The graph may have loops and multiple edges."),
            "graph(n, m, multi, loops)",
        ),
        (
            "3 2\n1 2\n2 3\n",
            &graph("The directed graph is acyclic."),
            "graph(n, m, directed, acyclic)",
        ),
        (
            "2\n1 2 70\n",
            "The first line has n (2 ≤ n ≤ 9). Each of the next n - 1 lines has u, v, w (1 ≤ u, v ≤ n, 0 ≤ w ≤ 99). The edges form a tree.",
            "tree(n, weight = int(0, 99));",
        ),
    ]);
}

#[test]
fn what_a_whole_statement_does_not_promise_is_tried() {
    assert!(
        read(RISING, &list(""))
            .spec()
            .ends_with("a: ints(n, 1, 99)")
    );
    assert!(!read(EDGES, &graph("")).spec().contains("connected"));
    // Bounds alone, a story that mentions it, or a promise that was not understood leave the guess.
    let story = Pasted {
        story: "The shelf is sorted by height.".to_owned(),
        ..pasted(&list(""))
    };
    for read in [
        read(RISING, "1 ≤ n ≤ 50, 1 ≤ a_i ≤ 99"),
        read_pasted(RISING, &story),
        read(RISING, &list("It is guaranteed that the robot gets home.")),
    ] {
        assert!(read.spec().contains("sorted"), "{}", read.spec());
    }
}

#[test]
fn a_promise_that_is_not_understood_is_quoted() {
    for promise in [
        "It is guaranteed that an answer exists.",
        "At least one of the numbers is greater than 50.",
        "답이 있는 경우만 입력으로 주어진다.",
        "앞의 점수는 뒤의 점수보다 작다.",
        "Also, a_1 = 3.",
        "They are sorted in decreasing order.",
    ] {
        let read = read(RISING, &list(promise));
        assert_eq!(read.draft.unread, [promise]);
        assert!(read.spec().contains("ints(n, 1, 99"), "{}", read.spec());
    }
}

#[test]
fn a_saved_spec_quotes_its_sentences() {
    let draft = read(RISING, &list("An answer always exists.")).draft;
    let text = draft.text_with_quotes();
    let start = "# not understood: An answer always exists.\n# The first line has n (1 ≤ n ≤ 50).\nn: int(1, 50)\n";
    assert!(text.starts_with(start), "{text}");
    assert!(crate::spec::Spec::parse(&text).is_ok());
}
