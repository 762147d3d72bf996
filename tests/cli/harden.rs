//! `harden`, on the problem "add up a list".

use std::io::{BufRead, BufReader};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Reaped, Workspace, need, texts};

const SPEC: &str = "n: int(1, 40)\na: ints(n, -9, 2000000000)\n";
/// A shell script gets no edits, which keeps a test short.
const RIGHT: &str = "read n; read a; s=0; for x in $a; do s=$((s + x)); done; echo $s";
const IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int n;
    long long s = 0;
    scanf("%d", &n);
    while (n--) {
        int x;
        scanf("%d", &x);
        if (x == -9)
            s -= 9;
        else
            s += x;
    }
    printf("%lld\n", (long long)s);
}
"#;

fn problem() -> Workspace {
    let w = Workspace::with_spec(SPEC, &[]);
    w.case("cases/sample", "2\n1 2\n", "3\n");
    w.script("solutions/right.sh", RIGHT);
    w
}

/// It does `deed` where the condition holds, and is right elsewhere.
fn fails(condition: &str, deed: &str) -> String {
    RIGHT.replace(
        "echo $s",
        &format!("[ {condition} ] && {{ {deed}; }}; echo $s"),
    )
}

fn verdicts(list: &Value) -> Vec<String> {
    let caught = list
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["caught"]["verdict"]);
    Vec::from_iter(caught.map(|it| it.as_str().unwrap_or("none").to_owned()))
}

#[test]
fn each_survivor_is_caught_in_the_way_that_it_is_meant_to_fail() {
    let w = problem();
    w.write("cases/problem.toml", "time_limit = '200ms'");
    w.script(
        "solutions/run_time_error/crash.sh",
        &fails("$s -lt 0", "exit 1"),
    );
    w.script(
        "solutions/time_limit_exceeded/slow.sh",
        &fails("$n = 40", "while :; do :; done"),
    );
    w.script("solutions/wrong_answer/always.sh", "echo 0");
    // It crashes far more often than it is wrong.
    let both = fails("$n -gt 2", "exit 1").replace("echo $s", "[ $n = 1 ] && s=x; echo $s");
    w.script("solutions/wrong_answer/both.sh", &both);
    w.run("run").exits(1);
    let report = w.json("harden --seed 1").exits(0).problem();
    assert_eq!(verdicts(&report["filed"]), ["RE", "TLE", "WA", "WA"]);
    assert_eq!(report["filed"][2]["passed"], false);
    let bounds = texts(&report["bounds"], "bound");
    assert_eq!(
        bounds,
        [
            "n = 1",
            "n = 40",
            "a value of a = -9",
            "a value of a = 2,000,000,000"
        ]
    );
    assert_eq!(texts(&report["bounds"], "case").len(), 4);
    assert!(report["written"].as_array().unwrap().len() <= 20);
    w.run("run").exits(0);
    w.run("validate").exits(0);
    w.run("harden --seed 2")
        .exits(0)
        .says("catch 4 of 4")
        .says("wrote 0 new cases");
}

#[test]
fn a_filed_solution_that_is_right_survives_until_the_time_is_up() {
    let w = problem();
    w.script("solutions/wrong_answer/right.sh", RIGHT);
    w.run("harden --time 1s --out more")
        .exits(1)
        .says("no case catches wrong_answer/right.sh");
    assert_eq!(w.list("cases"), ["input.spec", "sample.in", "sample.out"]);
    w.run("run -s right.sh --cases more").exits(0);
    std::fs::remove_file(w.path("solutions/right.sh")).unwrap();
    w.run("harden").exits(2).says("meant to be right");
}

#[test]
fn invented_mistakes_are_shown_with_the_cases_that_catch_them() {
    need!("cc");
    let w = problem();
    w.write("solutions/right.c", IN_C);
    let report = w.json("harden --seed 1 --time 10s").exits(0).problem();
    let invented = report["invented"].as_array().unwrap();
    let find = |line: u64, new: &str| {
        let is_it = |it: &&Value| it["edit"]["line"] == line && it["edit"]["new"] == new;
        invented
            .iter()
            .find(is_it)
            .unwrap_or_else(|| panic!("no {new} on line {line}: {report}"))
    };
    // Dropping the branch changes nothing, and must not fail the run.
    assert_eq!(find(9, "(0)")["caught"], Value::Null);
    let case = find(9, ">=")["caught"]["case"].as_str().unwrap();
    assert_eq!(case, "sample");
    let lines = report["lines"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["solution"] == "right.c");
    let line = &lines.unwrap()["lines"][0];
    assert_eq!(line["line"], 10);
    assert!(
        w.read(format!("cases/found/{}.in", line["case"].as_str().unwrap()))
            .contains("-9")
    );
    for it in invented
        .iter()
        .filter(|it| it["passed"] == true && !it["caught"].is_null())
    {
        let (edit, mut lines) = (&it["edit"], Vec::from_iter(IN_C.lines().map(str::to_owned)));
        let parts = ["before", "new", "after"].map(|part| edit[part].as_str().unwrap());
        lines[edit["line"].as_u64().unwrap() as usize - 1] = parts.concat();
        w.write("edited.c", lines.join("\n"));
        let case = it["caught"]["case"].as_str().unwrap();
        w.run(&format!("edited.c -c {case} -c sample --no-explain"))
            .exits(1)
            .says("1 AC");
    }
    assert!(
        invented
            .iter()
            .any(|it| it["passed"] == true && !it["caught"].is_null())
    );
}

#[test]
fn an_input_on_which_the_accepted_solutions_differ_is_never_written() {
    let w = problem();
    w.script("solutions/second.sh", &fails("$n = 1", "s=x"));
    w.script("solutions/wrong_answer/one.sh", &fails("$n = 1", "s=y"));
    w.run("harden --time 1s --seed 1")
        .exits(1)
        .says("the accepted solutions differ");
    w.run("run -s right.sh -s second.sh").exits(0);
}

#[test]
fn a_package_is_written_to_only_when_out_lies_in_it() {
    let w = Workspace::empty();
    w.write("p/problem.yaml", "limits: {time_limit: 1}");
    w.write("p/data/sample/1.in", "2\n1 2\n");
    w.write("p/data/sample/1.ans", "3\n");
    w.script("p/submissions/accepted/right.sh", RIGHT);
    w.script("p/submissions/wrong_answer/one.sh", &fails("$n = 1", "s=y"));
    w.write("input.spec", SPEC);
    w.run("harden p --spec input.spec")
        .exits(0)
        .says("p.cases/found/");
    assert_eq!(w.list("p/data"), ["sample"]);
    std::fs::remove_dir_all(w.path("p.cases")).unwrap();
    w.run("run p").exits(1).says("only the samples are judged");
    w.run("harden p --spec input.spec --out p/data/secret")
        .exits(0);
    w.run("run p").exits(0).omits("only the samples");
}

#[test]
fn ctrl_c_keeps_what_was_found() {
    let w = problem();
    w.script("solutions/wrong_answer/right.sh", RIGHT);
    let mut child = Reaped(w.crosscheck("harden --format jsonl").spawn().unwrap());
    let mut lines = BufReader::new(child.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    lines
        .find(|line| line.contains("trying the new cases"))
        .unwrap();
    kill_process(Pid::from_child(&child.0), Signal::INT).unwrap();
    let last: Value = serde_json::from_str(&lines.last().unwrap()).unwrap();
    assert_eq!(child.0.wait().unwrap().code(), Some(130));
    let written = last["report"]["problems"][0]["written"]
        .as_array()
        .unwrap()
        .len();
    assert!(written >= 5);
    assert_eq!(w.list("cases/found").len(), 2 * written);
}

#[test]
fn no_answer_comes_from_a_solution_that_a_case_or_the_checker_refutes() {
    let w = problem();
    w.script("solutions/right.sh", &fails("$n = 1", "s=x"));
    w.script(
        "cases/checker.sh",
        r#"grep -qx -- '-\?[0-9]*' $2 && cmp -s $2 $3"#,
    );
    w.run("harden --time 2s").exits(0).says("differ or fail");
    w.run("run").exits(0);
    std::fs::remove_dir_all(w.path("cases/found")).unwrap();
    (1..4).for_each(|n| {
        w.case(
            &format!("cases/{n}"),
            format!("2\n1 {n}\n"),
            format!("{}\n", n + 1),
        )
    });
    w.case("cases/long", "1\n100000\n", "100000\n");
    w.run("harden")
        .exits(2)
        .says("gets WA on long")
        .says("wrote 0 new cases");
}

#[test]
fn a_faulty_generator_or_validator_writes_nothing_and_is_named() {
    let w = problem();
    w.script("gen.sh", "exit 1");
    w.run("harden --gen gen.sh")
        .exits(2)
        .says("the generator failed");
    w.run("harden --validator gen.sh")
        .exits(2)
        .says("every new input was invalid");
    w.script("gen.sh", "echo 1; echo -1$1");
    w.run("harden --gen gen.sh --time 1s")
        .says("break the spec");
    assert!(!w.path("cases/found").exists());
}

#[test]
fn a_groups_folder_gets_cases_within_its_bounds_that_catch_what_its_own_miss() {
    let w = problem();
    w.write(
        "cases/problem.toml",
        "[[group]]\nname = 'small'\npoints = 1\nmax = { n = 3 }",
    );
    w.case("cases/small/1", "1\n1\n", "1\n");
    w.case("cases/other", "4\n1 1 1 1\n", "4\n");
    w.script("solutions/wrong_answer/two.sh", &fails("$n = 2", "s=x"));
    w.script("solutions/wrong_answer/four.sh", &fails("$n = 4", "s=x"));
    let said = w.run("harden --out cases/small --time 2s").exits(0);
    said.says("now WA on")
        .says("only WA on other")
        .omits("no group");
    w.run("validate").exits(0);
    w.run("harden --time 1s").says("in no group");
}
