//! `crosscheck bench`. Only gross differences in speed are asserted.

use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use crate::support::{C_SUM, PRODUCT, SUM, Said, Workspace, need, texts, wait_until};

const LIST: &str = "n: int(1, 2e5)\na: ints(n, 1, 1e9)";
const SHORT_LIST: &str = "n: int(1, 500)\nints(n, 1, 9)";
const ECHO_N: &str = "read n; echo $n";
const SPIN: &str = "while :; do :; done";
/// Some 50 ms of work, and then the sum.
const SLOW_SUM: &str =
    "i=0; while [ $i -lt 40000 ]; do i=$((i + 1)); done; read a b; echo $((a + b))";
/// Ample for every style: the search ends at the timeout.
const HUNT: &str = "bench --time-limit 300ms --runs 1 --seed 1";

/// Reads a list, and prints its median after `sort`.
fn c_sorter(sort: &str) -> String {
    format!(
        r#"#include <stdio.h>
int n, a[200000];
void swap(int i, int j) {{ int t = a[i]; a[i] = a[j]; a[j] = t; }}
void sort(int low, int high) {{ {sort} }}
int main(void) {{
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    sort(0, n - 1);
    printf("%d\n", a[n / 2]);
}}"#
    )
}

fn timing(problem: &Value, solution: &str) -> Value {
    let mut timings = problem["timings"].as_array().unwrap().iter();
    let found = timings.find(|timing| timing["solution"] == solution);
    (found.unwrap_or_else(|| panic!("no {solution} in {problem}"))).clone()
}

/// The description of the input on which a lone C solution times out.
fn timeout_of(spec: &str, source: &str) -> String {
    let w = Workspace::with_spec(spec, &[]);
    w.write("solutions/slow.c", source);
    let failure = w.json(HUNT).exits(1).failure();
    assert_eq!(failure["verdict"], "TLE");
    let saved = failure["saved"].as_str().unwrap();
    w.run(&format!("validate --spec cases/input.spec {saved}"))
        .exits(0);
    failure["input"].as_str().unwrap().to_owned()
}

#[test]
fn solutions_are_ranked_with_start_up_apart() {
    let w = Workspace::sum();
    w.script("solutions/quick.sh", SUM);
    w.script("solutions/slow.sh", SLOW_SUM);
    w.script("solutions/wrong_answer/product.sh", PRODUCT);
    let problem = w.json("bench --runs 5").exits(0).problem();
    assert_eq!(problem["rounds"], 5);
    assert_eq!(
        texts(&problem["timings"], "solution"),
        ["quick.sh", "slow.sh"]
    );
    assert_eq!(texts(&problem["timings"], "rank"), ["fastest", "slower"]);
    assert_eq!(
        (&problem["scaling"], &problem["search"]),
        (&json!(null), &json!(null))
    );
    let slow = timing(&problem, "slow.sh");
    assert_eq!(slow["cpu"]["samples_ms"].as_array().unwrap().len(), 5);
    assert_eq!(slow["startup"]["measured_on"], "empty-program");
    assert_eq!(slow["startup"]["swamps_work"], false);
    assert_eq!(slow["slowest"]["input"], "case sample");
    assert!(slow["ratio"].as_f64().unwrap() > 2.0, "{slow}");
    assert!(slow["work_ms"].as_f64().unwrap() < slow["cpu"]["median_ms"].as_f64().unwrap());
    (w.run("bench --runs 3").exits(0))
        .says("quick.sh is the fastest")
        .says("an empty program");
}

#[test]
fn runs_are_serial_and_rotated_after_a_warm_up() {
    let w = Workspace::sum();
    let log = w.beside("log").display().to_string();
    for name in ["a", "b", "c"] {
        let body = format!("printf {name} >> {log}; sleep 0.01; printf . >> {log}; {SUM}");
        w.script(format!("solutions/{name}.sh"), &body);
    }
    w.run("bench --runs 3 -j 4 --no-sandbox").exits(0);
    let log = w.read(log);
    assert!(log.ends_with("a.b.c.a.b.c.b.c.a.c.a.b."), "{log}");
}

#[test]
fn a_wrong_or_crashing_solution_is_never_the_fastest() {
    let w = Workspace::sum();
    w.script("solutions/right.sh", SLOW_SUM);
    w.script("solutions/wrong.sh", PRODUCT);
    w.script("solutions/crash.sh", "exit 3");
    let problem = w.json("bench --runs 2").exits(1).problem();
    assert_eq!(texts(&problem["failures"], "verdict"), ["RE", "WA"]);
    assert_eq!(texts(&problem["timings"], "rank"), ["unranked"; 3]);
    assert_eq!(timing(&problem, "wrong.sh")["verdict"], "WA");
    assert_eq!(timing(&problem, "crash.sh")["cpu"], json!(null));
    let said = w.run("bench --runs 1 -s wrong -s right").exits(1);
    let command = said.omits("fastest").after("check a fix with: ");
    w.shell(&command).exits(1);
    w.script("solutions/wrong.sh", SUM);
    w.shell(&command).exits(0);
}

#[test]
fn a_timeout_is_confirmed_and_then_not_repeated() {
    let w = Workspace::sum();
    let log = w.beside("log").display().to_string();
    w.script("solutions/quick.sh", SUM);
    w.script("solutions/spin.sh", &format!("printf x >> {log}; {SPIN}"));
    let said = w.json("bench --runs 20 --time-limit 100ms --no-sandbox");
    assert_eq!(said.exits(1).failure()["case"], "sample");
    assert!((2..=4).contains(&w.read(log).len()));
}

#[test]
fn a_timeout_that_does_not_recur_is_only_a_warning() {
    let w = Workspace::sum();
    let log = w.beside("log").display().to_string();
    let body = format!("printf x >> {log}; [ $(cat {log}) = xxx ] && {SPIN}; {SUM}");
    w.script("solutions/moody.sh", &body);
    (w.run("bench --runs 4 --time-limit 200ms --no-sandbox")
        .exits(0))
    .says("moody.sh passed the time limit once");
}

#[test]
fn a_brute_force_and_a_solution_meant_to_be_slow_may_time_out() {
    let brute = format!("read n; [ $n -gt 100 ] && {SPIN}; echo $n");
    let solutions = [
        ("fast", ECHO_N),
        ("brute", &brute),
        ("time_limit_exceeded/slow", &brute),
    ];
    let w = Workspace::with_spec(SHORT_LIST, &solutions);
    let line = "bench --time-limit 100ms --time 1s --runs 1 --reference brute.sh";
    let problem = w.json(line).exits(0).problem();
    for name in ["brute.sh", "time_limit_exceeded/slow.sh"] {
        let slow = timing(&problem, name);
        assert_eq!(
            (&slow["verdict"], &slow["is_excused"]),
            (&json!("TLE"), &json!(true))
        );
    }
    assert!(w.list("cases/found").is_empty());
    let command = (w.run(&format!("{line} -s fast -s slow")).exits(1)).after("check a fix with: ");
    w.shell(&command).exits(1);
}

#[test]
fn a_quadratic_solution_times_out_at_the_largest_size() {
    need!("cc");
    let pairs =
        "for (int i = 0; i <= high; i++) for (int j = 0; j < i; j++) if (a[i] < a[j]) swap(i, j);";
    assert_eq!(
        timeout_of(LIST, &c_sorter(pairs)),
        "n = 200,000; a: unsorted"
    );
}

#[test]
fn a_naive_quicksort_times_out_on_sorted_input() {
    need!("cc");
    let quicksort = "if (low >= high) return; int k = low;
        for (int i = low; i < high; i++) if (a[i] < a[high]) swap(i, k++);
        swap(k, high); sort(low, k - 1); sort(k + 1, high);";
    assert_eq!(
        timeout_of(LIST, &c_sorter(quicksort)),
        "n = 200,000; a: ascending"
    );
}

#[test]
fn a_walk_to_the_root_times_out_on_a_path() {
    need!("cc");
    let walk = r#"#include <stdio.h>
int n, parent[100001];
int main(void) {
    long long steps = 0;
    scanf("%d", &n);
    for (int v = 2; v <= n; v++) scanf("%d", parent + v);
    for (int v = 2; v <= n; v++) for (int u = v; u != 1; u = parent[u]) steps++;
    printf("%lld\n", steps);
}"#;
    let found = timeout_of("n: int(2, 1e5)\nparents(n)", walk);
    assert_eq!(found, "n = 100,000; tree: a path");
}

#[test]
fn trial_division_times_out_on_a_large_prime() {
    need!("cc");
    let trial = r#"#include <stdio.h>
int main(void) {
    long long n, d = 2;
    scanf("%lld", &n);
    while (d < n && n % d) d++;
    printf("%lld\n", d);
}"#;
    assert!(timeout_of("n: int(2, 1e12)", trial).ends_with("(a prime)"));
}

#[test]
fn the_search_goes_on_to_inputs_that_no_fixed_style_has() {
    let picky = format!("read a b; [ $a = 1 ] && [ $b -gt 900 ] && {SPIN}; echo 0");
    let w = Workspace::with_spec("a: int(1, 1e6)  b: int(1, 1e6)", &[("picky", &picky)]);
    let failure = (w
        .json("bench --time-limit 100ms --time 60s --runs 1 --seed 1")
        .exits(1))
    .failure();
    assert!(
        failure["input"]
            .as_str()
            .unwrap()
            .starts_with("a = 1; b = ")
    );
}

#[test]
fn the_printed_command_fails_until_the_timeout_is_fixed() {
    let slow = format!("read n; [ $n -gt 300 ] && {SPIN}; echo $n");
    for (flags, has_company, saved) in [
        ("", true, 1),
        ("", false, 1),
        ("--no-save --max n=400", true, 0),
    ] {
        let w = Workspace::with_spec(SHORT_LIST, &[("slow", &slow)]);
        if has_company {
            w.script("solutions/fast.sh", ECHO_N);
        }
        let said = w.run(&format!("bench --time-limit 100ms --time 300ms {flags}"));
        let command = said.exits(1).after("check a fix with: ");
        assert_eq!(w.list("cases/found").len(), saved);
        w.shell(&command).exits(1);
        w.script("solutions/slow.sh", ECHO_N);
        w.shell(&command).exits(0);
    }
}

#[test]
fn a_wrong_answer_on_a_large_input_is_saved_with_the_majoritys_answer() {
    let wrong = "read n; echo $((n % 256))";
    let w = Workspace::with_spec(
        SHORT_LIST,
        &[("a", ECHO_N), ("b", ECHO_N), ("wrong", wrong)],
    );
    let said = w.json("bench --time 500ms").exits(1);
    let failure = said.failure();
    assert_eq!(
        (&failure["program"], &failure["verdict"]),
        (&json!("wrong.sh"), &json!("DIFFER"))
    );
    assert_eq!(
        w.read(failure["saved"].as_str().unwrap().replace(".in", ".out")),
        "500\n"
    );
    assert_eq!(timing(&said.problem(), "a.sh")["verdict"], "AGREE");
}

#[test]
fn an_input_that_the_validator_refuses_convicts_nobody() {
    let slow = format!("read n; [ $n -gt 300 ] && {SPIN}; echo $n");
    let w = Workspace::with_spec(SHORT_LIST, &[("a", &slow), ("b", ECHO_N)]);
    w.write("cases/problem.toml", "validator = 'valid.sh'");
    w.script("cases/valid.sh", "read n; [ $n -le 300 ]");
    let problem = w.json("bench --time 1s --runs 1 --seed 1").problem();
    assert_eq!(problem["failures"], json!([]));
    assert!(problem["search"]["refused"].as_u64().unwrap() > 0);
    w.script("cases/valid.sh", "exit 1");
    w.run("bench --time 300ms").exits(2).says("as invalid");
}

#[test]
fn the_plot_fits_80_columns_without_colour() {
    let mut w = Workspace::with_spec(SHORT_LIST, &[("a", ECHO_N), ("b", ECHO_N)]);
    w.set("COLUMNS", "80");
    let said = (w.run("bench --runs 1 --max n=400").exits(0))
        .says("time against n")
        .says("2s +-- time limit --")
        .says("A a.sh   B b.sh")
        .says("a generated input (n = ")
        .omits("\x1b");
    assert!(
        said.stdout.lines().all(|line| line.chars().count() <= 80),
        "{}",
        said.stdout
    );
}

#[test]
fn a_spec_is_inferred_only_from_constraints_and_is_called_a_guess() {
    let w = Workspace::empty();
    w.case("cases/sample", "3\n5 1 4\n", "3\n");
    w.script("solutions/a.sh", ECHO_N);
    assert_eq!(
        w.json("bench --runs 1").exits(0).problem()["search"],
        json!(null)
    );
    (w.run("bench --time 300ms --constraints '1 <= n <= 50'")
        .exits(0))
    .says("its bounds are guesses")
    .says("on generated inputs were not checked");
}

#[test]
fn an_interactor_judges_the_timed_runs() {
    let w = Workspace::sum();
    w.write("cases/problem.toml", "interactor = 'talk.sh'");
    w.script("cases/talk.sh", "cat $1; read sum; [ $sum = 3 ]");
    w.script("solutions/right.sh", SUM);
    w.script("solutions/wrong.sh", PRODUCT);
    let problem = w.json("bench --runs 2").exits(1).problem();
    assert_eq!(timing(&problem, "right.sh")["verdict"], "AC");
    assert_eq!(timing(&problem, "wrong.sh")["verdict"], "WA");
}

#[test]
fn what_was_not_measured_or_not_checked_is_no_pass() {
    let w = Workspace::sum();
    w.run("bench").exits(2).says("no solution found");
    w.script("solutions/a.sh", SUM);
    w.run("bench --max n=3").exits(2).says("--spec");
    w.run("bench --runs 0").exits(2);
    std::fs::remove_file(w.path("cases/sample.out")).unwrap();
    (w.run("bench --runs 1").exits(0))
        .says("timed, but not checked")
        .omits("ok:");
    w.run("bench --runs 1 --strict").exits(2);
    std::fs::remove_file(w.path("cases/sample.in")).unwrap();
    w.run("bench").exits(2).says("no case found");
}

#[test]
fn ctrl_c_shows_the_rounds_so_far() {
    let w = Workspace::sum();
    let log = w.beside("log");
    w.script(
        "solutions/a.sh",
        &format!("echo >> {}; sleep 0.01; {SUM}", log.display()),
    );
    let mut command = w.crosscheck("bench --runs 2000 --no-sandbox --format json");
    let harness = command.process_group(0).spawn().unwrap();
    wait_until("some rounds are done", || {
        log.metadata().is_ok_and(|it| it.len() > 6)
    });
    kill_process_group(Pid::from_child(&harness), Signal::INT).unwrap();
    let problem = Said::from(harness.wait_with_output().unwrap())
        .exits(130)
        .problem();
    assert!((3..2000).contains(&problem["rounds"].as_u64().unwrap()));
    assert_eq!(problem["failures"], json!([]));
    assert!(timing(&problem, "a.sh")["cpu"]["median_ms"].is_f64());
}

#[test]
fn two_that_differ_are_both_marked_and_no_answer_is_saved() {
    let w = Workspace::with_spec(SHORT_LIST, &[("a", ECHO_N), ("b", "echo 0")]);
    (w.run("bench --time 100ms").exits(1))
        .says("either could be right")
        .says("a.sh (DIFFER) and b.sh (DIFFER)")
        .says("time against n")
        .omits("fastest");
    assert_eq!(w.list("cases/found").len(), 1);
}

#[test]
fn a_binary_has_its_start_up_measured_on_a_smaller_input_or_not_at_all() {
    need!("cc");
    let w = Workspace::sum();
    w.write("sum.c", C_SUM);
    w.shell("mkdir solutions && cc -o solutions/built sum.c")
        .exits(0);
    let startup = || {
        let problem = w.json("bench solutions/built --runs 3").exits(0).problem();
        problem["timings"][0]["startup"].clone()
    };
    assert_eq!(startup(), json!(null));
    w.case("cases/larger", "100 200\n", "300\n");
    assert_eq!(startup()["measured_on"], "smallest-input");
}

#[test]
fn a_generator_can_supply_the_slow_inputs() {
    let slow = "read n; [ $n = 3 ] && while :; do :; done; echo $n";
    let w = Workspace::with_scripts(&[("fast", "cat"), ("slow", slow)]);
    w.case("cases/1", "1\n", "1\n");
    w.script("gen.sh", "echo $(($1 % 5))");
    let said = w.json("bench --gen gen.sh --seed 1 --time 1s --time-limit 200ms");
    let failure = said.exits(1).failure();
    assert_eq!(w.read(failure["saved"].as_str().unwrap()), "3\n");
    w.shell(failure["rerun"].as_str().unwrap())
        .exits(1)
        .says("TLE");
}
