//! `crosscheck stress` with a generator program.

use serde_json::{Value, json};

use crate::support::{PRODUCT, SUM, Workspace, need, texts};

const GENERATOR: &str = "echo $(($1 % 1000)) $(($1 % 7))";
/// Wrong on one input in seven.
const BUGGY: &str = "read a b; echo $((b == 3 ? -1 : a + b))";

fn with_solutions(solutions: &[(&str, &str)]) -> Workspace {
    let w = Workspace::with_scripts(solutions);
    w.write("cases/problem.toml", "generator = 'make.sh'");
    w.script("cases/make.sh", GENERATOR);
    w
}

/// The saved input, and its answer if there is one.
fn saved(w: &Workspace, failure: &Value) -> (String, Option<String>) {
    let input = w.path(failure["saved"].as_str().unwrap());
    let answer = std::fs::read_to_string(input.with_extension("out"));
    (w.read(input), answer.ok())
}

fn sum_of(input: &str) -> String {
    let numbers = input.split_whitespace().map(|n| n.parse::<i64>().unwrap());
    format!("{}\n", numbers.sum::<i64>())
}

#[test]
fn solutions_that_agree_pass_after_the_count_or_the_time() {
    let w = with_solutions(&[("a", SUM), ("b", SUM)]);
    let said = w.json("stress --seed 7 --count 25").exits(0);
    assert_eq!(said.document()["schema"], 1);
    assert_eq!(said.document()["ok"], true);
    let problem = said.problem();
    assert_eq!(problem["seed"], 7);
    assert_eq!(problem["inputs"], 25);
    assert!(problem["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(problem["failures"], json!([]));
    assert_eq!(texts(&problem["solutions"], "name"), ["a.sh", "b.sh"]);
    assert_eq!(texts(&problem["solutions"], "mode"), ["fresh", "fresh"]);
    w.run("stress --time 2s").exits(0).says("no failure");
    assert!(w.list("cases/found").is_empty());
}

#[test]
fn a_difference_is_saved_with_the_answer_of_a_majority() {
    let w = with_solutions(&[("a", SUM), ("b", SUM), ("c", BUGGY)]);
    let failure = w.json("stress --count 50").exits(1).failure();
    assert_eq!(failure["verdict"], "DIFFER");
    assert_eq!(failure["solutions"], json!(["c.sh"]));
    assert_eq!(failure["outputs"]["c.sh"], "-1\n");
    assert!(
        failure["saved"]
            .as_str()
            .unwrap()
            .starts_with("cases/found/")
    );
    let (input, answer) = saved(&w, &failure);
    assert_eq!(failure["input"], input);
    assert_eq!(answer, Some(sum_of(&input)));
    w.run("")
        .exits(1)
        .says("from other solutions, not from a judge");
}

#[test]
fn the_reference_outweighs_a_majority() {
    let w = with_solutions(&[("a", BUGGY), ("b", BUGGY), ("c", SUM)]);
    let failure = w.json("stress --count 50 --reference c").exits(1).failure();
    assert_eq!(failure["solutions"], json!(["a.sh", "b.sh"]));
    let (input, answer) = saved(&w, &failure);
    assert_eq!(answer, Some(sum_of(&input)));
}

#[test]
fn no_answer_is_saved_when_nobody_vouches_for_one() {
    for other in [BUGGY, "exit 1"] {
        let w = with_solutions(&[("a", SUM), ("b", other)]);
        let failure = w.json("stress --count 50").exits(1).failure();
        assert_eq!(saved(&w, &failure).1, None);
    }
}

#[test]
fn a_crash_of_the_reference_is_a_failure() {
    let crash = "read a b; [ $b != 3 ] && echo $((a + b))";
    let w = with_solutions(&[("a", SUM), ("b", SUM), ("trusted", crash)]);
    let failure = w
        .json("stress --count 50 --reference trusted")
        .exits(1)
        .failure();
    assert_eq!(failure["verdict"], "RE");
    assert_eq!(failure["solutions"], json!(["trusted.sh"]));
}

#[test]
fn a_timeout_is_a_failure() {
    let w = with_solutions(&[("a", SUM), ("b", "exec sleep 30")]);
    let failure = w
        .json("stress --count 1 --time-limit 300ms")
        .exits(1)
        .failure();
    assert_eq!(failure["verdict"], "TLE");
    assert_eq!(failure["solutions"], json!(["b.sh"]));
}

#[test]
fn a_solution_that_is_meant_to_fail_takes_part_only_when_named() {
    let w = with_solutions(&[("a", SUM), ("b", SUM), ("wrong_answer/c", BUGGY)]);
    w.run("stress --count 20").exits(0).omits("c.sh");
    for names in ["-s a -s c", "-s c", "solutions/wrong_answer/c.sh"] {
        let said = w.json(&format!("stress --count 50 {names}")).exits(1);
        assert_eq!(said.failure()["solutions"], json!(["wrong_answer/c.sh"]));
    }
}

#[test]
fn the_printed_command_fails_until_the_bug_is_fixed() {
    for (others, culprit, bug, flags) in [
        (&["a", "b"][..], "c", BUGGY, ""),
        (&["a"], "c", BUGGY, ""),
        (&["a"], "c", BUGGY, "--reference a"),
        (&["a"], "c", BUGGY, "--no-save"),
        (&["a"], "c", "exit 1", ""),
        (&["a"], "wrong_answer/c", BUGGY, "-s a -s c"),
        (&["a"], "wrong_answer/c", BUGGY, "-s c --no-save"),
    ] {
        let mut solutions = Vec::from_iter(others.iter().map(|&name| (name, SUM)));
        solutions.push((culprit, bug));
        let w = with_solutions(&solutions);
        let said = w.run(&format!("stress --seed 4242 --count 50 {flags}"));
        let command = said.exits(1).says("seed 4242").after("check a fix with: ");
        assert_eq!(w.list("cases/found").is_empty(), flags.contains("no-save"));
        w.shell(&command).exits(1);
        w.script(format!("solutions/{culprit}.sh"), SUM);
        w.shell(&command).exits(0);
    }
}

#[test]
fn loose_files_need_only_a_generator() {
    for flags in ["", "--no-save"] {
        let w = Workspace::empty();
        w.script("my maker.sh", GENERATOR);
        w.script("brute.sh", SUM);
        w.script("mine.sh", BUGGY);
        let line = format!("stress mine.sh brute.sh --gen 'my maker.sh' --count 50 {flags}");
        let command = w.run(&line).exits(1).after("check a fix with: ");
        assert_eq!(w.list("found").len(), usize::from(flags.is_empty()));
        w.shell(&command).exits(1);
        w.script("mine.sh", SUM);
        w.shell(&command).exits(0);
    }
}

#[test]
fn a_seed_finds_the_same_failure_with_any_number_of_jobs_and_saves_it_once() {
    let w = with_solutions(&[("a", SUM), ("b", SUM), ("c", BUGGY)]);
    let search = |jobs| {
        w.json(&format!("stress --seed 5 --count 50 -j {jobs}"))
            .failure()
    };
    // Unsaved at first, or the second search would only replay it.
    assert_eq!(search("1 --no-save")["input"], search("4")["input"]);
    search("1");
    assert_eq!(w.list("cases/found").len(), 2);
}

#[test]
fn an_answer_that_the_user_corrected_is_not_overwritten() {
    let w = with_solutions(&[("a", SUM), ("b", SUM), ("c", BUGGY)]);
    let first = w.json("stress --seed 5 --count 50").failure();
    let answer = first["saved"].as_str().unwrap().replace(".in", ".out");
    w.write(&answer, "corrected\n");
    w.run("stress --seed 5 --count 50").exits(1);
    assert_eq!(w.read(&answer), "corrected\n");
}

#[test]
fn a_generator_may_be_compiled() {
    need!("cc");
    let w = with_solutions(&[("a", SUM), ("b", PRODUCT)]);
    let source = "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s 0\\n\", v[1]); }";
    w.write("make.c", source);
    let said = w.json("stress --gen make.c --count 5").exits(1);
    assert_eq!(said.failure()["outputs"]["b.sh"], "0\n");
    w.write("make.c", "not C");
    let said = w.json("stress --gen make.c --count 5").exits(2);
    assert_eq!(said.failure()["verdict"], "JE");
}

#[test]
fn a_generator_that_ignores_its_seed_gets_a_warning() {
    let w = with_solutions(&[("a", SUM), ("b", SUM)]);
    w.script("cases/make.sh", "echo 1 2");
    let said = w.run("stress --count 100").exits(0);
    said.says("warning: only 1 of").says("distinct");
}

#[test]
fn a_generator_that_fails_or_prints_nothing_is_a_judge_error() {
    let w = with_solutions(&[("a", SUM), ("b", SUM)]);
    let sometimes = "echo $1 1; [ $(($1 % 7)) != 0 ]";
    for body in ["echo 1 2; exit 1", "true", "echo", sometimes] {
        w.script("cases/make.sh", body);
        let said = w.json("stress --count 50").exits(2);
        assert_eq!(said.document()["ok"], false);
        assert_eq!(said.failure()["verdict"], "JE");
    }
    assert!(w.list("cases/found").is_empty());
}

#[test]
fn nothing_is_proven_without_a_generator_or_a_second_solution() {
    let w = Workspace::empty();
    w.script("solutions/a.sh", SUM);
    w.run("stress").exits(2).says("--gen");
    w.script("cases/gen.sh", GENERATOR);
    w.run("stress --count 5").exits(2).says("second solution");
}

#[test]
fn a_solution_that_reads_to_the_end_sees_one() {
    let until_end = "while read a b; do echo $((a + b)); done";
    let w = with_solutions(&[("a", SUM), ("b", until_end)]);
    assert_eq!(w.json("stress --count 20").exits(0).problem()["inputs"], 20);
}

#[test]
fn a_solution_that_changes_its_mind_is_called_out() {
    let w = with_solutions(&[("a", SUM), ("b", "echo $$")]);
    let said = w.json("stress --count 5 --reference b").exits(1);
    assert_eq!(saved(&w, &said.failure()).1, None);
    let said = w.run("stress --count 5").exits(1);
    let heading = said.after("b.sh DIFFER");
    assert!(heading.contains("gives different answers to one input"));
}

#[test]
fn a_count_that_the_reference_cannot_meet_still_ends() {
    let w = Workspace::empty();
    w.script(
        "cases/gen.sh",
        "head -c $(($1 % 1000 + 1)) /dev/zero | tr '\\0' x",
    );
    w.script("solutions/a.sh", "echo 1");
    w.script("solutions/slow.sh", "while :; do :; done");
    let flags = "--reference slow.sh --seed 0 --count 500 --time-limit 50ms";
    w.run(&format!("stress {flags}"))
        .exits(2)
        .says("timed out on every input");
}
