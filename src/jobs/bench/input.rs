//! One input to time solutions on, and what one run on it cost.

use std::sync::{Arc, OnceLock};

use crate::exec::Outcome;
use crate::problem::{Input, Origin};
use crate::spec::{LARGEST_INPUT, Spec, Strictness, Values};
use crate::units::{KB, to_ms};

const MOST_PHRASES: usize = 6;

pub(super) struct BenchInput {
    pub input: Input,
    values: OnceLock<Option<Values>>,
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
}

/// An input that the spec made.
pub(super) fn generated(number: u64, (_, text): (Values, String)) -> Input {
    let origin = Origin::Generated {
        number,
        is_mutation: false,
    };
    Input::new(text.into_bytes().into(), origin)
}

impl BenchInput {
    pub fn new(input: Input) -> Arc<Self> {
        Arc::new(Self {
            input,
            values: OnceLock::new(),
        })
    }

    pub fn bytes(&self) -> u64 {
        self.input.text.len()
    }

    /// `None` for an input that breaks the spec, or the bounds that it was narrowed to.
    pub fn values(&self, spec: &Spec) -> Option<&Values> {
        let read = || {
            let bytes = (self.bytes() <= LARGEST_INPUT as u64)
                .then(|| self.input.text.slice(0, LARGEST_INPUT))?;
            spec.read(&bytes.ok()?, Strictness::AnySpacing).ok()
        };
        self.values.get_or_init(read).as_ref()
    }

    pub fn describe(&self, spec: Option<&Spec>) -> String {
        if let Some(case) = self.input.case() {
            return format!("case {}", case.name);
        }
        let summarize = |spec: &Spec| Some(spec.summarize(self.values(spec)?));
        let mut phrases = spec.and_then(summarize).unwrap_or_default();
        phrases.truncate(MOST_PHRASES);
        match phrases.is_empty() {
            true => "a generated input".to_owned(),
            false => phrases.join("; "),
        }
    }
}

impl Reading {
    pub fn of(outcome: &Outcome) -> Self {
        Self {
            cpu_ms: to_ms(outcome.cpu),
            wall_ms: to_ms(outcome.wall),
            memory_kb: outcome.peak_memory / KB,
        }
    }

    /// Noise only ever adds time, so of two runs on one input the quicker is the truer.
    pub fn or_quicker(self, other: Self) -> Self {
        if other.cpu_ms < self.cpu_ms {
            other
        } else {
            self
        }
    }
}
