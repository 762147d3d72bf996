//! `add`, from a pipe and from a terminal.

use crate::support::{IS_GUARDED, SUM, Said, Workspace, need};

fn add(w: &Workspace, input: impl AsRef<[u8]>, arguments: &str) -> Said {
    w.write(w.beside("stdin"), input);
    w.shell(&format!("cat ../stdin | crosscheck add {arguments}"))
}

fn runs_as_told(w: &Workspace, said: Said, verdicts: &str) {
    let command = said.exits(0).after("run it with: ");
    w.shell(&format!("{command} --format json")).gives(verdicts);
}

#[test]
fn a_new_problem_gets_its_folders_and_a_command_that_works() {
    let w = Workspace::empty();
    let said = add(&w, "1 2", "two-sum --answer-text 3").says("solutions/two-sum/");
    assert_eq!(w.read("cases/two-sum/added-1.in"), "1 2\n");
    assert_eq!(w.read("cases/two-sum/added-1.out"), "3\n");
    w.script("solutions/two-sum/a.sh", SUM);
    runs_as_told(&w, said, "AC");
    runs_as_told(&w, add(&w, "2 2\n", "--name 'no answer.v2'"), "RAN");
    add(&w, "2 2\n", "two-smu").says("did you mean `two-sum`?");
    add(&w, "3 2\n", "").exits(2).says("name one of");
}

#[test]
fn the_problem_may_be_left_out_where_there_is_one() {
    for (stem, solution) in [
        ("cases/1", "solutions/a.sh"),
        ("cases/1", "a.sh"),
        ("tests/1", "a.sh"),
        ("1", "a.sh"),
    ] {
        let w = Workspace::empty();
        w.case(stem, "1 2\n", "3\n");
        w.script(solution, SUM);
        w.write(
            "crosscheck.toml",
            "[language.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n",
        );
        runs_as_told(&w, add(&w, "-1 -2\n", "--answer-text -3"), "AC");
        assert_eq!(w.read(stem.replace('1', "added-1.out")), "-3\n");
    }
}

#[test]
fn with_no_problem_named_an_empty_workspace_becomes_flat() {
    let w = Workspace::empty();
    w.run("init").exits(0);
    let said = add(&w, "1 2", "--answer-text 3").says("a solution in solutions/,");
    w.script("solutions/a.sh", SUM);
    runs_as_told(&w, said, "AC");
}

#[test]
fn the_tests_of_cph_are_not_hidden() {
    let w = Workspace::empty();
    w.script("a.sh", SUM);
    let tests = r#"{"tests": [{"input": "1 2", "output": "3"}]}"#;
    w.write(format!(".cph/.a.sh_{}.prob", "0".repeat(32)), tests);
    add(&w, "2 2", "").exits(2).says("crosscheck add a.cpp");
    add(&w, "2 2", "a.sh --answer-text 4").exits(0);
    w.json("a.sh").exits(0).gives("AC AC");
}

#[test]
fn pasted_text_is_cleaned_and_split() {
    let w = Workspace::sum();
    let both = "\u{feff}1\u{a0}5\r\n---\r\n===\r\n6\r\n";
    add(&w, both, "--separator ===").exits(0);
    assert_eq!(w.read("cases/added-1.in"), "1 5\n---\n");
    assert_eq!(w.read("cases/added-1.out"), "6\n");
    add(&w, "1\n---\n2\n---\n", "--separator ---")
        .exits(2)
        .says("2 lines");
    w.write("cases/problem.toml", "compare = 'exact'");
    add(&w, "1\r\n2", "").exits(0);
    assert_eq!(w.read("cases/added-2.in"), "1\r\n2");
}

#[test]
fn bad_requests_write_nothing() {
    let w = Workspace::empty();
    for (input, arguments, why) in [
        (" \r\n\u{a0}", "p", "the input is empty"),
        ("{\\rtf1 1}", "p", "not plain text"),
        ("1", "p --name ../x", "cannot be a case's name"),
        ("1", "../p", "plain name"),
        ("1", "wrong_answer", "means something else"),
        ("1", "p --answer 3", "--answer-text"),
        ("1", "p --answer -", "both be stdin"),
        ("1", "p --from a.py", "none of its solutions"),
    ] {
        add(&w, input, arguments).exits(2).says(why);
    }
    let endless = w.shell("yes | crosscheck add p");
    endless.exits(2).says("larger than 64 MB");
    assert!(w.list("").is_empty());
}

#[test]
fn a_duplicate_is_recognised_and_only_gains_a_missing_answer() {
    let w = Workspace::sum();
    w.write("cases/bare.in", "5 5\r\n");
    let same = add(&w, "1 2", "--answer-text 3 --format json").exits(0);
    assert_eq!(same.problem()["case"], "sample");
    assert_eq!(same.problem()["is_duplicate"], true);
    add(&w, "1 2", "--answer-text 4")
        .exits(2)
        .says("cases/sample.out holds a different");
    add(&w, "5 5", "--answer-text 10").exits(0);
    assert_eq!(
        w.list("cases"),
        ["bare.in", "bare.out", "sample.in", "sample.out"]
    );
    assert_eq!(w.read("cases/sample.out"), "3\n");
}

#[test]
fn a_name_never_pairs_with_another_cases_files() {
    let w = Workspace::sum();
    w.write("cases/ADDED-1.ans", "stale\n");
    w.write("cases/added-2.in.txt", "7 7\n");
    w.write("cases/input1.txt", "8 8\n");
    add(&w, "2 2", "").exits(0).says("cases/added-3.in");
    for name in ["Sample", "sample.in", "input1", "added-1"] {
        add(&w, "3 3", &format!("--name {name}"))
            .exits(2)
            .says("is taken");
    }
}

#[test]
fn an_invalid_input_is_saved_only_by_force() {
    let w = Workspace::with_spec("int(1, 9) int(1, 9)\n", &[("a", SUM)]);
    add(&w, "1 10", "").exits(1).says("the input:1:3");
    w.write("cases/problem.toml", "validator = 'odd.sh'");
    w.script(
        "cases/odd.sh",
        "read a b; [ $a != 2 ] || { echo even >&2; exit 3; }",
    );
    add(&w, "2 1", "").exits(1).says("even");
    assert_eq!(w.list("cases"), ["input.spec", "odd.sh", "problem.toml"]);
    add(&w, "2 1", "--force").exits(0).says("even");
    assert_eq!(w.read("cases/added-1.in"), "2 1\n");
}

#[test]
fn a_solution_gives_the_answer_only_if_it_ends_well() {
    let w = Workspace::sum();
    w.script("solutions/crash.sh", "echo 9; exit 3");
    w.script("solutions/spin.sh", "echo 9; while :; do :; done");
    w.script("solutions/mute.sh", ":");
    w.script("solutions/wrong_answer/off.sh", "echo 0");
    add(&w, "4 5", "--from crash").exits(1).says("RE");
    add(&w, "4 5", "--from spin --time-limit 50ms")
        .exits(1)
        .says("TLE");
    add(&w, "4 5", "--from mute")
        .exits(2)
        .says("printed nothing");
    add(&w, "4 5", "--from off").exits(2).says("meant to fail");
    if IS_GUARDED {
        let peek = format!("cat {}", w.path("cases/sample.out").display());
        w.script("solutions/peek.sh", &peek);
        add(&w, "4 5", "--from peek").exits(1);
        add(&w, "1 2", "--from peek --no-sandbox").exits(0);
    }
    assert_eq!(w.list("cases"), ["added-1.in", "sample.in", "sample.out"]);
    w.write(
        "cases/problem.toml",
        "input_file = 'a.in'\noutput_file = 'a.out'",
    );
    w.script(
        "files.sh",
        "read a b <a.in; echo $((a + b)) >a.out; echo done",
    );
    add(&w, "4 5", "--from files.sh")
        .exits(0)
        .says("from files.sh");
    assert_eq!(w.read("cases/added-1.out"), "9\n");
}

#[test]
fn a_plain_folder_is_not_made_a_workspace() {
    let w = Workspace::empty();
    w.case("1", "1 2\n", "3\n");
    add(&w, "2 2", "other").exits(2).says("crosscheck init DIR");
    assert_eq!(w.list(""), ["1.in", "1.out"]);
}

/// Types the file's keys once the prompt shows, and checks that the terminal is left as it was.
const TYPIST: &str = r#"
import os, pty, subprocess, sys, termios, threading
ours, theirs = pty.openpty()
before = termios.tcgetattr(theirs)
add = subprocess.Popen(["crosscheck", "add", *sys.argv[1:]], stdin=theirs, stderr=theirs)
os.read(ours, 1)
def drain():
    while os.read(ours, 4096): pass
threading.Thread(target=drain, daemon=True).start()
keys = open("../keys", "rb").read()
while keys: keys = keys[os.write(ours, keys):]
code = add.wait(20)
assert termios.tcgetattr(theirs) == before
os._exit(code)
"#;

#[test]
fn a_terminal_takes_lines_of_any_length() {
    need!("python3");
    let w = Workspace::sum();
    w.write(w.beside("typist.py"), TYPIST);
    let typed = |keys: &str| {
        w.write(w.beside("keys"), keys);
        w.shell("python3 ../typist.py")
    };
    let long = "1234567 ".repeat(5000);
    typed(&format!("2\r{long}\r\x0442\x04")).exits(0);
    assert_eq!(w.read("cases/added-1.in"), format!("2\n{long}\n"));
    assert_eq!(w.read("cases/added-1.out"), "42\n");
    typed("7\r\x04\x04").exits(0).says("with no answer");
    typed("8\r\x049\x03").exits(130);
    assert_eq!(w.list("cases").len(), 5);
    w.write(w.beside("keys"), "7\r\x0449\x04");
    w.shell("python3 ../typist.py --name added-2").exits(0);
    assert_eq!(w.read("cases/added-2.out"), "49\n");
}

#[test]
fn a_solution_named_by_its_path_is_that_one_and_no_other() {
    let w = Workspace::sum();
    w.script("solutions/brute.sh", SUM);
    w.script("solutions/wrong_answer/x.sh", "echo 0");
    let from = |name: &str| {
        w.shell(&format!(
            "cd cases; echo 4 5 | crosscheck add --from {name}"
        ))
    };
    (from("solutions/wrong_answer/x.sh").exits(2)).says("is meant to fail");
    from("solutions/brute.sh").exits(0);
    assert_eq!(w.read("cases/added-1.out"), "9\n");
    w.write("cases/problem.toml", "reference = '../solutions/brute.sh'");
    w.json("-c sample").exits(0).gives("AC WA");
}

#[test]
fn the_tests_in_a_zip_are_not_hidden() {
    let w = Workspace::empty();
    w.script("a.sh", "echo 4");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(w.path("tests.zip")).unwrap());
    for (name, text) in [("1.in", "1 2\n"), ("1.out", "3\n")] {
        (zip.start_file(name, zip::write::SimpleFileOptions::default())).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    (add(&w, "2 2", "--answer-text 4").exits(2)).says("hide the tests in tests.zip");
    w.shell("mkdir tests; mv tests.zip tests").exits(0);
    add(&w, "2 2", "--answer-text 4").exits(0);
    w.json("a.sh").exits(1).gives("AC WA");
}

#[test]
fn a_folder_of_cph_gets_no_second_problem() {
    let w = Workspace::empty();
    w.write(format!(".cph/.a.sh_{}.prob", "0".repeat(32)), "{}");
    add(&w, "2 2", "other").exits(2).says(".cph/");
    w.run("listen --port 0").exits(2).says(".cph/");
}

#[test]
fn the_output_of_a_command_can_stand_for_a_file() {
    let w = Workspace::sum();
    let piped = "bash -c 'crosscheck add --input <(echo 4 5) --answer <(echo 9)'";
    w.shell(piped).exits(0);
    assert_eq!(w.read("cases/added-1.in"), "4 5\n");
    assert_eq!(w.read("cases/added-1.out"), "9\n");
}

#[test]
fn a_change_to_the_answer_is_told() {
    let w = Workspace::sum();
    (add(&w, "4 5", "--answer-text a\u{a0}b").exits(0)).says("cleaned out of the answer");
}

#[test]
fn the_first_case_of_a_workspace_goes_among_its_cases_when_a_solution_is_named() {
    let w = Workspace::with_spec("int(1, 5)", &[("a", "echo 1")]);
    w.write("first.txt", "3\n");
    w.run("add solutions/a.sh --input first.txt").exits(0);
    assert_eq!(w.list("cases"), ["added-1.in", "input.spec"]);
}
