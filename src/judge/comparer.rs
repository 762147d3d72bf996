//! Holds one output against another, on one case: by the checker, or else by the problem's rule.

use super::compare::{Comparison, compare};
use super::jury::Jury;
use super::protocol::{Finding, Matter};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::Runner;

pub struct Comparer<'a, 'j> {
    pub jury: &'a Jury<'j>,
    pub runner: &'a mut Runner,
    pub matter: Matter<'a>,
    /// Outputs that are the same bytes pass without a call to the checker.
    pub trusts_equal_outputs: bool,
}

impl Comparer<'_, '_> {
    pub(super) fn compare(&mut self, expected: &Blob, actual: &Blob) -> Result<Finding> {
        let accepted = |message: &str| Finding::Accepted {
            message: message.to_owned(),
            score: None,
        };
        if self.jury.has_checker() {
            return match self.trusts_equal_outputs
                && expected.same_bytes(actual).map_err(Error::machine)?
            {
                true => Ok(accepted("")),
                false => self.jury.check(self.runner, self.matter, expected, actual),
            };
        }
        let rule = self
            .matter
            .options
            .rule
            .as_ref()
            .unwrap_or(&self.jury.problem.rule);
        Ok(
            match compare(rule, expected, actual).map_err(Error::machine)? {
                Comparison::Same { note } => accepted(note.unwrap_or_default()),
                Comparison::Different(mismatch) => Finding::Rejected {
                    message: mismatch.message,
                    positions: mismatch.positions,
                },
                Comparison::BadAnswer(message) => Finding::BadAnswer(message),
            },
        )
    }
}
