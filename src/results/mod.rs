//! The plain types that the jobs produce and the reports read. They are also the JSON.

mod checkup;
mod package;

pub use checkup::{CacheUsage, Checkup, Guard, Toolchain};
pub use package::{Catch, GroupResult, GroupResults, LimitOrigin, PackageReview, Run};

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::Limits;
use crate::named_files::NamedFiles;
use crate::units::{KB, to_ms};

/// Where several failures apply to one run, the first in this order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
        (Self::Ce..=Self::Differ).contains(&self)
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
    pub problems: Vec<P>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkup: Option<Checkup>,
}

impl<P> Report<P> {
    pub fn new(problems: Vec<P>, status: Status, error: Option<String>) -> Self {
        let floor = error.as_ref().map_or(Status::Passed, |_| Status::Unproven);
        let status = status.max(floor);
        Self {
            schema: 1,
            ok: status == Status::Passed,
            status,
            error,
            problems,
            checkup: None,
        }
    }
}

pub type RunReport = Report<RunProblem>;
pub type StressReport = Report<StressProblem>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RunProblem {
    pub name: String,
    pub status: Status,
    pub time_limit_ms: f64,
    pub memory_limit_kb: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<PackageReview>,
    pub solutions: Vec<Standing>,
    /// Case by case, and within a case in the order of `solutions`.
    pub results: Vec<CaseResult>,
    /// What a validator said of each case that it refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invalid: Vec<Invalid>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

impl OwnLimits {
    pub fn of(limits: &Limits) -> Self {
        Self {
            time_limit_ms: to_ms(limits.time),
            memory_limit_kb: limits.memory / KB,
            allowance: None,
        }
    }
}

/// How one solution did on a whole problem.
#[derive(Debug, Serialize, Deserialize)]
pub struct Standing {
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

/// The limits that one solution ran under.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnLimits {
    pub time_limit_ms: f64,
    pub memory_limit_kb: u64,
    /// The judge that makes them larger than the problem's, if one does.
    pub allowance: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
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
    /// Kept for one failure of each kind in each solution: the one with the smallest input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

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

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct StressProblem {
    pub name: String,
    pub status: Status,
    pub seed: u64,
    /// Distinct inputs that every solution ran and that were compared.
    pub inputs: u64,
    /// The search alone, without builds.
    pub seconds: f64,
    /// Under an inferred spec: inputs that were taken for illegal, as the solutions crash on them.
    pub dropped: u64,
    /// Generated inputs that a validator refused.
    #[serde(default)]
    pub refused: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inferred: Option<Inference>,
    pub sizes: Sizes,
    pub solutions: Vec<Entrant>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<Entrant>,
    pub failures: Vec<Failure>,
    /// What `gen` wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Written>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub mode: Mode,
    /// Why it is not in a faster mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<NamedFiles>,
    #[serde(flatten)]
    pub limits: OwnLimits,
}

/// How a solution is started for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Fresh,
    Fork,
    Resident,
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One input that broke something, or one program that could not be used.
#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    /// Those that got `verdict`.
    pub solutions: Vec<String>,
    pub input: String,
    pub input_bytes: u64,
    pub outputs: std::collections::BTreeMap<String, String>,
    /// Whether `input` or an output was cut short here. A saved file is always whole.
    pub truncated: bool,
    /// Its place in the seed's stream of inputs, from 1.
    pub input_number: Option<u64>,
    /// It was made by changing one of the problem's cases.
    pub is_mutation: bool,
    /// It is a counterexample from an earlier search.
    pub was_replayed: bool,
    /// The reference, or the majority, and those that match it.
    pub agreeing: Vec<String>,
    pub shrinking: Option<Shrinking>,
    pub saved: Option<String>,
    /// The solutions whose output was saved as the answer. Empty if none was.
    pub answer_from: Vec<String>,
    /// What went wrong with each program that failed.
    pub faults: Vec<Fault>,
    /// Fails until the fault is fixed.
    pub rerun: Option<String>,
}

impl Failure {
    /// The first of `faults` gives the verdict.
    pub fn of(faults: Vec<Fault>) -> Self {
        let verdict = faults.first().map_or(Verdict::Je, |fault| fault.verdict);
        let culprits = faults.iter().filter(|fault| fault.verdict == verdict);
        Self {
            verdict,
            solutions: culprits.map(|fault| fault.program.clone()).collect(),
            input: String::new(),
            input_bytes: 0,
            outputs: Default::default(),
            truncated: false,
            input_number: None,
            is_mutation: false,
            was_replayed: false,
            agreeing: Vec::new(),
            shrinking: None,
            saved: None,
            answer_from: Vec::new(),
            faults,
            rerun: None,
        }
    }
}

/// The least and the most among the inputs that were compared.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sizes {
    pub bytes: Option<[u64; 2]>,
    /// Each name in the spec that counts something.
    pub named: Vec<(String, [u64; 2])>,
}

/// How a failing input was made smaller.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shrinking {
    pub from_bytes: u64,
    /// Before and after, where the input has a grid.
    pub from_filled_cells: Option<usize>,
    pub filled_cells: Option<usize>,
    pub candidates: u64,
    /// The time ran out, or Ctrl-C was pressed.
    pub was_cut_short: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Written {
    pub folder: String,
    pub inputs: u64,
    pub answers: u64,
    /// Inputs on which a solution failed.
    pub failing: u64,
    /// Answer files that were there already, and differ.
    pub conflicts: Vec<String>,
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

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inference {
    pub name: String,
    pub spec: String,
    pub samples: Vec<String>,
    /// What became of each pasted constraint.
    pub matched: Vec<String>,
    pub unmatched: Vec<String>,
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

#[derive(Debug, Serialize, Deserialize)]
pub struct Fault {
    pub program: String,
    pub verdict: Verdict,
    pub message: String,
    pub evidence: Evidence,
}

/// What a job says while it works. Jobs never print.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Building {
        problem: &'a str,
        programs: usize,
    },
    Judging {
        problem: &'a str,
        runs: usize,
    },
    /// One more program is built, or one more run is done.
    Advanced,
    Searching {
        problem: &'a str,
        seed: u64,
    },
    Searched {
        inputs: u64,
    },
    Shrinking {
        bytes: u64,
        candidates: u64,
    },
    Inferred(&'a Inference),
    Validated(&'a Validation),
    Judged(&'a RunProblem),
    Stressed(&'a StressProblem),
}

impl RunProblem {
    /// The column of the solution with this index.
    pub fn results_of(&self, solution: usize) -> impl Iterator<Item = &CaseResult> {
        self.results
            .iter()
            .skip(solution)
            .step_by(self.solutions.len())
    }
}
