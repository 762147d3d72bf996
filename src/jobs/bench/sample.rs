//! One input to time solutions on, and what one run on it cost.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::blob::Blob;
use crate::error::Result;
use crate::exec::Outcome;
use crate::problem::{Answer, Case};
use crate::spec::{LARGEST_INPUT, Spec, Strictness, Values};
use crate::units::{KB, to_ms};

const MOST_PHRASES: usize = 6;

pub(super) struct Sample<'a> {
    pub input: Blob,
    /// `None` if it was generated.
    pub case: Option<&'a Case>,
    pub answer: Option<Answer>,
    values: OnceCell<Option<Values>>,
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
}

impl<'a> Sample<'a> {
    pub fn of_case(case: &'a Case) -> Result<Rc<Self>> {
        Ok(Rc::new(Self {
            input: case.read_input()?,
            case: Some(case),
            answer: case.read_answer()?,
            values: OnceCell::new(),
        }))
    }

    pub fn generated(values: Values, text: String) -> Rc<Self> {
        Rc::new(Self {
            input: text.into_bytes().into(),
            case: None,
            answer: None,
            values: Some(values).into(),
        })
    }

    /// `None` for a case that breaks the spec, or the bounds that it was narrowed to.
    pub fn values(&self, spec: &Spec) -> Option<&Values> {
        let read = || {
            let is_readable = self.input.len() <= LARGEST_INPUT as u64;
            let bytes = is_readable.then(|| self.input.slice(0, LARGEST_INPUT))?;
            spec.read(&bytes.ok()?, Strictness::AnySpacing).ok()
        };
        self.values.get_or_init(read).as_ref()
    }

    pub fn describe(&self, spec: Option<&Spec>) -> String {
        if let Some(case) = self.case {
            return format!("case {}", case.name);
        }
        let portray = |spec: &Spec| Some(spec.portray(self.values(spec)?));
        let mut phrases = spec.and_then(portray).unwrap_or_default();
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
