//! Solutions of several files, and the folders that headers come from.

use crate::support::{C_SUM, Workspace, need, texts};

const SPEC: &str = "a: int(1, 1000)  b: int(1, 1000)\n";
const C_MAIN: &str = r#"#include <stdio.h>
int add(int a, int b);
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }
"#;
const C_ADD: &str = "int add(int a, int b) { return a + b; }\n";
const PY_SUM: &str = "print(sum(map(int, input().split())))\n";
const PY_MAIN: &str = "from parts.add import add\nprint(add(*map(int, input().split())))\n";
const PY_ADD: &str = "def add(a, b):\n    return a + b\n";
const RUST_MAIN: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("{}", adder::add(n[0], n[1]));
}
"#;
const RUST_ADD: &str = "pub fn add(a: i64, b: i64) -> i64 { a + b }\n";

fn with(files: &[(&str, &str)]) -> Workspace {
    let w = Workspace::sum();
    for (name, text) in files {
        w.write(format!("solutions/{name}"), text);
    }
    w
}

#[track_caller]
fn passes_as(w: &Workspace, arguments: &str, names: &[&str]) {
    assert_eq!(w.json(arguments).exits(0).column("solution"), names);
}

#[test]
fn a_c_folder_compiles_each_source_once_and_sees_edits() {
    need!("cc", "c++");
    let including = format!("#include \"add.cpp\"\n{C_MAIN}");
    let w = with(&[
        ("c/main.c", C_MAIN),
        ("c/parts/add.c", C_ADD),
        ("included/add.cpp", C_ADD),
        ("included/main.cpp", &including),
        ("named/add.cpp", C_ADD),
        ("named/sum.cpp", C_MAIN),
    ]);
    passes_as(&w, "", &["c", "included", "named"]);
    w.write("solutions/c/parts/add.c", C_ADD.replace('+', "*"));
    w.json("-s c").exits(1).gives("WA");
    w.write("solutions/c/parts/add.c", "int add(");
    w.json("-s c").gives("CE").says("solutions/c/parts/add.c");
}

#[test]
fn scripts_start_at_their_entry_point() {
    need!("python3", "node");
    let node = "const n = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\n\
                console.log(require('./add')(n[0], n[1]));\n";
    let w = with(&[
        ("a/__main__.py", PY_MAIN),
        ("a/parts/add.py", PY_ADD),
        ("b/main.py", PY_MAIN),
        ("b/parts/__init__.py", ""),
        ("b/parts/add.py", PY_ADD),
        ("node/add.js", "module.exports = (a, b) => a + b;\n"),
        ("node/main.js", node),
        ("wrong_answer/off/main.py", "print(0)\n"),
    ]);
    let said = w.json("").exits(0).gives("AC AC AC WA");
    assert_eq!(
        said.column("solution"),
        ["a", "b", "node", "wrong_answer/off"]
    );
}

#[test]
fn a_java_folder_starts_at_its_main_class() {
    need!("javac");
    let main = "package app; public class Sum { public static void main(String[] x) { \
                java.util.Scanner s = new java.util.Scanner(System.in); \
                System.out.println(util.Add.of(s.nextInt(), s.nextInt())); } }";
    let add =
        "package util; public class Add { public static int of(int a, int b) { return a + b; } }";
    let w = with(&[("j/app/Sum.java", main), ("j/util/Add.java", add)]);
    passes_as(&w, "", &["j"]);
}

#[test]
#[ignore = "kotlinc is slow, and CI does not install it"]
fn a_kotlin_folder_starts_at_its_main_function() {
    need!("kotlinc");
    let main = "fun main() { val (a, b) = readLine()!!.split(' ').map { it.toInt() }; println(add(a, b)) }";
    let w = with(&[
        ("k/sum.kt", main),
        ("k/add.kt", "fun add(a: Int, b: Int) = a + b"),
    ]);
    passes_as(&w, "", &["k"]);
}

#[test]
fn a_go_folder_may_be_a_module() {
    need!("go");
    let main = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }\n";
    let w = with(&[
        ("g/go.mod", "module sum\n"),
        ("g/main.go", main),
        (
            "g/add.go",
            "package main\nimport \"sum/op\"\nvar add = op.Add\n",
        ),
        (
            "g/op/op.go",
            "package op\nfunc Add(a, b int) int { return a + b }\n",
        ),
    ]);
    passes_as(&w, "--strict", &["g"]);
}

#[test]
fn a_rust_folder_needs_no_cargo() {
    need!("rustc");
    let main = format!("mod adder;\n{RUST_MAIN}");
    let w = with(&[("r/main.rs", &main), ("r/adder.rs", RUST_ADD)]);
    passes_as(&w, "", &["r"]);
}

#[test]
fn a_folder_of_independent_solutions_loses_none() {
    need!("cc", "python3");
    let w = with(&[
        ("alice/brute.c", C_SUM),
        ("alice/main.c", C_SUM),
        ("bob/brute.py", PY_SUM),
        ("bob/main.py", PY_SUM),
        ("carol/brute.py", PY_SUM),
        ("carol/main.c", C_SUM),
        ("dave/only.py", PY_SUM),
        ("erin/__main__.py", PY_SUM),
        ("erin/accepted/other.py", PY_SUM),
    ]);
    let all = "alice/brute.c alice/main.c bob/brute.py bob/main.py carol/brute.py carol/main.c \
               dave/only.py erin/__main__.py erin/accepted/other.py";
    passes_as(&w, "", &Vec::from_iter(all.split(' ')));
    let w = with(&[
        ("accepted/main.py", PY_SUM),
        ("f/main.py", PY_SUM),
        ("f/brute.rb", ""),
    ]);
    passes_as(&w, "", &["accepted/main.py", "f"]);
    w.run("").says("not run: solutions/f/brute.rb");
}

#[test]
fn a_folder_on_the_command_line_follows_the_same_rule() {
    need!("cc");
    let w = with(&[
        ("in/main.c", C_MAIN),
        ("in/add.c", C_ADD),
        ("other.c", C_SUM),
    ]);
    passes_as(&w, "run solutions/in", &["in"]);
    w.write("team/one/main.c", C_MAIN);
    w.write("team/one/add.c", C_ADD);
    w.write("team/main.c", C_SUM);
    passes_as(&w, "run team/one", &["one"]);
    passes_as(&w, "run team", &["main.c", "one"]);
}

fn manifest(name: &str, more: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{more}\n")
}

fn with_cargo_project() -> Workspace {
    let own = manifest("my-sum", "[dependencies]\nadder = { path = '../adder' }");
    with(&[
        ("adder/Cargo.toml", &manifest("adder", "")),
        ("adder/src/lib.rs", RUST_ADD),
        ("crate/Cargo.toml", &own),
        ("crate/src/main.rs", RUST_MAIN),
    ])
}

#[test]
fn a_cargo_project_is_built_apart_and_keeps_its_dependencies() {
    need!("cargo");
    let w = with_cargo_project();
    let log = w.beside("builds.log");
    let counter = format!(
        "fn main() {{ let old = std::fs::read_to_string({log:?}).unwrap_or_default(); \
         std::fs::write({log:?}, old + \"x\").unwrap(); }}"
    );
    w.write("solutions/adder/build.rs", counter);
    passes_as(&w, "--strict", &["crate"]);
    assert_eq!(w.list("solutions/crate"), ["Cargo.toml", "src"]);
    assert_eq!(w.list("solutions/adder"), ["Cargo.toml", "build.rs", "src"]);

    w.write(
        "solutions/crate/src/main.rs",
        RUST_MAIN.replace("n[1]", "n[0]"),
    );
    w.json("").exits(1).gives("WA");
    assert_eq!(w.read(&log), "x", "the dependency was built again");
    w.write(
        "solutions/adder/src/lib.rs",
        RUST_ADD.replace("a + b", "a + b + 1"),
    );
    w.json("").exits(0).gives("AC");
    w.write("solutions/crate/src/main.rs", "fn main() { nothing() }");
    w.json("")
        .exits(1)
        .gives("CE")
        .says("solutions/crate/src/main.rs");
}

#[test]
fn a_cargo_workspace_member_is_stressed_in_a_worker() {
    need!("cargo", "cc");
    let w = with_cargo_project();
    let root = "[workspace]\nmembers = ['solutions/*', 'absent']\nresolver = '2'\n\
                [workspace.dependencies]\nadder = { path = 'solutions/adder' }";
    w.write("Cargo.toml", root);
    let own = manifest("my-sum", "[dependencies]\nadder.workspace = true");
    w.write("solutions/crate/Cargo.toml", own);
    w.write("solutions/crate/src/bin/tool.rs", "fn main() {}");
    w.write("solutions/plain.c", C_SUM);
    w.write("cases/input.spec", SPEC);
    let said = w.json("stress --count 50").exits(0).says("not by tool");
    let solutions = &said.problem()["solutions"];
    assert_eq!(texts(solutions, "name")[0], "crate");
    assert_ne!(texts(solutions, "mode")[0], "fresh");
    assert!(!w.path("Cargo.lock").exists() && !w.path("target").exists());
}

#[test]
fn what_cargo_cannot_get_or_choose_is_an_error() {
    need!("cargo");
    let mut w = with_cargo_project();
    w.set("CARGO_NET_OFFLINE", "true");
    w.write("solutions/crate/Cargo.lock", "not a lock file");
    w.run("").exits(2).says("solutions/crate/Cargo.lock");
    std::fs::remove_file(w.path("solutions/crate/Cargo.lock")).unwrap();
    passes_as(&w, "", &["crate"]);
    let own = manifest("my-sum", "[dependencies]\nno-crate-has-this-name = '1'");
    w.write("solutions/crate/Cargo.toml", own);
    w.run("")
        .exits(2)
        .says("cargo cannot build solutions/crate")
        .says("no-crate-has-this-name");
    for name in ["a", "b"] {
        w.write(format!("solutions/adder/src/bin/{name}.rs"), "fn main() {}");
    }
    w.run("-s adder").exits(2).says("default-run");
}

#[test]
fn settings_cannot_have_a_cargo_project_built() {
    let w = with(&[("a.py", PY_SUM)]);
    w.write("cases/maker/Cargo.toml", manifest("maker", ""));
    w.write("cases/problem.toml", "generator = 'maker'");
    w.run("stress").exits(2).says("outside the sandbox");
}

#[test]
fn headers_in_include_folders_are_never_stale() {
    need!("cc");
    let add = "#include <op.h>\nint add(int a, int b) { return a OP b; }\n";
    let single = format!("{add}{C_MAIN}");
    let w = with(&[
        ("many/add.c", add),
        ("many/main.c", C_MAIN),
        ("many/z.c", "int unused;\n"),
        ("single.c", &single),
    ]);
    w.write("lib/op.h", "#define OP +\n");
    w.json("").gives("CE CE");
    w.write("crosscheck.toml", "include = ['lib']");
    w.json("").gives("AC AC");
    w.write("lib/op.h", "#define OP *\n");
    w.json("").gives("WA WA");
    w.write("cases/problem.toml", "include = ['../first']");
    w.run("")
        .exits(2)
        .says("problem.toml")
        .says("is not a folder");
    w.write("first/other.h", "");
    w.json("").gives("WA WA");
    w.write("first/op.h", "#define OP +\n");
    w.json("").gives("AC AC");
}

#[test]
fn a_missing_testlib_says_where_to_put_it() {
    need!("cc");
    let w = with(&[("a.c", &format!("#include \"testlib.h\"\n{C_SUM}"))]);
    w.json("").gives("CE").says("put it beside solutions/a.c");
    w.write("solutions/testlib.h", "");
    w.json("").exits(0).gives("AC");
}
