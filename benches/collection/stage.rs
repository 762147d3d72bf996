//! Runs crosscheck in a temporary folder that holds only what it is meant to see.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::problem::Problem;
use crate::support::Workspace;

/// What a command may take beyond the search, for building, inferring and shrinking. It is long
/// because the first C++ build can take over a minute on a busy machine.
const EXTRA_TIME: Duration = Duration::from_secs(180);
const TIME_TO_STOP: Duration = Duration::from_secs(5);

pub struct Crosscheck {
    pub binary: PathBuf,
    pub cache: PathBuf,
    pub search_time: Duration,
    pub gets_statement: bool,
}

/// How one command ended.
pub struct Run {
    pub timed_out: bool,
    pub exit_code: Option<i32>,
    /// Null if no JSON was printed.
    pub report: Value,
    pub stderr: String,
}

pub struct Stage<'a> {
    crosscheck: &'a Crosscheck,
    workspace: Workspace,
    flags: Vec<String>,
}

impl<'a> Stage<'a> {
    pub fn empty(crosscheck: &'a Crosscheck) -> Self {
        let workspace = Workspace::new();
        fs::create_dir_all(workspace.path("problem/cases")).expect("a writable folder");
        Self {
            crosscheck,
            workspace,
            flags: Vec::new(),
        }
    }

    pub fn with_samples(crosscheck: &'a Crosscheck, problem: &Problem) -> Self {
        let mut stage = Self::empty(crosscheck);
        for sample in &problem.samples {
            let name = sample.file_name().expect("a name").to_string_lossy();
            stage.copy(sample, &format!("cases/{name}"));
        }
        if let Some(statement) = problem
            .statement
            .as_ref()
            .filter(|_| crosscheck.gets_statement)
        {
            let name = stage.add_source(statement, "problem");
            stage.flags.push(format!("--statement={name}"));
        }
        stage
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.workspace.path("problem").join(name)
    }

    pub fn write(&self, name: &str, contents: &str) {
        fs::write(self.path(name), contents).expect("a writable file");
    }

    pub fn copy(&self, file: &Path, name: &str) {
        fs::copy(file, self.path(name)).expect("a readable file");
    }

    /// Copies a source under another stem, and returns its new name.
    pub fn add_source(&self, source: &Path, stem: &str) -> String {
        let name = Path::new(stem).with_extension(source.extension().unwrap_or_default());
        let name = name.to_string_lossy().into_owned();
        self.copy(source, &name);
        name
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.workspace.path(name));
        let mut child = Command::new(&self.crosscheck.binary)
            .args(arguments)
            .args(&self.flags)
            .args((arguments[0] != "infer").then_some("-j1"))
            .args(["--format", "json"])
            .current_dir(self.path(""))
            .env("CROSSCHECK_CACHE", &self.crosscheck.cache)
            .env("CROSSCHECK_NO_EXPLAIN", "1")
            // The user's own assistant must take no part.
            .env("XDG_CONFIG_HOME", self.workspace.path("config"))
            .env("CROSSCHECK_NO_BACKGROUND", "1")
            .stdin(Stdio::null())
            .stdout(File::create(&stdout).expect("a writable file"))
            .stderr(File::create(&stderr).expect("a writable file"))
            .spawn()
            .expect("a crosscheck that starts");
        let status = wait(&mut child, self.crosscheck.search_time + EXTRA_TIME);
        if status.is_none() {
            stop(&mut child);
        }
        let read = |path| fs::read(path).expect("a readable file");
        Run {
            timed_out: status.is_none(),
            exit_code: status.and_then(|status| status.code()),
            report: serde_json::from_slice(&read(&stdout)).unwrap_or_default(),
            stderr: String::from_utf8_lossy(&read(&stderr)).into_owned(),
        }
    }
}

fn wait(child: &mut Child, limit: Duration) -> Option<ExitStatus> {
    let start = Instant::now();
    loop {
        let status = child.try_wait().expect("a child to wait for");
        if status.is_some() || start.elapsed() > limit {
            return status;
        }
        thread::sleep(Duration::from_millis(10));
    }
}

/// Asks first, so that crosscheck can end the programs that it started.
fn stop(child: &mut Child) {
    kill_process(Pid::from_child(child), Signal::TERM).expect("a child to signal");
    if wait(child, TIME_TO_STOP).is_none() {
        child.kill().expect("a child to kill");
        child.wait().expect("a child to wait for");
    }
}
