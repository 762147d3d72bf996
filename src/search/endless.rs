//! Shrinks an input on which a solution does not end. A count of steps shows that within
//! milliseconds, where the clock needs the whole time limit for each candidate.

use std::time::{Duration, Instant};

use crate::blob::Blob;
use crate::build::Observed;
use crate::error::Cancellable;
use crate::exec::{Observer, Trace};
use crate::judge::Validity;
use crate::problem::Input;
use crate::spec::{self, Candidate, Generator, Tester};
use crate::trial::Programs;

/// A run seems endless after the steps of this much time, and some more for each byte that it reads.
const ENDLESS: (Duration, u64) = (Duration::from_millis(3), 20);
/// A solution may always take up to this long, as a sieve does.
const LONGEST_START: Duration = Duration::from_millis(200);
/// Shrinking is stalled after this long with no better input.
const PATIENCE: Duration = Duration::from_secs(1);

struct StepRuns<'a> {
    programs: &'a Programs<'a>,
    observer: Observer,
    /// Twice the steps that it takes on the smallest input.
    usual_steps: u64,
    last_gain: Instant,
    /// A candidate must be at least this likely to be legal.
    least_chance: f32,
    is_late: &'a (dyn Fn() -> bool + Sync),
}

/// A smaller input that seems endless too. Only a timed run can show that it is.
pub(super) fn shrink_by_steps(
    programs: &Programs,
    solution: usize,
    generator: &Generator,
    (start, least_chance): (&Candidate, f32),
    seed: u64,
    deadline: Instant,
) -> Option<Candidate> {
    let session = programs.session;
    let is_late = || Instant::now() >= deadline || (session.cancelled)();
    let (builder, solution) = (session.builder.until(&is_late), programs.solution(solution));
    let mut runs = StepRuns {
        programs,
        observer: session.observer(&builder, programs.problem, solution, Observed::ForSearch)?,
        usual_steps: 0,
        last_gain: Instant::now(),
        least_chance,
        is_late: &is_late,
    };
    let smallest = generator.generate(seed, 1)?.1;
    let trace = runs.trace(&smallest, runs.observer.steps_in(LONGEST_START));
    let trace = trace.ok()?.filter(|it| !it.was_cut_short);
    runs.usual_steps = trace.map_or(0, |it| it.steps.saturating_mul(2));
    runs.first_failing(std::slice::from_ref(start))?;
    Some(spec::shrink(generator, start.clone(), seed, &mut runs)).filter(|it| it.text != start.text)
}

impl StepRuns<'_> {
    fn trace(&self, text: &str, most_steps: u64) -> Cancellable<Option<Trace>> {
        let runner = &mut **self.programs.session.runner();
        let traces = (self.observer).observe(runner, &[&text.into()], most_steps, self.is_late)?;
        Ok(traces.into_iter().flatten().next())
    }

    fn seems_endless(&self, candidate: &Candidate) -> Cancellable<bool> {
        let (programs, text) = (self.programs, candidate.text.as_str());
        let steps = self.observer.steps_in(ENDLESS.0) + ENDLESS.1 * text.len() as u64;
        let trace = self.trace(text, steps.saturating_add(self.usual_steps))?;
        let input = Input::from(Blob::from(text));
        Ok(trace.is_some_and(|it| it.was_cut_short)
            && matches!(programs.validity(&input, self.is_late)?, Validity::Valid)
            && programs.doubts_of_input(&input, self.is_late)?.chance() >= self.least_chance)
    }
}

impl Tester for StepRuns<'_> {
    fn width(&self) -> usize {
        1
    }

    fn first_failing(&mut self, candidates: &[Candidate]) -> Option<usize> {
        // After an error, the timed runs that follow will meet it too, and report it.
        let found = (candidates.iter()).position(|it| self.seems_endless(it).unwrap_or(false));
        found.inspect(|_| self.last_gain = Instant::now())
    }

    fn should_stop(&self) -> bool {
        (self.is_late)()
    }

    fn is_stalled(&self) -> bool {
        self.last_gain.elapsed() >= PATIENCE
    }
}
