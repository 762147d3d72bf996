use proptest::prelude::*;

use super::*;

fn edited(source: &str, grammar: Grammar) -> Vec<String> {
    Vec::from_iter(
        edits_of(source, grammar, 1)
            .iter()
            .map(|it| it.applied_to(source)),
    )
}

#[test]
fn each_usual_mistake_is_among_the_edits() {
    let in_main = |code: &str| format!("int main() {{ {code} }}");
    for (right, wrong) in [
        ("f(a < b);", "f(a <= b);"),
        ("f(a + 1);", "f(a);"),
        ("long long a;", "int a;"),
        ("f(1LL * a);", "f(1 * a);"),
        ("if (a) f();", "if (0) f();"),
        ("f(a && b);", "f(b);"),
        ("f(a % MOD);", "f(a);"),
        ("int a[200005];", "int a[100002];"),
        ("int a[N];", "int a[(N) / 2];"),
        ("for (;i < n;) f();", "for (;i < n - 1;) f();"),
        ("f(std::min(a, b));", "f(std::max(a, b));"),
    ] {
        assert!(
            edited(&in_main(right), Grammar::Cpp).contains(&in_main(wrong)),
            "{wrong}"
        );
    }
    for (grammar, right, wrong) in [
        (
            Grammar::Cpp,
            "#define ll long long\r\n",
            "#define ll int\r\n",
        ),
        (Grammar::Python, "f(0 < a < b)", "f(0 < a <= b)"),
        (Grammar::Python, "f(range(1, n))", "f(range(1, n - 1))"),
        (Grammar::Python, "a %= m", "a += 0"),
        (Grammar::Python, "if a: b = c", "if a: pass"),
        (Grammar::Java, "class A { long a; }", "class A { int a; }"),
    ] {
        assert!(
            edited(right, grammar).contains(&wrong.to_owned()),
            "{wrong}"
        );
    }
}

#[test]
fn comments_strings_and_checks_are_left_alone() {
    let python = "# a < 1\nassert a < 1\nif __name__ == '__main__': print('a < 1')\n";
    assert_eq!(edited(python, Grammar::Python), [""; 0]);
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn an_edit_changes_one_line_as_it_says(
        source in r"(if|a|é|1|1e18|7LL|long|min\(|range\(|[ \n();:<%+&=\[\]]){0,40}",
        grammar in prop::sample::select(vec![Grammar::Cpp, Grammar::Python, Grammar::Java]),
    ) {
        for edit in edits_of(&source, grammar, 1) {
            let (it, mut lines) = (edit.line_in(&source), Vec::from_iter(source.split('\n')));
            let new = [it.before, it.new, it.after].concat();
            prop_assert_ne!(lines[it.line - 1], &new);
            lines[it.line - 1] = &new;
            prop_assert_eq!(lines.join("\n"), edit.applied_to(&source));
        }
    }
}
