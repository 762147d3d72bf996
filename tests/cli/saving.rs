//! A write that fails says so, and leaves no half of a case behind.

use std::path::Path;

use crate::support::{PRODUCT, SUM, Workspace, skip};

/// No file may grow past a few kilobytes, as on a disk that is nearly full.
const LITTLE_ROOM: &str = "ulimit -f 8;";

#[test]
fn output_that_cannot_be_written_fails_the_command() {
    if !Path::new("/dev/full").exists() {
        return skip("there is no /dev/full");
    }
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    for command in [
        "infer cases/sample.in",
        "run",
        "run --format json",
        "run --format junit",
        "gen",
        "completions bash",
        "--help",
    ] {
        let said = w.shell(&format!("crosscheck {command} > /dev/full"));
        said.exits(2).says("cannot write to stdout");
    }
}

#[test]
fn a_case_whose_answer_does_not_fit_is_not_saved_at_all() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.write(w.beside("answer"), "1\n".repeat(20_000));
    let add = format!("{LITTLE_ROOM} echo 5 6 | crosscheck add --answer ../answer");
    w.shell(&add).exits(2).says("added-1.out");
    assert_eq!(w.list("cases"), ["sample.in", "sample.out"]);
}

#[test]
fn a_page_that_does_not_fit_leaves_no_old_one() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.run("--html page.html").exits(0);
    w.script("solutions/a.sh", PRODUCT);
    let said = w.shell(&format!("{LITTLE_ROOM} crosscheck --html page.html"));
    said.exits(2).says("page.html");
    assert_eq!(w.list(""), ["cases", "solutions"]);
}

#[test]
fn racing_adds_of_one_input_save_it_once() {
    for (problem, cases) in [("", "cases"), ("new", "cases/new")] {
        let w = Workspace::empty();
        if problem.is_empty() {
            w.script("solutions/a.sh", SUM);
            std::fs::create_dir(w.path("cases")).unwrap();
        }
        let add = format!("echo 5 6 | crosscheck add {problem} --answer-text $n");
        let race = format!("for n in 1 2 3 4 5 6 7 8; do ({add}; echo exit $?) & done; wait");
        let said = w.shell(&race);
        assert_eq!(w.list(cases), ["added-1.in", "added-1.out"]);
        assert_eq!(said.stdout.matches("exit 0").count(), 1, "{}", said.stdout);
    }
}
