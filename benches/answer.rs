//! How long the whole `stress` command takes on two C++ files, against plain `g++ -O2`.
//! docs/internals/performance.md has the method. Needs bash and g++.

mod support;

use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use support::{Workspace, medians};

const ROUNDS: usize = 3;
const PRAGMA: &str = "#pragma GCC optimize(\"O3\")\n";
const STRESS: &str = "CROSSCHECK_NO_EXPLAIN=0 CROSSCHECK_NO_BACKGROUND=0 \
    $CROSSCHECK stress mine.cpp theirs.cpp --seed 1 --no-save; test $? = 1";

/// It adds up the different values, or with `is_wrong` all of them. `edit` makes the text new.
fn solution(is_wrong: bool, edit: usize) -> String {
    let term = if is_wrong { "value * times" } else { "value" };
    format!(
        "#include <bits/stdc++.h>
using namespace std;
int main() {{
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    map<long long, int> counts;
    for (auto x : a) counts[x]++;
    long long total = {edit} * 0;
    for (auto [value, times] : counts) total += {term};
    cout << total << '\\n';
}}
"
    )
}

fn seconds(workspace: &Workspace, script: &str) -> f64 {
    let started = Instant::now();
    let mut command = workspace.shell(script);
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.expect("bash").success(), "failed: {script}");
    started.elapsed().as_secs_f64()
}

/// Waits until the headers are precompiled, as they are by the time that a user has made an edit.
fn wait_for_background(workspace: &Workspace) {
    let script = r#"for entry in .cache/builds/*; do flock -ns "$entry" true || exit 1; done"#;
    let is_idle = || {
        workspace
            .shell(script)
            .status()
            .is_ok_and(|it| it.success())
    };
    loop {
        sleep(Duration::from_millis(300));
        if is_idle() {
            return;
        }
    }
}

fn main() {
    let [first, edited, pragma] = medians(ROUNDS, || {
        let workspace = Workspace::new();
        workspace.write("cases/1.in", "4\n3 1 7 5\n");
        workspace.write("cases/1.out", "16\n");
        workspace.write("theirs.cpp", solution(false, 0));
        let ratio = |start: &str, edit: usize, plain: &str| {
            workspace.write("mine.cpp", format!("{start}{}", solution(true, edit)));
            let plain = seconds(&workspace, plain);
            let stress = seconds(&workspace, STRESS);
            wait_for_background(&workspace);
            stress / plain
        };
        let one = "g++ -O2 mine.cpp -o mine";
        let first = ratio(
            "",
            0,
            "g++ -O2 mine.cpp -o mine && g++ -O2 theirs.cpp -o theirs",
        );
        let edited = ratio("", 1, one);
        ratio(PRAGMA, 2, one);
        [first, edited, ratio(PRAGMA, 3, one)]
    });
    println!("the whole `stress` command, divided by plain `g++ -O2`");
    println!("with an empty cache, against both files: {first:.2}");
    println!("after an edit, against that file:        {edited:.2}");
    println!("the same with #pragma GCC optimize:      {pragma:.2}");
}
