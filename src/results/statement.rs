//! What a problem took from its statement. What a flag or a setting overrides is left out.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StatementUse {
    pub file: String,
    /// All that it shows, whether they are used or not.
    pub samples: Vec<StatedSample>,
    pub are_samples_cases: bool,
    /// The problem's own spec or generator makes the inputs, whatever the statement says of them.
    pub is_outranked: bool,
    pub time_limit_ms: Option<f64>,
    pub memory_limit_kb: Option<u64>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    /// The sentence that allows any of several answers, if no checker can tell which are right.
    pub any_answer: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StatedSample {
    pub input: String,
    pub output: Option<String>,
}

impl StatementUse {
    /// Whether `run` would judge otherwise without the statement.
    pub fn affects_verdicts(&self) -> bool {
        self.are_samples_cases
            || self.ignore_case
            || self.time_limit_ms.is_some()
            || self.memory_limit_kb.is_some()
            || self.tolerance.is_some()
    }
}
