//! Each command does its job once.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use crate::PYTHON_SUM;
use crate::support::{BINARY, C_SUM, Reaped, Said, Workspace, need, wait_until};

const SOMETIMES_WRONG: &str = "a, b = map(int, input().split())\nprint(a + b + (a > 6))";

fn two_solutions() -> Workspace {
    let w = Workspace::sum();
    w.write("cases/input.spec", "int(1, 50)  int(1, 50)");
    w.write("solutions/sum.c", C_SUM);
    w.write("solutions/wrong_answer/off.py", SOMETIMES_WRONG);
    w
}

#[test]
fn the_example_gives_a_counterexample_that_can_be_run_again() {
    need!("python3");
    let w = Workspace::empty();
    w.run("init --example").exits(0);
    let said = w
        .run("stress puyo-puyo -s count_groups -s bfs.py --time 60s")
        .exits(1);
    assert_eq!(w.list("cases/puyo-puyo/found").len(), 2);
    w.run(&said.after("check a fix with: crosscheck "))
        .says("WA");
}

#[test]
fn inputs_are_inferred_validated_shrunk_and_added() {
    need!("cc", "python3");
    let w = two_solutions();
    w.run("infer cases/sample.in").exits(0).says("int(");
    w.run("validate").exits(0);
    w.write("large.in", "40 30\r\n");
    let failure = w
        .json("shrink large.in -s sum.c -s off.py --no-save")
        .exits(1)
        .failure();
    assert_eq!(failure["input"], "7 1\n");
    w.run("add --input large.in --from sum.c --name large")
        .exits(0);
    assert_eq!(w.read("cases/large.out"), "70\n");
}

#[test]
fn cases_are_hardened_and_solutions_timed() {
    need!("cc", "python3");
    let w = two_solutions();
    w.run("harden . --time 20s").says("off.py");
    w.run("run").exits(0);
    w.json("bench -s sum.c --time 1s").exits(0).says("timings");
}

#[test]
fn shards_merge_into_a_page_and_the_cache_is_cleaned() {
    need!("python3");
    let w = Workspace::sum().with_own_cache();
    w.case("cases/second", "2 2\n", "4\n");
    w.write("solutions/a.py", PYTHON_SUM);
    for part in 1..=2 {
        w.write(
            format!("{part}.json"),
            w.json(&format!("run --shard {part}/2")).stdout,
        );
    }
    w.json("merge 1.json 2.json --html page.html")
        .exits(0)
        .gives("AC AC");
    assert!(w.read("page.html").contains("a.py"));
    w.run("clean").exits(0);
    assert_eq!(w.list(w.beside("cache/builds")), [""; 0]);
    w.run("completions powershell").exits(0).says("stress");
}

#[test]
fn watch_judges_again_after_a_save() {
    need!("python3");
    let w = Workspace::sum();
    w.write("solutions/a.py", "print(4)");
    let mut watch = Reaped(w.crosscheck("watch --format jsonl").spawn().unwrap());
    let mut lines = BufReader::new(watch.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut next = |sign: &str| lines.find(|line| line.contains(sign)).unwrap();
    assert!(next(r#""event":"report""#).contains(r#""verdict":"WA""#));
    next("waiting");
    w.write("solutions/a.py", PYTHON_SUM);
    assert!(next(r#""event":"report""#).contains(r#""verdict":"AC""#));
}

#[test]
fn listen_receives_a_problem() {
    let w = Workspace::empty();
    w.run("init").exits(0);
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        .unwrap()
        .local_addr()
        .unwrap();
    let _listen = Reaped(
        w.crosscheck(&format!("listen --port {}", address.port()))
            .spawn()
            .unwrap(),
    );
    wait_until("it listens", || TcpStream::connect(address).is_ok());
    let body = r#"{"name": "A. Sum", "group": "Round", "url": "https://example.com/a",
        "timeLimit": 1000, "memoryLimit": 256, "tests": [{"input": "1 2\n", "output": "3\n"}]}"#;
    let mut client = TcpStream::connect(address).unwrap();
    let head = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
    write!(
        client,
        "{head}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    let mut reply = String::new();
    client.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
    assert_eq!(w.list("cases").len(), 1);
}

/// Python gives itself a console, and presses Ctrl-C in it once the search has begun.
#[test]
fn ctrl_c_ends_a_search_with_its_report() {
    need!("python3");
    let w = Workspace::with_spec("int(1, 1000000)  int(1, 1000000)", &[]);
    w.write("solutions/a.py", PYTHON_SUM);
    w.write("solutions/b.py", PYTHON_SUM);
    let script = r#"
import ctypes, signal, subprocess, sys
signal.signal(signal.SIGINT, lambda *_: None)
command = [sys.argv[1], "stress", "--time", "60s", "--format", "jsonl"]
search = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
next(line for line in search.stdout if "searched" in line)
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
print(search.stdout.readlines()[-1])
sys.exit(search.wait())"#;
    let mut python = w.command("python");
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut python,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    let said = Said::from(python.args(["-c", script, BINARY]).output().unwrap());
    said.exits(130).says(r#""status":"interrupted""#);
}
