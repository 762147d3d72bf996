//! A problem's own programs, which judge inputs and outputs, and the files that it names.

use std::time::Duration;

use serde::Deserialize;

use crate::build::Source;
use crate::limits::Limits;
use crate::units::GB;

/// How checkers, interactors and validators are called, and how they answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

#[derive(Clone, Debug)]
pub struct Juror {
    /// For messages.
    pub name: String,
    pub source: Source,
    pub protocol: Protocol,
    pub limits: Limits,
}

impl Juror {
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
            },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Jurors {
    /// All must accept an output. With none, the problem's rule compares it.
    pub checkers: Vec<Juror>,
    pub interactor: Option<Juror>,
    /// All must accept an input.
    pub validators: Vec<Juror>,
    /// For the inputs that have no terms of their own, such as generated ones.
    pub terms: Terms,
}

/// What a package may change from one case to the next.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// In place of the problem's.
    pub rule: Option<super::Rule>,
    /// For the checkers and the interactor.
    pub checker_arguments: Vec<String>,
    pub validator_arguments: Vec<String>,
}

/// The files that the statement tells solutions to use in place of their streams.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}
