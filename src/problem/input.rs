//! One input on its way through a job: its text, its answer if one is known, and where it came from.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Answer, Case, CaseOptions, Problem};
use crate::blob::Blob;
use crate::error::Result;

#[derive(Clone)]
pub struct Input {
    pub text: Blob,
    pub answer: Option<Answer>,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Case(Arc<Case>),
    /// It has this number in a seed's stream, or was shrunk from the input that has.
    Generated {
        number: u64,
        is_mutation: bool,
    },
    /// The search made it from what it had learnt, so no number repeats it.
    Guided,
    /// The command line named this file.
    File(Arc<PathBuf>),
    Unknown,
}

impl Input {
    pub fn new(text: Blob, origin: Origin) -> Self {
        Self {
            text,
            answer: None,
            origin,
        }
    }

    pub fn of_case(case: &Case) -> Result<Self> {
        Ok(Self {
            text: case.read_input()?,
            answer: match case.has_answer() {
                true => case.read_answer()?,
                false => None,
            },
            origin: Origin::Case(Arc::new(case.clone())),
        })
    }

    pub fn case(&self) -> Option<&Case> {
        match &self.origin {
            Origin::Case(case) => Some(case),
            _ => None,
        }
    }

    pub fn answer_text(&self) -> Option<&Blob> {
        self.answer.as_ref().map(|answer| &answer.text)
    }

    pub fn options<'a>(&'a self, problem: &'a Problem) -> &'a CaseOptions {
        problem.options_of(self.case())
    }
}

impl From<Blob> for Input {
    fn from(text: Blob) -> Self {
        Self::new(text, Origin::Unknown)
    }
}
