//! Compares two outputs on one input: by the checker, or else by the problem's rule.

use super::compare::{Comparison, compare};
use super::jury::Jury;
use super::protocol::Finding;
use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled};
use crate::exec::Runner;
use crate::problem::Input;

pub struct Comparer<'a> {
    pub jury: &'a Jury<'a>,
    pub runner: &'a mut dyn Runner,
    pub input: &'a Input,
    /// Outputs that are the same bytes pass without a call to the checker.
    pub trusts_equal_outputs: bool,
    pub cancelled: IsCancelled<'a>,
}

impl Comparer<'_> {
    pub(super) fn compare(&mut self, expected: &Blob, actual: &Blob) -> Cancellable<Finding> {
        let accepted = |message: &str| Finding::Accepted {
            message: message.to_owned(),
            score: None,
        };
        let problem = self.jury.problem;
        if problem.jury.has_checker() {
            if self.trusts_equal_outputs && expected.same_bytes(actual).map_err(Error::machine)? {
                return Ok(accepted(""));
            }
            return (self.jury).check(self.runner, self.input, [expected, actual], self.cancelled);
        }
        let rule = self.input.options(problem).rule.as_ref();
        let comparison = compare(rule.unwrap_or(&problem.rule), expected, actual);
        Ok(match comparison.map_err(Error::machine)? {
            Comparison::Same { note } => accepted(note.unwrap_or_default()),
            Comparison::Different(mismatch) => Finding::Rejected {
                message: mismatch.message,
                positions: mismatch.positions,
                score: None,
            },
            Comparison::BadAnswer(message) => Finding::BadAnswer(message),
        })
    }
}
