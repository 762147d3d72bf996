//! `run` against the tools that it replaces. docs/internals/performance.md has the methods.
//! Needs Linux, bash, g++, taskset and GNU time; `oj` and `bt` join if they are there.

mod support;

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use support::{MANIFEST, QUIET_OJ, Workspace, is_chosen, medians};

const ROUNDS: usize = 7;

const SUM: &str = "#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    cout << accumulate(a.begin(), a.end(), 0LL) << endl;
}
";

const LOOP: &str = r#"for i in cases/*.in; do ./sol < "$i" | cmp - "${i%.in}.out" || exit 1; done"#;

fn main() {
    let parts: [(&str, fn()); 9] = [
        ("tiny-cases", tiny_cases),
        ("rivals", rivals),
        ("watch", watch),
        ("sandbox", sandbox),
        ("unchanged", unchanged),
        ("rebuild", rebuild),
        ("growth", growth),
        ("memory", memory),
        ("linear", linear),
    ];
    for (name, measure) in parts.into_iter().filter(|(name, _)| is_chosen(name)) {
        println!("{name}");
        measure();
    }
}

fn sums(cases: usize) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("solutions/sum.cpp", SUM);
    add_cases(&workspace, "cases", cases);
    workspace
}

fn add_cases(workspace: &Workspace, folder: &str, cases: usize) {
    for case in 0..cases {
        workspace.write(&format!("{folder}/{case}.in"), format!("2\n{case} 7\n"));
        workspace.write(&format!("{folder}/{case}.out"), format!("{}\n", case + 7));
    }
}

fn seconds(workspace: &Workspace, script: &str) -> f64 {
    let started = Instant::now();
    let status = workspace.shell(script).stdout(Stdio::null()).status();
    assert!(status.expect("bash").success(), "failed: {script}");
    started.elapsed().as_secs_f64()
}

/// After one round to warm up.
fn median_times<const N: usize>(workspace: &Workspace, scripts: [&str; N]) -> [f64; N] {
    let round = || scripts.map(|script| seconds(workspace, script));
    round();
    medians(ROUNDS, round)
}

fn tiny_cases() {
    let workspace = sums(1000);
    workspace.write("loop.sh", LOOP);
    workspace.write("static-loop.sh", LOOP.replace("./sol", "./static"));
    seconds(
        &workspace,
        "g++ -O2 solutions/sum.cpp -o sol && g++ -O2 -static solutions/sum.cpp -o static",
    );
    let [bash, static_bash, one, two] = median_times(
        &workspace,
        [
            "taskset -c 0 bash loop.sh",
            "taskset -c 0 bash static-loop.sh",
            "taskset -c 0 $CROSSCHECK -j 1",
            "taskset -c 0,1 $CROSSCHECK -j 2",
        ],
    );
    println!("  bash loop, one core:          {bash:.2} s ({static_bash:.2} s with -static)");
    println!(
        "  crosscheck, one core:         {one:.2} s, {:.1}x the loop ({:.1}x)",
        bash / one,
        static_bash / one
    );
    println!(
        "  crosscheck, two cores:        {two:.2} s, {:.2}x one core",
        one / two
    );
}

/// Each tool's whole command, with the solution already compiled or cached.
/// On one core, `bt` works only with no threads: `-j 0`.
fn rivals() {
    let workspace = sums(200);
    workspace.write("loop.sh", LOOP);
    workspace.write("oj.sh", format!("{QUIET_OJ}oj test -c ./sol -d cases"));
    workspace.write(
        "bt.sh",
        "cd package && TMPDIR=$PWD/.. bt run -B -j 0 --no-generate 2>&1 | grep ' AC '",
    );
    workspace.write("package/problem.yaml", MANIFEST);
    workspace.write("package/submissions/accepted/sum.cpp", SUM);
    let answers = r#"for f in package/data/secret/*.out; do mv $f ${f%.out}.ans; done"#;
    add_cases(&workspace, "package/data/secret", 200);
    seconds(
        &workspace,
        &format!("g++ -O2 solutions/sum.cpp -o sol && {answers}"),
    );
    for (tool, script) in [("bash", "loop.sh"), ("oj", "oj.sh"), ("bt", "bt.sh")] {
        let probe = workspace.shell(&format!("command -v {tool}")).output();
        if !probe.expect("bash").status.success() {
            println!("  {tool} is not installed");
            continue;
        }
        let theirs = format!("taskset -c 0 bash {script}");
        let [theirs, ours] = median_times(&workspace, [&theirs, "taskset -c 0 $CROSSCHECK -j 1"]);
        println!(
            "  {tool}: {theirs:.2} s against {ours:.2} s, {:.1}x as long",
            theirs / ours
        );
    }
}

/// From a save to the verdict. There is no build, and one run of about a millisecond.
fn watch() {
    const SAVES: usize = 21;
    for cases in [1, 1000] {
        let workspace = sums(cases);
        let mut command = workspace.shell("exec $CROSSCHECK watch");
        let mut child = command.stdout(Stdio::piped()).spawn().expect("bash");
        let mut lines = BufReader::new(child.stdout.take().expect("a pipe")).lines();
        let mut verdict = || lines.find(|line| line.as_ref().is_ok_and(|it| it.starts_with("ok")));
        verdict().expect("a first round").ok();
        let mut save = |round: usize| {
            std::thread::sleep(Duration::from_millis(200));
            let started = Instant::now();
            workspace.write("cases/0.in", format!("2\n{round} {}\n", 7 - round as i64));
            verdict().expect("a round").ok();
            started.elapsed().as_secs_f64() * 1000.0
        };
        let mut times: Vec<f64> = (0..SAVES).map(&mut save).collect();
        times.sort_by(f64::total_cmp);
        let (median, most) = (times[SAVES / 2], times[SAVES - 1]);
        println!("  one case of {cases} saved: {median:.0} ms, at most {most:.0} ms");
        child.kill().and_then(|()| child.wait()).expect("its end");
    }
}

/// The difference is small beside the machine's drift, so each round gives a ratio of its own.
fn sandbox() {
    const PAIRS: usize = 41;
    let workspace = sums(1000);
    seconds(&workspace, "$CROSSCHECK");
    for (cores, jobs) in [("0", 1), ("0,1", 2)] {
        let time = |flag: &str| {
            let script = format!("taskset -c {cores} $CROSSCHECK -j {jobs} {flag}");
            seconds(&workspace, &script)
        };
        let pair = |round: usize| match round % 2 {
            0 => (time(""), time("--no-sandbox")),
            _ => {
                let without = time("--no-sandbox");
                (time(""), without)
            }
        };
        let pairs: Vec<(f64, f64)> = (0..PAIRS).map(pair).collect();
        let quartiles = |of: fn(&(f64, f64)) -> f64| {
            let mut values: Vec<f64> = pairs.iter().map(of).collect();
            values.sort_by(f64::total_cmp);
            [1, 2, 3].map(|quarter| values[PAIRS * quarter / 4])
        };
        let (with, without) = (quartiles(|pair| pair.0)[1], quartiles(|pair| pair.1)[1]);
        let [low, more, high] = quartiles(|(with, without)| (with / without - 1.0) * 100.0);
        println!(
            "  -j {jobs}: {with:.2} s against {without:.2} s with --no-sandbox; \
             {more:.0}% more (quartiles {low:.0}% and {high:.0}%)"
        );
    }
}

fn unchanged() {
    let workspace = sums(1);
    workspace.write(
        "bin/g++",
        "#!/bin/sh\necho >> \"$STARTS\"\nPATH=${PATH#*:} exec g++ \"$@\"\n",
    );
    fs::set_permissions(workspace.path("bin/g++"), fs::Permissions::from_mode(0o755))
        .expect("chmod");
    let run = |log: &str| {
        workspace.write(log, "");
        let time = seconds(
            &workspace,
            &format!("STARTS=$PWD/{log} PATH=$PWD/bin:$PATH $CROSSCHECK"),
        );
        let starts = fs::read(workspace.path(log)).expect("the log").len();
        println!("  {log} run: {time:.3} s, {starts} compiler starts");
    };
    run("first");
    run("second");
}

fn rebuild() {
    let workspace = sums(1);
    let [default, same_flags, ours] = median_times(
        &workspace,
        [
            "g++ -O2 solutions/sum.cpp -o sol",
            "g++ -O2 -std=gnu++20 solutions/sum.cpp -o sol",
            "echo \"int edit$RANDOM$RANDOM;\" >> solutions/sum.cpp && $CROSSCHECK",
        ],
    );
    println!("  crosscheck, edit to verdict:  {ours:.2} s");
    println!(
        "  g++ -O2 -std=gnu++20:         {same_flags:.2} s, {:.1}x as long",
        same_flags / ours
    );
    println!(
        "  g++ -O2:                      {default:.2} s, {:.1}x as long",
        default / ours
    );
}

fn growth() {
    let workspace = sums(1000);
    add_cases(&workspace, "many", 10_000);
    let [few, many] = median_times(&workspace, ["$CROSSCHECK", "$CROSSCHECK --cases many"]);
    println!(
        "  1,000 cases: {few:.2} s; 10,000 cases: {many:.2} s, {:.1}x as long",
        many / few
    );
}

/// The outputs end their lines otherwise than the answer, so every token has to be compared.
fn memory() {
    let workspace = Workspace::new();
    let printer = |line: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ for (int i = 0; i < 10000000; i++) puts(\"{line}\"); }}"
        )
    };
    workspace.write("solutions/a.c", printer("123456789 "));
    workspace.write("solutions/b.c", printer("123456789\\r"));
    workspace.write("cases/answered.in", "");
    workspace.write("cases/unanswered.in", "");
    seconds(
        &workspace,
        "yes 123456789 | head -n 10000000 > cases/answered.out; $CROSSCHECK",
    );
    let time = seconds(&workspace, "command time -f %M -o peak $CROSSCHECK");
    let peak = fs::read_to_string(workspace.path("peak")).expect("GNU time's report");
    let peak: f64 = peak.trim().parse().expect("kilobytes");
    println!(
        "  four outputs of 110 MB: {time:.1} s, peak {:.1} MB",
        peak / 1024.0
    );
}

fn linear() {
    let workspace = Workspace::new();
    let scripts = [("small", 40_000), ("large", 400_000)].map(|(name, n)| {
        let spec = format!("n: int({n}, {n})\nints(n, 1e8, 1e9)\ntree(n, weight = int(1, 9))");
        workspace.write(&format!("{name}.spec"), spec);
        [
            format!("$CROSSCHECK gen --spec {name}.spec --seed 1 --uniform > {name}.in"),
            format!("$CROSSCHECK validate --spec {name}.spec {name}.in"),
        ]
    });
    let [[a, b], [c, d]] = &scripts;
    let [gen_small, check_small, gen_large, check_large] =
        median_times(&workspace, [a, b, c, d].map(String::as_str));
    let bytes = |name: &str| fs::metadata(workspace.path(name)).expect("an input").len() as f64;
    println!(
        "  {:.1} MB and {:.1} MB",
        bytes("small.in") / 1e6,
        bytes("large.in") / 1e6
    );
    println!(
        "  gen:      {gen_small:.3} s and {gen_large:.3} s, {:.1}x",
        gen_large / gen_small
    );
    println!(
        "  validate: {check_small:.3} s and {check_large:.3} s, {:.1}x",
        check_large / check_small
    );
}
