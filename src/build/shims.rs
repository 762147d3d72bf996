//! The shims in `src/shims/`, which let one process run a program on many inputs.
//!
//! The native one is linked into every build, where it lies dormant: so a worker and a fresh
//! process are the same binary, down to what undefined behaviour does. The others are programs
//! that load the solution. Where a shim cannot be had, the solution runs fresh.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::builder::Builder;
use super::cache::{Entry, KeyHasher};
use super::checks::is_mingw;
use super::command::run_tool;
use super::languages::Family;
use super::program::{Program, Shim};
use super::toolchain::{Driver, Tool};
use super::{BuildFailure, Language};
use crate::error::IoContext;
use crate::results::Mode;

/// Each file's name and text.
type Files = &'static [(&'static str, &'static str)];

// `NATIVE`, `PYTHON`, `JAVA` and `NODE`.
include!(concat!(env!("OUT_DIR"), "/shims.rs"));

const C_COMPILER: &str = "gcc|clang|cc";
/// Optimised code has smaller frames, so a Node worker gets a quarter of the requested stack.
const WORKERS_STACK: &str = "--stack-size={quarter_stack_kb}";
const OBJECT: &str = "crosscheck-worker.o";
const ALL_MODES: &[Mode] = match cfg!(windows) {
    true => &[Mode::Resident],
    false => &[Mode::Resident, Mode::Fork],
};
const NOT_ON_WINDOWS: &str = "on Windows, only C, C++ and Python have workers";
/// Marker files in a build's products. Each says that the native shim is linked in, and which modes
/// it supports.
const LINKED: [(&str, &[Mode]); 2] = [("can-reside", ALL_MODES), ("can-fork", &[Mode::Fork])];
/// Rust shows uninitialised memory only through these. A resident run skips part of Rust's start,
/// and so lacks the bytes that it leaves there.
const UNINITIALISED_RUST: [&str; 3] = ["uninit", "set_len", "alloc("];

/// The native shim, compiled for one way of linking.
pub(super) struct Object {
    entry: Entry,
    is_static: bool,
    driver: Driver,
}

impl Object {
    pub fn link_arguments(&self) -> Vec<OsString> {
        let mut words = vec![OsString::from(self.entry.folder.join(OBJECT))];
        if cfg!(windows) {
            words.push("--wrap=main".into());
        } else if self.is_static {
            words.extend(["--wrap=_exit", "--wrap=_Exit", "--wrap=__brk"].map(Into::into));
        }
        if self.driver != Driver::Rustc {
            return (words.into_iter().flat_map(|word| ["-Xlinker".into(), word])).collect();
        }
        if self.is_static {
            let asked = ["pthread_getattr_np", "poll", "sigaction", "signal"];
            words.extend(asked.map(|name| format!("--wrap={name}").into()));
            // Rust puts these after its libraries, which an old linker will not search again.
            words.push("-l:libc.a".into());
        }
        let passed_on =
            |word: OsString| ["-Clink-arg=-Xlinker".into(), joined("-Clink-arg=", word)];
        words.into_iter().flat_map(passed_on).collect()
    }

    /// Whether the shim caused a failed link.
    pub fn is_blamed_in(said: &str) -> bool {
        // Rust quotes its whole command, which names the shim in any case.
        let complaints = said.lines().filter(|line| !line.contains("-Xlinker"));
        complaints
            .into_iter()
            .any(|line| line.contains(OBJECT) || line.contains("__wrap_"))
    }

    pub fn note_in(&self, products: &Path) -> Result<(), BuildFailure> {
        // Windows has no fork. There such a build has the shim only for its checks.
        if cfg!(windows) && !self.is_static {
            return Ok(());
        }
        let mark = products.join(LINKED[usize::from(!self.is_static)].0);
        Ok(fs::write(&mark, "").or_cannot("write", &mark)?)
    }
}

fn joined(start: &str, end: OsString) -> OsString {
    let mut word = OsString::from(start);
    word.push(end);
    word
}

fn is_rust_with_uninitialised_memory(tree: &Path) -> bool {
    (WalkDir::new(tree).into_iter().flatten())
        .filter(|file| file.path().extension().is_some_and(|it| it == "rs"))
        .filter_map(|file| fs::read_to_string(file.path()).ok())
        .any(|text| {
            text.contains("unsafe") && UNINITIALISED_RUST.iter().any(|sign| text.contains(sign))
        })
}

impl Builder<'_> {
    /// Adds to the key everything that affects the native shim of a build.
    pub(super) fn add_native_shim(&self, key: &mut KeyHasher, driver: Driver, language: &Language) {
        if driver.links() && self.tool(C_COMPILER, language).is_ok() {
            for (_, text) in NATIVE {
                key.add(text);
            }
            key.add(format!("{:?}", language.observed));
        }
    }

    /// `None` if it cannot be built.
    pub(super) fn native_shim(
        &self,
        driver: Driver,
        is_static: bool,
        language: &Language,
    ) -> Result<Option<Object>, BuildFailure> {
        if cfg!(windows) && !is_mingw(driver) {
            return Ok(None);
        }
        let mut flags = vec!["-O2", "-std=gnu11", "-U_FORTIFY_SOURCE", "-c", "-o", OBJECT];
        if cfg!(windows) {
            flags.push("windows_worker.c");
            flags.extend(language.checks.map(|_| "-DCHECKED"));
        } else {
            // Library calls are then resolved at start-up, so resolving them leaves no bytes on a
            // worker's stack that a fresh run lacks.
            flags.extend(["-fno-plt", "worker.c"]);
            flags.push(if is_static { "-DRESIDENT" } else { "-fPIC" });
        }
        flags.extend((driver == Driver::Rustc).then_some("-DRUST"));
        flags.extend(language.observed.map(|_| "-DOBSERVED"));
        let built = (self.tool(C_COMPILER, language))
            .and_then(|tool| self.shim_entry(NATIVE, Some((&tool, &flags))));
        match built {
            Ok(entry) => Ok(Some(Object {
                entry,
                is_static,
                driver,
            })),
            Err(BuildFailure::Rejected(_) | BuildFailure::NoToolchain(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }

    /// Gives the program its shim, or the reason why it has none.
    pub fn attach_shim(
        &self,
        program: &mut Program,
        language: &Language,
    ) -> Result<(), BuildFailure> {
        let linked = (LINKED.iter()).find(|(mark, _)| program.layout.products.join(mark).exists());
        if cfg!(windows) && !matches!(language.row.family, Family::C | Family::Python) {
            program.shim = Some(Err(NOT_ON_WINDOWS));
            return Ok(());
        }
        let shim = match (linked, language.row.family) {
            (Some((_, modes)), _) if program.run.words[0] == "{binary}" => {
                let (modes, why_slower) = if modes[0] != Mode::Resident {
                    (*modes, Some("it is not linked statically"))
                } else if is_rust_with_uninitialised_memory(&program.layout.tree) {
                    (&modes[1..], Some("it may read uninitialised memory"))
                } else {
                    (*modes, None)
                };
                Ok(Some(Shim {
                    modes,
                    why_slower: (language.checks.and_then(|checks| checks.needs_loader))
                        .filter(|_| modes[0] != Mode::Resident)
                        .or(why_slower),
                    run: program.run.clone(),
                    entry: None,
                }))
            }
            (None, Family::C | Family::Rust) if !language.has_own_commands() => {
                Err(BuildFailure::Rejected(String::new()))
            }
            (_, Family::Python) if language.observed.is_some() => self.tracer(program),
            (_, Family::Python) => self.script(program, PYTHON, "worker.py", ALL_MODES),
            (_, Family::Node) => self.node(program),
            _ => self.jvm(program, language),
        };
        program.shim = Some(match shim {
            Ok(Some(shim)) => Ok(shim),
            Ok(None) if language.has_own_commands() => Err("its command is set in crosscheck.toml"),
            Ok(None) => Err("there is no shim for its language"),
            Err(BuildFailure::Rejected(_) | BuildFailure::NoToolchain(_)) => {
                Err("the shim cannot be built with this toolchain")
            }
            Err(other) => return Err(other),
        });
        Ok(())
    }

    /// For a command that is an interpreter, its flags, and the source.
    fn script(
        &self,
        program: &Program,
        files: Files,
        main: &str,
        modes: &'static [Mode],
    ) -> Result<Option<Shim>, BuildFailure> {
        let mut run = program.run.clone();
        let at = run.words.iter().position(|word| word == "{source}");
        let is_flag = |word: &String| word != "-m" && (word.starts_with('-') || word.contains('='));
        let Some(at) = at
            .filter(|&at| at > 0 && program.is_interpreted && run.words[1..at].iter().all(is_flag))
        else {
            return Ok(None);
        };
        let entry = self.shim_entry(files, None)?;
        run.words.insert(at, format!("{{shim}}/{main}"));
        Ok(Some(Shim {
            modes,
            why_slower: None,
            run,
            entry: Some(entry),
        }))
    }

    /// Fresh runs of an observed Python program go through its shim too.
    fn tracer(&self, program: &mut Program) -> Result<Option<Shim>, BuildFailure> {
        let shim = self.script(program, PYTHON, "observe.py", &[Mode::Resident])?;
        if let Some(Shim {
            run,
            entry: Some(entry),
            ..
        }) = &shim
        {
            program.run = run.clone();
            (program.layout.values).push(("shim", vec![(&entry.folder).into()]));
        }
        Ok(shim)
    }

    fn node(&self, program: &Program) -> Result<Option<Shim>, BuildFailure> {
        let mut shim = self.script(program, NODE, "worker.cjs", &[Mode::Resident])?;
        if let Some(Shim { run, .. }) = &mut shim {
            let at = run
                .words
                .iter()
                .position(|word| word.starts_with("{shim}"))
                .unwrap_or(1);
            // Background compiling only competes with the other workers.
            run.words
                .splice(at..at, ["--single-threaded", WORKERS_STACK].map(Into::into));
        }
        Ok(shim)
    }

    /// For a command that has `-cp PATH {class}` or `-jar PATH`.
    fn jvm(&self, program: &Program, language: &Language) -> Result<Option<Shim>, BuildFailure> {
        let mut run = program.run.clone();
        let words: Vec<&str> = run.words.iter().map(String::as_str).collect();
        let found = (0..words.len()).find_map(|at| match words[at..] {
            ["-cp" | "-classpath", path @ "{dir}", class @ "{class}", ..] => {
                Some((at..at + 3, [path, class]))
            }
            ["-jar", path, ..] => Some((at..at + 2, [path, "-"])),
            _ => None,
        });
        let Some((place, solution)) = found.filter(|_| program.is_interpreted) else {
            return Ok(None);
        };
        // Without the flag, exceptions lose their messages once the code is hot.
        let start = [
            "-XX:-OmitStackTraceInFastThrow",
            "-cp",
            "{shim}",
            "crosscheck.Worker",
        ];
        let replacement: Vec<String> = start.into_iter().chain(solution).map(Into::into).collect();
        run.words.splice(place, replacement);
        let mut arguments = vec![
            "-J-XX:TieredStopAtLevel=1",
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-d",
            ".",
        ];
        arguments.extend(JAVA.iter().map(|(name, _)| name));
        let javac = self.tool("javac", language)?;
        Ok(Some(Shim {
            modes: &[Mode::Resident],
            why_slower: None,
            run,
            entry: Some(self.shim_entry(JAVA, Some((&javac, &arguments)))?),
        }))
    }

    /// The files in a folder of the cache, in which the compiler has been run if there is one.
    fn shim_entry(
        &self,
        files: Files,
        compiler: Option<(&Tool, &[&str])>,
    ) -> Result<Entry, BuildFailure> {
        let mut key = KeyHasher::new("shim");
        for (name, text) in files {
            key.add(name).add(text);
        }
        let mut command: Vec<OsString> = Vec::new();
        if let Some((tool, arguments)) = compiler {
            key.add(&tool.identity).add(arguments.join(" "));
            command.push((&tool.path).into());
            command.extend(arguments.iter().map(Into::into));
        }
        self.cache().entry(key.finish(), self.cancelled, |folder| {
            for (name, text) in files {
                let path = folder.join(name);
                fs::write(&path, text).or_cannot("write", &path)?;
            }
            if !command.is_empty() {
                run_tool(command.clone(), folder, &[], self.cancelled)?;
            }
            Ok(Vec::<PathBuf>::new())
        })
    }
}
