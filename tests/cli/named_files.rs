//! Solutions that read and write files in place of their streams.

use crate::support::{C_SUM, SUM, Workspace, need, texts};

const C: &str = r#"#include <stdio.h>
int main(void) {
    char name[20];
    sprintf(name, "%s%s", "blog", ".in");
    FILE *in = fopen(name, "r");
    sprintf(name, "%s%s", "blog", ".out");
    FILE *out = fopen(name, "w");
    int a, b;
    fscanf(in, "%d %d", &a, &b);
    puts("chatter");
    fprintf(out, "%d\n", a + b + (a == 77));
}"#;
const PYTHON: &str = "a, b = map(int, open('blog.in').read().split())
print(a + b, file=open('blog.out', 'w'))";
const JAVA: &str = r#"import java.io.*; import java.util.*;
class Blog { public static void main(String[] arguments) throws IOException {
    Scanner in = new Scanner(new File("blog.in"));
    try (PrintWriter out = new PrintWriter("blog.out")) { out.println(in.nextInt() + in.nextInt()); }
} }"#;
const NODE: &str = "const fs = require('fs');
const [a, b] = fs.readFileSync('blog.in', 'utf8').split(' ').map(Number);
fs.writeFileSync('blog.out', `${a + b}\\n`);";

fn in_every_language() -> Workspace {
    let w = Workspace::sum();
    for (name, text) in [
        ("a.c", C),
        ("b.py", PYTHON),
        ("c.java", JAVA),
        ("d.js", NODE),
        ("stdin.c", C_SUM),
    ] {
        w.write(format!("solutions/{name}"), text);
    }
    w
}

#[test]
fn they_run_with_no_setting_and_are_named() {
    need!("cc", "python3", "javac", "node");
    let w = in_every_language();
    for flags in ["", "--no-sandbox"] {
        let said = w.run(flags).exits(0).omits("judge would");
        said.says("from blog.in to blog.out: a.c, b.py, c.java and d.js");
    }
}

#[test]
fn they_are_stressed_in_workers() {
    need!("cc", "python3", "javac", "node");
    let w = in_every_language();
    w.write("cases/input.spec", "int(1, 500)  int(1, 500)\n");
    let said = w
        .json("stress --uniform --seed 1 --time-limit 10s --time 100s")
        .exits(1);
    assert_eq!(
        (&said.failure()["input"], &said.failure()["solutions"][0]),
        (&"77 1\n".into(), &"a.c".into())
    );
    let modes = texts(&said.problem()["solutions"], "mode");
    assert!(
        !modes.contains(&"fresh".to_owned()),
        "{}",
        said.problem()["solutions"]
    );
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_name_may_be_worked_out_at_run_time() {
    need!("python3");
    let w = Workspace::sum();
    w.write(
        "solutions/a.py",
        PYTHON
            .replace("'blog.in'", "'ni.oom'[::-1]")
            .replace("'blog.out'", "'tuo.oom'[::-1]"),
    );
    w.run("").exits(0).says("from moo.in to moo.out");
}

#[test]
fn the_settings_name_files_for_any_program() {
    let w = Workspace::sum();
    w.write(
        "cases/problem.toml",
        "input_file = 'numbers'\noutput_file = 'total'",
    );
    w.script(
        "solutions/a.sh",
        "read a b < numbers; echo chatter; echo $((a + b)) > total",
    );
    w.script("solutions/b.sh", "echo 3; echo 4 > total");
    w.script("solutions/c.sh", SUM);
    w.json("")
        .exits(1)
        .gives("AC WA AC")
        .says("c.sh does not write total")
        .omits("a.sh does not");
    w.write("cases/problem.toml", "output_file = '../total'");
    w.run("").exits(2).says("problem.toml:1");
}

#[test]
fn a_file_is_no_answer_without_an_input_file() {
    need!("python3");
    let w = Workspace::sum();
    w.write(
        "solutions/a.py",
        "input()\nprint(3, file=open('sum.out', 'w'))",
    );
    w.write(
        "solutions/b.py",
        "open('sum.in').read()\nprint(3, file=open('debug.txt', 'w'))",
    );
    w.write(
        "solutions/c.py",
        "open('sum.in').read()\nprint(4, file=open('debug.txt', 'w'))\nprint(3)",
    );
    w.json("").exits(1).gives("WA WA AC");
}

#[test]
fn a_link_to_the_expected_output_is_no_answer() {
    let w = Workspace::sum();
    w.write("cases/problem.toml", "output_file = 'sum.out'");
    w.script(
        "solutions/a.sh",
        &format!("ln -s {:?} sum.out", w.path("cases/sample.out")),
    );
    w.json("").exits(1).gives("WA");
}

#[test]
fn a_private_input_file_gets_a_note() {
    need!("python3");
    let w = Workspace::sum();
    let solve = "print(sum(map(int, input().split())))";
    let redirect = "sys.stdin = open('input.txt')";
    w.write("solutions/a.py", format!("import sys\n{redirect}\n{solve}"));
    w.write(
        "solutions/b.py",
        format!("import sys\n# {redirect}\n{solve}"),
    );
    w.write(
        "solutions/c.py",
        format!("import sys\ntry:\n    {redirect}\nexcept OSError:\n    pass\n{solve}"),
    );
    let said = w
        .run("")
        .exits(0)
        .says("a.py reads input.txt, and a judge would not give it that file");
    said.omits("b.py reads").omits("c.py reads");
}
