//! What `stress` learns of a solution that has no other to be compared with.

use serde::{Deserialize, Serialize};

use super::{Failure, Legality, Place};

/// A way to find a fault without knowing the right answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// A checked build stops at a fault.
    CheckedBuild,
    /// A build that is not optimised, and whose variables start as junk, prints something else.
    OtherBuild,
    /// The same program prints something else on the same input.
    OtherRun,
    /// A test gets another answer when it is the only one in its input.
    TestsApart,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Alone {
    pub solution: String,
    /// Those that were made.
    pub checks: Vec<Check>,
    /// The most that one run of the ordinary build took.
    pub most_cpu_ms: f64,
    pub most_memory_kb: u64,
    /// What a check found, if it may be no fault. It is not a failure, and is not saved.
    pub suspicion: Option<Failure>,
    /// To be checked by hand. There are none after a failure.
    pub examples: Vec<Example>,
    /// Absent if the lines cannot be followed in this language, or on this machine.
    pub coverage: Option<Coverage>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    pub input: String,
    pub output: String,
    pub legality: Legality,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Coverage {
    /// How many inputs were followed through the code.
    pub inputs: u64,
    /// The lines that none of them reached.
    pub unreached: Vec<Place>,
    /// The lines that some input reached, and no example does.
    pub not_in_examples: Vec<u32>,
}
