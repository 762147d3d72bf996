//! Keeps `<bits/stdc++.h>` precompiled for each compile command. Precompiling takes as long as
//! three builds, so it is done in the background, and the first builds go on without it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::cache::{Cache, Entry, Input, Key, KeyHasher};
use super::compile::Invocation;
use super::compiler::Compiler;
use super::template::Values;
use super::{BuildFailure, headers};
use crate::sync::lock;
use crate::sys;

/// After this many builds without it, a command has so many to do that waiting for it pays.
const MOST_BUILDS_WITHOUT: usize = 4;
/// If it is set, no process outlives the command, and the first build waits instead.
const NO_BACKGROUND: &str = "CROSSCHECK_NO_BACKGROUND";

/// All that another process needs to make the header.
#[derive(Serialize, Deserialize)]
struct Job {
    key: [u8; 32],
    command: Vec<OsString>,
    pragmas: String,
    invocation: Invocation,
    cache: PathBuf,
}

impl Builder<'_> {
    /// `None` if it is not ready. `pragmas` are the lines that come before it in the source.
    pub(super) fn precompiled_header(
        &self,
        compiler: &Compiler,
        pragmas: &str,
    ) -> Result<Option<Entry>, BuildFailure> {
        let job = Job::new(compiler, pragmas, self.cache());
        let key = Key::from_bytes(job.key);
        if let Some(entry) = self.cache().finished(key)? {
            return Ok(Some(entry));
        }
        let builds = *(lock(&self.builds_without_header).entry(key))
            .and_modify(|builds| *builds += 1)
            .or_insert(1);
        let start =
            || serde_json::to_string(&job).is_ok_and(|it| sys::start_in_background(&it).is_ok());
        let waits = std::env::var_os(NO_BACKGROUND).is_some_and(|it| !it.is_empty() && it != "0");
        match waits || builds > MOST_BUILDS_WITHOUT || (builds == 1 && !start()) {
            true => job.run(self).map(Some),
            false => Ok(None),
        }
    }
}

pub fn precompile_in_background(job: &str) {
    let (Ok(job), Ok(cache)) = (serde_json::from_str::<Job>(job), Cache::locate()) else {
        return;
    };
    // It ends early if the cache is removed meanwhile.
    let is_needless = || !job.cache.exists();
    if !is_needless() && !cache.is_being_built(Key::from_bytes(job.key)) {
        _ = job.run(&Builder::new(cache, &is_needless));
    }
}

impl Job {
    fn new(compiler: &Compiler, pragmas: &str, cache: &Cache) -> Self {
        let mut key = KeyHasher::new("header");
        key.add([u8::from(compiler.precompiles_as_static())])
            .add(pragmas);
        compiler.add_to(&mut key);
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
        Self {
            key: key.finish().into(),
            command: flags.expand(&root),
            pragmas: pragmas.to_owned(),
            invocation: Invocation::of(compiler),
            cache: cache.root().to_owned(),
        }
    }

    fn run(&self, builder: &Builder) -> Result<Entry, BuildFailure> {
        let build = |folder: &Path| -> Result<Vec<Input>, BuildFailure> {
            let command = [
                self.command.clone(),
                headers::prepare(folder, &self.pragmas)?,
            ]
            .concat();
            match builder.invoke(&self.invocation, command, folder) {
                // The plain header still serves, and the real build will report any fault.
                Err(BuildFailure::Rejected(_)) => Ok(Vec::new()),
                result => result,
            }
        };
        (builder.cache()).entry(Key::from_bytes(self.key), builder.cancelled, build)
    }
}
