//! `--html`: the file, what it holds, and how it behaves in a browser.

use std::fs;
use std::os::unix::fs::symlink;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::{PRODUCT, SUM, Workspace, need, wait_until};
use crate::watch::{Watching, save};

const PAGE: &str = "page.html";
const HOSTILE: &str = "</pre></template></script><script>window.ran=1</script>\
    <img src=x onerror='window.ran=1'>]]>\x1b[31m\x07\u{202e}";
const SPELLED_OUT: &str = "</pre></template></script><script>window.ran=1</script>\
    <img src=x onerror='window.ran=1'>]]>\\x1b[31m\\x07\\u{202e}";

/// The heading at the top, if there is a page.
fn outcome(w: &Workspace) -> String {
    let page = fs::read_to_string(w.path(PAGE)).unwrap_or_default();
    let heading = page
        .split_once("<h1>")
        .and_then(|(_, it)| it.split_once('<'));
    heading.unwrap_or_default().0.to_owned()
}

/// The class and the verdict of each cell.
fn cells(w: &Workspace) -> String {
    let cell = regex_lite::Regex::new(r#"<td><a class="(\w+)"[^>]*>(\w+)"#).unwrap();
    let page = w.read(PAGE);
    let cells = cell.captures_iter(&page);
    Vec::from_iter(cells.map(|it| format!("{} {}", &it[1], &it[2]))).join(", ")
}

#[track_caller]
fn shows(w: &Workspace, texts: &[&str]) {
    let page = w.read(PAGE);
    let (_, body) = page.split_once("<body>").unwrap();
    let (body, _) = body.split_once("<script").unwrap();
    for text in texts {
        assert!(body.contains(text), "no {text:?} in:\n{body}");
    }
}

fn board(rows: usize) -> String {
    format!("{rows} 10\n{}", "0120000340\n".repeat(rows))
}

#[test]
fn a_browser_follows_cells_to_their_details_and_runs_no_output() {
    need!("chromium");
    let w = Workspace::empty();
    w.case("cases/a-small", board(4), &board(4)[5..]);
    w.case("cases/b-tall", board(100), &board(100)[7..]);
    w.case(
        "cases/c<img src=x onerror=ran=1>\u{202e}",
        "</script>\n",
        "",
    );
    w.script("solutions/copy.sh", "tail -n +2");
    w.script("solutions/slip.sh", "tail -n +2 | sed 3s/34/43/");
    let print = format!("echo \"{HOSTILE}\"");
    w.script(
        "solutions/x<img src=x onerror=ran=1>.sh",
        &format!("{print}; {print} >&2"),
    );
    w.run("run --html page.html").exits(1);
    let mut browser = Browser::start();
    browser.open(&w.path(PAGE));
    assert_eq!(browser.texts("h1"), ["Failed"]);

    // The terminal has no evidence of this failure, as it has a smaller one.
    browser.click("[href='#p1-2-2']");
    assert_eq!(browser.texts("#panel h3"), ["WA slip.sh on b-tall"]);
    assert_eq!(browser.texts("#panel .board > div").len(), 300);
    assert_eq!(browser.texts("#panel .board mark").len(), 4);
    let overflows =
        "[...document.querySelectorAll('.lines')].some((it) => it.scrollHeight > it.clientHeight)";
    assert_eq!(browser.value(overflows), false);
    browser.click("#panel .outputs > :last-child button");
    assert_eq!(browser.texts("#panel .board:not(.tiny) mark"), ["4", "3"]);
    let rerun = browser.texts("#panel .command").concat();
    w.shell(&rerun).exits(1).says("slip.sh WA on b-tall");

    browser.click("[href='#p1-2-2']");
    browser.press("ArrowLeft");
    assert_eq!(browser.texts("#panel h3"), ["AC copy.sh on b-tall"]);
    assert_eq!(browser.texts("#panel .board > div").len(), 200);
    browser.press("n");
    assert_eq!(browser.texts("#panel h3"), ["WA slip.sh on b-tall"]);
    browser.press("Escape");
    assert!(browser.texts("#panel").is_empty());
    browser.press("/");
    browser.call("Input.insertText", json!({"text": "slip tall"}));
    assert_eq!(browser.texts(".matrix td").len(), 1);

    let paper = "getComputedStyle(document.body).backgroundColor";
    let [light, dark] = ["light", "dark"].map(|scheme| {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.call("Emulation.setEmulatedMedia", features);
        browser.value(paper)
    });
    assert_ne!(light, dark);
    assert_eq!(browser.complaints, [Value::Null; 0]);

    // The escaping must hold with no policy behind it.
    browser.call("Page.setBypassCSP", json!({"enabled": true}));
    browser.open(&w.path(PAGE));
    browser.click(".matrix [href='#p1-3-3']");
    let name = "x<img src=x onerror=ran=1>.sh on c<img src=x onerror=ran=1>\\u{202e}";
    assert_eq!(browser.texts("#panel h3"), [format!("WA {name}")]);
    assert_eq!(browser.texts("#panel .log"), [format!("{SPELLED_OUT}\n")]);
    assert_eq!(
        browser.texts("#panel .line").last().unwrap().trim_end(),
        SPELLED_OUT
    );
    let traces = "[window.ran ?? 0, document.images.length, document.scripts.length]";
    assert_eq!(browser.value(traces), json!([0, 0, 1]));
}

#[test]
fn only_a_pass_looks_like_one() {
    let w = Workspace::sum();
    w.write("cases/unanswered.in", "2 5\n");
    w.script("solutions/a.sh", SUM);
    w.script("solutions/run_time_error/b.sh", "echo oh no >&2; exit 3");
    w.run("--html page.html").exits(0).says("ok: ");
    assert_eq!(outcome(&w), "Passed");
    assert_eq!(cells(&w), "passed AC, meant RE, unchecked RAN, meant RE");
    shows(
        &w,
        &["1 other not checked", "nothing was checked on", "oh no"],
    );

    w.run("--html page.html --shard 1/2").exits(0);
    shows(&w, &["this is only shard 1/2"]);
    w.run("--html page.html --must-pass").exits(1);
    assert_eq!(cells(&w), "passed AC, failed RE, unchecked RAN, failed RE");
    w.run("--html page.html -s a.sh -c unanswered").exits(2);
    assert_eq!(outcome(&w), "Not proven");
    w.script("solutions/run_time_error/b.sh", SUM);
    w.run("--html page.html").exits(1);
    shows(&w, &["<h1>Failed", "but no case gives it that"]);
}

#[test]
fn crashes_dialogues_and_points_are_shown() {
    need!("python3");
    let w = Workspace::empty();
    w.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\n",
    );
    w.write("p/data/secret/few/test_group.yaml", "max_score: 37");
    w.write("p/data/secret/few/1.in", "1 2\n");
    w.write("p/data/secret/few/1.ans", "3\n");
    w.script("p/submissions/accepted/a.sh", SUM);
    w.write("p/submissions/accepted/b.py", "print([][0])");
    w.run("p --time-limit 5 --html page.html").exits(1);
    shows(
        &w,
        &[
            "secret/few",
            "AC</span> 37",
            "<b>hint</b> IndexError",
            "b.py:1",
        ],
    );

    let w = Workspace::sum();
    w.write("cases/problem.toml", "interactor = 'ask.sh'");
    w.script("cases/ask.sh", "echo ping; read reply; exit 1");
    w.script("solutions/a.sh", "read word; echo pong");
    w.run("--html page.html").exits(1);
    shows(&w, &["interactor &lt; </span>ping", "<b>pong</b>"]);
    assert!(!w.read(PAGE).contains("(nothing)"));
}

#[test]
fn an_error_or_an_interruption_leaves_no_green_page() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    for (mistake, said) in [
        ("run -s nobody", "nobody"),
        ("run --jbos 2", "--jbos"),
        ("shrink", "no input"),
    ] {
        w.run("--html page.html").exits(0);
        w.run(&format!("{mistake} --html page.html")).exits(2);
        shows(&w, &["<h1>Not proven", said]);
    }
    w.run("--html page.html").exits(0);
    let started = w.beside("started");
    w.script("solutions/a.sh", &format!("touch {started:?}; sleep 30"));
    let mut child = w
        .crosscheck("--html page.html --time-limit 30 --no-sandbox")
        .spawn()
        .unwrap();
    wait_until("it runs", || started.exists());
    assert_eq!(outcome(&w), "Not finished");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(outcome(&w), "Interrupted");
}

#[test]
fn nothing_but_a_page_is_replaced() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.write("mine.html", "<!doctype html><p>mine");
    symlink("mine.html", w.path("link.html")).unwrap();
    symlink("nowhere", w.path("dangling.html")).unwrap();
    w.shell("mkfifo pipe").exits(0);
    let (names, solution) = (w.list(""), w.read("solutions/a.sh"));
    for file in [
        "solutions/a.sh",
        "mine.html",
        "link.html",
        "dangling.html",
        "pipe",
        "cases",
    ] {
        let said = w.run(&format!("--html {file}")).exits(2);
        said.says("is not a crosscheck page").omits("AC");
        w.run(&format!("--html {file} --jbos")).exits(2);
    }
    let said = w.run("--html no/page.html").exits(2);
    said.says("cannot write no/page.html").omits("AC");
    w.run("--html -").exits(2).says("the name of a file");
    for command in ["gen", "validate", "doctor"] {
        w.run(&format!("{command} --html page.html"))
            .exits(2)
            .says("--html");
    }
    assert_eq!((w.list(""), w.read("solutions/a.sh")), (names, solution));
    assert_eq!(w.read("mine.html"), "<!doctype html><p>mine");
}

#[test]
fn details_are_kept_on_request_with_each_input_once() {
    let w = Workspace::sum();
    w.case(
        "cases/long",
        "1 2\n".to_owned() + &"unread\n".repeat(50_000),
        "3\n",
    );
    w.script("solutions/a.sh", SUM);
    w.script("solutions/b.sh", "seq 100000");
    w.json("run").exits(1).omits("details");
    let said = w.json("run --html page.html").exits(1);
    assert!(said.stdout.len() < 20_000, "{}", said.stdout.len());
    let results = said.problem()["results"].take();
    let having = |pointer: &str| {
        let results = results.as_array().unwrap().iter();
        Vec::from_iter(results.map(|it| it.pointer(pointer).is_some()))
    };
    assert_eq!(having("/details/case"), [true, false, true, false]);
    assert_eq!(having("/details/output"), [false, true, false, true]);
    assert_eq!(having("/evidence"), [false, false, false, true]);
    shows(&w, &["the start of 342 KB"]);
}

#[test]
fn stress_and_shrink_show_the_input_and_every_output() {
    let solutions = [("a", SUM), ("b", SUM), ("c", PRODUCT)];
    let w = Workspace::with_spec("int(5, 9) int(5, 9)\n", &solutions);
    w.write("big.in", "9 9\n");
    for command in ["stress --seed 1", "shrink big.in"] {
        w.run(&format!("{command} --no-save --html page.html"))
            .exits(1);
        let outputs = ["<b>a.sh, b.sh</b>", "\n10\n", "<b>c.sh</b>", "\n25\n"];
        shows(&w, &outputs);
        shows(
            &w,
            &["<h1>Failed", "\n5 5\n", "<td>fresh", "check a fix with"],
        );
    }
    w.run("stress -s a -s b --count 5 --html page.html")
        .exits(0);
    shows(&w, &["<h1>Passed", "no failure on 5 inputs"]);
}

#[test]
fn bench_shows_its_comparison_and_its_plot() {
    let spec = "n: int(1, 200)\nints(n, 1, 9)\n";
    let w = Workspace::with_spec(spec, &[("a", "head -n 1"), ("b", "read n; echo $n")]);
    w.run("bench --time 1s --runs 2 --html page.html").exits(0);
    shows(
        &w,
        &["<h1>Passed", "CPU time", "Time against n", "Slowest input"],
    );
    shows(&w, &["<polyline", "<title>a.sh at ", "<title>b.sh at "]);
    w.run("bench -s a --time 300ms --runs 1 --html page.html")
        .exits(0);
    assert_eq!(outcome(&w), "Not checked");
}

#[test]
fn watch_rewrites_the_page_and_remembers_other_problems() {
    let w = Workspace::empty();
    for problem in ["p", "q"] {
        w.case(&format!("cases/{problem}/1"), "40 2\n", "42\n");
        w.script(format!("solutions/{problem}/a.sh"), SUM);
        w.script(format!("solutions/{problem}/b.sh"), PRODUCT);
    }
    let mut child = w.crosscheck("watch --html page.html").spawn().unwrap();
    let checked = std::panic::catch_unwind(|| {
        wait_until("the first page", || outcome(&w) == "Failed");
        w.script("solutions/p/b.sh", SUM);
        wait_until("p passes", || cells(&w) == "passed AC, passed AC");
        shows(&w, &["<h1>Failed", "still not passing: q"]);
        assert_eq!(w.read(PAGE).matches("\n40 2\n").count(), 1);
        // The result that held the input goes with its solution.
        fs::remove_file(w.path("solutions/p/a.sh")).unwrap();
        wait_until("one is left", || cells(&w) == "passed AC");
        shows(&w, &["\n40 2\n"]);
        w.script("solutions/q/b.sh", SUM);
        wait_until("all pass", || outcome(&w) == "Passed");
    });
    child.kill().unwrap();
    child.wait().unwrap();
    checked.unwrap();
}

#[test]
fn one_unchecked_problem_keeps_a_bench_from_passing() {
    let w = Workspace::empty();
    w.case("cases/p/1", "1 2\n", "3\n");
    w.write("cases/q/1.in", "1 2\n");
    w.script("solutions/p/a.sh", SUM);
    w.script("solutions/q/a.sh", SUM);
    w.run("bench --runs 1 --html page.html").exits(0);
    assert_eq!(outcome(&w), "Not checked");
}

#[test]
fn watch_remembers_a_failed_hunt_and_withdraws_an_old_pass() {
    let w = Workspace::empty();
    for (problem, other) in [("p", PRODUCT), ("q", SUM)] {
        w.case(&format!("cases/{problem}/1"), "2 2\n", "4\n");
        w.write(format!("cases/{problem}/input.spec"), "int(1, 9) int(1, 9)");
        w.script(format!("solutions/{problem}/a.sh"), SUM);
        w.script(format!("solutions/{problem}/b.sh"), other);
    }
    let flags = "--stress --count 9 --seed 1 --no-save --time-limit 20s --html page.html";
    let watch = Watching::start(&w, flags);
    watch.until("watching");
    save(
        &w,
        "solutions/q/b.sh",
        &format!("#!/bin/sh\n{SUM} # again\n"),
    );
    watch.until("watching");
    shows(&w, &["<h1>Failed", "still not passing: p"]);
    save(&w, "solutions/p/b.sh", &format!("#!/bin/sh\n{SUM}\n"));
    watch.until("watching");
    assert_eq!(outcome(&w), "Passed");
    save(&w, "solutions/p/b.sh", "#!/bin/sh\nsleep 30\n");
    wait_until("the pass to go", || outcome(&w) == "Not finished");
}

#[test]
fn a_report_without_details_says_so() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.shell("bash -c 'crosscheck merge <(crosscheck --format json) --html page.html'")
        .exits(0);
    shows(&w, &["stored without details"]);
    w.run("--html page.html").exits(0);
    assert!(!w.read(PAGE).contains("stored without details"));
}
