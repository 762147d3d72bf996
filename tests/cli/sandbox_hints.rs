//! A crash names the sandbox when a denial caused it, and never otherwise.

use crate::support::{Workspace, need};

const HINT: &str = "the likely cause is that the sandbox denied it";

fn java(body: &str) -> String {
    format!("class A {{ public static void main(String[] a) throws Exception {{ {body} }} }}")
}

fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ {body} }}")
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_denial_behind_a_crash_is_named() {
    need!("cc", "python3", "javac", "node");
    let w = Workspace::sum();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let (answer, log) = (w.path("cases/sample.out"), w.path("log"));
    let (reading, writing) = ("reading cases/sample.out", "writing log");
    let solutions = [
        (
            "a.c",
            c(&format!("return fgetc(fopen({answer:?}, \"r\")) < 0;")),
            reading,
        ),
        (
            "b.c",
            c(&format!("return !fopen({log:?}, \"w\");")),
            writing,
        ),
        ("c.py", format!("open({log:?}, 'w')"), writing),
        (
            "d.py",
            format!("import socket; socket.create_connection(('127.0.0.1', {port}))"),
            "the network",
        ),
        (
            "e.py",
            format!("import os; os.kill({}, 0)", std::process::id()),
            "a signal",
        ),
        (
            "f.py",
            format!("import os; os.mkdir({log:?})"),
            "something outside",
        ),
        (
            "g.java",
            java(&format!("new java.io.FileReader({answer:?});")),
            reading,
        ),
        (
            "h.java",
            java(&format!("new java.net.Socket(\"127.0.0.1\", {port});")),
            "the network",
        ),
        (
            "i.js",
            format!("require('fs').writeFileSync({log:?}, '')"),
            writing,
        ),
        (
            "j.js",
            format!("require('net').connect({port}, '127.0.0.1').end()"),
            "the network",
        ),
    ];
    for (name, source, _) in &solutions {
        w.write(format!("solutions/{name}"), source);
    }
    let said = w.json("--time-limit 10s").gives(&["RE"; 10].join(" "));
    for (message, (name, _, deed)) in said.column("message").iter().zip(&solutions) {
        assert!(
            message.contains(&format!("{HINT} {deed}")),
            "{name}: {message}"
        );
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn more_memory_than_the_machine_has_is_named() {
    need!("cc");
    if !crate::support::have(&["grep -qv 1 /proc/sys/vm/overcommit_memory"]) {
        return;
    }
    let w = Workspace::sum();
    w.write(
        "solutions/a.c",
        c("volatile char *all = malloc(1L << 45); all[0] = 1;"),
    );
    w.json("")
        .gives("RE")
        .says("at once, which this machine refused");
}

#[test]
fn an_ordinary_crash_is_not_blamed_on_the_sandbox() {
    need!(
        "cc", "c++", "rustc", "python3", "pypy3", "javac", "node", "go"
    );
    let mut w = Workspace::sum();
    // Files that runtimes look at by themselves, and do without.
    w.set("CROSSCHECK_CACHE", w.beside("cache"));
    w.write(w.beside("package.json"), "{}");
    let solutions = [
        ("null.c", c("*(volatile int *)0 = 1;")),
        ("missing.c", c("return fgetc(fopen(\"input.txt\", \"r\"));")),
        ("throw.cpp", "int main() { throw 1; }".into()),
        ("panic.rs", "fn main() { panic!() }".into()),
        ("index.py", "[][0]".into()),
        (
            "silent.py",
            "import getpass, random, uuid; getpass.getuser(); exit(1)".into(),
        ),
        (
            "words.py",
            "raise ValueError('this move is not permitted')".into(),
        ),
        ("by-first-line", "#!/usr/bin/env python3\nexit(1)".into()),
        ("index.pypy", "[][0]".into()),
        ("silent.pypy", "exit(1)".into()),
        ("Index.java", java("a[0] = null;")),
        ("Silent.java", java("System.exit(1);")),
        ("null.js", "null.x".into()),
        ("import.js", "require('ab' + 'sent')".into()),
        ("silent.js", "process.exit(1)".into()),
        ("panic.go", "package main\nfunc main() { panic(1) }".into()),
        ("silent.sh", "#!/bin/bash\nexit 1".into()),
    ];
    for (name, source) in &solutions {
        w.executable(format!("solutions/{name}"), source);
    }
    let said = w.json("--time-limit 10s").gives(&["RE"; 17].join(" "));
    for (name, message) in said.column("solution").iter().zip(said.column("message")) {
        assert!(!message.contains("sandbox"), "{name}: {message}");
    }
}

#[test]
fn with_no_sandbox_nothing_is_blamed_on_it() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", "echo 'Permission denied' >&2; exit 1");
    w.json("--no-sandbox").gives("RE").omits(HINT);
    if !crate::support::IS_GUARDED {
        w.json("").gives("RE").omits(HINT);
    }
}
