//! Finds the solutions that fail in the same way on the same cases, so that it is said once.

use std::collections::HashMap;

use crate::results::{RunProblem, Verdict};

/// Among so few solutions, each may be the user's own, so the details must be the same too.
const FEW: usize = 4;

/// Every solution's index, in sets that keep the order of their first members.
pub(super) fn sets(problem: &RunProblem) -> Vec<Vec<usize>> {
    let (mut sets, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (index, solution) in problem.solutions.iter().enumerate() {
        let results = problem.results_of(index).map(|result| {
            let is_own = problem.solutions.len() <= FEW
                || matches!(result.verdict, Verdict::Ce | Verdict::Skip | Verdict::Je);
            let evidence = result.evidence.as_ref().filter(|_| is_own);
            (
                result.verdict,
                evidence.map(|it| (&result.message, &it.stderr)),
            )
        });
        let key = (
            solution.as_expected,
            solution.meant_to_fail,
            Vec::from_iter(results),
        );
        let place = *places.entry(key).or_insert(sets.len());
        if place == sets.len() {
            sets.push(Vec::new());
        }
        sets[place].push(index);
    }
    sets
}

/// The names of those after the first.
pub(super) fn others<'a>(problem: &'a RunProblem, set: &[usize]) -> Vec<&'a str> {
    Vec::from_iter(set[1..].iter().map(|&it| &*problem.solutions[it].name))
}
