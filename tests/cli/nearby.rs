//! A round with no settings file: settings as flags, and programs that are found by their names.

use serde_json::json;

use crate::support::{SUM, Workspace, need};

/// Any two numbers that add up to the input are right.
const CHECKER: &str = "def check(input, output, answer):\n    a, b = map(int, output.split())\n    \
    assert a >= 0, 'a is negative'\n    assert a + b == int(input)\n";

fn splitting() -> Workspace {
    let w = Workspace::empty();
    w.case("1", "10\n", "0 10\n");
    w.write("checker.py", CHECKER);
    for (name, first) in [("right", "1"), ("other", "n"), ("negative", "-1")] {
        w.write(
            format!("{name}.py"),
            format!("n = int(input())\nprint({first}, n - {first})\n"),
        );
    }
    w
}

#[test]
fn a_failed_assert_in_a_function_checker_is_a_wrong_answer() {
    need!("python3");
    let w = splitting();
    w.write("short.py", "print(1, 1)\n");
    let said = w
        .json("right.py negative.py short.py")
        .exits(1)
        .gives("AC WA WA");
    assert_eq!(
        said.problem()["found_by_name"],
        json!({"checker": "checker.py"})
    );
    said.says("a is negative")
        .says("assert a + b == int(input)");
    w.run("right.py")
        .exits(0)
        .says("found by name: checker.py as the checker");
    w.json("right.py --set checker=").exits(1).gives("WA");
    w.json("right.py --compare tokens").exits(1).gives("WA");
    w.write("words.py", "print('no')\n");
    w.json("words.py").exits(2).gives("JE").says("ValueError");
}

#[test]
fn a_function_checker_never_passes_by_mistake() {
    need!("python3");
    let w = splitting();
    for (checker, verdict) in [
        (
            "def check(ans, inp, out):\n    return out != ans and inp == '10\\n'",
            "AC",
        ),
        ("def check(output):\n    return False", "JE"),
        (
            "def check(output, answer):\n    return output == answer",
            "WA",
        ),
        ("def check(output):\n    return 'WA'", "JE"),
        ("def check(output):\n    exit(0)", "JE"),
        (
            "def check(output):\n    assert len(output) > 4\nif __name__ == '__main__': pass",
            "WA",
        ),
        // A whole program keeps its protocol.
        (
            "import sys\ndef check(output): assert False\ncheck(sys.argv[2])",
            "JE",
        ),
    ] {
        w.write("judge.py", checker);
        w.json("right.py --checker judge.py").gives(verdict);
    }
    w.write("judge.py", "def check(a, b, c): pass");
    w.run("right.py --checker judge.py")
        .exits(2)
        .says("def check(input, output, answer)");
    w.write("checker.py", "print('WA')");
    w.json("negative.py")
        .exits(2)
        .gives("JE")
        .says("accepts even nonsense");
}

#[test]
fn a_function_checker_and_an_unseeded_generator_need_no_new_processes() {
    need!("python3");
    let w = splitting();
    w.write("gen.py", "import random\nprint(random.randint(2, 10**9))\n");
    // Each input takes four calls, which new processes could not make in this time.
    let said = w
        .json("stress right.py other.py --count 3000 --time 20s")
        .exits(0);
    assert_eq!(said.problem()["inputs"], 3000);
    assert_eq!(said.problem()["generator"]["mode"], "resident");
    w.write(
        "rare.py",
        "n = int(input())\nprint(1, n - 1 + (n % 50 == 7))\n",
    );
    w.run("stress rare.py right.py --reference right.py")
        .exits(1)
        .says("the checker rejects it");
}

#[test]
fn a_validator_an_interactor_and_a_brute_force_are_found() {
    need!("python3");
    let w = Workspace::empty();
    w.case("1", "3\n", "3\n");
    w.write("a.py", "print(min(int(input()), 5))\n");
    w.write("brute.py", "print(int(input()))\n");
    w.write("validator.py", "assert 1 <= int(input()) <= 9\n");
    assert_eq!(w.json("a.py").exits(0).column("solution"), ["a.py"]);
    let failure = w.json("stress a.py --seed 1").exits(1).failure();
    assert_eq!(
        (&failure["input"], &failure["legality"]),
        (&json!("6\n"), &json!("checked"))
    );

    let w = Workspace::empty();
    w.write("1.in", "");
    w.write("a.py", "print(int(input()) + 1)\n");
    w.write(
        "interactor.py",
        "print(4, flush=True)\nexit(input() != '5')\n",
    );
    w.run("a.py")
        .exits(0)
        .says("interactor.py as the interactor");
}

#[test]
fn a_solution_that_is_named_like_a_checker_is_still_a_solution() {
    need!("python3");
    let w = Workspace::empty();
    w.case("checker/1", "3\n", "3\n");
    w.write("checker/checker.py", "print(input())\n");
    w.json("checker/checker.py").exits(0).gives("AC");
    w.json("run").exits(0).gives("AC");
}

#[test]
fn every_setting_is_a_flag() {
    need!("cc", "python3");
    let w = Workspace::empty();
    w.case("1", "", "YES 7\n");
    w.write("lib/mine.h", "#define WORD \"yes\"\n");
    let source = "#include <stdio.h>\n#include <mine.h>\nint main() { printf(WORD \" %d\", N); }";
    w.write("a.c", source);
    let rerun = w.run("a.c -I lib -D N=7").exits(1).after("rerun: ");
    w.shell(&format!("{rerun} --ignore-case")).exits(0);
    w.run("a.c --set include=lib --set define=N=7 --set ignore_case=true")
        .exits(0);
    w.write("a.txt", source);
    w.run("a.txt --lang c -I lib -D N=7 --ignore-case").exits(0);
    w.write("a.py", "import os\nprint('YES', os.environ['N'])\n");
    w.run("a.py -D N=7").exits(0);
    w.run("a.py --set 'language.python.run=echo NO 7'")
        .exits(1)
        .says("found \"NO\"");
    for (flag, advice) in [
        ("--set time_limt=1s", "did you mean `time_limit`"),
        ("--set time_limit=soon", "is not a time"),
        ("--set assistant=sh", "--assistant"),
        ("--set checker", "no value"),
        ("-D 'A B'", "cannot be defined"),
        ("-I none", "is not a folder"),
        ("--lang pyton", "did you mean `python`"),
    ] {
        w.run(&format!("a.py {flag}")).exits(2).says(advice);
    }
    // A stranger's problem must not set variables for the compiler.
    w.write("problem.toml", "define = ['LD_PRELOAD=x']");
    w.run("a.py").exits(2).says("for a whole workspace");
}

#[test]
fn lang_sends_python_to_pypy() {
    need!("pypy3");
    let w = Workspace::sum();
    w.write("solutions/a.py", "import __pypy__\nprint(3)\n");
    w.script("solutions/b.sh", SUM);
    w.json("run --lang pypy").exits(0).gives("AC AC");
}
