//! Resident runs, beyond the habits that every system tests.

use crate::cpp;
use crate::support::{C_SUM, Workspace, need, texts};

const READ: &str = r#"int a, b; scanf("%d %d", &a, &b);"#;

fn two_numbers() -> Workspace {
    let w = Workspace::with_spec("int(1, 1000)  int(1, 1000)", &[]);
    w.write("solutions/sum.c", C_SUM);
    w.write(
        "cases/problem.toml",
        "reference = 'sum.c'\ntime_limit = '10s'",
    );
    w
}

#[test]
fn a_call_that_cannot_be_undone_is_named() {
    need!("c++");
    let w = two_numbers();
    let body = format!(r#"{READ} setvbuf(stdout, 0, _IONBF, 0); printf("%d\n", a + b);"#);
    w.write("solutions/a.cpp", cpp(&body));
    let problem = w.json("stress --count 12 --time 60s").exits(0).problem();
    assert_eq!(texts(&problem["solutions"], "mode"), ["fresh", "resident"]);
    assert_eq!(problem["solutions"][0]["reason"], "it calls setvbuf");
}

#[test]
fn exceptions_reals_and_unread_input_stay_resident() {
    need!("c++");
    let w = two_numbers();
    w.write(
        "solutions/a.cpp",
        r#"#include <bits/stdc++.h>
           int main() { double a, b; std::cin >> a >> b; std::map<int, std::string> seen{{1, "x"}};
             try { seen.at(2); } catch (std::exception &) { std::cout << a + b << std::endl; } }"#,
    );
    let problem = w.json("stress --count 300 --time 60s").exits(0).problem();
    assert_eq!(
        texts(&problem["solutions"], "mode"),
        ["resident"; 2],
        "{problem}"
    );
}

#[test]
fn a_crash_in_a_worker_is_found() {
    need!("c++");
    let w = two_numbers();
    let body = format!(
        r#"{READ} volatile int c = a % 97; printf("%d\n", a + b + 0 * (b / c) + (b / c < 0));"#
    );
    w.write("solutions/a.cpp", cpp(&body));
    let failure = w
        .json("stress --uniform --seed 1 --time 60s --shrink-time 1ms")
        .exits(1)
        .failure();
    assert_eq!(failure["verdict"], "RE", "{failure}");
}

#[test]
fn a_resident_generator_gets_each_seed() {
    need!("cc");
    let w = Workspace::empty();
    w.write("solutions/a.c", C_SUM);
    w.write("solutions/b.c", C_SUM);
    w.write("gen.c", "#include <stdio.h>\nint main(int n, char **words) { long long seed; sscanf(words[n - 1], \"%lld\", &seed); printf(\"%lld 1\\n\", seed % 10000); }");
    let problem = w
        .json("stress --gen gen.c --seed 1 --count 200 --time 60s")
        .exits(0)
        .problem();
    assert_eq!(problem["generator"]["mode"], "resident", "{problem}");
    assert_eq!(problem["inputs"], 200);
}
