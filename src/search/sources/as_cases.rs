//! Gives each input as a later run will read it from its file, or the answer would be to other bytes.

use std::sync::OnceLock;

use super::{Made, Source};
use crate::error::{IsCancelled, Result, UnlessCancelled};
use crate::problem::{Case, Content};
use crate::search::Numbered;
use crate::spec::Plan;
use crate::trial::Programs;

pub struct AsCases<'a> {
    pub source: &'a dyn Source,
    pub programs: &'a Programs<'a>,
    /// An input is left out if a trusted solution shows that it is probably illegal.
    pub omits_illegal: bool,
    /// What it did on the first of those.
    pub omitted: OnceLock<String>,
}

impl Source for AsCases<'_> {
    fn make(&self, numbers: &[u64], stop: IsCancelled) -> Result<Made> {
        let mut made = self.source.make(numbers, stop)?;
        for Numbered { input, .. } in &mut made.inputs {
            let (label, bytes) = ("a generated input".into(), input.text.clone());
            let mut case = Case::new("", Content::Held { label, bytes }, None);
            case.is_exact = self.programs.problem.rule.is_exact();
            input.text = case.read_input()?;
        }
        let mut kept = Vec::new();
        for numbered in made.inputs {
            let fault = (self.omits_illegal)
                .then(|| self.programs.silent_fault(&numbered.input.text, stop));
            match fault.transpose().unless_cancelled()?.map(Option::flatten) {
                Some(Some(fault)) => _ = self.omitted.set(fault),
                Some(None) => kept.push(numbered),
                None => break,
            }
        }
        made.inputs = kept;
        Ok(made)
    }

    fn plan(&self, number: u64) -> Option<Plan> {
        self.source.plan(number)
    }
}
