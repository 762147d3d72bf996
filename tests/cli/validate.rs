//! `crosscheck validate`, and `run`'s warning about a case that breaks the spec.

use serde_json::json;

use crate::support::{SUM, Workspace};

fn with_cases(cases: &[(&str, &str)]) -> Workspace {
    let w = Workspace::with_spec("n: int(1, 9)  k: int(1, 100)\nword(n, \"a-zé\")", &[]);
    for (name, input) in cases {
        w.write(format!("cases/{name}.in"), input);
    }
    w
}

#[test]
fn each_invalid_case_is_named_with_its_line_and_column() {
    let w = with_cases(&[("good", "2 5\nab\n")]);
    w.run("validate").exits(0);
    w.write("cases/low.in", "2 0\nab\n");
    w.write("cases/windows.in", "\u{feff}3 5\r\néé!\r\n");
    w.write("cases/short.in", "2 5\n");
    w.run("validate")
        .exits(1)
        .says("cases/low.in:1:3: expected an integer in 1..100 (k), found \"0\"\n")
        .says("cases/windows.in:2:3: expected one of")
        .says("cases/short.in:2:1: expected 2 characters, found the end of the input\n")
        .omits("good");
    w.run("validate cases/good.in").exits(0);
    w.run("validate -c good").exits(0);
}

#[test]
fn shape_ignores_bounds_and_characters_but_not_lengths() {
    let w = with_cases(&[("a", "2 0\nA!\n")]);
    w.run("validate --shape").exits(0);
    w.write("cases/a.in", "2 0\nA\n");
    w.run("validate --shape").exits(1).says("cases/a.in:2:1:");
}

#[test]
fn a_spec_alone_checks_standard_input() {
    let w = Workspace::empty();
    w.write("a.spec", "int(1, 9)");
    w.shell("echo 9 | crosscheck validate --spec a.spec -")
        .exits(0);
    let said = w.shell("echo 10 | crosscheck validate --spec a.spec -");
    said.exits(1)
        .says(":1:1: expected an integer in 1..9, found \"10\"");
}

#[test]
fn json_holds_the_place_and_the_message() {
    let w = with_cases(&[("a", "1 1\na\n"), ("b", "1 1\na b\n")]);
    let said = w.json("validate").exits(1);
    assert_eq!(said.document()["ok"], false);
    assert_eq!(said.problem()["checked"], 2);
    let expected = json!([{
        "file": "cases/b.in", "line": 2, "column": 3, "excerpt": ["a ", "b", ""],
        "message": "expected the end of the line, found \"b\"",
    }]);
    assert_eq!(said.problem()["invalid"], expected);
}

#[test]
fn checking_nothing_proves_nothing() {
    with_cases(&[]).run("validate").exits(2);
    with_cases(&[])
        .run("validate absent.in")
        .exits(2)
        .says("absent.in");
    Workspace::sum().run("validate").exits(2).says("input.spec");
}

#[test]
fn run_warns_about_a_case_that_breaks_the_spec_and_runs_it() {
    let w = Workspace::with_spec("int(1, 9)  int(1, 9)", &[("a", SUM)]);
    w.case("cases/a", "1 2\n", "3\n");
    w.run("").exits(0).omits("warning");
    w.case("cases/b", "1 20\n", "21\n");
    w.run("").exits(0).says("warning").says("cases/b.in:1:3:");
    w.json("").exits(0).gives("AC AC");
}
