//! A temporary workspace, and what crosscheck said in it.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use regex_lite::Regex;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_crosscheck");

/// Whether the binary has Linux's sandbox and accounting.
pub const IS_GUARDED: bool = cfg!(all(target_os = "linux", not(feature = "portable")));

/// Solutions to "add two numbers".
pub const SUM: &str = "read a b; echo $((a + b))";
pub const PRODUCT: &str = "read a b; echo $((a * b))";
pub const C_SUM: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }
"#;

pub struct Workspace {
    /// Holds the root, and whatever must stay outside it.
    outside: TempDir,
    root: PathBuf,
    env: Vec<(&'static str, OsString)>,
}

impl Workspace {
    pub fn empty() -> Self {
        let outside = TempDir::new().unwrap();
        let root = dunce::canonicalize(outside.path()).unwrap().join("sum");
        fs::create_dir(&root).unwrap();
        let mut workspace = Self {
            outside,
            root,
            env: Vec::new(),
        };
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        workspace.set("CROSSCHECK_CACHE", cache);
        // Beside other tests, a header that is made in the background would never be ready.
        workspace.set("CROSSCHECK_NO_BACKGROUND", "1");
        workspace.set("CROSSCHECK_NO_EXPLAIN", "1");
        workspace.set("XDG_CONFIG_HOME", workspace.beside("config"));
        workspace.set("PATH", std::env::var_os("PATH").unwrap());
        workspace.put_on_path(Path::new(BINARY).parent().unwrap());
        workspace
    }

    /// A flat workspace with one case, `sample`, and no solution yet.
    pub fn sum() -> Self {
        let workspace = Self::empty();
        workspace.case("cases/sample", "1 2\n", "3\n");
        workspace
    }

    /// A flat workspace with a spec, shell solutions, and no case.
    pub fn with_spec(spec: &str, solutions: &[(&str, &str)]) -> Self {
        let workspace = Self::with_scripts(solutions);
        workspace.write("cases/input.spec", spec);
        workspace
    }

    /// A flat workspace with shell solutions, and nothing else.
    pub fn with_scripts(solutions: &[(&str, &str)]) -> Self {
        let workspace = Self::empty();
        for (name, body) in solutions {
            workspace.script(format!("solutions/{name}.sh"), body);
        }
        workspace
    }

    pub fn with_own_cache(mut self) -> Self {
        self.set("CROSSCHECK_CACHE", self.beside("cache"));
        self
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.env.retain(|(known, _)| *known != name);
        self.env.push((name, value.into()));
    }

    pub fn put_on_path(&mut self, folder: &Path) {
        let (_, path) = self.env.iter().find(|(name, _)| *name == "PATH").unwrap();
        let folders = std::iter::once(folder.to_owned()).chain(std::env::split_paths(path));
        self.set("PATH", std::env::join_paths(folders).unwrap());
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// A path that is no part of the workspace.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.outside.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The sorted names in a folder, which may be absent.
    pub fn list(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> = names.collect();
        names.sort();
        names
    }

    pub fn case(&self, stem: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(format!("{stem}.in"), input);
        self.write(format!("{stem}.out"), answer);
    }

    pub fn executable(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        self.write(&name, contents);
        #[cfg(unix)]
        fs::set_permissions(
            self.path(name),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }

    pub fn script(&self, name: impl AsRef<Path>, body: &str) {
        self.executable(name, format!("#!/bin/sh\n{body}\n"));
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for name in "COLUMNS NO_COLOR CLICOLOR CLICOLOR_FORCE CROSSCHECK_CACHE_SIZE".split(' ') {
            command.env_remove(name);
        }
        command.envs(self.env.iter().cloned());
        command.current_dir(&self.root).stdin(Stdio::null());
        command
    }

    /// crosscheck with these arguments, which are split as a shell would.
    pub fn crosscheck(&self, arguments: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Said {
        self.run_in("", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Said {
        let mut command = self.crosscheck(arguments);
        Said::from(command.current_dir(self.path(folder)).output().unwrap())
    }

    pub fn json(&self, arguments: &str) -> Said {
        self.run(&format!("{arguments} --format json"))
    }

    /// Runs a line as if it were pasted into a shell.
    pub fn shell(&self, line: &str) -> Said {
        Said::from(self.command("sh").args(["-c", line]).output().unwrap())
    }
}

/// A process that dies with the test.
pub struct Reaped(pub Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Said {
    code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// How often a portable build warned of its sandbox. That is cut from `stdout`, so that other
    /// tests can expect the same on any system.
    pub gaps: usize,
}

impl From<Output> for Said {
    fn from(output: Output) -> Self {
        let (mut stdout, mut gaps) = (
            String::from_utf8(output.stdout).expect("stdout is UTF-8"),
            0,
        );
        if !IS_GUARDED {
            let words = r"the sandbox is not whole[^\x22]*?hides\s+this";
            let warning = Regex::new(&format!(r#""{words}",?|warning: {words}\n"#)).unwrap();
            gaps = warning.find_iter(&stdout).count();
            stdout = warning.replace_all(&stdout, "").replace("\",]", "\"]");
        }
        Self {
            code: output.status.code(),
            stdout,
            gaps,
            stderr: String::from_utf8(output.stderr).expect("stderr is UTF-8"),
        }
    }
}

impl Said {
    fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{}", self.all());
        self
    }

    /// Case by case, and within a case solution by solution.
    #[track_caller]
    pub fn gives(self, verdicts: &str) -> Self {
        assert_eq!(self.column("verdict").join(" "), verdicts, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn document(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|e| panic!("{e}:\n{}", self.all()))
    }

    #[track_caller]
    pub fn problem(&self) -> Value {
        self.document()["problems"][0].take()
    }

    /// The first problem's only failure.
    #[track_caller]
    pub fn failure(&self) -> Value {
        let failures = self.problem()["failures"].take();
        assert_eq!(failures.as_array().unwrap().len(), 1, "{failures}");
        failures[0].clone()
    }

    pub fn problems(&self) -> Vec<String> {
        texts(&self.document()["problems"], "name")
    }

    /// One field of every result of every problem.
    pub fn column(&self, field: &str) -> Vec<String> {
        let document = self.document();
        let problems = document["problems"].as_array().unwrap().iter();
        (problems.flat_map(|problem| texts(&problem["results"], field))).collect()
    }

    /// The rest of the first line that holds `label`.
    #[track_caller]
    pub fn after(&self, label: &str) -> String {
        let found = self.stdout.lines().find_map(|line| line.split_once(label));
        let (_, rest) = found.unwrap_or_else(|| panic!("no {label:?} in:\n{}", self.all()));
        rest.to_owned()
    }
}

pub fn texts(objects: &Value, field: &str) -> Vec<String> {
    let objects = objects.as_array().unwrap().iter();
    (objects.map(|object| object[field].as_str().unwrap().to_owned())).collect()
}

/// Whether each of the shell commands succeeds. If not, the caller skips; in CI, it fails.
pub fn have(probes: &[&str]) -> bool {
    let works = |probe: &str| {
        let output = Command::new("sh").args(["-c", probe]).output();
        output.is_ok_and(|output| output.status.success())
    };
    let Some(probe) = probes.iter().find(|probe| !works(probe)) else {
        return true;
    };

    skip(&format!("`{probe}` fails"));
    false
}

/// The same, for programs on `PATH`. They have their names on Linux.
pub fn are_installed(programs: &[&str]) -> bool {
    let is_missing = |name: &&&str| match (cfg!(windows), **name) {
        (true, "cc") => which::which("gcc").is_err(),
        (true, "c++") => which::which("g++").is_err(),
        (true, "python3") => which::which("python").is_err(),
        (_, name) => which::which(name).is_err(),
    };
    let missing = programs.iter().find(is_missing);
    missing
        .inspect(|name| skip(&format!("`{name}` is not installed")))
        .is_none()
}

/// Says why the test does nothing. In CI, it fails.
pub fn skip(reason: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "CI must not skip: {reason}"
    );
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Not `eprintln!`, which a passing test would swallow.
    _ = writeln!(std::io::stderr(), "skipping {test}: {reason}");
}

/// Skips the test unless these programs are installed.
macro_rules! need {
    ($($program:literal),+) => {
        if !$crate::support::are_installed(&[$($program),+]) {
            return;
        }
    };
}
pub(crate) use need;

pub fn which(program: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(program));
    candidates.find(|file| file.is_file()).unwrap()
}

#[track_caller]
pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed().as_secs() < 20, "waited in vain: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
