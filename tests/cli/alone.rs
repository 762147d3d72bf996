//! `stress` on one solution, with no other to compare it with.

use serde_json::{Value, json};

use crate::support::{Said, Workspace, have, need};

const ARRAY: &str = "n: int(1, 8)\nints(n, 1, 1e9)";
const TESTS: &str = "t: int(1, 4)\nrepeat t {\nn: int(1, 3)\nints(n, 1, 9)\n}";

fn folder(spec: &str, name: &str, source: &str) -> Workspace {
    let w = Workspace::empty();
    w.write("input.spec", spec);
    w.write(name, source);
    w
}

/// `body` starts on line 4, with the numbers in `a`.
fn in_c(body: &str) -> Workspace {
    let start = "#include <stdio.h>\n#include <stdlib.h>\nint n, a[9], i; int main(void) { \
        scanf(\"%d\", &n); for (i = 0; i < n; i++) scanf(\"%d\", a + i);";
    folder(ARRAY, "mine.c", &format!("{start}\n{body}\n}}\n"))
}

fn search(w: &Workspace, name: &str) -> Said {
    w.json(&format!("stress {name} --seed 1 --count 60"))
}

fn explanation(failure: &Value) -> &Value {
    &failure["faults"][0]["evidence"]["explanation"]
}

#[test]
fn an_overflow_is_a_failure_until_it_is_fixed_and_a_hash_or_a_leak_of_memory_is_not() {
    need!("gcc");
    let body = "long long h = 7; for (i = 0; i < 30; i++) h = h * 131 + a[0]; malloc(9);\n\
        int sum = 0; for (i = 0; i < n; i++) sum += a[i];\nprintf(\"%lld\\n\", sum + (h == 5) + 0LL);";
    let w = in_c(body);
    let failure = search(&w, "mine.c").exits(1).failure();
    assert_eq!(failure["check"], "checked-build");
    assert_eq!(explanation(&failure)["line"], 5);
    assert!(
        failure["input"].as_str().unwrap().starts_with("3\n"),
        "{failure}"
    );
    let rerun = format!("{} --count 30", failure["rerun"].as_str().unwrap());
    w.shell(&rerun)
        .exits(1)
        .says("saved earlier")
        .says("signed overflow");
    w.write(
        "mine.c",
        w.read("mine.c").replace("int sum", "long long sum"),
    );
    w.shell(&rerun).exits(2).says("wraps around on purpose");
}

#[test]
fn a_number_that_overflows_on_a_sample_that_passes_is_not_needed() {
    need!("gcc");
    let w = in_c(
        "int f[20] = {1}; for (i = 1; i < 20; i++) f[i] = f[i - 1] * i;\nprintf(\"%d\\n\", f[n]);",
    );
    w.case("sample", "3\n1 1 1\n", "6\n");
    search(&w, "mine.c").exits(2).says("on a sample too");
}

#[test]
fn a_variable_that_is_never_set_is_found_and_valgrind_names_its_line() {
    need!("gcc");
    let mut w =
        in_c("int best; if (n > 1) best = 0;\nif (best < 0) puts(\"low\"); else puts(\"high\");");
    w.set("CROSSCHECK_NO_EXPLAIN", "0");
    let failure = search(&w, "mine.c").exits(1).failure();
    assert_eq!(
        (&failure["check"], &failure["input"]),
        (&json!("other-build"), &json!("1\n1\n"))
    );
    if have(&["valgrind --version"]) {
        assert_eq!(explanation(&failure)["line"], 5);
    }
}

#[test]
fn an_array_that_fits_the_samples_is_only_suspected() {
    need!("gcc");
    let w = Workspace::empty();
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { char *s = malloc(9); scanf(\"%s\", s); puts(s); }";
    w.write("mine.c", source);
    w.case("sample1", "abcdefg\n", "abcdefg\n");
    w.case("sample2", "zyx\n", "zyx\n");
    w.run("stress mine.c --seed 1 --count 200")
        .exits(2)
        .says("may be no fault");
    w.write("long.in", "abcdefghijk\n");
    let shrunk = w.json("shrink mine.c long.in --no-save").exits(1).failure();
    assert_eq!(shrunk["input_bytes"], 10);
}

#[test]
fn a_fault_on_an_input_that_is_only_guessed_accuses_nobody() {
    need!("gcc");
    let w = Workspace::empty();
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n * n * n); }";
    w.write("mine.c", source);
    w.case("sample1", "2\n", "16\n");
    w.case("sample2", "3\n", "81\n");
    let problem = w
        .json("stress mine.c --seed 1 --count 300")
        .exits(2)
        .problem();
    assert_eq!(problem["alone"]["suspicion"]["legality"], "doubtful");
    assert!(!w.path("found").exists());
    w.run("stress mine.c --seed 1 --constraints '1 <= n <= 1000'")
        .exits(1);
}

fn with_tests(before: &str, reset: &str, answer: &str) -> Workspace {
    let source = format!(
        "{before}\nfor k in range(int(input())):\n    input()\n    {reset}\n    \
         seen += map(int, input().split())\n    print(f'Case #{{k + 1}}:', {answer})\n"
    );
    folder(TESTS, "mine.py", &source)
}

#[test]
fn state_that_leaks_between_tests_is_a_failure_and_a_test_s_number_is_not() {
    need!("python3");
    let failure = search(&with_tests("seen = []", "pass", "max(seen)"), "mine.py")
        .exits(1)
        .failure();
    assert_eq!(
        (&failure["check"], &failure["input"]),
        (&json!("tests-apart"), &json!("2\n1\n2\n1\n1\n"))
    );
    assert!(
        failure["faults"][0]["message"]
            .as_str()
            .unwrap()
            .starts_with("test 2 ")
    );
    let right = search(&with_tests("", "seen = []", "max(seen)"), "mine.py").exits(2);
    assert_eq!(
        right.problem()["alone"]["checks"],
        json!(["other-run", "tests-apart"])
    );
}

#[test]
fn rounds_that_depend_on_each_other_in_a_sample_are_not_tests() {
    need!("python3");
    let w = with_tests("seen = []", "pass", "max(seen)");
    w.case("sample", "2\n1\n5\n1\n3\n", "Case #1: 5\nCase #2: 5\n");
    search(&w, "mine.py").exits(2);
}

#[test]
fn a_solution_that_picks_one_of_several_answers_is_not_accused() {
    need!("python3");
    for before in ["import random", "import random; random.seed(1)"] {
        let w = with_tests(before, "seen = []", "random.choice(seen)");
        let problem = search(&w, "mine.py").exits(2).problem();
        let assumption = &problem["alone"]["suspicion"]["assumptions"][0];
        assert!(
            assumption.as_str().unwrap().contains("randomness"),
            "{problem}"
        );
    }
}

#[test]
fn where_any_answer_will_do_one_that_is_not_the_sample_s_is_no_failure() {
    let w = Workspace::empty();
    let page = "Input\nAn integer n (1 ≤ n ≤ 9).\nOutput\nPrint a number above n. \
        If there are multiple answers, print any of them.\nExamples\nInput\n4\nOutput\n5\n";
    w.write("statement.txt", page);
    w.script("mine.sh", "echo 9$$");
    let problem = search(&w, "mine.sh").exits(2).problem();
    assert_eq!(problem["alone"]["suspicion"]["case"], "sample1");
}

#[test]
fn an_answer_that_changes_from_run_to_run_is_a_failure() {
    let w = Workspace::with_spec(
        "n: int(1, 9)",
        &[("mine", "read n; echo $((n > 5 ? $$ : n))x")],
    );
    let failure = search(&w, "").exits(1).failure();
    assert_eq!(
        (&failure["check"], &failure["input"]),
        (&json!("other-run"), &json!("6\n"))
    );
}

#[test]
fn a_clean_search_shows_inputs_that_cover_the_code_and_the_lines_that_none_reached() {
    need!("python3");
    let source = "n = int(input())\nif n == 77:\n    n = 0\nif n > 99:\n    n = -1\nprint(n % 5)\n";
    let w = folder("n: int(1, 99)", "mine.py", source);
    let search = "stress mine.py --seed 1 --count 99";
    let alone = &w.json(search).exits(2).problem()["alone"];
    let examples = alone["examples"].as_array().unwrap();
    assert!(examples.contains(&json!({"input": "77\n", "output": "0\n", "legality": "checked"})));
    assert!((5..=12).contains(&examples.len()), "{alone}");
    assert_eq!(alone["coverage"]["unreached"].as_array().unwrap().len(), 1);
    w.run(search).says("by hand").says("mine.py:5: n = -1");
}
