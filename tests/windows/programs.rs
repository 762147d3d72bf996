//! What programs print and read on Windows, and the problem's own programs.

use crate::support::{C_SUM, Workspace, need};
use crate::{PYTHON_SUM, cpp};

#[test]
fn line_ends_are_those_of_the_judge() {
    need!("cc", "python3");
    let w = Workspace::sum();
    w.write("solutions/a.c", C_SUM);
    w.write("solutions/b.py", PYTHON_SUM);
    w.write("solutions/c.py", "print(3, end='\\r\\n')");
    w.json("run --compare exact").exits(1).gives("AC AC WA");
    w.write("cases/input.spec", "int(1, 1)  int(2, 2)");
    w.run("gen -s a.c -s b.py --count 1 --out made").exits(0);
    let made = w
        .list("made")
        .into_iter()
        .map(|name| w.read(format!("made/{name}")));
    assert_eq!(Vec::from_iter(made), ["1 2\n", "3\n"]);
    assert_eq!(w.run("try solutions/b.py sample").exits(0).stdout, "3\n");
}

#[test]
fn stdin_by_name_and_named_files_are_given() {
    need!("c++", "python3");
    let w = Workspace::sum();
    w.write(
        "solutions/a.py",
        "print(sum(map(int, open('/dev/stdin').read().split())))",
    );
    w.write(
        "solutions/b.cpp",
        cpp(
            r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);
               long long a, b; scanf("%lld %lld", &a, &b); printf("%.0Lf\n", (long double)a + b);"#,
        ),
    );
    w.write(
        "solutions/c.py",
        format!("import threading\nthreading.stack_size(1 << 29)\nthreading.Thread(target=lambda: {PYTHON_SUM}).start()"),
    );
    w.json("run --compare exact").exits(0).gives("AC AC AC");
    w.json("stress --count 4 --time 60s")
        .exits(0)
        .says("it uses named files");
}

#[test]
fn a_checker_and_a_validator_are_heard() {
    need!("python3");
    let w = Workspace::sum();
    w.write("solutions/a.py", "print(30)");
    w.write("solutions/b.py", "print(31)");
    w.write(
        "check.py",
        "import sys\nsys.exit(int(open(sys.argv[2], 'rb').read() != b'30\\n'))",
    );
    w.json("run --checker check.py").exits(1).gives("AC WA");
    w.write(
        "valid.py",
        "import sys\nsys.exit(int(b'\\r' in sys.stdin.buffer.read()))",
    );
    w.run("validate --validator valid.py").exits(0);
}

#[test]
fn an_interactor_talks_with_a_solution() {
    need!("python3");
    let w = Workspace::empty();
    w.write("cases/1.in", "30\n");
    w.write(
        "talk.py",
        r#"import sys
for number in range(int(open(sys.argv[1]).read())):
    print(number, "x" * (200000 if number == 7 else 1), flush=True)
    if sys.stdin.buffer.readline() != b"%d\n" % (number * 2):
        sys.exit(1)
print(-1, "x", flush=True)"#,
    );
    let solution = "while (n := int(input().split()[0])) >= 0: print(n * 2, flush=True)";
    w.write("solutions/a.py", solution);
    w.write("solutions/b.py", solution.replace("* 2", "* 2 + (n == 19)"));
    w.write("solutions/c.py", "input(); input()");
    w.json("run --interactor talk.py --time-limit 5s")
        .exits(1)
        .gives("AC WA TLE");
}

#[test]
fn java_and_node_run_in_fresh_processes() {
    need!("javac", "node");
    let w = Workspace::sum();
    w.write(
        "solutions/Main.java",
        "public class Main { public static void main(String[] words) {
           java.util.Scanner in = new java.util.Scanner(System.in);
           System.out.println(in.nextInt() + in.nextInt()); } }",
    );
    w.write(
        "solutions/a.js",
        "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
         console.log(a + b);",
    );
    w.json("run --compare exact --time-limit 20s")
        .exits(0)
        .gives("AC AC");
}
