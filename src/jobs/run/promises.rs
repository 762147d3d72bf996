//! Holds a solution's verdicts against what it is meant to get.

use crate::problem::{Case, Demand, Problem, Solution};
use crate::results::{CaseResult, Requirement, Verdict};
use crate::text::{either, list, show_path};

/// Each completes a sentence that starts with the solution's name. `results` has one for each case.
pub(super) fn broken(
    problem: &Problem,
    solution: &Solution,
    results: &[&CaseResult],
) -> Vec<String> {
    let mut broken = Vec::new();
    // For one that is meant to be right, the failure says it all.
    if !solution.is_meant_right() {
        let demands = solution.expectation.demands.iter();
        broken.extend(demands.filter_map(|it| forbidden(it, &covered(problem, it, results))));
    }
    if problem.has_all_cases {
        let unmet = requirements(problem, solution, results).filter(|it| !it.is_met);
        broken.extend(unmet.map(|it| it.advice.unwrap_or(it.complaint)));
    }
    broken
}

/// The failures that it must have, and whether these results hold them.
pub(super) fn requirements(
    problem: &Problem,
    solution: &Solution,
    results: &[&CaseResult],
) -> impl Iterator<Item = Requirement> {
    solution.expectation.demands.iter().filter_map(|demand| {
        let covered = covered(problem, demand, results);
        let (wanted, place) = (spelled(&demand.required), place_of(demand));
        let advice = caught_outside(problem, demand, results).map(|case| {
            let (name, file) = (&case.name, show_path(case.input.path()));
            format!(
                "is caught by {name}, but by no case of the package: copy {file} and its answer into the package"
            )
        });
        // Where it was not judged, it might have failed as promised.
        let is_judged = !covered.is_empty() || advice.is_some();
        (is_judged && !demand.required.is_empty()).then(|| Requirement {
            advice,
            solution: solution.name.clone(),
            complaint: format!("is meant to get {wanted}{place}, but no case gives it that"),
            is_met: (covered.iter()).any(|it| demand.required.contains(&it.verdict)),
        })
    })
}

/// One of the user's cases that would meet the demand, if it were the package's.
fn caught_outside<'a>(
    problem: &'a Problem,
    demand: &Demand,
    results: &[&CaseResult],
) -> Option<&'a Case> {
    (problem.cases.iter().zip(results))
        .filter(|(case, _)| !is_promised(problem, case) && demand.covers(&case.name))
        .filter(|(_, result)| demand.required.contains(&result.verdict))
        .map(|(case, _)| case)
        .min_by_key(|case| &case.name)
}

/// Whether one that is meant to fail may not get this verdict on this case.
pub(super) fn forbids(problem: &Problem, solution: &Solution, case: &Case, got: Verdict) -> bool {
    let mut demands = solution.expectation.demands.iter();
    !solution.is_meant_right()
        && demands.any(|it| is_about(problem, it, case, got) && !it.permitted.contains(&got))
}

fn is_about(problem: &Problem, demand: &Demand, case: &Case, got: Verdict) -> bool {
    is_promised(problem, case) && demand.covers(&case.name) && (got.is_pass() || got.is_failure())
}

/// A package's promises are about its own cases, which alone have options.
fn is_promised(problem: &Problem, case: &Case) -> bool {
    problem.package.is_none() || case.options.is_some()
}

/// The judged results that a demand is about.
fn covered<'a>(
    problem: &Problem,
    demand: &Demand,
    results: &[&'a CaseResult],
) -> Vec<&'a CaseResult> {
    (problem.cases.iter().zip(results))
        .filter(|(case, result)| is_about(problem, demand, case, result.verdict))
        .map(|(_, &result)| result)
        .collect()
}

fn place_of(demand: &Demand) -> String {
    (demand.scope.as_ref()).map_or(String::new(), |it| format!(" on {}", it.label))
}

fn forbidden(demand: &Demand, results: &[&CaseResult]) -> Option<String> {
    let first = results
        .iter()
        .find(|it| !demand.permitted.contains(&it.verdict))?;
    let alike = results.iter().filter(|it| it.verdict == first.verdict);
    let cases: Vec<&str> = alike.map(|result| result.case.as_str()).collect();
    Some(format!(
        "may only get {}{}, but gets {} on {}",
        spelled(&demand.permitted),
        place_of(demand),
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
