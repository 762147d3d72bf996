//! A problem's own programs, which judge inputs and outputs.

use std::path::Path;
use std::time::Duration;

use super::Rule;
use super::settings::{Protocol, Settings};
use crate::build::Source;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::text::{show_path, suggest};
use crate::units::GB;

#[derive(Clone, Debug)]
pub struct JuryProgram {
    /// For messages.
    pub name: String,
    pub source: Source,
    pub protocol: Protocol,
    pub limits: Limits,
}

impl JuryProgram {
    /// `time_limit` is the problem's.
    pub fn new(name: String, source: Source, protocol: Protocol, time_limit: Duration) -> Self {
        Self {
            name,
            source,
            protocol,
            limits: Limits {
                time: (time_limit * 2).max(Duration::from_secs(5)),
                memory: 2 * GB,
                stack: None,
                // Its folder holds copies of the input, the output and the answer.
                output: 2 * GB,
                counts_stderr: false,
            },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct JuryPrograms {
    /// All must accept an output. With none, the problem's rule compares it.
    pub checkers: Vec<JuryProgram>,
    pub interactor: Option<JuryProgram>,
    /// All must accept an input.
    pub validators: Vec<JuryProgram>,
    /// For the inputs that have no options of their own, such as generated ones.
    pub options: CaseOptions,
}

impl JuryPrograms {
    /// Loads the programs that the settings name. A built-in checker replaces `rule` instead.
    pub(super) fn from_settings(
        settings: &Settings,
        rule: &mut Rule,
        find: impl Fn(&str, &Path) -> Result<Source>,
    ) -> Result<Self> {
        let (protocol, time) = (
            settings.protocol.unwrap_or_default(),
            settings.limits().time,
        );
        let member = |role: &str, name: &Path| {
            find(role, name)
                .map(|source| JuryProgram::new(show_path(&source.path), source, protocol, time))
        };
        let mut jury = Self::default();
        if let Some(name) = &settings.checker {
            if settings.compare.is_some()
                || settings.tolerance.is_some()
                || settings.ignore_case.is_some()
            {
                let error = Error::new(format!(
                    "the checker {name} decides which outputs are right"
                ));
                return Err(error
                    .help("leave out `compare`, `tolerance` and `ignore_case`, or the checker"));
            }
            match (member("checker", name.as_ref()), Rule::of_checker(name)) {
                (Ok(own), _) => jury.checkers.push(own),
                (Err(_), Some(built_in)) => *rule = built_in,
                (Err(error), None) if name.contains(['.', '/']) => return Err(error),
                (Err(error), None) => {
                    return Err(error.help(format!(
                        "for a built-in one: {}",
                        suggest(name, &Rule::CHECKERS)
                    )));
                }
            }
        }
        jury.interactor = (settings
            .interactor
            .as_ref()
            .map(|name| member("interactor", name)))
        .transpose()?;
        jury.validators.extend(
            (settings
                .validator
                .as_ref()
                .map(|name| member("validator", name)))
            .transpose()?,
        );
        if jury.interactor.is_some() && protocol == Protocol::Kattis && settings.checker.is_some() {
            let error = Error::new("in the Kattis protocol, the interactor gives the verdict");
            return Err(error.help("leave out `checker`"));
        }
        Ok(jury)
    }

    pub fn has_checker(&self) -> bool {
        !self.checkers.is_empty()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &JuryProgram> {
        self.checkers
            .iter()
            .chain(&self.interactor)
            .chain(&self.validators)
    }
}

/// What a package may change from one case to the next.
#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    /// Overrides the problem's rule.
    pub rule: Option<Rule>,
    /// For the checkers, and for a Kattis interactor.
    pub checker_arguments: Vec<String>,
    pub validator_arguments: Vec<String>,
}
