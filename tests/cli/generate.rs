//! `crosscheck gen`, and what any command says of a bad spec.

use std::collections::HashSet;

use crate::support::{PRODUCT, SUM, Workspace};

const PAIR: &str = "a: int(1, 1000)  int(1, 1000)";

fn files(w: &Workspace, folder: &str) -> Vec<(String, String)> {
    let with_text = |name: String| (w.read(format!("{folder}/{name}")), name);
    w.list(folder).into_iter().map(with_text).collect()
}

fn number_of(w: &Workspace, extension: &str) -> usize {
    let names = w.list("more").into_iter();
    names.filter(|name| name.ends_with(extension)).count()
}

#[test]
fn one_small_valid_input_is_printed_and_a_seed_repeats_it() {
    let w = Workspace::empty();
    w.write("a.spec", "n: int(1, 1e18)\nints(n, 1, 1e9)");
    let print = |seed| {
        w.run(&format!("gen --spec a.spec --seed {seed}"))
            .exits(0)
            .stdout
    };
    assert_eq!(print(1), print(1));
    assert_ne!(print(1), print(2));
    assert!(print(1).len() < 200);
    w.write("a.in", print(1));
    w.run("validate --spec a.spec a.in").exits(0);
    w.run("gen --spec a.spec --count 2").exits(2).says("--out");
}

#[test]
fn inputs_are_written_with_the_answers_that_solutions_agree_on() {
    let w = Workspace::with_spec(PAIR, &[("a", SUM), ("b", SUM), ("wrong_answer/c", PRODUCT)]);
    w.run("gen --count 12 --out more").exits(0);
    assert_eq!(w.list("more")[..2], ["0001.in", "0001.out"]);
    assert_eq!((number_of(&w, ".in"), number_of(&w, ".out")), (12, 12));
    w.json("run -s a --cases more")
        .exits(0)
        .gives(&["AC"; 12].join(" "));
}

#[test]
fn no_answer_is_written_where_solutions_differ() {
    let wrong_if_odd = "read a b; echo $((a + b + a % 2))";
    let w = Workspace::with_spec(PAIR, &[("a", SUM), ("b", SUM), ("c", wrong_if_odd)]);
    w.run("gen --seed 1 --out more").exits(1).says("c.sh");
    for number in 1..=20 {
        let input = w.read(format!("more/{number:04}.in"));
        let a: u32 = input.split(' ').next().unwrap().parse().unwrap();
        let has_answer = w.path(format!("more/{number:04}.out")).exists();
        assert_eq!(has_answer, a.is_multiple_of(2), "{input}");
    }
}

#[test]
fn a_lone_solution_gives_answers_only_as_the_reference() {
    let w = Workspace::with_spec(PAIR, &[("a", SUM)]);
    let line = "gen --seed 1 --count 3 --out more";
    w.run(line).exits(0).says("got no answer");
    assert_eq!(number_of(&w, ".out"), 0);
    w.run(&format!("{line} --strict")).exits(2);
    w.run(&format!("{line} --reference a")).exits(0);
    assert_eq!((number_of(&w, ".in"), number_of(&w, ".out")), (3, 3));
}

#[test]
fn nothing_is_overwritten_and_nothing_is_written_twice() {
    let w = Workspace::with_spec(PAIR, &[("a", SUM), ("b", SUM)]);
    let mine = ["more/0001.in", "more/0002.out", "more/0003.ans"];
    mine.iter().for_each(|name| w.write(name, "mine\n"));
    w.run("gen --seed 1 --count 3 --out more").exits(0);
    assert!(mine.iter().all(|name| w.read(name) == "mine\n"));
    let first = files(&w, "more");
    assert_eq!(first.len(), 9);
    w.run("gen --seed 1 --count 3 --out more").exits(0);
    assert_eq!(files(&w, "more"), first);
}

#[test]
fn a_seed_writes_the_same_distinct_files_with_any_number_of_jobs() {
    let w = Workspace::with_spec("n: int(1, 300)\nints(n, 1, 3)", &[]);
    for jobs in [1, 5] {
        w.run(&format!("gen --seed 3 --count 80 -j {jobs} --out {jobs}"))
            .exits(0);
    }
    assert_eq!(files(&w, "1"), files(&w, "5"));
    let texts: HashSet<String> = files(&w, "1").into_iter().map(|file| file.0).collect();
    assert_eq!(texts.len(), 80);
}

#[test]
fn max_narrows_and_a_tiny_space_is_exhausted() {
    let w = Workspace::with_spec("n: int(1, 1e9)", &[]);
    let said = w.run("gen --seed 1 --count 50 --max n=3 --out more");
    said.exits(0).says("only 3 distinct inputs");
    let mut texts = Vec::from_iter(files(&w, "more").into_iter().map(|file| file.0));
    texts.sort();
    assert_eq!(texts, ["1\n", "2\n", "3\n"]);
    w.run("gen --max m=3").exits(2).says("nothing is named `m`");
    w.run("gen --max n=0").exits(2).says("narrowed it too far");
}

#[test]
fn require_narrows_what_is_generated_validated_and_inferred() {
    let w = Workspace::with_spec("n: int(1, 9)", &[]);
    w.run("gen --seed 1 --count 50 --require 'n >= 6' --require 'n % 2 == 1' --out more")
        .exits(0);
    let mut texts = Vec::from_iter(files(&w, "more").into_iter().map(|file| file.0));
    texts.sort();
    assert_eq!(texts, ["7\n", "9\n"]);
    w.run("gen --require 'm > 3'")
        .exits(2)
        .says("--require 'm > 3': unknown name `m`");
    w.run("gen --require 'n * n == 2'")
        .exits(2)
        .says("--require may have narrowed it too far");
    w.case("cases/a", "3\n5 1 2\n", "8\n");
    w.run("infer cases/a.in --require 'n != 2'")
        .exits(0)
        .says("\nrequire n != 2\n");
    w.case("cases/a", "3\n", "3\n");
    w.run("validate --require 'n > 3'").exits(1).says("4..9");
}

#[test]
fn the_far_end_of_a_stream_is_no_crash() {
    let w = Workspace::with_spec(PAIR, &[]);
    w.script("make.sh", "echo $1 1");
    for flags in ["", "--gen make.sh", "--count 3 --out more"] {
        let said = w.run(&format!("gen --seed 1 --from {} {flags}", u64::MAX));
        said.exits(2).says("--from");
    }
}

#[test]
fn a_wrong_spec_is_shown_with_its_place_by_every_command() {
    let w = Workspace::with_spec("size: int(1, 9)\nints(sise, 1, 9)\n", &[("a", SUM)]);
    w.case("cases/a", "1\n1\n", "1\n");
    for command in ["gen", "validate", "stress", "shrink cases/a.in", "run"] {
        let said = w.run(command).exits(2).says("cases/input.spec:2:6");
        said.says("ints(sise, 1, 9)").says("^^^^").says("`size`");
    }
}

#[test]
fn an_impossible_or_absurd_spec_gets_a_located_error() {
    let nested = |levels| "repeat 100 {\n".repeat(levels) + "int(1, 9)" + &"\n}".repeat(levels);
    for (spec, place, message) in [
        ("int(9, 1)".to_owned(), ":1:1", "no value"),
        (
            "n: int(1, 9)\nrequire n > 9".to_owned(),
            ":2:9",
            "this condition",
        ),
        ("\ngraph(3, 4)".to_owned(), ":2:1", "no such graph"),
        (
            "n: int(1e9, 2e9)\nints(n, 1, 9)".to_owned(),
            ":2:1",
            "32 MB",
        ),
        (nested(20), ":1:8", "32 MB"),
        (nested(2000), ":25:12", "24 deep"),
        ("int".to_owned() + &"(".repeat(9999), ":1:28", "24 deep"),
        (
            format!("int(1, {}1)", "-".repeat(9999)),
            ":1:",
            "200 operators",
        ),
        ("int(1, 9)\n".repeat(9999), "", "64 KB"),
    ] {
        let said = Workspace::with_spec(&spec, &[]).run("gen").exits(2);
        assert!(
            said.stdout.is_empty() && said.stderr.len() < 2000,
            "{}",
            said.stderr
        );
        said.says(&format!("input.spec{place}")).says(message);
    }
}
