//! Where a problem's new inputs come from: its spec, or its generator program.

use std::path::{Path, PathBuf};

use super::nearby::{Nearby, Role};
use super::request::Request;
use super::settings::read_text;
use super::solutions;
use super::workspace::{Location, SPEC_FILE};
use crate::build::{Languages, Source};
use crate::error::{Error, IoContext, Result};
use crate::spec::{Narrowing, Spec, SpecError};
use crate::sys::RealPath;
use crate::text::{show_path, suggest};

#[derive(Clone, Debug)]
pub struct SpecFile {
    pub path: PathBuf,
    pub spec: Spec,
    /// It is a guess from the samples, so an input that keeps to it may still be illegal.
    pub is_inferred: bool,
    /// The flags that give the pasted text again, if this spec was inferred with one.
    pub constraints: Vec<String>,
}

impl SpecFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path)?, path, false)
    }

    pub fn inferred(text: &str) -> Result<Self> {
        Self::parse(text, "the inferred spec".as_ref(), true)
    }

    fn parse(text: &str, path: &Path, is_inferred: bool) -> Result<Self> {
        Ok(Self {
            spec: Spec::parse(text).map_err(|fault| located(&fault, path, text))?,
            path: path.to_owned(),
            is_inferred,
            constraints: Vec::new(),
        })
    }

    pub fn narrowed(&self, narrowing: &Narrowing) -> Result<Spec> {
        let mut spec = self.spec.clone();
        for condition in &narrowing.conditions {
            spec.require(condition).map_err(|fault| {
                let mut error = Error::new(format!("--require '{condition}': {}", fault.message));
                error.help = (fault.unknown.as_ref()).map(|(typed, known)| suggest(typed, known));
                error
            })?;
        }
        for (name, side, bound) in narrowing.bounds() {
            spec.narrow(name, side, bound).map_err(|fault| {
                let help = (self.error(&fault).help)
                    .unwrap_or_else(|| "narrow the number that gives its size".to_owned());
                let (flag, cause) = (side.flag(), fault.message);
                Error::new(format!("{flag} {name}={bound}: {cause} in the spec")).help(help)
            })?;
        }
        Ok(spec)
    }

    pub fn error(&self, fault: &SpecError) -> Error {
        located(fault, &self.path, self.spec.text())
    }
}

fn located(fault: &SpecError, path: &Path, text: &str) -> Error {
    let mut error = Error::new(&fault.message).at(path, text, fault.span.clone());
    error.help = fault
        .unknown
        .as_ref()
        .map(|(typed, known)| suggest(typed, known));
    error
}

pub(super) struct Inputs {
    pub spec: Option<SpecFile>,
    /// If there is one, it makes the inputs, and the spec only checks and shrinks them.
    pub generator: Option<Source>,
    /// Every generator that was seen, so that none is taken for a solution.
    pub programs: Vec<Source>,
}

impl Inputs {
    /// A flag overrides a setting, and a setting overrides a file that is found by its name.
    /// `set` is the program that the settings name, and `Some(None)` if they ask for none.
    pub fn find(
        request: &Request,
        set: Option<Option<Source>>,
        homes: &[&Path],
        nearby: &mut Nearby,
        languages: &Languages,
    ) -> Result<Self> {
        let mut own = homes.iter().map(|home| home.join(SPEC_FILE));
        let spec = (request.spec.clone())
            .or_else(|| own.find(|file| file.symlink_metadata().is_ok()))
            .or_else(|| nearby.spec().map(Path::to_owned));
        let spec = spec.as_deref().map(SpecFile::read).transpose()?;
        let flag = request.overrides.generator.as_deref();
        let flagged = flag.filter(|file| *file != "");
        let flagged = flagged.map(|file| flagged_program(Role::Generator, file, languages));
        let flagged = flagged.transpose()?;
        let found = nearby.program(Role::Generator, languages);
        let programs = flagged.iter().chain(set.iter().flatten()).chain(&found);
        let programs = programs.cloned().collect();
        let generator = match set {
            _ if flag.is_some() || request.spec.is_some() => flagged,
            Some(set) => set,
            None if spec.is_some() => None,
            None if !request.makes_inputs => found,
            None => {
                nearby.warn_of_unclaimed(Role::Spec);
                nearby.take(Role::Generator, languages)
            }
        };
        Ok(Self {
            spec,
            generator,
            programs,
        })
    }
}

/// The program that a flag names, starting from the current folder.
pub(super) fn flagged_program(role: Role, file: &Path, languages: &Languages) -> Result<Source> {
    let found = file.real_path();
    solutions::own_source(
        &found.or_cannot(&format!("find the {role}"), file)?,
        languages,
    )
}

/// The program that the setting `role` names.
pub(super) fn set_program(
    role: Role,
    name: &Path,
    location: &Location,
    homes: &[&Path],
    languages: &Languages,
) -> Result<Source> {
    let folders = homes
        .iter()
        .copied()
        .chain(location.solutions.as_deref())
        .chain([&*location.root]);
    match folders
        .map(|folder| folder.join(name))
        .find(|file| file.exists())
    {
        Some(file) => solutions::source(&file, languages),
        None => {
            let missing = show_path(&homes[0].join(name));
            let error = Error::new(format!(
                "the {role} of {} is missing: no {missing}",
                location.name
            ));
            Err(error.help(format!("add the file, or correct `{role}` in the settings")))
        }
    }
}
