use super::{LIST, check, read};

#[test]
fn reads_format_blocks() {
    check(&[
        ("3 2\n4 5\n", "```\nW H\nA_1 ... A_H\n```", "A: ints(H,"),
        (
            "2 2\n7 9\n8 6\n",
            "```\nN Q\nA_1 B_1\n:\nA_Q B_Q\n```",
            "repeat Q {; A: int(",
        ),
        (
            "2 3\n101\n011\n",
            "H W\nc_{11}c_{12}...c_{1W}\n:\nc_{H1}c_{H2}...c_{HW}",
            "c: grid(H, W,",
        ),
        (
            "2\n70 90 80\n",
            "```\n$N$\n$A_0$ $A_1$ $\\ldots$ $A_N$\n```",
            "A: ints(N + 1,",
        ),
        (
            "1\n2\n50 60\n",
            "```\nT\ncase_1\n:\ncase_T\n```\nEach case is:\n```\nN\nP_1 ... P_N\n```",
            "repeat T {; N: int(",
        ),
    ]);
}

#[test]
fn prose_chooses_among_the_layouts_that_fit() {
    let rows = "3\n40 50 60\n10 20 30\n70 80 90\n";
    check(&[
        (
            rows,
            "The first line contains n. Each of the next n lines contains three integers x, y and z (1 ≤ x, y, z ≤ 99).",
            "repeat n {; x: int(1, 99)  y: int(1, 99)  z: int(1, 99); };",
        ),
        (
            rows,
            "첫째 줄에 N이 주어진다. 다음 N개의 줄에 N개의 정수가 주어진다. 각 수는 99 이하의 자연수이다.",
            "matrix(N, N, 1, 99);",
        ),
        (
            "2\n41\n17\n",
            "첫째 줄부터 셋째 줄까지 수가 하나씩 주어진다. 이 수는 1 이상 50 이하이다.",
            "repeat 3 {",
        ),
        (
            "4\n1 2\n2 1\n1 1\n2 2\n",
            "The first line holds n. Each of the next n lines holds a and b (1 ≤ a, b ≤ 50).",
            "a: int(1, 50)  b: int(1, 50);",
        ),
        (
            "1\n70 30\n",
            "The first line has the number of test cases t (1 ≤ t ≤ 9). Each test case is two integers p (1 ≤ p ≤ 80) and q (1 ≤ q ≤ 40).",
            "t: int(1, 9); repeat t {; p: int(1, 80)  q: int(1, 40); };",
        ),
    ]);
}

#[test]
fn binds_names_by_place_and_by_value() {
    check(&[
        (
            "3 2\n4 5 6\n",
            "The first line contains m and n (1 ≤ n ≤ 7, 1 ≤ m ≤ 9). The second line contains m integers.",
            "m: int(1, 9)  n: int(1, 7); a: ints(m,",
        ),
        (
            "5 30 2\n",
            "1 ≤ D ≤ 31, 1 ≤ P ≤ 99, 0 ≤ F ≤ 9",
            "D: int(1, 31)  P: int(1, 99)  F: int(0, 9);",
        ),
        (
            "70 2\n",
            "1 ≤ B ≤ 5, 1 ≤ A ≤ 99",
            "A: int(1, 99)  B: int(1, 5);",
        ),
        (
            "3\n4 1 6\n2 7 8\n|2\n5 3\n9 1\n",
            "첫째 줄에 N이 주어진다. 둘째 줄에 A의 원소 N개가 주어진다. 셋째 줄에 B의 원소가 주어진다. A와 B의 원소는 0 이상 99 이하이다.",
            "A: ints(N, 0, 99); B: ints(N, 0, 99);",
        ),
        ("4 3\n", "1 ≤ K ≤ N ≤ 100", "N: int(1, 100)  K: int(1, N);"),
        (
            "4 1 9\n",
            "The only line has x_1, x_2 and x_3 (1 ≤ x_i ≤ 20).",
            "x1: int(1, 20)  x2: int(1, 20)  x3: int(1, 20);",
        ),
    ]);
}

#[test]
fn a_name_that_could_be_two_values_is_given_to_neither() {
    let read = read("4\n40 50 15 20\n60 70 35 45\n", "0 ≤ w_i ≤ 500");
    assert!(!read.spec().contains("500"), "{}", read.spec());
    let unmatched = ["0 ≤ w_i ≤ 500: no value in the samples is clearly w"];
    assert_eq!(read.inference.unmatched, unmatched);
}

#[test]
fn the_inferred_names_still_work() {
    let text =
        "The first line has K (1 ≤ K ≤ 50). The second line has K integers w_i (1 ≤ w_i ≤ 99).";
    let mut spec = read(LIST, text).draft.spec(&[]).unwrap();
    assert!(
        ["K", "n", "w", "a"]
            .iter()
            .all(|name| spec.narrow(name, crate::spec::Side::High, 20).is_ok())
    );
}

#[test]
fn digits_are_a_text_or_a_number_as_the_statement_says() {
    check(&[
        (
            "472\n",
            "The only line contains a string s of at most 50 digits.",
            "s: word(1..50, \"0-9\")",
        ),
        (
            "1011\n",
            "The only line contains an integer n (1 ≤ n ≤ 10^9).",
            "n: int(1, 1e9);",
        ),
        (
            "472\n",
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 10^500)",
            "N: word(1..500, \"0-9\"); require N[1] != \"0\";",
        ),
        (
            "472\n",
            "첫째 줄에 세 자리 수 N이 주어진다.",
            "N: int(100, 999);",
        ),
    ]);
}
