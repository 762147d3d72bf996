//! Verdicts, exit codes and the JSON document.

use crate::support::{PRODUCT, SUM, Workspace, need};

const MISSING_LANGUAGE: &str = "[language.rare]\nextensions = ['rare']\nrun = 'no-such-runtime'";

#[test]
fn json_is_one_document_with_the_fixed_fields() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", &format!("echo chatter >&2; {SUM}"));
    w.write("cases/lonely.out", "");
    let said = w.json("--color always").exits(0);
    assert_eq!(said.stderr, "");
    assert_eq!(said.document()["schema"], 1);
    assert_eq!(said.document()["ok"], true);
    let result = &said.problem()["results"][0];
    for (field, text) in [
        ("case", "sample"),
        ("solution", "a.sh"),
        ("verdict", "AC"),
        ("message", ""),
    ] {
        assert_eq!(result[field], text);
    }
    assert!(result["cpu_ms"].is_number());
    assert!(result["wall_ms"].as_f64().unwrap() > 0.0);
    assert!(result["memory_kb"].as_u64().unwrap() > 0);
}

#[test]
fn json_is_printed_for_failures_and_errors_too() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", PRODUCT);
    assert_eq!(w.json("").exits(1).gives("WA").document()["ok"], false);
    assert_eq!(w.json("-s nobody").exits(2).document()["ok"], false);
}

#[test]
fn a_non_zero_exit_is_re_whatever_was_printed() {
    let w = Workspace::sum();
    w.script("solutions/right.sh", "echo 3; exit 7");
    w.script("solutions/wrong.sh", "echo 4; exit 7");
    w.json("").exits(1).gives("RE RE").says("exit code 7");
}

#[test]
fn a_signal_is_named_with_its_usual_cause() {
    for (signal, cause) in [
        ("SEGV", "out of range"),
        ("FPE", "division by zero"),
        ("ABRT", "assertion"),
    ] {
        let w = Workspace::sum();
        w.script("solutions/a.sh", &format!("echo 3; kill -{signal} $$"));
        let said = w.json("").exits(1).gives("RE");
        said.says(&format!("SIG{signal}")).says(cause);
    }
}

#[test]
fn a_compile_error_names_the_users_file_and_stops_nobody_else() {
    need!("cc");
    let w = Workspace::sum();
    w.write("solutions/a.c", "int main(void) { return undeclared; }");
    w.script("solutions/b.sh", SUM);
    w.json("").exits(1).gives("CE AC");
    w.run("").says("solutions/a.c:1").omits("builds/");
}

#[test]
fn a_missing_toolchain_is_a_skip_that_says_what_to_install() {
    let mut w = Workspace::sum();
    w.write("solutions/a.go", "package main");
    w.script("solutions/b.sh", SUM);
    w.set("PATH", w.beside("nothing"));
    w.json("").exits(0).gives("SKIP AC").says("install Go");
    w.run("").says("install Go");
}

#[test]
fn a_skip_proves_nothing_when_alone_named_or_strict() {
    let w = Workspace::sum();
    w.write("crosscheck.toml", MISSING_LANGUAGE);
    w.write("solutions/a.rare", "");
    w.json("").exits(2).gives("SKIP").says("no-such-runtime");
    w.script("solutions/b.sh", SUM);
    w.run("").exits(0);
    for flags in ["--strict", "-s a -s b", "solutions/a.rare solutions/b.sh"] {
        w.json(flags).exits(2).gives("SKIP AC");
    }
}

#[test]
fn ran_is_never_a_pass() {
    let w = Workspace::sum();
    w.write("cases/open.in", "5 5\n");
    w.script("solutions/a.sh", SUM);
    w.json("").exits(0).gives("RAN AC");
    w.run("").says("1 run as expected").says("not checked");
    w.json("--strict").exits(2).gives("RAN AC");
    w.run("-c open")
        .exits(2)
        .says("RAN")
        .omits("AC")
        .omits("ok:");
}

#[test]
fn a_failure_in_any_problem_fails_the_run() {
    let w = Workspace::empty();
    for (name, body) in [("a", PRODUCT), ("b", SUM)] {
        w.case(&format!("cases/{name}/1"), "1 2\n", "3\n");
        w.script(format!("solutions/{name}/s.sh"), body);
    }
    w.json("").exits(1).gives("WA AC");
}
