//! Shrinks an input on which a solution does not end. A count of steps shows that within
//! milliseconds, where the clock needs the whole time limit for each candidate.

use std::time::{Duration, Instant};

use crate::build::Observed;
use crate::error::Cancellable;
use crate::exec::Observer;
use crate::judge::Validity;
use crate::problem::Input;
use crate::spec::{self, Candidate, Generator, Tester};
use crate::trial::Programs;

/// A run seems endless after the steps of this much time, and some more for each byte that it reads.
const ENDLESS: (Duration, u64) = (Duration::from_millis(20), 20);

struct StepRuns<'a> {
    programs: &'a Programs<'a>,
    observer: Observer,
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
        least_chance,
        is_late: &is_late,
    };
    runs.first_failing(std::slice::from_ref(start))?;
    Some(spec::shrink(generator, start.clone(), seed, &mut runs)).filter(|it| it.text != start.text)
}

impl StepRuns<'_> {
    fn seems_endless(&self, candidate: &Candidate) -> Cancellable<bool> {
        let (programs, text) = (self.programs, candidate.text.as_str().into());
        let steps = self.observer.steps_in(ENDLESS.0) + ENDLESS.1 * candidate.text.len() as u64;
        let traces = (self.observer).observe(
            &mut **programs.session.runner(),
            &[&text],
            steps,
            self.is_late,
        )?;
        let input = Input::from(text);
        Ok(traces.iter().flatten().any(|it| it.was_cut_short)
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
        (candidates.iter()).position(|it| self.seems_endless(it).unwrap_or(false))
    }

    fn should_stop(&self) -> bool {
        (self.is_late)()
    }

    fn is_stalled(&self) -> bool {
        true
    }
}
