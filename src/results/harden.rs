//! What `harden` finds.

use serde::{Deserialize, Serialize};

use super::{Inference, Status, Verdict};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct HardenProblem {
    pub name: String,
    pub status: Status,
    pub seed: u64,
    /// How many cases it had before.
    pub cases: usize,
    /// How many new inputs were tried.
    pub inputs: u64,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inferred: Option<Inference>,
    /// The solutions that are meant to fail.
    pub filed: Vec<WrongSolution>,
    /// The edits of accepted solutions that compile, and that were run on the cases.
    pub invented: Vec<WrongSolution>,
    /// Further edits, for which there was no time.
    pub untried_edits: usize,
    pub bounds: Vec<UnreachedBound>,
    pub lines: Vec<UnreachedLines>,
    pub written: Vec<NewCase>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrongSolution {
    /// For an invented one, that of the accepted solution.
    pub solution: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<EditedLine>,
    /// No case that it had before makes it fail as it is meant to.
    pub passed: bool,
    /// `None` if no case does, old or new.
    pub caught: Option<Caught>,
    /// How many inputs of the searches it has run on.
    pub inputs: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caught {
    pub case: String,
    pub verdict: Verdict,
}

/// The line was `before`, `old` and `after`, and has `new` in place of `old`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EditedLine {
    pub line: usize,
    pub before: String,
    pub old: String,
    pub new: String,
    pub after: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct UnreachedBound {
    pub bound: String,
    /// The new case that reaches it.
    pub case: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct UnreachedLines {
    pub solution: String,
    /// How many of the old cases were followed through its lines, the smallest first.
    pub cases: usize,
    pub lines: Vec<UnreachedLine>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct UnreachedLine {
    pub line: u32,
    pub text: String,
    /// The new case that runs it.
    pub case: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NewCase {
    pub name: String,
    pub file: String,
    pub bytes: u64,
    /// Only if it is short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
}

impl HardenProblem {
    /// The solutions that are filed as wrong, and that no case catches.
    pub fn survivors(&self) -> impl Iterator<Item = &WrongSolution> {
        self.filed.iter().filter(|it| it.caught.is_none())
    }
}
