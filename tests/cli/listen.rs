//! `listen`, over real sockets, and only ever on a port that the test was given.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Reaped, SUM, Said, Workspace, need, wait_until};

const FROM_EXTENSION: &str = "Host: localhost\r\nContent-Type: application/json\r\n\
    Origin: chrome-extension://cjnmckjndlpiamhfimnnjmnckgghkjbl\r\n";

struct Listener<'a> {
    workspace: &'a Workspace,
    child: Reaped,
    port: u16,
}

impl<'a> Listener<'a> {
    fn start(w: &'a Workspace, flags: &str) -> Self {
        let [stdout, stderr] = ["stdout", "stderr"].map(|it| File::create(w.beside(it)).unwrap());
        let mut command = w.crosscheck(&format!("listen --port 0 {flags}"));
        let child = command.stdout(stdout).stderr(stderr).spawn().unwrap();
        let said = || w.read(w.beside("stdout")) + &w.read(w.beside("stderr"));
        wait_until("the port", || said().contains('\n'));
        let said = said();
        let port = said
            .lines()
            .next()
            .unwrap()
            .strip_prefix("listening on port ");
        Self {
            workspace: w,
            port: port.expect(&said).parse().unwrap(),
            child: Reaped(child),
        }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// The reply's status.
    fn send(&self, request: &str) -> u16 {
        exchange(self.connect(), request)
    }

    #[track_caller]
    fn deliver(&self, problem: &Value) {
        assert_eq!(self.send(&post(FROM_EXTENSION, &problem.to_string())), 200);
    }

    fn ended(mut self) -> Said {
        let child = std::cell::RefCell::new(&mut self.child.0);
        wait_until("its end", || {
            child.borrow_mut().try_wait().unwrap().is_some()
        });
        let read = |name| self.workspace.read(self.workspace.beside(name)).into();
        Said::from(std::process::Output {
            stdout: read("stdout"),
            stderr: read("stderr"),
            status: self.child.0.wait().unwrap(),
        })
    }

    fn interrupted(self) -> Said {
        let kill = format!("kill -INT {}", self.child.0.id());
        self.workspace.shell(&kill).exits(0);
        self.ended().exits(130)
    }
}

fn exchange(mut stream: TcpStream, request: &str) -> u16 {
    // Less than a stalled client is given.
    (stream.set_read_timeout(Some(Duration::from_secs(4)))).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply.split(' ').nth(1).unwrap().parse().unwrap()
}

fn post(headers: &str, body: &str) -> String {
    let length = body.len();
    format!("POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}")
}

/// "Add two numbers", as the extension sends it, but for `changes`.
fn problem(name: &str, changes: Value) -> Value {
    let mut problem = json!({
        "name": name, "group": "Judge", "url": "https://judge.example/1", "interactive": false,
        "memoryLimit": 128, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "1\u{a0}2\r\n", "output": "3\n"}, {"input": "2 2\n", "output": "4\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Sum"}},
        "batch": {"id": name, "size": 1},
    });
    let fields = problem.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    problem
}

#[test]
fn a_problem_arrives_ready_to_run() {
    let w = Workspace::empty();
    let listener = Listener::start(&w, "--once");
    listener.deliver(&problem(
        "A. Sum",
        json!({
            "url": "https://codeforces.com/contest/1/problem/A",
            "input": {"type": "file", "fileName": "s\"um.in"},
            "output": {"type": "file", "fileName": "sum.out"},
        }),
    ));
    let command = listener.ended().exits(0).after("run it with: ");
    assert_eq!(w.list("solutions"), ["a-sum"]);
    assert!(w.list("solutions/a-sum").is_empty());
    assert_eq!(w.read("cases/a-sum/sample-1.in"), "1 2\n");
    assert!(
        w.read("cases/a-sum/problem.toml")
            .contains("\njudge = \"codeforces\"")
    );
    let solution = "read a b <'s\"um.in'; echo $((a + b)) >sum.out";
    w.script("solutions/a-sum/a.sh", solution);
    let said = w.shell(&format!("{command} --format json"));
    let run = said.exits(0).gives("AC AC").problem();
    assert_eq!(run["time_limit_ms"], 1500.0);
    assert_eq!(run["memory_limit_kb"], 128 << 10);
}

#[test]
fn once_waits_for_a_whole_contest_on_either_address_and_in_either_form() {
    let w = Workspace::empty();
    let listener = Listener::start(&w, "--once --format json");
    let part = |name| problem(name, json!({"batch": {"id": "contest", "size": 3}}));
    listener.deliver(&part("A"));
    listener.deliver(&problem("Apart", json!({})));
    let plain = "Host: localhost:4243\r\nOrigin: moz-extension://a\r\n\
        Content-Type: text/plain;charset=UTF-8\r\n";
    let lined = post(plain, &format!("json\n{}", part("B")));
    assert_eq!(listener.send(&lined), 200);
    let stream = match TcpListener::bind("[::1]:0") {
        Ok(_) => TcpStream::connect(("::1", listener.port)).unwrap(),
        Err(_) => listener.connect(),
    };
    let last = post(FROM_EXTENSION, &part("C").to_string());
    assert_eq!(exchange(stream, &last), 200);
    assert_eq!(
        listener.ended().exits(0).problems(),
        ["a", "apart", "b", "c"]
    );
}

#[test]
fn what_a_page_could_send_is_refused() {
    let w = Workspace::empty();
    let listener = Listener::start(&w, "--once");
    let body = problem("A", json!({})).to_string();
    let lined = format!("json\n{body}");
    let (host, kind) = ("Host: localhost\r\n", "Content-Type: application/json\r\n");
    let with = |header: &str| post(&format!("{host}{kind}{header}\r\n"), &body);
    let typed = |kind: &str, body| post(&format!("{host}Content-Type: {kind}\r\n"), body);
    let sized = |size| format!("POST / HTTP/1.1\r\n{host}{kind}Content-Length: {size}\r\n\r\n");
    for (request, status) in [
        (with("Origin: https://page.example"), 403),
        (with("Origin: http://localhost:8000"), 403),
        (with("Origin: null"), 403),
        (
            post(&format!("Host: localhost.page.example\r\n{kind}"), &body),
            403,
        ),
        (post(kind, &body), 403),
        (format!("OPTIONS / HTTP/1.1\r\n{host}\r\n"), 405),
        (format!("GET / HTTP/1.1\r\n{host}\r\n"), 405),
        (typed("text/plain", &lined), 415),
        (typed("text/plain; application/json", &body), 415),
        (typed("application/x-www-form-urlencoded", &body), 415),
        (post(host, &body), 415),
        (with("Transfer-Encoding: chunked"), 411),
        (with("Content-Length: 1"), 400),
        (with(&format!("Cookie: {}", "a".repeat(70_000))), 431),
        (sized("16777217"), 413),
        (sized("99999999999999999999999"), 413),
        (post(FROM_EXTENSION, "{\"name\": \"A\"}"), 400),
        (post(FROM_EXTENSION, &"[".repeat(100_000)), 400),
        ("\x16\x03\x01 hello".to_owned(), 400),
    ] {
        assert_eq!(listener.send(&request), status, "{request:.200}");
    }
    listener.interrupted().says("it comes from a web page");
    assert!(w.list("").is_empty());
}

#[test]
fn stalled_clients_block_nobody_and_a_hasty_one_is_still_heard() {
    let w = Workspace::empty();
    let listener = Listener::start(&w, "");
    let mut stalled: Vec<TcpStream> = (0..50).map(|_| listener.connect()).collect();
    stalled[49]
        .write_all(b"POST / HTTP/1.1\r\nHost: lo")
        .unwrap();
    listener.deliver(&problem("A", json!({})));
    let request = post(FROM_EXTENSION, &problem("B", json!({})).to_string());
    listener.connect().write_all(request.as_bytes()).unwrap();
    wait_until("B", || w.path("cases/b/sample-2.out").exists());
    let mut reply = String::new();
    (stalled[49].set_read_timeout(Some(Duration::from_secs(20)))).unwrap();
    stalled[49].read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 408"), "{reply}");
    listener.interrupted().says("received 2 problems");
}

#[test]
fn whatever_arrives_stays_in_its_folder_and_loads() {
    let w = Workspace::empty();
    let listener = Listener::start(&w, "");
    let long = "가".repeat(500);
    let names = [
        "../../out",
        "..",
        "",
        "/",
        "wrong_answer",
        "accepted",
        "found",
        "in",
        "stress",
        "-rf",
        "뿌요뿌요",
        "a.zip",
        "x\nchecker = 'x'\u{7f}\x1b]0;hi\x07\0",
        &long,
    ];
    let limits = [json!(0), json!(-5), json!(1e30), json!("2"), json!(null)];
    for (name, limit) in names.iter().zip(limits.iter().cycle()) {
        listener.deliver(&problem(
            name,
            json!({
                "url": format!("https://codeforces.com.example/\r\njudge = 1 {name}"),
                "timeLimit": limit, "memoryLimit": limit,
                "input": {"type": "file", "fileName": "../x.in"},
                "output": {"type": "file", "fileName": "/x.out"},
            }),
        ));
    }
    (listener.interrupted().omits("\x1b"))
        .says("no usable time limit")
        .says("`../x.in` gives no plain file name");
    assert_eq!(w.list(""), ["cases", "solutions"]);
    assert_eq!(w.list(w.beside("")), ["stderr", "stdout", "sum"]);
    let folders = w.list("cases");
    assert_eq!(folders.len(), names.len());
    for folder in &folders {
        w.script(format!("solutions/{folder}/a.sh"), SUM);
        assert!(
            !w.read(format!("cases/{folder}/problem.toml"))
                .contains("\njudge")
        );
    }
    let all = w.json("").exits(0);
    assert_eq!(all.column("verdict"), vec!["AC"; 2 * names.len()]);
    w.json("뿌요뿌요").gives("AC AC");
    w.json("stress-problem").gives("AC AC");
}

#[test]
fn a_problem_is_saved_once_and_a_namesake_apart() {
    let w = Workspace::empty();
    let listener = Listener::start(&w, "");
    let first = problem("Sum", json!({}));
    listener.deliver(&first);
    w.write("cases/sum/sample-1.out", "edited\n");
    listener.deliver(&first);
    assert_eq!(w.read("cases/sum/sample-1.out"), "edited\n");
    listener.deliver(&problem("Sum", json!({"url": "https://judge.example/2"})));
    for half in ["cases", "solutions"] {
        std::fs::rename(w.path(half).join("sum"), w.path(half).join("mine")).unwrap();
    }
    listener.deliver(&first);
    assert_eq!(w.list("cases"), ["mine", "sum-2"]);
    (listener.interrupted().says("already in cases/mine/")).says("sample 1 differs");
}

#[test]
fn what_cannot_be_judged_as_sent_never_passes_or_fails() {
    let w = Workspace::empty();
    let listener = Listener::start(&w, "");
    listener.deliver(&problem("Guess", json!({"interactive": true})));
    let unanswered = json!({"tests": [{"input": "1 2\n", "output": ""}]});
    listener.deliver(&problem("Bare", unanswered));
    let pattern = json!({"input": {"type": "regex", "pattern": "cup_.*input[.]txt"}});
    listener.deliver(&problem("Cup", pattern));
    let lenient = json!({"url": "https://www.acmicpc.net/problem/1000"});
    listener.deliver(&problem("A+B", lenient));
    listener.interrupted().says("it is interactive");
    w.script("solutions/guess/a.sh", SUM);
    w.run("guess").exits(2).says("no case found");
    assert!(w.read("cases/guess/dialogue-2.txt").contains("2 2\n"));
    w.script("solutions/bare/a.sh", ":");
    w.json("bare").exits(2).gives("RAN");
    w.script("solutions/cup/stdin.sh", SUM);
    w.script(
        "solutions/cup/search.sh",
        &format!("cat cup_*input.txt | ({SUM})"),
    );
    w.json("cup").exits(0).gives("AC AC AC AC");
    assert!(
        w.read("cases/a-b/problem.toml")
            .contains("\njudge = \"baekjoon\"")
    );
}

#[test]
fn usacos_four_seconds_are_for_python_and_not_for_every_language() {
    crate::support::need!("python3");
    let w = Workspace::empty();
    let listener = Listener::start(&w, "--once");
    let sent = json!({"url": "https://usaco.org/index.php?cpid=1", "timeLimit": 4000});
    listener.deliver(&problem("Cows", sent));
    listener.ended().exits(0);
    w.write(
        "solutions/cows/a.py",
        "print(sum(map(int, input().split())))",
    );
    w.script("solutions/cows/b.sh", SUM);
    let solutions = w.json("cows").exits(0).problem()["solutions"].take();
    assert_eq!(solutions[0]["time_limit_ms"], 4000.0);
    assert_eq!(solutions[1]["time_limit_ms"], 2000.0);
}

#[test]
fn a_flat_workspace_keeps_its_own_cases_and_solutions() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    let listener = Listener::start(&w, "--once");
    listener.deliver(&problem(
        "Sum",
        json!({"tests": [{"input": "1 1", "output": "9"}]}),
    ));
    listener.ended().exits(0);
    assert_eq!(w.json("").exits(0).gives("AC").problems(), ["sum", "sum-2"]);
}

#[test]
fn a_problem_that_would_split_a_flat_one_is_not_saved() {
    let w = Workspace::empty();
    w.script("solutions/a.sh", SUM);
    w.script("solutions/old/b.sh", SUM);
    let listener = Listener::start(&w, "--once");
    let request = post(FROM_EXTENSION, &problem("A", json!({})).to_string());
    assert_eq!(listener.send(&request), 500);
    listener.ended().exits(2).says("A is not saved");
    assert_eq!(w.list("solutions"), ["a.sh", "old"]);
    assert!(w.list("cases").is_empty());
}

#[test]
fn it_does_not_start_on_a_taken_port_or_in_a_plain_folder_of_cases() {
    let w = Workspace::empty();
    let held = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = format!("listen --port {}", held.local_addr().unwrap().port());
    w.run(&listen).exits(2).says("cannot listen on port");
    w.case("tests/1", "1 2\n", "3\n");
    w.run(&listen).exits(2).says("crosscheck init DIR");
}

#[test]
fn a_problem_that_was_begun_by_hand_gets_its_limits() {
    let w = Workspace::empty();
    w.case("cases/sum/mine", "1 2\n", "3\n");
    w.case("cases/sum/more", "2 2\n", "4\n");
    w.script("solutions/sum/a.sh", SUM);
    let receive = || {
        let listener = Listener::start(&w, "--once");
        listener.deliver(&problem("Sum", json!({})));
        listener.ended().exits(0)
    };
    receive().says("its limits are saved");
    assert_eq!(w.json("").exits(0).problem()["time_limit_ms"], 1500.0);
    let own = "time_limit = '9s'\nmemory_limit = '128M'\n";
    w.write("cases/sum/problem.toml", own);
    (receive().says("time_limit = \"1.5s\"")).omits("memory_limit");
    assert_eq!(w.read("cases/sum/problem.toml"), own);
}

#[test]
fn a_round_gets_a_source_and_a_short_name_for_each_problem() {
    need!("python3");
    let w = Workspace::empty();
    let right = "print(sum(map(int, input().split())))\n";
    w.write("template.py", "print(0)\n");
    w.write("a.py", right);
    let listener = Listener::start(&w, "");
    for title in ["A. Sum", "B. Sum Again", "B. Next Round"] {
        listener.deliver(&problem(title, json!({"url": title})));
    }
    (listener.interrupted().says("a.py is there already"))
        .says("write your solution in b.py")
        .says("write your solution in b-next-round.py");
    assert_eq!([w.read("a.py"), w.read("b.py")], [right, "print(0)\n"]);
    for (target, name) in [
        ("b.py", "b-sum-again"),
        ("b", "b-sum-again"),
        ("b-n", "b-next-round"),
    ] {
        assert_eq!(w.json(target).exits(1).problems(), [name]);
    }
    w.write(
        "b.py",
        "a, b = map(int, input().split())\nprint(a + b + (a > b))\n",
    );
    w.write("b_brute.py", right);
    w.run("b.py").exits(0);
    assert_eq!(
        w.json("run -c sample-1").column("solution"),
        ["a.py", "b-next-round.py", "b.py"]
    );
    w.run("stress b.py --time 1s")
        .exits(1)
        .says("b_brute.py as the brute force");
    w.shell("echo 5 5 | crosscheck add b --answer-text 10")
        .says("cases/b-sum-again/added-1.in");
}

#[test]
fn the_template_comes_from_a_flag_or_from_the_users_configuration() {
    let w = Workspace::empty();
    w.write(
        w.beside("config/crosscheck/config.toml"),
        "template = 'mine.cpp'",
    );
    w.run("listen --port 0").exits(2).says("mine.cpp");
    w.write(w.beside("config/crosscheck/mine.cpp"), "int main() {}");
    w.write("other.rs", "fn main() {}");
    for (flags, title, source) in [
        ("", "A. One", "a.cpp"),
        ("--template other.rs", "B. Two", "b.rs"),
    ] {
        let listener = Listener::start(&w, &format!("--once {flags}"));
        listener.deliver(&problem(title, json!({"url": title})));
        listener.ended().exits(0);
        assert!(w.read(source).contains("main"));
    }
}
