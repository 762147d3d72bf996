//! Machines that differ from this one, each played by a small mock.

use crate::support::{Workspace, have, need, which};

#[test]
fn char_is_signed_where_the_compilers_own_is_not() {
    need!("gcc");
    let mut w = Workspace::sum();
    let arm = format!("exec {:?} -funsigned-char \"$@\"", which("gcc"));
    w.script("../bin/gcc", &arm);
    w.put_on_path(&w.beside("bin"));
    let source = "#include <stdio.h>\nint main(void) { char c = EOF; printf(\"%d\", c + 4); }";
    w.write("solutions/a.c", source);
    w.json("").gives("AC");
}

#[test]
fn assert_comes_with_a_stdcpp_header_that_lacks_it() {
    need!("g++");
    let mut w = Workspace::sum();
    w.write("../include/bits/stdc++.h", "#include <cstdio>\n");
    w.set("CPLUS_INCLUDE_PATH", w.beside("include"));
    let source = "#include <bits/stdc++.h>\nint main() { assert(std::puts(\"3\") >= 0); }";
    w.write("solutions/a.cpp", source);
    w.json("").gives("AC");
}

#[test]
fn a_crash_and_the_doctor_name_a_cap_on_the_stack() {
    if !have(&["ulimit -s 16384"]) {
        return;
    }
    let w = Workspace::sum();
    w.script("solutions/a.sh", "kill -SEGV $$");
    let capped = |rest: &str| w.shell(&format!("ulimit -s 16384; crosscheck {rest} --format json"));
    capped("run").gives("RE").says("caps the stack at 16 MB");
    capped("--memory-limit 16M").gives("RE").omits("caps the");
    let checkup = capped("doctor").document()["checkup"].take();
    assert_eq!(checkup["largest_stack"], 16 << 20);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn files_are_guessed_or_warned_of_where_the_seccomp_listener_is_taken() {
    need!("cc", "python3");
    let w = Workspace::sum();
    w.write("../busy.c", include_str!("programs/busy_listener.c"));
    w.shell("cc ../busy.c -o ../busy").exits(0);
    let run = |rest: &str| w.shell(&format!("../busy crosscheck {rest} --format json"));
    let filled_in = "task = 'sum'\nnumbers = map(int, open(f'{task}.in').read().split())
open('%s.out' % task, 'w').write(str(sum(numbers)))";
    w.write("solutions/a.py", filled_in);
    run("run").gives("AC").omits("observed");
    let hidden = filled_in.replace("f'{task}.in'", "'ni.mus'[::-1]");
    w.write("solutions/a.py", hidden);
    w.json("").gives("AC").omits("observed");
    run("run").gives("RE").says("WSL").says("`input_file`");
    run("doctor").exits(0).says("WSL");
    w.write(
        "cases/problem.toml",
        "input_file = 'sum.in'\noutput_file = 'sum.out'",
    );
    run("run").gives("AC").omits("observed");
}
