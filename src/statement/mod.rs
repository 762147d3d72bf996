//! Reads a problem's page, as it was copied or saved. It does no I/O.
//!
//! `markup/` turns any format into blocks, `sections.rs` groups them under their headings, and the
//! other files each take one thing from the sections.

mod headings;
mod input;
mod limits;
mod markup;
mod output;
mod phrases;
mod samples;
mod sections;
mod side_by_side;
#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::units::{MB, show_size};
use headings::Kind;
pub use phrases::FILES as PHRASE_FILES;

/// A page that is saved with its formulas and styles stays well under this many bytes.
pub const LARGEST: u64 = 2 * MB;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    /// The input section, the constraints and the subtasks, as plain text. TeX stays between
    /// dollar signs, and a format block between lines of three backticks.
    pub input: String,
    /// The story and the output section. Their numbers are not bounds.
    pub story: String,
    pub samples: Vec<Sample>,
    /// Says which samples could not be read, and what to do about it.
    pub warnings: Vec<String>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub tolerance: Option<f64>,
    /// Letters may be printed in upper or lower case.
    pub ignore_case: bool,
    /// The words that allow any of several answers.
    pub any_answer: Option<String>,
    pub is_interactive: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sample {
    pub input: String,
    pub output: Option<String>,
}

/// Why a text cannot be used. It reads as the rest of a sentence that starts with the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("is over {}, which is too long for a statement", show_size(LARGEST))]
    TooLong,
    #[error("is empty")]
    Empty,
    #[error("is not text")]
    NotText,
    #[error("looks like a program, not a statement")]
    Program,
    #[error("does not look like a statement: it has no input section, no bounds and no samples")]
    NoStatement,
    #[error("holds more than one problem")]
    SeveralProblems,
}

impl Refusal {
    pub fn help(self) -> &'static str {
        match self {
            Self::SeveralProblems => "keep only the text of one problem in it",
            _ => "open the problem's page, copy its text, and paste that into the file",
        }
    }
}

impl Statement {
    /// The text may be a whole page or a part of one: plain text, Markdown, HTML or LaTeX.
    pub fn read(text: &str) -> Result<Self, Refusal> {
        if text.len() as u64 > LARGEST {
            return Err(Refusal::TooLong);
        } else if text.contains('\0') {
            return Err(Refusal::NotText);
        }
        let text = markup::tidy(text);
        if text.trim().is_empty() {
            return Err(Refusal::Empty);
        }
        let blocks = markup::blocks(&text);
        let (time_limit, memory_limit) = limits::find(&blocks);
        let sections = sections::split(blocks)?;
        let (samples, warnings) = samples::find(&sections);
        let has_limits = time_limit.is_some() || memory_limit.is_some();
        let (input, story) = input::find(&sections, has_limits);
        let has = |kind| sections.iter().any(|section| section.kind == kind);
        if samples.is_empty() && warnings.is_empty() {
            let has_heading = has(Kind::Input) || has(Kind::Constraints);
            if !has_heading && input::is_program(&text) {
                return Err(Refusal::Program);
            } else if input.is_empty() || !(has_heading || input::tells_of_input(&input)) {
                return Err(Refusal::NoStatement);
            }
        }
        let output = sections::text_of(&sections, &[Kind::Output]);
        let rest = sections::text_of(&sections, &[Kind::Notes, Kind::Constraints]);
        let tolerance = [&output, &story, &rest]
            .into_iter()
            .find_map(|text| output::tolerance(text));
        Ok(Self {
            tolerance,
            ignore_case: output::ignores_case(&output),
            any_answer: output::any_answer(&output, &story),
            is_interactive: has(Kind::Interaction) || output::is_interactive(&story),
            input,
            story,
            samples,
            warnings,
            time_limit,
            memory_limit,
        })
    }
}
