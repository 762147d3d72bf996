//! Guided inputs, small spaces, and what else `stress` learns by watching the solutions.

use serde_json::json;

use crate::support::{Workspace, need};

const READ: &str = "a, b = map(int, input().split())\n";

fn two_numbers(high: &str, wrong_if: &str) -> Workspace {
    let w = Workspace::with_spec(&format!("int(1, {high}) int(1, {high})"), &[]);
    w.write("solutions/right.py", format!("{READ}print(a)\n"));
    w.write(
        "solutions/wrong.py",
        format!("{READ}print(0 if {wrong_if} else a)\n"),
    );
    w
}

#[test]
fn compared_values_are_brought_together_in_python_unless_feedback_is_off() {
    need!("python3");
    let w = two_numbers("1e9", "a + b == 1234567891");
    let blind = w
        .json("stress --seed 1 --time 2s --no-feedback")
        .exits(0)
        .problem();
    assert!(blind["guided_inputs"].is_null() && blind["exhausted"].is_null());
    let failure = w
        .json("stress --seed 1 --time 60s --shrink-time 1ms")
        .exits(1)
        .failure();
    assert_eq!(failure["is_guided"], true);
    assert!(failure["input_number"].is_null());
    w.run("stress --count 1").exits(1).says("saved earlier");
}

#[test]
fn compared_values_are_brought_together_in_c() {
    need!("gcc");
    let w = Workspace::with_spec("int(1, 1e9) int(1, 1e9)", &[]);
    for (name, answer) in [("right", "a"), ("wrong", "a + b == 1234567891 ? 0 : a")] {
        let main = format!(r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", {answer});"#);
        w.write(
            format!("solutions/{name}.c"),
            format!("#include <stdio.h>\nint main() {{ {main} }}\n"),
        );
    }
    (w.run("stress --seed 1 --time 60s --shrink-time 1ms")
        .exits(1))
    .says("on a guided input");
}

#[test]
fn a_small_space_is_tried_whole_and_the_report_says_so() {
    need!("python3");
    let said = two_numbers("3", "a > 3").json("stress --time 20s").exits(0);
    assert_eq!(
        said.problem()["exhausted"],
        json!({"limits": [], "inputs": 9})
    );
    assert_eq!(said.problem()["inputs"], 9);
}

#[test]
fn an_endless_run_is_shrunk_by_its_steps() {
    need!("python3");
    let w = two_numbers("1e9", "False");
    w.write(
        "solutions/wrong.py",
        format!("{READ}while a >= 12345:\n    pass\nprint(a)\n"),
    );
    w.write("big.in", "987654321 987654321\n");
    let said = w
        .json("shrink big.in --shrink-time 60s --time-limit 1s --no-save")
        .exits(1);
    assert_eq!(said.failure()["input"], "12345 1\n");
}

#[test]
fn a_generators_input_is_shrunk_with_no_spec() {
    need!("python3");
    let w = Workspace::empty();
    w.write("cases/problem.toml", "generator = 'make.py'");
    let make = "import random, sys\nrandom.seed(int(sys.argv[1]))\nn = random.randint(1, 9)\n\
        print(n)\nprint(*(random.randint(1, 999) for _ in range(n)))\n";
    w.write("cases/make.py", make);
    w.write("solutions/right.py", "input()\nprint(input().split()[0])\n");
    w.write(
        "solutions/wrong.py",
        "n = int(input())\nprint(input().split()[0] * (n < 6))\n",
    );
    let failure = w.json("stress --seed 1").exits(1).failure();
    assert!(failure["input"].as_str().unwrap().starts_with("6\n"));
    assert!(failure["input_bytes"].as_u64().unwrap() < 20);
    assert_eq!(failure["legality"], "likely");
}

#[test]
fn the_test_that_fails_is_named() {
    let each = |answer: &str| format!("read t; while read n x; do echo $(({answer})); done");
    let solutions = [("right", &*each("x")), ("wrong", &*each("x == 7 ? 0 : x"))];
    let w = Workspace::with_spec(
        "t: int(1, 9)\nrepeat t {\nn: int(1, 9) ints(n, 1, 9)\n}",
        &solutions,
    );
    w.case("cases/sample", "4\n1 1\n1 2\n1 7\n1 3\n", "1\n2\n7\n3\n");
    w.run("stress")
        .exits(1)
        .says("test 3 of 4 is the first that fails");
}
