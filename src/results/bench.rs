//! What `bench` finds. Times are CPU time, unless their names say otherwise.

use serde::{Deserialize, Serialize};

use super::{Fault, Inference, OwnLimits, Status, Verdict};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BenchProblem {
    pub name: String,
    pub status: Status,
    pub time_limit_ms: f64,
    pub memory_limit_kb: u64,
    /// What one round runs each solution on.
    pub workload: Workload,
    /// The rounds that were timed, without the warm-up.
    pub rounds: u32,
    /// One for each solution: the fastest first, and last those that have no time.
    pub timings: Vec<Timing>,
    /// The solutions whose toolchain is missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// Only with a spec whose inputs differ in size.
    pub scaling: Option<Scaling>,
    /// Only with a spec.
    pub search: Option<SlowSearch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inferred: Option<Inference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statement: Option<super::StatementUse>,
    /// At most one for each program. Timeouts that are excused are not among them.
    pub failures: Vec<BenchFailure>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Workload {
    pub cases: Vec<String>,
    /// Describes the input that was added because the cases are small, or absent.
    pub generated: Option<String>,
}

impl Workload {
    pub fn inputs(&self) -> usize {
        self.cases.len() + usize::from(self.generated.is_some())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Timing {
    pub solution: String,
    /// Its gravest on any input. `RAN` if none of its outputs could be checked.
    pub verdict: Verdict,
    /// The verdict is a failure that it is free to have, as a brute force's timeout is.
    pub is_excused: bool,
    /// Of one round. Absent if it did not finish the workload.
    pub cpu: Option<Summary>,
    pub wall: Option<Summary>,
    /// The peak over the workload.
    pub memory_kb: Option<u64>,
    pub startup: Option<Startup>,
    /// The median less one start-up for each input. Absent if that is lost in the noise.
    pub work_ms: Option<f64>,
    /// Its median over that of the fastest solution that has not failed.
    pub ratio: Option<f64>,
    pub rank: Rank,
    pub slowest: Option<Slowest>,
    #[serde(flatten)]
    pub limits: OwnLimits,
}

/// Repeated measurements of one thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub median_ms: f64,
    /// Half the distance between the quartiles.
    pub spread_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
    /// In the order in which they were taken.
    pub samples_ms: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    /// It has the lowest median. Others may be `Tied` with it.
    Fastest,
    /// Its difference from the fastest is within the noise.
    Tied,
    Slower,
    /// It failed, is meant to fail, has no time, or has no rival.
    Unranked,
}

/// The cost of one run that has next to nothing to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Startup {
    pub cpu_ms: f64,
    pub measured_on: StartupProbe,
    /// It makes up most of the solution's median.
    pub swamps_work: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StartupProbe {
    /// A program in the same language that does nothing.
    EmptyProgram,
    /// The solution itself, on the smallest input at hand.
    SmallestInput,
}

/// The input on which a solution took longest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slowest {
    pub cpu_ms: f64,
    /// Of the solution's own time limit, which is 1.
    pub share_of_limit: f64,
    pub memory_kb: u64,
    /// It may have been stopped, so its true time may be longer.
    pub timed_out: bool,
    /// It passed, but a slower judge might not let it.
    pub is_close: bool,
    /// A description: "case big", or "n = 200,000; a: ascending".
    pub input: String,
    pub input_bytes: u64,
}

/// Time against size, on random inputs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scaling {
    /// What the size is: a name from the spec, "filled cells" or "bytes".
    pub axis: String,
    pub curves: Vec<Curve>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Curve {
    pub solution: String,
    /// By rising size. They end where the solution fails, or is sure to time out.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Point {
    pub size: u64,
    pub cpu_ms: f64,
    pub timed_out: bool,
}

/// The search for each solution's slowest legal input.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SlowSearch {
    pub seed: u64,
    /// Distinct legal inputs that some solution ran.
    pub inputs: u64,
    /// Generated inputs that were left out as illegal.
    pub refused: u64,
    pub seconds: f64,
}

/// A program that could not be built, or its first failure on an input.
#[derive(Debug, Serialize, Deserialize)]
pub struct BenchFailure {
    #[serde(flatten)]
    pub fault: Fault,
    /// A description, as in `Slowest`.
    pub input: Option<String>,
    /// Set if the input is one of the problem's cases.
    pub case: Option<String>,
    pub saved: Option<String>,
    /// Fails until the fault is fixed.
    pub rerun: Option<String>,
}

impl BenchFailure {
    /// Of a program that could not be built.
    pub fn without_input(fault: Fault) -> Self {
        Self {
            fault,
            input: None,
            case: None,
            saved: None,
            rerun: None,
        }
    }
}
