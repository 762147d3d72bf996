//! Each language with its real toolchain, and the sources that trip harnesses up.

use crate::support::{C_SUM, SUM, Workspace, have, need};

const CPP_SUM: &str = "#include <bits/stdc++.h>
int main() { std::vector<int> v(2); std::cin >> v[0] >> v[1]; std::cout << std::accumulate(v.begin(), v.end(), 0); }
";
const RUST_SUM: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
}"#;
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))\n";
const JS_SUM: &str = "[a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);
console.log(a + b);";
const JAVA_MAIN: &str = "public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextInt() + in.nextInt());
}";
const AWKWARD_NAME: &str = "1번 it's \"$my\" 풀이";
const BOM: &[u8] = b"\xef\xbb\xbf";
/// "한글" in CP949.
const CP949: &[u8] = b"\xc7\xd1\xb1\xdb";

/// A limit that a runtime's start-up stays under on a busy machine.
fn roomy() -> Workspace {
    let w = Workspace::sum();
    w.write("cases/problem.toml", "time_limit = '20s'");
    w
}

fn with_cp949_comment(comment: &str, source: &str) -> Vec<u8> {
    [comment.as_bytes(), CP949, b"\n", source.as_bytes()].concat()
}

/// The source runs with a BOM under an awkward name, and with a comment in CP949.
#[track_caller]
fn assert_runs_however_saved(extension: &str, comment: &str, source: &str) {
    let w = roomy();
    let marked = [BOM, source.as_bytes()].concat();
    w.write(format!("solutions/{AWKWARD_NAME}.{extension}"), marked);
    let legacy = with_cp949_comment(comment, source);
    w.write(format!("solutions/legacy.{extension}"), legacy);
    w.json("").exits(0).gives("AC AC");
}

#[test]
fn c() {
    need!("cc");
    assert_runs_however_saved("c", "// ", C_SUM);
}

#[test]
fn cpp() {
    need!("c++");
    assert_runs_however_saved("cpp", "// ", CPP_SUM);
}

#[test]
fn rust() {
    need!("rustc");
    assert_runs_however_saved("rs", "// ", RUST_SUM);
}

#[test]
fn python() {
    need!("python3");
    assert_runs_however_saved("py", "# coding: cp949\n# ", PYTHON_SUM);
}

#[test]
fn java() {
    need!("javac", "java");
    assert_runs_however_saved("java", "// ", &format!("class Main {{ {JAVA_MAIN} }}"));
}

#[test]
fn javascript() {
    need!("node");
    assert_runs_however_saved("js", "// ", JS_SUM);
}

#[test]
fn go() {
    need!("go");
    let source = "package main\nimport \"fmt\"
        func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }";
    assert_runs_however_saved("go", "// ", source);
}

#[test]
fn pypy_by_extension_or_by_setting() {
    need!("pypy3");
    let w = roomy();
    let source = format!("import __pypy__\n{PYTHON_SUM}");
    w.write("solutions/a.pypy", &source);
    w.write("solutions/b.py", &source);
    for table in [
        "python]\nrun = 'pypy3'",
        "pypy]\nextensions = ['py', 'pypy']",
    ] {
        w.write("crosscheck.toml", format!("[language.{table}"));
        w.json("").exits(0).gives("AC AC");
    }
}

#[test]
fn any_executable_file() {
    need!("cc");
    let w = roomy();
    w.script(format!("solutions/{AWKWARD_NAME}"), SUM);
    w.write("sum.c", C_SUM);
    w.shell("cc sum.c -o solutions/built").exits(0);
    w.json("").exits(0).gives("AC AC");
}

#[test]
fn languages_are_added_in_the_workspace_settings() {
    let w = roomy();
    let settings = r#"
        [language.awk]
        extensions = ["awk"]
        run = "awk -f {source}"

        [language.formula]
        extensions = ["formula"]
        compile = "sh tools/translate {source} {binary}"
    "#;
    w.write("crosscheck.toml", settings);
    let translate = r#"printf '#!/bin/sh\nread a b; echo $((%s))' "$(cat "$1")" > "$2"
        chmod +x "$2""#;
    w.write("tools/translate", translate);
    w.write("solutions/my sum.awk", "{ print $1 + $2 }");
    w.write("solutions/my sum.formula", "a + b");
    w.json("").exits(0).gives("AC AC");
    w.write("tools/translate", "echo 'error: no more formulas'; exit 1");
    w.json("").exits(1).gives("AC CE").says("no more formulas");
}

#[test]
fn bits_stdcxx_is_supplied_where_the_library_lacks_it() {
    if !have(&["echo '#include <vector>' | clang++ -stdlib=libc++ -E -xc++ -"]) {
        return;
    }
    let w = roomy();
    let command = "clang++ -stdlib=libc++ -std=c++17 {source} -o {binary}";
    w.write(
        "crosscheck.toml",
        format!("[language.cpp]\ncompile = '{command}'"),
    );
    let check = "#ifndef _LIBCPP_VERSION\n#error not libc++\n#endif\n";
    w.write("solutions/first.cpp", format!("{CPP_SUM}{check}"));
    w.write(
        "solutions/later.cpp",
        format!("#define A\n{CPP_SUM}{check}"),
    );
    w.json("").exits(0).gives("AC AC");
}

#[test]
fn online_judge_is_defined_unless_turned_off() {
    need!("c++");
    let w = roomy();
    let source = r#"#include <cstdio>
        int main() {
        #ifndef ONLINE_JUDGE
            if (!std::freopen("/my/own/input.txt", "r", stdin)) return 1;
        #endif
            int a, b; std::scanf("%d %d", &a, &b); std::printf("%d\n", a + b);
        }"#;
    w.write("solutions/a.cpp", source);
    w.json("").exits(0).gives("AC");
    w.write("crosscheck.toml", "online_judge = false");
    w.json("").exits(1).gives("RE");
}

#[test]
#[cfg(target_os = "linux")]
fn c_is_optimised_and_linked_statically_with_the_maths_library() {
    if !have(&["test -f \"$(cc -print-file-name=libc.a)\""]) {
        return;
    }
    let w = roomy();
    let source = r#"#include <math.h>
        #include <stdio.h>
        #include <sys/auxv.h>
        int main(void) {
            volatile double nine = 9;
            printf("%.0f\n", __OPTIMIZE__ * pow(nine, 0.5));
            return getauxval(AT_BASE) != 0; /* where the dynamic loader is */
        }"#;
    w.write("solutions/a.c", source);
    w.json("").exits(0).gives("AC");
}

#[test]
fn java_runs_whatever_its_class_is_called() {
    need!("javac", "java");
    let w = roomy();
    for (file, head) in [
        ("Boj1000", "public class Boj1000"),
        ("renamed", "class Helper {} public class Solution"),
        ("더하기", "public class 더하기"),
        ("Packaged", "package boj.bronze; public class Packaged"),
    ] {
        let source = format!("{head} {{ {JAVA_MAIN} }}");
        w.write(format!("solutions/{file}.java"), source);
    }
    w.json("").exits(0).gives("AC AC AC AC");
}

#[test]
fn javascript_is_a_plain_script_under_a_module_package() {
    need!("node");
    // The package is above the cache too.
    let w = roomy().with_own_cache();
    for folder in ["..", ".", "solutions"] {
        w.write(format!("{folder}/package.json"), r#"{"type": "module"}"#);
    }
    w.write("solutions/a.js", JS_SUM);
    w.json("").exits(0).gives("AC");
}

#[test]
fn python_in_cp949_is_told_what_to_change() {
    need!("python3");
    let w = roomy();
    w.write("solutions/a.py", with_cp949_comment("# ", PYTHON_SUM));
    w.run("").exits(1).says("CE").says("Save it as UTF-8");
}

#[test]
fn python_errors_name_the_users_file() {
    need!("python3");
    let w = roomy();
    w.write("solutions/crash.py", "print(1 // 0)");
    w.write("solutions/syntax.py", "print(");
    w.json("").exits(1).gives("RE CE");
    let said = w.run("").says("ZeroDivisionError").omits("__main__");
    said.says("solutions/crash.py").says("solutions/syntax.py");
}

#[test]
fn python_may_be_named_after_a_module_that_it_imports() {
    need!("python3");
    let w = roomy();
    let source = "import heapq\nprint(heapq.nlargest(1, [1, 3])[0])";
    w.write("solutions/heapq.py", source);
    w.json("").exits(0).gives("AC");
}

#[test]
fn go_errors_name_the_users_file() {
    need!("go");
    let w = roomy();
    w.write("solutions/a.go", "package main\nfunc main() { absent() }");
    w.run("").exits(1).says("solutions/a.go:2").omits("main.go");
}
