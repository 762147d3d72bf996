//! How often `infer` finds an input format from its samples alone.
//!
//! `formats` generates from each inferred spec and gives the inputs to a strict reader that shares
//! nothing with the spec language. `samples` checks inferred specs against the secret inputs of
//! real problems, in the folder that `CONTEST_SAMPLES` names: `PROBLEM/sample/*.in` and
//! `PROBLEM/secret/*.in`.

#[path = "infer/atcoder.rs"]
mod atcoder;
#[path = "infer/baekjoon.rs"]
mod baekjoon;
#[path = "infer/codeforces.rs"]
mod codeforces;
#[path = "infer/cses.rs"]
mod cses;
#[path = "infer/formats.rs"]
mod formats;
#[path = "infer/reader.rs"]
mod reader;
#[path = "infer/samples.rs"]
mod samples;
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use support::{Workspace, is_chosen, sorted_entries};

const SPEC: &str = "inferred.spec";
/// A miss shows this many lines of a spec, a message or an input.
const SHOWN_LINES: usize = 30;

fn main() {
    let parts: [(&str, fn()); 2] = [("formats", formats::measure), ("samples", samples::measure)];
    for (name, measure) in parts.into_iter().filter(|(name, _)| is_chosen(name)) {
        println!("{name}");
        measure();
    }
}

/// Runs the binary in the workspace, with `files` after `arguments`.
fn crosscheck(workspace: &Workspace, arguments: &str, files: &[PathBuf]) -> Output {
    workspace
        .shell(&format!(r#"exec "$CROSSCHECK" {arguments} "$@""#))
        .arg("bash")
        .args(files)
        .output()
        .expect("bash")
}

/// Writes what `infer` prints to `SPEC`, and fails unless that explains all of the samples.
fn infer(workspace: &Workspace, samples: &[PathBuf]) -> Result<(), String> {
    let output = crosscheck(workspace, "infer", samples);
    workspace.write(SPEC, &output.stdout);
    succeeded("infer", &output)
}

fn succeeded(command: &str, output: &Output) -> Result<(), String> {
    if output.status.success() {
        return Ok(());
    }
    let mut complaint = format!("{command} failed ({})\n", output.status);
    complaint += &String::from_utf8_lossy(&output.stderr);
    if command != "infer" {
        complaint += &String::from_utf8_lossy(&output.stdout);
    }
    Err(complaint)
}

/// Prints a line for an entry, with the spec and the complaint if it missed. True if it passed.
fn report(name: &str, workspace: &Workspace, verdict: &Result<(), String>) -> bool {
    let Err(complaint) = verdict else {
        println!("  ok    {name}");
        return true;
    };
    println!("  MISS  {name}");
    print_excerpt("| ", &read(&workspace.path(SPEC)));
    print_excerpt("", complaint);
    false
}

fn print_excerpt(margin: &str, text: &str) {
    for line in text.lines().take(SHOWN_LINES) {
        println!("        {margin}{line:.160}");
    }
    if text.lines().count() > SHOWN_LINES {
        println!("        {margin}…");
    }
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).expect("a readable file")).into_owned()
}

/// Empty if there is no such folder.
fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = sorted_entries(folder);
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    paths
}

fn without_line(lines: &[&str], index: usize) -> String {
    let kept = lines[..index].iter().chain(&lines[index + 1..]);
    kept.flat_map(|line| [line, "\n"]).collect()
}
