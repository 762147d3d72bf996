//! `--judge`: each judge's flags and allowances, and what stands in for tools that are missing.

use std::os::unix::fs::symlink;

use crate::support::{C_SUM, Workspace, have, need, which};

/// Prints the language's standard, whether it is strict, and the judges' macros that are defined.
const MACROS: &str = r#"#include <stdio.h>
int main(void) {
#ifdef __cplusplus
    printf("%s", __cplusplus > 202002 ? "23" : __cplusplus > 201703 ? "20" : "17");
#else
    printf("%ld", __STDC_VERSION__ / 100 % 100);
#endif
#ifdef __STRICT_ANSI__
    printf(" strict");
#endif
#ifdef ONLINE_JUDGE
    printf(" ONLINE_JUDGE");
#endif
#ifdef BOJ
    printf(" BOJ");
#endif
#ifdef ATCODER
    printf(" ATCODER");
#endif
}
"#;
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))\n";
const KNOWS_CPP23: &str = "g++ -std=c++2b -xc++ -E /dev/null";

fn with_solution(name: &str, source: &str) -> Workspace {
    let w = Workspace::sum();
    w.write("cases/problem.toml", "time_limit = 20");
    w.write(format!("solutions/{name}"), source);
    w
}

#[track_caller]
fn prints(w: &Workspace, arguments: &str, output: &str) {
    w.write("cases/sample.out", output);
    w.json(arguments).exits(0).gives("AC");
}

/// One source and one cache throughout, so a stale binary would show too.
#[test]
fn each_judge_builds_cpp_with_its_standard_and_defines() {
    if !have(&[KNOWS_CPP23]) {
        return;
    }
    let w = with_solution("a.cpp", MACROS);
    prints(&w, "--judge baekjoon", "17 ONLINE_JUDGE BOJ");
    prints(&w, "--judge codeforces", "23 strict ONLINE_JUDGE");
    prints(&w, "--judge atcoder", "23 ONLINE_JUDGE ATCODER");
    prints(&w, "--judge kattis", "23");
    prints(&w, "--judge usaco", "17 strict ONLINE_JUDGE");
    prints(&w, "", "20 ONLINE_JUDGE");
    prints(&w, "--judge baekjoon", "17 ONLINE_JUDGE BOJ");
}

#[test]
fn a_flag_beats_the_setting_and_the_users_own_choices_beat_the_judge() {
    need!("gcc");
    let w = with_solution("a.c", MACROS);
    w.write("cases/problem.toml", "judge = 'baekjoon'");
    prints(&w, "", "99 ONLINE_JUDGE BOJ");
    prints(&w, "--judge atcoder", "11 ONLINE_JUDGE ATCODER");
    prints(&w, "--judge kattis", "17");
    w.write("crosscheck.toml", "online_judge = true");
    prints(&w, "--judge kattis", "17 ONLINE_JUDGE");
    w.write("crosscheck.toml", "online_judge = false");
    prints(&w, "", "99 BOJ");
    let own = "[language.c]\ncompile = 'gcc -std=c11 {source} -o {binary}'";
    w.write("crosscheck.toml", own);
    prints(&w, "", "11 strict ONLINE_JUDGE");
}

#[test]
fn an_unknown_judge_gets_a_suggestion() {
    let w = with_solution("a.c", C_SUM);
    w.run("--judge atcodr")
        .exits(2)
        .says("did you mean `atcoder`?");
    w.write("cases/problem.toml", "judge = 'beakjoon'");
    let said = w.run("").exits(2).says("problem.toml:1");
    said.says("did you mean `baekjoon`?");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn kattis_builds_rust_for_this_processor() {
    need!("rustc");
    let source = r#"fn main() { print!("{}", cfg!(target_feature = "popcnt")); }"#;
    let w = with_solution("a.rs", source);
    prints(&w, "--judge kattis", "true");
    prints(&w, "--judge baekjoon", "false");
}

#[test]
#[cfg(target_os = "linux")]
fn clang_links_statically_with_the_precompiled_header() {
    if !have(&[
        "command -v clang++",
        "test -f \"$(cc -print-file-name=libc.a)\"",
    ]) {
        return;
    }
    let source = "#include <bits/stdc++.h>
        #include <sys/auxv.h>
        int main() { std::cout << getauxval(AT_BASE); /* where the dynamic loader is */ }";
    let mut w = with_solution("a.cpp", source);
    std::fs::create_dir(w.beside("bin")).unwrap();
    symlink(which("clang++"), w.beside("bin/g++")).unwrap();
    w.put_on_path(&w.beside("bin"));
    prints(&w, "--judge baekjoon", "0");
}

#[test]
fn the_jvm_gets_the_judges_properties_and_heap() {
    need!("javac", "java");
    let source = r#"public class Main { public static void main(String[] words) {
        var heap = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()
            .stream().filter(flag -> flag.startsWith("-Xmx")).findFirst().get();
        System.out.println(System.getProperty("ONLINE_JUDGE") + " " + System.getProperty("BOJ") + " " + heap);
    } }"#;
    let w = with_solution("Main.java", source);
    prints(&w, "--judge baekjoon --memory-limit 256M", "1 1 -Xmx1920m");
    prints(&w, "--memory-limit 256M", "true null -Xmx192m");
    prints(
        &w,
        "--judge codeforces --memory-limit 256M",
        "true null -Xmx256m",
    );
    prints(
        &w,
        "--judge kattis --memory-limit 256M",
        "null null -Xmx256m",
    );
}

#[test]
fn only_java_loses_the_optimising_compiler_on_codeforces() {
    let mut w = with_solution("a.kt", "");
    w.write("solutions/B.java", "class B { void main() {} }");
    for compiler in ["kotlinc", "javac"] {
        w.script(w.beside("bin").join(compiler), "");
    }
    w.script(
        "../bin/java",
        "case \"$*\" in *TieredStop*) echo 1;; *NewRatio*) echo 3;; esac",
    );
    w.put_on_path(&w.beside("bin"));
    w.json("--judge codeforces -s a.kt").gives("AC");
    w.json("--judge codeforces -s B.java").gives("WA");
}

#[test]
fn atcoder_zeroes_locals_and_allows_deep_constant_expressions() {
    if !have(&["g++ -ftrivial-auto-var-init=zero -fopenmp -xc++ -E /dev/null"]) {
        return;
    }
    let source = r#"#include <cstdio>
        constexpr int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
        static_assert(depth(900) == 900 && _OPENMP > 0);
        [[gnu::noinline]] int swap_in(int value) {
            volatile int cells[64];
            int old = cells[20];
            cells[20] = value;
            return old;
        }
        int main() { swap_in(5); std::printf("%d", swap_in(6)); }"#;
    prints(&with_solution("a.cpp", source), "--judge atcoder", "0");
}

#[test]
fn node_gets_the_judges_stack_and_arguments() {
    need!("node");
    let source = "const down = n => n ? down(n - 1) + 1 : 0;
        try { down(100000); console.log('deep'); } catch { console.log('shallow'); }
        console.log(...process.argv.slice(2));";
    let w = with_solution("a.js", source);
    prints(&w, "--judge atcoder", "deep\nONLINE_JUDGE ATCODER");
    prints(&w, "--judge baekjoon", "deep");
    prints(&w, "--judge kattis", "shallow");
}

#[test]
fn atcoder_lets_python_read_and_print_long_integers() {
    if !have(&["python3 -c 'import sys; sys.get_int_max_str_digits()'"]) {
        return;
    }
    let source = format!("print(len(str({})))", "7".repeat(5000));
    let w = with_solution("a.py", &source);
    prints(&w, "--judge atcoder", "5000");
    w.json("--judge baekjoon").exits(1).gives("CE");
}

#[test]
fn kattis_runs_solutions_on_pypy_but_not_the_generator() {
    need!("pypy3", "python3");
    let name = "import sys\nprint(sys.implementation.name)";
    let w = with_solution("a.py", name);
    prints(&w, "--judge kattis", "pypy");
    w.write("cases/gen.py", name);
    assert_eq!(w.run("gen --judge kattis").exits(0).stdout, "cpython\n");
}

#[test]
fn cpython_stands_in_for_a_missing_pypy_with_one_warning() {
    need!("python3");
    let mut w = with_solution("a.py", PYTHON_SUM);
    w.write("solutions/b.py", PYTHON_SUM);
    let real = w.shell("python3 -c 'import sys; print(sys.executable)'");
    std::fs::create_dir(w.beside("bin")).unwrap();
    symlink(real.stdout.trim(), w.beside("bin/python3")).unwrap();
    w.set("PATH", w.beside("bin"));
    let said = w.json("--judge kattis").exits(0).gives("AC AC");
    assert_eq!(said.stdout.matches("`pypy3` was not found").count(), 1);
}

#[test]
fn an_older_standard_stands_in_for_an_unknown_one_with_one_warning() {
    need!("g++");
    let mut w = with_solution("a.cpp", MACROS).with_own_cache();
    w.write("solutions/b.cpp", MACROS);
    w.write("cases/sample.out", "20 strict ONLINE_JUDGE");
    let old_compiler = format!(
        r#"for word; do case $word in *++2b|-lstdc++exp) echo "error: unrecognized $word"; exit 1;; esac; done
        exec '{}' "$@""#,
        which("g++").display()
    );
    w.script(w.beside("bin/g++"), &old_compiler);
    w.put_on_path(&w.beside("bin"));
    for _cold_and_cached in 0..2 {
        let said = w.json("--judge codeforces").exits(0).gives("AC AC");
        assert_eq!(said.problem()["warnings"].as_array().unwrap().len(), 1);
        said.says("-std=c++2a stands in");
    }
}

#[test]
fn a_library_that_only_the_judge_has_is_not_the_solutions_fault() {
    need!("g++");
    let mut w = with_solution("a.cpp", &format!("#include <atcoder/dsu>\n{C_SUM}"));
    // A header that cannot be used hides any copy that is installed.
    for header in ["all", "dsu"] {
        w.write(
            w.beside(&format!("lib/atcoder/{header}")),
            "#include <atcoder/absent>",
        );
    }
    w.set("CPLUS_INCLUDE_PATH", w.beside("lib"));
    w.json("--judge atcoder")
        .exits(2)
        .gives("SKIP")
        .says("ac-library");
    w.json("--judge baekjoon").exits(1).gives("CE");
    w.write(w.beside("lib/atcoder/all"), "");
    w.json("--judge atcoder").exits(1).gives("CE");
    w.write(w.beside("lib/atcoder/dsu"), "");
    w.json("--judge atcoder").exits(0).gives("AC");
}

#[test]
#[cfg(target_os = "linux")]
fn codeforces_has_a_stack_smaller_than_its_memory() {
    if !have(&["command -v gcc", "test $(ulimit -Hs) = unlimited"]) {
        return;
    }
    let source = r#"#include <stdio.h>
        #include <sys/resource.h>
        int main(void) { struct rlimit s; getrlimit(RLIMIT_STACK, &s); printf("%d", (int)(s.rlim_cur >> 20)); }"#;
    let w = with_solution("a.c", source);
    prints(&w, "--judge codeforces --memory-limit 512M", "256");
    prints(&w, "--judge kattis --memory-limit 512M", "512");
}

/// Python and C that each use 0.3 s of CPU time, under a limit of 0.1 s.
fn slow_pair() -> Workspace {
    let spin = "import time\nwhile time.process_time() < 0.3: pass\n";
    let w = with_solution("a.py", &format!("{spin}{PYTHON_SUM}"));
    let slow = C_SUM.replace("int a,", "while (clock() < 0.3 * CLOCKS_PER_SEC) {} int a,");
    w.write("solutions/b.c", format!("#include <time.h>\n{slow}"));
    w.write("cases/problem.toml", "time_limit = 0.1\nmemory_limit = 128");
    w
}

#[test]
fn the_time_allowance_is_for_python_and_not_for_c() {
    need!("python3", "gcc");
    let w = slow_pair();
    w.json("").exits(1).gives("TLE TLE");
    let said = w.json("--judge baekjoon").exits(1).gives("AC TLE");
    let solutions = said.problem()["solutions"].take();
    assert_eq!(solutions[0]["time_limit_ms"], 2300.0);
    assert_eq!(solutions[0]["memory_limit_kb"], 288 << 10);
    assert_eq!(solutions[1]["time_limit_ms"], 100.0);
    w.json("--judge usaco -s a.py")
        .gives("TLE")
        .says("the limit is 0.2s");

    let said = w
        .run("--judge baekjoon")
        .says("baekjoon allows 2.3s and 288 MB for a.py\n");
    assert!(said.after("rerun: ").contains("--judge baekjoon"));
}

#[test]
fn the_memory_allowance_is_for_python_and_not_for_c() {
    need!("python3", "gcc");
    let w = with_solution("a.py", &format!("held = b'x' * (80 << 20)\n{PYTHON_SUM}"));
    let fill = "static volatile char held[80 << 20]; for (int i = 0; i < 80 << 20; i += 4096) held[i] = 1; int a,";
    w.write("solutions/b.c", C_SUM.replace("int a,", fill));
    w.json("--memory-limit 64M").exits(1).gives("MLE MLE");
    w.json("--memory-limit 64M --judge baekjoon")
        .exits(1)
        .gives("AC MLE");
}

#[test]
fn stress_shrink_and_gen_hold_each_solution_to_its_own_limits() {
    need!("python3", "gcc");
    let w = slow_pair();
    w.write("cases/input.spec", "int(1, 1) int(2, 2)");
    for command in ["stress --count 1", "shrink . cases/sample.in"] {
        let said = w
            .json(&format!("{command} --no-save --judge baekjoon"))
            .exits(1);
        assert_eq!(said.failure()["solutions"], serde_json::json!(["b.c"]));
    }
    w.write("solutions/b.c", C_SUM);
    let said = w.run("gen --count 1 --out made --judge baekjoon").exits(0);
    said.says("baekjoon allows 2.3s").says("1 answer");
}
