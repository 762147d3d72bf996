//! The programs in `tests/habits/`, written in the habits that break reuse. Each prints the sum
//! of its numbers, unless the first is 4242, and its first line names the mode that it must keep.

use std::fs;
use std::path::Path;

use crate::support::{Workspace, need, texts};

const ORDINARY: &str = "n: int(1, 10)\nints(n, -1000, 1000)\n";
/// With the seed below, the fault's turn comes long after calibration.
const WITH_THE_FAULT: &str = "n: int(2, 10)\nint(3900, 4600)  ints(n - 1, -1000, 1000)\n";

const REFERENCE: &str = r#"#include <stdio.h>
int main(void) { int x, total = 0; scanf("%*d"); while (scanf("%d", &x) == 1) total += x; printf("%d\n", total); }"#;

/// A workspace with the language's habits, and each one's name and mode.
fn habits(language: &str) -> (Workspace, Vec<(String, String)>) {
    let w = Workspace::empty();
    w.write("solutions/sum.c", REFERENCE);
    w.write(
        "cases/problem.toml",
        "reference = 'sum.c'\ntime_limit = '10s'",
    );
    let mut modes = Vec::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/habits");
    for file in fs::read_dir(folder.join(language))
        .unwrap()
        .flatten()
        .filter(|file| file.path().is_file())
    {
        let (name, text) = (
            file.file_name().into_string().unwrap(),
            fs::read_to_string(file.path()).unwrap(),
        );
        let mode = text
            .lines()
            .next()
            .and_then(|line| line.split_once("mode: "));
        modes.extend(mode.map(|(_, mode)| (name.clone(), mode.trim().to_owned())));
        w.write(Path::new("solutions").join(name), text);
    }
    modes.sort();
    assert!(!modes.is_empty());
    (w, modes)
}

fn flags<'a>(names: impl Iterator<Item = &'a (String, String)>) -> String {
    names.map(|(name, _)| format!(" -s {name}")).collect()
}

/// A wrong output in a worker is put to a fresh process, and the mismatch would change the mode.
fn keep_their_modes(w: &Workspace, modes: &[(String, String)]) {
    w.write("cases/input.spec", ORDINARY);
    for (is_fresh, count) in [(false, 400), (true, 6)] {
        let chosen = || {
            modes
                .iter()
                .filter(|(_, mode)| (mode == "fresh") == is_fresh)
        };
        if chosen().next().is_some() {
            let said = w.json(&format!(
                "stress --seed 1 --count {count} -j 1 -s sum.c {}",
                flags(chosen())
            ));
            let problem = said.exits(0).problem();
            let solutions = &problem["solutions"];
            let mut reached = Vec::from_iter(
                texts(solutions, "name")
                    .into_iter()
                    .zip(texts(solutions, "mode")),
            );
            reached.retain(|(name, _)| name != "sum.c");
            reached.sort();
            assert_eq!(reached, Vec::from_iter(chosen().cloned()), "{solutions}");
            assert_eq!(problem["inputs"], count);
        }
    }
}

fn give_up_their_faults(w: &Workspace, modes: &[(String, String)]) {
    w.write("cases/input.spec", WITH_THE_FAULT);
    let mut first = 1;
    // A fresh process hides nothing, and takes long to get there: it starts just before.
    for is_fresh in [false, true] {
        for (name, _) in modes
            .iter()
            .filter(|(_, mode)| (mode == "fresh") == is_fresh)
        {
            let from = if is_fresh { first - 5 } else { 1 };
            let flags = format!(
                "--uniform --seed 1 --from {from} --count 5000 --no-save --shrink-time 1ms -j 1"
            );
            let failure = w
                .json(&format!("stress {flags} -s sum.c -s {name}"))
                .exits(1)
                .failure();
            assert_eq!(failure["solutions"][0], **name, "{failure}");
            assert!(
                failure["input"].as_str().unwrap().contains("\n4242 "),
                "{failure}"
            );
            let number = failure["input_number"].as_u64().unwrap();
            assert!(
                number > 100 && (first == 1 || number == first),
                "{name}: {number}, not {first}"
            );
            first = number;
        }
    }
}

fn check(language: &str) {
    let (w, modes) = habits(language);
    keep_their_modes(&w, &modes);
    give_up_their_faults(&w, &modes);
}

#[test]
#[cfg(target_os = "linux")]
fn c_cpp_and_rust() {
    need!("cc", "c++", "rustc");
    check("native");
}

#[test]
fn python() {
    need!("cc", "python3");
    check("python");
}

/// PyPy may need other modes, but must lose no fault.
#[test]
fn pypy() {
    need!("cc", "pypy3");
    let (w, modes) = habits("python");
    w.write("crosscheck.toml", "[language.pypy]\nextensions = ['py']");
    give_up_their_faults(&w, &modes);
}

#[test]
fn java() {
    need!("cc", "javac");
    check("java");
}

#[test]
#[ignore = "kotlinc takes minutes"]
fn kotlin() {
    need!("cc", "kotlinc");
    check("kotlin");
}

#[test]
fn node() {
    need!("cc", "node");
    check("node");
}
