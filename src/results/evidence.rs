//! What is kept of a failure, to show it.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::error::Error;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Absent when it is too long to read.
    pub input: Option<String>,
    pub input_bytes: u64,
    pub difference: Option<Difference>,
    /// The end of stderr, or the start of the compiler's complaint.
    pub stderr: String,
    /// The start and the end of an interactive run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Vec<Utterance>>,
    pub notes: Vec<String>,
    pub rerun: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

/// Where a solution went wrong, and how. It is a hint, and no verdict rests on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    pub cause: String,
    /// The innermost place in the user's own code, if that is known.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// The places in their code that led there, innermost first.
    pub callers: Vec<Place>,
    pub found_by: Finder,
}

/// Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: Option<u32>,
    /// The text of the line.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finder {
    /// What the judged run itself printed.
    Trace,
    /// A run apart, on the same input.
    CheckedBuild,
}

/// An explanation, with the failure that it is of.
#[derive(Clone, Copy, Serialize)]
pub struct Explained<'a> {
    pub solution: &'a str,
    pub verdict: Verdict,
    /// Under `stress` and `shrink` there is only one input, and it has no name.
    pub case: Option<&'a str>,
    pub explanation: &'a Explanation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Utterance {
    pub speaker: Speaker,
    pub text: String,
    pub lines_left_out_before: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// "expected", or the name of the solution that was compared with.
    pub against: String,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

/// A few lines of an output, around its first difference. Lines and columns count from 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub line: u64,
    pub column: u64,
    pub first_line: u64,
    pub lines: Vec<String>,
    /// Characters left off the start of the differing line, when it is long.
    pub skipped: u64,
    pub has_more: bool,
}

impl Excerpt {
    pub fn keep_differing_line(&mut self) {
        let before = self.line.saturating_sub(self.first_line) as usize;
        self.has_more |= self.lines.len() > before + 1;
        self.lines = Vec::from_iter(self.lines.get(before).cloned());
        self.first_line = self.line;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub program: String,
    pub verdict: Verdict,
    pub message: String,
    pub evidence: Evidence,
}

impl Fault {
    /// For a job that has no place for a fault in its report.
    pub fn to_error(&self) -> Error {
        Error::new(format!(
            "{} {}: {}",
            self.verdict, self.program, self.message
        ))
    }
}
