//! One build: find the tools, work out the key, and compile if the cache lacks it.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::{Cache, Entry, Key, KeyHasher};
use super::judges::Heap;
use super::languages::{Dialect, Family};
use super::program::{Layout, Program};
use super::stage::Stage;
use super::template::Template;
use super::toolchain::{self, Driver, Tool};
use super::{BuildFailure, Language, Rejections, Source, include, scripts, unlisted};
use crate::error::{Error, IoContext};
use crate::sync::lock;

pub(super) const DEFINE: &str = "ONLINE_JUDGE";

/// Filled by the first thread that needs the tool; the others wait for it.
type ToolSlot = Arc<OnceLock<Result<Option<Tool>, BuildFailure>>>;

/// Builds sources, from any number of threads.
pub struct Builder<'a> {
    cache: Cache,
    pub(super) cancelled: &'a (dyn Fn() -> bool + Sync),
    tools: Mutex<HashMap<(String, PathBuf), ToolSlot>>,
    has_built: AtomicBool,
    /// For each precompiled header that was not ready, how many builds wanted it.
    pub(super) builds_without_header: Mutex<HashMap<Key, usize>>,
    /// For a job that builds the same sources again and again.
    pub rejections: Option<Rejections>,
}

impl<'a> Builder<'a> {
    pub fn new(cache: Cache, cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self {
            cache,
            cancelled,
            tools: Mutex::default(),
            has_built: AtomicBool::new(false),
            builds_without_header: Mutex::default(),
            rejections: None,
        }
    }

    /// A builder on the same cache, for work that may be given up sooner.
    pub fn until<'b>(&self, cancelled: &'b (dyn Fn() -> bool + Sync)) -> Builder<'b> {
        Builder::new(self.cache.clone(), cancelled)
    }

    /// `warnings` is told of each substitute for a judge's tool that could change a verdict.
    pub fn build(
        &self,
        source: &Source,
        online_judge: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Program, BuildFailure> {
        let build = |warnings: &mut Vec<String>| self.build_anew(source, online_judge, warnings);
        match &self.rejections {
            Some(known) => known.unless_known((source, online_judge), warnings, build),
            None => build(warnings),
        }
    }

    fn build_anew(
        &self,
        source: &Source,
        online_judge: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Program, BuildFailure> {
        let language = &*source.language;
        let mut env: Vec<(String, String)> = (language.row.env.iter())
            .map(|&(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        env.extend(language.passed_env.iter().cloned());
        env.extend(online_judge.then(|| (DEFINE.to_owned(), "1".to_owned())));
        if let Some(project) = source.as_cargo_project() {
            return self.build_with_cargo(&project, env, online_judge, warnings);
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
            if language.row.family == Family::Rust && compiler.tool.driver != Driver::Rustc {
                unlisted::add_rust_variables(&mut key, &stage);
            }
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
            layout.give_stack()?;
            Ok(inputs)
        })?;
        let unlisted = compiler.map(|compiler| compiler.unlisted.files);
        let mut program = self.program(source, &stage, entry, run, env, is_cold);
        program.inputs.extend(unlisted.into_iter().flatten());
        Ok(program)
    }

    pub(super) fn program(
        &self,
        source: &Source,
        stage: &Stage,
        entry: Entry,
        run: Template,
        mut env: Vec<(String, String)>,
        is_cold: bool,
    ) -> Program {
        let language = &*source.language;
        self.has_built.fetch_or(is_cold, Ordering::Relaxed);
        let for_checks = language.checks.iter().flat_map(|checks| checks.env);
        env.extend(for_checks.map(|&(name, value)| (name.to_owned(), value.to_owned())));
        Program {
            run,
            layout: Layout::new(&entry.folder, stage, source),
            inputs: [&stage.originals[..], &entry.inputs].concat(),
            entry,
            view: None,
            files: None,
            working_files: None,
            shim: None,
            is_interpreted: (language.run.tool()).is_some_and(|names| {
                self.tool(names, language)
                    .is_ok_and(|tool| tool.driver == Driver::Interpreter)
            }),
            is_cold: is_cold.into(),
            own_crashes: 0.into(),
            dialect: language.row.dialect,
            checks: language.checks,
            is_observed: language.observed.is_some(),
            ordinary: None,
            unchecked_runs: 0.into(),
            out_of_memory: language.row.out_of_memory,
            heap: match language.run.is_users {
                true => Heap::Fitted,
                false => language.preset.heap,
            },
            env,
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// The path and version of each tool that the language needs, or else what to install.
    pub fn tool_versions(&self, language: &Language) -> Result<Vec<String>, String> {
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
            let name = toolchain::spellings(names).next().unwrap_or(names);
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
        if language.row.dialect == Some(Dialect::Jvm) && !run.is_users {
            let property = |define: &String| match define.contains('=') {
                true => format!("-D{define}"),
                false => format!("-D{define}=true"),
            };
            (run.words).splice(1..1, language.defines.iter().map(property));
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
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        if *self.has_built.get_mut() {
            self.cache.trim();
        }
    }
}
