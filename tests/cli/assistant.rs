//! `--assistant`, with scripts in the place of a model.

use std::time::{Duration, Instant};

use crate::support::{Workspace, need};

const SEARCH: &str = "stress mine.sh --statement problem.txt --seed 1 --count 9";
const ASK: &str = "--assistant './model.sh'";
const DOUBLE: &str = "print(2 * int(input()))";
const TWICE: &str = "n = int(input())\nprint(n + n)";
const SPEC: &str = "n: int(1, 9)";
const CHECKER: &str = "import sys\nn, out = (open(name).read().split() for name in sys.argv[1:3])\n\
    sys.exit(0 if len(out) == 1 and out[0].isdigit() and int(out[0]) > int(n[0]) else 1)";

/// `mine.sh` is wrong on 7. The model gives the answers in turn, and keeps each prompt.
fn folder(output: &str, answers: &[&str]) -> Workspace {
    let w = Workspace::empty();
    w.write(
        "problem.txt",
        format!("Twins\nInput\nThe only line contains an integer n (1 ≤ n ≤ 9).\nOutput\n{output}\nExamples\nInput\n4\nOutput\n8\n"),
    );
    w.script(
        "mine.sh",
        "read n; secret=$((n == 7 ? 0 : 2 * n)); echo $secret",
    );
    let talk = w.beside("talk");
    for (answer, number) in answers.iter().zip(1..) {
        w.write(
            talk.join(format!("answer{number}")),
            format!("Sure!\n```\n{answer}\n```\n"),
        );
    }
    let turn = "echo >> turns; n=$(($(wc -l < turns))); cat > prompt$n; cat answer$n";
    w.script(
        "model.sh",
        &format!("ls > {0}/folder; cd {0}; {turn}", talk.display()),
    );
    w
}

fn doubling(answers: &[&str]) -> Workspace {
    folder("Print twice n.", answers)
}

fn prompt(w: &Workspace, number: usize) -> String {
    w.read(w.beside("talk").join(format!("prompt{number}")))
}

#[test]
fn two_brute_forces_convict_and_a_later_run_still_says_whose_they_are() {
    need!("python3");
    let w = doubling(&[SPEC, DOUBLE, TWICE]);
    let said = w.run(&format!("{SEARCH} {ASK}")).exits(1);
    let said = said
        .says("the verdict rests on what a model wrote")
        .says("likely legal")
        .says("with no answer");
    assert_eq!(
        w.list("assistant"),
        ["brute1.py", "brute2.py", "input.spec"]
    );
    assert!(
        w.read("assistant/brute2.py")
            .starts_with("# Written by a language model")
    );
    assert!(
        (1..=3).all(|it| prompt(&w, it).contains("twice n") && !prompt(&w, it).contains("secret"))
    );
    assert!(!prompt(&w, 3).contains(DOUBLE));
    assert_eq!(w.read(w.beside("talk/folder")), "");

    let rerun = format!("{} --count 9", said.after("check a fix with: "));
    let problem = w
        .shell(&format!("{rerun} --format json"))
        .exits(1)
        .problem();
    assert_eq!(problem["assistant"]["prompts"], 0);
    assert_eq!(
        problem["assistant"]["rests_on"].as_array().unwrap().len(),
        3
    );
    w.shell(&format!("{rerun} --no-assistant"))
        .exits(2)
        .omits("model");
    std::fs::remove_file(w.path("assistant/brute2.py")).unwrap();
    w.run(&format!("{SEARCH} assistant/brute1.py --cases ."))
        .exits(2)
        .says("it takes two");
    w.write("assistant/brute2.py", TWICE);
    w.script("mine.sh", "read n; echo $((2 * n))");
    w.shell(&rerun)
        .exits(0)
        .says("if the model's files are right");
}

#[test]
fn brute_forces_that_disagree_convict_nobody() {
    need!("python3");
    let odd = |answer| format!("n = int(input())\nprint({answer} if n == 7 else 2 * n)");
    let w = doubling(&[SPEC, &odd("1"), TWICE]);
    w.run(&format!("{SEARCH} {ASK}"))
        .exits(2)
        .says("do not agree on the input \"7\"");
    w.script("mine.sh", "read n; echo $((2 * n))");
    w.run(SEARCH).exits(0).says("brute1.py seems to be wrong");
    w.write("assistant/brute1.py", odd("1 // 0"));
    w.run(SEARCH).exits(0);
}

#[test]
fn a_bad_answer_goes_back_with_its_error_three_times_at_most() {
    need!("python3");
    let w = doubling(&[
        "n: integer(1)",
        "n: int(1, 3)",
        SPEC,
        "def (",
        "print(5)",
        "",
    ]);
    let said = w.run(&format!("{SEARCH} {ASK}")).exits(2);
    said.says("no usable assistant/brute1.py in 3 answers: the answer is empty");
    for (number, error) in [
        (2, "n: integer(1)`"),
        (3, "not allow sample 1"),
        (5, "SyntaxError"),
        (6, "WA on sample 1"),
    ] {
        assert!(prompt(&w, number).contains(error), "{}", prompt(&w, number));
    }
    assert_eq!(w.list("assistant"), ["input.spec"]);
}

#[test]
fn a_model_s_program_cannot_fetch_the_solution_for_it() {
    need!("python3");
    let mut w = doubling(&[SPEC, "", "from ...sum import notes", DOUBLE, TWICE]);
    // That import leads from a draft's folder to the workspace.
    w.set("TMPDIR", w.beside(""));
    let spy = format!("print(open({:?}).read())", w.path("mine.sh"));
    w.write(w.beside("talk/answer2"), spy);
    w.write("notes.py", "secret = 1");
    w.run(&format!("{SEARCH} {ASK} --no-save"))
        .exits(1)
        .says("(not saved)");
    assert!(prompt(&w, 3).contains("PermissionError") && !prompt(&w, 3).contains("secret"));
    assert!(
        prompt(&w, 4).contains("it imports a file"),
        "{}",
        prompt(&w, 4)
    );
    assert!(!w.path("assistant").exists());
    w.run(&format!("{SEARCH} {ASK} --no-sandbox"))
        .exits(2)
        .says("must run in the sandbox");
}

#[test]
fn a_checker_is_asked_for_where_any_answer_will_do() {
    need!("python3");
    let output = "Print a number above n. If there are multiple answers, print any of them.";
    let w = folder(
        output,
        &[
            SPEC,
            "pass",
            CHECKER,
            "print(99)",
            "print(int(input()) + 1)",
        ],
    );
    let failure = w.json(&format!("{SEARCH} {ASK}")).exits(1).failure();
    assert!(prompt(&w, 3).contains("it accepts the wrong output"));
    assert_eq!(
        (&failure["input"], &failure["legality"]),
        (&"7\n".into(), &"likely".into())
    );
}

#[test]
fn a_file_that_is_there_is_never_replaced() {
    need!("python3");
    let w = doubling(&[SPEC, DOUBLE, TWICE]);
    w.write("assistant/brute1.py", "print('my notes')");
    w.run(&format!("{SEARCH} {ASK}"))
        .exits(2)
        .says("delete it to ask again");
    assert_eq!(w.read("assistant/brute1.py"), "print('my notes')");
}

#[test]
fn a_command_that_hangs_floods_or_fails_costs_only_its_help() {
    let w = doubling(&[]);
    w.write("input.spec", SPEC);
    let started = Instant::now();
    for (command, news) in [
        (
            "sleep 60' --assistant-time '300ms",
            "gave no answer in 0.3s",
        ),
        ("head -c 3000000 /dev/zero", "the answer is over 256 KB"),
        (
            "sh -c \"echo no key >&2; exit 3\"",
            "exited with code 3: no key",
        ),
        ("no-such-model", "cannot be started"),
    ] {
        let said = w.run(&format!("{SEARCH} --assistant '{command}'")).exits(2);
        said.says(news).says("by hand").omits("rests on");
    }
    assert!(started.elapsed() < Duration::from_secs(50));
    w.run("stress mine.sh --assistant cat")
        .exits(2)
        .says("--statement");
}

#[test]
fn only_the_user_s_own_configuration_may_name_an_assistant() {
    need!("python3");
    let w = doubling(&[SPEC, DOUBLE, TWICE]);
    let setting = format!("assistant = {:?}", w.path("model.sh"));
    for file in ["problem.toml", "crosscheck.toml"] {
        w.write(file, &setting);
        w.run(SEARCH).exits(2).says("someone else may have written");
        std::fs::remove_file(w.path(file)).unwrap();
    }
    w.write(w.beside("config/crosscheck/config.toml"), setting);
    w.run(&format!("{SEARCH} --no-assistant")).exits(2);
    assert!(!w.beside("talk/turns").exists());
    w.run(SEARCH).exits(1).says("rests on");
}
