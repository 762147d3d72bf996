//! The two shipped problems, on a copy.

use std::path::Path;

use serde_json::json;

use crate::support::{Workspace, need, texts};

fn copy() -> Workspace {
    let w = Workspace::empty();
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    for half in ["cases", "solutions"] {
        let entries = walkdir::WalkDir::new(repository.join(half)).into_iter();
        for entry in entries.flatten().filter(|e| e.file_type().is_file()) {
            let name = entry.path().strip_prefix(repository).unwrap();
            w.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    w
}

#[test]
fn every_strategy_passes_and_every_mistake_is_caught() {
    need!("rustc", "c++", "python3");
    let said = copy().json("--strict --time-limit 20s").exits(0);
    assert_eq!(said.problems(), ["mooyo-mooyo", "puyo-puyo"]);
    let document = said.document();
    for (index, caught) in ["RE", "WA"].into_iter().enumerate() {
        let problem = &document["problems"][index];
        let names = texts(&problem["solutions"], "name");
        for strategy in ["dfs.rs", "bfs.rs", "bitboard.rs"] {
            assert!(names.iter().any(|name| name == strategy), "{names:?}");
        }
        let mut verdicts = texts(&problem["results"], "verdict");
        verdicts.sort();
        verdicts.dedup();
        assert_eq!(verdicts, ["AC", caught]);
        assert_eq!(problem["warnings"], json!([]));
    }
}

#[test]
fn stress_finds_the_mistake_of_counting_groups() {
    need!("rustc", "python3");
    let w = copy();
    let line = "stress puyo-puyo -s bfs.rs -s count_groups --seed 1 --count 2000 --time-limit 20s --shrink-time 100s";
    let failure = &w.json(line).exits(1).problem()["failures"][0];
    assert_eq!(
        failure["solutions"],
        json!(["wrong_answer/count_groups.py"])
    );
    let board = failure["input"].as_str().unwrap();
    assert_eq!(board.matches(char::is_alphabetic).count(), 8, "{board}");
    w.shell(failure["rerun"].as_str().unwrap())
        .exits(1)
        .says("WA");
}

#[test]
fn stress_finds_nothing_among_the_right_solutions() {
    need!("rustc", "c++", "python3");
    let said = copy().json("stress --seed 1 --count 8 --time-limit 20s");
    for problem in said.exits(0).document()["problems"].as_array().unwrap() {
        assert_eq!(problem["inputs"], 8);
    }
}
