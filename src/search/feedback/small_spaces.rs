//! Tries every small input, one space after another, and knows the largest space that has passed.

use crate::results::Exhausted;
use crate::spec::{Enumerated, Enumeration, Spec, Values};

/// Choices that lead nowhere are cheap, but a batch must end.
const TRIES_FOR_AN_INPUT: usize = 20;

#[derive(Default)]
pub(super) struct SmallSpaces {
    enumeration: Enumeration,
    /// Of the present space, so far.
    passed: u64,
    is_finished: bool,
}

impl SmallSpaces {
    /// The next inputs, or `None` if the space is too large.
    pub fn next(&mut self, spec: &Spec, count: usize) -> Option<Vec<(Values, String)>> {
        let mut inputs = Vec::new();
        for _ in 0..count * TRIES_FOR_AN_INPUT {
            match self.enumeration.next(spec) {
                Enumerated::Input(values, text) => inputs.push((values, text)),
                Enumerated::Invalid => {}
                Enumerated::Finished => self.is_finished = true,
                Enumerated::Endless => return None,
            }
            if self.is_finished || inputs.len() == count {
                break;
            }
        }
        Some(inputs)
    }

    /// All of the last inputs passed or were refused. Gives what is left to do.
    pub fn go_on(mut self, passed: u64, largest: &mut Option<Exhausted>) -> Option<Self> {
        self.passed += passed;
        if !self.is_finished {
            return Some(self);
        }
        if self.passed > 0 {
            *largest = Some(Exhausted {
                limits: self.enumeration.limits().to_vec(),
                inputs: self.passed,
            });
        }
        Some(Self {
            enumeration: self.enumeration.larger()?,
            ..Self::default()
        })
    }
}
