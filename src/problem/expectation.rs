//! What a solution is meant to get: sets of permitted and required verdicts, and perhaps points.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::results::Verdict;

/// When a case has no answer, a wrong output gets `DIFFER`.
pub const WRONG: &[Verdict] = &[Verdict::Wa, Verdict::Differ];
pub const NOT_WRONG: &[Verdict] = &[Verdict::Tle, Verdict::Re, Verdict::Mle, Verdict::Ole];
pub const ANY_FAILURE: &[Verdict] = &[
    Verdict::Wa,
    Verdict::Differ,
    Verdict::Tle,
    Verdict::Re,
    Verdict::Mle,
    Verdict::Ole,
];

/// The default is that of a solution that is meant to be right.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// All must hold.
    pub demands: Vec<Demand>,
    pub points: Vec<Points>,
}

#[derive(Clone, Debug)]
pub struct Demand {
    /// `None` means every case.
    pub scope: Option<Scope>,
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these, unless there are none.
    pub required: Vec<Verdict>,
    /// A derived time limit leaves room for these runs.
    pub needs_time: bool,
    /// The time limit should be well under the slowest of these runs.
    pub caps_time: bool,
}

#[derive(Clone, Debug)]
pub struct Scope {
    /// As the package spells it.
    pub label: String,
    pub cases: Arc<BTreeSet<String>>,
}

#[derive(Clone, Debug)]
pub enum Points {
    /// The solution is accepted, with less than the best score.
    Partial,
    /// A group's points, or with no group the total.
    Within(Option<String>, RangeInclusive<f64>),
}

impl Expectation {
    pub fn of(demand: Demand) -> Self {
        Self {
            demands: vec![demand],
            points: Vec::new(),
        }
    }

    pub fn is_meant_right(&self) -> bool {
        let forbids_failure = |demand: &Demand| {
            demand.scope.is_none() && demand.permitted.iter().all(|verdict| verdict.is_pass())
        };
        self.demands.is_empty() || self.demands.iter().any(forbids_failure)
    }

    /// Some case must give it one of these. Demands on the whole problem come before those on groups.
    pub fn required_failures(&self) -> Vec<Verdict> {
        let demands =
            (self.demands.iter()).filter(|it| it.required.iter().any(|it| it.is_failure()));
        let first = demands.min_by_key(|it| (it.scope.is_some(), it.required.len()));
        let required = first.iter().flat_map(|it| it.required.iter().copied());
        required.filter(|it| it.is_failure()).collect()
    }

    /// The failing verdict that best describes this expectation.
    pub fn typical_failure(&self) -> Option<Verdict> {
        let required = self.demands.iter().flat_map(|demand| &demand.required);
        let permitted = self.demands.iter().flat_map(|demand| &demand.permitted);
        let mut verdicts = required.chain(permitted).copied();
        (verdicts.find(|verdict| verdict.is_failure())).filter(|_| !self.is_meant_right())
    }
}

impl Demand {
    /// A pass is permitted beside the `tolerated` failures.
    pub fn new(tolerated: &[Verdict], required: &[Verdict]) -> Self {
        Self {
            scope: None,
            permitted: [&[Verdict::Ac, Verdict::Agree], tolerated].concat(),
            required: required.to_vec(),
            needs_time: false,
            caps_time: false,
        }
    }

    pub fn covers(&self, case: &str) -> bool {
        (self.scope.as_ref()).is_none_or(|scope| scope.cases.contains(case))
    }
}
