use proptest::prelude::*;

use super::*;
use crate::spec::Strictness;
use crate::syntax::Grammar::{self, Cpp, Java, Python};

/// The first program is the trusted one, if any is.
fn draft_of(programs: &[(Grammar, &str)], has_trusted: bool, samples: &[&str]) -> Draft {
    let all = programs
        .iter()
        .enumerate()
        .map(|(at, (grammar, text))| Source {
            name: format!("program{at}"),
            is_trusted: has_trusted && at == 0,
            grammar: *grammar,
            text: text.to_string(),
        });
    let sources = Sources {
        all: all.collect(),
        solutions: programs.len(),
        has_trusted,
    };
    infer(samples, &sources, None).0.draft
}

fn draft(grammar: Grammar, source: &str, samples: &[&str]) -> Draft {
    draft_of(&[(grammar, source)], true, samples)
}

fn is_likely(draft: &Draft, input: &str) -> bool {
    let spec = draft.spec(&[]).unwrap();
    spec.read(input.as_bytes(), Strictness::AnySpacing).is_ok()
}

fn is_possible(draft: &Draft, input: &str) -> bool {
    draft.assumptions(input.as_bytes()).is_some()
}

#[test]
fn the_program_says_which_of_two_equal_numbers_counts() {
    #[rustfmt::skip]
    let programs = [
        (Cpp, r#"int a[9]; main() { int k, len, i; while (scanf("%d%d", &k, &len) != EOF) for (i = 1; i <= len; i++) scanf("%d", a + i); }"#),
        (Cpp, "#define rep(i, n) for (int i = 0; i < (n); ++i)\n#ifdef LOCAL\n#define cin x\n#endif\nvoid solve() { int k, len, a; cin >> k >> len; rep(i, len) cin >> a; }\nint main() { int t = 1; while (t--) solve(); }"),
        (Cpp, "int main() { int k, len; std::cin >> k >> len; vector<long long> a(len); for (auto &x : a) std::cin >> x; }"),
        (Cpp, "int rd() { int x = 0; char c; while ((c = getchar()) >= '0') x = x * 10 + c - '0'; return x; }\nint a[9]; int main() { int k = rd(), len = rd(); while (len--) a[len] = rd(); }"),
        (Python, "import sys\ndef main():\n  data = iter(sys.stdin.read().split())\n  k, len = int(next(data)), int(next(data))\n  a = [int(next(data)) for _ in range(len)]\nif __name__ == '__main__':\n  main()"),
        (Java, "class Main { public static void main(String[] s) { Scanner in = new Scanner(System.in); int k = in.nextInt(), len = in.nextInt(); int[] a = new int[len]; for (int i = 0; i < a.length; i++) a[i] = in.nextInt(); } }"),
        (Java, "class Main { static BufferedReader br; static StringTokenizer st; static int ni() { while (!st.hasMoreTokens()) st = new StringTokenizer(br.readLine()); return Integer.parseInt(st.nextToken()); } public static void main(String[] s) { int k = ni(), len = ni(); for (int i = 0; i < len; i++) { int a = ni(); } } }"),
    ];
    for (grammar, source) in programs {
        let text = draft(grammar, source, &["3 3\n70 50 90\n"]).text(&[]);
        assert!(text.contains("a: ints(len, "), "{source}\n{text}");
    }
}

#[test]
fn lines_that_python_splits_get_its_names() {
    let source = "import sys\ninput = sys.stdin.readline\nsize, asks = map(int, input().split())\n\
        height = [int(x) for x in input().split()]\nfor _ in range(asks):\n  w = int(input())";
    let text = draft(Python, source, &["3 2\n70 50 90\n41\n17\n"]).text(&[]);
    for part in ["height: ints(size, ", "repeat asks", "w: int("] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_list_stays_whole_when_its_first_element_is_read_apart() {
    let source = "int main() { int n, x; cin >> n >> x; for (int i = 1; i < n; i++) cin >> x; }";
    let text = draft(Cpp, source, &["3\n70 50 90\n"]).text(&[]);
    assert!(text.contains("ints(n, "), "{text}");
}

#[test]
fn a_layout_that_does_not_read_the_samples_changes_nothing() {
    let samples = ["2\n70 50\n"];
    let alone = draft_of(&[], false, &samples).text(&[]);
    let source = "int main() { for (int i = 0; i < 9; i++) { int x; cin >> x; } }";
    assert_eq!(draft(Cpp, source, &samples).text(&[]), alone);
}

#[test]
fn arrays_and_divisors_bound_the_values() {
    let source = "int seen[5], a[55]; int main() { int n, d; cin >> n >> d; \
        for (int i = 0; i < n; i++) { cin >> a[i]; seen[a[i]]++; } cout << n / d; }";
    let draft = draft(Cpp, source, &["3 7\n4 1 2\n"]);
    let ones = |n: usize| format!("{n} 7\n{}\n", vec!["1"; n].join(" "));
    assert!(is_possible(&draft, &ones(50)) && !is_possible(&draft, &ones(51)));
    assert!(!is_possible(&draft, "3 7\n5 1 2\n"));
    assert!(is_possible(&draft, "3 1\n4 1 2\n") && !is_possible(&draft, "3 0\n4 1 2\n"));
}

#[test]
fn a_checked_index_is_no_bound() {
    let source = "int f[20]; int main() { int n; cin >> n; if (n >= 20) return 0; cout << f[n]; }";
    assert!(is_possible(&draft(Cpp, source, &["7\n"]), "100\n"));
}

#[test]
fn limits_come_from_the_trusted_program_or_else_are_the_widest() {
    let source =
        |size: usize| format!("int f[{size}]; int main() {{ int n; cin >> n; cout << f[n]; }}");
    let (small, large) = (source(31), source(81));
    let allows = |first: &str, second: &str, has_trusted, input| {
        is_possible(
            &draft_of(&[(Cpp, first), (Cpp, second)], has_trusted, &["7\n"]),
            input,
        )
    };
    assert!(allows(&large, &small, true, "80\n") && !allows(&small, &large, true, "80\n"));
    assert!(allows(&small, &large, false, "80\n") && !allows(&small, &large, false, "81\n"));
    assert!(allows("not a program", &small, true, "80\n"));
}

#[test]
fn literals_become_keywords_and_alphabets() {
    let source = "s = input()\nif s == 'rock': print(1)\nelif s in ('paper', 'scissors'): print(2)";
    let words = draft(Python, source, &["rock\n"]);
    assert!(is_likely(&words, "scissors\n") && !is_likely(&words, "cork\n"));
    let source = r#"char s[99]; main() { scanf("%s", s); for (int i = 0; s[i]; i++) switch (s[i]) { case 'p': case 'q': f(); case 'r': g(); } }"#;
    let letters = draft(Cpp, source, &["pqx\n"]);
    assert!(is_likely(&letters, "rxp\n") && !is_likely(&letters, "pqa\n"));
}

#[test]
fn the_type_tells_a_string_of_digits_from_a_number() {
    let kinds = |source: &str, sample: &str| draft(Cpp, source, &[sample]).items()[1].kind.clone();
    let text = "int main() { int n; string s; cin >> n >> s; cout << s[0]; }";
    assert_eq!(kinds(text, "3\n172\n"), Kind::Word);
    assert_eq!(
        kinds("int main() { int n, x; cin >> n >> x; }", "7\n1100\n"),
        Kind::Number
    );
}

#[test]
fn a_source_that_explodes_costs_only_its_evidence() {
    let doubling = |line: &dyn Fn(usize) -> String| String::from_iter((1..60).map(line));
    let sources = [
        doubling(&|at| format!("#define M{at} M{0} M{0}\n", at - 1)) + "int main() { M59 }",
        doubling(&|at| format!("void f{at}() {{ f{0}(); f{0}(); }}", at - 1))
            + "int main() { f59(); }",
        format!(
            "int main() {{ {}1{}; }}",
            "(".repeat(3000),
            ")".repeat(3000)
        ),
        "int main() { int n; for (long i = 0; i < 1e18; i++) getchar(); cin >> n; }".to_owned(),
    ];
    for source in sources {
        assert!(is_likely(&draft(Cpp, &source, &["7\n"]), "7\n"));
    }
}

proptest! {
    #![proptest_config(crate::seeded(30))]

    #[test]
    fn any_statements_leave_a_spec_that_reads_the_sample(
        statements in prop::collection::vec(prop::sample::select(vec![
            "cin >> n;", "cin >> a[n];", "scanf(\"%c%1d%[^\", &c, &n);", "gets(s);", "while (n--)", "{", "}",
            "for (int i = n; i < 9e18 * n; i++)", "if (s[n] == 'é')", "n /= a[n - 99];", "return;", "'", "\n#define n (\n",
        ]), 0..8),
    ) {
        let source = format!("int n, a[3]; char c, s[2]; int main() {{ {} }}", statements.concat());
        let sample = "2\n5 é8\n";
        prop_assert!(is_likely(&draft(Cpp, &source, &[sample]), sample));
    }
}

#[test]
fn a_number_that_is_only_compared_with_literals_is_a_code() {
    let source = "n = int(input())\nfor _ in range(n):\n  kind, x = map(int, input().split())\n  \
        if kind == 1: print(x)\n  elif kind == 3: print(-x)";
    let coded = draft(Python, source, &["2\n1 40\n2 70\n"]);
    assert!(is_likely(&coded, "2\n3 40\n2 70\n"));
    assert!(!is_likely(&coded, "2\n4 40\n2 70\n") && is_possible(&coded, "2\n4 40\n2 70\n"));
    let counted = draft(
        Python,
        &format!("{source}\n  print(kind * x)"),
        &["2\n1 40\n2 70\n"],
    );
    assert!(is_possible(&counted, "2\n9 40\n2 70\n"));
}

#[test]
fn a_mark_that_the_program_writes_is_not_in_the_input() {
    let source = r#"char s[99]; int main() { scanf("%s", s); for (int i = 0; s[i]; i++) { if (s[i] == '+') s[i] = '#'; if (s[i] == '#' || s[i] == '=') puts("x"); } }"#;
    let draft = draft(Cpp, source, &["ab+cd+efg\n", "hijkl+m\n"]);
    assert!(is_likely(&draft, "ab=c+d+e\n") && !is_possible(&draft, "ab#c+d+e\n"));
}

#[test]
fn layouts_that_small_samples_hide_come_from_the_program() {
    #[rustfmt::skip]
    let cases = [
        // A list that has one element in each sample.
        ("int n, x; cin >> n; while (n--) cin >> x;", "1\n5\n", "3\n5 4 5\n"),
        // Small first numbers that are no kinds of query.
        ("int n, x, y; cin >> n; while (n--) { cin >> x >> y; cout << x * y; }", "6\n0 1\n1 0\n1 1\n1 2\n2 1\n0 2\n", "3\n7 1\n5 2\n1 1\n"),
        // Numbers among words.
        ("int n; string s; cin >> n; while (n--) cin >> s;", "4\nab\n12\n7\nxyz\n", "3\nab\nab\n27\n"),
        // Cells of a board, and no edges.
        ("int h, w, k, r, c; cin >> h >> w >> k; while (k--) cin >> r >> c;", "4 5 3\n1 2\n3 5\n4 1\n", "9 3 3\n7 1\n9 2\n1 3\n"),
        // Lines of free text, up to a last line.
        (r#"string s; while (true) { getline(cin, s); if (s == "***") break; }"#, "one two\nthree\nfour five six\n***\n", "one\ntwo six\none\n***\n"),
    ];
    for (body, sample, other) in cases {
        let draft = draft(Cpp, &format!("int main() {{ {body} }}"), &[sample]);
        assert!(is_possible(&draft, other), "{body}\n{}", draft.text(&[]));
    }
}

#[test]
fn a_usual_rule_that_would_be_a_coincidence_is_likely() {
    #[rustfmt::skip]
    let cases: [(&[&str], &str, &str); 4] = [
        (&["3 12\n2 7 3\n", "4 30\n9 1 15 5\n"], "3 10\n2 5 3\n", "3 11\n2 5 3\n"),
        (&["/usr/local/bin\n", "/home//user\n", "/tmp/x\n"], "/abc/de\n", "abc/de\n"),
        (&["4 5\n#####\n#..##\n##..#\n#####\n"], "3 4\n####\n#..#\n####\n", "3 4\n####\n#...\n####\n"),
        (&["1987:03:09\n", "2011:12:31\n"], "1999:11:30\n", "1999:00:45\n"),
    ];
    for (samples, kept, broken) in cases {
        let draft = draft_of(&[], false, samples);
        let text = draft.text(&[]);
        assert!(is_likely(&draft, kept), "{text}");
        assert!(
            !is_likely(&draft, broken) && is_possible(&draft, broken),
            "{text}"
        );
    }
}

#[test]
fn a_usual_set_of_keywords_is_the_first_guess() {
    let draft = draft_of(&[], false, &["rock\npaper\n", "paper\npaper\n"]);
    let needed = draft.assumptions(b"scissors\nrock\n").unwrap();
    assert!(needed.iter().all(|guess| guess.chance > 0.8), "{needed:?}");
}
