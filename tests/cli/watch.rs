//! `watch`, driven by saving files while it runs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{PRODUCT, Reaped, SUM, Workspace, need, texts, wait_until};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Watching {
    child: Reaped,
    lines: Receiver<String>,
}

impl Watching {
    pub fn start(w: &Workspace, arguments: &str) -> Self {
        let mut child = w.crosscheck(&format!("watch {arguments}")).spawn().unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        Self {
            child: Reaped(child),
            lines,
        }
    }

    /// All that it prints, up to a line that holds `text`.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            let line = self.lines.recv_timeout(PATIENCE);
            said += &(line.unwrap_or_else(|_| panic!("no {text:?} in:\n{said}")) + "\n");
        }
        said
    }

    #[track_caller]
    fn document(&self) -> Value {
        serde_json::from_str(&self.until("\n")).unwrap()
    }

    #[track_caller]
    pub fn verdicts(&self) -> String {
        texts(&self.document()["problems"][0]["results"], "verdict").join(" ")
    }

    /// Longer than it waits between looks of its own.
    #[track_caller]
    fn stays_silent(&self) {
        assert_eq!(
            self.lines.recv_timeout(Duration::from_millis(800)).ok(),
            None
        );
    }

    fn interrupt(mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.child.0), Signal::INT).unwrap();
        self.child.0.wait().unwrap().code()
    }
}

/// As editors do: another file is written, and renamed over this one.
pub fn save(w: &Workspace, name: &str, contents: &str) {
    w.executable(".saving", contents);
    fs::create_dir_all(w.path(name).parent().unwrap()).unwrap();
    fs::rename(w.path(".saving"), w.path(name)).unwrap();
}

fn save_script(w: &Workspace, name: &str, body: &str) {
    save(w, name, &format!("#!/bin/sh\n{body}\n"));
}

/// A solution that notes each input that it is run on. It needs `--no-sandbox`.
fn noting(w: &Workspace, name: &str, answer: &str) {
    let log = w.beside("log");
    let body = format!(
        "read a b; echo {name}$a >> {}; echo $(({answer}))",
        log.display()
    );
    save_script(w, &format!("solutions/{name}.sh"), &body);
}

fn noted(w: &Workspace) -> String {
    let log = fs::read_to_string(w.beside("log")).unwrap_or_default();
    _ = fs::remove_file(w.beside("log"));
    Vec::from_iter(log.lines()).join(" ")
}

#[test]
fn only_what_a_save_affects_is_run_and_the_last_failure_first() {
    let w = Workspace::empty();
    for number in 1..=3 {
        w.case(
            &format!("cases/{number}"),
            format!("{number} 0"),
            number.to_string(),
        );
    }
    noting(&w, "p", "a % 3");
    noting(&w, "q", "a + b");
    let watch = Watching::start(&w, "--no-sandbox -j 1 --format json");
    assert_eq!(watch.verdicts(), "AC AC AC AC WA AC");
    assert_eq!(noted(&w), "p1 q1 p2 q2 p3 q3");

    noting(&w, "q", "b + a");
    let problem = watch.document()["problems"][0].take();
    assert_eq!(noted(&w), "q1 q2 q3");
    assert_eq!(problem["status"], "failed");
    assert_eq!(problem["results"][4]["evidence"]["input"], "3 0");

    noting(&w, "p", "a + b");
    assert_eq!(watch.verdicts(), "AC AC AC AC AC AC");
    assert_eq!(noted(&w), "p3 p1 p2");

    save(&w, "cases/2.out", "7");
    let problem = watch.document()["problems"][0].take();
    assert_eq!(noted(&w), "p2 q2");
    assert!(problem["warnings"].to_string().contains("the suspect"));

    save(&w, "cases/problem.toml", "time_limit = '3s'");
    assert_eq!(watch.verdicts(), "AC AC WA WA AC AC");
    assert_eq!(noted(&w), "p2 q2 p1 q1 p3 q3");

    w.write("solutions/.p.sh.swp", "x");
    w.write("solutions/notes.md", "x");
    watch.stays_silent();
    assert_eq!(watch.interrupt(), Some(130));
}

#[test]
fn with_no_answer_a_save_changes_the_verdicts_of_the_others() {
    let w = Workspace::empty();
    w.write("cases/1.in", "2 3");
    w.script("solutions/a.sh", SUM);
    w.script("solutions/b.sh", SUM);
    let watch = Watching::start(&w, "--format json");
    assert_eq!(watch.verdicts(), "AGREE AGREE");
    save_script(&w, "solutions/b.sh", PRODUCT);
    assert_eq!(watch.verdicts(), "DIFFER DIFFER");
    save_script(&w, "solutions/c.sh", SUM);
    assert_eq!(watch.verdicts(), "AGREE DIFFER AGREE");
    fs::remove_file(w.path("solutions/c.sh")).unwrap();
    assert_eq!(watch.verdicts(), "DIFFER DIFFER");
}

#[test]
fn a_failure_is_still_shown_when_its_smallest_case_goes() {
    let w = Workspace::sum();
    w.case("cases/longer", "10 20\n", "30\n");
    w.script("solutions/a.sh", PRODUCT);
    let watch = Watching::start(&w, "");
    watch.until("a.sh WA on sample");
    watch.until("watching");
    fs::remove_file(w.path("cases/sample.in")).unwrap();
    assert!(watch.until("watching").contains("a.sh WA on longer"));
}

/// A watch whose first round has reached `solution`, which it writes, and is stuck there.
fn stuck_on(w: &Workspace, solution: &str) -> Watching {
    let started = w.beside("started");
    w.script(solution, &format!("touch {}; sleep 100", started.display()));
    let watch = Watching::start(w, "--no-sandbox --time-limit 100s --format json");
    wait_until("the run starts", || started.exists());
    watch
}

#[test]
fn a_run_that_is_out_of_date_is_cancelled() {
    let w = Workspace::sum();
    let watch = stuck_on(&w, "solutions/a.sh");
    save_script(&w, "solutions/a.sh", SUM);
    assert_eq!(watch.verdicts(), "AC");
}

#[test]
fn a_file_that_is_gone_for_a_moment_is_no_error() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", PRODUCT);
    let watch = Watching::start(&w, "solutions/a.sh");
    watch.until("watching");
    for _ in 0..2 {
        fs::rename(w.path("solutions/a.sh"), w.path("solutions/a.sh~")).unwrap();
        std::thread::sleep(Duration::from_millis(30));
        save_script(&w, "solutions/a.sh", SUM);
        let said = watch.until("ok: 1 run");
        assert!(said.contains("solutions/a.sh changed"), "{said}");
        watch.until("watching");
    }
}

#[test]
fn it_waits_for_a_first_problem_and_outlives_bad_settings() {
    let w = Workspace::empty();
    let watch = Watching::start(&w, "--format json");
    assert_eq!(watch.document()["ok"], false);
    w.case("staged/cases/p/1", "1 2", "3");
    w.script("staged/solutions/p/a.sh", SUM);
    for half in ["cases", "solutions"] {
        fs::rename(w.path("staged").join(half), w.path(half)).unwrap();
    }
    watch.until("\"AC\"");
    save(&w, "cases/p/problem.toml", "time_limt = '1s'");
    assert!(watch.until("\n").contains("time_limit"));
    fs::remove_file(w.path("cases/p/problem.toml")).unwrap();
    assert_eq!(watch.verdicts(), "AC");
}

#[test]
fn another_problem_is_left_alone_and_its_failure_is_not_forgotten() {
    let w = Workspace::empty();
    for problem in ["one", "two"] {
        w.case(&format!("cases/{problem}/1"), "1 2", "3");
        w.case(&format!("cases/{problem}/2"), "2 2", "4");
        w.script(format!("solutions/{problem}/a.sh"), PRODUCT);
    }
    let watch = Watching::start(&w, "");
    watch.until("watching");
    save_script(&w, "solutions/two/a.sh", SUM);
    let said = watch.until("watching");
    for wanted in ["a.sh on 1: now AC", "ok: 2 runs", "still not passing: one"] {
        assert!(said.contains(wanted), "{said}");
    }
}

#[test]
fn headers_count_wherever_the_compiler_finds_them() {
    need!("cc");
    let mut w = Workspace::sum();
    w.set("CPATH", w.beside("library"));
    w.write("../library/far.h", "#define FAR 1");
    w.write("solutions/near.h", "#define NEAR 1");
    let main = r#"int main(void) { printf("%d", FAR + NEAR); }"#;
    let includes = "#include <stdio.h>\n#include <far.h>\n#include \"near.h\"";
    w.write("solutions/a.c", format!("{includes}\n{main}"));
    let watch = Watching::start(&w, "");
    watch.until("failed: a.c");
    watch.until("watching");
    save(&w, "solutions/near.h", "#define NEAR 2");
    watch.until("ok: 1 run");
    watch.until("watching");
    save(&w, "../library/far.h", "#define FAR 2");
    assert!(watch.until("failed: a.c").contains("far.h changed"));
}

#[test]
fn stress_hunts_once_the_cases_pass_and_a_save_starts_it_again() {
    let w = Workspace::with_spec("int(1, 1e9)  int(1, 9)", &[("a", PRODUCT), ("b", SUM)]);
    w.case("cases/sample", "1 2\n", "3\n");
    w.write("cases/problem.toml", "reference = 'b.sh'");
    let watch = Watching::start(&w, "--stress --seed 1");
    assert!(!watch.until("watching").contains("hunting"));
    save_script(&w, "solutions/a.sh", "read a b; echo $((a % 100 + b))");
    watch.until("hunting");
    assert!(watch.until("watching").contains("saved as cases/found/"));
    watch.stays_silent();
    let answer = format!("cases/found/{}", w.list("cases/found")[1]);
    save(&w, &answer, &w.read(&answer));
    assert!(watch.until("watching").contains("a.sh WA on found/"));
    save_script(&w, "solutions/a.sh", SUM);
    assert!(watch.until("hunting").contains("ok: 4 runs"));
    watch.stays_silent();
    save_script(&w, "solutions/a.sh", PRODUCT);
    watch.until("failed: a.sh");
}

#[test]
fn a_header_is_watched_from_a_failed_build_to_the_end_of_a_hunt() {
    need!("cc");
    let mut w = Workspace::with_spec("int(1, 1e9)", &[("p", "echo 3")]);
    w.case("cases/sample", "1\n", "3\n");
    w.set("CPATH", w.beside("library"));
    w.write("crosscheck.toml", "include = ['lib']");
    w.write("lib/near.h", "#error unfinished");
    w.write("../library/far.h", "#define FAR 1");
    let includes = "#include <stdio.h>\n#include <far.h>\n#include <near.h>";
    let main = r#"int main(void) { printf("%d", FAR + NEAR); }"#;
    w.write("solutions/a.c", format!("{includes}\n{main}"));
    let watch = Watching::start(&w, "--stress");
    watch.until("failed: a.c");
    save(&w, "lib/near.h", "#define NEAR 2");
    watch.until("hunting");
    save(&w, "../library/far.h", "#define FAR 2");
    watch.until("a.c WA on sample");
}

#[test]
fn a_checkers_header_bears_on_every_verdict() {
    need!("cc");
    let mut w = Workspace::sum();
    w.set("CPATH", w.beside("library"));
    w.write("../library/far.h", "#define VERDICT 0");
    w.write(
        "cases/check.c",
        "#include <far.h>\nint main(void) { return VERDICT; }",
    );
    w.write("cases/problem.toml", "checker = 'check.c'");
    w.script("solutions/p.sh", PRODUCT);
    let watch = Watching::start(&w, "--format json");
    assert_eq!(watch.verdicts(), "AC");
    save(&w, "../library/far.h", "#define VERDICT 1");
    assert_eq!(watch.verdicts(), "WA");
}

#[test]
fn a_verdict_from_a_cancelled_round_is_told_in_the_next() {
    let w = Workspace::empty();
    for problem in ["one", "two"] {
        w.case(&format!("cases/{problem}/1"), "1 2", "3");
    }
    w.script("solutions/one/p.sh", PRODUCT);
    let watch = stuck_on(&w, "solutions/two/p.sh");
    save_script(&w, "solutions/two/p.sh", SUM);
    assert_eq!(
        texts(&watch.document()["problems"], "status"),
        ["failed", "passed"]
    );
}

#[test]
fn a_source_that_does_not_compile_waits_for_its_own_next_save() {
    let w = Workspace::sum().with_own_cache();
    let log = w.beside("log");
    let compiler = format!(
        "echo >> {}; grep -q right \"$1\" && cp \"$1\" \"$2\"",
        log.display()
    );
    w.script("compiler", &compiler);
    let language =
        "[language.mine]\nextensions = ['mine']\ncompile = '{root}/compiler {source} {binary}'";
    w.write("crosscheck.toml", language);
    w.write("solutions/a.mine", "wrong");
    let watching = Watching::start(&w, "--format json");
    assert_eq!(watching.verdicts(), "CE");
    let calls = w.read(&log);
    save(&w, "cases/sample.out", "3");
    assert_eq!(watching.verdicts(), "CE");
    assert_eq!(w.read(&log), calls);
    save(&w, "solutions/a.mine", "#!/bin/sh\necho 3 # right");
    assert_eq!(watching.verdicts(), "AC");
}
