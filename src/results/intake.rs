//! What `init`, `add` and `listen` wrote.

use serde::{Deserialize, Serialize};

use super::{Fault, Invalid, Status};

/// The result of `init`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Founding {
    pub root: String,
    pub created: Vec<String>,
    /// What was there already, and is unchanged.
    pub kept: Vec<String>,
    pub warnings: Vec<String>,
    /// Commands to type next, each with what it does.
    pub next: Vec<(String, String)>,
}

/// The result of `add`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Addition {
    /// The problem's.
    pub name: String,
    pub status: Status,
    /// The case that holds the input, unless it was refused.
    pub case: Option<String>,
    /// The problem had this input already.
    pub is_duplicate: bool,
    pub has_answer: bool,
    pub written: Vec<String>,
    /// The solution whose output was written as the answer.
    pub answered_by: Option<String>,
    /// Why the solution gave no answer.
    pub fault: Option<Fault>,
    pub invalid: Option<Invalid>,
    /// Where a solution goes, if there is none yet.
    pub awaits_solution_in: Option<String>,
    pub command: Option<String>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// One problem that `listen` received.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Arrival {
    /// In the workspace.
    pub name: String,
    /// On the judge.
    pub title: String,
    pub url: String,
    /// Otherwise it was there already, and no case was written.
    pub is_new: bool,
    /// It was there with no `problem.toml`, and now has one.
    pub gained_settings: bool,
    pub cases: usize,
    pub cases_folder: String,
    pub solutions_folder: String,
    /// Its short name. The sources of that name at the top of the workspace solve it.
    #[serde(default)]
    pub alias: Option<String>,
    /// Only if there is a template.
    #[serde(default)]
    pub source: Option<String>,
    /// Otherwise a file of that name was there, and is unchanged.
    #[serde(default)]
    pub is_source_new: bool,
    pub command: String,
    pub warnings: Vec<String>,
}

/// What `listen` says while it waits.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Heard<'a> {
    Listening {
        port: u16,
        root: &'a str,
        template: Option<&'a str>,
        /// With no template, the extension of the empty source that each problem gets.
        blank: Option<&'a str>,
    },
    Arrived(&'a Arrival),
    /// Why a request was turned away.
    Refused {
        why: &'a str,
    },
    /// Why a problem could not be saved.
    Lost {
        why: &'a str,
    },
}
