//! `problem.toml`, `crosscheck.toml` and the flags above them.

use crate::support::{SUM, Workspace};

fn solved() -> Workspace {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w
}

#[test]
fn a_flag_beats_the_problem_which_beats_the_workspace() {
    let w = solved();
    let limits = |flags: &str| {
        let problem = w.json(flags).exits(0).problem();
        let [ms, kb] = ["time_limit_ms", "memory_limit_kb"].map(|k| problem[k].as_f64().unwrap());
        (ms, kb / 1024.0)
    };
    assert_eq!(limits(""), (2000.0, 1024.0));
    w.write(
        "crosscheck.toml",
        "time_limit = '3s'\nmemory_limit = '512M'",
    );
    assert_eq!(limits(""), (3000.0, 512.0));
    w.write("cases/problem.toml", "time_limit = '4500ms'");
    assert_eq!(limits(""), (4500.0, 512.0));
    assert_eq!(limits("--time-limit 5s --memory-limit 256M"), (5e3, 256.0));
}

#[test]
fn each_problem_has_its_own_settings() {
    let w = Workspace::empty();
    for name in ["lax", "strict"] {
        w.case(&format!("cases/{name}/1"), "", "YES\n");
        w.script(format!("solutions/{name}/a.sh"), "echo yes");
    }
    w.write("cases/lax/problem.toml", "ignore_case = true");
    w.json("").exits(1).gives("AC WA");
}

#[test]
fn an_unknown_key_is_an_error_with_a_suggestion() {
    for file in ["cases/problem.toml", "crosscheck.toml"] {
        let w = solved();
        w.write(file, "time_limt = '1s'");
        w.run("").exits(2).says(file).says("time_limit");
    }
}

#[test]
fn bad_settings_name_their_file_and_fault() {
    let w = solved();
    for (text, fault) in [
        ("compare = 'token'", "tokens"),
        ("time_limit = 'soon'", "not a time"),
        ("time_limit = 2000", "unit"),
        ("memory_limit = '-1M'", "out of range"),
        ("tolerance = 1e6", "tolerance"),
        ("tolerance = -1e-6", "tolerance"),
        ("ignore_case = 'yes'", "boolean"),
        ("time_limit = ", "error"),
        ("[language.c]\nrun = 'x'", "crosscheck.toml"),
    ] {
        w.write("cases/problem.toml", text);
        w.run("").exits(2).says("problem.toml").says(fault);
    }
}

#[test]
fn settings_that_name_nothing_are_errors() {
    let w = solved();
    for key in ["reference", "generator"] {
        w.write("cases/problem.toml", format!("{key} = 'absent.sh'"));
        w.run("stress").exits(2).says(key).says("absent.sh");
    }
}

#[test]
fn bad_languages_are_errors() {
    let w = solved();
    for (table, fault) in [
        ("run = 'x {source}'", "extensions"),
        ("extensions = ['x']", "`run`"),
        ("extensions = ['x']\nrun = 'x {sorce}'", "source"),
        ("extensions = ['x']\nrun = 'x {source} | y'", "shell"),
        ("extensions = ['x']\nrun = ''", "empty"),
    ] {
        w.write("crosscheck.toml", format!("[language.new]\n{table}"));
        w.run("").exits(2).says("crosscheck.toml").says(fault);
    }
}

#[test]
fn bad_flags_exit_with_2() {
    let w = solved();
    for flag in ["--jobs", "--time-limit", "--compare", "--tolerance"] {
        w.run(&format!("{flag}=-1")).exits(2).says(flag);
    }
    w.run("--frobnicate").exits(2).says("--frobnicate");
}

#[test]
fn help_and_version_need_no_workspace() {
    let w = Workspace::empty();
    w.run("--help").exits(0).says("stress").says("clean");
    w.run("stress --help").exits(0).says("--gen");
    w.run("--version").exits(0).says(env!("CARGO_PKG_VERSION"));
}
