//! Finds a compiler or an interpreter, looks through a version manager's shim, and learns its
//! version. The answer is cached, so an unchanged run starts none of them.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::BuildFailure;
use super::cache::{Cache, KeyHasher};
use super::command::run_tool;
use crate::error::{Error, IoContext};
use crate::sys::{file_stamp, is_executable_file};
use crate::text::show_path;

/// How to ask a family of tools about itself. Any other tool is identified by its file alone.
struct Questions {
    /// The tools' names. A version may follow, as in `g++-13` or `python3.12`.
    names: &'static [&'static str],
    version: &'static str,
    /// Arguments that make it print where it really lives, and the path from there.
    home: Option<(&'static [&'static str], &'static str)>,
    driver: Driver,
}

const QUESTIONS: [Questions; 8] = [
    Questions {
        names: &["gcc", "g++", "cc", "c++", "clang", "clang++"],
        version: "--version",
        home: None,
        driver: Driver::Gcc,
    },
    Questions {
        names: &["rustc"],
        version: "-vV",
        home: Some((&["--print", "sysroot"], "bin/rustc")),
        driver: Driver::Rustc,
    },
    Questions {
        names: &["cargo"],
        version: "--version",
        home: None,
        driver: Driver::Other,
    },
    Questions {
        names: &["python", "py", "pypy"],
        version: "--version",
        home: Some((&["-c", "import sys; print(sys.executable)"], "")),
        driver: Driver::Interpreter,
    },
    Questions {
        names: &["node", "nodejs"],
        version: "--version",
        home: Some((&["-p", "process.execPath"], "")),
        driver: Driver::Interpreter,
    },
    Questions {
        names: &["java"],
        version: "-version",
        home: Some((&["-XshowSettings:properties", "-version"], "bin/java")),
        driver: Driver::Interpreter,
    },
    Questions {
        names: &["javac", "kotlinc"],
        version: "-version",
        home: None,
        driver: Driver::Other,
    },
    Questions {
        names: &["go"],
        version: "version",
        home: Some((&["env", "GOROOT"], "bin/go")),
        driver: Driver::Other,
    },
];

/// Version managers read these variables, and these files in the current folder, its parents and
/// the home folder.
const MANAGER_VARIABLES: &str = "PYENV_ RUSTUP_ ASDF_ MISE_ NODENV_ JENV_ GOENV_ VOLTA_ JAVA_HOME";
const MANAGER_FILES: &str = ".python-version .node-version .nvmrc .java-version .go-version \
    .tool-versions mise.toml .mise.toml rust-toolchain rust-toolchain.toml \
    .rustup/settings.toml .config/mise/config.toml .volta/tools/user/platform.json";

/// Which extra flags a tool understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Driver {
    Gcc,
    Clang,
    Rustc,
    Interpreter,
    Other,
}

impl Driver {
    /// Whether it makes a native binary, and takes arguments for the linker.
    pub fn links(self) -> bool {
        matches!(self, Self::Gcc | Self::Clang | Self::Rustc)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tool {
    pub path: PathBuf,
    pub driver: Driver,
    /// Changes whenever the tool does: its version, and the stamps of its files.
    pub identity: String,
}

impl Tool {
    pub fn describe(&self) -> String {
        let is_version =
            |word: &&str| word.contains('.') && word.contains(|c: char| c.is_ascii_digit());
        // The stamps, which follow the version, start with a quote.
        let said = self
            .identity
            .lines()
            .take_while(|line| !line.starts_with('"'));
        let words = said
            .flat_map(|line| line.split(' '))
            .filter(|word| !word.ends_with(')') && !word.contains(['=', '/']));
        let version = words.map(|word| word.trim_matches('"')).find(is_version);
        format!("{} {}", self.path.display(), version.unwrap_or_default())
    }
}

/// The first installed of `names` (`a|b`). A name with a slash is a path from `root`.
pub(super) fn find(
    names: &str,
    root: &Path,
    cache: &Cache,
    cancelled: &dyn Fn() -> bool,
) -> Result<Option<Tool>, BuildFailure> {
    for name in spellings(names) {
        let matches = on_path(name, root);
        for first in 0..matches.len() {
            match identify(&matches[first..], root, cache, cancelled) {
                // Windows has a `python` that only advertises the real one.
                Err(BuildFailure::NoToolchain(_)) if is_from_the_store(&matches[first]) => {}
                found => return found.map(Some),
            }
        }
    }
    Ok(None)
}

/// The names that `a|b` stands for on this system, the best first.
pub(super) fn spellings(names: &str) -> impl Iterator<Item = &str> {
    let on_windows = |name| match name {
        "python3" if cfg!(windows) => "python|py|python3",
        other => other,
    };
    names
        .split('|')
        .flat_map(move |name| on_windows(name).split('|'))
}

fn is_from_the_store(path: &Path) -> bool {
    (path.parent()).is_some_and(|folder| folder.ends_with("WindowsApps"))
}

/// Learns about the first of the files that have a tool's name.
fn identify(
    matches: &[PathBuf],
    root: &Path,
    cache: &Cache,
    cancelled: &dyn Fn() -> bool,
) -> Result<Tool, BuildFailure> {
    // Later matches count too: the first may be a wrapper, such as ccache, around one of them.
    let stamps: String = matches.iter().map(|path| stamp(path)).collect();
    let path = &matches[0];
    let name = if cfg!(windows) {
        path.file_stem()
    } else {
        path.file_name()
    };
    let name = name.unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c));
    let Some(questions) = QUESTIONS.iter().find(|q| q.names.contains(&name)) else {
        return Ok(Tool {
            path: path.clone(),
            driver: Driver::Other,
            identity: stamps,
        });
    };
    let here = std::env::current_dir().unwrap_or_else(|_| root.to_owned());
    let is_shim = is_shim(path, questions.driver);
    let mut key = KeyHasher::new("tool");
    key.add(&stamps);
    if is_shim {
        add_manager_state(&mut key, path, &here);
    }
    let entry = cache.entry(key.finish(), cancelled, |folder| {
        let mut tool = question(path, questions, is_shim, &here, cancelled)?;
        tool.identity += &stamps;
        let file = folder.join("tool.json");
        let json = serde_json::to_vec(&tool).map_err(std::io::Error::other);
        (json.and_then(|json| fs::write(&file, json))).or_cannot("write", &file)?;
        // An upgrade may leave the version manager's shim unchanged, so the real tool is checked
        // too.
        Ok(Vec::from_iter((tool.path != *path).then_some(tool.path)))
    })?;
    let file = entry.folder.join("tool.json");
    let json = fs::read(&file).or_cannot("read", &file)?;
    let mut tool: Tool = serde_json::from_slice(&json).map_err(|_| {
        Error::new(format!("{} is damaged", show_path(&file))).help("run `crosscheck clean`")
    })?;
    tool.identity += &stamp(&tool.path);
    Ok(tool)
}

fn question(
    path: &Path,
    questions: &Questions,
    is_shim: bool,
    here: &Path,
    cancelled: &dyn Fn() -> bool,
) -> Result<Tool, BuildFailure> {
    let ask = |arguments: &[&str]| {
        let mut command = vec![OsString::from(path)];
        command.extend(arguments.iter().map(OsString::from));
        run_tool(command, here, &[], cancelled).map_err(|failure| match failure {
            BuildFailure::Rejected(said) => BuildFailure::NoToolchain(format!(
                "{} does not work; reinstall it. It says: {}",
                path.display(),
                said.lines().next().unwrap_or_default()
            )),
            other => other,
        })
    };
    let version = ask(&[questions.version])?;
    let mut real = None;
    if let (true, Some((arguments, rest))) = (is_shim, questions.home) {
        real = (ask(arguments)?.lines())
            .map(|line| line.trim().trim_start_matches("java.home = "))
            .map(|home| Path::new(home).join(rest).components().collect::<PathBuf>())
            .map(|real| {
                if cfg!(windows) {
                    real.with_extension(EXE_EXTENSION)
                } else {
                    real
                }
            })
            .find(|real| real.is_absolute() && is_executable_file(real));
    }
    Ok(Tool {
        path: real.unwrap_or_else(|| path.to_owned()),
        driver: match questions.driver {
            // On a Mac, `g++` is Clang.
            Driver::Gcc if version.contains("clang") => Driver::Clang,
            driver => driver,
        },
        identity: version,
    })
}

fn is_shim(path: &Path, driver: Driver) -> bool {
    let identity = |path: &Path| file_id::get_file_id(path).ok();
    let mut start = [0; 2];
    _ = fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    path.parent()
        .is_some_and(|folder| folder.ends_with("shims"))
        || (["rustup", "volta-shim"].iter()).any(|m| {
            identity(&path.with_file_name(m).with_extension(EXE_EXTENSION)) == identity(path)
        })
        || (driver == Driver::Interpreter && start == *b"#!")
        || path.ends_with("py.exe")
        || is_from_the_store(path)
}

fn add_manager_state(key: &mut KeyHasher, shim: &Path, here: &Path) {
    key.add_env(|name| MANAGER_VARIABLES.split(' ').any(|p| name.starts_with(p)));
    let home = std::env::home_dir();
    let mut files: Vec<PathBuf> = (here.ancestors().chain(home.as_deref()))
        .flat_map(|folder| MANAGER_FILES.split(' ').map(|name| folder.join(name)))
        .collect();
    files.push(shim.with_file_name("../version"));
    files.extend(std::env::var_os("RUSTUP_HOME").map(|h| Path::new(&h).join("settings.toml")));
    for text in files.iter().filter_map(|file| fs::read(file).ok()) {
        // rustup keeps its choices for particular folders in its settings.
        if memchr::memmem::find(&text, b"[overrides]\n\"").is_some() {
            key.add(here.as_os_str().as_encoded_bytes());
        }
        key.add(text);
    }
}

fn on_path(name: &str, root: &Path) -> Vec<PathBuf> {
    let found = match name.contains(std::path::is_separator) {
        true => which::which_all(root.join(name.trim_start_matches("{root}/"))),
        false => which::which_all(PathBuf::from(name)),
    };
    (found.into_iter().flatten())
        .flat_map(std::path::absolute)
        .collect()
}

fn stamp(path: &Path) -> String {
    let facts =
        file_stamp(path).map(|file| (file.number, file.len, file.modified.0, file.modified.1));
    format!("{path:?} {facts:?}\n")
}
