//! Sources and cases in the folders that contestants already have, with no workspace.

use serde_json::json;

use crate::support::{Said, Workspace, need, texts};

const SUM: &str = "print(sum(map(int, input().split())))\n";
const PRODUCT: &str = "a, b = map(int, input().split())\nprint(a * b)\n";

/// A adds and B multiplies. `#` in a pattern stands for the problem's letter.
fn round(source: &str, input: &str, answer: &str) -> Workspace {
    let w = Workspace::empty();
    for (letter, program, output) in [("a", SUM, "7\n"), ("b", PRODUCT, "12\n")] {
        w.write(source.replace('#', letter), program);
        w.write(input.replace('#', letter), "3 4\n");
        w.write(answer.replace('#', letter), output);
    }
    w
}

fn kept(said: &Said) -> Vec<bool> {
    let document = said.document();
    let problems = document["problems"].as_array().unwrap().iter();
    problems.map(|it| it["overview"]["kept"] == true).collect()
}

#[test]
fn each_source_gets_its_own_cases_in_every_layout() {
    need!("python3");
    for (source, input, answer) in [
        ("#.py", "#1.in", "#1.out"),
        ("#.py", "#_1.in", "#_1.ans"),
        ("#.py", "#_input0.txt", "#_output0.txt"),
        ("#.py", "tests/#/1.in", "tests/#/1.out"),
        ("src/#.py", "tests/#-1.in", "tests/#-1.out"),
        (
            "abc/#/main.py",
            "abc/#/tests/sample-1.in",
            "abc/#/tests/sample-1.out",
        ),
        (
            "solutions/#/main.py",
            "solutions/#/test/1.in",
            "solutions/#/test/1.out",
        ),
    ] {
        let w = round(source, input, answer);
        let [a, b] = ["a", "b"].map(|letter| source.replace('#', letter));
        w.json(&b).exits(0).gives("AC");
        w.json(&format!("{a} {b}")).exits(0).gives("AC AC");
        w.json("run").exits(0).gives("AC AC");
        w.json("run .").exits(0).gives("AC AC");
    }
}

#[test]
fn cph_gives_each_source_its_own_tests() {
    need!("python3");
    let w = Workspace::empty();
    for (name, program, output) in [("A_Sum.py", SUM, "7"), ("B_Product.py", PRODUCT, "12")] {
        w.write(format!("cf/{name}"), program);
        let saved = json!({"tests": [{"input": "3 4\n", "output": output}]});
        w.write(format!("cf/.cph/.{name}_0f.prob"), saved.to_string());
    }
    let all = w.json("run").exits(0).gives("AC AC");
    assert_eq!(all.problems(), ["cf/A_Sum", "cf/B_Product"]);
    w.json("cf/A_Sum.py cf/B_Product.py")
        .exits(0)
        .gives("AC AC");
}

#[test]
fn what_is_ambiguous_is_said_and_a_flag_settles_it() {
    need!("python3");
    let w = round("#.py", "#1.in", "#1.out");
    w.case("extra", "1 1\n", "5\n");
    w.run("a.py").exits(0).says("not run: extra.in");
    w.json("a.py --cases .").exits(1).gives("AC WA WA");
    w.run("stress a.py b.py")
        .exits(2)
        .says("different problems")
        .says("--cases");
    w.write("c.py", SUM);
    w.run("c.py")
        .exits(2)
        .says("no case there is named like c1.in");
    w.json("a.py c.py").exits(2).gives("AC");

    // B has no source yet, and its case is still not A's.
    let w = round("#.py", "#1.in", "#1.out");
    std::fs::remove_file(w.path("b.py")).unwrap();
    w.json("a.py").exits(0).gives("AC").says("not run: b1.in");

    let w = round("old/#.py", "old/1.in", "old/1.out");
    w.write("new/main.py", SUM);
    w.case("new/1", "1 2\n", "3\n");
    w.run("run")
        .exits(0)
        .says("cannot tell which of old/a.py and old/b.py");
    w.run("run --strict").exits(2);
}

#[test]
fn one_problem_stays_one_though_a_case_has_a_solutions_name() {
    need!("python3");
    let w = Workspace::empty();
    for name in ["fast", "greedy", "1", "2"] {
        w.write(format!("{name}.py"), SUM);
    }
    for name in ["fast", "greedy", "1", "2", "big"] {
        w.case(name, "1 2\n", "3\n");
    }
    assert_eq!(
        w.json("fast.py greedy.py").exits(0).column("case").len(),
        10
    );
    assert_eq!(w.json("1.py 2.py").exits(0).column("case").len(), 10);
}

#[test]
fn stress_takes_only_its_own_problems_files() {
    need!("python3");
    let w = round("#.py", "#1.in", "#1.out");
    w.write(
        "a.py",
        "a, b = map(int, input().split())\nprint(a + b + (a == 40))\n",
    );
    w.write("a_brute.py", SUM);
    w.write("gen.py", "print('for b')\n");
    w.write("b_gen.py", "print('for b')\n");
    w.write("gen_a.py", "import sys\nprint(int(sys.argv[1]) % 50, 1)\n");
    let found = w.json("stress a.py --seed 1").exits(1);
    let names = json!({"brute force": "a_brute.py", "generator": "gen_a.py"});
    assert_eq!(found.problem()["found_by_name"], names);
    let failure = found.failure();
    assert!(
        failure["saved"]
            .as_str()
            .unwrap()
            .starts_with("a.cases/found/")
    );
    w.shell(failure["rerun"].as_str().unwrap()).exits(1);
    w.json("a.py").exits(1).gives("AC WA");
    w.json("b.py").exits(0).gives("AC");

    std::fs::remove_file(w.path("gen_a.py")).unwrap();
    w.run("stress a.py")
        .exits(1)
        .says("pass --gen gen.py or rename it a_gen.py");
}

#[test]
fn a_second_run_judges_only_what_changed() {
    need!("python3");
    let w = round("#/main.py", "#/tests/1.in", "#/tests/1.out").with_own_cache();
    w.write("c/main.py", SUM);
    w.write(
        "a/main.py",
        "from adding import total\nprint(total(input()))\n",
    );
    w.write(
        "a/adding.py",
        "def total(line): return sum(map(int, line.split()))\n",
    );
    assert_eq!(kept(&w.json("run").exits(0)), [false; 3]);
    assert_eq!(
        kept(&w.json("run").exits(0).gives("AC AC")),
        [true, true, false]
    );
    w.run("run")
        .exits(0)
        .says("(kept)")
        .says("3 problems: 2 ok, 1 with no case");
    for flag in ["--again", "--time-limit 1s"] {
        assert_eq!(kept(&w.json(&format!("run {flag}"))), [false; 3]);
    }
    w.run("run").exits(0);
    w.write("a/adding.py", "def total(line): return 0\n");
    assert_eq!(
        kept(&w.json("run").exits(1).gives("WA AC")),
        [false, true, false]
    );
    let command = w.run("run").exits(1).after("see the first with: ");
    w.shell(&command).exits(1).says("expected \"7\"");
    w.write("b/tests/1.out", "13\n");
    assert_eq!(kept(&w.json("run").gives("WA WA")), [true, false, false]);
    w.run("clean").exits(0);
    assert_eq!(w.list(w.beside("cache")), [""; 0]);
}

#[test]
fn a_fault_in_one_problem_does_not_stop_the_others() {
    need!("python3");
    let w = round("#/main.py", "#/1.in", "#/1.out");
    w.write("a/problem.toml", "time_limt = 1");
    w.run("run")
        .exits(0)
        .says("did you mean `time_limit`")
        .says("1 ok, 1 not checked");
    w.run("run --strict").exits(2);
}

#[test]
fn a_baekjoon_hub_readme_is_the_statement() {
    need!("python3");
    let w = Workspace::empty();
    let page = "# [Bronze V] 합 - 1\n\n[문제 링크](https://www.acmicpc.net/problem/1)\n\n### 문제 설명\n\n\
        <p>합을 구한다.</p>\n\n### 입력\n\n<p>첫째 줄에 A와 B가 주어진다. (1 ≤ A, B ≤ 77)</p>\n\n\
        ### 출력\n\n<p>합을 출력한다.</p>\n";
    w.write("백준/Bronze/1. 합/README.md", page);
    w.write("백준/Bronze/1. 합/합.py", SUM);
    w.write("백준/Bronze/2. 곱/곱.py", PRODUCT);
    w.run("run -v")
        .exits(2)
        .says("백준/Bronze/2. 곱")
        .says("2 with no case");
    w.shell("echo 1 2 | crosscheck add 백준/Bronze/1*/합.py --answer-text 3")
        .exits(0);
    w.run("run").exits(0).says("1 ok, 1 with no case");
    w.shell("crosscheck infer 백준/Bronze/1*/합.py")
        .exits(0)
        .says("A: int(1, 77)");
}

#[test]
fn a_cargo_contest_is_built_by_cargo_and_judged_on_its_suites() {
    need!("cargo");
    let w = Workspace::empty();
    w.write(
        "abc/Cargo.toml",
        "[package]\nname = 'abc'\nversion = '0.1.0'\nedition = '2021'\n\
         [dependencies]\nreader = { path = '../reader' }\n\
         [[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'\n[[bin]]\nname = 'abc-b'\npath = 'src/bin/b.rs'\n",
    );
    w.write(
        "reader/Cargo.toml",
        "[package]\nname = 'reader'\nversion = '0.1.0'\nedition = '2021'\n",
    );
    w.write(
        "reader/src/lib.rs",
        "pub fn number() -> f64 { std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap() }",
    );
    w.write(
        "abc/src/bin/a.rs",
        "fn main() { println!(\"{}\", reader::number() / 3.0) }",
    );
    w.write("abc/src/bin/b.rs", "fn main() { unfinished }");
    let suite = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: 1e-3\n    \
        absolute_error: 1e-3\ncases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      0.3333\n\
        extend:\n  - type: Text\n    path: \"./a\"\n";
    w.write("abc/testcases/a.yml", suite);
    w.write("abc/testcases/b.yml", suite);
    let one = w.json("abc/src/bin/a.rs").exits(0).gives("AC");
    assert_eq!(one.problem()["time_limit_ms"], 2500.0);
    w.json("run").exits(1).gives("AC CE");
    w.write("abc/testcases/b.yml", "type: Interactive\ntimelimit: 2s\n");
    w.run("abc/src/bin/b.rs")
        .exits(2)
        .says("an interactor or a checker");
}

#[test]
fn each_students_folder_is_a_solution_with_its_name() {
    need!("python3");
    let w = Workspace::empty();
    w.case("tests/1", "3 4\n", "7\n");
    w.write("handins/ana/sol.py", SUM);
    w.write("handins/bo/hw1/answer.py", PRODUCT);
    w.write("handins/cy/sol.py", SUM);
    w.case("handins/cy/own", "0 0\n", "0\n");
    w.write("handins/di/notes.pdf", "");
    for command in ["handins", "handins --cases tests"] {
        let said = w
            .json(command)
            .exits(1)
            .gives("AC WA AC")
            .says("handins/di/");
        assert_eq!(
            texts(&said.problem()["solutions"], "name"),
            ["ana", "bo", "cy"]
        );
    }
    let said = w
        .json("handins/ana handins/bo --cases tests")
        .gives("AC WA");
    assert_eq!(said.column("solution"), ["ana", "bo"]);
    let said = w
        .json("handins/ana/sol.py handins/cy/sol.py")
        .gives("AC AC");
    assert_eq!(
        said.column("solution"),
        ["handins/ana/sol.py", "handins/cy/sol.py"]
    );
    w.shell(&w.run("handins").after("rerun: ")).exits(1);
}

#[test]
fn a_problem_is_named_by_the_start_of_its_name() {
    let w = Workspace::empty();
    for name in ["a-two-sum", "b-two-ways", "binary"] {
        w.case(&format!("cases/{name}/1"), "1 2\n", "3\n");
        w.script(format!("solutions/{name}/a.sh"), crate::support::SUM);
    }
    for (word, name) in [("a", "a-two-sum"), ("b", "b-two-ways"), ("bi", "binary")] {
        assert_eq!(w.json(word).exits(0).problems(), [name]);
    }
    w.case("cases/bits/1", "1 2\n", "3\n");
    w.run("bi").exits(2).says("name one of binary and bits");
    w.run("completions bash --problems")
        .says("b-two-ways\nbinary\nbits\n");
    need!("bash");
    let line = "source <(crosscheck completions bash); COMP_WORDS=(crosscheck run bit); COMP_CWORD=2; \
        _crosscheck_with_problems crosscheck bit run; echo \"<${COMPREPLY[*]}>\"";
    w.write("complete.bash", line);
    w.shell("bash complete.bash").says("<bits>");
}

#[test]
fn cases_that_are_added_in_a_round_stay_with_their_sources() {
    need!("python3");
    let w = Workspace::empty();
    for (name, program) in [("a", SUM), ("b", PRODUCT), ("c", "print(0)")] {
        w.write(format!("{name}.py"), program);
    }
    for (name, answer) in [("a", 7), ("b", 12), ("c", 0)] {
        w.shell(&format!(
            "echo 3 4 | crosscheck add {name}.py --answer-text {answer}"
        ))
        .exits(0);
        w.json(&format!("{name}.py")).exits(0).gives("AC");
    }
    w.json("run").exits(0).gives("AC AC AC");
}

#[test]
fn copies_of_a_template_are_not_started_and_never_ok() {
    need!("python3");
    let w = round("#/main.py", "#/tests/1.in", "#/tests/1.out");
    for letter in ["c", "d", "e"] {
        w.write(format!("{letter}/main.py"), "import sys\n");
        w.case(&format!("{letter}/tests/1"), "1 2\n", "3\n");
    }
    w.run("run")
        .exits(0)
        .says("5 problems: 2 ok, 3 not started");
    w.run("run --strict").exits(2);
    w.json("c").exits(1).gives("WA");
}
