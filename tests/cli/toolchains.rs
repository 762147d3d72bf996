//! What must keep working in the sandbox: toolchains wherever they lie, threads, imports, streams.

use std::fs;

use crate::support::{IS_GUARDED, Workspace, have, need};
use crate::users::User;

const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";

fn with_home() -> Workspace {
    let mut w = Workspace::sum().with_own_cache();
    fs::create_dir(w.beside("home")).unwrap();
    w.set("HOME", w.beside("home"));
    w
}

/// A virtual environment in which alone `adder` can be imported.
fn make_venv(w: &Workspace, place: &str) {
    let line = format!(
        "python3 -m venv --without-pip {place} && cd {place}/lib/python*/site-packages &&
        echo 'def go(): {PYTHON_SUM}' > adder.py"
    );
    // With the real home, where a version manager may keep Python.
    let mut shell = std::process::Command::new("sh");
    let status = shell.args(["-c", &line]).current_dir(w.path("")).status();
    assert!(status.unwrap().success());
    w.write("solutions/a.py", "import adder; adder.go()");
    w.executable(
        "solutions/b",
        "#!/usr/bin/env python3\nimport adder; adder.go()",
    );
}

#[test]
fn a_virtual_environment_works_at_home_and_in_the_workspace() {
    if !have(&["python3 -c 'import venv'"]) {
        return;
    }
    for place in ["../home/envs/contest", ".venv", "cases/.venv"] {
        let mut w = with_home();
        make_venv(&w, place);
        w.put_on_path(&w.path(place).join("bin"));
        w.json("").gives("AC AC");
    }
}

#[test]
fn a_version_managers_shim_works() {
    if !have(&["python3 -c 'import venv'"]) {
        return;
    }
    let mut w = with_home();
    make_venv(&w, "../home/.manager/versions/3");
    let manager = w.beside("home/.manager");
    w.write(manager.join("version"), "3");
    let shim = r#"top=$HOME/.manager; exec "$top/versions/$(cat "$top/version")/bin/python3" "$@""#;
    w.script(manager.join("shims/python3"), shim);
    w.put_on_path(&manager.join("shims"));
    w.json("").gives("AC AC");
}

#[test]
fn the_machines_own_python_works_by_its_first_line() {
    need!("python3");
    for user in User::all() {
        let w = Workspace::sum();
        w.executable(
            "solutions/a",
            format!("#!/usr/bin/env python3\n{PYTHON_SUM}"),
        );
        user.json(&w, "").gives("AC");
    }
}

#[test]
fn an_interpreter_at_home_finds_its_library_and_nothing_else() {
    let mut w = with_home();
    let (top, diary) = (w.beside("home/sdk/adder-1.0"), w.beside("home/diary"));
    w.write(&diary, "");
    w.write(top.join("lib/add"), "read a b; echo $((a + b))");
    w.script(
        top.join("bin/adder"),
        &format!(". {top:?}/lib/add; . \"$1\""),
    );
    // `~/bin` must not open the folder above it.
    w.script(w.beside("home/bin/tool"), "");
    w.put_on_path(&w.beside("home/bin"));
    let settings = format!(
        "[language.x]\nextensions = ['x']\nrun = [{:?}]",
        top.join("bin/adder")
    );
    w.write("crosscheck.toml", settings);
    w.write("solutions/a.x", "");
    w.write("solutions/b.x", format!("cat {diary:?}"));
    w.json("").gives(if IS_GUARDED { "AC RE" } else { "AC AC" });
}

#[test]
fn modules_on_the_search_path_are_found_beside_the_cases_folder() {
    need!("python3");
    let mut w = Workspace::sum();
    w.write("adder.py", format!("def go(): {PYTHON_SUM}"));
    w.write("solutions/a.py", "import adder; adder.go()");
    w.set("PYTHONPATH", w.path(""));
    w.json("").gives("AC");
}

#[test]
fn threads_and_sibling_imports_work() {
    need!("c++", "python3", "javac", "node");
    let w = Workspace::sum();
    let cpp = "#include <cstdio>\n#include <thread>\n#include \"three.h\"
        int main() { std::thread([] { std::printf(\"%d\", THREE); }).join(); }";
    let python = "import threading, three
threading.stack_size(64 << 20)
threading.Thread(target=lambda: print(three.N)).start()";
    let java = "class C { public static void main(String[] a) {
        new Thread(null, () -> System.out.println(Three.N), \"\", 1 << 26).start(); } }";
    let node = "const { Worker, isMainThread } = require('worker_threads')
        if (isMainThread) new Worker(__filename); else console.log(require('./three.js'))";
    for (name, source) in [
        ("a.cpp", cpp),
        ("three.h", "#define THREE 3"),
        ("b.py", python),
        ("three.py", "N = 3"),
        ("C.java", java),
        ("Three.java", "class Three { static int N = 3; }"),
        ("d.js", node),
        ("three.js", "module.exports = 3"),
    ] {
        w.write(format!("solutions/{name}"), source);
    }
    w.json("--time-limit 10s").gives("AC AC AC AC");
}

#[test]
fn streams_can_be_opened_by_name() {
    need!("python3", "node");
    for user in User::all() {
        let w = Workspace::sum();
        w.case("cases/then", "20 30\n", "50\n");
        let shell = "read a b < /dev/stdin; echo x > /dev/stderr; echo x > /dev/null
            head -c 1 /dev/urandom > /dev/null && echo $((a + b)) > /dev/stdout";
        w.script("solutions/a.sh", shell);
        let python = "print(sum(map(int, open('/dev/stdin').read().split())), file=open('/dev/stdout', 'w'))";
        w.write("solutions/b.py", python);
        let node = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ')
            require('fs').writeFileSync('/dev/stdout', `${+a + +b}`)";
        w.write("solutions/c.js", node);
        user.json(&w, "-j 1").gives("AC AC AC AC AC AC");
    }
}

#[test]
fn the_scratch_folder_is_writable_and_starts_empty() {
    need!("python3");
    for user in User::all() {
        let w = Workspace::sum();
        w.case("cases/then", "1 2\n", "3\n");
        let python = "import os, subprocess, tempfile
assert os.listdir() == []
os.makedirs('a/b')
with open('a/b/file', 'w') as file: file.write('3')
os.rename('a/b/file', 'a/b/three')
with tempfile.NamedTemporaryFile() as file: file.write(b'x')
subprocess.run(['cat', 'a/b/three'], start_new_session=True, check=True)";
        w.write("solutions/a.py", python);
        user.json(&w, "-j 1").gives("AC AC");
    }
}

#[test]
fn readable_opens_a_folder_or_a_file() {
    let w = with_home();
    w.write(w.beside("home/tables/one"), "1");
    w.write("two", "2");
    let (one, two) = (w.beside("home/tables/one"), w.path("two"));
    let body = format!("set -e; a=$(cat {one:?}); b=$(cat {two:?}); echo $((a + b))");
    w.script("solutions/a.sh", &body);
    w.json("").gives(if IS_GUARDED { "RE" } else { "AC" });
    w.write("crosscheck.toml", "readable = ['~/tables', 'two']");
    w.json("").gives("AC");
    w.write("crosscheck.toml", "readable = ['absent']");
    w.run("").exits(2).says("absent").says("`readable`");
    // A problem from elsewhere must not be able to open the user's files.
    w.write("crosscheck.toml", "");
    w.write("cases/problem.toml", "readable = ['~']");
    w.run("").exits(2).says("crosscheck.toml");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_hidden_runtime_is_not_the_solutions_fault() {
    need!("cc");
    let w = Workspace::sum();
    w.write("lib/three.c", "int three(void) { return 3; }");
    w.shell("cc -shared -fPIC lib/three.c -o lib/libthree.so")
        .exits(0);
    let compile = "compile = 'cc {source} -o {binary} -Llib -lthree -Wl,-rpath,{root}/lib'";
    w.write("crosscheck.toml", format!("[language.c]\n{compile}"));
    let source =
        "#include <stdio.h>\nint three(void);\nint main(void) { printf(\"%d\", three()); }";
    w.write("solutions/a.c", source);
    for case in 0..4 {
        w.case(&format!("cases/{case}"), "", "3\n");
    }
    let said = w.json("").exits(2).says("`readable`");
    said.gives("JE JE JE JE JE");
    w.write(
        "crosscheck.toml",
        format!("readable = ['lib']\n[language.c]\n{compile}"),
    );
    w.json("").exits(0);
}
