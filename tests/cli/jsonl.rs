//! `--format jsonl`: events as they happen, and then the report.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::support::{PRODUCT, Reaped, SUM, Workspace, texts};

fn workspace() -> Workspace {
    let w = Workspace::with_spec("int(1, 9) int(1, 9)", &[("a", SUM), ("b", PRODUCT)]);
    w.case("cases/1", "2 2\n", "4\n");
    w
}

fn events(stdout: &str) -> Value {
    (stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()))
    .collect()
}

#[test]
fn every_command_ends_with_the_report_that_json_prints() {
    let w = workspace();
    w.write("big.in", "9 8\n");
    for (command, code, wanted) in [
        ("run", 0, "building built judging ran result judged"),
        (
            "stress --seed 1 --no-save",
            1,
            "searching searched shrinking stressed",
        ),
        ("shrink big.in --no-save", 1, "shrinking stressed"),
        (
            "gen --seed 1 --count 3 --out more -s a",
            0,
            "searching stressed",
        ),
        ("gen --seed 1", 0, ""),
        ("validate", 0, "validated"),
        ("bench -c 1 --runs 1", 0, "measuring step benched"),
        ("run nowhere", 2, ""),
    ] {
        let events = events(
            &w.run(&format!("{command} --format jsonl"))
                .exits(code)
                .stdout,
        );
        let names = texts(&events, "event");
        let mut rest = names.iter();
        let is_in_order =
            (wanted.split_whitespace().chain(["report"])).all(|name| rest.any(|it| it == name));
        assert!(is_in_order && rest.next().is_none(), "{command}: {names:?}");
        let (report, document) = (
            &events[names.len() - 1]["report"],
            w.json(command).document(),
        );
        for key in ["schema", "ok", "status", "error"] {
            assert_eq!(report[key], document[key], "{command}");
        }
    }
}

#[test]
fn a_result_event_carries_its_result() {
    let events = events(&workspace().run("run -s a --format jsonl").stdout);
    let events = events.as_array().unwrap();
    let mut result = events
        .iter()
        .find(|it| it["event"] == "result")
        .unwrap()
        .clone();
    assert_eq!(result["problem"], "sum");
    result
        .as_object_mut()
        .unwrap()
        .retain(|key, _| key != "event" && key != "problem");
    assert_eq!(
        result,
        events.last().unwrap()["report"]["problems"][0]["results"][0]
    );
}

#[test]
fn watch_prints_each_round_as_it_happens_and_a_report_at_its_end() {
    let w = workspace();
    let mut watch = Reaped(w.crosscheck("watch --format jsonl").spawn().unwrap());
    let lines = BufReader::new(watch.0.stdout.take().unwrap()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let mut next_report = || events.find(|it| it["event"] == "report").unwrap()["report"].take();
    assert_eq!(next_report()["status"], "passed");
    w.script("solutions/b.sh", "echo 0");
    assert_eq!(next_report()["status"], "failed");
    w.shell(&format!("kill -INT {}", watch.0.id())).exits(0);
    assert_eq!(events.last().unwrap()["report"]["status"], "interrupted");
}
