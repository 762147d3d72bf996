//! The build cache: never stale, never needlessly missed, bounded, and emptied by `clean`.

use crate::support::{C_SUM, SUM, Said, Workspace, have, need, which};

/// A workspace with its own cache, where every start of the C compiler is logged.
fn with_logged_compiler() -> Workspace {
    let mut w = Workspace::sum().with_own_cache();
    install_compiler(&w, "");
    w.put_on_path(&w.beside("bin"));
    w
}

fn install_compiler(w: &Workspace, flags: &str) {
    let (log, real) = (w.beside("log"), which("cc"));
    let (log, real) = (log.display(), real.display());
    let body = format!("echo \"$*\" >> '{log}'; exec '{real}' {flags} \"$@\"");
    w.script("../bin/gcc", &body);
}

/// How many starts were logged since the last call.
fn starts(w: &Workspace) -> usize {
    let log = std::fs::read_to_string(w.beside("log")).unwrap_or_default();
    w.write("../log", "");
    log.lines().count()
}

fn cached_bytes(w: &Workspace) -> u64 {
    let entries = walkdir::WalkDir::new(w.beside("cache")).into_iter();
    let sizes = entries.map(|entry| entry.unwrap().metadata().unwrap());
    sizes.filter(|m| m.is_file()).map(|m| m.len()).sum()
}

const PRINTS_ANSWER: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", ANSWER); }\n";

#[test]
fn an_unchanged_run_starts_no_compiler_and_nor_does_a_revert() {
    need!("cc");
    let w = with_logged_compiler();
    w.write("solutions/a.c", C_SUM);
    w.json("").gives("AC");
    assert!(starts(&w) > 0);
    w.json("--time-limit 3s").gives("AC");
    assert_eq!(starts(&w), 0);
    w.write("solutions/a.c", C_SUM.replace('+', "*"));
    w.json("").gives("WA");
    assert!(starts(&w) > 0);
    w.write("solutions/a.c", C_SUM);
    w.json("").gives("AC");
    assert_eq!(starts(&w), 0);
}

#[test]
fn an_edited_header_is_never_stale() {
    need!("cc");
    // Beside the source, far from it, and found only through the compiler's search path.
    for (include, header) in [
        ("\"outer.h\"", "solutions/answer.h"),
        ("\"../library/answer.h\"", "library/answer.h"),
        ("<answer.h>", "../include/answer.h"),
    ] {
        let mut w = with_logged_compiler();
        w.set("CPATH", w.beside("include"));
        w.write("solutions/outer.h", "#include \"answer.h\"\n");
        w.write(
            "solutions/a.c",
            format!("#include {include}\n{PRINTS_ANSWER}"),
        );
        for (answer, verdict, builds) in [(3, "AC", true), (4, "WA", true), (3, "AC", false)] {
            w.write(header, format!("#define ANSWER {answer}\n"));
            w.json("").gives(verdict);
            assert_eq!(starts(&w) > 0, builds, "{include}");
        }
    }
}

/// The workspace gives AC, `change` makes that WA, and a run with no change starts no compiler.
#[track_caller]
fn assert_follows(w: &Workspace, change: &str) {
    for (line, verdict) in [(":", "AC"), (change, "WA")] {
        w.shell(line).exits(0);
        w.json("--time-limit 20s").gives(verdict);
        let builds = w.list("../cache/builds");
        starts(w);
        w.json("--time-limit 20s").gives(verdict);
        assert_eq!((starts(w), w.list("../cache/builds")), (0, builds));
    }
}

fn compile_with(w: &Workspace, language: &str, command: &str) {
    let settings = format!("[language.{language}]\ncompile = {command:?}");
    w.write("crosscheck.toml", settings);
}

#[test]
fn an_edited_file_of_flags_is_never_stale() {
    need!("cc");
    let w = with_logged_compiler();
    w.write("solutions/a.c", PRINTS_ANSWER);
    w.write("flags", "@inner -O1\n");
    for command in [
        "gcc @flags {source} -o {binary}",
        "sh -c 'gcc @flags {source} -o {binary}'",
    ] {
        w.write("inner", "-DANSWER=3");
        compile_with(&w, "c", command);
        assert_follows(&w, "echo -DANSWER=4 > inner");
    }
    w.write("inner", "@flags");
    w.json("").gives("CE");
}

#[test]
fn a_new_header_that_is_found_first_is_never_stale() {
    need!("cc");
    let mut w = with_logged_compiler();
    w.write("../late/lib/answer.h", "#define ANSWER 3\n");
    w.write("../late/wrap/outer.h", "#include \"lib/answer.h\"\n");
    let optional = "#if __has_include(<four.h>)\n#undef ANSWER\n#define ANSWER 4\n#endif";
    w.write(
        "solutions/a.c",
        format!("#include <wrap/outer.h>\n{optional}\n{PRINTS_ANSWER}"),
    );
    let add = |folder: &str| {
        format!("mkdir -p {folder}/lib; echo '#define ANSWER 4' > {folder}/lib/answer.h")
    };
    w.set(
        "CPATH",
        std::env::join_paths(["early", "late"].map(|it| w.beside(it))).unwrap(),
    );
    assert_follows(&w, &add("../early"));
    w.shell("rm -r ../early/lib");
    assert_follows(&w, &add("../late/wrap"));
    w.shell("rm -r ../late/wrap/lib");
    assert_follows(&w, "touch ../early/four.h");
    w.shell("rm ../early/four.h");
    w.write("flags", format!("-I {:?}", w.beside("own")));
    compile_with(&w, "c", "gcc @flags {source} -o {binary}");
    assert_follows(&w, &add("../own"));
}

#[test]
fn a_library_that_is_built_again_is_never_stale() {
    need!("cc", "ar");
    let w = with_logged_compiler();
    w.write(
        "solutions/a.c",
        format!("extern int ANSWER;\n{PRINTS_ANSWER}"),
    );
    let make = |answer: u8| {
        format!(
            "cd ..; mkdir -p lib; echo 'int ANSWER = {answer};' | cc -xc -c - -o n.o && ar rc lib/libn.a n.o"
        )
    };
    w.shell(&make(3)).exits(0);
    let folder = w.beside("lib");
    compile_with(
        &w,
        "c",
        &format!(
            "gcc {{source}} -o {{binary}} -Wl,-L,{} -ln",
            folder.display()
        ),
    );
    assert_follows(&w, &make(4));
}

#[test]
fn a_changed_class_on_the_class_path_is_never_stale() {
    need!("javac", "java");
    let w = Workspace::sum().with_own_cache();
    let main = "class A { public static void main(String[] a) { System.out.print(Far.N); } }";
    w.write("solutions/A.java", main);
    w.write("../Far.java", "class Far { static final int N = 3; }");
    w.shell("javac -d ../lib ../Far.java").exits(0);
    compile_with(&w, "java", "javac -cp absent:../lib -d {dir} {source}");
    assert_follows(
        &w,
        "echo 'class Far { static final int N = 4; }' > ../Far.java; javac -d ../lib ../Far.java",
    );
}

#[test]
fn a_variable_that_rust_reads_is_never_stale() {
    need!("rustc", "cargo");
    let mut w = Workspace::sum();
    let source = r#"fn main() { print!("{}", option_env!(concat!("ANS", "WER")).unwrap_or("3")) }"#;
    w.write("solutions/a.rs", source);
    w.write("solutions/b/src/main.rs", source);
    w.write(
        "solutions/b/Cargo.toml",
        "[package]\nname = 'b'\nversion = '0.1.0'\nedition = '2021'",
    );
    w.json("").gives("AC AC");
    w.set("ANSWER", "4");
    w.json("").gives("WA WA");
}

/// `module` holds a 3. It is no solution of its own, and an edit to it shows.
#[track_caller]
fn assert_follows_module(main: (&str, &str), module: (&str, &str)) {
    let w = Workspace::sum();
    w.write(format!("solutions/{}", main.0), main.1);
    for (digit, verdict) in [("3", "AC"), ("4", "WA"), ("3", "AC")] {
        w.write(
            format!("solutions/{}", module.0),
            module.1.replace('3', digit),
        );
        w.json("--time-limit 20s").gives(verdict);
    }
}

#[test]
fn an_edited_python_module_is_never_stale() {
    need!("python3");
    let main = "from library import answer\nprint(answer.N)";
    assert_follows_module(("a.py", main), ("library/answer.py", "N = 3"));
}

#[test]
fn an_edited_rust_module_is_never_stale() {
    need!("rustc");
    let main = "mod answer;\nfn main() { print!(\"{}\", answer::N) }";
    assert_follows_module(("a.rs", main), ("answer.rs", "pub const N: u8 = 3;"));
}

#[test]
fn an_edited_javascript_module_is_never_stale() {
    need!("node");
    let main = "console.log(require('./answer').n)";
    assert_follows_module(("a.js", main), ("answer.js", "exports.n = 3"));
}

#[test]
fn an_edited_java_class_is_never_stale() {
    need!("javac", "java");
    let main = "class A { public static void main(String[] a) { System.out.print(Answer.N); } }";
    let module = "class Answer { static final int N = 3; }";
    assert_follows_module(("A.java", main), ("Answer.java", module));
}

#[test]
fn other_flags_build_again() {
    need!("cc");
    let w = Workspace::sum();
    w.write("solutions/a.c", PRINTS_ANSWER);
    for (answer, verdict) in [(3, "AC"), (4, "WA")] {
        let command = format!("cc -DANSWER={answer} {{source}} -o {{binary}}");
        w.write(
            "crosscheck.toml",
            format!("[language.c]\ncompile = '{command}'"),
        );
        w.json("").gives(verdict);
    }
}

#[test]
fn another_compiler_builds_again() {
    need!("cc");
    let w = with_logged_compiler();
    w.write("solutions/a.c", PRINTS_ANSWER);
    for (flags, verdict) in [("-DANSWER=3", "AC"), ("-DANSWER=44", "WA")] {
        install_compiler(&w, flags);
        w.json("").gives(verdict);
    }
}

#[test]
fn the_precompiled_header_is_built_once_and_used() {
    if !have(&["g++ --version | grep -q 'Free Software'"]) {
        return;
    }
    let mut w = Workspace::sum().with_own_cache();
    let (log, real) = (w.beside("log"), which("g++"));
    let body = format!("exec '{}' \"$@\" 2>> '{}'", real.display(), log.display());
    w.script("../bin/g++", &body);
    w.put_on_path(&w.beside("bin"));
    // `-H` lists the headers that were read, with `!` before a precompiled one.
    let command = "g++ -H {source} -o {binary}";
    w.write(
        "crosscheck.toml",
        format!("[language.cpp]\ncompile = '{command}'"),
    );
    for (answer, verdict) in [(4, "WA"), (3, "AC")] {
        w.write("../log", "");
        let source = format!("#include <bits/stdc++.h>\nint main() {{ std::cout << {answer}; }}");
        w.write("solutions/a.cpp", source);
        w.json("").gives(verdict);
    }
    let headers = w.read("../log");
    assert!(
        headers.starts_with("! ") && !headers.contains("vector"),
        "{headers}"
    );
}

#[test]
fn a_shim_is_looked_through_once() {
    need!("python3");
    let mut w = Workspace::sum().with_own_cache();
    let real = w
        .shell("python3 -c 'import sys; print(sys.executable)'")
        .stdout;
    let log = w.beside("log");
    let body = format!("echo >> '{}'; exec '{}' \"$@\"", log.display(), real.trim());
    w.script("../shims/python3", &body);
    w.put_on_path(&w.beside("shims"));
    for case in 1..5 {
        w.case(&format!("cases/{case}"), "", "3\n");
    }
    w.write("solutions/a.py", "print(3)");
    w.run("").exits(0);
    assert!((1..5).contains(&starts(&w)), "it starts for every case");
    w.write("solutions/a.py", "print(1 + 2)");
    w.run("").exits(0);
    assert_eq!(starts(&w), 0);
    w.write(".python-version", "system\n");
    w.run("").exits(0);
    assert!(starts(&w) > 0, "a change of version goes unnoticed");
}

#[test]
fn runs_at_once_share_the_cache() {
    need!("cc");
    let w = Workspace::sum().with_own_cache();
    w.write("solutions/a.c", C_SUM);
    w.write("solutions/b.c", C_SUM.replace('+', "*"));
    let start = |_| w.crosscheck("--format json").spawn().unwrap();
    for run in [(); 4].map(start) {
        let said = Said::from(run.wait_with_output().unwrap());
        said.exits(1).gives("AC WA");
    }
}

#[test]
fn a_damaged_binary_is_built_again() {
    need!("cc");
    let w = Workspace::sum().with_own_cache();
    w.write("solutions/a.c", C_SUM);
    w.json("").gives("AC");
    let mut files = walkdir::WalkDir::new(w.beside("cache"))
        .into_iter()
        .flatten();
    let binary = files.find(|file| file.file_name() == "program").unwrap();
    w.write(binary.path(), "");
    w.json("").gives("AC");
}

#[test]
fn the_cache_stays_within_its_size() {
    let mut w = Workspace::sum().with_own_cache();
    w.set("CROSSCHECK_CACHE_SIZE", "1M");
    let padding = "#".repeat(300_000);
    for edit in 0..6 {
        w.script("solutions/a.sh", &format!("{SUM}\n{padding} {edit}"));
        w.run("").exits(0);
        assert!((300_000..=1 << 20).contains(&cached_bytes(&w)));
    }
    w.set("CROSSCHECK_CACHE_SIZE", "plenty");
    w.run("").exits(2).says("CROSSCHECK_CACHE_SIZE");
}

#[test]
fn clean_removes_builds_and_nothing_else() {
    need!("cc");
    let w = with_logged_compiler();
    w.run("clean").exits(0).says("0 builds");
    w.write("solutions/a.c", C_SUM);
    w.write("../cache/builds/mine.txt", "mine");
    w.run("").exits(0);
    starts(&w);
    w.run("clean").exits(0).says("removed");
    assert_eq!(cached_bytes(&w), "mine".len() as u64);
    w.json("").gives("AC");
    assert!(starts(&w) > 0);
}

#[test]
#[cfg(target_os = "linux")]
fn the_cache_lies_in_the_users_cache_folder_by_default() {
    let mut w = Workspace::sum();
    w.set("CROSSCHECK_CACHE", "");
    w.set("XDG_CACHE_HOME", w.beside("cache"));
    w.script("solutions/a.sh", SUM);
    w.run("").exits(0);
    assert_eq!(w.list("../cache"), ["crosscheck"]);
}

#[test]
fn a_cache_that_cannot_be_made_is_an_error_with_advice() {
    let w = Workspace::sum().with_own_cache();
    w.write("../cache", "a file");
    w.script("solutions/a.sh", SUM);
    w.run("").exits(2).says("CROSSCHECK_CACHE");
}

#[test]
fn the_first_build_does_not_wait_for_the_precompiled_header() {
    if !have(&["g++ --version | grep -q 'Free Software'"]) {
        return;
    }
    let mut w = Workspace::sum().with_own_cache();
    w.set("CROSSCHECK_NO_BACKGROUND", "0");
    // A stand-in for the library's header, and a compiler that precompiles only once it may.
    w.write("../include/bits/stdc++.h", "#include <stdio.h>\n");
    w.set("CPLUS_INCLUDE_PATH", w.beside("include"));
    let [log, may] = ["log", "may"].map(|name| w.beside(name).display().to_string());
    let wait = format!("for i in $(seq 600); do [ -e '{may}' ] && break; sleep 0.1; done");
    let compile = format!("exec '{}' -H \"$@\" 2>> '{log}'", which("g++").display());
    w.script(
        "../bin/g++",
        &format!("case \"$*\" in *c++-header*) {wait};; esac\n{compile}"),
    );
    w.put_on_path(&w.beside("bin"));
    let uses_it = |edit: usize| {
        let start = "/* a note */\n#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>";
        w.write("../log", "");
        w.write(
            "solutions/a.cpp",
            format!("{start}\nint main() {{ puts(\"3\"); }} // {edit}"),
        );
        w.json("").gives("AC");
        w.read("../log").lines().any(|line| line.starts_with("! "))
    };
    assert!(!uses_it(0));
    w.write("../may", "");
    assert!((1..100).any(uses_it));
}
