//! A built solution: the command that runs it, and what is needed to read its error messages.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32};

use walkdir::WalkDir;

use super::cache::Entry;
use super::checks::Checks;
use super::judges::Heap;
use super::own_files::OwnFile;
use super::stage::Stage;
use super::template::{Template, Values};
use super::working_files::WorkingFiles;
use super::{Dialect, Source, runtime_files};
use crate::error::{IoContext, Result};
use crate::limits::Limits;
use crate::results::Mode;
use crate::results::named_files::NamedFiles;
use crate::sync::lock;
use crate::sys::{View, set_stack_size, with_slashes};
use crate::text::show_path;
use crate::units::{GB, KB, MB};

const BINARY: &str = if cfg!(windows) {
    "program.exe"
} else {
    "program"
};
const NODES_OWN_STACK_KB: u64 = 984;
/// The header of `node.exe` fixes it.
const NODES_STACK_ON_WINDOWS: u64 = 8 * MB;

/// How to start a program as a worker.
#[derive(Debug)]
pub struct Shim {
    /// The fastest first.
    pub modes: &'static [Mode],
    /// Why the first of `modes` is slower than the fastest mode of the language.
    pub why_slower: Option<&'static str>,
    pub(super) run: Template,
    pub(super) entry: Option<Entry>,
}

/// Where things lie in one cache entry, and which of the user's files they stand for.
#[derive(Debug)]
pub(super) struct Layout {
    pub tree: PathBuf,
    pub products: PathBuf,
    pub values: Values,
    /// Staged paths with the user's own, most specific first.
    originals: Vec<(String, String)>,
    own_files: Vec<OwnFile>,
}

impl Layout {
    pub fn new(folder: &Path, stage: &Stage, source: &Source) -> Self {
        let (tree, products) = (folder.join("src"), folder.join("out"));
        let entry = tree.join(stage.entry());
        let units: Vec<OsString> = stage
            .units
            .iter()
            .map(|name| tree.join(name).into())
            .collect();
        let or_units = |usual: Vec<OsString>| {
            if units.is_empty() {
                usual
            } else {
                units.clone()
            }
        };
        let own = show_path(if source.path.is_dir() {
            &stage.originals[0]
        } else {
            &source.path
        });
        let sources = (stage.files.iter())
            .filter(|(name, _)| name.extension() == entry.extension())
            .map(|(name, _)| tree.join(name).into());
        let origin = show_path(&stage.origin);
        let up_and_in = Path::new("..").join("src").join(stage.entry());
        let mut originals = vec![
            (entry.display().to_string(), own.clone()),
            (with_slashes(&entry), own.clone()),
            // Go names a file by the way from the folder that it compiles in.
            (format!("{}:", up_and_in.display()), own + ":"),
            (
                tree.display().to_string(),
                origin.trim_end_matches('/').into(),
            ),
        ];
        originals.dedup();
        Self {
            values: vec![
                ("sources", or_units(sources.collect())),
                ("source", or_units(vec![(&entry).into()])),
                ("binary", vec![products.join(BINARY).into()]),
                ("tree", vec![(&tree).into()]),
                ("dir", vec![(&products).into()]),
                ("root", vec![(&source.language.root).into()]),
                ("class", vec![(&stage.main_class).into()]),
            ],
            originals,
            own_files: OwnFile::all(stage, &tree),
            tree,
            products,
        }
    }

    pub fn first_file(&self) -> Option<&OwnFile> {
        self.own_files.first()
    }

    pub fn binary(&self) -> PathBuf {
        self.products.join(BINARY)
    }

    /// Gives the binary, if there is one, as much stack as the system allows.
    pub fn give_stack(&self) -> Result<()> {
        let binary = Some(self.binary()).filter(|binary| binary.is_file());
        binary.map_or(Ok(()), |it| set_stack_size(&it).or_cannot("write", &it))
    }

    pub fn with_users_paths(&self, message: &str) -> String {
        (self.originals.iter()).fold(message.to_owned(), |message, (staged, own)| {
            message.replace(staged, own)
        })
    }
}

/// The files that a solution may use in place of its streams, and what it was seen to do.
#[derive(Debug, Default)]
pub struct FileUse {
    pub stated: NamedFiles,
    /// The names under which it looks for its input. `None` until it has been tried.
    pub opened: Option<Vec<String>>,
    /// The file in which it last left its answer.
    pub written: Option<String>,
    /// Why its first run, which did not read stdin, could not be observed.
    pub unobserved: Option<&'static str>,
}

#[derive(Debug)]
pub struct Program {
    pub(super) run: Template,
    pub(super) layout: Layout,
    pub(super) heap: Heap,
    /// Its command starts a known interpreter, and not some wrapper.
    pub(super) is_interpreted: bool,
    /// Set by `attach_shim`. An error says why the program cannot be reused.
    pub shim: Option<Result<Shim, &'static str>>,
    pub(super) entry: Entry,
    /// The user's files and the system's that went into it.
    pub inputs: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// What its runtime prints when it can get no more memory.
    pub(super) out_of_memory: Option<&'static str>,
    /// What it may read in the sandbox.
    pub view: Option<View>,
    /// Only a solution that is not interactive has these.
    pub files: Option<Mutex<FileUse>>,
    pub working_files: Option<WorkingFiles>,
    /// It was just built and has not run yet, so its first run may be slow.
    pub is_cold: AtomicBool,
    /// How many of its crashes were examined and found not to be caused by the sandbox.
    pub own_crashes: AtomicU32,
    pub dialect: Option<Dialect>,
    /// Set if it was built checked.
    pub(super) checks: Option<&'static Checks>,
    /// It was built to report what it does, and is never judged.
    pub is_observed: bool,
    /// The ordinary build, where this checked one is judged in its place.
    pub ordinary: Option<Box<Program>>,
    /// How many runs fell back to the ordinary build before the checked build had finished them.
    pub unchecked_runs: AtomicU32,
}

impl Program {
    pub fn command(&self, limits: &Limits) -> Vec<OsString> {
        self.run.expand(&self.values(limits))
    }

    /// The command that starts it behind its shim.
    pub fn worker_command(&self, limits: &Limits) -> Vec<OsString> {
        let mut values = self.values(limits);
        values.extend(
            self.shim_folder()
                .map(|folder| ("shim", vec![folder.into()])),
        );
        let asked = self.command(limits).into_iter().rev().find_map(|word| {
            word.to_str()?
                .strip_prefix("--stack-size=")?
                .parse::<u64>()
                .ok()
        });
        let quarter = asked.unwrap_or(NODES_OWN_STACK_KB) / 4;
        values.push(("quarter_stack_kb", vec![quarter.to_string().into()]));
        let shim = self.shim.as_ref().and_then(|shim| shim.as_ref().ok());
        shim.map_or(&self.run, |shim| &shim.run).expand(&values)
    }

    fn shim_folder(&self) -> Option<&PathBuf> {
        Some(&self.shim.as_ref()?.as_ref().ok()?.entry.as_ref()?.folder)
    }

    fn values(&self, limits: &Limits) -> Values {
        let heap = self.heap.size(limits.memory);
        let most = match self.dialect {
            Some(Dialect::Node) if cfg!(windows) => NODES_STACK_ON_WINDOWS,
            _ => crate::sys::largest_stack(),
        };
        // Under the real stack, so that an overflow is an exception and not a crash.
        let stack = (limits.memory / 2).min(most / 8 * 7);
        // The JVM refuses to start with more than 1 GB.
        let whole_stack = (limits.memory.min(GB)).min(most / 8 * 7);
        let mut values = self.layout.values.clone();
        values.push(("heap_mb", vec![(heap / MB).max(8).to_string().into()]));
        values.push(("stack_kb", vec![(stack / KB).to_string().into()]));
        values.push((
            "whole_stack_kb",
            vec![(whole_stack / KB).to_string().into()],
        ));
        values
    }

    /// Lets it read its own build, its toolchain and `more`, but nothing in the `hidden` folders.
    pub fn confine(&mut self, more: &[PathBuf], hidden: &[PathBuf]) {
        let mut wanted = runtime_files::needed_by(&self.command(&Limits::default()));
        wanted.push(self.entry.folder.clone());
        wanted.extend(self.shim_folder().cloned());
        wanted.extend(self.working_files.iter().map(|it| it.folder.clone()));
        wanted.extend_from_slice(more);
        self.view = Some(View::new(wanted, hidden));
    }

    /// Whether stderr ends with an out-of-memory error. A thread can die of one while the program
    /// exits with code 0.
    pub fn ran_out_of_memory(&self, stderr: &str, has_failed: bool) -> bool {
        let signs = || self.out_of_memory.iter().flat_map(|signs| signs.split('|'));
        (has_failed || stderr.contains("Exception in thread"))
            && signs().any(|sign| stderr.contains(sign))
    }

    /// For a build that is `checked_thoroughly`. It prints no stack there, which takes long.
    pub fn going_on_after_overflow(mut self) -> Self {
        for (name, value) in &mut self.env {
            match name.as_str() {
                "UBSAN_OPTIONS" => *value += ":halt_on_error=0:print_stacktrace=0",
                "RUST_BACKTRACE" => *value = "0".to_owned(),
                _ => {}
            }
        }
        self
    }

    pub fn first_file(&self) -> Option<&OwnFile> {
        self.layout.first_file()
    }

    /// Whether it is a checked build, and stderr ends with a fault that the checks found.
    pub fn found_fault(&self, stderr: &str) -> bool {
        self.checks.is_some_and(|checks| checks.found_fault(stderr))
    }

    /// The user's file that a stack trace means by `name`, if it is one of theirs.
    pub fn own_file(&self, name: &str) -> Option<&OwnFile> {
        OwnFile::named(&self.layout.own_files, name.as_ref())
    }

    /// The start of each file that it was built from, joined into one text.
    pub fn source_text(&self) -> String {
        const LONGEST: u64 = 1 << 20;
        let mut bytes = Vec::new();
        for file in WalkDir::new(&self.layout.tree).into_iter().flatten() {
            _ = File::open(file.path()).and_then(|file| file.take(LONGEST).read_to_end(&mut bytes));
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Whether it has been run, so that its files are known.
    pub fn has_been_tried(&self) -> bool {
        (self.files.as_ref()).is_none_or(|files| lock(files).opened.is_some())
    }

    /// The files that it has used so far, if any.
    pub fn files_used(&self) -> Option<NamedFiles> {
        let files = lock(self.files.as_ref()?);
        let used = NamedFiles {
            input: files.opened.iter().flatten().next().cloned(),
            output: files.written.clone(),
        };
        Some(used).filter(|used| *used != NamedFiles::default())
    }

    /// A warning, if it may have missed its input because the file's name could only be guessed.
    pub fn unobserved_files(&self, name: &str) -> Option<String> {
        let files = lock(self.files.as_ref()?);
        let is_open = files.stated.input.is_none() && files.written.is_none();
        let why = files.unobserved.filter(|_| is_open)?;
        Some(format!(
            "{name} does not read stdin, and the files that it opens cannot be observed here, since \
             {why}; if it needs one, set `input_file` and `output_file`"
        ))
    }

    /// Rewrites a stack trace to name the user's files, not their staged copies.
    pub fn with_users_paths(&self, message: &str) -> String {
        self.layout.with_users_paths(message)
    }
}

#[cfg(test)]
impl Program {
    /// For a fake runner, which needs no real shim.
    pub fn pretend_to_have_shim(&mut self) {
        self.shim = Some(Ok(Shim {
            modes: &[Mode::Resident],
            why_slower: None,
            run: self.run.clone(),
            entry: None,
        }));
    }
}
