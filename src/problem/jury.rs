//! A problem's own programs, which judge inputs and outputs.

use std::path::Path;
use std::time::Duration;

use super::nearby::Role;
use super::settings::{Protocol, Settings};
use super::{Rule, function_checker};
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
    /// Only its file's name says that it has this role.
    pub is_found: bool,
}

impl JuryProgram {
    /// `time_limit` is the problem's.
    pub fn new(name: String, source: Source, protocol: Protocol, time_limit: Duration) -> Self {
        Self {
            name,
            source,
            protocol,
            is_found: false,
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

    /// A checker that only defines `check` gets the code that calls it.
    fn into_checker(mut self) -> Result<Self> {
        self.source.ending = function_checker::ending_of(&self.source)?;
        Ok(self)
    }

    pub fn is_function(&self) -> bool {
        self.source.ending.is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub struct JuryPrograms {
    /// All must accept an output. With none, the problem's rule compares it.
    pub checkers: Vec<JuryProgram>,
    /// In a multi-pass problem, it is the program that judges each pass, even if it does not talk.
    pub interactor: Option<JuryProgram>,
    pub passes: Option<Passes>,
    /// All must accept an input.
    pub validators: Vec<JuryProgram>,
    /// For the inputs that have no options of their own, such as generated ones.
    pub options: CaseOptions,
}

#[derive(Clone, Copy, Debug)]
pub struct Passes {
    pub most: u32,
    pub are_interactive: bool,
}

impl JuryPrograms {
    /// Loads the programs that the settings name, or else those that `found` gives. A built-in
    /// checker replaces `rule` instead. An empty name means none.
    pub(super) fn from_settings(
        settings: &Settings,
        rule: &mut Rule,
        named: impl Fn(Role, &Path) -> Result<Source>,
        mut found: impl FnMut(Role) -> Option<Source>,
    ) -> Result<Self> {
        let (protocol, time) = (
            settings.protocol.unwrap_or_default(),
            settings.limits().time,
        );
        let of = |source: Source| JuryProgram::new(show_path(&source.path), source, protocol, time);
        let mut member = |role: Role, name: Option<&Path>| match name {
            Some(name) if name == "" => Ok(None),
            Some(name) => named(role, name).map(|source| Some(of(source))),
            None => Ok(found(role).map(|source| JuryProgram {
                is_found: true,
                ..of(source)
            })),
        };
        let mut jury = Self {
            interactor: member(Role::Interactor, settings.interactor.as_deref())?,
            validators: Vec::from_iter(member(Role::Validator, settings.validator.as_deref())?),
            ..Self::default()
        };
        let name = settings.checker.as_deref();
        if let Some(name) = name.filter(|name| !name.is_empty() && settings.has_rule()) {
            let error = Error::new(format!(
                "the checker {name} decides which outputs are right"
            ));
            return Err(
                error.help("leave out `compare`, `tolerance` and `ignore_case`, or the checker")
            );
        }
        let is_decided =
            settings.has_rule() || (jury.is_interactive() && protocol == Protocol::Kattis);
        if name.is_some() || !is_decided {
            let own = member(Role::Checker, name.map(Path::new));
            let name = name.unwrap_or_default();
            match (own, Rule::of_checker(name)) {
                (Ok(own), _) => jury
                    .checkers
                    .extend(own.map(JuryProgram::into_checker).transpose()?),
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
        if jury.interactor.is_some()
            && protocol == Protocol::Kattis
            && name.is_some_and(|it| !it.is_empty())
        {
            let error = Error::new("in the Kattis protocol, the interactor gives the verdict");
            return Err(error.help("leave out `checker`"));
        }
        jury.options.full_score = settings.full_score;
        if let Some(most) = settings.passes.filter(|&most| most > 1) {
            let are_interactive = jury.is_interactive();
            jury.interactor = (jury.interactor.take().or(jury.checkers.pop()))
                .filter(|it| protocol == Protocol::Kattis && !it.is_function());
            jury.passes = Some(Passes {
                most,
                are_interactive,
            });
            if jury.interactor.is_none() {
                let error = Error::new("`passes` needs a program that writes each next input");
                return Err(error.help("set `checker` or `interactor`, and protocol = \"kattis\""));
            }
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
    /// What a testlib checker that gives points gives a right output.
    pub full_score: Option<f64>,
}
