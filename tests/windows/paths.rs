//! Paths, and how toolchains are found.

use crate::support::{C_SUM, Workspace, need};
use crate::{PYTHON_SUM, cpp};

#[test]
fn spaces_and_hangul_work_in_every_path() {
    need!("c++", "python3");
    let mut w = Workspace::empty();
    std::fs::create_dir(w.beside("임시 폴더")).unwrap();
    w.set("CROSSCHECK_CACHE", w.beside("홍 길동/cache"));
    w.set("TMP", w.beside("임시 폴더"));
    w.case("내 문제/cases/큰 것/예제 1", "1 2\n", "3\n");
    w.write("내 문제/solutions/sum.h", "#define SUM(a, b) a + b\n");
    let body = r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", SUM(a, b));"#;
    w.write(
        "내 문제/solutions/내 풀이.cpp",
        format!("#include \"sum.h\"\n{}", cpp(body)),
    );
    w.write("내 문제/solutions/wrong_answer/틀린 풀이.py", "print(4)");
    let said = w
        .run_in("내 문제", "run --format json")
        .exits(0)
        .gives("AC WA");
    assert_eq!(said.column("case")[0], "큰 것/예제 1");
    assert_eq!(
        said.column("solution"),
        ["내 풀이.cpp", "wrong_answer/틀린 풀이.py"]
    );

    w.write("내 문제/solutions/sum.h", "#define SUM(a, b) a - b\n");
    (w.run_in(
        "내 문제",
        r"run '.\solutions\내 풀이.cpp' -c '큰 것\예제 1'",
    )
    .exits(1))
    .says(r#"-s "내 풀이.cpp" -c "큰 것/예제 1""#);
    w.write("내 문제/solutions/내 풀이.cpp", "int main() { no; }");
    w.run_in("내 문제", "run")
        .exits(1)
        .says("solutions/내 풀이.cpp:1:14: error");
}

#[test]
fn wildcards_are_expanded_and_a_stale_exe_is_no_solution() {
    need!("cc", "python3");
    let w = Workspace::sum();
    w.write("solutions/a.c", C_SUM);
    w.write("solutions/a.exe", "MZ, from an older a.c");
    w.write("solutions/b.py", PYTHON_SUM);
    w.write("solutions/c.py", PYTHON_SUM);
    assert_eq!(
        w.json("run").exits(0).column("solution"),
        ["a.c", "b.py", "c.py"]
    );
    for line in [r"run 'solutions\*.py'", "run -s *.py"] {
        assert_eq!(w.json(line).exits(0).column("solution"), ["b.py", "c.py"]);
    }
}

#[test]
fn a_missing_toolchain_says_how_to_get_it_on_windows() {
    let mut w = Workspace::sum();
    for name in ["PATH", "SystemDrive", "ProgramFiles", "ProgramFiles(x86)"] {
        w.set(name, w.beside("nothing"));
    }
    w.write("solutions/a.cpp", cpp(""));
    w.write("solutions/b.py", PYTHON_SUM);
    (w.json("run").exits(2).gives("SKIP SKIP"))
        .says("`g++` was not found; install MinGW (winget install")
        .says("`python` was not found; install Python 3 (winget install");
}

/// A program at `path` that runs this C code.
fn make_tool(w: &Workspace, path: &str, body: &str) {
    w.write(
        "tool.c",
        format!("#include <stdio.h>\nint main(int n, char **words) {{ {body} }}"),
    );
    let tool = w.beside(path);
    std::fs::create_dir_all(tool.parent().unwrap()).unwrap();
    let built = w
        .command("gcc")
        .args(["tool.c", "-o"])
        .arg(tool)
        .output()
        .unwrap();
    assert!(built.status.success(), "{built:?}");
}

#[test]
fn the_python_that_only_advertises_is_passed_over_and_py_is_asked() {
    need!("cc", "python3");
    let mut w = Workspace::sum();
    w.write("solutions/a.py", PYTHON_SUM);
    make_tool(
        &w,
        "WindowsApps/python.exe",
        r#"puts("Python was not found"); return 9009;"#,
    );
    let real = which::which("python").unwrap();
    make_tool(
        &w,
        "Windows/py.exe",
        &format!(r#"puts(n == 2 ? "Python 3.12.0" : {real:?});"#),
    );
    let only = [w.beside("WindowsApps"), w.beside("Windows")];
    w.set("PATH", std::env::join_paths(only).unwrap());
    w.json("run").exits(0).gives("AC");
}
