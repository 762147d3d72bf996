//! Problems with several right answers: print two numbers that add up to `n`.

use crate::support::{Workspace, need};

const TESTLIB: &str = r#"read n < "$1"; read a b < "$2"; read c d < "$3"
[ $((c + d)) = "$n" ] || { echo "FAIL the jury has $((c + d))" >&2; exit 3; }
[ $((a + b)) = "$n" ] || { echo "wrong answer sum is $((a + b))" >&2; exit 1; }
echo "ok sum is $n" >&2"#;
const KATTIS: &str = r#"read n < "$1"; read a b
[ $((a + b)) = "$n" ] || { echo "sum is $((a + b))" > "$3judgemessage.txt"; exit 43; }
echo 2.5 > "$3score.txt"; exit 42"#;
const LOW: &str = "read n; echo 0 $n";
const HIGH: &str = "read n; echo $n 0";
const WRONG_FROM_50: &str = "read n; echo 1 $((n < 50 ? n - 1 : n))";

fn with(checker: &str, solutions: &[(&str, &str)]) -> Workspace {
    let w = Workspace::with_spec("n: int(1, 1000)\n", solutions);
    w.case("cases/1", "60\n", "30 30\n");
    w.script("cases/check.sh", checker);
    let protocol = if checker == KATTIS {
        "kattis"
    } else {
        "testlib"
    };
    w.write(
        "cases/problem.toml",
        format!("checker = 'check.sh'\nprotocol = '{protocol}'"),
    );
    w
}

#[test]
fn both_protocols_judge_and_show_their_message() {
    for checker in [TESTLIB, KATTIS] {
        let w = with(checker, &[("a", LOW), ("b", WRONG_FROM_50)]);
        let said = w.json("").exits(1).gives("AC WA").says("sum is 61");
        let accepted = &said.problem()["results"][0];
        match checker {
            TESTLIB => assert_eq!(accepted["message"], "ok sum is 60"),
            _ => assert_eq!(accepted["score"], 2.5),
        }
        w.run("")
            .exits(1)
            .says("b.sh WA on 1: the checker rejects it")
            .omits("note");
    }
}

#[test]
fn identical_bytes_are_still_checked_in_a_run() {
    let w = with(TESTLIB, &[("a", "echo 1 1")]);
    w.case("cases/1", "60\n", "1 1\n");
    w.json("").exits(2).gives("JE").says("the jury has 2");
}

#[test]
fn a_failing_checker_is_never_the_solutions_fault() {
    need!("python3", "cc");
    let faults = [
        ("check.sh", "#!/bin/sh\nkill -SEGV $$", "SIGSEGV"),
        ("check.sh", "#!/bin/sh\nexit 42", "protocol"),
        (
            "check.sh",
            "#!/bin/sh\necho 'points 0.5' >&2; exit 7",
            "partial points",
        ),
        ("check.py", "print(undefined)", "NameError"),
        (
            "check.py",
            "import threading\nthreading.Thread(target=lambda: int('x')).start()",
            "ValueError",
        ),
        (
            "check.sh",
            "#!/bin/sh\nprintf 'panic: no\\n\\ngoroutine 1 [running]\\n' >&2; exit 2",
            "crashed",
        ),
        ("check.c", "int main( {", "cannot be built"),
        ("check.c", "int main(void) { for (;;); }", "CPU time"),
    ];
    for (name, text, cause) in faults {
        let w = with("", &[("a", LOW), ("b", HIGH)]);
        w.executable(format!("cases/{name}"), text);
        w.write("cases/problem.toml", format!("checker = '{name}'"));
        w.json("-s a").exits(2).gives("JE").says(cause);
        if cause != "CPU time" {
            assert_eq!(
                w.json("stress --shrink-time 1ms")
                    .exits(2)
                    .says(cause)
                    .failure()["verdict"],
                "JE"
            );
            assert!(w.list("cases/found").is_empty());
        }
    }
    let w = with(KATTIS, &[("a", LOW)]);
    w.script("cases/check.sh", "exit 0");
    w.json("").exits(2).gives("JE").says("42 or 43");
}

#[test]
fn partial_credit_and_objections_are_no_acceptance_whatever_the_exit_code() {
    let endings = [
        ("partially correct (0) half\\nof it", 0, "partial points"),
        ("partially correct (1) half", 1, "partial points"),
        ("partially correct (50) half", 50, "partial points"),
        ("points 0.5", 0, "but its message does not"),
        ("wrong answer too small", 0, "but its message does not"),
    ];
    for (message, code, cause) in endings {
        let script = format!("printf '{message}\\n' >&2; exit {code}");
        let w = with(&script, &[("a", "echo 0 60")]);
        for role in ["checker", "interactor"] {
            w.write("cases/problem.toml", format!("{role} = 'check.sh'"));
            w.json("").exits(2).gives("JE").says(cause);
        }
    }
    let w = with("echo 'ok no wrong answer here' >&2", &[("a", LOW)]);
    w.json("").exits(0).gives("AC");
}

#[test]
fn a_score_beside_a_rejection_is_the_checkers_fault() {
    for file in ["score.txt", "score_multiplier.txt"] {
        let w = with(KATTIS, &[("a", LOW)]);
        w.script("cases/check.sh", &format!("echo 1 > $3{file}; exit 43"));
        (w.json("").exits(2).gives("JE")).says("a score with a rejection");
    }
}

#[test]
fn a_checker_may_flood_stderr() {
    let w = with(
        &format!("head -c 30000000 /dev/zero >&2; echo >&2\n{TESTLIB}"),
        &[("a", LOW)],
    );
    w.json("").exits(0).gives("AC");
}

#[test]
fn with_no_answer_the_checker_says_who_agrees() {
    for checker in [TESTLIB, KATTIS] {
        // The wrong one comes first, so its output would be taken for the answer.
        let w = with(checker, &[("a", WRONG_FROM_50), ("b", LOW), ("c", HIGH)]);
        std::fs::remove_file(w.path("cases/1.out")).unwrap();
        w.json("").exits(1).gives("DIFFER AGREE AGREE");
        w.json("-s a -s b").exits(1).gives("DIFFER AGREE");
        w.json("-s b -s c").exits(0).gives("AGREE AGREE");
        w.json("-s b").exits(2).gives("RAN");
    }
    let w = with(KATTIS, &[("a", WRONG_FROM_50), ("b", WRONG_FROM_50)]);
    std::fs::remove_file(w.path("cases/1.out")).unwrap();
    w.json("").exits(1).gives("WA WA");
}

#[test]
fn a_better_output_than_the_others_is_no_pass() {
    let at_least_as_good = r#"read a < "$2"; read b < "$3"; [ "$a" -ge "$b" ]"#;
    let w = with(at_least_as_good, &[("a", "echo 1"), ("b", "echo 2")]);
    std::fs::remove_file(w.path("cases/1.out")).unwrap();
    w.json("").exits(1).gives("DIFFER DIFFER");
}

#[test]
fn stress_and_shrink_go_by_the_checker() {
    for checker in [TESTLIB, KATTIS] {
        let w = with(checker, &[("a", LOW), ("b", HIGH), ("c", WRONG_FROM_50)]);
        w.json("stress -s a -s b --count 20").exits(0);
        w.write("big.in", "777\n");
        w.case("cases/1", "6\n", "0 6\n");
        for command in ["stress --seed 1 --no-save", "shrink big.in"] {
            let failure = w.json(&format!("{command} -s a -s c")).exits(1).failure();
            assert_eq!(
                (&failure["input"], &failure["solutions"][0]),
                (&"50\n".into(), &"c.sh".into())
            );
        }
    }
}

#[test]
fn stress_calls_no_checker_on_equal_outputs() {
    let w = with("kill -SEGV $$", &[("a", LOW), ("b", LOW)]);
    std::fs::remove_file(w.path("cases/1.out")).unwrap();
    w.json("stress --count 20").exits(0);
}

#[test]
fn a_standard_checker_is_built_in() {
    let w = Workspace::empty();
    w.case("cases/1", "", "0.3333333\n");
    w.script("solutions/a.sh", "echo 0.33333");
    for (name, verdict) in [("rcmp4", "AC"), ("rcmp9", "WA")] {
        w.write("cases/problem.toml", format!("checker = '{name}'"));
        w.json("").gives(verdict);
    }
    w.run("--tolerance 1e-3")
        .exits(2)
        .says("decides which outputs are right");
    w.write("cases/problem.toml", "checker = 'rcmp66'");
    w.run("").exits(2).says("rcmp6");
}

#[test]
fn several_right_answers_are_suspected() {
    let w = Workspace::with_spec(
        "n: int(1, 1000)\n",
        &[
            ("a", LOW),
            ("b", HIGH),
            ("c", "read n; echo 0 $((n > 1 ? n : 2))"),
        ],
    );
    w.run("stress -s a -s b --no-save")
        .exits(1)
        .says("several right answers");
    w.run("stress -s a -s c --no-save")
        .exits(1)
        .omits("several right answers");
}

fn validated(protocol: &str) -> Workspace {
    let w = Workspace::with_spec(
        "n: int(1, 1000)\n",
        &[
            ("a", "read n; echo $n"),
            ("b", "read n; echo $((n % 2 || n > 20 ? 0 : n))"),
        ],
    );
    let [valid, invalid] = if protocol == "kattis" {
        [42, 43]
    } else {
        [0, 3]
    };
    w.script(
        "cases/even.sh",
        &format!(
            "read n; [ $((n % 2)) = 0 ] && exit {valid}; echo \"$n is odd\" >&2; exit {invalid}"
        ),
    );
    w.write(
        "cases/problem.toml",
        format!("validator = 'even.sh'\nprotocol = '{protocol}'"),
    );
    w
}

#[test]
fn a_validator_screens_cases_new_inputs_and_candidates() {
    for protocol in ["testlib", "kattis"] {
        let w = validated(protocol);
        w.case("cases/even", "2\n", "2\n");
        w.run("validate").exits(0);
        w.case("cases/odd", "3\n", "3\n");
        w.run("validate")
            .exits(1)
            .says("cases/odd.in: ")
            .says("3 is odd");
        w.run("run -s a").exits(1).says("3 is odd");
        w.run("shrink cases/odd.in").exits(2).says("3 is odd");
        std::fs::remove_file(w.path("cases/odd.in")).unwrap();
        std::fs::remove_file(w.path("cases/odd.out")).unwrap();
        let said = w
            .json("stress --seed 1 --no-save")
            .exits(1)
            .says("left out");
        assert_eq!(said.failure()["input"], "22\n");
        w.run("gen solutions -s a --count 10 --seed 1 --out more")
            .exits(0);
        let number = |name: &String| {
            w.read(format!("more/{name}"))
                .trim()
                .parse::<u32>()
                .unwrap()
        };
        assert_eq!(
            w.list("more")
                .iter()
                .filter(|name| number(name) % 2 == 0)
                .count(),
            10
        );
    }
}

#[test]
fn a_validator_that_fails_or_refuses_all_proves_nothing() {
    for (body, cause) in [("kill -SEGV $$", "SIGSEGV"), ("exit 42", "protocol")] {
        let w = validated("testlib");
        w.case("cases/even", "2\n", "2\n");
        w.script("cases/even.sh", body);
        for command in ["run", "validate", "stress", "gen"] {
            w.run(command).exits(2).says(cause);
        }
    }
    let w = validated("testlib");
    w.script("cases/even.sh", "exit 3");
    w.run("stress --time 300ms").exits(2).says("as invalid");
}

#[test]
fn gen_and_shrink_check_equal_outputs_too() {
    let w = with(KATTIS, &[("a", WRONG_FROM_50), ("b", WRONG_FROM_50)]);
    w.write("big.in", "777\n");
    assert_eq!(
        w.json("shrink big.in --no-save").exits(1).failure()["input"],
        "50\n"
    );
    w.run("gen solutions --uniform --seed 1 --count 5 --out more")
        .exits(1)
        .says("WA");
}

#[test]
fn a_crash_with_either_output_as_the_answer_is_the_checkers() {
    let crashes = r#"read a < "$2"; read b < "$3"; [ "$a $b" != "1 2" ] || kill -SEGV $$"#;
    let w = with(
        crashes,
        &[("a", "echo 1"), ("b", "echo 2"), ("c", "echo 1")],
    );
    std::fs::remove_file(w.path("cases/1.out")).unwrap();
    w.json("").exits(2).gives("AGREE JE AGREE");
}

#[test]
fn a_search_that_a_checker_held_back_says_so() {
    let w = Workspace::with_spec("int(1, 1e9)", &[("p", "echo 1"), ("q", "echo 2")]);
    w.script("cases/check.sh", "sleep 0.3");
    w.write("cases/problem.toml", "checker = 'check.sh'");
    (w.run("stress --count 3 -j 1").exits(0)).says("most of the time went on the checker");
    w.script("solutions/q.sh", "echo 1");
    w.run("stress --time 1s").exits(0).omits("on the checker");
}
