//! The memory limit is on memory really used, and a time near the limit is measured again.

use crate::resource_hog::resource_hog;
use crate::support::{IS_GUARDED, Said, Workspace, have, need};
use crate::users::User;

fn megabytes(said: &Said, result: usize) -> u64 {
    said.problem()["results"][result]["memory_kb"]
        .as_u64()
        .unwrap()
        >> 10
}

fn only_ok() -> Workspace {
    let w = Workspace::empty();
    w.case("cases/a", "", "ok\n");
    w
}

#[test]
fn passing_the_limit_is_mle_however_it_is_done() {
    need!("cc");
    for user in User::all() {
        let (w, verdicts) = resource_hog(&[
            ("at-once 300", "MLE"),
            ("bit-by-bit 300", "MLE"),
            ("global 300", "MLE"),
            ("in-thread 300", "MLE"),
            ("stack 300", "MLE"),
            ("then-crash 70", "MLE"),
            ("at-once 66", "MLE"),
            ("at-once 54", "AC"),
        ]);
        user.json(&w, "--memory-limit 64M").gives(&verdicts);
    }
}

#[test]
fn a_program_is_stopped_long_before_it_has_all_that_it_wants() {
    need!("cc");
    let w = only_ok();
    let slow = "#include <unistd.h>\nvolatile char all[400 << 20];\nint main(void) {
        for (int i = 0; i < 400 << 20; i += 4096) { all[i] = 1; if (i % (1 << 20) == 0) usleep(5000); } }";
    w.write("solutions/a.c", slow);
    let said = w.json("--memory-limit 32M --time-limit 10s").gives("MLE");
    assert!(megabytes(&said, 0) < 300, "{}", said.stdout);
}

#[test]
fn what_is_only_reserved_is_not_counted() {
    need!("cc");
    let (w, verdicts) = resource_hog(&[("global 0", "AC"), ("reserve 500000", "AC")]);
    let said = w.json("--memory-limit 16M").gives(&verdicts);
    assert!(megabytes(&said, 0) < 16);
}

#[test]
fn memory_is_summed_over_processes_and_shared_pages_count_once() {
    need!("cc");
    for user in User::all() {
        let mut rows = vec![("shared 40", "AC")];
        rows.extend(IS_GUARDED.then_some(("apart 30", "MLE")));
        let (w, verdicts) = resource_hog(&rows);
        let said = user.json(&w, "--memory-limit 64M").gives(&verdicts);
        assert!((40..56).contains(&megabytes(&said, 0)), "{}", said.stdout);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_harness_lends_nothing_to_a_tiny_program() {
    need!("cc");
    let (w, verdicts) = resource_hog(&[("global 0", "AC")]);
    // Loaded into the harness alone.
    let ballast = r#"#include <stdio.h>
        #include <stdlib.h>
        volatile char all[500 << 20];
        __attribute__((constructor)) static void load(void) {
            unsetenv("LD_PRELOAD");
            for (int i = 0; i < 500 << 20; i += 4096) all[i] = 1;
            fputs("loaded\n", stderr);
        }"#;
    w.write("ballast.c", ballast);
    w.shell("cc -shared -fPIC ballast.c -o ballast.so").exits(0);
    let said = w.shell("LD_PRELOAD=$PWD/ballast.so crosscheck --memory-limit 32M --format json");
    assert!(megabytes(&said.says("loaded").gives(&verdicts), 0) < 16);
}

#[test]
fn a_runtime_that_runs_out_gets_mle() {
    need!("c++", "rustc", "python3", "javac", "node", "go");
    let w = only_ok();
    let java =
        |body: &str| format!("class A {{ public static void main(String[] a) {{ {body} }} }}");
    let lists = "var all = new java.util.ArrayList<int[]>(); for (int i = 0; i < 400; i++) all.add(new int[1 << 18]);";
    let in_thread = "new Thread(() -> { long[] all = new long[50_000_000]; }).start();";
    let solutions = [
        (
            "huge.cpp",
            "#include <vector>\nint main() { std::vector<char> all(1L << 50); return all[5]; }",
        ),
        (
            "huge.rs",
            "fn main() { std::hint::black_box(vec![1u8; 1 << 50]); }",
        ),
        ("huge.py", "all = [0] * 10**14"),
        ("slow.py", "all = [[i] * 1000 for i in range(50_000)]"),
        ("Lists.java", &java(lists)),
        ("InThread.java", &java(in_thread)),
        (
            "lists.js",
            "const all = []; for (let i = 0; i < 400; i++) all.push(new Array(1 << 17).fill(i))",
        ),
        ("typed.js", "new Uint8Array(4e8).fill(1)"),
        (
            "slow.go",
            "package main\nfunc main() { all := make([]byte, 4e8); for i := range all { all[i] = 1 } }",
        ),
    ];
    for (name, source) in solutions {
        w.write(format!("solutions/{name}"), source);
    }
    let said = w.json("--memory-limit 128M --time-limit 20s");
    said.exits(1).gives(&["MLE"; 9].join(" "));
}

#[test]
fn garbage_and_big_reservations_fit_in_a_small_limit() {
    need!("javac", "node", "go");
    let w = only_ok();
    // Each makes about 1 GB of garbage, and keeps 10 MB of it at a time.
    let java = r#"class A { public static void main(String[] a) {
        int[][] kept = new int[10_000][];
        for (int i = 0; i < 1_000_000; i++) kept[i % kept.length] = new int[250];
        System.out.println("ok"); } }"#;
    let node = "const kept = new Array(10000)
        for (let i = 0; i < 1e6; i++) kept[i % kept.length] = new Array(125).fill(i)
        console.log('ok')";
    let go = "package main\nimport \"os\"\nvar kept [10000][]byte\nfunc main() {
        for i := 0; i < 1e6; i++ { kept[i%10000] = make([]byte, 1000) }
        os.Stdout.WriteString(\"ok\") }";
    w.write("solutions/A.java", java);
    w.write("solutions/b.js", node);
    w.write("solutions/c.go", go);
    let said = w.json("--memory-limit 128M --time-limit 20s");
    said.exits(0).gives("AC AC AC");
}

#[test]
fn a_sanitizer_runs_and_reports() {
    if !have(&["echo 'int main(){}' | gcc -fsanitize=address -xc - -o /dev/null"]) {
        return;
    }
    let w = Workspace::empty();
    w.case("cases/inside", "1", "ok\n");
    w.case("cases/outside", "9", "ok\n");
    let settings = "[language.c]\ncompile = 'gcc -fsanitize=address {source} -o {binary}'";
    w.write("crosscheck.toml", settings);
    let source = r#"#include <stdio.h>
        int main(void) { volatile int few[8]; few[getchar() - '0'] = 1; puts("ok"); }"#;
    w.write("solutions/a.c", source);
    let said = w.json("--memory-limit 64M").gives("AC RE");
    said.says("ABORTING").omits("likely cause");
}

/// Burns `ms` of CPU time unless it has run before, which it can know only with no sandbox.
/// With `fopen` in it, the trial for named files would use up its slow run.
fn slow_at_first(w: &Workspace, ms: u32) {
    let (mark, busy) = (w.beside("mark"), w.beside("busy"));
    let source = format!(
        r#"#include <fcntl.h>
        #include <stdio.h>
        #include <time.h>
        #include <unistd.h>
        int main(void) {{
            if (access({mark:?}, F_OK) == 0) return puts(access({busy:?}, F_OK) ? "ok" : "in company") < 0;
            creat({mark:?}, 0600);
            while (clock() < {ms} * (CLOCKS_PER_SEC / 1000)) {{}}
            puts("ok");
        }}"#
    );
    w.write("solutions/a.c", source);
}

#[test]
fn a_time_just_over_the_limit_is_measured_again_alone() {
    need!("cc");
    let w = only_ok();
    slow_at_first(&w, 420);
    let busy = w.beside("busy");
    let neighbour = format!(": > {busy:?}; sleep 1.2; rm {busy:?}; echo ok");
    w.script("solutions/b.sh", &neighbour);
    let said = w.json("-j 2 --time-limit 400ms --no-sandbox");
    said.gives("AC AC");
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_sleeping() {
    need!("cc", "taskset");
    let (w, verdicts) = resource_hog(&[("burn 170", "AC")]);
    w.json("").gives(&verdicts);
    // Beside the loop it gets a tenth of a core, and so outlasts the wall limit of 1.4 s.
    let line = r#"core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
        timeout 4 taskset -c $core sh -c 'while :; do :; done' > /dev/null 2>&1 &
        taskset -c $core nice -n 10 crosscheck --time-limit 200ms --format json; kill $!"#;
    w.shell(line).gives(&verdicts);
}

#[test]
fn only_the_first_run_after_a_build_is_excused() {
    need!("cc");
    let w = only_ok().with_own_cache();
    slow_at_first(&w, 3000);
    w.json("--time-limit 100ms --no-sandbox").gives("AC");
    std::fs::remove_file(w.beside("mark")).unwrap();
    w.json("--time-limit 100ms --no-sandbox").gives("TLE");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[ignore = "needs a delegated cgroup, named by CROSSCHECK_TEST_CGROUP"]
fn a_delegated_cgroup_holds_the_limit_too() {
    need!("cc");
    // An empty cgroup with the memory controller, into which the tests may move a process.
    let Ok(top) = std::env::var("CROSSCHECK_TEST_CGROUP") else {
        return crate::support::skip("CROSSCHECK_TEST_CGROUP names no cgroup");
    };
    let (mut w, verdicts) = resource_hog(&[
        ("at-once 300", "MLE"),
        ("at-once 54", "AC"),
        ("apart 30", "MLE"),
        ("shared 40", "AC"),
        ("disk 200", "AC"),
    ]);
    let inside = |w: &Workspace, arguments: &str| {
        let enter = format!("echo $$ > '{top}/cgroup.procs'");
        w.shell(&format!(
            "{enter} && exec crosscheck {arguments} --format json"
        ))
    };
    assert_eq!(inside(&w, "doctor").document()["checkup"]["cgroup"], true);
    let limits = "--memory-limit 64M --time-limit 60s";
    inside(&w, limits).gives(&verdicts);
    // Again on a real disk: where files are memory, the cgroup must leave room for them.
    w.set("TMPDIR", env!("CARGO_TARGET_TMPDIR"));
    inside(&w, limits).gives(&verdicts);
    // Only the kernel can see this memory: no process has it mapped.
    w.case("cases/hidden", "unmapped 120\n", "ok\n");
    w.case("cases/then", "at-once 54\n", "ok\n");
    let hidden = format!("-j 1 -c hidden -c then {limits}");
    w.json(&hidden).gives("AC AC");
    inside(&w, &hidden).gives("MLE AC");
    let state = w.shell(&format!(
        "cd '{top}' && cat cgroup.subtree_control && find . -mindepth 1 -type d"
    ));
    assert_eq!(state.exits(0).stdout.trim(), "");
}
