use super::{LIST, check, read};

#[test]
fn reads_each_way_to_write_a_bound() {
    let texts = [
        "2 ≤ n ≤ 200,000",
        "2 ≤ n ≤ 200.000",
        "2 ≤ n ≤ 200\u{a0}000",
        "2 ≤ n ≤ 20만",
        r"$2 \le n \le 2 \times 10^{5}$",
        r"- \(2\leqq n\leq 200\,000\)",
        r"$2 \le n \le 200$ $000$",
        "• 2≦n≦2×10⁵",
        "2 <= n <= 2*10**5",
        "2 <= n <= 2.10^5",
        "1 < n < 200001",
        "2x10^5 >= n >= 2",
        "2 &le; n &#8804; 2&times;10<sup>5</sup>",
        "Constraints:\r\rn >= 2; n <= 2e5.",
        "`2 <= n <= 2 * 10^5`",
        "2 ≤ n ≤ 200000 (= 2 · 10^5)",
    ];
    check(&texts.map(|text| (LIST, text, "n: int(2, 200000);")));
}

#[test]
fn repairs_what_copying_does() {
    let texts = [
        "(2≤𝑛≤3⋅105) (1≤ai≤109)",
        "(2≤n≤3⋅1052≤n≤3⋅105) (1≤ai≤1091≤ai≤109)",
        "The first line has nn (2≤n≤3⋅1052≤n≤3⋅105). The second line has nn numbers aiai (1≤ai≤1091≤ai≤109).",
        r"2≤n≤3⋅1052 \le n \le 3 \cdot 10^52≤n≤3⋅105, 1≤ai≤1091 \le a_i \le 10^91≤ai≤109",
        "2≤𝑛≤3⋅105\n2\n≤\nn\n≤\n3\n⋅\n10\n5\n, 1≤𝑎𝑖≤109\n1\n≤\na\ni\n≤\n10\n9\n",
        "2≤n≤3×10 \n5\n \n1≤a \ni\n\u{200b}\n ≤10 \n9",
        "2 ≤ n ≤ 3 · 10\n5\n1 ≤ ai ≤ 10\n9",
        "The first line has the count $n$ ($2 \\le n\n\\le 300000$). The second line has numbers that are at\nmost $10^9$ and positive.",
    ];
    check(&texts.map(|text| (LIST, text, "n: int(2, 300000); a: ints(n, 1, 1e9);")));
    check(&[(
        LIST,
        "-231 <= a[i] <= 231 - 1",
        "ints(n, -2147483648, 2147483647)",
    )]);
}

#[test]
fn says_when_it_restores_a_power() {
    let flattened = read(LIST, "1 ≤ n ≤ 104");
    assert!(flattened.spec().starts_with("n: int(1, 10000)"));
    assert!(flattened.inference.warnings[0].contains("104 as 10^4"));
    let whole = read(LIST, "1 ≤ n ≤ 104, 1 ≤ a_i ≤ 10^9");
    assert!(whole.spec().starts_with("n: int(1, 104)") && whole.inference.warnings.is_empty());
}

#[test]
fn tells_thousands_from_other_commas_and_points() {
    check(&[
        (LIST, "n is in the range [1,100].", "n: int(1, 100);"),
        (
            "5 300\n",
            "1≤n≤100,200≤m≤400",
            "n: int(1, 100)  m: int(200, 400);",
        ),
        (
            "1.250\n",
            "0 < x ≤ 3.125",
            "real(0.001, 3.125, digits = 3);",
        ),
    ]);
}
