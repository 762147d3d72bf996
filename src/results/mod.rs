//! The plain types that the jobs produce and the reports read. They are also the JSON.

mod alone;
mod assistant;
mod bench;
mod checkup;
mod details;
mod event;
mod evidence;
mod harden;
mod intake;
mod listing;
pub mod named_files;
mod package;
mod run;
mod shard;
mod statement;
mod stress;
mod tried;

pub use alone::{Alone, Check, Coverage, Example};
pub use assistant::{Assistance, ModelFile, Role};
pub use bench::{
    BenchFailure, BenchProblem, Curve, Point, Rank, Scaling, SlowSearch, Slowest, Startup,
    StartupProbe, Summary, Timing, Workload,
};
pub use checkup::{CacheUsage, Checkup, Guard, Toolchain};
pub use details::{CaseTexts, Clip, Details};
pub use event::{Event, Round};
pub use evidence::{
    Difference, Evidence, Excerpt, Explained, Explanation, Fault, Finder, Place, Speaker, Utterance,
};
pub use harden::{
    Caught, EditedLine, HardenProblem, NewCase, UnreachedBound, UnreachedLine, UnreachedLines,
    WrongSolution,
};
pub use intake::{Addition, Arrival, Founding, Heard};
pub use listing::{ListedCase, ListedText, Listing};
pub use package::{Catch, GroupResult, GroupResults, LimitOrigin, PackageReview, Run};
pub use run::{CaseResult, Lack, Overview, RunProblem, SolutionSummary, keep_smallest_evidence};
pub use shard::{Requirement, Shard, ShardMark, Share};
pub use statement::{StatedSample, StatementUse};
pub use stress::{
    Exhausted, FailedTest, Failure, Legality, Mode, ProgramMode, Shrinking, Sizes, StressProblem,
    Unrepeated, Written,
};
pub use tried::{Screen, Stream, Tried};

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::Limits;
use crate::units::{KB, to_ms};

/// The version of the JSON. Fields are added without changing it.
pub const SCHEMA: u32 = 1;

/// The most serious come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Je,
    Ce,
    Ole,
    Mle,
    Tle,
    Re,
    Wa,
    Differ,
    Skip,
    Ran,
    Ac,
    Agree,
}

impl Verdict {
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Ac | Self::Agree)
    }

    /// Whether the solution is to blame.
    pub fn is_failure(self) -> bool {
        self == Self::Ce || self.is_over_limit() || self == Self::Re || self.is_wrong_output()
    }

    /// A failure of the solution, or of a program that judges it.
    pub fn is_fault(self) -> bool {
        self.is_failure() || self == Self::Je
    }

    pub fn is_over_limit(self) -> bool {
        matches!(self, Self::Ole | Self::Mle | Self::Tle)
    }

    pub fn is_wrong_output(self) -> bool {
        matches!(self, Self::Wa | Self::Differ)
    }

    /// Whether the run ended well, so that its output was all there was to judge.
    pub fn has_output(self) -> bool {
        self.is_wrong_output() || self.is_pass() || self == Self::Ran
    }

    /// A key that sorts the most serious first, in the order of the variants.
    pub fn rank(self) -> u8 {
        self as u8
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}

/// How a command ended. Where several apply, the last in this order stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Passed,
    Failed,
    Unproven,
    Interrupted,
}

impl Status {
    pub fn of(has_failure: bool, is_unproven: bool) -> Self {
        match (has_failure, is_unproven) {
            (_, true) => Self::Unproven,
            (true, _) => Self::Failed,
            _ => Self::Passed,
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Unproven => 2,
            Self::Interrupted => 130,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report<P> {
    pub schema: u32,
    pub ok: bool,
    pub status: Status,
    /// Why the whole command proves nothing, if it does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardMark>,
    pub problems: Vec<P>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkup: Option<Checkup>,
}

impl<P> Report<P> {
    pub fn new(problems: Vec<P>, status: Status, error: Option<String>) -> Self {
        let floor = error.as_ref().map_or(Status::Passed, |_| Status::Unproven);
        let status = status.max(floor);
        Self {
            schema: SCHEMA,
            ok: status == Status::Passed,
            status,
            error,
            problems,
            shard: None,
            checkup: None,
        }
    }

    /// With the gravest status of any problem. `idle` says why nothing is proven, if it is not.
    pub fn gravest(
        problems: Vec<P>,
        status_of: fn(&P) -> Status,
        idle: impl FnOnce(&[P], Status) -> Option<&'static str>,
    ) -> Self {
        let status = problems.iter().map(status_of).max().unwrap_or_default();
        let error = idle(&problems, status).map(str::to_owned);
        Self::new(problems, status, error)
    }
}

/// Gives each problem's report a way to say that something was left unproven.
macro_rules! may_be_unproven {
    ($($problem:ty),+) => {$(
        impl $problem {
            pub fn unproven(&mut self, is_error: bool) -> &mut Vec<String> {
                match is_error {
                    true => &mut self.errors,
                    false => &mut self.warnings,
                }
            }
        }
    )+};
}
may_be_unproven!(
    RunProblem,
    StressProblem,
    BenchProblem,
    HardenProblem,
    Validation
);

pub type BenchReport = Report<BenchProblem>;
pub type RunReport = Report<RunProblem>;
pub type StressReport = Report<StressProblem>;

impl OwnLimits {
    pub fn of(limits: &Limits) -> Self {
        Self {
            time_limit_ms: to_ms(limits.time),
            memory_limit_kb: limits.memory / KB,
            allowance: None,
        }
    }
}

/// The limits that one solution ran under.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnLimits {
    pub time_limit_ms: f64,
    pub memory_limit_kb: u64,
    /// The judge that makes them larger than the problem's, if one does.
    pub allowance: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Validation {
    pub name: String,
    pub status: Status,
    pub checked: usize,
    pub invalid: Vec<Invalid>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inference {
    pub name: String,
    pub spec: String,
    pub samples: Vec<String>,
    /// The solutions whose source was read as evidence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
    /// What became of each pasted constraint.
    pub matched: Vec<String>,
    pub unmatched: Vec<String>,
    /// The sentences that look like promises, and were not understood.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread_promises: Vec<String>,
    /// The same, for those that look like bounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread_bounds: Vec<String>,
    /// The validators that it was corrected by.
    #[serde(default)]
    pub validators: Vec<String>,
    /// Under `infer`. The reports of the other commands have it themselves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statement: Option<StatementUse>,
    /// Names the line that nothing explains. `spec` is then only a start.
    pub unexplained: Option<String>,
    pub saved: Option<String>,
    pub warnings: Vec<String>,
}

/// Where an input breaks its spec. A validator gives no place, so its line is 0.
#[derive(Debug, Serialize, Deserialize)]
pub struct Invalid {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The line's text before, at and after the place.
    pub excerpt: [String; 3],
}

impl Invalid {
    pub fn whole(file: String, message: String) -> Self {
        Self {
            file,
            line: 0,
            column: 0,
            message,
            excerpt: Default::default(),
        }
    }

    pub fn place(&self) -> String {
        match self.line {
            0 => self.file.clone(),
            line => format!("{}:{line}:{}", self.file, self.column),
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.place(), self.message)
    }
}
