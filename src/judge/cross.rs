//! Judges solutions by each other, where there is no answer.

use std::io;

use super::compare::{Comparison, compare};
use super::{Attempt, Contrast, Ruling};
use crate::problem::Problem;
use crate::results::Verdict;

/// Those of `among` that are meant to be right.
pub(super) fn voters(attempts: &[Attempt], among: &[usize]) -> Vec<usize> {
    let votes = |&index: &usize| attempts[index].solution.is_meant_right();
    among.iter().copied().filter(votes).collect()
}

/// Groups attempts by output. Each is compared with the first of a camp.
pub(super) fn camps(
    problem: &Problem,
    attempts: &[Attempt],
    among: &[usize],
) -> io::Result<Vec<Vec<usize>>> {
    let output = |index: usize| &attempts[index].outcome.stdout;
    let mut camps: Vec<Vec<usize>> = Vec::new();
    'attempts: for &index in among {
        for camp in &mut camps {
            if compare(&problem.rule, output(camp[0]), output(index))?.is_same() {
                camp.push(index);
                continue 'attempts;
            }
        }
        camps.push(vec![index]);
    }
    Ok(camps)
}

pub(super) struct Poll<'a> {
    problem: &'a Problem,
    attempts: &'a [Attempt<'a>],
    /// Everyone who finished, by output.
    camps: Vec<Vec<usize>>,
    /// The camp of the reference, or of a strict majority.
    trusted: Option<usize>,
}

impl<'a> Poll<'a> {
    pub fn take(
        problem: &'a Problem,
        attempts: &'a [Attempt<'a>],
        finished: &[usize],
    ) -> io::Result<Self> {
        let is_reference = |index: usize| problem.is_reference(attempts[index].solution);
        // The most trusted lead their camps, which matters under a tolerance.
        let mut order = finished.to_vec();
        order.sort_by_key(|&i| (!is_reference(i), !attempts[i].solution.is_meant_right()));
        let camps = camps(problem, attempts, &order)?;
        let votes = voters(attempts, finished).len();
        let trusted = camps.iter().position(|camp| {
            camps.len() == 1 || is_reference(camp[0]) || 2 * voters(attempts, camp).len() > votes
        });
        Ok(Self {
            problem,
            attempts,
            camps,
            trusted,
        })
    }

    pub fn ruling(&self, index: usize) -> io::Result<Ruling> {
        let own = self.camps.iter().position(|camp| camp.contains(&index));
        if self.camps.concat().len() == 1 {
            let message = "no expected output, and no other solution's to compare with";
            return Ok(Ruling::new(Verdict::Ran, message));
        }
        if own == self.trusted {
            return Ok(Ruling::new(Verdict::Agree, ""));
        }
        let other =
            self.attempts[self.camps[self.trusted.unwrap_or(usize::from(own == Some(0)))][0]];
        let (name, expected) = (&other.solution.name, &other.outcome.stdout);
        let lead = format!("differs from {name}: ");
        Ok(
            match compare(
                &self.problem.rule,
                expected,
                &self.attempts[index].outcome.stdout,
            )? {
                Comparison::Different(mismatch) => {
                    let contrast = Contrast {
                        against: name.clone(),
                        expected: expected.clone(),
                        mismatch,
                    };
                    Ruling::unlike(Verdict::Differ, &lead, contrast)
                }
                Comparison::BadAnswer(message) => Ruling::new(Verdict::Differ, lead + &message),
                // A tolerance is not symmetric, nor does it pass from one output to the next.
                Comparison::Same { .. } => Ruling::new(
                    Verdict::Differ,
                    "the outputs are not all within the tolerance",
                ),
            },
        )
    }

    /// Here a solution that crashed counts against the majority: a lone survivor proves little.
    pub fn vouchers(&self) -> Vec<usize> {
        let Some(camp) = self.trusted.map(|camp| &self.camps[camp]) else {
            return Vec::new();
        };
        let everyone: Vec<usize> = (0..self.attempts.len()).collect();
        let vouchers = voters(self.attempts, camp);
        let is_enough = self.problem.is_reference(self.attempts[camp[0]].solution)
            || 2 * vouchers.len() > voters(self.attempts, &everyone).len();
        if is_enough { vouchers } else { Vec::new() }
    }
}
