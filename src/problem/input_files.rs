//! Where a problem's new inputs come from: its spec, or its generator program.

use std::path::{Path, PathBuf};

use super::settings::read_text;
use super::solutions;
use super::walk::files_in;
use super::workspace::{Location, SPEC_FILE};
use crate::build::{Languages, Source};
use crate::error::{Error, IoContext, Result};
use crate::spec::{Spec, SpecError};
use crate::text::{show_path, suggest};

/// The names under which a generator beside the cases needs no setting.
const GENERATOR_NAMES: [&str; 2] = ["gen", "generator"];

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

/// The files that flags and settings name.
pub(super) struct Named<'a> {
    pub spec_flag: Option<&'a Path>,
    pub generator_flag: Option<&'a Path>,
    pub generator_setting: Option<&'a Path>,
}

impl Inputs {
    /// A flag overrides a setting, and a setting overrides a file that is found by its name.
    pub fn find(
        named: &Named,
        location: &Location,
        homes: &[&Path],
        languages: &Languages,
    ) -> Result<Self> {
        let mut own = homes.iter().map(|home| home.join(SPEC_FILE));
        let spec = (named.spec_flag.map(Path::to_owned))
            .or_else(|| own.find(|file| file.symlink_metadata().is_ok()));
        let spec = spec.as_deref().map(SpecFile::read).transpose()?;
        let flagged =
            (named.generator_flag).map(|file| flagged_program("generator", file, languages));
        let flagged = flagged.transpose()?;
        let set = (named
            .generator_setting
            .map(|name| set_program("generator", name, location, homes, languages)))
        .transpose()?;
        let found = found_generator(homes, languages);
        Ok(Self {
            programs: [&flagged, &set, &found]
                .into_iter()
                .flatten()
                .cloned()
                .collect(),
            generator: flagged
                .or(set.filter(|_| named.spec_flag.is_none()))
                .or(found.filter(|_| spec.is_none())),
            spec,
        })
    }
}

/// The program that a flag names, starting from the current folder.
pub(super) fn flagged_program(role: &str, file: &Path, languages: &Languages) -> Result<Source> {
    let found = file.canonicalize();
    solutions::own_source(
        &found.or_cannot(&format!("find the {role}"), file)?,
        languages,
    )
}

/// The program that the setting `role` names.
pub(super) fn set_program(
    role: &str,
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

fn found_generator(homes: &[&Path], languages: &Languages) -> Option<Source> {
    let is_generator = |file: &PathBuf| {
        GENERATOR_NAMES
            .iter()
            .any(|name| file.file_stem() == Some(name.as_ref()))
    };
    let files = homes
        .iter()
        .flat_map(|home| files_in(home))
        .filter(is_generator);
    let sources = files.filter_map(|file| solutions::source(&file, languages).ok());
    // A source is preferred to the binary that the user once compiled from it.
    sources.min_by_key(|source| (source.language.is_executable(), source.path.clone()))
}
