//! Settles the command that compiles a language, and what of it goes into a key.

use std::fs;
use std::path::Path;

use super::builder::{Builder, DEFINE};
use super::cache::KeyHasher;
use super::include::is_header;
use super::stand_ins::{PROCESSOR, Prober, is_for_this_processor};
use super::template::Template;
use super::toolchain::{Driver, Tool};
use super::{BuildFailure, Language};

pub(super) const STATIC_RUST: &str = "-Ctarget-feature=+crt-static -Crelocation-model=static";

/// Environment variables that change what a compiler makes.
const COMPILER_VARIABLES: &str = "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH SDKROOT \
    CLASSPATH JDK_JAVAC_OPTIONS GOFLAGS GOARCH GOAMD64 RUSTC_BOOTSTRAP";

/// A compile command whose tool has been found.
pub(super) struct Compiler<'a> {
    pub template: Template,
    pub tool: Tool,
    pub language: &'a Language,
    pub env: &'a [(String, String)],
}

impl Builder<'_> {
    pub(super) fn compiler<'c>(
        &self,
        template: &Template,
        language: &'c Language,
        env: &'c [(String, String)],
        online_judge: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Compiler<'c>, BuildFailure> {
        let tool = self.tool(template.tool().unwrap_or(&template.words[0]), language)?;
        let mut template = template.clone();
        template.words[0] = tool.path.display().to_string();
        if !template.is_users {
            let arguments = self.prober(&tool).settle(&template.words[1..], warnings)?;
            template.words.splice(1.., arguments);
        }
        if let Some(checks) = language.checks {
            if !tool.driver.links() {
                let why = "its `compile` command does not start gcc, clang or rustc";
                return Err(BuildFailure::NoToolchain(why.to_owned()));
            }
            checks.apply_to(&mut template);
        }
        match tool.driver {
            // First, so that the user's own `-U` wins.
            Driver::Gcc | Driver::Clang if online_judge => {
                template.words.insert(1, format!("-D{DEFINE}"));
            }
            Driver::Rustc if online_judge => template.words.insert(1, format!("--cfg={DEFINE}")),
            _ => {}
        }
        Ok(Compiler {
            template,
            tool,
            language,
            env,
        })
    }

    pub(super) fn prober<'p>(&'p self, tool: &'p Tool) -> Prober<'p> {
        Prober {
            tool,
            cache: self.cache(),
            cancelled: self.cancelled,
        }
    }
}

impl Compiler<'_> {
    pub fn add_to(&self, key: &mut KeyHasher) {
        key.add(&self.tool.identity);
        key.add_env(|name| COMPILER_VARIABLES.split(' ').any(|known| known == name));
        for word in &self.template.words {
            key.add(word);
            if is_for_this_processor(word) {
                key.add(PROCESSOR.as_deref().unwrap_or_default());
            }
        }
        if self.template.is_users {
            // The command may name a script or a library of the user's, or a folder to search.
            let root = &self.language.root;
            key.add(root.as_os_str().as_encoded_bytes());
            let named = self.template.expand(&vec![("root", vec![root.into()])]);
            let words = named[1..].iter().map(|word| word.to_string_lossy());
            for word in words.flat_map(|word| {
                Vec::from_iter(
                    std::iter::once(&*word)
                        .chain(word.split(' '))
                        .map(str::to_owned),
                )
            }) {
                add_named(key, root, &word);
            }
        }
    }

    /// Clang refuses a precompiled header unless it and the program agree on `-static`.
    pub fn precompiles_as_static(&self) -> bool {
        self.tool.driver == Driver::Clang && is_static(self.link_attempts()[0])
    }

    /// Static linking more than halves a small program's start-up; `gold` links it sooner.
    pub fn link_attempts(&self) -> Vec<&'static str> {
        let needs_loader = (self.language.checks).is_some_and(|it| it.needs_loader.is_some());
        let attempts: &[&str] = match self.tool.driver {
            _ if self.template.is_users || needs_loader || !cfg!(target_os = "linux") => &[],
            // Before glibc 2.34, static threads crash unless the whole library is there.
            Driver::Gcc | Driver::Clang => &[
                "-static -s -Wl,--whole-archive -lpthread -Wl,--no-whole-archive -fuse-ld=gold",
                "-static -s -Wl,--whole-archive -lpthread -Wl,--no-whole-archive",
            ],
            Driver::Rustc => &[STATIC_RUST],
            _ => &[],
        };
        [attempts, &[""]].concat()
    }
}

/// Adds the file that a word of the user's command names, or the headers and libraries in its
/// folder: a wrapper, or a second source, keeps the compiler from listing what it read.
fn add_named(key: &mut KeyHasher, root: &Path, word: &str) {
    const MOST_ENTRIES: usize = 3000;

    let name = ["-I", "-L", "-iquote", "-isystem"]
        .iter()
        .find_map(|flag| word.strip_prefix(flag));
    let path = root.join(name.unwrap_or(word));
    if word.is_empty() || name == Some("") || (path.is_dir() && !path.starts_with(root)) {
        return;
    }
    let entries = walkdir::WalkDir::new(&path).sort_by_file_name().into_iter();
    let visible = entries
        .filter_entry(|e| e.depth() == 0 || !e.file_name().as_encoded_bytes().starts_with(b"."));
    for entry in visible
        .take(MOST_ENTRIES)
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        if entry.depth() == 0
            || is_header(entry.path())
            || entry.path().extension().is_some_and(|e| e == "a")
        {
            key.add(entry.path().as_os_str().as_encoded_bytes())
                .add(fs::read(entry.path()).unwrap_or_default());
        }
    }
}

pub(super) fn is_static(link_flags: &str) -> bool {
    link_flags.starts_with("-static")
}
