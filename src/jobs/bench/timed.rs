//! The solutions that take part, and what is known of each so far.

use std::sync::Arc;

use super::input::{BenchInput, Reading};
use crate::problem::{Problem, Solution};
use crate::results::Verdict;
use crate::units::to_ms;

pub(super) struct Timed<'a> {
    /// Its place among the problem's solutions.
    pub index: usize,
    pub solution: &'a Solution,
    /// The gravest failure, or else the best proof that it is right.
    pub verdict: Verdict,
    /// It has a failure that is not excused.
    pub has_counted_failure: bool,
    /// It gave a wrong answer. It is still timed, but has no more say on who is right.
    pub is_wrong: bool,
    /// It crashed or passed a limit, so there is nothing slower to look for.
    pub is_stopped: bool,
    /// It passed the time limit once, and not when it was run again.
    pub has_wavered: bool,
    pub slowest: Option<Record>,
}

pub(super) struct Record {
    pub input: Arc<BenchInput>,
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
        must_pass(solution) || solution.expectation.typical_failure() == Some(Verdict::Tle)
    });
}

/// Whether its failures count.
pub(super) fn must_pass(solution: &Solution) -> bool {
    solution.is_named || solution.is_meant_right()
}

impl<'a> Timed<'a> {
    pub fn new(index: usize, solution: &'a Solution) -> Self {
        Self {
            index,
            solution,
            verdict: Verdict::Ran,
            has_counted_failure: false,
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
        self.verdict.is_fault()
    }

    pub fn timeout(&self) -> Option<&Record> {
        self.slowest.as_ref().filter(|record| record.timed_out)
    }

    pub fn note(&mut self, verdict: Verdict) {
        self.verdict = match self.verdict {
            Verdict::Ran => verdict,
            known if verdict == Verdict::Ran => known,
            known => std::cmp::min_by_key(known, verdict, |it| it.rank()),
        };
        self.is_wrong |= verdict.is_wrong_output();
    }

    /// Keeps the input if it is the slowest so far. The first timeout stays, whatever follows.
    pub fn offer(&mut self, input: &Arc<BenchInput>, reading: Reading, timed_out: bool) {
        let is_slower =
            |old: &Record| !old.timed_out && (timed_out || reading.cpu_ms > old.reading.cpu_ms);
        if self.slowest.as_ref().is_none_or(is_slower) {
            self.slowest = Some(Record {
                input: Arc::clone(input),
                reading,
                timed_out,
            });
        }
    }
}
