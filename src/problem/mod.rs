//! Turns targets, folders and settings into one model: the `Problem`.

mod cases;
mod filter;
mod load;
mod recall;
mod roster;
mod settings;
mod solutions;
mod targets;
mod workspace;

use std::path::PathBuf;

use serde::Deserialize;

pub use cases::{Case, FOUND};
pub use load::{Request, load};
pub use recall::Recall;
pub use settings::{Settings, parse_time_limit, parse_tolerance};

use crate::build::Source;
use crate::limits::Limits;
use crate::results::Verdict;

#[derive(Debug)]
pub struct Problem {
    pub name: String,
    /// Where the cases are, or would be.
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    /// The cases are the problem's own, and all of them.
    pub has_all_cases: bool,
    pub solutions: Vec<Solution>,
    /// The problem's other solutions, which the command line left out.
    pub unselected: Vec<Solution>,
    pub limits: Limits,
    pub rule: Rule,
    pub online_judge: bool,
    /// The name of the solution to trust.
    pub reference: Option<String>,
    pub generator: Option<Source>,
    /// It only looks like a problem, or is not started yet; nobody asked for it by name.
    pub is_dormant: bool,
    /// Where cases and solutions were looked for, to say so if there are none.
    pub searched_for_cases: String,
    pub searched_for_solutions: String,
    pub warnings: Vec<String>,
    pub recall: Recall,
}

impl Problem {
    pub fn is_reference(&self, solution: &Solution) -> bool {
        self.reference.as_ref() == Some(&solution.name)
    }

    pub fn no_solution_found(&self) -> String {
        format!(
            "no solution found: looked in {}",
            self.searched_for_solutions
        )
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub source: Source,
    /// It must get one of these on some case. Empty for a solution that is meant to be right.
    pub must_get: &'static [Verdict],
    /// The command line asked for this solution in particular.
    pub is_named: bool,
}

impl Solution {
    pub fn is_meant_right(&self) -> bool {
        self.must_get.is_empty()
    }
}

/// When two outputs count as the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rule {
    pub compare: Compare,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// The same tokens, however they are spaced
    #[default]
    Tokens,
    /// The same lines, but for spaces at their ends
    Lines,
    /// The same bytes
    Exact,
    /// The same lines, in any order
    AnyOrder,
    /// The same tokens, in any order
    AnyTokenOrder,
}
