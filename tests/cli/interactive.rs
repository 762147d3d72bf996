//! Guess the number in the input with ten questions, each answered by `<`, `>` or `=`.

use crate::support::{Workspace, need};

const INTERACTOR: &str = r#"read secret < "$1"
for turn in 1 2 3 4 5 6 7 8 9 10; do
    read guess || { echo "no guess" >&2; exit $REJECT; }
    if [ "$guess" = "$secret" ]; then echo =; LOG; exit $ACCEPT
    elif [ "$guess" -lt 1 ]; then echo "guess $guess is out of range" >&2; exit $REJECT
    elif [ "$guess" -lt "$secret" ]; then echo '>'; else echo '<'; fi
done
echo "too many guesses" >&2; exit $REJECT"#;

const BISECT: &str = r#"low=1; high=$HIGH
while :; do
    middle=$(((low + high) / 2)); echo $middle; read reply || exit 9
    case $reply in =) break;; '>') low=$((middle + 1));; *) high=$((middle - 1));; esac
done"#;

const PROTOCOLS: [&str; 2] = ["testlib", "kattis"];

fn bisect(high: u32) -> String {
    format!("HIGH={high}\n{BISECT}")
}

fn guessing(protocol: &str, solution: &str) -> Workspace {
    let w = Workspace::with_spec("int(1, 1000)\n", &[("a", solution)]);
    w.write("cases/1.in", "700\n");
    let (codes, log) = match protocol {
        "testlib" => ("ACCEPT=0 REJECT=1", r#"echo $turn > "$2""#),
        _ => ("ACCEPT=42 REJECT=43", ":"),
    };
    w.script(
        "cases/ask.sh",
        &format!("{codes}\n{}", INTERACTOR.replace("LOG", log)),
    );
    w.write(
        "cases/problem.toml",
        format!("interactor = 'ask.sh'\nprotocol = '{protocol}'\ntime_limit = '300ms'"),
    );
    w
}

#[test]
fn blame_goes_to_whoever_ended_first() {
    let right = bisect(1000);
    let runs = [
        (right.clone(), "AC", "\"ok\":true"),
        // It would die of the end of its input, or go on for ever.
        (
            "echo 0; read reply || exit 9".to_owned(),
            "WA",
            "out of range",
        ),
        (
            "echo 0; while :; do :; done".to_owned(),
            "WA",
            "out of range",
        ),
        ("exec yes 5".to_owned(), "WA", "too many guesses"),
        ("exit 0".to_owned(), "WA", "no guess"),
        ("echo 5; read reply; exit 9".to_owned(), "RE", "exit code 9"),
        ("while :; do :; done".to_owned(), "TLE", "CPU time"),
        (format!("{right}; exit 9"), "RE", "exit code 9"),
        (format!("{right}; while :; do :; done"), "TLE", "CPU time"),
        (
            format!("head -c 30000000 /dev/zero >&2; {right}"),
            "AC",
            "\"ok\":true",
        ),
    ];
    for protocol in PROTOCOLS {
        for (solution, verdict, words) in &runs {
            let time = if *verdict == "TLE" { "300ms" } else { "10s" };
            guessing(protocol, solution)
                .json(&format!("--time-limit {time}"))
                .gives(verdict)
                .says(words);
        }
    }
}

#[test]
fn a_solution_that_never_flushes_gets_a_hint_and_the_dialogue() {
    need!("cc");
    let w = guessing("testlib", "");
    let source = r#"#include <stdio.h>
        int main(void) { char reply[9]; puts("500"); fflush(stdout); scanf("%s", reply); puts("750"); scanf("%s", reply); }"#;
    w.write("solutions/b.c", source);
    let said = w.run("-s b.c").exits(1).says("b.c TLE").says("flush");
    said.says("solution > 500")
        .says("interactor < >")
        .omits("750");
}

#[test]
fn a_flood_that_is_never_read_ends_in_a_verdict() {
    let w = guessing("testlib", "exec yes 5");
    w.script("cases/ask.sh", "exec cat");
    w.run("").exits(1).says("TLE").says("more lines");
}

#[test]
fn a_failing_interactor_is_never_the_solutions_fault() {
    for (protocol, body) in [
        ("testlib", "exit 3"),
        ("kattis", "exit 0"),
        ("kattis", "read guess; kill -SEGV $$"),
        ("testlib", "while :; do :; done"),
    ] {
        let w = guessing(protocol, &bisect(1000));
        w.script("cases/ask.sh", body);
        w.json("").exits(2).gives("JE");
    }
}

#[test]
fn an_interactor_may_die_of_the_solutions_crash() {
    need!("python3");
    let w = guessing("testlib", "exit 9");
    w.write("cases/ask.py", "input()");
    w.write("cases/problem.toml", "interactor = 'ask.py'");
    w.json("").exits(1).gives("RE");
}

#[test]
fn the_solution_never_sees_the_input() {
    let w = guessing(
        "kattis",
        "cat input ../*/input 2> /dev/null; echo 1; read reply",
    );
    w.json("").exits(1).gives("WA");
}

#[test]
fn a_checker_reads_the_interactors_log() {
    let w = guessing("testlib", &bisect(1000));
    w.script("solutions/b.sh", "echo 700; read reply");
    w.script("cases/check.sh", r#"read turns < "$2"; [ "$turns" -le 3 ]"#);
    w.write(
        "cases/problem.toml",
        "interactor = 'ask.sh'\nchecker = 'check.sh'",
    );
    w.json("-s b").exits(0).gives("AC");
    w.json("-s a").exits(1).gives("WA");
    w.json("stress solutions/a.sh --seed 1 --no-save --time-limit 5s")
        .exits(1)
        .says("checker rejects");
    w.write("cases/1.out", "");
    w.json("").exits(1).gives("WA AC");
}

#[test]
fn stress_makes_the_interactors_input() {
    for protocol in PROTOCOLS {
        guessing(protocol, &bisect(1000))
            .json("stress --count 15 --time-limit 5s")
            .exits(0);
        let w = guessing(protocol, &bisect(900));
        w.script("solutions/other.sh", "exit 9");
        let failure = w
            .json("stress -s a --seed 1 --time-limit 5s")
            .exits(1)
            .failure();
        assert_eq!(
            (&failure["verdict"], &failure["input"]),
            (&"WA".into(), &"901\n".into())
        );
        assert_eq!(
            failure["faults"][0]["evidence"]["dialogue"][0]["text"],
            "450"
        );
        let rerun = failure["rerun"].as_str().unwrap();
        w.shell(rerun).exits(1);
        w.script("solutions/a.sh", &bisect(1000));
        w.shell(rerun).exits(0);
    }
}

#[test]
fn a_log_that_needs_an_answer_is_not_passed_without_one() {
    for checker in ["ncmp", "same.sh"] {
        let w = guessing("testlib", "echo 1");
        w.script("cases/ask.sh", r#"read said; echo $said > "$2""#);
        w.script("cases/same.sh", r#"cmp -s "$2" "$3""#);
        w.write(
            "cases/problem.toml",
            format!("interactor = 'ask.sh'\nchecker = '{checker}'"),
        );
        w.json("").exits(2).gives("RAN");
        w.json("stress --count 3").exits(2);
        w.script("solutions/b.sh", "echo 2");
        w.json("").exits(1).gives("DIFFER DIFFER");
    }
}

#[test]
fn a_solution_sees_the_end_of_its_input_when_the_interactor_closes_stdout() {
    for (solution, verdict) in [("wc -l", "AC"), ("cat >/dev/null; echo 3", "WA")] {
        let w = guessing("kattis", solution);
        let ask = "echo a; echo b; exec >&-; read lines; [ $lines = 2 ] && exit 42; exit 43";
        w.script("cases/ask.sh", ask);
        w.json("--time-limit 5s").gives(verdict);
    }
}
