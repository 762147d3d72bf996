//! Joins the shards of one problem's `run`.

use super::add_new;
use crate::error::{Error, Result};
use crate::results::{
    PackageReview, Requirement, RunProblem, SolutionSummary, Status, keep_smallest_evidence,
};

/// Whether the results fill the whole table, as later code assumes, and agree with the status.
pub(super) fn check(problem: &RunProblem) -> bool {
    let (width, results) = (problem.solutions.len(), &problem.results);
    let rows = results.len().checked_div(width).unwrap_or(0);
    let names = problem.solutions.iter().map(|it| &it.name).cycle();
    let has_failure = problem.solutions.iter().any(|it| !it.as_expected);
    let least = Status::of(
        has_failure || !problem.invalid.is_empty(),
        !problem.errors.is_empty(),
    );
    problem.status >= least
        && results.len() == rows * width
        && (rows > 0 || width == 0)
        && results
            .iter()
            .zip(names)
            .all(|(result, name)| result.solution == *name)
        && (problem.share.as_ref()).is_none_or(|share| share.places.len() == rows)
}

pub(super) fn join(mut shards: Vec<RunProblem>) -> Result<RunProblem> {
    // A shard that got no case of this problem reports only the problem's name.
    shards.sort_by_key(|shard| shard.results.is_empty());
    let (mut whole, mut results) = (None::<RunProblem>, Vec::new());
    let (mut places, mut requirements, mut cases) = (Vec::new(), Vec::new(), 0);
    let mut is_alike = true;
    for mut shard in shards {
        let share = shard.share.take().unwrap_or_default();
        let width = shard.solutions.len();
        let own = (share.places.iter()).flat_map(|&place| std::iter::repeat_n(place, width));
        results.extend(own.zip(std::mem::take(&mut shard.results)));
        places.extend(share.places);
        requirements.extend(share.requirements);
        cases = cases.max(share.cases);
        match &mut whole {
            Some(whole) => is_alike &= merge_into(whole, shard),
            None => whole = Some(shard),
        }
    }
    let mut whole = whole.unwrap_or_default();
    places.sort_unstable();
    if !is_alike || !places.into_iter().eq(0..cases) {
        let error = Error::new(format!(
            "the shards do not hold each case of {} once",
            whole.name
        ));
        return Err(error.help("a report was edited or damaged; run the shards again"));
    }
    results.sort_by_key(|(place, _)| *place);
    whole.results = results.into_iter().map(|(_, result)| result).collect();
    keep_smallest_evidence(whole.results.iter_mut());
    check_requirements(&mut whole, &requirements);
    order_catches(&mut whole);
    Ok(whole)
}

/// Merges everything except the results. Returns false if the shard ran different solutions.
fn merge_into(whole: &mut RunProblem, shard: RunProblem) -> bool {
    let names = |all: &[SolutionSummary]| Vec::from_iter(all.iter().map(|it| it.name.clone()));
    let is_alike = shard.solutions.is_empty() || names(&shard.solutions) == names(&whole.solutions);
    whole.status = whole.status.max(shard.status);
    for (standing, more) in whole.solutions.iter_mut().zip(shard.solutions) {
        standing.as_expected &= more.as_expected;
        standing.files = standing.files.take().or(more.files);
        add_new(&mut standing.broken_promises, more.broken_promises);
    }
    if let (Some(review), Some(more)) = (&mut whole.package, shard.package) {
        absorb_review(review, more);
    }
    whole.invalid.extend(shard.invalid);
    add_new(&mut whole.warnings, shard.warnings);
    add_new(&mut whole.errors, shard.errors);
    is_alike
}

fn absorb_review(review: &mut PackageReview, more: PackageReview) {
    let slowest = review
        .slowest_accepted
        .take()
        .into_iter()
        .chain(more.slowest_accepted);
    review.slowest_accepted = slowest.max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
    // A solution that some shard could not judge has no complete list.
    (review.catches).retain(|known| more.catches.iter().any(|it| it.solution == known.solution));
}

fn order_catches(whole: &mut RunProblem) {
    for catch in whole
        .package
        .iter_mut()
        .flat_map(|review| &mut review.catches)
    {
        let own = whole
            .results
            .iter()
            .filter(|it| it.solution == catch.solution);
        let failures = own.filter(|result| result.verdict.is_failure());
        catch.cases = failures.map(|result| result.case.clone()).collect();
    }
}

/// A solution that is meant to fail must have done so in some shard.
fn check_requirements(whole: &mut RunProblem, requirements: &[Requirement]) {
    for standing in &mut whole.solutions {
        let own = || {
            requirements
                .iter()
                .filter(|it| it.solution == standing.name)
        };
        let unmet = |wanted: &Requirement| {
            let alike = || own().filter(|it| it.complaint == wanted.complaint);
            let advice = alike().filter_map(|it| it.advice.as_ref()).min();
            (!alike().any(|it| it.is_met)).then(|| advice.unwrap_or(&wanted.complaint).clone())
        };
        let broken = Vec::from_iter(own().filter_map(unmet));
        if !broken.is_empty() {
            standing.as_expected = false;
            whole.status = whole.status.max(Status::Failed);
            add_new(&mut standing.broken_promises, broken);
        }
    }
}
