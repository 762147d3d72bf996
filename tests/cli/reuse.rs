//! Speed never changes a verdict: what happens when a worker and a fresh process part ways.

use serde_json::Value;

use crate::support::{C_SUM, Said, Workspace, need, texts};

const SPEC: &str = "a: int(1, 1000)  b: int(1, 1000)\n";
const FLAGS: &str = "--uniform --seed 1 --no-save";
/// The descriptor of the journal is open in a worker alone.
const IN_WORKER: &str = "(lseek(199, 0, SEEK_CUR) >= 0)";

/// A right solution, and one that runs `body` before it prints `sum`.
fn with(body: &str) -> Workspace {
    let w = Workspace::with_spec(SPEC, &[]);
    w.write("solutions/right.c", C_SUM);
    let includes =
        ["stdio", "stdlib", "string", "unistd"].map(|name| format!("#include <{name}.h>\n"));
    let main = format!(
        r#"int main(void) {{ int a, b; scanf("%d %d", &a, &b); int sum = a + b; {body}; printf("%d\n", sum); }}"#
    );
    w.write("solutions/mine.c", includes.concat() + &main);
    w
}

fn mine(said: &Said) -> Value {
    said.problem()["solutions"][0].take()
}

#[test]
fn modes_are_shown_and_can_be_turned_off() {
    need!("cc");
    let w = with("");
    w.script("solutions/shell.sh", crate::support::SUM);
    let said = w.run("stress --count 50").exits(0).says("shell.sh (fresh)");
    said.says("shell.sh in fresh mode: there is no shim")
        .omits("mine.c (fresh)");
    let problem = w.json("stress --count 50 --mode fresh").exits(0).problem();
    assert_eq!(texts(&problem["solutions"], "mode"), ["fresh"; 3]);
}

#[test]
fn a_worker_cannot_convict_of_a_crash_or_a_hang() {
    need!("cc");
    for fault in ["abort()", "return 1", "for (;;) pause()"] {
        let w = with(&format!("if (a > 900 && {IN_WORKER}) {fault}"));
        let said = w
            .json(&format!("stress {FLAGS} --count 120 --time-limit 300ms"))
            .exits(0);
        assert_eq!(said.problem()["inputs"], 120, "{fault}");
    }
}

#[test]
fn calibration_refuses_a_worker_that_differs() {
    need!("cc");
    let w = with(&format!(r#"if ({IN_WORKER}) printf(" ")"#));
    let said = w.json(&format!("stress {FLAGS} --count 20")).exits(0);
    assert_eq!(mine(&said)["mode"], "fresh");
    assert_eq!(mine(&said)["reason"], "a fresh process gave another output");
}

/// The worker hides a fault, and gives itself away only later. The search must go back for it.
#[test]
fn passes_are_void_once_an_audit_fails() {
    need!("cc");
    let plain = with("if (a < 730 || a > 979) sum++");
    let first = plain
        .json(&format!("stress {FLAGS} --mode fresh"))
        .exits(1)
        .failure()["input_number"]
        .take();
    assert!(first.as_u64() > Some(2), "calibration would find it");
    let w = with(&format!("if ((a < 730 || a > 979) && !{IN_WORKER}) sum++"));
    let said = w
        .json(&format!("stress {FLAGS} --time 60s --shrink-time 1ms -j 1"))
        .exits(1);
    assert_eq!(said.failure()["solutions"][0], "mine.c");
    assert_ne!(mine(&said)["mode"], "resident");
}

#[test]
fn limits_are_passed_in_fresh_processes() {
    need!("cc");
    let faults = [
        ("TLE", "for (volatile int i = 0; ; ) i++"),
        (
            "MLE",
            "{ volatile char *p = malloc(80 << 20); for (int i = 0; i < 80 << 20; i += 999) p[i] = 1; }",
        ),
        (
            "OLE",
            "for (int i = 0; i < 300; i++) { static char mb[1 << 20]; write(1, mb, sizeof mb); }",
        ),
        ("RE", "*(volatile int *)0 = 1"),
    ];
    for (verdict, fault) in faults {
        let w = with(&format!("if (a == 500) {fault}"));
        let time = if verdict == "TLE" { "200ms" } else { "10s" };
        let limits = format!("--time-limit {time} --memory-limit 64M --shrink-time 1ms");
        let said = w
            .json(&format!("stress {FLAGS} --count 20000 {limits}"))
            .exits(1);
        assert_eq!(said.failure()["verdict"], verdict);
        assert_ne!(mine(&said)["mode"], "fresh");
    }
}

#[test]
fn a_leak_does_not_add_up() {
    need!("cc");
    let w = with("char *volatile lost = malloc(1 << 20); memset(lost, a, 1 << 20)");
    let said = w
        .json(&format!(
            "stress {FLAGS} --count 300 --memory-limit 32M -j 1"
        ))
        .exits(0);
    assert!(mine(&said)["reason"].is_null(), "{}", mine(&said));
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_worker_is_in_the_sandbox() {
    need!("cc");
    let outside = tempfile::tempdir().unwrap();
    let file = outside.path().join("written");
    let w = with(&format!("if ({IN_WORKER}) fopen({file:?}, \"w\")"));
    let said = w.json(&format!("stress {FLAGS} --count 20")).exits(0);
    assert_eq!(mine(&said)["mode"], "fork");
    assert!(!file.exists());
    w.json(&format!("stress {FLAGS} --count 20 --no-sandbox"))
        .exits(0);
    assert!(file.exists());
}

#[test]
fn both_modes_find_and_shrink_alike() {
    need!("cc");
    // Each step to its smallest input shortens the text, so a busy machine cannot stall shrinking.
    let w = with("if (a % 8 == 7 && b > 8) sum--");
    let [auto, fresh] = ["auto", "fresh"].map(|mode| {
        w.json(&format!("stress {FLAGS} --mode {mode}"))
            .exits(1)
            .failure()
    });
    for field in ["input_number", "input", "outputs"] {
        assert_eq!(auto[field], fresh[field]);
    }
}

#[test]
fn a_generator_is_reused_and_gives_the_same_inputs() {
    need!("cc", "python3");
    let c = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int argc, char **argv) { srand(atoi(argv[1])); printf("%d %d\n", rand() % 999, rand() % 999); }"#;
    let python = "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 999), random.randint(1, 999))";
    for (name, text) in [("gen.c", c), ("gen.py", python)] {
        let w = with("");
        w.write(name, text);
        let [auto, fresh] = ["auto", "fresh"].map(|mode| {
            let said = w.json(&format!(
                "gen solutions --gen {name} --seed 3 --count 25 --mode {mode} --out {mode}"
            ));
            let files = w
                .list(mode)
                .into_iter()
                .map(|file| w.read(format!("{mode}/{file}")));
            (
                said.exits(0).problem()["generator"]["mode"].take(),
                Vec::from_iter(files),
            )
        });
        assert!(
            auto.0 != "fresh" && fresh.0 == "fresh",
            "{name}: {}",
            auto.0
        );
        assert_eq!((auto.1.len(), &auto.1), (50, &fresh.1));
    }
}

#[test]
fn a_command_of_ones_own_gets_a_fork_server() {
    need!("cc");
    let w = with("");
    w.write(
        "crosscheck.toml",
        "[language.c]\ncompile = 'cc -x c {source} -o {binary}'",
    );
    let said = w.json("stress --count 50").exits(0);
    assert_eq!(mine(&said)["mode"], "fork");
    assert_eq!(mine(&said)["reason"], "it is not linked statically");
}

#[test]
fn a_shim_that_cannot_be_built_is_done_without() {
    need!("gcc");
    let mut w = with("if (a == 1000) sum = 0").with_own_cache();
    let real = crate::support::which("gcc");
    w.script(
        "bin/gcc",
        &format!("case \"$*\" in *worker.c*) exit 1;; esac\nexec {real:?} \"$@\""),
    );
    w.put_on_path(&w.path("bin"));
    let said = w.json("stress --seed 1").exits(1);
    assert_eq!(mine(&said)["mode"], "fresh");
    assert_eq!(
        mine(&said)["reason"],
        "the shim cannot be built with this toolchain"
    );
}
