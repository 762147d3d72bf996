//! The inputs that the solutions are compared on, chosen during the warm-up.

use std::sync::Arc;

use super::budget::{Budget, Stage};
use super::input::BenchInput;
use super::scaling::Step;
use super::timer::Timer;
use crate::error::Result;
use crate::problem::{Case, Input};
use crate::results::{self, BenchProblem};
use crate::text::{count, grouped};

/// A generated input joins the cases if it is this many times as large as any of them.
const MUCH_LARGER: u64 = 4;

pub(super) struct Workload {
    pub inputs: Vec<Arc<BenchInput>>,
    /// The solutions that finished every one.
    pub finishers: Vec<usize>,
    generated: Option<String>,
}

impl Workload {
    /// Runs and judges the cases once, and discards the times. If they do not all fit in the
    /// time, the smallest get half of it and the largest the rest.
    pub fn warm_up(timer: &mut Timer, budget: &Budget, report: &mut BenchProblem) -> Result<Self> {
        let mut cases: Vec<&Case> = timer.problem.cases.iter().collect();
        cases.sort_by_cached_key(|case| case.input.size());
        let (mut waiting, mut inputs) = (cases.iter(), Vec::new());
        let allowance = budget.for_stage(Stage::WarmUp);
        // A count alone is met however long it takes.
        let is_unlimited = timer.options.runs.is_some() && !allowance.is_given;
        timer.announce("warming up", cases.len());
        let mut has_largest = false;
        while !timer.is_cancelled() && !timer.running().is_empty() {
            let next = if is_unlimited || !allowance.halved().is_spent() {
                waiting.next()
            } else if !std::mem::replace(&mut has_largest, true) || !allowance.is_spent() {
                waiting.next_back()
            } else {
                None
            };
            let Some(case) = next else { break };
            let input = BenchInput::new(Input::of_case(case)?);
            timer.time_all(&input, &timer.running())?;
            inputs.push(input);
            timer.advance();
        }
        let finishers = timer.running();
        if inputs.len() < cases.len() && !finishers.is_empty() && !timer.is_cancelled() {
            report.unproven(timer.session.settings.strict).push(format!(
                "only {} of {} fit in the time, and the rest were neither timed nor judged; raise --time, or pass --runs",
                grouped(inputs.len() as u64),
                count(cases.len(), "case")
            ));
        }
        Ok(Self {
            inputs,
            finishers,
            generated: None,
        })
    }

    /// Samples alone would compare start-ups, so this adds the largest step that every solution that
    /// still runs has finished. The step was its warm-up.
    pub fn enlarge(&mut self, timer: &Timer, steps: Vec<Step>) {
        let (running, cases) = (timer.running(), &timer.problem.cases);
        let suits_all = |step: &Step| running.iter().all(|who| step.finishers.contains(who));
        let largest_case = cases.iter().map(|case| case.input.size()).max();
        let is_wanted = |step: &Step| match largest_case {
            Some(bytes) => {
                !running.is_empty() && step.input.bytes() > bytes.saturating_mul(MUCH_LARGER)
            }
            None => true,
        };
        if let Some(step) = steps.into_iter().rfind(suits_all).filter(is_wanted) {
            self.finishers.retain(|who| step.finishers.contains(who));
            self.generated = Some(step.input.describe(timer.spec()));
            self.inputs.push(step.input);
        }
    }

    pub fn describe(&self) -> results::Workload {
        let cases = self.inputs.iter().filter_map(|it| it.input.case());
        let mut cases: Vec<String> = cases.map(|case| case.name.clone()).collect();
        alphanumeric_sort::sort_str_slice(&mut cases);
        results::Workload {
            cases,
            generated: self.generated.clone(),
        }
    }
}
