//! testcase.ac's problem folders, with programs written for these tests.

use crate::support::{Workspace, need};

const DOUBLE: &str = "print(2 * int(input()))\n";

fn package() -> Workspace {
    let w = Workspace::empty();
    let metadata = "title: \"Double\"\nexternalLink: \"https://www.acmicpc.net/problem/1\"\n\
        timeLimitMs: 500\nmemoryLimitMb: 128\nisSpecialJudge: false\n";
    w.write("boj/1/metadata.yaml", metadata);
    w.write("boj/1/correct_basic.py", DOUBLE);
    w.case("boj/1/sample_1", "4\n", "8\n");
    w.write("boj/1/testcase_zero.txt", "0\n");
    w.write("boj/1/singlegen_large.py", "print(10**6, ' ' * 100000)\n");
    w.write(
        "boj/1/generator_small.py",
        "import sys\nprint(int(sys.argv[1]) % 100)\n",
    );
    w.write(
        "boj/1/generator_negative.py",
        "import sys\nprint(-(int(sys.argv[1]) % 99))\n",
    );
    w
}

/// It is wrong where the condition holds.
fn write_mine(w: &Workspace, condition: &str) {
    w.write(
        "mine.py",
        format!("n = int(input())\nprint(2 * n + ({condition}))\n"),
    );
}

#[test]
fn its_cases_get_their_answers_from_the_correct_solution() {
    need!("python3");
    let w = package();
    write_mine(&w, "n == 0");
    let said = w.json("boj/1 mine.py").exits(1).gives("AC AC AC AC AC WA");
    assert_eq!(said.problem()["time_limit_ms"], 500.0);
    assert_eq!(said.problem()["solutions"][1]["allowance"], "baekjoon");
    assert_eq!(w.json("boj").exits(0).problems(), ["boj/1"]);
}

#[test]
fn stress_uses_every_generator_and_every_fixed_input() {
    need!("python3");
    let w = package();
    let before = w.list("boj/1");
    for (condition, input) in [("n == 77", "77\n"), ("n == -5", "-5\n")] {
        write_mine(&w, condition);
        let failure = w
            .json("stress boj/1 mine.py --no-save --seed 1")
            .exits(1)
            .failure();
        assert_eq!(
            (&failure["input"], &failure["solutions"][0]),
            (&input.into(), &"mine.py".into())
        );
    }
    write_mine(&w, "n > 1000");
    w.run("stress boj/1 mine.py --count 60")
        .exits(1)
        .says("singlegen_large");
    assert_eq!(w.list("boj/1"), before);
}

#[test]
fn its_validator_and_checker_find_the_repositorys_header() {
    need!("python3", "g++");
    let w = package();
    w.write("third_party/testlib/testlib.h", "#include <stdio.h>\n");
    let validator =
        "#include \"testlib.h\"\nint main() { int n; return scanf(\"%d\", &n) < 1 || n < 0; }";
    w.write("boj/1/validator.cpp", validator);
    write_mine(&w, "n < 0");
    w.run("stress boj/1 mine.py --count 80")
        .exits(0)
        .says("as invalid");
    w.write(
        "boj/1/checker.cpp",
        "#include \"testlib.h\"\nint main() { return 1; }",
    );
    w.run("boj/1 -c sample_1")
        .exits(1)
        .says("the checker rejects it");
}

#[test]
fn several_answers_with_no_checker_make_a_difference_doubtful() {
    need!("python3");
    let w = package();
    w.write(
        "boj/1/metadata.yaml",
        "timeLimitMs: 500\nisSpecialJudge: true\n",
    );
    write_mine(&w, "n % 10 == 7");
    let said = w
        .json("stress boj/1 mine.py --count 150 --no-save")
        .exits(1);
    assert_eq!(said.says("--checker").failure()["legality"], "doubtful");
}
