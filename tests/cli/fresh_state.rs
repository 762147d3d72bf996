//! Bugs that depend on what a new process starts with must show in a worker too.

use serde_json::Value;

use crate::support::{Workspace, need};

const FLAGS: &str = "--uniform --no-save --shrink-time 1ms -j 1";
const ECHO: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

/// The problem is to print the input, a number from 1 to 200.
fn with(name: &str, source: &str) -> Workspace {
    let w = Workspace::with_spec("n: int(1, 200)\n", &[]);
    w.write("solutions/right.c", ECHO);
    w.write(format!("solutions/{name}"), source);
    w.write(
        "cases/problem.toml",
        "reference = 'right.c'\ntime_limit = '10s'",
    );
    w
}

/// A C or C++ program that runs `body` before it prints `n`.
fn native(name: &str, top: &str, body: &str) -> Workspace {
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    let main =
        format!(r#"int main(void) {{ int n; scanf("%d", &n); {body}; printf("%d\n", n); }}"#);
    with(name, &format!("{headers}\n{top}\n{main}"))
}

/// The number of the first input that is 77.
fn first_77(seed: u32) -> u64 {
    let w = native("mine.c", "", "n += n == 77");
    let said = w.json(&format!("stress {FLAGS} --seed {seed}")).exits(1);
    let number = said.failure()["input_number"].as_u64().unwrap();
    assert!(number > 2, "calibration would find it");
    number
}

fn mine(problem: &Value) -> &Value {
    let mut solutions = problem["solutions"].as_array().unwrap().iter();
    solutions.find(|it| it["name"] != "right.c").unwrap()
}

/// The solution must fail on that very input, in a worker that no fresh process has contradicted.
#[track_caller]
fn fails_at(w: &Workspace, seed: u32, number: u64, mode: &str) {
    let said = w
        .json(&format!("stress {FLAGS} --seed {seed} --count {number}"))
        .exits(1);
    assert_eq!(said.failure()["input_number"], number);
    let problem = said.problem();
    assert_eq!(mine(&problem)["mode"], mode, "{}", mine(&problem));
}

#[cfg(target_os = "linux")]
const OPENS_A_FILE: &str = r#"if (n > 0 && access("/", F_OK)) return 1;"#;

/// Each reads all of an array that it never cleared, on the input 77 alone.
#[test]
#[cfg(target_os = "linux")]
fn an_uninitialised_array_fails_on_the_first_input_that_reads_it() {
    need!("cc", "c++");
    let firsts = [1, 2, 3].map(|seed| (seed, first_77(seed)));
    // It looks before `scanf` has left anything there, so the garbage is start-up's.
    let body = "volatile char seen[1 << 16]; int garbage = 0;
        for (int i = 0; i < (1 << 16); i++) garbage |= seen[i];
        int n; scanf(\"%d\", &n); STEP printf(\"%d\\n\", n + (n == 77 && garbage));";
    for (name, top) in [("mine.c", ""), ("mine.cpp", "#include <iostream>")] {
        for (mode, step) in [("resident", ""), ("fork", OPENS_A_FILE)] {
            let body = body.replace("STEP", step);
            let headers = "#include <stdio.h>\n#include <unistd.h>";
            let w = with(name, &format!("{headers}\n{top}\nint main() {{ {body} }}"));
            for (seed, number) in firsts {
                fails_at(&w, seed, number, mode);
            }
        }
    }
}

/// Calibration and audits compare the output with a fresh process's, so any difference in where
/// the zeros are costs the program its mode. Each run also spoils the memory for the next.
#[test]
#[cfg(target_os = "linux")]
fn a_run_has_zeros_exactly_where_a_fresh_process_does() {
    need!("cc", "c++");
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        TOP
        enum { WORDS = 12000 };
        static unsigned long pattern(volatile unsigned long *words) {
            unsigned long sum = 0;
            for (int i = 0; i < WORDS; i++) { sum = sum * 31 + (words[i] > 0xffff); words[i] = -1; }
            return sum;
        }
        int main() {
            volatile unsigned long stack[WORDS];
            int n; scanf("%d", &n); STEP
            unsigned long on_stack = pattern(stack), *heap = (unsigned long *)malloc(WORDS * 8);
            printf("%lx %lx %lx\n", on_stack, pattern(heap), (unsigned long)heap % 4096);
        }"#;
    for (name, top) in [("mine.c", ""), ("mine.cpp", "#include <iostream>")] {
        for (mode, step) in [("resident", ""), ("fork", OPENS_A_FILE)] {
            let source = source.replace("TOP", top).replace("STEP", step);
            let w = Workspace::with_spec("n: int(1, 200)\n", &[]);
            for copy in ["a", "b"] {
                w.write(format!("solutions/{copy}_{name}"), &source);
            }
            let said = w.json(&format!("stress {FLAGS} --seed 1 --count 80"));
            let problem = said.exits(0).problem();
            assert_eq!(mine(&problem)["mode"], mode, "{}", mine(&problem));
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_past_the_heap_crashes_after_runs_that_grew_it() {
    need!("cc");
    let body = "if (n == 77) n += *((volatile char *)sbrk(0) + 5000);
        for (int i = 0; i < 3; i++) *(volatile char *)malloc(100000) = 1";
    fails_at(&native("mine.c", "", body), 1, first_77(1), "resident");
}

#[test]
#[cfg(target_os = "linux")]
fn rust_that_reads_uninitialised_memory_starts_as_a_fresh_process_does() {
    need!("cc", "rustc");
    let source = "fn main() {
        let mut bytes = Vec::<u8>::with_capacity(1024);
        unsafe { bytes.set_len(1024) };
        let garbage = std::hint::black_box(&bytes).iter().any(|&byte| byte != 0);
        let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        println!(\"{}\", n + u32::from(n == 77 && garbage));
    }";
    fails_at(&with("mine.rs", source), 1, first_77(1), "fork");
}

/// How many different lines the solution writes to the file `LOG` in a search of 40 inputs.
#[cfg(target_os = "linux")]
fn lines_logged(name: &str, source: &str) -> usize {
    let outside = tempfile::tempdir().unwrap();
    let log = outside.path().join("log");
    let w = with(name, &source.replace("LOG", &format!("{log:?}")));
    let said = w.json(&format!("stress {FLAGS} --seed 1 --count 40 --no-sandbox"));
    assert_ne!(mine(&said.exits(0).problem())["mode"], "fresh");
    let text = std::fs::read_to_string(log).unwrap();
    std::collections::BTreeSet::from_iter(text.lines()).len()
}

/// Only workers write, each its process's id or what was drawn for it.
#[test]
#[cfg(target_os = "linux")]
fn workers_are_replaced_often_if_the_program_can_see_addresses_or_hashes() {
    need!("cc", "python3");
    let c = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            int n; scanf("%d", &n); printf("%d\n", n);
            if (lseek(199, 0, SEEK_CUR) >= 0) fprintf(fopen(LOG, "a"), "%p\n", (void *)&n);
        }"#;
    assert!(lines_logged("mine.c", c) >= 6);
    let python = |body: &str| {
        let source = format!(
            "import os\nprint(input())\n{body}\nif os.path.exists('/dev/fd/199'):
    open(LOG, 'a').write(os.path.realpath('/proc/self') + '\\n')"
        );
        lines_logged("mine.py", &source)
    };
    assert!(python("letters = set('abc')\nfirst = list(letters)[0]") >= 6);
    assert!(python("seen = set()\nseen.add('a')\nsize = len(seen) + ('b' in seen)") <= 2);
}

#[test]
fn python_buffers_fill_where_they_do_in_a_fresh_process() {
    need!("cc", "python3");
    // It is wrong on 77 if stdout holds back as many bytes as any other file would.
    let source = "import os, sys
n = int(input())
def held(stream):
    start = os.lseek(1, 0, os.SEEK_CUR)
    for count in range(1, 1 << 20):
        stream.write(b' ')
        if os.lseek(1, 0, os.SEEK_CUR) > start:
            stream.flush()
            return count
print(n + (n == 77 and held(sys.stdout.buffer) == held(open(1, 'wb', closefd=False))))";
    let mut w = with("mine.py", source);
    w.set("PYTHONUNBUFFERED", "");
    fails_at(&w, 1, first_77(1), "resident");
}

#[test]
fn python_library_caches_are_empty_in_each_run() {
    need!("cc", "python3");
    // Compiling takes frames that a look in the cache does not.
    let source = "import re, sys
n = int(input())
if n == 77:
    sys.setrecursionlimit(40)
re.compile('(' * 30 + 'a' + ')' * 30)
print(n)";
    fails_at(&with("mine.py", source), 1, first_77(1), "resident");
}
