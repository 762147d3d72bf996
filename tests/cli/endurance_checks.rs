//! Long or rough use, at a size that the caller picks: small in the tests, full in the benchmark.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use crate::processes::assert_nothing_runs_in;
use crate::resource_hog::resource_hog;
use crate::support::{C_SUM, PRODUCT, Workspace, wait_until};

/// Gives the workspace a temporary folder of its own, so that what is left there can be seen.
pub fn with_own_tmp(mut w: Workspace) -> Workspace {
    fs::create_dir(w.beside("tmp")).unwrap();
    w.set("TMPDIR", w.beside("tmp"));
    w
}

#[track_caller]
pub fn assert_nothing_is_left(w: &Workspace) {
    assert_nothing_runs_in(w);
    wait_until("the temporary files go", || {
        w.list(w.beside("tmp")).is_empty()
    });
}

pub fn verdicts_do_not_depend_on_jobs(rounds: usize) {
    let (w, verdicts) = resource_hog(&[
        ("burn 0", "AC"),
        ("burn 240", "AC"),
        ("burn 240", "AC"),
        ("burn 320", "TLE"),
        ("burn 600", "TLE"),
        ("sleep 100", "AC"),
        ("sleep 9000", "TLE"),
        ("at-once 24", "AC"),
        ("at-once 34", "MLE"),
        ("bit-by-bit 200", "MLE"),
        ("shared 20", "AC"),
        ("processes 10", "AC"),
        ("print 300", "OLE"),
        ("exit 3", "RE"),
        ("then-crash 1", "RE"),
        ("wrong 0", "WA"),
    ]);
    for _ in 0..rounds {
        for jobs in [1, 2, 8] {
            let flags = format!("-j {jobs} --time-limit 300ms --memory-limit 32M");
            w.json(&flags).exits(1).gives(&verdicts);
        }
    }
}

/// With 64 descriptors to a process, even a rare leak ends the run.
pub fn nothing_leaks(cases: usize, solutions: usize) {
    let w = with_own_tmp(Workspace::empty());
    for solution in 0..solutions {
        w.write(
            format!("solutions/{solution}.c"),
            include_str!("programs/tidy.c"),
        );
    }
    for case in 0..cases {
        w.case(&format!("cases/{case}"), format!("{case}\n"), "ok\n");
    }
    let said = w
        .shell("ulimit -n 64; crosscheck -j 2 --format json")
        .exits(1);
    let verdicts = said.column("verdict");
    assert_eq!(verdicts.len(), cases * solutions);
    for (run, verdict) in verdicts.iter().enumerate() {
        let crashes = (run / solutions).is_multiple_of(17);
        assert_eq!(verdict, if crashes { "RE" } else { "AC" }, "run {run}");
    }
    assert_nothing_is_left(&w);
}

/// The moments are spread over a whole run from an empty cache, so some fall in its builds.
pub fn being_killed_does_no_harm(kills: u32) {
    let w = with_own_tmp(Workspace::sum().with_own_cache());
    w.write("solutions/a.c", C_SUM);
    w.script("solutions/b.sh", PRODUCT);
    w.script(
        "solutions/c.sh",
        "sleep 30 & : > litter; sleep 0.03; echo 3",
    );
    w.case("cases/then", "2 1\n", "3\n");
    let verdicts = "AC WA AC AC WA AC";
    let started = Instant::now();
    w.json("").gives(verdicts);
    let whole = started.elapsed();
    for kill in 0..kills {
        fs::remove_dir_all(w.beside("cache")).unwrap();
        let mut harness = w.crosscheck("").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * kill / kills);
        harness.kill().unwrap();
        harness.wait().unwrap();
        w.json("").gives(verdicts);
        assert_nothing_is_left(&w);
    }
}
