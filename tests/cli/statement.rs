//! What the commands take from a statement's input section, and what they say of the rest.

use serde_json::json;

use crate::support::Workspace;

const SEARCH: &str = "stress mine.sh theirs.sh --seed 1 --count 60 --no-save";
const INPUT: &str = "The only line contains two integers N and K (1 ≤ N ≤ 50, 1 ≤ K ≤ 10^9).";

/// Both print K, but `mine.sh` prints 0 if `fault` holds. In the samples, K is below N.
fn folder(input: &str, fault: &str) -> Workspace {
    let w = Workspace::empty();
    let samples = "Input\n9 4\nOutput\n4\nInput\n30 7\nOutput\n7\n";
    let page = format!("Print K.\nInput\n{input}\nOutput\nPrint it.\nExamples\n{samples}");
    w.write("statement.txt", page);
    w.script("mine.sh", &format!("read n k; echo $(({fault} ? 0 : k))"));
    w.script("theirs.sh", "read n k; echo $k");
    w
}

#[test]
fn the_inputs_reach_the_stated_bounds_under_old_and_new_names() {
    let w = folder(INPUT, "k == 1000000000 && n == 50");
    let failure = w.json(SEARCH).exits(1).failure();
    assert_eq!(failure["input"], "50 1000000000\n");
    assert_eq!(failure["legality"], "likely");
    w.run(&format!("{SEARCH} --max N=49")).exits(0);
    w.run(&format!("{SEARCH} --max x=49")).exits(0);
}

#[test]
fn a_promise_that_was_not_understood_makes_a_counterexample_doubtful() {
    let promise = "It is guaranteed that the frog gets home.";
    let w = folder(&format!("{INPUT} {promise}"), "n == 1");
    let failure = w.json(SEARCH).exits(1).failure();
    assert_eq!(failure["legality"], "doubtful");
    let assumption = format!("it keeps this promise, which was not understood: \"{promise}\"");
    assert_eq!(failure["assumptions"], json!([assumption]));
    w.run("infer --save")
        .exits(0)
        .says("not matched: It is guaranteed");
    let saved = format!("# not understood: {promise}\n# {INPUT}\nN: int(1, 50)  K: int(1, 1e9)\n");
    assert_eq!(w.read("input.spec"), saved);
}

#[test]
fn a_bound_that_was_not_understood_is_quoted_beside_ok() {
    let w = folder(&format!("{INPUT} The pond is 5000 hops wide."), "0");
    let said = w.run(SEARCH).exits(0);
    assert!(
        said.after("ok: ")
            .contains("this was not understood: \"The pond is")
    );
}

#[test]
fn a_subtask_can_be_chosen_and_is_part_of_the_rerun() {
    let subtasks = "Subtask 1: K ≤ 5\nSubtask 2: no further constraints";
    let w = folder(&format!("{INPUT}\n{subtasks}"), "k == 5 || k > 20");
    let failure = w.json(&format!("{SEARCH} --subtask 1")).exits(1).failure();
    assert_eq!(failure["input"], "1 5\n");
    assert!(failure["rerun"].as_str().unwrap().contains("--subtask 1"));
    w.run("infer --subtask 1").exits(0).says("K: int(1, 5)");
    w.run("infer --statement statement.txt --subtask 3")
        .exits(2)
        .says("it has 1 and 2");
    w.run("infer --subtask 3").exits(2).says("no such subtask");
}
