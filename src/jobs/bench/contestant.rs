//! The solutions that take part, and what is known of each so far.

use std::rc::Rc;

use super::sample::{Reading, Sample};
use crate::build::Program;
use crate::problem::{Problem, Solution};
use crate::results::Verdict;
use crate::units::to_ms;

pub(super) struct Contestant<'a> {
    pub solution: &'a Solution,
    pub program: Program,
    /// The gravest failure, or else the best proof that it is right.
    pub verdict: Verdict,
    /// It has a failure that is not excused.
    pub is_convicted: bool,
    /// It gave a wrong answer. It is still timed, but has no more say on who is right.
    pub is_wrong: bool,
    /// It crashed or passed a limit, so there is nothing slower to look for.
    pub is_stopped: bool,
    /// It passed the time limit once, and not when it was run again.
    pub has_wavered: bool,
    pub slowest: Option<Record<'a>>,
}

pub(super) struct Record<'a> {
    pub sample: Rc<Sample<'a>>,
    pub reading: Reading,
    pub timed_out: bool,
}

/// Leaves out those that are meant to fail, unless they are named or only meant to be slow.
pub(super) fn choose(problem: &mut Problem) {
    // A folder of wrong solutions, given as the target, is as good as naming each.
    if !problem.solutions.iter().any(Solution::is_meant_right) && !problem.unselected.is_empty() {
        (problem.solutions.iter_mut()).for_each(|solution| solution.is_named = true);
    }
    problem.solutions.retain(|solution| {
        is_on_trial(solution) || solution.expectation.typical_failure() == Some(Verdict::Tle)
    });
}

/// Whether its failures count.
pub(super) fn is_on_trial(solution: &Solution) -> bool {
    solution.is_named || solution.is_meant_right()
}

impl<'a> Contestant<'a> {
    pub fn new(solution: &'a Solution, program: Program) -> Self {
        Self {
            solution,
            program,
            verdict: Verdict::Ran,
            is_convicted: false,
            is_wrong: false,
            is_stopped: false,
            has_wavered: false,
            slowest: None,
        }
    }

    pub fn name(&self) -> &'a str {
        &self.solution.name
    }

    pub fn limit_ms(&self) -> f64 {
        to_ms(self.solution.limits.time)
    }

    pub fn has_failed(&self) -> bool {
        self.verdict <= Verdict::Differ
    }

    pub fn timeout(&self) -> Option<&Record<'a>> {
        self.slowest.as_ref().filter(|record| record.timed_out)
    }

    pub fn note(&mut self, verdict: Verdict) {
        self.verdict = match self.verdict {
            Verdict::Ran => verdict,
            known if verdict == Verdict::Ran => known,
            known => known.min(verdict),
        };
        self.is_wrong |= matches!(verdict, Verdict::Wa | Verdict::Differ);
    }

    /// Keeps the input if it is the slowest so far. The first timeout stays, whatever follows.
    pub fn offer(&mut self, sample: &Rc<Sample<'a>>, reading: Reading, timed_out: bool) {
        let is_slower =
            |old: &Record| !old.timed_out && (timed_out || reading.cpu_ms > old.reading.cpu_ms);
        if self.slowest.as_ref().is_none_or(is_slower) {
            self.slowest = Some(Record {
                sample: Rc::clone(sample),
                reading,
                timed_out,
            });
        }
    }
}
