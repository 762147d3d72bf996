//! Limits, crashes, and the end of everything that a program started.

use std::process::Stdio;
use std::time::Duration;

use crate::cpp;
use crate::support::{Reaped, Workspace, need, wait_until};

#[test]
fn each_limit_has_its_verdict() {
    need!("python3");
    let w = Workspace::sum();
    w.write("solutions/a_loop.py", "while True: pass");
    w.write("solutions/b_sleep.py", "import time; time.sleep(60)");
    w.write(
        "solutions/c_memory.py",
        "import time; a = b'x' * (200 << 20); time.sleep(0.3); print(3)",
    );
    w.write(
        "solutions/d_flood.py",
        "for _ in range(300): print('x' * 1000000)",
    );
    w.write(
        "cases/problem.toml",
        "time_limit = '4s'\nmemory_limit = '128MB'",
    );
    w.json("run").exits(1).gives("TLE TLE MLE OLE");
}

/// Under wine, the wall clock stands in for CPU time.
#[test]
fn a_time_is_either_measured_or_said_to_be_missing() {
    need!("python3");
    let w = Workspace::sum();
    w.write("solutions/a.py", "import time; time.sleep(1); print(3)");
    let problem = w.json("run --time-limit 10s").exits(0).problem();
    let is_missing = problem["warnings"].to_string().contains("CPU time");
    let cpu = problem["results"][0]["cpu_ms"].as_f64().unwrap();
    assert_eq!(cpu >= 1000.0, is_missing, "{problem}");
    let doctor = w.json("doctor").stdout;
    assert_eq!(doctor.contains("missing_readings"), is_missing);
}

#[test]
fn a_crash_has_its_cause_and_its_line() {
    need!("c++");
    let mut w = Workspace::sum();
    w.set("CROSSCHECK_NO_EXPLAIN", "");
    let read = r#"int a, b; scanf("%d %d", &a, &b);"#;
    for (body, message, cause) in [
        (
            "volatile int *volatile p = 0; *p = a;",
            "access violation (0xC0000005)",
            "null pointer",
        ),
        (
            r#"printf("%d", b / (a - 1));"#,
            "division by zero (0xC0000094)",
            "division by zero",
        ),
        (
            r#"std::vector<int> v(2); printf("%d", v[b] + 9);"#,
            "",
            "index 2 is past the end of a ",
        ),
        (
            r#"printf("%d", (a + 2000000000) * b);"#,
            "",
            "signed overflow: 2000000001 * 2 does not fit in int",
        ),
        ("assert(a > b);", "", "failed assert: a > b"),
    ] {
        w.write("solutions/a.cpp", cpp(&format!("{read}\n{body}")));
        let result = w.json("run").exits(1).says(message).problem()["results"][0].take();
        let explanation = &result["evidence"]["explanation"];
        assert!(
            explanation["cause"].as_str().unwrap().starts_with(cause),
            "{result}"
        );
        assert_eq!(explanation["file"], "solutions/a.cpp", "{result}");
        assert_eq!(explanation["line"], 7, "{result}");
    }
}

#[test]
fn a_negative_exit_code_is_a_failure_and_no_exception() {
    need!("cc");
    let w = Workspace::sum();
    w.write(
        "solutions/a.c",
        "#include <stdio.h>\nint main(void) { puts(\"3\"); return -1; }",
    );
    w.json("run").exits(1).gives("RE").says("exit code -1");
}

#[test]
fn recursion_has_a_large_stack_and_its_end_is_named() {
    need!("cc");
    let w = Workspace::sum();
    for (name, depth) in [("deep", 500_000), ("endless", 900_000_000)] {
        w.write(
            format!("solutions/{name}.c"),
            format!(
                "#include <stdio.h>
                 int down(int n) {{ volatile char a[200]; a[0] = 0; return n ? down(n - 1) + a[0] : 3; }}
                 int main(void) {{ printf(\"%d\\n\", down({depth})); }}"
            ),
        );
    }
    let said = w.json("run --time-limit 20s").exits(1);
    // Wine has too little stack left to report it, and ends the program in silence.
    match said.stdout.contains("does not report") {
        true => said.gives("AC WA"),
        false => said.gives("AC RE").says("stack overflow (0xC00000FD)"),
    };
}

/// A solution whose grandchild adds to the file `beats` for up to 20 seconds.
fn with_grandchild(then: &str) -> Workspace {
    let w = Workspace::sum();
    let beats = w.beside("beats");
    w.write(
        "solutions/a.py",
        format!(
            r#"import os, subprocess, sys, time
beat = "import sys, time\nfor _ in range(400): open(sys.argv[1], 'a').write('x'); time.sleep(0.05)"
start = "import subprocess, sys; subprocess.Popen([sys.executable, '-c'] + sys.argv[1:])"
subprocess.run([sys.executable, "-c", start, beat, {beats:?}])
while not os.path.exists({beats:?}): time.sleep(0.05)
{then}"#
        ),
    );
    w
}

#[track_caller]
fn expect_no_beat(w: &Workspace) {
    let beats = || {
        std::thread::sleep(Duration::from_millis(700));
        w.beside("beats").metadata().unwrap().len()
    };
    assert_eq!(beats(), beats(), "the grandchild lives on");
}

#[test]
fn a_grandchild_ends_with_its_solution() {
    need!("python3");
    let w = with_grandchild("print(3)");
    w.json("run --time-limit 15s").exits(0).gives("AC");
    expect_no_beat(&w);
}

#[test]
fn a_grandchild_ends_when_crosscheck_is_killed() {
    need!("python3");
    let w = with_grandchild("time.sleep(20)");
    let mut command = w.crosscheck("run --time-limit 15s");
    let harness = Reaped(command.stdout(Stdio::null()).spawn().unwrap());
    wait_until("the grandchild starts", || w.beside("beats").exists());
    drop(harness);
    expect_no_beat(&w);
}
