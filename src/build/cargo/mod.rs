//! Builds a Cargo project.
//!
//! Cargo works on a copy, in a folder of the cache that the project keeps from one edit to the
//! next, so that only what changed is compiled again. The binary alone goes into an entry.

mod project;

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::builder::{Builder, DEFINE};
use super::cache::{Input, KeyHasher};
use super::command::run_long_tool;
use super::compile::is_link_failure;
use super::compiler::STATIC_RUST;
use super::program::{Layout, Program};
use super::shims::Object;
use super::stage::{Stage, write_staged};
use super::template::Template;
use super::toolchain::{Driver, Tool};
use super::{BuildFailure, Source, depfile};
use crate::error::{Error, IoContext, Result};
use crate::text::{list, show_path};
use project::{LOCK, Project};

pub use project::{cargo_package_of, is_bare_workspace, is_cargo_library};

/// What Cargo and rustup read in the project's folder and in those above it.
const CONFIGURATION: [&str; 4] = [
    ".cargo/config.toml",
    ".cargo/config",
    "rust-toolchain.toml",
    "rust-toolchain",
];
/// Inherited variables that change what Cargo makes, by how their names start.
const VARIABLES: [&str; 5] = [
    "RUSTC",
    "RUSTUP_TOOLCHAIN",
    "CARGO_BUILD_",
    "CARGO_TARGET_",
    "CARGO_HOME",
];

/// One build of a project.
struct Job<'a> {
    source: &'a Source,
    project: &'a Project,
    cargo: &'a Tool,
    env: &'a [(String, String)],
    online_judge: bool,
}

impl Builder<'_> {
    pub(super) fn build_with_cargo(
        &self,
        source: &Source,
        env: Vec<(String, String)>,
        online_judge: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Program, BuildFailure> {
        let language = &*source.language;
        let (cargo, rustc) = (self.tool("cargo", language)?, self.tool("rustc", language)?);
        let project = Project::read(source)?;
        if source.entry.is_none() && !project.other_binaries.is_empty() {
            warnings.push(format!(
                "{} is judged by its binary `{}`, and not by {}; `default-run` in its Cargo.toml chooses",
                show_path(&source.path),
                project.binary,
                list(&project.other_binaries, 5)
            ));
        }
        let mut key = KeyHasher::new("cargo");
        key.add([u8::from(online_judge)]).add(&project.binary);
        key.add(profile_of(source).join(" "));
        key.add(&cargo.identity).add(&rustc.identity);
        key.add_env(|name| VARIABLES.iter().any(|start| name.starts_with(start)));
        for (name, value) in &env {
            key.add(name).add(value);
        }
        project.stage.add_to(&mut key);
        for above in project
            .folder
            .ancestors()
            .chain(std::env::home_dir().as_deref())
        {
            for name in CONFIGURATION {
                key.add(fs::read(above.join(name)).unwrap_or_default());
            }
        }
        self.add_native_shim(&mut key, Driver::Rustc, language);

        let job = Job {
            source,
            project: &project,
            cargo: &cargo,
            env: &env,
            online_judge,
        };
        let mut is_cold = false;
        let entry = self.cache().entry(key.finish(), self.cancelled, |folder| {
            is_cold = true;
            let layout = Layout::new(folder, &project.stage, source);
            fs::create_dir(&layout.products).or_cannot("create", &layout.products)?;
            self.make(&job, &layout)
        })?;
        let run = Template::built_in("{binary}");
        Ok(self.program(source, &project.stage, entry, run, env, is_cold))
    }

    /// Returns the variables that the build read.
    fn make(&self, job: &Job, layout: &Layout) -> Result<Vec<Input>, BuildFailure> {
        let mut key = KeyHasher::new("cargo target");
        match job.source.entry {
            // Each contest is a package, and they all need the same crates.
            Some(_) => key.add(&job.project.dependencies),
            None => key.add(job.project.folder.as_os_str().as_encoded_bytes()),
        };
        // A checked build has its own folder, or the two would rebuild each other's dependencies.
        key.add(profile_of(job.source).join(" "));
        let work_folder = self.cache().work_folder(key.finish(), self.cancelled)?;
        let (tree, target) = (
            work_folder.folder.join("src"),
            work_folder.folder.join("target"),
        );
        mirror(&job.project.stage, &tree)?;
        // Old binaries are removed, so that any binary found afterwards is from this build.
        for old in products(&target, &job.project.binary) {
            fs::remove_file(&old).or_cannot("remove", &old)?;
        }
        let shim =
            (self.link_with_cargo(job, &tree, &target)).map_err(|failure| match failure {
                BuildFailure::Rejected(said) => {
                    job.blame(&said.replace(&*tree.to_string_lossy(), ""))
                }
                other => other,
            })?;
        let made = products(&target, &job.project.binary)
            .pop()
            .ok_or_else(|| {
                let shown = show_path(&job.source.path);
                Error::new(format!(
                    "cargo built {shown}, but left no binary `{}`",
                    job.project.binary
                ))
                .help("check `build.target` in its Cargo configuration")
            })?;
        fs::copy(&made, layout.binary()).or_cannot("copy", &made)?;
        layout.give_stack()?;
        shim.map_or(Ok(()), |shim| shim.note_in(&layout.products))?;
        Ok(Vec::from_iter(variables_read(&target)))
    }

    /// Links statically and with the shim where it can, and gives the shim if that went in.
    fn link_with_cargo(
        &self,
        job: &Job,
        tree: &Path,
        target: &Path,
    ) -> Result<Option<Object>, BuildFailure> {
        let run = |flags: Vec<OsString>| {
            let command = [job.command(tree, target), flags].concat();
            // Cargo looks for its configuration from where it runs, and writes nothing there.
            run_long_tool(
                command,
                &job.project.folder,
                &job.cargo_env(),
                self.cancelled,
            )
        };
        let ways: &[bool] = if cfg!(target_os = "linux") {
            &[true, false]
        } else {
            &[false]
        };
        for &is_static in ways {
            let Some(shim) = self.native_shim(Driver::Rustc, is_static, &job.source.language)?
            else {
                continue;
            };
            let mut flags = shim.link_arguments();
            flags.extend(STATIC_RUST.split(' ').filter(|_| is_static).map(Into::into));
            match run(flags) {
                Err(BuildFailure::Rejected(said)) if is_link_failure(&said) => {}
                result => return result.map(|_| Some(shim)),
            }
        }
        run(Vec::new()).map(|_| None)
    }
}

impl Job<'_> {
    /// `cargo build --release`, in the form that takes flags for the last crate alone.
    fn command(&self, tree: &Path, target: &Path) -> Vec<OsString> {
        // Warnings would push an error out of sight.
        let mut flags = vec!["-Awarnings".to_owned()];
        flags.extend(self.online_judge.then(|| format!("--cfg={DEFINE}")));
        flags.extend(self.source.language.rust_defines());
        let mut command: Vec<OsString> = vec![(&self.cargo.path).into()];
        let for_all_crates = format!("build.rustflags={flags:?}");
        let words = [
            "rustc",
            "--release",
            "--quiet",
            "--color=never",
            "--config",
            &for_all_crates,
        ];
        command.extend(words.map(Into::into));
        for setting in profile_of(self.source) {
            command.push(format!("--config=profile.release.{setting}").into());
        }
        command.extend(["--bin".into(), (&self.project.binary).into()]);
        command.extend([
            "--manifest-path".into(),
            tree.join(self.project.stage.entry()).into(),
        ]);
        command.extend(["--target-dir".into(), target.into(), "--".into()]);
        // The flags are passed here as well, since `RUSTFLAGS` would replace the setting.
        command.extend(flags.into_iter().map(Into::into));
        command
    }

    fn cargo_env(&self) -> Vec<(String, String)> {
        let mut env = self.env.to_vec();
        env.push(("CARGO_NET_RETRY".to_owned(), "1".to_owned()));
        env
    }

    /// rustc names a file from the root of its workspace.
    fn with_users_paths(&self, said: &str) -> String {
        let rewritten = |line: &str| match line.split_once("--> ") {
            Some((lead, place)) => {
                format!("{lead}--> {}", show_path(&self.project.root.join(place)))
            }
            None => line.to_owned(),
        };
        Vec::from_iter(said.lines().map(rewritten)).join("\n")
    }

    /// Only an error from rustc is `CE`. A crate that cannot be downloaded is not the solution's
    /// fault.
    fn blame(&self, said: &str) -> BuildFailure {
        // Cargo's last lines may be cut off, but rustc's errors point into a source.
        let points_into_source = |line: &str| line.contains("--> ") && line.contains(".rs:");
        if said.contains("could not compile") || said.lines().any(points_into_source) {
            return BuildFailure::Rejected(self.with_users_paths(said));
        }
        let lines: Vec<&str> = said
            .lines()
            .filter(|line| !line.is_empty())
            .take(12)
            .collect();
        let shown = show_path(&self.source.path);
        Error::new(format!("cargo cannot build {shown}:\n{}", lines.join("\n")))
            .help("check its Cargo.toml and the network; `cargo fetch` in that folder gets its crates")
            .into()
    }
}

/// The changes to the release profile.
fn profile_of(source: &Source) -> &'static [&'static str] {
    source.language.checks.map_or(&[], |checks| checks.profile)
}

/// Makes the tree hold the staged files. Cargo goes by dates, so an unchanged file is left alone.
fn mirror(stage: &Stage, tree: &Path) -> Result<()> {
    let wanted: BTreeSet<PathBuf> = stage
        .files
        .iter()
        .map(|(name, _)| tree.join(name))
        .collect();
    // A project with no lock file keeps the one made here, and needs no network for an edit.
    let (record, is_lock) = (tree.with_file_name("given-locks"), |path: &&PathBuf| {
        path.ends_with(LOCK)
    });
    let given = format!("{:?}", Vec::from_iter(wanted.iter().filter(is_lock)));
    let keeps_locks = fs::read_to_string(&record).is_ok_and(|before| before == given);
    for entry in WalkDir::new(tree)
        .contents_first(true)
        .into_iter()
        .flatten()
    {
        let path = entry.path();
        let stays = wanted.contains(path) || (keeps_locks && path.ends_with(LOCK));
        if entry.file_type().is_dir() {
            _ = fs::remove_dir(path);
        } else if !stays {
            fs::remove_file(path).or_cannot("remove", path)?;
        }
    }
    for (name, bytes) in &stage.files {
        let path = tree.join(name);
        if !fs::read(&path).is_ok_and(|present| present == *bytes) {
            write_staged(&path, bytes)?;
        }
    }
    fs::write(&record, given).or_cannot("write", &record)
}

/// A configured `build.target` puts the binary one folder further down.
fn products(target: &Path, binary: &str) -> Vec<PathBuf> {
    let below = fs::read_dir(target).into_iter().flatten().flatten();
    (below.map(|entry| entry.path()).chain([target.to_owned()]))
        .map(|folder| folder.join("release").join(format!("{binary}{EXE_SUFFIX}")))
        .filter(|file| file.is_file())
        .collect()
}

/// What rustc noted for each crate, and what each build script told Cargo.
fn variables_read(target: &Path) -> BTreeSet<Input> {
    let mut read = BTreeSet::new();
    for file in WalkDir::new(target).into_iter().flatten() {
        let path = file.path();
        if path.ends_with("output") || path.extension().is_some_and(|ending| ending == "d") {
            let text = fs::read_to_string(path).unwrap_or_default();
            let asked = text
                .lines()
                .filter_map(|line| line.split_once(":rerun-if-env-changed="));
            read.extend(asked.map(|(_, name)| Input::Variable(name.to_owned())));
            read.extend(depfile::variables(&text));
        }
    }
    read
}
