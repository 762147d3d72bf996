//! Runs the compiler on a staged source: the precompiled header, the shim, and each way to link.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::arguments::{Arguments, HEADERS};
use super::builder::Builder;
use super::cache::Input;
use super::command::run_tool;
use super::compiler::{Compiler, is_static};
use super::headers::Header;
use super::program::Layout;
use super::shims::Object;
use super::stage::Stage;
use super::template::Values;
use super::toolchain::Driver;
use super::{BuildFailure, Source, depfile, header_search, headers, include};
use crate::sys;

const DEPFILE: &str = "inputs.d";

/// How a compiler is started, but for its arguments.
#[derive(Serialize, Deserialize)]
pub(super) struct Invocation {
    driver: Driver,
    env: Vec<(String, String)>,
    /// Where it runs, if the command is the user's own.
    folder: Option<PathBuf>,
}

impl Invocation {
    pub fn of(compiler: &Compiler) -> Self {
        Self {
            driver: compiler.tool.driver,
            env: compiler.env.to_vec(),
            folder: (compiler.template.is_users).then(|| compiler.language.root.clone()),
        }
    }
}

impl Builder<'_> {
    /// Compiles the staged source, and returns what went into it from elsewhere.
    pub(super) fn compile(
        &self,
        compiler: &Compiler,
        source: &Source,
        stage: &Stage,
        layout: &Layout,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Input>, BuildFailure> {
        let driver = compiler.tool.driver;
        let mut compile =
            |header| self.compile_with(header, compiler, source, stage, layout, warnings);
        if !matches!(driver, Driver::Gcc | Driver::Clang) || !headers::is_wanted(stage) {
            return compile(None);
        }
        let pragmas = headers::pragmas(stage, driver);
        if let Some(entry) = self.precompiled_header(compiler, &pragmas)? {
            match compile(Some(Header::new(&entry.folder, &pragmas))) {
                // Many builds of MinGW crash on a precompiled header of this size.
                Err(BuildFailure::Rejected(_)) if cfg!(windows) => {}
                built => return built,
            }
        }
        let folder = layout.products.join("include");
        // Only the ordinary build decides what compiles, so the others may take a shorter header.
        if compiler.language.is_checked() || compiler.language.observed.is_some() {
            headers::write_short(&folder, stage)?;
            match compile(Some(Header::new(&folder, ""))) {
                Err(BuildFailure::Rejected(_)) => {}
                built => return built,
            }
        }
        headers::write(&folder)?;
        compile(Some(Header::new(&folder, "")))
    }

    fn compile_with(
        &self,
        header: Option<Header>,
        compiler: &Compiler,
        source: &Source,
        stage: &Stage,
        layout: &Layout,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Input>, BuildFailure> {
        let driver = compiler.tool.driver;
        let is_gnu = matches!(driver, Driver::Gcc | Driver::Clang);
        let searched = include::arguments(if is_gnu { &source.include } else { &[] });
        let command = [compiler.template.expand(&layout.values), searched.clone()].concat();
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
            let header_flags =
                (header.iter()).flat_map(|header| header.arguments(driver, stage, header_fits));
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
                    (self.prober(&compiler.tool)).explain_rejection(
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
    ) -> Result<Vec<Input>, BuildFailure> {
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
            match self.invoke(&Invocation::of(compiler), command, &layout.products) {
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
        mut command: Vec<OsString>,
        products: &Path,
    ) -> Result<Vec<Input>, BuildFailure> {
        let driver = compiler.tool.driver;
        if let Some(observed) = compiler.language.observed.filter(|_| driver.links()) {
            observed.instrument(&mut command, driver);
        }
        let is_static = (command.iter().map(|word| word.to_string_lossy()))
            .any(|word| word == "-static" || word.ends_with("+crt-static"));
        if driver.links()
            && let Some(shim) = self.native_shim(driver, is_static, compiler.language)?
        {
            match self.invoke(
                &Invocation::of(compiler),
                [command.clone(), shim.link_arguments()].concat(),
                products,
            ) {
                Ok(inputs) => return shim.note_in(products).map(|()| inputs),
                Err(BuildFailure::Rejected(said)) if Object::is_blamed_in(&said) => {}
                failure => return failure,
            }
        }
        self.invoke(&Invocation::of(compiler), command, products)
    }

    pub(super) fn invoke(
        &self,
        compiler: &Invocation,
        mut command: Vec<OsString>,
        products: &Path,
    ) -> Result<Vec<Input>, BuildFailure> {
        let depfile = products.join(DEPFILE);
        match compiler.driver {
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
        let folder = match &compiler.folder {
            Some(folder) => folder,
            // Go finds a module's other packages from where it runs.
            None if tree.join("go.mod").is_file() => &tree,
            None => products,
        };
        let words = command.iter().map(|word| word.to_string_lossy());
        let searched = Arguments::of(words, folder).searched(&HEADERS);
        let readable = |word: OsString| match Path::new(&word).is_absolute() {
            true => sys::ascii_path(word.as_ref()).into(),
            false => word,
        };
        let command = command.into_iter().map(readable).collect();
        run_tool(command, folder, &compiler.env, self.cancelled)?;
        let listed = sys::tool_text(fs::read(&depfile).unwrap_or_default());
        _ = fs::remove_file(&depfile);
        let listed = String::from_utf8_lossy(&listed);
        let names = depfile::prerequisites(&listed);
        let mut files: Vec<PathBuf> = names.iter().map(|name| folder.join(name)).collect();
        let builds = self.cache().root().join("builds");
        let is_outside = |path: &PathBuf| !path.starts_with(&builds);
        let searched = BTreeSet::from_iter(searched.into_iter().filter(is_outside));
        if compiler.driver != Driver::Rustc && !searched.is_empty() {
            let places = header_search::of(&files, &searched);
            files.extend(places.into_iter().filter(|path| path.to_str().is_some()));
        }
        let files = files.into_iter().filter(is_outside).map(Input::File);
        Ok(files.chain(depfile::variables(&listed)).collect())
    }
}

pub(super) fn is_link_failure(said: &str) -> bool {
    ["collect2", "linker", "linking with"]
        .iter()
        .any(|sign| said.contains(sign))
}
