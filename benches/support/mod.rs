//! What the benchmarks that drive the real binary share.
#![allow(dead_code, reason = "each benchmark uses a part of it")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const CROSSCHECK: &str = env!("CARGO_BIN_EXE_crosscheck");

/// A throwaway workspace with a cache of its own.
pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable folder");
        fs::write(path, contents).expect("a writable file");
    }

    /// A bash command, run in the workspace, in which `$CROSSCHECK` is the binary.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command
            .args(["-c", script])
            .current_dir(self.0.path())
            .env("CROSSCHECK", CROSSCHECK)
            .env("CROSSCHECK_NO_EXPLAIN", "1")
            .env("CROSSCHECK_NO_BACKGROUND", "1")
            .env("CROSSCHECK_CACHE", self.path(".cache"));
        command
    }
}

/// The words after `cargo bench --bench NAME --`, which choose parts of a benchmark.
pub fn is_chosen(part: &str) -> bool {
    let words: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    words.is_empty() || words.iter().any(|word| part.contains(word.as_str()))
}

/// Shell lines after which `oj` does not look for a newer version of itself.
pub const QUIET_OJ: &str = r#"export XDG_CACHE_HOME=$PWD; mkdir -p online-judge-tools
known='{"time": 1e12, "version": "0"}'
echo "{\"online-judge-tools\": $known, \"online-judge-api-client\": $known}" > online-judge-tools/pypi.json
"#;

/// The least `problem.yaml` with which BAPCtools takes a folder for a problem.
pub const MANIFEST: &str = "problem_format_version: 2025-09
name: Bench
uuid: 00000000-0000-4000-8000-000000000000
limits: {time_limit: 2}
";

/// Each round takes every measurement once, so that drift hits all alike.
pub fn medians<const N: usize>(rounds: usize, measure: impl Fn() -> [f64; N]) -> [f64; N] {
    let taken: Vec<[f64; N]> = (0..rounds).map(|_| measure()).collect();
    std::array::from_fn(|index| {
        let mut values: Vec<f64> = taken.iter().map(|round| round[index]).collect();
        values.sort_by(f64::total_cmp);
        values[rounds / 2]
    })
}

/// Nothing, if the folder is absent.
pub fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.expect("an entry").path()));
    paths.sort();
    paths
}
