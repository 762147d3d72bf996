//! Lets the climb to a slow input keep gains that are too small for the clock to show.

use std::sync::Arc;
use std::time::Duration;

use super::budget::Allowance;
use super::input::{BenchInput, Reading};
use super::timer::Timer;
use crate::build::Observed;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::Observer;

/// An observed run is several times slower, so only quicker runs than this are counted.
const LONGEST_COUNTED_MS: f64 = 100.0;
const LONGEST_RUN: Duration = Duration::from_secs(1);

/// One solution's climb.
pub(super) struct StepClimb {
    observer: Observer,
    best: Option<Best>,
}

struct Best {
    input: Arc<BenchInput>,
    steps: u64,
    /// The slowest input by the clock, from which this one descends.
    start: Arc<BenchInput>,
}

impl StepClimb {
    /// One for each of the timer's solutions that can be observed. The builds get half of the time.
    pub fn build_all(timer: &Timer, allowance: Allowance) -> Vec<Option<Self>> {
        let session = timer.session;
        let is_late = || allowance.halved().is_spent() || (session.cancelled)();
        let (builder, running) = (session.builder.until(&is_late), timer.running());
        let build = |who: usize| {
            let slowest = timer.solutions[who].slowest.as_ref()?;
            if !running.contains(&who) || slowest.reading.cpu_ms > LONGEST_COUNTED_MS || is_late() {
                return None;
            }
            let solution = timer.programs.solution(timer.indices(&[who])[0]);
            Some(Self {
                observer: session.observer(
                    &builder,
                    timer.problem,
                    solution,
                    Observed::ForSearch,
                )?,
                best: None,
            })
        };
        (0..timer.solutions.len()).map(build).collect()
    }

    /// The input to change next: `slowest`, or a descendant of it that takes more steps.
    pub fn parent<'a>(&'a self, slowest: &'a Arc<BenchInput>) -> &'a Arc<BenchInput> {
        let best = self
            .best
            .as_ref()
            .filter(|it| Arc::ptr_eq(&it.start, slowest));
        best.map_or(slowest, |it| &it.input)
    }

    /// Keeps a changed input if it takes more steps than its parent.
    pub fn offer(
        &mut self,
        timer: &Timer,
        who: usize,
        (input, reading): (&Arc<BenchInput>, Reading),
        cancelled: IsCancelled,
    ) -> Cancellable<()> {
        let slowest = timer.solutions[who].slowest.as_ref();
        let Some(slowest) = slowest.filter(|_| reading.cpu_ms <= LONGEST_COUNTED_MS) else {
            return Ok(());
        };
        self.best
            .take_if(|it| !Arc::ptr_eq(&it.start, &slowest.input));
        let uncounted = self.best.is_none().then_some(&slowest.input);
        for input in uncounted.into_iter().chain([input]) {
            let (runner, most) = (
                &mut **timer.session.runner(),
                self.observer.steps_in(LONGEST_RUN),
            );
            let traces = (self.observer).observe(runner, &[&input.input.text], most, cancelled)?;
            let steps = traces.iter().flatten().map(|it| it.steps).sum();
            if self.best.as_ref().is_none_or(|it| steps > it.steps) {
                self.best = Some(Best {
                    input: Arc::clone(input),
                    steps,
                    start: Arc::clone(&slowest.input),
                });
            }
        }
        Ok(())
    }
}
