//! `crosscheck shrink`, and `stress` with a spec.

use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::json;

use crate::processes::Nap;
use crate::support::{Said, Workspace, need, wait_until};

const ARRAY: &str = "n: int(1, 50)\nints(n, 0, 1000)";
const RIGHT: &str = "echo 0";
/// Wrong when an array holds 100 or more.
const SMALL_ONLY: &str =
    "read n; read all; for x in $all; do [ $x -lt 100 ] || bad=1; done; echo ${bad:-0}";
/// Time enough for a busy machine.
const AMPLE: &str = "--time-limit 20s --shrink-time 100s";

fn with_mistake(spec: &str, mistake: &str) -> Workspace {
    let w = Workspace::with_spec(spec, &[("right", RIGHT), ("wrong", mistake)]);
    w.write("cases/problem.toml", "reference = 'right.sh'");
    w
}

fn smallest(w: &Workspace, line: &str) -> String {
    let failure = w.json(&format!("{line} {AMPLE}")).exits(1).failure();
    assert_eq!(failure["solutions"], json!(["wrong.sh"]));
    assert_eq!(failure["input"], w.read(failure["saved"].as_str().unwrap()));
    failure["input"].as_str().unwrap().to_owned()
}

/// `program` is awk that sets `bad` where the solution goes wrong.
fn stressed(spec: &str, program: &str) -> String {
    let w = with_mistake(
        spec,
        &format!("exec awk '{program} END {{ print bad + 0 }}'"),
    );
    smallest(&w, "stress --seed 1 --count 500")
}

#[test]
fn an_array_shrinks_to_its_minimum() {
    let descends = "NR == 2 { for (i = 2; i <= NF; i++) if ($i + 50 < $(i - 1)) bad = 1 }";
    assert_eq!(stressed(ARRAY, descends), "2\n51 0\n");
}

#[test]
fn state_kept_between_tests_shrinks_to_two_tests() {
    let spec = "t: int(1, 20)\nrepeat t {\nn: int(1, 20)\nints(n, 1, 99)\n}\nsum n <= 100";
    let stale = "NR % 2 == 0 { if ($1 < last) bad = 1; last = $1 }";
    assert_eq!(stressed(spec, stale), "2\n2\n1 1\n1\n1\n");
}

#[test]
fn a_tree_shrinks_to_a_star() {
    let forks = "NR > 1 { if (++degree[$1] > 2 || ++degree[$2] > 2) bad = 1 }";
    let input = stressed("n: int(1, 50)\ntree(n)", forks);
    assert_eq!(input.lines().next(), Some("4"), "{input}");
}

#[test]
fn a_graph_shrinks_to_a_triangle() {
    let spec = "n: int(1, 30)  m: int(n - 1, 60)\ngraph(n, m, connected, weight = int(1, 99))";
    let input = stressed(spec, "NR == 1 && $2 >= $1 { bad = 1 }");
    assert!(input.starts_with("3 3\n"), "{input}");
    assert!(
        input.lines().skip(1).all(|edge| edge.ends_with(" 1")),
        "{input}"
    );
}

#[test]
fn queries_shrink_to_an_update_and_a_question() {
    let spec = "n: int(1, 30)  q: int(1, 30)\nrepeat q {\neither {\n\
        \"set\"  int(1, n)  int(0, 99)\n\"get\"  int(1, n)\n}\n}";
    let stale = "/set/ { a[$2] = $3 } /get/ && a[$2] > 0 { bad = 1 }";
    assert_eq!(stressed(spec, stale), "1 2\nset 1 1\nget 1\n");
}

#[test]
fn a_file_shrinks_and_is_left_alone() {
    let w = with_mistake(ARRAY, SMALL_ONLY);
    w.write("big.in", "5\n1  2 777 4 5\r\n");
    assert_eq!(smallest(&w, "shrink big.in"), "1\n100\n");
    assert_eq!(w.read("big.in"), "5\n1  2 777 4 5\r\n");
}

#[test]
fn shrinking_keeps_to_one_kind_of_failure() {
    let w = with_mistake(ARRAY, "read n; [ $n -ge 3 ] && echo 1");
    w.write("big.in", "6\n1 2 3 4 5 6\n");
    assert_eq!(smallest(&w, "shrink big.in"), "3\n0 0 0\n");
}

#[test]
fn only_a_valid_input_that_fails_can_be_shrunk() {
    let w = with_mistake(ARRAY, SMALL_ONLY);
    w.write("fine.in", "1\n5\n");
    w.write("invalid.in", "2\n500\n");
    w.run("shrink fine.in").exits(2).says("nothing to shrink");
    w.run("shrink invalid.in").exits(2).says("invalid.in:2:4:");
    w.run("shrink absent.in").exits(2).says("absent.in");
    w.run("shrink").exits(2).says("no input");
    assert!(w.list("cases/found").is_empty());
}

#[test]
fn a_generators_input_shrinks_if_it_keeps_to_the_spec() {
    let w = with_mistake(ARRAY, SMALL_ONLY);
    w.script("make.sh", "echo 3; echo 7 $((500 + $1 % 400)) 9");
    assert_eq!(smallest(&w, "stress --gen make.sh --count 5"), "1\n100\n");
    let w = with_mistake(ARRAY, SMALL_ONLY);
    w.script("make.sh", "echo 1; echo $((5000 + $1 % 400))");
    let said = w.run("stress --gen make.sh --count 5").exits(1);
    said.says("cannot be shrunk");
}

#[test]
fn a_generator_alone_has_its_smallest_failing_input_shrunk() {
    let w = with_mistake(ARRAY, SMALL_ONLY);
    std::fs::remove_file(w.path("cases/input.spec")).unwrap();
    // Seed 0 counts its arguments from 1.
    w.script(
        "cases/gen.sh",
        "echo 1; echo $(($1 == 2 ? 7 : $1 == 3 ? 300 : 5000 + $1))",
    );
    assert_eq!(smallest(&w, "stress --seed 0 --count 4"), "1\n100\n");
}

#[test]
fn a_slow_reference_is_no_failure_and_is_mentioned() {
    let slow = "read n; [ $n -le 1000 ] || exec sleep 30; echo 0";
    let solutions = [("a", RIGHT), ("brute", slow)];
    let w = Workspace::with_spec("n: int(1, 5000)\nword(n, \"ab\")", &solutions);
    let said = w.run("stress --seed 1 --count 30 --reference brute --time-limit 1s");
    said.exits(0).says("brute.sh timed out");
    assert!(w.list("cases/found").is_empty());
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    need!("ps");
    let w = with_mistake(ARRAY, "");
    let nap = Nap::new();
    // Shrinking gets as far as one element, and hangs when it lowers that.
    let hang = format!("exec {}", nap.command());
    let mistake = format!(
        "read n; read all; case $all in *777*) echo 1; exit;; esac; \
        [ $n = 1 ] && [ $all != 5 ] && {{ {hang}; }}; echo 0"
    );
    w.script("solutions/wrong.sh", &mistake);
    w.write("big.in", "6\n5 5 777 5 5 5\n");
    let mut command = w.crosscheck(&format!("shrink big.in -j 1 --format json {AMPLE}"));
    let harness = command.process_group(0).spawn().unwrap();
    wait_until("a candidate hangs", || nap.sleepers() > 0);
    kill_process_group(Pid::from_child(&harness), Signal::INT).unwrap();
    let failure = Said::from(harness.wait_with_output().unwrap())
        .exits(130)
        .failure();
    assert_eq!(failure["shrinking"]["was_cut_short"], true);
    assert_eq!(w.read(failure["saved"].as_str().unwrap()), "1\n777\n");
}

#[test]
fn the_printed_command_fails_until_the_bug_is_fixed() {
    for line in [
        "stress --seed 1 --count 500",
        "stress --seed 1 --count 500 --no-save --max n=3 --spec other.spec",
        "stress --seed 1 --count 500 --no-save --uniform",
        "shrink big.in",
        "shrink big.in --spec other.spec",
        "shrink big.in --no-save --spec other.spec",
    ] {
        let w = with_mistake(ARRAY, SMALL_ONLY);
        w.write("other.spec", "n: int(1, 9)\nints(n, 99, 999)");
        w.write("big.in", "2\n500 600\n");
        let command = w.run(line).exits(1).after("check a fix with: ");
        w.shell(&command).exits(1);
        w.script("solutions/wrong.sh", RIGHT);
        w.shell(&command).exits(0);
    }
}
