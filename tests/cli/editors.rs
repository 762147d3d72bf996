//! What an editor needs: a list of cases, whole texts, a search that it can steer, and a way to stop.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{PRODUCT, Reaped, SUM, Workspace, texts};

/// A command that goes on until its stdin is closed.
struct Started {
    child: Reaped,
    stdout: BufReader<ChildStdout>,
}

impl Started {
    fn new(w: &Workspace, arguments: &str) -> Self {
        let mut command = w.crosscheck(&format!("{arguments} --format jsonl"));
        command.env("CROSSCHECK_STOP_WITH_STDIN", "1");
        let mut child = Reaped(command.stdin(Stdio::piped()).spawn().unwrap());
        let stdout = BufReader::new(child.0.stdout.take().unwrap());
        Self { child, stdout }
    }

    fn next(&mut self, name: &str) -> Value {
        let lines = (&mut self.stdout).lines();
        let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        events.find(|it| it["event"] == name).expect(name)
    }

    fn stop(mut self) {
        drop(self.child.0.stdin.take());
        assert_eq!(self.next("report")["report"]["status"], "interrupted");
        assert_eq!(self.child.0.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn a_list_gives_files_and_texts_and_runs_nothing() {
    let w = Workspace::sum();
    w.write("cases/long.in", "1 ".repeat(30_000));
    w.write("solutions/a.c", "this does not compile");
    w.write("solutions/accepted/b.py", "");
    let listed = w.json("run solutions/a.c --list").exits(0).problem();
    assert_eq!(
        listed["cases"],
        json!([
            {"name": "long", "input": {"file": "cases/long.in", "text": null}, "answer": null},
            {"name": "sample", "input": {"file": "cases/sample.in", "text": "1 2\n"},
             "answer": {"file": "cases/sample.out", "text": "3\n"}},
        ])
    );
    assert_eq!(listed["other_sources"], json!(["solutions/accepted/b.py"]));
    w.run("run --list").exits(0).says("long  (no answer)");
    w.run("run --list --format csv").exits(2).says("json");
}

#[test]
fn a_list_has_cphs_cases_without_files_and_nothing_for_other_files() {
    let w = Workspace::empty();
    let saved = json!({"tests": [{"input": "1 2\n", "output": "3\n"}]});
    w.write(".cph/.mine.py_ab.prob", saved.to_string());
    for file in ["mine.py", "brute.cpp", "notes.txt"] {
        w.write(file, "text");
    }
    let listed = w.json("run mine.py --list").exits(0).problem();
    assert_eq!(texts(&listed["cases"], "name"), ["cph/1"]);
    let input = &listed["cases"][0]["input"];
    assert_eq!(*input, json!({"file": null, "text": "1 2\n"}));
    assert_eq!(listed["other_sources"], json!(["brute.cpp"]));
    let other = w.json("run notes.txt --list").exits(0).document();
    assert_eq!(other["problems"], json!([]));
}

#[test]
fn cphs_cases_outlast_a_neighbours_first_case_and_a_workspace_above() {
    let w = Workspace::empty();
    let saved = json!({"tests": [{"input": "1 2\n", "output": "3\n"}]});
    w.write("old/.cph/.Two_Sum.py_ab.prob", saved.to_string());
    for file in ["old/Two_Sum.py", "old/New_One.py", "kept"] {
        w.write(file, "1\n");
    }
    let cases_of = |source: &str| {
        let listed = w.run_in("old", &format!("run {source} --list --format json"));
        texts(&listed.exits(0).problem()["cases"], "name")
    };
    w.case("cases/received/sample", "5\n", "5\n");
    w.write("solutions/received/a.py", "");
    assert_eq!(cases_of("Two_Sum.py"), ["cph/1"]);
    w.run_in("old", "add New_One.py --input ../kept --answer-text 1")
        .exits(0);
    assert_eq!(cases_of("Two_Sum.py"), ["cph/1"]);
    assert_eq!(cases_of("New_One.py"), ["new_one-1"]);
}

#[test]
fn details_hold_the_texts_of_every_failure() {
    let w = Workspace::sum();
    w.case("cases/second", "3 4\n", "7\n");
    w.script("solutions/a.sh", &format!("echo debug >&2; {PRODUCT}"));
    let results = w.json("run --details").exits(1).problem()["results"].take();
    assert_eq!(results[0]["details"]["output"]["text"], "2\n");
    let details = &results[1]["details"];
    assert_eq!(details["case"]["input"]["text"], "3 4\n");
    assert_eq!(details["case"]["answer"]["text"], "7\n");
    assert_eq!(details["output"]["text"], "12\n");
    assert_eq!(details["evidence"]["stderr"], "debug");
}

#[test]
fn an_unsaved_counterexample_can_be_kept_with_its_trusted_answer() {
    let w = Workspace::with_spec("int(3, 9) int(3, 9)", &[("a", SUM), ("b", PRODUCT)]);
    let search = "stress --seed 1 --no-save";
    assert!(w.json(search).exits(1).failure()["trusted_output"].is_null());
    let failure = w.json(&format!("{search} --reference a")).failure();
    assert_eq!(failure["trusted_output"], "a.sh");
    assert_eq!(failure["input"], "3 3\n");
    w.write("kept", "3 3\n");
    let keep = "add --found --input kept --answer-text 6";
    let case = w.json(keep).exits(0).problem()["case"].take();
    assert_eq!(w.json(keep).exits(0).problem()["is_duplicate"], true);
    w.json("run").exits(1).gives("AC WA");
    let replayed = w.json("stress --seed 1").exits(1).failure();
    assert_eq!(replayed["was_replayed"], true);
    let file = format!("cases/{}.in", case.as_str().unwrap());
    assert_eq!(replayed["saved"], file);
}

#[test]
fn a_first_counterexample_in_a_round_is_named_after_its_source() {
    let w = Workspace::empty();
    for file in ["a.py", "b.py", "kept"] {
        w.write(file, "1\n");
    }
    let added = w.json("add a.py --found --input kept").exits(0).problem();
    assert_eq!(added["written"], json!(["a-1.in"]));
}

#[test]
fn a_search_goes_past_the_inputs_that_are_called_illegal() {
    let wrong = "read n; [ $n -ge 8 ] && n=0; echo $n";
    let w = Workspace::with_spec("int(1, 9)", &[("a", "cat"), ("b", wrong)]);
    w.write("eight", "8\n");
    w.write("nine", "9\n");
    let search = "stress --seed 1 --no-save --time 1s";
    assert_eq!(w.json(search).exits(1).failure()["input"], "8\n");
    let failure = w.json(&format!("{search} --illegal eight")).failure();
    assert_eq!(failure["input"], "9\n");
    assert!(failure["rerun"].to_string().contains("--illegal eight"));
    let said = w.json(&format!("{search} --illegal eight --illegal nine"));
    assert_eq!(said.problem()["failures"], json!([]));
    w.run("stress --illegal lost").exits(2).says("lost");
}

#[test]
fn the_flags_that_rule_a_doubtful_input_out_come_as_a_list() {
    let wrong = "read n; [ $n -lt 0 ] && n=0; echo $n";
    let w = Workspace::with_scripts(&[("a", "cat"), ("b", wrong)]);
    w.case("cases/sample", "3\n", "3\n");
    let failure = w.json("stress --seed 1 --no-save").exits(1).failure();
    let flags: Vec<String> = serde_json::from_value(failure["rule_out_flags"].clone()).unwrap();
    assert_eq!(flags[0], "--require");
    let command = shlex::split(failure["rule_out"].as_str().unwrap()).unwrap();
    assert!(command.windows(2).any(|it| it == flags), "{command:?}");
}

#[test]
fn the_end_of_stdin_interrupts_a_search_only_if_that_is_asked_for() {
    let w = Workspace::with_spec("int(1, 999999) int(1, 999999)", &[("a", SUM), ("b", SUM)]);
    let mut search = Started::new(&w, "stress --time 60s");
    search.next("searched");
    search.stop();
    w.run("stress --count 40").exits(0);
}

#[test]
fn listen_tells_its_port_and_each_problem_as_events() {
    let w = Workspace::empty();
    w.run("listen --port 0 --blank txt").exits(2).says("cpp");
    let mut listener = Started::new(&w, "listen --port 0 --blank py");
    let port = listener.next("listening")["port"].as_u64().unwrap() as u16;
    let post = |body: &str| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let headers = "Host: localhost\r\nContent-Type: application/json";
        let length = body.len();
        let request = format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n");
        stream.write_all((request + body).as_bytes()).unwrap();
        stream
    };
    let _refused = post("{}");
    assert!(listener.next("refused")["why"].is_string());
    let _taken = post(r#"{"name": "A. Sum", "tests": [{"input": "1 2\n", "output": "3\n"}]}"#);
    assert_eq!(listener.next("arrived")["source"], "a.py");
    assert_eq!(w.read("a.py"), "");
    listener.stop();
}
