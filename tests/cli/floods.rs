//! Programs that would fill the disk or the process table. Each stops by itself soon after.

use crate::endurance_checks::assert_nothing_is_left;
use crate::resource_hog::resource_hog;
use crate::support::{IS_GUARDED, Said, Workspace, need};
use crate::users::User;

/// Judges, and checks that no process or file is left.
fn in_own_tmp(user: User, w: &Workspace, flags: &str) -> Said {
    let line =
        format!(r#"mkdir -p ../tmp; TMPDIR=$PWD/../tmp "$CROSSCHECK" {flags} --format json"#);
    let said = user.shell(w, &line);
    assert_nothing_is_left(w);
    said
}

#[test]
fn too_many_processes_are_stopped() {
    need!("cc");
    for user in User::all() {
        let mut rows = vec![("processes 40", "AC"), ("processes 200", "RE")];
        rows.push(("threads 200", "AC"));
        rows.extend(IS_GUARDED.then_some(("threads 1100", "RE")));
        let (w, verdicts) = resource_hog(&rows);
        let said = in_own_tmp(user, &w, "--time-limit 5s");
        said.gives(&verdicts).says("more than 64 processes");
    }
}

#[test]
fn too_many_files_are_stopped_and_removed() {
    need!("cc");
    for user in User::all() {
        let mut rows = vec![("files 900", "AC"), ("files 1100", "OLE")];
        rows.extend([("locked 0", "AC"), ("deep 100", "AC"), ("deep 3000", "OLE")]);
        rows.extend([("disk 20", "AC"), ("disk 300", "OLE")]);
        rows.extend(IS_GUARDED.then_some(("unlinked 300", "OLE")));
        let (w, verdicts) = resource_hog(&rows);
        in_own_tmp(user, &w, "-j 1 --time-limit 10s").gives(&verdicts);
    }
}

#[test]
fn no_sandbox_lifts_those_limits() {
    need!("cc");
    let (w, verdicts) = resource_hog(&[("files 1100", "AC")]);
    w.json("--no-sandbox").gives(&verdicts);
    let w = Workspace::sum();
    let body = "for i in $(seq 100); do sleep 3 & done; sleep 0.3; echo 3";
    w.script("solutions/a.sh", body);
    w.json("--no-sandbox").gives("AC");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_daemon_dies_with_its_run() {
    need!("setsid");
    for user in User::all() {
        let w = Workspace::sum();
        let body = "(setsid sh -c 'echo 3 > started; exec sleep 30' &)
            until [ -s started ]; do sleep 0.01; done; cat started";
        w.script("solutions/a.sh", body);
        for flags in ["", "--no-sandbox"] {
            in_own_tmp(user, &w, flags).gives("AC");
        }
    }
}

fn compiled_by(script: &str) -> Workspace {
    let w = Workspace::sum();
    w.script("compiler", script);
    let settings = "[language.x]\nextensions = ['x']\ncompile = './compiler {source} {binary}'";
    w.write("crosscheck.toml", settings);
    w.write("solutions/a.x", "");
    w
}

#[test]
fn a_compiler_has_a_time_limit() {
    // The kernel's own stop lies a second past the limit, and sends this signal.
    let w = compiled_by("echo \"given $(ulimit -t) s\"; kill -XCPU $$");
    let said = w.json("").exits(1).gives("CE");
    said.says("took too long").says("given 61 s");
}

#[test]
#[cfg(target_os = "linux")]
fn a_compiler_has_a_memory_limit() {
    need!("cc");
    // One file, mapped many times, counts as 2.5 GB and takes 64 MB.
    let hog = r#"#include <stdio.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
            int file = fileno(tmpfile());
            ftruncate(file, 64 << 20);
            for (int i = 0; i < 40; i++) mmap(0, 64 << 20, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
            sleep(5);
        }"#;
    let w = compiled_by("exec ./hog");
    w.write("hog.c", hog);
    w.shell("cc hog.c -o hog").exits(0);
    w.json("").exits(1).gives("CE").says("too much memory");
}
