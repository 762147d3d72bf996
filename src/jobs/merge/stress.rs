//! Joins the shards of one problem's `stress`.

use std::collections::HashSet;

use super::add_new;
use crate::results::{ProgramMode, Sizes, Status, StressProblem};

/// Whether the problem's status agrees with its failures and errors.
pub(super) fn check(problem: &StressProblem) -> bool {
    problem.status >= Status::of(!problem.failures.is_empty(), !problem.errors.is_empty())
}

pub(super) fn join(shards: Vec<StressProblem>) -> StressProblem {
    let mut whole = shards.into_iter().reduce(absorb).unwrap_or_default();
    let doubt = whole.doubt_of_spec(whole.inputs.saturating_add(whole.partial_inputs));
    let mut errors = Vec::from_iter(doubt.map(|it| format!("most inputs were dropped: {it}")));
    errors.extend(whole.lack_of_proof());
    for name in &whole.skipped {
        errors.extend(
            (whole.solutions.iter().any(|it| it.name == *name)).then(|| {
                format!("{name} was skipped in some shards; install its toolchain on every machine")
            }),
        );
    }
    whole.status = whole.status.max(Status::of(false, !errors.is_empty()));
    add_new(&mut whole.errors, errors);
    // Several shards may find the same fault. The surest input is the most useful one, and then the
    // smallest.
    (whole.failures).sort_by_key(|it| (it.doubtfulness(), it.input_bytes, it.input_number));
    let mut known = HashSet::new();
    whole.failures.retain(|failure| {
        let faults = (failure.faults.iter()).map(|it| (it.program.clone(), it.verdict));
        let before = known.len();
        known.extend(faults);
        known.len() > before || failure.faults.is_empty()
    });
    whole
}

fn absorb(mut whole: StressProblem, shard: StressProblem) -> StressProblem {
    whole.status = whole.status.max(shard.status);
    let is_silent = |it: &StressProblem| it.printed_nothing || it.inputs == 0;
    whole.printed_nothing =
        (whole.printed_nothing || shard.printed_nothing) && is_silent(&whole) && is_silent(&shard);
    whole.ran_out_of_time |= shard.ran_out_of_time;
    whole.inputs = whole.inputs.saturating_add(shard.inputs);
    whole.partial_inputs = whole.partial_inputs.saturating_add(shard.partial_inputs);
    whole.is_unchecked |= shard.is_unchecked;
    if let (Some(own), Some(other)) = (&mut whole.alone, shard.alone) {
        own.most_cpu_ms = own.most_cpu_ms.max(other.most_cpu_ms);
        own.most_memory_kb = own.most_memory_kb.max(other.most_memory_kb);
        own.suspicion = own.suspicion.take().or(other.suspicion);
    }
    add_new(&mut whole.skipped, shard.skipped);
    whole.dropped = whole.dropped.saturating_add(shard.dropped);
    // The shards ran side by side, and each had every input validated.
    whole.seconds = whole.seconds.max(shard.seconds);
    whole.refused = whole.refused.max(shard.refused);
    widen(&mut whole.sizes, shard.sizes);
    for program in shard.solutions {
        keep_slower(&mut whole.solutions, program);
    }
    whole.failures.extend(shard.failures);
    add_new(&mut whole.warnings, shard.warnings);
    add_new(&mut whole.errors, shard.errors);
    whole
}

/// Prefers a mode that has a reason. A shard that ran a program too few times to reuse its process
/// gives none.
fn keep_slower(known: &mut Vec<ProgramMode>, program: ProgramMode) {
    match known.iter_mut().find(|it| it.name == program.name) {
        Some(own) if own.reason.is_none() && program.reason.is_some() => *own = program,
        Some(_) => {}
        None => known.push(program),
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
