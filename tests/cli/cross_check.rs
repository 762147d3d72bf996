//! Solutions judged by each other, and solutions that are meant to fail.

use crate::support::{PRODUCT, SUM, Workspace};

/// One case with no answer, and solutions with these bodies.
fn unanswered(solutions: &[(&str, &str)]) -> Workspace {
    let w = Workspace::with_scripts(solutions);
    w.write("cases/open.in", "2 3\n");
    w
}

#[test]
fn with_no_answer_solutions_agree_or_differ() {
    let w = unanswered(&[("a", SUM), ("b", "echo ' 5 '")]);
    w.json("").exits(0).gives("AGREE AGREE");
    w.script("solutions/b.sh", PRODUCT);
    w.json("").exits(1).gives("DIFFER DIFFER");
}

#[test]
fn the_reference_or_else_a_strict_majority_keeps_agree() {
    let w = unanswered(&[("a", SUM), ("b", SUM), ("c", PRODUCT)]);
    w.json("").exits(1).gives("AGREE AGREE DIFFER");
    w.write("cases/problem.toml", "reference = 'c.sh'");
    w.json("").exits(1).gives("DIFFER DIFFER AGREE");
    w.json("--reference a").gives("AGREE AGREE DIFFER");
}

#[test]
fn half_is_no_majority() {
    let w = unanswered(&[("a", SUM), ("b", SUM), ("c", PRODUCT), ("d", "echo 0")]);
    w.json("").exits(1).gives("DIFFER DIFFER DIFFER DIFFER");
}

#[test]
fn only_solutions_that_finished_are_compared() {
    let w = unanswered(&[("a", SUM), ("b", "echo 5; exit 1")]);
    w.json("").exits(1).gives("RAN RE");
    w.script("solutions/c.sh", SUM);
    w.json("").exits(1).gives("AGREE RE AGREE");
}

#[test]
fn solutions_that_are_meant_to_fail_have_no_vote() {
    let wrong = [("wrong_answer/x", PRODUCT), ("wrong_answer/y", PRODUCT)];
    let w = unanswered(&[("a", SUM), wrong[0], wrong[1]]);
    w.json("").exits(0).gives("AGREE DIFFER DIFFER");
}

#[test]
fn the_answer_file_is_the_suspect_when_all_agree_against_it() {
    let w = unanswered(&[("a", SUM), ("b", SUM)]);
    w.write("cases/open.out", "7\n");
    let warning = w.run("").exits(1).after("warning: ");
    assert!(warning.contains("cases/open.out") && warning.contains("suspect"));
    w.run("-s a").exits(1).omits("suspect");
    w.script("solutions/b.sh", PRODUCT);
    w.run("").exits(1).omits("suspect");
}

#[test]
fn solutions_that_fail_as_promised_pass_the_run() {
    let w = Workspace::sum();
    w.script("solutions/accepted/a.sh", SUM);
    w.script("solutions/run_time_error/b.sh", "exit 1");
    w.script("solutions/time_limit_exceeded/c.sh", "exec sleep 30");
    w.script("solutions/wrong_answer/d.sh", PRODUCT);
    let said = w.json("--time-limit 500ms").exits(0);
    assert_eq!(said.gives("AC RE TLE WA").document()["ok"], true);
}

#[test]
fn a_broken_promise_fails_the_run() {
    for (folder, body, promised) in [
        ("wrong_answer", SUM, "WA"),
        ("wrong_answer", "exit 1", "WA"),
        ("run_time_error", PRODUCT, "RE"),
        ("time_limit_exceeded", SUM, "TLE"),
    ] {
        let w = Workspace::sum();
        w.script(format!("solutions/{folder}/a.sh"), body);
        w.run("").exits(1).says(&format!("meant to get {promised}"));
    }
    let w = Workspace::sum();
    w.script("solutions/accepted/a.sh", PRODUCT);
    w.json("").exits(1).gives("WA");
}

#[test]
fn a_promise_is_checked_only_on_the_full_set_of_cases() {
    let w = Workspace::sum();
    w.case("cases/twos", "2 2\n", "4\n");
    w.case("elsewhere/twos", "2 2\n", "4\n");
    w.script("solutions/wrong_answer/a.sh", PRODUCT);
    w.json("").exits(0).gives("WA AC");
    w.json("-c twos").exits(0).gives("AC");
    w.json("--cases elsewhere").exits(0).gives("AC");
    w.json("--must-pass").exits(1).gives("WA AC");
}
