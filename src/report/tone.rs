//! What a verdict means to the reader of a page or of JUnit.

use std::fmt;

use crate::results::{CaseResult, SolutionSummary, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    /// Nothing could be judged.
    Broken,
    Failed,
    /// A failure that the solution is meant to have, or free to have.
    Meant,
    Unchecked,
    Passed,
}

impl Tone {
    pub fn of(verdict: Verdict, is_excused: bool) -> Self {
        match verdict {
            Verdict::Je | Verdict::Ce => Self::Broken,
            Verdict::Ran | Verdict::Skip => Self::Unchecked,
            Verdict::Ac | Verdict::Agree => Self::Passed,
            _ if is_excused => Self::Meant,
            _ => Self::Failed,
        }
    }

    pub fn of_result(result: &CaseResult, solution: &SolutionSummary) -> Self {
        match result.breaks_promise {
            true => Self::of(result.verdict, false),
            false => Self::in_run(result.verdict, solution),
        }
    }

    pub fn in_run(verdict: Verdict, solution: &SolutionSummary) -> Self {
        let stands_for = match verdict {
            Verdict::Differ => Verdict::Wa,
            other => other,
        };
        let is_promised = solution.meant_to_fail == Some(stands_for);
        Self::of(verdict, solution.as_expected || is_promised)
    }
}

/// As the style sheet names it.
impl fmt::Display for Tone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Broken => "broken",
            Self::Failed => "failed",
            Self::Meant => "meant",
            Self::Unchecked => "unchecked",
            Self::Passed => "passed",
        })
    }
}
