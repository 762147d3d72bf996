//! Hints at the line that failed, and `--sanitize`.

use serde_json::Value;

use crate::support::{C_SUM, SUM, Said, Workspace, have, need};

const CARELESS: &str = include_str!("programs/careless.cpp");
const BIG: &str = "2000000000 2000000000\n";
const OVERFLOW: &str = "signed overflow: 2000000000 + 2000000000 does not fit in int";
const RUST_SUM: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!(\"{}\", numbers[..2].iter().sum::<i32>());
}
";

fn explaining() -> Workspace {
    let mut w = Workspace::empty();
    w.set("CROSSCHECK_NO_EXPLAIN", "");
    w
}

/// A workspace whose one case overflows an `int`.
fn overflowing() -> Workspace {
    let w = explaining();
    w.case("cases/big", BIG, "4000000000\n");
    w
}

fn has_sanitizers(compiler: &str) -> bool {
    have(&[&format!(
        "echo 'int main(){{}}' | {compiler} -fsanitize=address,undefined -xc - -o /dev/null"
    )])
}

fn hint(said: &Said, result: usize) -> Value {
    said.problem()["results"][result]["evidence"]["explanation"].take()
}

#[track_caller]
fn assert_hint(hint: &Value, file: &str, line: usize, cause: &str) {
    assert_eq!(
        (&hint["file"], &hint["line"]),
        (&file.into(), &line.into()),
        "{hint}"
    );
    assert!(hint["cause"].as_str().unwrap().contains(cause), "{hint}");
}

fn line_of(mark: &str) -> usize {
    let is_marked = |line: &str| line.ends_with(&format!("// {mark}"));
    CARELESS.lines().position(is_marked).unwrap() + 1
}

fn finds_each_bug(compiler: &str) {
    if !has_sanitizers(compiler) {
        return;
    }
    let w = explaining();
    let command = format!("[language.cpp]\ncompile = '{compiler} -O2 {{source}} -o {{binary}}'");
    w.write("crosscheck.toml", command);
    w.write("solutions/my sum.cpp", CARELESS);
    for (input, mark, cause) in [
        ("-1 5", "index", "container"),
        ("-2 2000000000", "overflow", OVERFLOW),
        ("-3 0", "recursion", "stack overflow: recursion too deep"),
        ("-4 7", "exception", "uncaught exception std::out_of_range"),
        ("-5 0", "empty", "empty"),
        ("-6 1", "assert", "failed assert: x < 0"),
        ("-7 0", "zero", "division by zero"),
        ("-8 10", "global", "read past the end of `table`"),
    ] {
        w.case("cases/bad", input, "never\n");
        let hint = hint(&w.json("--memory-limit 32M").exits(1), 0);
        let cause = match (mark, cfg!(target_os = "linux")) {
            ("index", true) => "index 5 is past the end of a vector of 5",
            ("index", false) => "",
            _ => cause,
        };
        assert_hint(&hint, "solutions/my sum.cpp", line_of(mark), cause);
        assert!(hint["source"].as_str().unwrap().ends_with(mark), "{hint}");
        if mark == "index" {
            assert_eq!(hint["callers"][0]["line"], line_of("caller"));
        }
    }
    // A leak is no fault, and a wrong answer with no fault behind it gets no hint.
    w.case("cases/bad", "-9 100", "never\n");
    w.run("").exits(1).omits("hint");
}

#[test]
fn gcc_finds_each_bug() {
    finds_each_bug("g++");
}

#[test]
fn clang_finds_each_bug() {
    finds_each_bug("clang++");
}

#[test]
fn the_hint_follows_the_failure_and_can_be_turned_off() {
    if !has_sanitizers("gcc") {
        return;
    }
    let mut w = overflowing();
    w.write("solutions/sum.c", C_SUM.replace("); }", "); } // \x1b[2J"));
    let said = w.run("").exits(1).says(OVERFLOW).omits("\x1b");
    let order = [
        "rerun: ",
        "hint for sum.c's WA on big",
        "solutions/sum.c:2: ",
        "2 | int main",
        "failed: ",
    ];
    let places = order.map(|text| said.stdout.find(text).expect(text));
    assert!(places.is_sorted(), "{}", said.stdout);

    w.run("--no-explain").exits(1).omits("hint");
    w.set("CROSSCHECK_NO_EXPLAIN", "1");
    w.run("").exits(1).omits("hint");
}

#[test]
fn an_expected_failure_is_explained_only_when_it_is_shown() {
    if !has_sanitizers("gcc") {
        return;
    }
    let w = overflowing();
    w.script("solutions/right.sh", SUM);
    w.write("solutions/wrong_answer/sum.c", C_SUM);
    assert_eq!(hint(&w.json("").exits(0), 1), Value::Null);
    w.run("-v").exits(0).says(OVERFLOW);
    w.json("--sanitize").exits(0).gives("AC WA");
}

#[test]
fn a_compiler_without_sanitizers_gives_no_hint_and_no_error() {
    need!("gcc");
    let mut w = overflowing();
    let gcc = crate::support::which("gcc");
    let refusal = "case \"$*\" in *-fsanitize*) echo 'error: no libasan'; exit 1;; esac";
    w.script(
        w.beside("bin/gcc"),
        &format!("{refusal}\nexec {} \"$@\"", gcc.display()),
    );
    w.put_on_path(&w.beside("bin"));
    w.write("solutions/sum.c", C_SUM);
    w.run("").exits(1).omits("hint").omits("libasan");
    let said = w.json("--sanitize").exits(2).gives("SKIP");
    said.says("no libasan").says("leave out --sanitize");
}

#[test]
fn folders_named_files_and_interactors_are_explained() {
    if !has_sanitizers("gcc") {
        return;
    }
    let w = overflowing();
    let main = "#include <stdio.h>\nint add(int, int);\nint main(void) { int a, b;
        freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout);
        scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    w.write("solutions/parts/main.c", main);
    w.write(
        "solutions/parts/add.c",
        "int add(int a, int b) {\n  return a + b;\n}\n",
    );
    let found = hint(&w.json("").exits(1).gives("WA"), 0);
    assert_hint(&found, "solutions/parts/add.c", 2, OVERFLOW);
    assert_eq!(found["callers"][0]["file"], "solutions/parts/main.c");

    let w = explaining();
    w.write("cases/talk.in", "nothing for the solution\n");
    w.write("cases/problem.toml", "interactor = 'ask.sh'");
    w.script(
        "cases/ask.sh",
        &format!("printf '{BIG}'; read sum; [ $sum = 4000000000 ]"),
    );
    w.write("solutions/sum.c", C_SUM);
    let found = hint(&w.json("").exits(1).gives("WA"), 0);
    assert_hint(&found, "solutions/sum.c", 2, OVERFLOW);
}

#[test]
fn rust_is_explained_from_its_panic_or_with_overflow_checks() {
    need!("rustc", "cargo");
    let w = overflowing();
    w.case("cases/short", "1\n", "1\n");
    w.write("solutions/project/src/main.rs", RUST_SUM);
    w.write(
        "solutions/project/Cargo.toml",
        "[package]\nname = 'sum'\nedition = '2021'",
    );
    w.write("solutions/sum.rs", RUST_SUM);
    let said = w.json("").exits(1).gives("WA WA RE RE");
    for (at, file) in ["solutions/project/src/main.rs", "solutions/sum.rs"]
        .into_iter()
        .enumerate()
    {
        let (overflow, panic) = (hint(&said, at), hint(&said, at + 2));
        assert_hint(&overflow, file, 4, "overflow: the sum");
        assert_hint(&panic, file, 4, "out of range");
        assert_eq!(
            [&overflow["found_by"], &panic["found_by"]],
            ["checked-build", "trace"]
        );
    }
}

#[test]
fn traces_are_read_with_no_rerun() {
    need!("python3", "node", "javac");
    let w = Workspace::sum();
    w.write("solutions/a.py", "import json\n\njson.loads('')\n");
    w.write("solutions/b.js", "const a = {};\nconsole.log(a.b.c);\n");
    let java = "class Sum { public static void main(String[] a) {\nInteger.parseInt(\"x\"); } }";
    w.write("solutions/c.java", java);
    let said = w.json("").exits(1).gives("RE RE RE");
    assert_hint(&hint(&said, 0), "solutions/a.py", 3, "JSONDecodeError");
    assert_hint(&hint(&said, 1), "solutions/b.js", 2, "TypeError");
    assert_hint(
        &hint(&said, 2),
        "solutions/c.java",
        2,
        "NumberFormatException",
    );
}

#[test]
fn stress_and_shrink_explain_the_shrunk_input() {
    if !has_sanitizers("gcc") {
        return;
    }
    let w = explaining();
    w.write("cases/input.spec", "int(0, 2e9) int(0, 2e9)");
    w.write("big.in", BIG);
    w.script("solutions/right.sh", SUM);
    w.write("solutions/sum.c", C_SUM);
    for (command, verdict) in [
        ("stress --seed 1", "DIFFER"),
        ("shrink big.in", "DIFFER"),
        ("stress --seed 1 --sanitize", "RE"),
    ] {
        let flags = "--reference right.sh --no-save --shrink-time 500ms";
        let said = w.json(&format!("{command} {flags}")).exits(1);
        let failure = said.failure();
        assert_eq!(failure["verdict"], verdict);
        let sum = Vec::from_iter(failure["input"].as_str().unwrap().split_whitespace()).join(" + ");
        let found = &failure["faults"][0]["evidence"]["explanation"];
        assert_hint(found, "solutions/sum.c", 2, &sum);
        let rerun = failure["rerun"].as_str().unwrap();
        assert_eq!(rerun.contains("--sanitize"), verdict == "RE", "{rerun}");
    }
}

#[test]
fn sanitize_fails_a_fault_that_happens_to_give_the_right_answer() {
    if !has_sanitizers("gcc") {
        return;
    }
    let w = Workspace::empty();
    w.case("cases/wraps", BIG, "-294967296\n");
    w.write("solutions/sum.c", C_SUM);
    w.run("").exits(0);
    let said = w.run("--sanitize").exits(1).says("sum.c RE").says(OVERFLOW);
    let said = said.says("not the judge's").omits("#0");
    w.shell(&said.after("rerun: ")).exits(1).says(OVERFLOW);
}

#[test]
fn sanitize_leaves_time_and_memory_to_the_ordinary_build() {
    if !has_sanitizers("gcc") {
        return;
    }
    let w = Workspace::empty();
    // Only its checked build dawdles on 1 and swells on 2. On 3, both dawdle.
    let source = "#include <stdio.h>\n#include <string.h>\nchar room[64 << 20];
        #ifdef __OPTIMIZE__\n#define CHECKED 0\n#else\n#define CHECKED 1\n#endif
        int main(void) { int n; scanf(\"%d\", &n);
            if (n == 2 && CHECKED) memset(room, 1, sizeof room);
            for (volatile long i = 0; (n == 3 || (n == 1 && CHECKED)) && i < 1e11; i++) {}
            printf(\"%d\\n\", n); }";
    w.write("solutions/heavy.c", source);
    for n in ["1", "2", "3"] {
        w.case(&format!("cases/{n}"), n, n);
    }
    let said = w.json("--sanitize --time-limit 100ms --memory-limit 32M");
    said.exits(1)
        .gives("AC AC TLE")
        .says("did not finish 1 run");
}

#[test]
fn a_finding_is_not_taken_for_an_illegal_input() {
    need!("cc");
    let w = Workspace::empty();
    w.case("cases/sample", "500\n", "1\n");
    let overflow = "volatile int x = 2147483647; x += n % 7 == 3;";
    let main = format!(r#"int main(void) {{ int n; scanf("%d", &n); {overflow} puts("1"); }}"#);
    w.write("solutions/r.c", format!("#include <stdio.h>\n{main}"));
    w.script("solutions/p.sh", "echo 1");
    let said = w.json("stress --reference r.c --seed 1 --count 60 --sanitize --shrink-time 1ms");
    assert_eq!(said.exits(1).failure()["verdict"], "RE");
}

#[test]
fn sanitize_sees_a_panic_that_is_lost_in_a_thread() {
    need!("rustc");
    let w = Workspace::sum();
    let source = "fn main() {\n    let _ = std::thread::spawn(|| {\n        println!(\"3\");\n        \
        std::hint::black_box(std::hint::black_box(i32::MAX) + 1);\n    }).join();\n}\n";
    w.write("solutions/a.rs", source);
    w.script("solutions/b.sh", "echo 3");
    w.json("").exits(0).gives("AC AC");
    (w.run("--sanitize").exits(1).says("a.rs RE")).says("solutions/a.rs:4");
    (w.run("--sanitize -s b").exits(0)).says("--sanitize checks no chosen solution");
}
