//! What `run` finds.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{
    Details, Evidence, GroupResults, Invalid, OwnLimits, PackageReview, RunReport, Share, Status,
    Verdict,
};
use crate::results::named_files::NamedFiles;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RunProblem {
    pub name: String,
    pub status: Status,
    pub time_limit_ms: f64,
    pub memory_limit_kb: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<PackageReview>,
    /// The groups of `problem.toml`, if all the cases were run. A package has its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResults>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<GroupResults>,
    /// Only in a shard's report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<Share>,
    /// Only if it is one of several that were discovered under a folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overview: Option<Overview>,
    /// The file that was taken for each role, such as "checker", because of its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub found_by_name: BTreeMap<String, String>,
    pub solutions: Vec<SolutionSummary>,
    /// The solutions that were built checked, under `--sanitize`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sanitized: Vec<String>,
    /// Case by case, and within a case in the order of `solutions`.
    pub results: Vec<CaseResult>,
    /// What a validator said of each case that it refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invalid: Vec<Invalid>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Overview {
    /// Nothing has changed since an earlier run, and these are that run's results.
    pub kept: bool,
    /// Why it was not judged, if it is not yet ready for that.
    pub waits_for: Option<Lack>,
    /// Judges this problem alone, and shows the details.
    pub command: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lack {
    Case,
    /// Its sources are copies of a template.
    Solution,
}

/// How one solution did on a whole problem.
#[derive(Debug, Serialize, Deserialize)]
pub struct SolutionSummary {
    pub name: String,
    /// The failure that its folder promises.
    pub meant_to_fail: Option<Verdict>,
    /// Each completes a sentence that starts with its name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken_promises: Vec<String>,
    /// False if this solution makes the run fail.
    pub as_expected: bool,
    /// Those that it used in place of its streams.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<NamedFiles>,
    #[serde(flatten)]
    pub limits: OwnLimits,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: String,
    pub solution: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
    pub message: String,
    /// What the checker or the interactor awarded, if it awards points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The run passed, but `message` says why a judge might refuse it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_note: bool,
    /// Its solution is meant to fail, but not so, or not on this case.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub breaks_promise: bool,
    /// What it printed, or the start of that, if the case has no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The size of all that it printed, if `output` is only the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_bytes: Option<u64>,
    /// Under `-v`, the end of what a run that did not fail wrote there.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// Kept for one failure of each kind in each solution: the one with the smallest input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// Kept for every run, but only when a report asks for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Details>>,
}

impl RunProblem {
    /// Whether the failures that were expected are shown too. With only wrong solutions chosen,
    /// they are what the user came to see.
    pub fn shows_all(&self, verbose: bool) -> bool {
        verbose || self.solutions.iter().all(|s| s.meant_to_fail.is_some())
    }

    /// Its groups and their total, whether it is a package or not.
    pub fn graded(&self) -> (&[GroupResults], Option<&GroupResults>) {
        match &self.package {
            Some(review) => (&review.groups, review.total.as_ref()),
            None => (&self.groups, self.total.as_ref()),
        }
    }

    /// The column of the solution with this index.
    pub fn results_of(&self, solution: usize) -> impl Iterator<Item = &CaseResult> {
        self.results
            .iter()
            .skip(solution)
            .step_by(self.solutions.len())
    }
}

impl RunReport {
    pub fn of_runs(problems: Vec<RunProblem>) -> Self {
        let idle = |problems: &[RunProblem], status| {
            let mut results = problems.iter().flat_map(|problem| &problem.results);
            let proves_nothing =
                results.all(|it| matches!(it.verdict, Verdict::Ran | Verdict::Skip));
            (proves_nothing && status != Status::Unproven)
                .then_some("no output was compared with an answer or with another solution's")
        };
        Self::gravest(problems, |problem| problem.status, idle)
    }
}

/// Results that come from several runs may have evidence for one kind of failure twice.
pub fn keep_smallest_evidence<'a>(results: impl Iterator<Item = &'a mut CaseResult>) {
    let mut exhibits: Vec<&mut CaseResult> = results.filter(|it| it.evidence.is_some()).collect();
    exhibits.sort_by_key(|it| it.evidence.as_ref().map(|evidence| evidence.input_bytes));
    let mut shown = HashSet::new();
    for result in exhibits {
        if !shown.insert((result.solution.clone(), result.verdict)) {
            result.evidence = None;
        }
    }
}
