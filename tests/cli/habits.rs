//! The programs in `tests/habits/`, written in the habits that break reuse. Each prints the sum
//! of its numbers, unless the first is 4242, and its first line names the mode that it must keep.
//! That line also says where Windows differs: `windows: fresh`, or `windows: never` if it cannot run.

use std::fs;
use std::path::Path;

use crate::support::{Workspace, need, texts};

/// The number of the first input that shows the fault, under the seed below.
const FAULT: u64 = 436;
/// How many inputs come before the fault where each one costs a fork.
const SHORT_LEAD: u64 = 200;
const SPEC: &str = "n: int(2, 10)\nint(3900, 4600)  ints(n - 1, -1000, 1000)\n";
const FLAGS: &str = "--uniform --seed 1 --count 5000 --no-save --shrink-time 1ms -j 1 -s sum.c";

const REFERENCE: &str = r#"#include <stdio.h>
int main(void) { int x, total = 0; scanf("%*d"); while (scanf("%d", &x) == 1) total += x; printf("%d\n", total); }"#;

/// A workspace with the language's habits, and each one's name and mode.
fn habits(language: &str) -> (Workspace, Vec<(String, String)>) {
    let w = Workspace::with_spec(SPEC, &[]);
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
        let mode = mode_in(text.lines().next().unwrap_or_default());
        modes.extend(mode.map(|mode| (name.clone(), mode.to_owned())));
        w.write(Path::new("solutions").join(name), text);
    }
    modes.sort();
    assert!(!modes.is_empty());
    (w, modes)
}

fn mode_in(first_line: &str) -> Option<&str> {
    let after = |label| first_line.split_once(label)?.1.split([',', '\r']).next();
    match (after("mode: ")?, after("windows: ")) {
        (mode, _) if !cfg!(windows) => Some(mode),
        (_, Some("never")) => None,
        ("fork", _) | (_, Some("fresh")) => Some("fresh"),
        (mode, _) => Some(mode),
    }
}

/// Stresses the programs together, up to the fault, which each must show. Gives its number.
///
/// Every output at the fault is put to a fresh process, as is any wrong one before it. So a
/// worker that hid its fault, or failed elsewhere, would be contradicted and step down.
fn hunt(w: &Workspace, programs: &[(String, String)], from: u64, has_own_modes: bool) -> u64 {
    let chosen: String = programs
        .iter()
        .map(|(name, _)| format!(" -s {name}"))
        .collect();
    let said = w
        .json(&format!("stress {FLAGS} --from {from} {chosen}"))
        .exits(1);
    let (failure, solutions) = (said.failure(), said.problem()["solutions"].take());
    assert!(
        failure["input"].as_str().unwrap().contains("\n4242 "),
        "{failure}"
    );
    let mut at_fault = texts(&failure["faults"], "program");
    at_fault.sort();
    assert_eq!(
        at_fault,
        Vec::from_iter(programs.iter().map(|(name, _)| name.clone()))
    );
    assert!(
        !solutions.to_string().contains("fresh process"),
        "{solutions}"
    );
    let mut reached = Vec::from_iter(
        texts(&solutions, "name")
            .into_iter()
            .zip(texts(&solutions, "mode")),
    );
    reached.retain(|(name, _)| name != "sum.c");
    reached.sort();
    assert!(has_own_modes || reached == programs, "{solutions}");
    failure["input_number"].as_u64().unwrap()
}

fn check_with(w: &Workspace, programs: Vec<(String, String)>, has_own_modes: bool) {
    let in_mode = |mode: &str| Vec::from_iter(programs.iter().filter(|it| it.1 == mode).cloned());
    // A run that has a process to itself inherits nothing, so it needs no long way to the fault.
    let resident_lead = if has_own_modes { SHORT_LEAD } else { FAULT - 1 };
    for (mode, lead) in [
        ("resident", resident_lead),
        ("fork", SHORT_LEAD),
        ("fresh", 6),
    ] {
        let programs = in_mode(mode);
        if !programs.is_empty() {
            assert_eq!(hunt(w, &programs, FAULT - lead, has_own_modes), FAULT);
        }
    }
}

fn check(language: &str) {
    let (w, programs) = habits(language);
    check_with(&w, programs, false);
}

#[test]
#[cfg(any(target_os = "linux", windows))]
fn native() {
    need!("cc", "c++");
    #[cfg(unix)]
    need!("rustc");
    check("native");
}

#[test]
fn python() {
    need!("cc", "python3");
    check("python");
}

/// PyPy may need other modes, but must lose no fault. Its forks are slow, so it starts late.
#[test]
#[cfg(unix)]
#[ignore = "slow; .ci/platforms runs it"]
fn pypy() {
    need!("cc", "pypy3");
    let (w, modes) = habits("python");
    w.write("crosscheck.toml", "[language.pypy]\nextensions = ['py']");
    check_with(&w, modes, true);
}

#[test]
#[cfg(unix)]
#[ignore = "slow; .ci/platforms runs it"]
fn java() {
    need!("cc", "javac");
    check("java");
}

#[test]
#[cfg(unix)]
#[ignore = "kotlinc is slow, and CI does not install it"]
fn kotlin() {
    need!("cc", "kotlinc");
    check("kotlin");
}

#[test]
#[cfg(unix)]
#[ignore = "slow; .ci/platforms runs it"]
fn node() {
    need!("cc", "node");
    check("node");
}
