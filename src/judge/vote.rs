//! Judges solutions by each other, where there is no answer.

use super::comparer::Comparer;
use super::protocol::Finding;
use super::{Attempt, Contrast, Ruling};
use crate::error::Cancellable;
use crate::results::Verdict;

/// Those of `among` that are meant to be right.
pub(super) fn voters(attempts: &[Attempt], among: &[usize]) -> Vec<usize> {
    let votes = |&index: &usize| attempts[index].solution.is_meant_right();
    among.iter().copied().filter(votes).collect()
}

pub(super) struct Vote<'a> {
    attempts: &'a [Attempt<'a>],
    /// Everyone who finished with an output that may be right, by output.
    groups: Vec<Vec<usize>>,
    /// The group of the reference, or of a strict majority.
    trusted: Option<usize>,
    /// The first's output stood as the answer, and the second's was not accepted.
    objections: Vec<([usize; 2], Finding)>,
    /// The checker refuses these even as their own answer.
    invalid: Vec<usize>,
}

impl<'a> Vote<'a> {
    pub fn take(
        comparer: &mut Comparer,
        attempts: &'a [Attempt<'a>],
        finished: &[usize],
    ) -> Cancellable<Self> {
        let problem = comparer.jury.problem;
        let is_reference = |index: usize| problem.is_reference(attempts[index].solution);
        let mut vote = Self {
            attempts,
            groups: Vec::new(),
            trusted: None,
            objections: Vec::new(),
            invalid: Vec::new(),
        };
        // The most trusted lead their groups, which matters under a tolerance.
        let mut order = finished.to_vec();
        order.sort_by_key(|&i| (!is_reference(i), !attempts[i].solution.is_meant_right()));
        vote.form_groups(comparer, &order)?;
        if comparer.jury.problem.jury.has_checker()
            && (vote.groups.len() > 1 || !comparer.trusts_equal_outputs)
        {
            let trusted_equal = std::mem::replace(&mut comparer.trusts_equal_outputs, false);
            for &index in &order {
                let is_checked =
                    vote.groups.len() == 1 && index != order[0] && vote.invalid.is_empty();
                if !is_checked && !vote.accepts(comparer, index, index)? {
                    vote.invalid.push(index);
                }
            }
            comparer.trusts_equal_outputs = trusted_equal;
            if !vote.invalid.is_empty() {
                order.retain(|index| !vote.invalid.contains(index));
                vote.form_groups(comparer, &order)?;
            }
        }
        let votes = voters(attempts, &order).len();
        vote.trusted = vote.groups.iter().position(|group| {
            vote.groups.len() == 1
                || is_reference(group[0])
                || 2 * voters(attempts, group).len() > votes
        });
        Ok(vote)
    }

    /// Groups attempts by output. Each is compared with the first of a group.
    fn form_groups(&mut self, comparer: &mut Comparer, order: &[usize]) -> Cancellable<()> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        'attempts: for &index in order {
            for group in &mut groups {
                // A checker trusts the answer that it is given, and only the reference deserves that.
                let is_one_way = !comparer.jury.problem.jury.has_checker()
                    || comparer
                        .jury
                        .problem
                        .is_reference(self.attempts[group[0]].solution);
                if self.accepts(comparer, group[0], index)?
                    && (is_one_way || self.accepts(comparer, index, group[0])?)
                {
                    group.push(index);
                    continue 'attempts;
                }
            }
            groups.push(vec![index]);
        }
        self.groups = groups;
        Ok(())
    }

    fn accepts(
        &mut self,
        comparer: &mut Comparer,
        answer: usize,
        output: usize,
    ) -> Cancellable<bool> {
        if self.objection([answer, output]).is_some() {
            return Ok(false);
        }
        let text = |index: usize| &self.attempts[index].outcome.stdout;
        match comparer.compare(text(answer), text(output))? {
            Finding::Accepted { .. } => return Ok(true),
            objection => self.objections.push(([answer, output], objection)),
        }
        Ok(false)
    }

    fn objection(&self, pair: [usize; 2]) -> Option<&Finding> {
        let found = self.objections.iter().find(|(known, _)| *known == pair);
        found.map(|(_, finding)| finding)
    }

    pub fn is_unanimous(&self) -> bool {
        self.groups.len() == 1 && self.invalid.is_empty()
    }

    pub fn ruling(&mut self, comparer: &mut Comparer, index: usize) -> Cancellable<Ruling> {
        if let Some(objection) = self.objection([index, index]) {
            return Ok(self.ruling_on_invalid(index, objection.clone()));
        }
        let own = self.groups.iter().position(|group| group.contains(&index));
        if self.groups.concat().len() == 1 && self.invalid.is_empty() {
            let message = "no expected output, and no other solution's to compare with";
            return Ok(Ruling::new(Verdict::Ran, message));
        }
        if own == self.trusted {
            return Ok(Ruling::new(Verdict::Agree, ""));
        }
        let other = self.groups[self.trusted.unwrap_or(usize::from(own == Some(0)))][0];
        self.accepts(comparer, other, index)?;
        if let Some(Finding::Broken(message) | Finding::Crashed(message)) =
            self.objection([index, other])
        {
            return Ok(Ruling::new(Verdict::Je, message));
        }
        let solution = self.attempts[other].solution;
        let is_reference = comparer.jury.problem.is_reference(solution);
        let (message, positions) = match self.objection([other, index]).cloned() {
            Some(Finding::Rejected {
                message, positions, ..
            }) => (message, positions),
            Some(Finding::BadAnswer(message)) if is_reference => {
                let message = format!(
                    "with the output of the reference {} as the answer, {message}",
                    solution.name
                );
                return Ok(Ruling::new(Verdict::Je, message));
            }
            Some(Finding::BadAnswer(message)) => (message, None),
            Some(Finding::Broken(message) | Finding::Crashed(message)) => {
                return Ok(Ruling::new(Verdict::Je, message));
            }
            // Acceptance is not symmetric, nor does it pass from one output to the next.
            _ if comparer.jury.problem.jury.has_checker() => (
                "the checker does not accept each against the other".to_owned(),
                None,
            ),
            _ => (
                "the outputs are not all within the tolerance".to_owned(),
                None,
            ),
        };
        Ok(self.differs(other, &message, positions))
    }

    fn ruling_on_invalid(&self, index: usize, objection: Finding) -> Ruling {
        let survivor = self
            .groups
            .get(self.trusted.unwrap_or(0))
            .map(|group| group[0]);
        // Checkers read the answer first, so an invalid text is often blamed as that.
        let as_output = survivor.and_then(|other| self.objection([other, index]));
        let objection = match (objection, as_output) {
            (Finding::BadAnswer(_), Some(better @ Finding::Rejected { .. })) => better.clone(),
            (objection, _) => objection,
        };
        match (objection, survivor) {
            (Finding::Rejected { message, .. } | Finding::BadAnswer(message), Some(other)) => {
                self.differs(other, &message, None)
            }
            (Finding::Rejected { message, .. }, None) => {
                Ruling::by_jury(Verdict::Wa, message, None)
            }
            (
                Finding::BadAnswer(message)
                | Finding::Broken(message)
                | Finding::Crashed(message)
                | Finding::Accepted { message, .. },
                _,
            ) => Ruling::new(Verdict::Je, message),
        }
    }

    fn differs(&self, other: usize, message: &str, positions: super::Positions) -> Ruling {
        let Attempt { solution, outcome } = self.attempts[other];
        let contrast = Contrast {
            against: solution.name.clone(),
            expected: outcome.stdout.clone(),
            positions,
        };
        Ruling::unlike(
            Verdict::Differ,
            format!("differs from {}: {message}", solution.name),
            contrast,
        )
    }

    /// Here a solution that crashed counts against the majority, as the one that is left may be wrong too.
    pub fn supporters(&self, comparer: &Comparer) -> Vec<usize> {
        let Some(group) = self.trusted.map(|group| &self.groups[group]) else {
            return Vec::new();
        };
        let everyone: Vec<usize> = (0..self.attempts.len()).collect();
        let supporters = voters(self.attempts, group);
        let is_enough = (comparer.jury.problem).is_reference(self.attempts[group[0]].solution)
            || 2 * supporters.len() > voters(self.attempts, &everyone).len();
        if is_enough { supporters } else { Vec::new() }
    }
}
