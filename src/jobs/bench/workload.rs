//! The inputs that the solutions are compared on, chosen during the warm-up.

use std::rc::Rc;

use super::arena::Arena;
use super::budget::{Budget, Stage};
use super::sample::Sample;
use super::scaling::Step;
use crate::error::Result;
use crate::problem::Case;
use crate::results::{self, BenchProblem};
use crate::text::{count, grouped};

/// A generated input joins the cases if it is this many times as large as any of them.
const MUCH_LARGER: u64 = 4;

pub(super) struct Workload<'a> {
    pub samples: Vec<Rc<Sample<'a>>>,
    /// The contestants that finished every one.
    pub finishers: Vec<usize>,
    generated: Option<String>,
}

impl<'a> Workload<'a> {
    /// Runs and judges the cases once, and discards the times. If they do not all fit in the
    /// time, the smallest get half of it and the largest the rest.
    pub fn warm_up(
        arena: &mut Arena<'a>,
        budget: &Budget,
        report: &mut BenchProblem,
    ) -> Result<Self> {
        let mut cases: Vec<&Case> = arena.problem.cases.iter().collect();
        cases.sort_by_cached_key(|case| case.input.size());
        let (mut waiting, mut samples) = (cases.iter(), Vec::new());
        let allowance = budget.for_stage(Stage::WarmUp);
        // A count alone is met however long it takes.
        let is_unlimited = arena.options.runs.is_some() && !allowance.is_given;
        arena.announce("warming up", cases.len());
        let mut has_largest = false;
        while !arena.is_cancelled() && !arena.standing().is_empty() {
            let next = if is_unlimited || !allowance.halved().is_spent() {
                waiting.next()
            } else if !std::mem::replace(&mut has_largest, true) || !allowance.is_spent() {
                waiting.next_back()
            } else {
                None
            };
            let Some(case) = next else { break };
            let sample = Sample::of_case(case)?;
            arena.heat(&sample, &arena.standing())?;
            samples.push(sample);
            arena.advance();
        }
        let finishers = arena.standing();
        if samples.len() < cases.len() && !finishers.is_empty() && !arena.is_cancelled() {
            report.unproven(arena.session.strict).push(format!(
                "only {} of {} fit in the time, and the rest were neither timed nor judged; raise --time, or pass --runs",
                grouped(samples.len() as u64),
                count(cases.len(), "case")
            ));
        }
        Ok(Self {
            samples,
            finishers,
            generated: None,
        })
    }

    /// Samples alone would compare start-ups, so this adds the largest step that all who still
    /// stand have finished. The step was its warm-up.
    pub fn enlarge(&mut self, arena: &Arena, steps: Vec<Step<'a>>) {
        let (standing, cases) = (arena.standing(), &arena.problem.cases);
        let suits_all = |step: &Step| standing.iter().all(|who| step.finishers.contains(who));
        let largest_case = cases.iter().map(|case| case.input.size()).max();
        let is_wanted = |step: &Step| match largest_case {
            Some(bytes) => {
                !standing.is_empty() && step.sample.input.len() > bytes.saturating_mul(MUCH_LARGER)
            }
            None => true,
        };
        if let Some(step) = steps.into_iter().rfind(suits_all).filter(is_wanted) {
            self.finishers.retain(|who| step.finishers.contains(who));
            self.generated = Some(step.sample.describe(arena.spec()));
            self.samples.push(step.sample);
        }
    }

    pub fn describe(&self) -> results::Workload {
        let cases = self.samples.iter().filter_map(|sample| sample.case);
        let mut cases: Vec<String> = cases.map(|case| case.name.clone()).collect();
        alphanumeric_sort::sort_str_slice(&mut cases);
        results::Workload {
            cases,
            generated: self.generated.clone(),
        }
    }
}
