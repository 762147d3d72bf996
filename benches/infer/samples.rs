//! Specs inferred from the samples of real problems, against their secret inputs.

use std::path::{self, PathBuf};
use std::time::{Duration, Instant};
use std::{env, slice};

use crate::support::Workspace;
use crate::{
    SPEC, crosscheck, infer, inputs_in, read, report, sorted_entries, succeeded, without_line,
};

pub fn measure() {
    let Some(folder) = env::var_os("CONTEST_SAMPLES") else {
        println!("  skipped: CONTEST_SAMPLES is not set");
        return;
    };
    let folder = path::absolute(folder).expect("a path in CONTEST_SAMPLES");
    assert!(folder.is_dir(), "CONTEST_SAMPLES is not a folder");

    let (mut passed, mut total) = (0, 0);
    let mut slowest = (Duration::ZERO, String::new());
    for problem in sorted_entries(&folder) {
        let secrets = inputs_in(&problem.join("secret"));
        if secrets.is_empty() {
            continue;
        }
        let name = problem.file_name().expect("a name").to_string_lossy();
        let samples = inputs_in(&problem.join("sample"));
        let workspace = Workspace::new();

        let start = Instant::now();
        let inferred = infer(&workspace, &samples);
        slowest = slowest.max((start.elapsed(), name.to_string()));

        let verdict = inferred.and_then(|()| check_shape(&workspace, &samples, &secrets));
        passed += usize::from(report(&name, &workspace, &verdict));
        total += 1;
    }
    let (time, name) = slowest;
    println!("slowest inference: {} ms ({name})", time.as_millis());
    println!("shape: {passed} of {total}");
}

/// The spec must accept every secret input, and refuse each once its middle line is removed.
fn check_shape(
    workspace: &Workspace,
    samples: &[PathBuf],
    secrets: &[PathBuf],
) -> Result<(), String> {
    let validate = format!("validate --shape --spec {SPEC}");
    succeeded("validate", &crosscheck(workspace, &validate, secrets))?;

    let uniform = has_uniform_lines(samples.iter().chain(secrets));
    let damaged = workspace.path("damaged.in");
    for secret in secrets {
        let text = read(secret);
        let lines: Vec<&str> = text.trim_end().lines().collect();
        // Input that ends at end of file is still valid with a line fewer.
        if lines.len() < 3 || (uniform && !starts_with_count(&lines)) {
            continue;
        }
        let middle = lines.len() / 2;
        workspace.write("damaged.in", without_line(&lines, middle));
        let status = crosscheck(workspace, &validate, slice::from_ref(&damaged)).status;
        if status.code() != Some(1) {
            return Err(format!(
                "too loose: {} is not refused without line {} ({status})",
                secret.display(),
                middle + 1
            ));
        }
    }
    Ok(())
}

/// Whether every line of every input has the same number of tokens.
fn has_uniform_lines<'a>(mut inputs: impl Iterator<Item = &'a PathBuf>) -> bool {
    let mut width = None;
    inputs.all(|path| {
        read(path).trim_end().lines().all(|line| {
            let tokens = line.split_whitespace().count();
            *width.get_or_insert(tokens) == tokens
        })
    })
}

/// Whether a number on the first line is within 1 of the number of lines after it.
fn starts_with_count(lines: &[&str]) -> bool {
    let mut numbers = lines[0].split_whitespace().flat_map(str::parse::<usize>);
    numbers.any(|number| number.abs_diff(lines.len() - 1) <= 1)
}
