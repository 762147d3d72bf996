//! What a release stored, printed and offered still holds. Each folder of `tests/releases/` was
//! recorded by the release whose format version it is named after, and is never edited.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Said, Workspace};

/// Fields that the same command must give again as they were. The others, such as times and
/// wordings, need only be present.
const FIXED: [&str; 16] = [
    "schema",
    "ok",
    "status",
    "name",
    "case",
    "solution",
    "verdict",
    "seed",
    "score",
    "saved",
    "checked",
    "line",
    "as_expected",
    "meant_to_fail",
    "time_limit_ms",
    "memory_limit_kb",
];

fn releases() -> Vec<PathBuf> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases");
    let entries = top.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders = Vec::from_iter(entries.filter(|path| path.is_dir()));
    assert!(!folders.is_empty());
    folders
}

fn copy_of(release: &Path) -> Workspace {
    let w = Workspace::empty();
    let mut copy = w.command("cp");
    assert!(
        copy.arg("-R")
            .arg(release.join("."))
            .arg(".")
            .status()
            .unwrap()
            .success()
    );
    w
}

/// Each report's name, with the arguments that made it.
fn commands(w: &Workspace) -> Vec<(String, String)> {
    let text = w.read("commands.txt");
    let pairs = text.lines().map(|line| line.split_once(": ").unwrap());
    (pairs.map(|(name, arguments)| (name.to_owned(), arguments.to_owned()))).collect()
}

fn stored(w: &Workspace, name: &str) -> Value {
    serde_json::from_str(&w.read(format!("reports/{name}.json"))).unwrap()
}

fn run(w: &Workspace, arguments: &str, report: &Value) -> Said {
    let statuses = ["passed", "failed", "unproven"];
    let code = statuses.iter().position(|it| report["status"] == *it);
    w.run_in("workspace", arguments).exits(code.unwrap() as i32)
}

/// The path of every field, with the values of those that `is_kept`.
fn facts(value: &Value, path: &str, is_kept: fn(&str) -> bool, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                let path = format!("{path}.{key}");
                found.insert(path.clone());
                // Results stay tied to their case and solution, in whatever order they come.
                let owner = ["name", "case", "solution"].map(|key| fields.get(key));
                if is_kept(key) && !value.is_object() && !value.is_array() {
                    found.insert(format!("{path} = {value} of {owner:?}"));
                }
                facts(value, &path, is_kept, found);
            }
        }
        Value::Array(items) => (items.iter()).for_each(|it| facts(it, path, is_kept, found)),
        _ if is_kept("") => _ = found.insert(format!("{path} has {value}")),
        _ => {}
    }
}

#[track_caller]
fn assert_keeps(name: &str, old: &Value, new: &Value, is_kept: fn(&str) -> bool) {
    let [old, new] = [old, new].map(|report| {
        let mut found = BTreeSet::new();
        facts(report, "", is_kept, &mut found);
        found
    });
    let lost = Vec::from_iter(old.difference(&new));
    assert!(lost.is_empty(), "{name} has lost {lost:#?}");
}

#[test]
fn a_released_workspace_gives_the_same_verdicts_and_fields() {
    for release in releases() {
        let w = copy_of(&release);
        for (name, arguments) in commands(&w) {
            let old = stored(&w, &name);
            let new = run(&w, &format!("{arguments} --format json"), &old).document();
            assert_keeps(&name, &old, &new, |key| FIXED.contains(&key));
        }
    }
}

#[test]
fn released_reports_open_whole_and_merge() {
    for release in releases() {
        let w = copy_of(&release);
        for (name, arguments) in commands(&w) {
            let merge = match arguments.split(' ').next().unwrap() {
                _ if arguments.contains("--shard") => continue,
                "merge" => arguments,
                "run" | "stress" | "shrink" | "bench" => format!("merge ../reports/{name}.json"),
                _ => continue,
            };
            let old = stored(&w, &name);
            let new = run(&w, &format!("{merge} --format json"), &old).document();
            assert_keeps(&name, &old, &new, |_| true);
            let problem = old["problems"][0]["name"].as_str().unwrap();
            run(&w, &format!("{merge} --html ../page.html"), &old).says(problem);
            assert!(w.read("page.html").contains(problem));
            run(&w, &format!("{merge} --format junit"), &old).says("<testsuite ");
        }
    }
}

#[test]
fn every_released_command_flag_and_value_is_offered() {
    let mut w = Workspace::empty();
    w.set("COLUMNS", "1000");
    for release in releases() {
        let interface = std::fs::read_to_string(release.join("interface.txt")).unwrap();
        let rows = Vec::from_iter(interface.lines().map(|it| Vec::from_iter(it.split(' '))));
        assert!(rows.len() > 100);
        for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
            let help = w.run(&format!("{} -h", rows[0][0])).exits(0).stdout;
            let words = |line| Vec::from_iter(str::split(line, [' ', ',', ']']));
            let entries = help
                .lines()
                .filter(|it| it.trim_start().starts_with(['-', '<']));
            let entries = Vec::from_iter(entries.map(words));
            for row in rows.iter().filter(|row| row.len() > 1) {
                let offers = |entry: &Vec<&str>| {
                    let flags = entry.iter().filter(|word| !word.is_empty());
                    flags.take(2).any(|word| *word == row[1])
                        && row[2..].iter().all(|value| entry.contains(value))
                };
                assert!(entries.iter().any(offers), "{row:?} is gone:\n{help}");
            }
        }
    }
}

/// A workspace cannot use every value of every setting at once, so they are listed.
#[test]
fn every_released_setting_is_read() {
    for release in releases() {
        let settings = std::fs::read_to_string(release.join("settings.txt")).unwrap();
        let w = Workspace::sum();
        w.script("solutions/a.sh", crate::support::SUM);
        for line in settings.lines() {
            w.write("cases/problem.toml", line);
            w.run("infer sum").exits(0);
        }
        w.write("cases/problem.toml", "compare = 'no such way'");
        w.run("infer sum").exits(2);
    }
}
