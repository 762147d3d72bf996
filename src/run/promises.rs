//! Holds a solution's verdicts against what it is meant to get.

use crate::problem::{Case, Demand, Problem, Solution};
use crate::results::{CaseResult, Verdict};
use crate::text::{either, list};

/// Each completes a sentence that starts with the solution's name. `results` has one for each case.
pub(super) fn broken(
    problem: &Problem,
    solution: &Solution,
    results: &[&CaseResult],
) -> Vec<String> {
    // A package's promises are about its own cases, which alone have terms.
    let is_promised = |case: &Case| problem.package.is_none() || case.terms.is_some();
    let mut broken = Vec::new();
    for demand in &solution.expectation.demands {
        let covered: Vec<&CaseResult> = (problem.cases.iter().zip(results))
            .filter(|(case, _)| is_promised(case) && demand.covers(&case.name))
            .map(|(_, &result)| result)
            .filter(|result| result.verdict.is_pass() || result.verdict.is_failure())
            .collect();
        let place = (demand.scope.as_ref()).map_or(String::new(), |it| format!(" on {}", it.label));
        // For one that is meant to be right, the failure says it all.
        if !solution.is_meant_right() {
            broken.extend(forbidden(demand, &covered, &place));
        }
        // Where it was not judged, it might have failed as promised.
        let is_settled =
            problem.has_all_cases && !covered.is_empty() && !demand.required.is_empty();
        if is_settled
            && !covered
                .iter()
                .any(|it| demand.required.contains(&it.verdict))
        {
            let wanted = spelled(&demand.required);
            broken.push(format!(
                "is meant to get {wanted}{place}, but no case gives it that"
            ));
        }
    }
    broken
}

fn forbidden(demand: &Demand, results: &[&CaseResult], place: &str) -> Option<String> {
    let first = results
        .iter()
        .find(|it| !demand.permitted.contains(&it.verdict))?;
    let alike = results.iter().filter(|it| it.verdict == first.verdict);
    let cases: Vec<&str> = alike.map(|result| result.case.as_str()).collect();
    Some(format!(
        "may only get {}{place}, but gets {} on {}",
        spelled(&demand.permitted),
        first.verdict,
        list(&cases, 3)
    ))
}

/// `AGREE` and `DIFFER` only stand in for `AC` and `WA`.
fn spelled(verdicts: &[Verdict]) -> String {
    let named = verdicts
        .iter()
        .filter(|it| !matches!(it, Verdict::Agree | Verdict::Differ));
    either(&Vec::from_iter(named.map(Verdict::to_string)))
}
