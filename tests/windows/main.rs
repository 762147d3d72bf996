//! Drives the real binary on Windows, with MinGW and Python. `.ci/platforms` runs this under wine.

// Clippy checks these on any system.
#![cfg(any(windows, clippy))]

mod commands;
#[path = "../cli/habits.rs"]
mod habits;
mod limits;
mod paths;
mod programs;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the tests for Unix use the rest")]
mod support;
mod workers;

const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";

/// A C++ program with this body of `main`.
fn cpp(body: &str) -> String {
    let headers = "#include <cassert>\n#include <cstdio>\n#include <cstdlib>\n#include <vector>";
    format!("{headers}\nint main() {{\n{body}\n}}\n")
}
