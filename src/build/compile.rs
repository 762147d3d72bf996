//! One build: find the tools, work out the key, and compile if the cache lacks it.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::{Cache, Entry, KeyHasher};
use super::command::run_tool;
use super::languages::Family;
use super::program::{Layout, Program};
use super::shims::Object;
use super::stage::Stage;
use super::stand_ins::{PROCESSOR, Prober, is_for_this_processor};
use super::template::{Template, Values};
use super::toolchain::{self, Driver, Tool};
use super::{BuildFailure, Language, Source, depfile, headers, include, is_cargo_project, scripts};
use crate::error::{Error, IoContext};
use crate::sync::lock;

pub(super) const DEFINE: &str = "ONLINE_JUDGE";
pub(super) const STATIC_RUST: &str = "-Ctarget-feature=+crt-static -Crelocation-model=static";
const DEPFILE: &str = "inputs.d";

/// Environment variables that change what a compiler makes.
const COMPILER_VARIABLES: &str = "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH SDKROOT \
    CLASSPATH JDK_JAVAC_OPTIONS GOFLAGS GOARCH GOAMD64 RUSTC_BOOTSTRAP";

/// Filled by the first thread that needs the tool; the others wait for it.
type ToolSlot = Arc<OnceLock<Result<Option<Tool>, BuildFailure>>>;

/// Builds sources, from any number of threads.
pub struct Builder<'a> {
    cache: Cache,
    pub(super) cancelled: &'a (dyn Fn() -> bool + Sync),
    tools: Mutex<HashMap<(String, PathBuf), ToolSlot>>,
    has_built: AtomicBool,
}

/// A compile command whose tool has been found.
struct Compiler<'a> {
    template: Template,
    tool: Tool,
    language: &'a Language,
    env: &'a [(String, String)],
}

impl<'a> Builder<'a> {
    pub fn new(cache: Cache, cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self {
            cache,
            cancelled,
            tools: Mutex::default(),
            has_built: AtomicBool::new(false),
        }
    }

    /// `warnings` gets what stands in for a judge's tools, where that could change a verdict.
    pub fn build(
        &self,
        source: &Source,
        online_judge: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Program, BuildFailure> {
        let language = &*source.language;
        let mut env: Vec<(String, String)> = (language.row.env.iter())
            .map(|&(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        env.extend(online_judge.then(|| (DEFINE.to_owned(), "1".to_owned())));
        if language.row.family == Family::Rust && is_cargo_project(&source.path) {
            return self.build_with_cargo(source, env, online_judge, warnings);
        }
        let compiler = (language.compile.as_ref())
            .map(|template| self.compiler(template, language, &env, online_judge, warnings))
            .transpose()?;
        let run = self.run_command(language, online_judge, warnings)?;
        let stage = Stage::read(source)?;

        let mut key = KeyHasher::new("program");
        key.add([u8::from(online_judge)]);
        stage.add_to(&mut key);
        if language.row.family == Family::C {
            include::add_to(&mut key, &source.include);
        }
        if let Some(compiler) = &compiler {
            compiler.add_to(&mut key);
            self.add_native_shim(&mut key, compiler.tool.driver, language);
        }
        let mut is_cold = false;
        let entry = self.cache.entry(key.finish(), self.cancelled, |folder| {
            is_cold = true;
            let layout = Layout::new(folder, &stage, source);
            stage.write_under(&layout.tree)?;
            fs::create_dir(&layout.products).or_cannot("create", &layout.products)?;
            let inputs = match &compiler {
                Some(compiler) => self.compile(compiler, source, &stage, &layout, warnings)?,
                None => Vec::new(),
            };
            if language.is_scripts() {
                scripts::build(&layout.tree, &env, self.cancelled)?;
            }
            if run.words[0] == "{binary}" && !layout.binary().exists() {
                let error = Error::new("the `compile` command succeeded but made no program");
                return Err(error
                    .help("in crosscheck.toml, make it write {binary}")
                    .into());
            }
            Ok(inputs)
        })?;
        Ok(self.program(source, &stage, entry, run, env, is_cold))
    }

    pub(super) fn program(
        &self,
        source: &Source,
        stage: &Stage,
        entry: Entry,
        run: Template,
        env: Vec<(String, String)>,
        is_cold: bool,
    ) -> Program {
        let language = &*source.language;
        self.has_built.fetch_or(is_cold, Ordering::Relaxed);
        Program {
            run,
            layout: Layout::new(&entry.folder, stage, source),
            inputs: [&stage.originals[..], &entry.inputs].concat(),
            entry,
            view: None,
            files: None,
            shim: None,
            is_interpreted: (language.run.tool()).is_some_and(|names| {
                self.tool(names, language)
                    .is_ok_and(|tool| tool.driver == Driver::Interpreter)
            }),
            is_cold: is_cold.into(),
            own_crashes: 0.into(),
            out_of_memory: language.row.out_of_memory,
            largest_heap: match language.run.is_users {
                true => u64::MAX,
                false => language.preset.largest_heap,
            },
            env,
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// The path and version of each tool that the language needs, or else what to install.
    pub fn survey(&self, language: &Language) -> Result<Vec<String>, String> {
        let commands = language.compile.iter().chain([&language.run]);
        let mut names: Vec<&str> = commands.filter_map(Template::tool).collect();
        names.dedup();
        let describe = |names: &str| match self.tool(names, language) {
            Ok(tool) => Ok(tool.describe()),
            Err(BuildFailure::NoToolchain(message) | BuildFailure::Rejected(message)) => {
                Err(message)
            }
            Err(BuildFailure::Broken(error)) => Err(error.message),
            Err(BuildFailure::Cancelled) => Err("interrupted".to_owned()),
        };
        names.into_iter().map(describe).collect()
    }

    pub(super) fn tool(&self, names: &str, language: &Language) -> Result<Tool, BuildFailure> {
        let slot = {
            let mut tools = lock(&self.tools);
            let key = (names.to_owned(), language.root.clone());
            Arc::clone(tools.entry(key).or_default())
        };
        let find = || toolchain::find(names, &language.root, &self.cache, self.cancelled);
        slot.get_or_init(find).clone()?.ok_or_else(|| {
            let name = names.split('|').next().unwrap_or(names);
            BuildFailure::NoToolchain(match language.names_own_tool(names) {
                true => format!("`{name}` was not found; install it, or change crosscheck.toml"),
                false => format!("`{name}` was not found; install {}", language.row.install),
            })
        })
    }

    fn run_command(
        &self,
        language: &Language,
        online_judge: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Template, BuildFailure> {
        let mut run = language.run.clone();
        if let Some(names) = language.run.tool() {
            run.words[0] = self.tool(names, language)?.path.display().to_string();
        }
        if let Some(wanted) = language.preset.prefers
            && !run.is_users
            && self.tool(wanted, language).is_err()
        {
            warnings.push(format!(
                "the judge's `{wanted}` was not found, so {} stands in and verdicts may differ; \
                 install {wanted}",
                run.words[0]
            ));
        }
        if run.is_users {
            // Programs run in a scratch folder, where the user's relative paths mean nothing.
            for word in &mut run.words[1..] {
                if language.root.join(&word).is_file() {
                    *word = language.root.join(&word).display().to_string();
                }
            }
        } else if !online_judge {
            run.words.retain(|word| !word.contains(DEFINE));
        }
        Ok(run)
    }

    fn compiler<'c>(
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

    fn prober<'p>(&'p self, tool: &'p Tool) -> Prober<'p> {
        Prober {
            tool,
            cache: &self.cache,
            cancelled: self.cancelled,
        }
    }

    /// Compiles the staged source, and returns the files from elsewhere that went into it.
    fn compile(
        &self,
        compiler: &Compiler,
        source: &Source,
        stage: &Stage,
        layout: &Layout,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<PathBuf>, BuildFailure> {
        let driver = compiler.tool.driver;
        let is_gnu = matches!(driver, Driver::Gcc | Driver::Clang);
        let searched = include::arguments(if is_gnu { &source.include } else { &[] });
        let command = [compiler.template.expand(&layout.values), searched.clone()].concat();
        let header = (is_gnu && headers::is_wanted(stage))
            .then(|| self.precompiled_header(compiler))
            .transpose()?;
        let mut inputs = Vec::new();
        if is_gnu && stage.units.len() > 1 {
            let supplied = Vec::from_iter(header.iter().map(|header| header.folder.clone()));
            let flags = [searched, include::arguments(&supplied)].concat();
            inputs = self.headers_of_units(compiler, stage, layout, &flags)?;
        }
        let mut result = None;
        // Where `gold` or the static libraries are missing, the link is tried again without them.
        for flags in compiler.link_attempts() {
            let header_fits = is_static(flags) == compiler.precompiles_as_static();
            let header_flags = (header.iter())
                .flat_map(|header| headers::arguments(&header.folder, driver, stage, header_fits));
            let attempt: Vec<OsString> = (command.iter().cloned().chain(header_flags))
                .chain(flags.split_whitespace().map(Into::into))
                .collect();
            match result.insert(self.link(compiler, attempt, &layout.products)) {
                Err(BuildFailure::Rejected(said)) if is_link_failure(said) => {}
                _ => break,
            }
        }
        result
            .unwrap_or(Ok(Vec::new()))
            .map(|read| Vec::from_iter(BTreeSet::from_iter(read.into_iter().chain(inputs))))
            .map_err(|failure| match failure {
                BuildFailure::Rejected(said) => {
                    let extras = match compiler.template.is_users {
                        true => &[],
                        false => compiler.language.preset.extras,
                    };
                    (self.prober(&compiler.tool)).review(
                        include::with_advice(layout.with_users_paths(&said), &source.path),
                        extras,
                        warnings,
                    )
                }
                other => other,
            })
    }

    /// Of several sources, a compiler lists only what the last one read, so each is asked alone.
    fn headers_of_units(
        &self,
        compiler: &Compiler,
        stage: &Stage,
        layout: &Layout,
        flags: &[OsString],
    ) -> Result<Vec<PathBuf>, BuildFailure> {
        let text = layout.products.join("preprocessed");
        let mut headers = Vec::new();
        for unit in &stage.units {
            let unit = vec![layout.tree.join(unit).into()];
            let mut values: Values = vec![
                ("source", unit.clone()),
                ("sources", unit),
                ("binary", vec![(&text).into()]),
            ];
            values.extend(layout.values.iter().cloned());
            let mut command = compiler.template.expand(&values);
            command.extend(flags.iter().cloned().chain(["-E".into(), "-w".into()]));
            match self.invoke(compiler, command, &layout.products) {
                // The real build will report the fault.
                Err(BuildFailure::Rejected(_)) => {}
                read => headers.extend(read?),
            }
        }
        _ = fs::remove_file(&text);
        Ok(headers)
    }

    /// Runs the command with the native shim added, or without it where that is what fails.
    fn link(
        &self,
        compiler: &Compiler,
        command: Vec<OsString>,
        products: &Path,
    ) -> Result<Vec<PathBuf>, BuildFailure> {
        let driver = compiler.tool.driver;
        let is_static = (command.iter().map(|word| word.to_string_lossy()))
            .any(|word| word == "-static" || word.ends_with("+crt-static"));
        if driver.links()
            && let Some(shim) = self.native_shim(driver, is_static, compiler.language)?
        {
            match self.invoke(
                compiler,
                [command.clone(), shim.link_arguments()].concat(),
                products,
            ) {
                Ok(inputs) => return shim.note_in(products).map(|()| inputs),
                Err(BuildFailure::Rejected(said)) if Object::is_blamed_in(&said) => {}
                failure => return failure,
            }
        }
        self.invoke(compiler, command, products)
    }

    fn precompiled_header(&self, compiler: &Compiler) -> Result<Entry, BuildFailure> {
        let mut key = KeyHasher::new("header");
        key.add([u8::from(compiler.precompiles_as_static())]);
        compiler.add_to(&mut key);
        self.cache.entry(key.finish(), self.cancelled, |folder| {
            let mut flags = compiler.template.clone();
            let is_per_source =
                |word: &str| word == "-o" || (word.contains('{') && !word.contains("{root}"));
            flags.words.retain(|word| !is_per_source(word));
            (flags.words).extend(
                compiler
                    .precompiles_as_static()
                    .then(|| "-static".to_owned()),
            );
            let root: Values = vec![("root", vec![(&compiler.language.root).into()])];
            let command = [flags.expand(&root), headers::prepare(folder)?].concat();
            match self.invoke(compiler, command, folder) {
                // The plain header still serves, and the real build will report any fault.
                Err(BuildFailure::Rejected(_)) => Ok(Vec::new()),
                result => result,
            }
        })
    }

    fn invoke(
        &self,
        compiler: &Compiler,
        mut command: Vec<OsString>,
        products: &Path,
    ) -> Result<Vec<PathBuf>, BuildFailure> {
        let depfile = products.join(DEPFILE);
        match compiler.tool.driver {
            Driver::Gcc | Driver::Clang => {
                command.extend(["-MD", "-MT", "out", "-MF"].map(Into::into));
                command.push((&depfile).into());
            }
            Driver::Rustc => {
                command.push(format!("--emit=link,dep-info={}", depfile.display()).into())
            }
            _ => {}
        }
        let tree = products.with_file_name("src");
        let folder = match compiler.template.is_users {
            true => &compiler.language.root,
            // Go finds a module's other packages from where it runs.
            false if tree.join("go.mod").is_file() => &tree,
            false => products,
        };
        run_tool(command, folder, compiler.env, self.cancelled)?;
        let listed = fs::read(&depfile).unwrap_or_default();
        _ = fs::remove_file(&depfile);
        let read = depfile::prerequisites(&String::from_utf8_lossy(&listed));
        let builds = self.cache.root().join("builds");
        Ok((read.iter().map(|name| folder.join(name)))
            .filter(|path| !path.starts_with(&builds))
            .collect())
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        if *self.has_built.get_mut() {
            self.cache.trim();
        }
    }
}

impl Compiler<'_> {
    fn add_to(&self, key: &mut KeyHasher) {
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
    fn precompiles_as_static(&self) -> bool {
        self.tool.driver == Driver::Clang && is_static(self.link_attempts()[0])
    }

    /// Static linking more than halves a small program's start-up; `gold` links it sooner.
    fn link_attempts(&self) -> Vec<&'static str> {
        let attempts: &[&str] = match self.tool.driver {
            _ if self.template.is_users || !cfg!(target_os = "linux") => &[],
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
    const KINDS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc", "a"];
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
            || entry
                .path()
                .extension()
                .is_some_and(|e| KINDS.iter().any(|kind| e == *kind))
        {
            key.add(entry.path().as_os_str().as_encoded_bytes())
                .add(fs::read(entry.path()).unwrap_or_default());
        }
    }
}

fn is_static(link_flags: &str) -> bool {
    link_flags.starts_with("-static")
}

pub(super) fn is_link_failure(said: &str) -> bool {
    ["collect2", "linker", "linking with"]
        .iter()
        .any(|sign| said.contains(sign))
}
