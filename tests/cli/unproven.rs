//! `stress` never ends in "ok" when it has seen a wrong output, or has compared too little.

use serde_json::json;

use crate::support::{C_SUM, PRODUCT, SUM, Workspace, need};

const SPEC: &str = "a: int(1, 1000)  b: int(1, 1000)\n";

#[test]
fn solutions_that_agree_but_fail_the_sample_fail_before_any_search() {
    for wrong in [PRODUCT, "true"] {
        let w = Workspace::with_spec(SPEC, &[("a", wrong), ("b", wrong)]);
        w.case("cases/sample", "2 3\n", "5\n");
        let said = w.json("stress --count 5").exits(1);
        assert_eq!(said.problem()["inputs"], 0);
        let failure = said.failure();
        assert_eq!(
            (&failure["verdict"], &failure["case"]),
            (&json!("WA"), &json!("sample"))
        );
        assert_eq!(failure["solutions"], json!(["a.sh", "b.sh"]));
        assert!(w.list("cases/found").is_empty());
        let command = failure["rerun"].as_str().unwrap();
        w.shell(command).exits(1);
        w.script("solutions/a.sh", SUM);
        w.script("solutions/b.sh", SUM);
        w.shell(command).exits(0);
    }
}

#[test]
fn a_trusted_solution_that_fails_the_sample_suggests_a_checker() {
    let w = Workspace::with_spec(SPEC, &[("mine", SUM), ("theirs", PRODUCT)]);
    w.case("cases/1", "2 3\n", "5\n");
    let said = w.json("stress --reference theirs").exits(1);
    said.says("may allow several answers and need a checker");
    w.json("stress --reference mine").exits(1).omits("checker");
}

#[test]
fn a_case_that_is_no_sample_runs_after_a_clean_search() {
    let large = "read a b; echo $((a > 1000 ? 0 : a + b))";
    let w = Workspace::with_spec(SPEC, &[("a", large), ("b", large)]);
    w.case("cases/sample", "2 3\n", "5\n");
    w.case("cases/large", "2000 3\n", "2003\n");
    let said = w.json("stress --count 5").exits(1);
    assert_eq!(said.problem()["inputs"], 5);
    assert_eq!(said.failure()["case"], "large");
}

#[test]
fn solutions_that_print_nothing_prove_nothing() {
    let w = Workspace::with_spec(SPEC, &[("a", "true"), ("b", "echo")]);
    w.run("stress --count 5")
        .exits(2)
        .says("no solution printed anything");
    for shard in 1..=2 {
        let said = w.json(&format!("stress --seed 1 --count 12 --shard {shard}/2"));
        w.write(format!("{shard}.json"), said.stdout);
    }
    w.run("merge 1.json 2.json")
        .exits(2)
        .says("no solution printed anything");
}

#[test]
fn a_few_inputs_prove_nothing_when_the_time_ran_out() {
    let slow = format!("sleep 0.1; {SUM}");
    let w = Workspace::with_spec(SPEC, &[("a", SUM), ("b", &slow)]);
    w.run("stress --time 200ms -j 1")
        .exits(2)
        .says("the time ran out");
    w.run("stress --time 200ms --count 20 -j 1").exits(2);
    w.run("stress --count 3").exits(0);
    for shard in 1..=2 {
        let said = w.json(&format!(
            "stress --seed 1 --time 200ms -j 1 --shard {shard}/2"
        ));
        w.write(format!("{shard}.json"), said.stdout);
    }
    w.run("merge 1.json 2.json")
        .exits(2)
        .says("the time ran out");
}

#[test]
fn a_few_inputs_are_enough_when_there_are_no_others() {
    let w = Workspace::with_spec("int(1, 2)  int(1, 2)", &[("a", SUM), ("b", SUM)]);
    assert_eq!(w.json("stress --time 1s").exits(0).problem()["inputs"], 4);
}

/// A right solution, and one that does `deed` on one input in a hundred, in a worker alone.
fn with_fault_in_a_worker(deed: &str) -> Workspace {
    let w = Workspace::with_spec(SPEC, &[]);
    w.write("solutions/right.c", C_SUM);
    let main = format!(
        r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {{
    int a, b; scanf("%d %d", &a, &b);
    if (a > 990 && lseek(199, 0, SEEK_CUR) >= 0) {deed};
    printf("%d\n", a + b);
}}"#
    );
    w.write("solutions/mine.c", main);
    w
}

#[test]
fn a_wrong_output_that_does_not_repeat_is_shown_with_the_right_one() {
    need!("cc");
    let w = with_fault_in_a_worker("a = -b");
    let said = w.json("stress --uniform --seed 1 --count 400 --reference right.c");
    let failure = said.exits(1).failure();
    assert_eq!(failure["solutions"], json!(["mine.c"]));
    assert_eq!(failure["outputs"]["mine.c"], "0\n");
    let unrepeated = &failure["unrepeated"];
    assert_eq!(unrepeated["fresh_output"], failure["outputs"]["right.c"]);
    assert!(unrepeated["reruns"].as_u64() > Some(0) && unrepeated["repeats"] == 0);
    assert_eq!(failure["input"], w.read(failure["saved"].as_str().unwrap()));
}

#[test]
fn gen_tells_of_a_wrong_output_that_does_not_repeat() {
    need!("cc");
    let w = with_fault_in_a_worker("a = -b");
    let said = w
        .json("gen --uniform --seed 1 --count 400 --out more")
        .exits(2);
    assert_eq!(said.failure()["outputs"]["mine.c"], "0\n");
}

#[test]
fn a_crash_that_does_not_repeat_gets_a_warning() {
    need!("cc");
    let w = with_fault_in_a_worker("abort()");
    let said = w.json("stress --uniform --seed 1 --count 400").exits(0);
    said.says("mine.c failed once in a reused process");
}

#[test]
fn the_command_to_check_a_fix_quotes_only_the_bounds_of_a_pasted_text() {
    let wrong = "read n; echo $((n > 40 ? 0 : n))";
    let w = Workspace::with_scripts(&[("a", "read n; echo $n"), ("b", wrong)]);
    w.case("cases/sample", "5\n", "5\n");
    let story = "어느 날 한 학생이 수를 하나 골라서 칠판에 그대로 적으려고 한다.\n".repeat(8);
    let pasted = format!("{story}첫째 줄에 수가 주어진다. (1 ≤ N ≤ 50)\n{story}");
    let said = w.json(&format!("stress --no-save --constraints '{pasted}'"));
    let failure = said.exits(1).failure();
    let command = failure["rerun"].as_str().unwrap();
    assert!(command.len() < 130 && !command.contains("\\x"), "{command}");
    w.shell(command).exits(1);
    w.script("solutions/b.sh", "read n; echo $n");
    w.shell(command).exits(0);
}
