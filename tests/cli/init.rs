//! `init`, and the examples that the binary carries.

use std::fs;
use std::path::Path;

use crate::support::{SUM, Workspace, need};

#[test]
fn a_new_workspace_says_what_to_do_next() {
    let w = Workspace::empty();
    w.run("init 'a b/c'").exits(0).says("cd 'a b/c'");
    assert_eq!(w.list("a b/c"), ["cases", "crosscheck.toml", "solutions"]);
    (w.run_in("a b/c", "").exits(2))
        .says("crosscheck add PROBLEM")
        .says("crosscheck listen");
    w.case("a b/c/cases/p/1", "1 2\n", "3\n");
    w.script("a b/c/solutions/p/a.sh", SUM);
    w.run_in("a b/c", "--format json").exits(0).gives("AC");
}

#[test]
fn every_setting_in_the_template_can_be_switched_on() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.run("init").exits(0);
    let template = w.read("crosscheck.toml");
    let (_, settings) = template.split_once('\n').unwrap();
    w.write("crosscheck.toml", settings.replace("\n# ", "\n"));
    w.run("").exits(0).says("256 MB");
}

#[test]
fn nothing_is_overwritten_or_mixed_in() {
    let w = Workspace::empty();
    w.write("crosscheck.toml", "time_limit = 3\n");
    w.case("cases/puyo-puyo/sample", "mine\n", "mine\n");
    w.run("init --example").exits(0);
    let again = w.json("init --example").exits(0).problem();
    assert_eq!(again["created"], serde_json::json!([]));
    assert_eq!(w.read("crosscheck.toml"), "time_limit = 3\n");
    assert_eq!(w.list("cases"), ["mooyo-mooyo", "puyo-puyo"]);
    assert_eq!(w.list("cases/puyo-puyo"), ["sample.in", "sample.out"]);
    assert_eq!(w.read("cases/puyo-puyo/sample.in"), "mine\n");
}

#[test]
fn the_examples_are_the_shipped_problems() {
    need!("python3");
    let w = Workspace::empty();
    w.run("init --example").exits(0);
    let mut files = 0;
    for half in ["cases", "solutions"] {
        for entry in walkdir::WalkDir::new(w.path(half)) {
            let path = entry.unwrap().into_path();
            let name = path.strip_prefix(w.path("")).unwrap();
            assert!(!name.ends_with("found") && !name.ends_with("__pycache__"));
            if path.is_file() {
                let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
                assert_eq!(w.read(name), fs::read_to_string(shipped).unwrap());
                files += 1;
            }
        }
    }
    assert!(files > 100, "{files}");
    w.run("validate").exits(0);
    (w.json("run -c sample -s bfs.py -s dfs_sink.py").exits(0)).gives("AC AC");
}

#[test]
fn cases_that_lie_elsewhere_still_run() {
    let w = Workspace::empty();
    w.case("tests/1", "1 2\n", "3\n");
    w.script("solutions/a.sh", SUM);
    w.run("init --example").exits(2).says("cases in tests/");
    w.run("init").exits(0).says("move them to cases/");
    w.json("").exits(0).gives("AC");
}

#[test]
fn a_file_in_the_way_is_named() {
    let w = Workspace::empty();
    w.write("cases", "notes");
    w.run("init").exits(2).says("cannot create cases");
    assert_eq!(w.read("cases"), "notes");
}

#[test]
fn no_workspace_is_made_among_the_files_of_another() {
    let w = Workspace::empty();
    w.run("init").exits(0);
    w.script("solutions/p/a.sh", SUM);
    (w.run_in("solutions/p", "init").exits(2)).says("part of the workspace");
    w.run("init cases/new").exits(2);
    assert_eq!(w.list("solutions/p"), ["a.sh"]);
    assert!(w.list("cases").is_empty());
    w.run_in("solutions/p", "init ../../contest").exits(0);
}
