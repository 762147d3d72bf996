//! `try`, and the outputs that `run` shows.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use crate::support::{Reaped, SUM, Workspace, need};

fn squaring() -> Workspace {
    let w = Workspace::empty();
    w.script("a.sh", "read n; echo debug $n >&2; echo $((n * n))");
    w.write("twelve.in", "\u{feff}12\r\n");
    w
}

#[test]
fn it_takes_a_file_a_case_or_a_pipe() {
    let w = squaring();
    w.write("sample-1.in", "12\n");
    w.write("sample-11.in", "0\n");
    for line in [
        "a.sh 1",
        "a.sh twelve.in",
        "a.sh twelve",
        "a.sh < twelve.in",
        "a.sh - < twelve.in",
    ] {
        let said = w.shell(&format!("crosscheck try {line}")).exits(0);
        assert_eq!(said.stdout, "144\n");
        let lines = Vec::from_iter(said.stderr.lines());
        assert!(lines.len() == 2 && lines[0] == "debug 12", "{lines:?}");
        assert!(
            lines[1].starts_with("a.sh: ") && lines[1].ends_with('B'),
            "{lines:?}"
        );
    }
    w.run("try a.sh twelf")
        .exits(2)
        .says("did you mean `twelve`");
    assert_eq!(
        w.json("try a.sh twelve").exits(0).problem()["output"],
        "144\n"
    );
}

#[test]
fn it_needs_no_problem_and_only_one_solution() {
    let w = squaring();
    for name in ["p", "q"] {
        w.case(&format!("cases/{name}/1"), "1 2\n", "0\n");
        w.script(format!("solutions/{name}/one.sh"), SUM);
    }
    w.run("try a.sh twelve.in").exits(0).says("144");
    assert_eq!(w.run("try p 1").exits(0).stdout, "3\n");
    w.script("solutions/p/two.sh", SUM);
    w.run("try p 1").exits(2).says("one.sh and two.sh");
}

#[test]
fn a_crash_a_limit_and_a_compile_error_exit_with_1() {
    need!("cc");
    let mut w = squaring();
    w.set("CROSSCHECK_NO_EXPLAIN", "0");
    let source =
        "#include <stdio.h>\nint main() {\n  int n; scanf(\"%d\", &n);\n  return 5 / (n - 12);\n}";
    w.write("crash.c", source);
    let said = w
        .run("try crash.c twelve")
        .exits(1)
        .says("RE")
        .says("crash.c:4");
    assert_eq!(said.stdout, "");
    w.script("loop.sh", "while :; do :; done");
    w.run("try loop.sh twelve --time-limit 100ms")
        .exits(1)
        .says("TLE");
    w.write("broken.c", "int main() { oops }");
    w.run("try broken.c").exits(1).says("does not compile");
}

#[test]
fn output_comes_while_the_solution_still_runs() {
    let w = squaring();
    w.script("slow.sh", "echo first; sleep 30");
    let mut child = Reaped(
        w.crosscheck("try slow.sh --time-limit 20s")
            .spawn()
            .unwrap(),
    );
    let mut line = String::new();
    BufReader::new(child.0.stdout.take().unwrap())
        .read_line(&mut line)
        .unwrap();
    assert_eq!(
        (line.as_str(), child.0.try_wait().unwrap()),
        ("first\n", None)
    );
}

#[test]
fn in_a_terminal_each_typed_line_is_answered_and_controls_stay_text() {
    need!("script", "python3");
    let w = Workspace::empty();
    w.write(
        "a.py",
        "import sys\nfor line in sys.stdin:\n    print('\\x1b[2J', len(line))\n",
    );
    let mut command = w.command("script");
    command.args(["-qec", "crosscheck try a.py", "/dev/null"]);
    let mut child = Reaped(
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let (mut keys, mut screen) = (
        child.0.stdin.take().unwrap(),
        child.0.stdout.take().unwrap(),
    );
    let mut shown = String::new();
    let mut wait_for = |text: &str| {
        while !shown.contains(text) {
            let mut bytes = [0; 4096];
            let read = screen.read(&mut bytes).unwrap();
            assert!(read > 0, "no {text:?} in {shown:?}");
            shown += &String::from_utf8_lossy(&bytes[..read]);
        }
    };
    wait_for("type the input");
    for length in [3, 5000] {
        writeln!(keys, "{}", "x".repeat(length)).unwrap();
        wait_for(&format!("\\x1b[2J {}", length + 1));
    }
    keys.write_all(b"\x04").unwrap();
    wait_for("a.py: ");
    assert!(child.0.wait().unwrap().success());
}

#[test]
fn run_shows_an_output_that_has_no_answer_and_under_v_the_debug_prints() {
    let w = squaring();
    w.run("a.sh")
        .exits(2)
        .says("output of a.sh on twelve\n    144")
        .omits("debug");
    assert_eq!(w.json("a.sh").column("output"), ["144\n"]);
    w.write("twelve.out", "144\n");
    w.run("a.sh -v")
        .exits(0)
        .says("stderr of a.sh on twelve\n    debug 12")
        .omits("output of");
}

#[test]
fn a_problem_may_still_be_called_try() {
    let w = Workspace::empty();
    w.case("cases/try/1", "1 2\n", "3\n");
    w.script("solutions/try/a.sh", SUM);
    w.json("try").exits(0).gives("AC");
}
