//! Joins the shards of one problem's `stress`.

use super::add_new;
use crate::results::{Entrant, Sizes, Status, StressProblem};

/// Whether its status owns up to its failures and errors.
pub(super) fn check(problem: &StressProblem) -> bool {
    problem.status >= Status::of(!problem.failures.is_empty(), !problem.errors.is_empty())
}

pub(super) fn join(shards: Vec<StressProblem>) -> StressProblem {
    let mut whole = shards.into_iter().reduce(absorb).unwrap_or_default();
    if let Some(doubt) = whole.doubt_of_spec(whole.inputs) {
        whole
            .errors
            .push(format!("most inputs were dropped: {doubt}"));
        whole.status = Status::Unproven;
    }
    // Several shards may find one fault. Its smallest input is the one to read.
    (whole.failures).sort_by_key(|failure| (failure.input_bytes, failure.input_number));
    let mut kinds = Vec::new();
    whole.failures.retain(|failure| {
        let kind = (failure.verdict, failure.solutions.clone());
        let is_new = !kinds.contains(&kind);
        kinds.push(kind);
        is_new
    });
    whole
}

fn absorb(mut whole: StressProblem, shard: StressProblem) -> StressProblem {
    whole.status = whole.status.max(shard.status);
    whole.inputs = whole.inputs.saturating_add(shard.inputs);
    whole.dropped = whole.dropped.saturating_add(shard.dropped);
    // The shards ran side by side, and each had every input validated.
    whole.seconds = whole.seconds.max(shard.seconds);
    whole.refused = whole.refused.max(shard.refused);
    widen(&mut whole.sizes, shard.sizes);
    for entrant in shard.solutions {
        keep_slower(&mut whole.solutions, entrant);
    }
    whole.failures.extend(shard.failures);
    add_new(&mut whole.warnings, shard.warnings);
    add_new(&mut whole.errors, shard.errors);
    whole
}

/// A shard that ran a solution too seldom to reuse it has no reason for its mode.
fn keep_slower(known: &mut Vec<Entrant>, entrant: Entrant) {
    match known.iter_mut().find(|it| it.name == entrant.name) {
        Some(own) if own.reason.is_none() && entrant.reason.is_some() => *own = entrant,
        Some(_) => {}
        None => known.push(entrant),
    }
}

fn widen(sizes: &mut Sizes, more: Sizes) {
    let hull = |a: [u64; 2], b: [u64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    sizes.bytes = sizes.bytes.into_iter().chain(more.bytes).reduce(hull);
    for (name, ends) in more.named {
        match sizes.named.iter_mut().find(|(known, _)| *known == name) {
            Some((_, own)) => *own = hull(*own, ends),
            None => sizes.named.push((name, ends)),
        }
    }
}
