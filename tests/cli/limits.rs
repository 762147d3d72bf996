//! Limits, large streams and the fate of child processes. Every runaway here ends by itself.

use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::processes::Nap;
use crate::support::{SUM, Said, Workspace, need, wait_until};

/// Burns CPU for `SECONDS`, then answers.
const BURN: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) { while (clock() < SECONDS * CLOCKS_PER_SEC) {} puts("3"); return CODE; }
"#;

fn burn(seconds: &str, code: &str) -> String {
    format!("#define SECONDS {seconds}\n#define CODE {code}\n{BURN}")
}

/// Starts three children, and waits for them.
fn parent_of_sleepers(nap: &Nap) -> String {
    format!("for i in 1 2 3; do {} & done; wait", nap.command())
}

/// Judges a script, whose children must be seen alive and then be gone.
fn outlived(script: &str, nap: &Nap, children: usize) -> Said {
    let w = Workspace::sum();
    w.script("solutions/a.sh", script);
    let mut command = w.crosscheck("--time-limit 500ms --format json");
    let harness = command.spawn().unwrap();
    wait_until("the children start", || nap.sleepers() >= children);
    let said = Said::from(harness.wait_with_output().unwrap());
    nap.assert_none_survives();
    said
}

#[test]
fn cpu_time_is_limited_and_reported() {
    need!("cc");
    let w = Workspace::sum();
    w.write("solutions/a.c", burn("5", "0"));
    let said = w.json("--time-limit 200ms").exits(1).gives("TLE");
    assert!(said.problem()["results"][0]["cpu_ms"].as_f64().unwrap() < 5000.0);
    w.write("solutions/a.c", burn("0.1", "0"));
    let said = w.json("--time-limit 10s").exits(0);
    assert!(said.problem()["results"][0]["cpu_ms"].as_f64().unwrap() >= 99.0);
}

#[test]
fn too_slow_comes_before_a_crash() {
    need!("cc");
    let w = Workspace::sum();
    w.write("solutions/a.c", burn("0.11", "1"));
    w.json("--time-limit 100ms").exits(1).gives("TLE");
}

#[test]
fn the_wall_clock_stops_a_sleeper() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", "echo 3; exec sleep 30");
    let said = w.json("--time-limit 100ms").exits(1);
    said.gives("TLE").says("wall clock");
}

#[test]
fn waiting_is_not_cpu_time() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", "sleep 1.1; echo 3");
    let said = w.json("--time-limit 1s").exits(0);
    assert!(said.problem()["results"][0]["wall_ms"].as_f64().unwrap() > 1000.0);
}

#[test]
fn no_child_survives_a_timeout() {
    need!("ps");
    let nap = Nap::new();
    let said = outlived(&parent_of_sleepers(&nap), &nap, 3);
    said.exits(1).gives("TLE");
}

#[test]
fn no_child_outlives_a_solution_that_passes() {
    need!("ps");
    let (w, nap) = (Workspace::sum(), Nap::new());
    // It answers only if its child is alive.
    let body = format!("{} & sleep 0.2; ps -p $! >&2 && echo 3", nap.command());
    w.script("solutions/a.sh", &body);
    w.json("").exits(0).gives("AC");
    nap.assert_none_survives();
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_child_that_leaves_the_group_dies_too() {
    need!("ps", "setsid");
    let nap = Nap::new();
    let script = format!("(setsid {0} &); setsid {0} & wait", nap.command());
    outlived(&script, &nap, 2).exits(1).gives("TLE");
}

/// Signals the harness's process group, as a terminal does, once the children run.
fn signalled(command: &str, signal: Signal) -> Said {
    let w = Workspace::sum();
    let nap = Nap::new();
    w.script("solutions/a.sh", &parent_of_sleepers(&nap));
    w.script("cases/gen.sh", "echo $1");
    let mut command = w.crosscheck(&format!("{command} --time-limit 60s"));
    let harness = command.process_group(0).spawn().unwrap();
    wait_until("the children start", || nap.sleepers() >= 3);
    kill_process_group(Pid::from_child(&harness), signal).unwrap();
    let said = Said::from(harness.wait_with_output().unwrap());
    nap.assert_none_survives();
    assert!(w.list("cases/found").is_empty());
    said
}

#[test]
fn no_child_survives_ctrl_c() {
    need!("ps");
    for command in ["run", "stress"] {
        let said = signalled(command, Signal::INT);
        said.exits(130).says("interrupted");
    }
    let said = signalled("run --format json", Signal::INT).exits(130);
    assert_eq!(said.document()["ok"], false);
}

#[test]
fn no_child_survives_the_death_of_the_harness() {
    need!("ps");
    for signal in [Signal::HUP, Signal::KILL] {
        signalled("run", signal).omits("ok:");
    }
}

#[test]
fn large_streams_do_not_deadlock() {
    let w = Workspace::empty();
    let large = ("x".repeat(999) + "\n").repeat(50_000);
    w.case("cases/echo/large", &large, &large);
    w.script("solutions/echo/a.sh", "exec cat");
    w.case("cases/unread/large", &large, "3\n");
    w.script("solutions/unread/a.sh", "echo 3");
    w.json("--time-limit 20s").exits(0).gives("AC AC");
}

#[test]
fn a_flood_on_stderr_is_harmless() {
    let w = Workspace::sum();
    let body = format!("head -c 50000000 /dev/zero >&2; {SUM}");
    w.script("solutions/a.sh", &body);
    w.json("--time-limit 20s").exits(0).gives("AC");
}

#[test]
fn endless_output_is_stopped_in_bounded_memory() {
    let w = Workspace::sum();
    // The next case runs after the flood is judged, and sees the harness's peak: its parent is
    // a launcher, whose parent is the harness.
    w.case("cases/then", "", "");
    let spy = "harness=$(awk '/^PPid/ { print $2 }' /proc/$PPID/status)
        awk '/^VmHWM/ { print $2 }' /proc/$harness/status >&2";
    let body = format!("if read line; then head -c 400000000 /dev/zero; exit 1; fi\n{spy}; exit 1");
    w.script("solutions/a.sh", &body);
    let said = w.json("-j 1 --time-limit 20s --memory-limit 64M");
    let problem = said.exits(1).gives("OLE RE").says("256").problem();
    if cfg!(target_os = "linux") {
        let stderr = problem["results"][1]["evidence"]["stderr"].as_str();
        let kb: u64 = stderr.unwrap().trim().parse().unwrap();
        assert!(kb < 100 << 10, "the harness held {kb} KB");
    }
}

#[test]
fn recursion_may_be_a_million_deep() {
    need!("c++", "rustc");
    let w = Workspace::empty();
    w.case("cases/deep", "", "1000000\n");
    let cpp = r#"#include <cstdio>
        int down(int n) { volatile char frame[100]; frame[0] = 1; return n ? down(n - 1) + frame[0] : 0; }
        int main() { std::printf("%d\n", down(1000000)); }"#;
    let rust = r#"use std::hint::black_box;
        fn down(n: u32) -> u32 {
            let frame = [1u8; 100];
            black_box(&frame);
            if n == 0 { 0 } else { down(n - 1) + u32::from(black_box(&frame)[0]) }
        }
        fn main() { println!("{}", down(1_000_000)); }"#;
    w.write("solutions/a.cpp", cpp);
    w.write("solutions/b.rs", rust);
    w.json("--time-limit 10s").exits(0).gives("AC AC");
}

#[test]
fn peak_memory_is_each_runs_own() {
    need!("cc");
    let w = Workspace::empty();
    w.case("cases/1", "64\n", "");
    w.case("cases/2", "0\n", "");
    let source = r#"#include <stdio.h>
        volatile char heap[64 << 20];
        int main(void) { int mb; scanf("%d", &mb); for (int i = 0; i < mb << 20; i += 1024) heap[i] = 1; }"#;
    w.write("solutions/a.c", source);
    let problem = w.json("-j 1").exits(0).problem();
    let mb = |case: usize| problem["results"][case]["memory_kb"].as_u64().unwrap() >> 10;
    assert!((60..80).contains(&mb(0)) && mb(1) < 16, "{problem}");
}
