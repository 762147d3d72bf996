//! Nothing that looks like a solution is passed over in silence.

use crate::support::{PRODUCT, SUM, Workspace};

fn with_a_right_one() -> Workspace {
    let w = Workspace::sum();
    w.script("solutions/ann/a.sh", SUM);
    w
}

#[test]
fn a_hand_in_that_cannot_be_run_is_named_and_fails_a_strict_run() {
    for (file, named, advice) in [
        ("bo/sol.zip", "bo/sol.zip", "unpack it"),
        ("bo.tar.gz", "bo.tar.gz", "unpack it"),
        ("bo/sol.py.txt", "bo/sol.py.txt", "take .txt off"),
        ("bo/sol.exe", "bo/sol.exe", "its source"),
        ("bo/report.pdf", "bo/", "no source file"),
        ("bo.unheard", "bo.unheard", "add its language"),
    ] {
        let w = with_a_right_one();
        w.write(format!("solutions/{file}"), "print(3)");
        w.run("").exits(0).says(named).says(advice);
        w.run("--strict").exits(2).says(named);
        w.run("solutions/ann/a.sh --strict").exits(0).omits(named);
    }
}

#[test]
fn notes_and_a_zip_that_was_unpacked_are_no_hand_ins() {
    let w = with_a_right_one();
    for file in ["README.md", "ann/notes.txt", "ann.zip", "docs/plan.pdf"] {
        w.write(format!("solutions/{file}"), "");
    }
    w.run("--strict").exits(0).omits("not run");
}

#[test]
fn a_misspelt_verdict_folder_gets_a_suggestion() {
    for (typed, meant) in [("runtime_error", "run_time_error"), ("WA", "wrong_answer")] {
        let suggestion = format!("did you mean `{meant}`?");
        let w = with_a_right_one();
        w.script(format!("solutions/{typed}/b.sh"), SUM);
        w.json("--strict").exits(2).says(&suggestion);

        let package = Workspace::empty();
        package.write("problem.yaml", "name: Sum\n");
        package.write("data/secret/1.in", "1 2\n");
        package.write("data/secret/1.ans", "3\n");
        package.script("submissions/accepted/a.sh", SUM);
        package.script(format!("submissions/{typed}/b.sh"), SUM);
        package.json("--strict").exits(2).says(&suggestion);
    }
}

#[test]
fn partly_accepted_and_rejected_solutions_are_meant_to_fail() {
    for folder in ["partially_accepted", "rejected"] {
        for (body, code) in [(PRODUCT, 0), (SUM, 1)] {
            let w = with_a_right_one();
            w.script(format!("solutions/{folder}/b.sh"), body);
            w.run("").exits(code);
        }
    }
}
