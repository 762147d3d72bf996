//! What `run` tells of a package, beside its verdicts.

use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Debug, Serialize, Deserialize)]
pub struct PackageReview {
    pub format: String,
    pub time_limit_from: LimitOrigin,
    /// Among the accepted runs of the solutions that are meant to be right.
    pub slowest_accepted: Option<Run>,
    /// Each comes before those in it. Empty unless all of the package's cases were run.
    pub groups: Vec<GroupResults>,
    /// Over all the groups.
    pub total: Option<GroupResults>,
    /// One for each solution that is meant to fail, and was judged.
    pub catches: Vec<Catch>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LimitOrigin {
    #[default]
    Package,
    /// From the times of the submissions that must not time out.
    Derived,
    Flag,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    pub solution: String,
    pub case: String,
    pub cpu_ms: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GroupResults {
    pub name: String,
    pub cases: usize,
    pub best_points: Option<f64>,
    /// One for each solution that was judged on every case.
    pub results: Vec<GroupResult>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub solution: String,
    pub verdict: Verdict,
    pub points: Option<f64>,
}

/// The cases that one solution fails on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Catch {
    pub solution: String,
    pub cases: Vec<String>,
}
