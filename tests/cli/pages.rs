//! What the commands take from a problem's page: samples, limits and the outputs that it allows.

use serde_json::json;

use crate::support::Workspace;

const SEARCH: &str = "stress mine.sh theirs.sh --seed 1 --count 20";

/// A page that asks for the number itself, with more words in its output section.
fn page(output: &str) -> String {
    format!(
        "Echo\ntime limit per test3 seconds\nmemory limit per test128 megabytes\n\
         A cave has 500 walls.\nInput\nThe only line contains an integer n (1 ≤ n ≤ 9).\n\
         Output\nPrint n. {output}\nExamples\nInputCopy\n4\nOutputCopy\n4\nInputCopy\n5\nOutputCopy\n5\n\
         Note\nThe cave answers at once.\n"
    )
}

/// Only the page and two solutions. `mine.sh` does `deed` before it prints.
fn folder(output: &str, deed: &str) -> Workspace {
    let w = Workspace::empty();
    w.write("problem.txt", page(output));
    w.script("mine.sh", &format!("read n; {deed}; echo $n"));
    w.script("theirs.sh", "read n; echo $n");
    w
}

#[test]
fn the_page_alone_finds_a_counterexample_that_can_be_run_again() {
    let w = folder("", "[ $n -eq 9 ] && n=0");
    let said = (w.run(&format!("{SEARCH} --statement problem.txt")).exits(1))
        .says("from problem.txt: 2 samples, time limit 3s, memory limit 128 MB")
        .says("saved as found/")
        .omits("doubtful");
    let rerun = said.after("check a fix with: ");
    w.shell(&rerun).exits(1).says("limits 3s and 128 MB");
    w.script("mine.sh", "read n; echo $n");
    w.shell(&rerun).exits(0);
}

#[test]
fn a_page_from_stdin_is_kept_for_the_rerun() {
    let w = folder("", "[ $n -eq 5 ] && n=0");
    let said = w.shell(&format!("crosscheck {SEARCH} --statement - < problem.txt"));
    let rerun = said
        .exits(1)
        .says("on case sample2")
        .after("check a fix with: ");
    w.shell(&rerun).exits(1).says("WA");
}

#[test]
fn the_page_s_tolerance_and_case_hold_unless_a_flag_or_setting_says_otherwise() {
    let w = folder(
        "An error of 10^-3 is allowed. You may print it in any case.",
        "n=$n.0001",
    );
    let run = "run mine.sh --statement problem.txt";
    w.run(run).exits(0);
    w.run(&format!("{run} --tolerance 1e-9")).exits(1);
    w.write("problem.toml", "time_limit = \"1s\"\ntolerance = 1e-9");
    let used = &w.json("infer --statement problem.txt").exits(0).problem()["statement"];
    assert_eq!(
        [&used["time_limit_ms"], &used["tolerance"]],
        [&json!(null); 2]
    );
    assert_eq!(used["memory_limit_kb"], 128 << 10);
    w.write("problem.toml", "");
    w.case("own", "1\n", "YES\n");
    w.script("mine.sh", "echo yes");
    w.run(run).exits(0).says("1 case");
}

#[test]
fn with_several_answers_a_difference_is_doubtful_and_a_crash_is_not() {
    let any = "If there are several, print any of them.";
    let search = format!("{SEARCH} --no-save --statement problem.txt");
    let w = folder(any, "[ $n -eq 9 ] && n=0");
    (w.run(&search).exits(1))
        .says("problem.txt allows several answers")
        .says("shows a failure only if")
        .says("\"print any of them\"");
    // It differs on the samples too, which must not end the search.
    w.script("mine.sh", "read n; [ $n -eq 9 ] && exit 3; echo 0");
    let failures = &w.json(&search).exits(1).problem()["failures"];
    assert_eq!(failures[0]["verdict"], "RE");
    assert_eq!(failures[0]["legality"], "likely");
    assert_eq!(failures[1]["legality"], "doubtful");
}

#[test]
fn a_statement_beside_the_cases_is_found_unasked() {
    let w = Workspace::empty();
    w.case("cases/echo/1", "2\n", "2\n");
    w.write(
        "cases/echo/statement.md",
        "## Input\n\n$1 \\le n \\le 77$\n",
    );
    w.run("infer echo").exits(0).says("int(1, 77)");
    w.run("infer cases/echo/1.in").exits(0).says("int(1, 77)");
    w.write("cases/echo/statement.md", "Ask Mira for it.");
    (w.run("infer echo").exits(0)).says("statement.md does not look like a statement");
    w.run("infer echo --statement cases/echo/statement.md")
        .exits(2);
}

#[test]
fn the_user_s_spec_outranks_the_statement() {
    let w = folder("", "[ $n -eq 9 ] && n=0");
    w.write("statement.txt", page(""));
    w.write("input.spec", "n: int(1, 8)");
    (w.run(SEARCH).exits(0))
        .says("own spec or generator makes the inputs")
        .omits("time limit 3s")
        .omits("2 samples");
    w.run(&format!("{SEARCH} --statement problem.txt"))
        .exits(0)
        .says("time limit 3s");
}

#[test]
fn bench_still_times_the_cases_if_a_statement_found_unasked_gives_no_spec() {
    let w = folder("", "true");
    w.write("statement.txt", page(""));
    w.case("blank", "\n", "\n");
    (w.run("bench theirs.sh --runs 1").exits(0)).says("no search for slow inputs");
}

#[test]
fn a_package_s_own_statement_is_used() {
    let w = Workspace::empty();
    w.write("echo/problem.yaml", "name: Echo\n");
    w.write("echo/data/secret/1.in", "2\n");
    w.write("echo/data/secret/1.ans", "2\n");
    for (language, most) in [("de", 11), ("en", 77)] {
        let tex = format!("\\section*{{Input}}\nOne integer $n$ ($1 \\le n \\le {most}$).");
        w.write(
            format!("echo/problem_statement/problem.{language}.tex"),
            tex,
        );
    }
    w.run("infer echo").exits(0).says("int(1, 77)");
}

#[test]
fn shrink_gen_and_bench_take_the_page_too() {
    let w = folder("", "[ $n -ge 7 ] && n=0");
    w.write("big.txt", "9\n");
    let shrunk = w.json("shrink mine.sh theirs.sh big.txt --no-save --statement problem.txt");
    assert_eq!(shrunk.exits(1).failure()["input"], "7\n");
    (w.run("gen theirs.sh --count 9 --out made --statement problem.txt")
        .exits(0))
    .says("wrote 9 inputs");
    let timed = w.json("bench theirs.sh --runs 1 --time 300ms --statement problem.txt");
    assert_eq!(timed.exits(0).problem()["time_limit_ms"], 3000.0);
}

#[test]
fn a_page_is_read_however_it_was_saved() {
    let w = Workspace::empty();
    let text = format!("\u{feff}{}", page("").replace('\n', "\r\n"));
    w.write(
        "wide.txt",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    let inferred = w.json("infer --statement wide.txt").exits(0).problem();
    assert_eq!(
        inferred["statement"]["samples"][1],
        json!({"input": "5\n", "output": "5\n"})
    );
    w.write("1.in", "4\n");
    (w.shell("crosscheck infer 1.in --constraints - < wide.txt")
        .exits(0))
    .says("int(1, 9)")
    .omits("500");
}

#[test]
fn what_is_no_statement_gets_an_error() {
    let w = Workspace::empty();
    for (text, cause) in [
        ("%PDF-1.4\n".to_owned(), "is a PDF document"),
        ("3\n1 2 3\n".to_owned(), "does not look like a statement"),
        ("n ≤ 5\n".repeat(300_000), "is over 2 MB"),
        ("Input\nn ≤ 5\n".to_owned(), "problem.txt has no sample"),
    ] {
        w.write("problem.txt", text);
        w.run("infer --statement problem.txt").exits(2).says(cause);
    }
    (w.run("stress problem.txt").exits(2)).says("write --statement before it");
    w.run("infer --statement absent.txt")
        .exits(2)
        .says("cannot read absent.txt");
}
