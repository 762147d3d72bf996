//! Properties over one table of specs, and tables of what must be refused.

mod conditions;
mod guided;
mod heavy;
mod properties;
mod refusals;

use super::{Generator, Spec, Strictness};

/// Every construct and option, alone and nested. `;` stands for a line break.
#[rustfmt::skip]
const SPECS: &[&str] = &[
    "int(1, 100)",
    "int(-2^126, 2^126)  int(7, 7)",
    "int(-170141183460469231731687303715884105728, 170141183460469231731687303715884105727)",
    "ints(1..9, -170141183460469231731687303715884105728, 170141183460469231731687303715884105727, distinct)",
    "real(-1, 1)  real(0.25, 0.75, digits = 2)  real(0, 9, digits = 0)  real(-1e9, 1e9, digits = 18)",
    "x: real(0, 10, digits = 2)  y: real(x, 2 * x + 0.5, digits = 1); require y - x < 3.5",
    r#"choice("YES", "NO", "not sure")  "end of line"; ""; "é""#,
    r#"n: int(0, 30); s: word(n, "a-z"); word(1..20, "-01", sorted)  word(0..5, "가-힣", distinct)"#,
    r#"word(1..26, "z-zA-Ca-y", sorted, distinct)"#,
    r#"word(1..20, "a-c "); word(3, " x")  int(1, 9)"#,
    "n: int(0, 40); ints(n, -1e9, 1e9); ints(n, 1, n, sorted); ints(n, 1, n, distinct)",
    "n: int(1, 40)  k: int(1, 40); a: ints(n, 0, k, sorted, distinct)",
    "n: int(0, 9)  ints(n, 1, 9)  ints(0..4, 1, 9)  \"x\"",
    "ints(1..5, 1, 9)  ints(1..5, 5, 20)  int(0, 0)",
    "n: int(1, 20); reals(n, -1, 1); reals(n, 0, 2, digits = 1, sorted, distinct)",
    r#"n: int(0, 9)  each(n, word(1..4, "a-c"), int(1, n))  "end"; each(1..5, choice("L", "R")); each(0..1, word(1..9, "xy"))"#,
    "n: int(1, 12)  m: int(0, 60); tree(n, ordered); graph(n, m, ordered); graph(n, m, ordered, directed, acyclic)",
    "n: int(1, 40); perm(n); perm(n, base = 0); perm(1..9)",
    "n: int(1, 40); parents(n); parents(n, base = 0); parents(1..9)",
    r#"grid(12, 6, ".RGBPY", fall = ".")"#,
    r#"n: int(1, 12)  k: int(1, 10 * n); grid(n, 10, "0-9", fall = "0")"#,
    r##"r: int(1, 9)  c: int(1, 9); g: grid(r, c, ".#", once = "SE")"##,
    r#"grid(1..6, 1..6, "ab", fall = "_", once = "S")"#,
    r#"r: int(0, 4)  c: int(0, 4); grid(r, c, " *"); matrix(r, c, -5, 5)"#,
    "n: int(1, 8); matrix(n, n, -1e18, 1e18); matrix(1..4, 1..4, 0, 1, digits = 2)",
    "n: int(1, 40); tree(n); tree(n, base = 0, weight = int(-n, n))",
    r#"tree(6, weight = real(0, 1, digits = 3)); tree(4, weight = choice("red", "blue"))"#,
    "n: int(0, 12)  m: int(0, 70); graph(n, m)",
    "n: int(1, 12)  m: int(0, 150); graph(n, m, directed, loops, base = 0)",
    "n: int(1, 12)  m: int(0, 70); graph(n, m, directed, acyclic, connected)",
    "n: int(1, 12)  m: int(0, 30); graph(n, m, acyclic)",
    "n: int(1, 9)  m: int(0, 30); graph(n, m, multi); graph(n, m, multi, loops, connected)",
    "n: int(1, 9)  m: int(0, 30); graph(n, m, directed, acyclic, multi, weight = int(0, 1))",
    "n: int(1, 9); graph(n, 0..20, connected)",
    "n: int(2, 1e18)  m: int(0, 9); graph(n, m, directed)",
    "n: int(2, 20)  m: int(n - 1, min(40, n * (n - 1) / 2)); graph(n, m, connected, weight = int(1, 1e9))
     s: int(1, n)  t: int(1, n); require s != t",
    "n: int(1, 20); repeat i: n {; int(0, i - 1)  ints(i % 3, i, n); }",
    "repeat 1..20 {; int(0, 3)  int(0, 3); }; \"0 0\"",
    "repeat 0..9 {; n: int(0, 5); ints(n, 0, 9); }; \"0\"",
    "repeat 1..9 {; n: int(1, 5); repeat n {; word(1..3, \"ab\"); }; }",
    "repeat 1..3 {; repeat 1..3 {; int(1, 9); }; \"0\"; }; \"-1\"",
    r#"t: int(1, 9); repeat t {; n: int(1, 30)  q: int(1, 30); ints(n, -1e9, 1e9)
     repeat q {; either {; "1"  int(1, n)  int(-1e9, 1e9); "2"  l: int(1, n)  int(l, n); }; }; }
     sum n <= 30; sum q <= 30"#,
    r#"t: int(1, 4); repeat t {; n: int(1, 6)  m: int(0, 9); graph(n, m, connected); tree(n); perm(n)
     grid(n, 2, ".x", fall = "."); }"#,
    "k: int(5, 50)  t: int(1, 9); repeat t {; x: int(-9, 30); }; sum x <= k",
    r#"repeat 9 {; either {; "a"  x: int(1, 9)  y: int(1, 9); require x < y; "b"; either {; "c"; "d"  perm(3); }; }; }"#,
    "a: int(1, 1e9)  b: int(1, 1e9)  c: int(1, 1e9); require a < b <= c and not a + b == c or a == 1",
    "n: int(1, 40)  d: int(0, 9); require d == 0 or n % d == 0; ints(max(n / 2, d, 1), -n, n ^ 2)",
    "a: int(0, 1e18)  b: int(0, 1e18); require a + b == 1e18  # a comment",
    // Patterns, steps, and rules of tables and edges.
    r#"pattern("([01][0-9]|2[0-3]):[0-5]\d")  pattern("[A-Z]{2}-?(x|yyy){1,3}"); pattern("[a-c]{1,3}( [a-c]{1,3}){0,3}")  int(1, 9)"#,
    "n: int(1, 21, step = 2)  k: int(-n, n, step = 3); require k != 1; ints(n, -9, 99, step = 5, distinct, descending)",
    r#"n: int(0, 5); matrix(n, n, 1, 9, symmetric, diagonal = 0); grid(1..4, 1..4, "01", symmetric, diagonal = "1"); matrix(n, 2, 1, 8, distinct)"#,
    r#"n: int(1, 9); g: tree(n, weight = int(1, 9), weight = pattern("[ab]{1,2}"), weight = real(0, 1, digits = 1)); require all(g[i][1] != 2)"#,
    // Distinct rounds, and conditions over lists and columns.
    r#"n: int(1, 30); repeat n, distinct {; int(1, 4)  int(1, 4); }; each(n, word(1..3, "ab"), distinct)"#,
    "n: int(1, 20); repeat n {; x: int(1, 30)  y: int(0, 9); }; require sorted(x) and distinct(x) and sum(y) == 9",
    "n: int(1, 20)  s: int(1, 1e9); a: ints(n, 1, 1e9, distinct); require sum(a) == s",
    "n: int(1, 20); p: perm(n); require all(p[i] != i); a: ints(n, 0, 1e9); require count(a == 7) == 2 and max(a) - min(a) <= 50",
    r##"s: word(1..9, "0-9"); t: word(len(s), "0-9"); require s[1] != "0" and s != t; g: grid(3, 3, ".#"); require any(g == "#")"##,
    "n: int(1, 6); repeat n {; k: int(1, 5)  ints(k, 1, 9); }; r: int(1, n)  int(1, k[r]); a: ints(n, 0, 4); repeat i: n {; ints(a[i], 1, 9); }",
    r#"repeat 1..5 {; s: word(1..9, "ab"); }; require same_length(s); a: ints(3, 1, 1e9)  k: int(1, 1e9); require a < k"#,
    r#"repeat 5 {; either {; {; "1"  k: int(1, 4); ints(k, 1, 9); }; "2"  each(2, l: int(1, 9), int(l, 9)); }; }"#,
    // Texts that can be read in more than one way.
    "repeat 6 {; either {; n: int(1, 5); int(1, 5); }; }; sum n <= 8",
    "either {; int(1, 9); repeat 2 {; int(1, 9); }; }; \"end\"",
    r#"choice("a", "a b")  choice("b", "c")"#,
];

fn text_of(spec: &str) -> String {
    spec.replace("; ", "\n")
}

#[track_caller]
fn parse(spec: &str) -> Spec {
    Spec::parse(&text_of(spec)).unwrap_or_else(|fault| panic!("{spec}: {fault:?}"))
}

#[track_caller]
fn generator(spec: &str) -> Generator {
    Generator::new(parse(spec), false).unwrap_or_else(|fault| panic!("{spec}: {fault:?}"))
}

#[track_caller]
fn assert_valid(spec: &Spec, text: &str) {
    match spec.read(text.as_bytes(), Strictness::Exact) {
        Ok(input) => assert_eq!(spec.print(&input), text, "{}", spec.text()),
        Err(fault) => panic!("{}\n{text:?}\n{fault:?}", spec.text()),
    }
}
