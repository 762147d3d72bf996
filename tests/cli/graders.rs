//! Graders, multi-pass problems, and the task layouts that are refused.

use crate::support::{C_SUM, Workspace, need};

const GRADER: &str = r#"#include <stdio.h>
#include "add.h"
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }"#;

fn in_c(operator: char) -> String {
    format!("#include \"add.h\"\nint add(int a, int b) {{ return a {operator} b; }}")
}

#[test]
fn a_grader_is_built_into_each_solution_of_its_language() {
    need!("cc", "python3");
    let w = Workspace::sum();
    w.write(
        "cases/problem.toml",
        "grader = ['grader.c', 'add.h', 'grader.py']",
    );
    w.write("cases/grader.c", GRADER);
    w.write("cases/add.h", "int add(int, int);");
    w.write(
        "cases/grader.py",
        "from solution import add\nprint(add(*map(int, input().split())))",
    );
    w.write("solutions/a.c", in_c('+'));
    w.write("solutions/b.py", "def add(a, b): return a + b");
    w.write("solutions/main.c", in_c('*'));
    w.json("run").exits(1).gives("AC AC WA");
    w.write("cases/input.spec", "int(1, 99) int(1, 99)");
    w.run("stress -s a.c -s b.py --count 200")
        .exits(0)
        .says("b.py (resident)");
    w.write(
        "cases/grader.c",
        GRADER
            .replace("add.h", "solution.c")
            .replace("(a, b)", "(a, -b)"),
    );
    w.json("run -s a.c").exits(1).gives("WA");
    w.run("run --set grader=none.c")
        .exits(2)
        .says("none.c is missing");
}

#[test]
fn a_java_grader_starts_the_program() {
    need!("javac");
    let w = Workspace::sum();
    let main = "public static void main(String[] a) { System.out.println(Sum.add(1, 2)); }";
    w.write("Grader.java", format!("public class Grader {{ {main} }}"));
    w.write(
        "solutions/mine.java",
        "public class Sum { static int add(int a, int b) { return a + b; } }",
    );
    w.json("run --set grader=Grader.java").exits(0).gives("AC");
}

#[test]
fn a_packages_include_folder_goes_with_each_submission() {
    need!("cc", "python3");
    let w = Workspace::empty();
    w.write("p/problem.yaml", "limits: {time_limit: 2}");
    w.write("p/data/secret/1.in", "1 2\n");
    w.write("p/data/secret/1.ans", "3\n");
    w.write("p/include/c/grader.c", GRADER);
    w.write("p/include/c/add.h", "int add(int, int);");
    w.write(
        "p/include/python3/__main__.py",
        "import adder\nprint(adder.add(1, 2))",
    );
    w.write("p/include/default/table.txt", "3\n");
    w.write("p/submissions/accepted/a.c", in_c('+'));
    w.write(
        "p/submissions/accepted/b/adder.py",
        "def add(a, b): return a + b",
    );
    w.script("p/submissions/accepted/c.sh", "cat table.txt");
    w.json("run p").exits(0).gives("AC AC AC");
    w.write("mine.c", C_SUM);
    w.json("run p mine.c -s mine.c").exits(1).gives("CE");
}

/// Each pass must add 1 to its number. It counts the passes in the feedback folder, and ends at 3.
const JUDGE: &str = r#"read n < $1; TALK read got; [ "$got" = $((n + 1)) ] || exit 43
echo >> $3/passes; [ $(wc -l < $3/passes) = 3 ] || echo $got > $3/nextpass.in; exit 42"#;

fn multi_pass(kind: &str, passes: u32) -> Workspace {
    let w = Workspace::empty();
    let limits = format!("limits: {{time_limit: 1, validation_passes: {passes}}}");
    w.write(
        "p/problem.yaml",
        format!("validation: custom {kind}\n{limits}"),
    );
    w.write("p/data/secret/1.in", "5\n");
    w.write("p/data/secret/1.ans", "");
    let talk = if kind.contains("interactive") {
        "echo $n;"
    } else {
        ""
    };
    w.script("p/output_validators/judge.sh", &JUDGE.replace("TALK", talk));
    // It would fail if its own folder lasted from one pass to the next.
    w.script(
        "p/submissions/accepted/a.sh",
        "[ -e seen ] && exit 1; echo > seen; read n; echo $((n + 1))",
    );
    w.script(
        "p/submissions/run_time_error/b.sh",
        "read n; echo $((n + 1)); [ $n != 6 ]",
    );
    w.script(
        "p/submissions/wrong_answer/c.sh",
        "read n; echo $((n % 7 + 1))",
    );
    w
}

#[test]
fn a_multi_pass_judge_keeps_its_folder_and_the_solution_does_not() {
    for kind in ["multi-pass", "multi-pass interactive"] {
        let said = multi_pass(kind, 3).json("run p").exits(0).gives("AC RE WA");
        let messages = said.column("message");
        assert!(
            messages[1].starts_with("in pass 2") && messages[2].starts_with("in pass 3"),
            "{messages:?}"
        );
        multi_pass(kind, 2)
            .run("run p")
            .exits(2)
            .says("more passes than the problem allows");
    }
}

#[test]
fn passes_are_a_setting_too() {
    let w = Workspace::empty();
    w.write("cases/1.in", "5\n");
    w.script("judge.sh", &JUDGE.replace("TALK", ""));
    w.script("solutions/a.sh", "read n; echo $((n + 1))");
    w.script("solutions/b.sh", "echo 6");
    w.json("run --set passes=3 --set protocol=kattis --checker judge.sh")
        .exits(1)
        .gives("AC WA");
    w.run("run --set passes=3 --checker judge.sh")
        .exits(2)
        .says("kattis");
}

#[test]
fn a_layout_that_is_not_loaded_is_named_and_its_tools_are_not_run() {
    for (name, files) in [
        ("TPS", ["problem.json", "solutions.json"]),
        ("CMS", ["task.yaml", "gen/GEN"]),
        ("Library Checker", ["info.toml", "verifier.cpp"]),
        ("sinol", ["config.yml", "prog/abc.cpp"]),
        ("pisek", ["config", "solutions/a.cpp"]),
    ] {
        let w = Workspace::empty();
        (files.iter()).for_each(|file| w.write(format!("task/{file}"), "[task]\n"));
        w.case("task/tests/1", "", "1\n");
        w.script("task/make.sh", "echo 1");
        w.script("task/tools/make.sh", "echo 1");
        for (folder, command) in [
            (".", "task"),
            (".", "stress task"),
            (".", "task/tools"),
            ("task", "run"),
            (".", "run"),
        ] {
            w.run_in(folder, command)
                .exits(2)
                .says(&format!("a {name} task"));
        }
        w.json("task/make.sh --cases task/tests")
            .exits(0)
            .gives("AC");
    }
}
