//! Groups of cases in `problem.toml`, partial points, and the sets that `gen` writes.

use std::collections::BTreeSet;

use crate::support::{SUM, Workspace};

const GROUPS: &str = "
[[group]]
name = 'small'
points = 30
max = { a = 9, b = 9 }
[[group]]
name = 'large'
points = 70
min = { a = 1e2 }
require = 'a != b'
";

fn problem() -> Workspace {
    let w = Workspace::with_spec("a: int(1, 1000)  b: int(1, 1000)\n", &[]);
    w.write("cases/problem.toml", GROUPS);
    w.case("cases/small/1", "1 2\n", "3\n");
    w.case("cases/large/1", "100 2\n", "102\n");
    w.case("cases/large/2", "500 2\n", "502\n");
    w.script("solutions/right.sh", SUM);
    w.script("solutions/some.sh", "read a b; echo $((a % 256 + b))");
    w
}

/// Each solution's score and the best score.
fn scores(w: &Workspace, flags: &str) -> Vec<String> {
    let said = w.run(&format!("run --format csv {flags}"));
    let rows = said.stdout.lines().skip(1);
    Vec::from_iter(rows.map(|row| Vec::from_iter(row.split(',').skip(4).take(2)).join("/")))
}

#[test]
fn run_scores_by_group() {
    let w = problem();
    assert_eq!(scores(&w, ""), ["100/100", "30/100"]);
    w.run("run").exits(1).says("WA  30");
    assert_eq!(
        w.json("run").problem()["groups"][1]["results"][1]["verdict"],
        "WA"
    );
    w.write("cases/problem.toml", format!("{GROUPS}scoring = 'sum'"));
    assert_eq!(scores(&w, ""), ["100/100", "65/100"]);
    w.write(
        "cases/problem.toml",
        GROUPS.replace("points = 30", "points = 30\nneeds = 'large'"),
    );
    assert_eq!(scores(&w, ""), ["100/100", "0/100"]);
    w.case("cases/stray", "1 1\n", "2\n");
    w.run("run").says("worth no points: stray");
}

#[test]
fn each_case_is_checked_against_its_group() {
    let w = problem();
    w.run("validate").exits(0);
    for (case, input) in [
        ("small/2", "10 1\n"),
        ("large/3", "99 1\n"),
        ("large/3", "100 100\n"),
    ] {
        w.write(format!("cases/{case}.in"), input);
        w.run("validate").exits(1).says(case).says("in the group");
        std::fs::remove_file(w.path(format!("cases/{case}.in"))).unwrap();
    }
    w.script(
        "cases/validator.sh",
        r#"read a b; [ "$*" = "--group small" ] || [ $a = 100 ]"#,
    );
    w.run("validate").exits(1).says("large/2").omits("small/1");
}

#[test]
fn a_faulty_group_is_named() {
    for (old, new, advice) in [
        ("b = 9", "c = 9", "nothing is named `c`"),
        ("b = 9", "b = 0.5", "no whole number"),
        ("'large'", "'small'", "another has its name"),
        ("'large'", "'../x'", "plain name"),
        ("points = 30", "points = -1", "out of range"),
        ("points = 30", "needs = 'lage'", "did you mean `large`"),
        ("points = 30", "pionts = 30", "did you mean `points`"),
    ] {
        let w = problem();
        w.write("cases/problem.toml", GROUPS.replace(old, new));
        w.run("run").exits(2).says(advice).says("problem.toml");
    }
    problem()
        .run("gen --group smal")
        .exits(2)
        .says("did you mean `small`");
}

#[test]
fn gen_keeps_to_a_group_and_to_min() {
    let w = problem();
    for group in ["small", "large"] {
        w.run(&format!(
            "gen -s right --reference right.sh --count 8 --group {group} --out cases/{group}"
        ))
        .exits(0);
    }
    w.run("validate").exits(0).says("19 inputs");
    w.run("gen --min a=1000 --min b=1000")
        .exits(0)
        .says("1000 1000");
    w.run("gen --min a=1001").exits(2).says("--min");
}

#[test]
fn gen_spreads_over_sizes_and_answers_and_a_seed_repeats() {
    let w = Workspace::with_spec(
        "n: int(1, 5000)  k: int(-1e9, 1e9)\na: ints(n, -1e9, 1e9)\n",
        &[],
    );
    w.script(
        "solutions/count.sh",
        r#"read n k; tr ' ' '\n' | grep -cx -- "$k"; true"#,
    );
    let files = |folder: &str| {
        Vec::from_iter(
            w.list(folder)
                .iter()
                .map(|it| w.read(format!("{folder}/{it}"))),
        )
    };
    for (folder, flags) in [("a", "--count 8 -j 1"), ("b", "--count 10 -j 3")] {
        w.run(&format!(
            "gen --seed 5 --reference count.sh --out {folder} {flags}"
        ))
        .exits(0);
    }
    let made = files("a");
    assert_eq!(made, files("b")[..16]);
    let digits = BTreeSet::from_iter(made.iter().step_by(2).map(|it| it.find(' ').unwrap()));
    assert!(
        digits.len() >= 3 && made.iter().any(|it| it.starts_with("5000 ")),
        "{digits:?}"
    );
    assert!(made.iter().filter(|it| *it == "0\n").count() <= 3);
}

#[test]
fn only_the_full_score_of_a_testlib_checker_is_a_pass() {
    let w = problem();
    let checker = |partial: &str| {
        w.script(
            "cases/check.sh",
            &format!("cmp -s $2 $3 && {{ echo points 10 fine >&2; exit 7; }}; {partial}"),
        )
    };
    let flags = "--checker cases/check.sh --set full_score=10";
    for partial in [
        "echo points 2.5 near >&2; exit 7",
        "echo 'partially correct (2.5) near' >&2; exit 0",
    ] {
        checker(partial);
        assert_eq!(scores(&w, flags), ["100/100", "47.5/100"]);
    }
    w.run(&format!("run {flags}"))
        .exits(1)
        .says("gives it 2.5 of 10");
    w.run("run --checker cases/check.sh")
        .exits(2)
        .says("--set full_score");
    w.run("run --checker cases/check.sh --set full_score=1")
        .exits(2)
        .says("gives 10 points");
    w.write("cases/problem.toml", "");
    assert_eq!(scores(&w, flags), ["30/30", "22.5/30"]);
}
