//! `--format junit`. Every test also holds the XML against the exit code.

use roxmltree::{Document, Node};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{PRODUCT, SUM, Said, Workspace, wait_until};

struct Junit {
    /// "class name outcome", for each test.
    tests: Vec<String>,
    /// Every attribute and text.
    words: String,
}

impl Junit {
    #[track_caller]
    fn read(said: Said, code: i32) -> Self {
        let xml = said.exits(code).stdout;
        let document = Document::parse(&xml).unwrap_or_else(|fault| panic!("{fault}:\n{xml}"));
        let named = |name| (document.descendants()).filter(move |it| it.has_tag_name(name));
        for (total, name) in [
            ("failures", "failure"),
            ("errors", "error"),
            ("tests", "testcase"),
        ] {
            let stated = document.root_element().attribute(total);
            assert_eq!(stated, Some(&*named(name).count().to_string()), "{xml}");
        }
        let is_red = named("failure").chain(named("error")).count() > 0;
        assert_eq!(is_red, code != 0, "{xml}");
        let describe = |test: Node| {
            let mut parts = test.children().map(|it| it.tag_name().name());
            let outcome = parts.find(|it| ["failure", "error", "skipped"].contains(it));
            let [class, name] = ["classname", "name"].map(|it| test.attribute(it).unwrap());
            format!("{class} {name} {}", outcome.unwrap_or("ok"))
        };
        let words = document.descendants().flat_map(|node| {
            let text = node.text().filter(|_| node.is_text());
            node.attributes().map(|it| it.value()).chain(text)
        });
        Self {
            tests: named("testcase").map(describe).collect(),
            words: Vec::from_iter(words).join("\n"),
        }
    }

    #[track_caller]
    fn has(self, tests: &[&str]) -> Self {
        assert_eq!(self.tests, tests);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.words.contains(text), "no {text:?} in:\n{}", self.words);
        self
    }
}

#[track_caller]
fn junit(w: &Workspace, arguments: &str, code: i32) -> Junit {
    Junit::read(w.run(&format!("{arguments} --format junit")), code)
}

#[test]
fn each_solution_and_case_is_a_test_with_its_own_diff() {
    let w = Workspace::sum();
    w.case("cases/tens", "10 20\n", "30\n");
    w.script("solutions/a.sh", SUM);
    w.script("solutions/b.sh", PRODUCT);
    let passes = ["sum.a_sh sample ok", "sum.a_sh tens ok"];
    let failures = ["sum.b_sh sample failure", "sum.b_sh tens failure"];
    (junit(&w, "run", 1).has(&[passes, failures].concat()))
        .says("input\n    10 20\n")
        .says("b.sh -c tens");
    junit(&w, "run -s a", 0).has(&passes);
}

#[test]
fn a_failure_that_is_meant_passes_and_a_broken_promise_fails() {
    let w = Workspace::sum();
    w.script("solutions/wrong_answer/b.sh", PRODUCT);
    let class = "sum.wrong_answer/b_sh";
    (junit(&w, "run", 0).has(&[&format!("{class} sample ok")])).says("as meant, WA");
    junit(&w, "run --must-pass", 1).has(&[&format!("{class} sample failure")]);
    let promise = format!("{class} promise 1 failure");
    w.script("solutions/wrong_answer/b.sh", SUM);
    junit(&w, "run", 1).has(&[&format!("{class} sample ok"), &promise]);
    w.script("solutions/wrong_answer/b.sh", "exit 1");
    assert_eq!(
        junit(&w, "run", 1).tests[0],
        format!("{class} sample failure")
    );
}

#[test]
fn what_is_not_checked_is_skipped() {
    let w = Workspace::sum();
    w.write("cases/unanswered.in", "2 5\n");
    let language = "[language.none]\nextensions = ['none']\nrun = 'no-such-runtime {source}'\n";
    w.write("crosscheck.toml", language);
    w.script("solutions/a.sh", SUM);
    w.write("solutions/b.none", "?");
    junit(&w, "run", 0).has(&[
        "sum.a_sh sample ok",
        "sum.a_sh unanswered skipped",
        "sum.b_none sample skipped",
        "sum.b_none unanswered skipped",
    ]);
    junit(&w, "run --strict", 2).says("b.none was skipped");
    junit(&w, "run -c unanswered", 2).says("no output was compared");
}

#[test]
fn what_cannot_be_judged_is_an_error() {
    let w = Workspace::sum();
    let language =
        "[language.none]\nextensions = ['none']\ncompile = 'false {source}'\nrun = 'true'\n";
    w.write("crosscheck.toml", language);
    w.script("solutions/a.sh", SUM);
    w.write("solutions/b.none", "?");
    junit(&w, "run", 1).has(&["sum.a_sh sample ok", "sum.b_none sample error"]);
    w.script("cases/check.sh", "kill -9 $$");
    w.write("cases/problem.toml", "checker = 'check.sh'");
    junit(&w, "run -s a", 2).has(&["sum.a_sh sample error", "sum error 1 error"]);
}

#[test]
fn an_invalid_input_is_a_failure() {
    let w = Workspace::sum();
    w.case("cases/zero", "0 0\n", "0\n");
    w.script("solutions/a.sh", SUM);
    w.script("cases/valid.sh", "read a b; [ $a -gt 0 ]");
    w.write("cases/problem.toml", "validator = 'valid.sh'");
    let invalid = "sum.inputs cases/zero.in failure";
    junit(&w, "run", 1).has(&["sum.a_sh sample ok", "sum.a_sh zero ok", invalid]);
    junit(&w, "validate", 1).has(&[invalid, "sum.inputs valid ok"]);
    junit(&w, "validate -c sample", 0).has(&["sum.inputs valid ok"]);
}

#[test]
fn errors_and_interruptions_still_give_one_document() {
    let w = Workspace::sum();
    let started = w.beside("started");
    w.script("solutions/a.sh", &format!("touch {started:?}; sleep 30"));
    junit(&w, "run -s nobody", 2).says("nobody");
    junit(&w, "run --jbos 2", 2).says("--jbos");
    junit(&w, "run --html no/page.html", 2).says("cannot write");
    let mut command = w.crosscheck("--format junit --time-limit 30 --no-sandbox");
    let child = command.spawn().unwrap();
    wait_until("it runs", || started.exists());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let said = Said::from(child.wait_with_output().unwrap());
    Junit::read(said, 130).has(&["crosscheck interrupted error"]);
}

#[test]
fn commands_that_have_no_tests_refuse_it() {
    let w = Workspace::sum();
    for command in ["gen", "watch", "infer", "doctor", "init", "add", "listen"] {
        let said = w.run(&format!("{command} --format junit")).exits(2);
        said.says("[possible values: human, json, jsonl]");
    }
}

#[test]
fn hostile_output_and_names_stay_visible_text() {
    let w = Workspace::empty();
    w.case(
        "cases/<a>\"&\x01\u{202e}",
        "]]></failure>\x1b[31m\0\u{ffff}\n",
        "3\n",
    );
    w.script("solutions/\x1b[1m.sh", r"cat; printf '\377\r<!--' >&2");
    (junit(&w, "run", 1).has(&[r#"sum.\x1b[1m_sh <a>"&\x01\u{202e} failure"#]))
        .says(r"]]></failure>\x1b[31m\x00\u{ffff}")
        .says(r"\r<!--");
}

#[test]
fn stress_and_bench_have_a_test_for_each_solution() {
    let solutions = [("a", SUM), ("b", SUM), ("c", PRODUCT)];
    let w = Workspace::with_spec("int(5, 9) int(5, 9)\n", &solutions);
    let found = junit(&w, "stress --no-save", 1).says("input\n    5 5\n");
    found.has(&[
        "sum.c_sh stress failure",
        "sum.a_sh stress ok",
        "sum.b_sh stress ok",
    ]);
    junit(&w, "stress -s a -s b --count 5", 0).says("no failure on 5 inputs");
    let bench = "bench --no-save --runs 1 --time 300ms";
    let timed = junit(&w, bench, 1).says("median_ms");
    assert_eq!(timed.tests[0], "sum.c_sh bench failure");
    junit(&w, &format!("{bench} -s a"), 0).has(&["sum.a_sh bench skipped"]);
}

#[test]
fn stress_and_bench_skip_what_they_did_not_check() {
    let w = Workspace::with_spec("int(5, 9) int(5, 9)\n", &[("a", SUM)]);
    junit(&w, "stress --count 5", 2).has(&["sum.a_sh stress skipped", "sum error 1 error"]);
    let language = "[language.none]\nextensions = ['none']\nrun = 'no-such-runtime {source}'\n";
    w.write("crosscheck.toml", language);
    w.script("solutions/b.sh", SUM);
    w.write("solutions/c.none", "?");
    for command in ["stress --count 5", "bench --runs 1 --time 300ms"] {
        let tests = junit(&w, command, 0).tests;
        assert!(tests[2].starts_with("sum.c_none") && tests[2].ends_with("skipped"));
    }
}
