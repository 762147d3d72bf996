//! One case, judged.

use crate::judge::Validity;
use crate::results::CaseResult;

#[derive(Clone)]
pub(super) struct JudgedCase {
    /// One for each solution.
    pub results: Vec<CaseResult>,
    pub answer_is_suspect: bool,
    /// Its `AGREE` rests on solutions that have no vote.
    pub is_unsupported: bool,
    /// Where the input breaks the spec.
    pub spec_violation: Option<String>,
    pub validity: Validity,
}
