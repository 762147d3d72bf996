//! Learns from a validator, so that nearly every input is legal and the inputs reach its limits.

mod fit;
mod largest;
mod messages;
mod named;
mod silent;
#[cfg(test)]
mod tests;

use super::draft::{Draft, Origin};
use super::near::near_samples;
use super::probing::{Answer, Prober, reads, small_inputs};
use crate::error::Cancellable;

/// The most inputs that the validator is shown.
pub const BUDGET: usize = 900;
/// How many inputs show whether the draft needs to be narrower.
const BATCH: usize = 32;
/// How many inputs settle a guess.
const TRIES: usize = 4;

/// A narrower draft must have this much more of its inputs accepted.
const GAIN: f64 = 0.1;

/// Says whether there was anything to learn.
pub fn learn(prober: &mut Prober, draft: &mut Draft) -> Cancellable<bool> {
    // If it refuses the samples, its refusals of other inputs mean nothing either.
    let samples = prober.short_samples();
    if !samples.is_empty() && !prober.ask_all(&samples)?.contains(&Answer::Accepted) {
        return Ok(false);
    }
    named::learn(prober, draft)?;
    silent::learn(prober, draft)?;
    // The rules that it finds are only guesses until they are settled.
    prober.narrow_by_mutations(draft, BATCH)?;
    prober.narrow(draft, BATCH, &Origin::Samples)?;
    settle_guesses(prober, draft)?;
    largest::learn(prober, draft)?;
    Ok(true)
}

/// If the validator has a rule that could not be learnt, inputs near the samples may keep it more
/// often. `guessed` is the draft as it was before anything was learnt.
pub fn fallback(
    prober: &mut Prober,
    learnt: &Draft,
    guessed: &Draft,
) -> Cancellable<Option<Draft>> {
    prober.allow_more(3 * BATCH);
    let (mut best, mut best_share) = (None, prober.accepted_share(learnt, BATCH)? + GAIN);
    for draft in [learnt, guessed] {
        if best_share < 1.0 {
            let near = near_samples(draft, prober.samples());
            let share = prober.accepted_share(&near, BATCH)?;
            if share > best_share {
                (best, best_share) = (Some(near), share + GAIN);
            }
        }
    }
    Ok(best)
}

/// A guess stays open if the validator accepts only some of the inputs that need it.
fn settle_guesses(prober: &mut Prober, draft: &mut Draft) -> Cancellable<()> {
    let mut ids = Vec::from_iter(draft.guesses().into_iter().map(|guess| guess.id));
    ids.sort_unstable();
    let mut has_widened = false;
    for id in ids {
        let is_open = draft.guesses().iter().any(|guess| guess.id == id);
        let Some(likely) = draft.spec(&[]).filter(|_| is_open && !prober.is_spent()) else {
            continue;
        };
        let mut wider = draft.clone();
        wider.confirm(id, Origin::Validator);
        let mut needing = small_inputs(&wider, BATCH);
        needing.retain(|text| !reads(&likely, text));
        needing.truncate(TRIES);
        let answers = prober.ask_all(&needing)?;
        let all_are = |wanted| answers.iter().all(|it| it.is_accepted() == Some(wanted));
        if !answers.is_empty() && all_are(true) {
            has_widened |= prober.change(draft, |draft| *draft = wider);
        } else if !answers.is_empty() && all_are(false) {
            draft.rule_out(id, Origin::Validator);
        }
    }
    if has_widened {
        prober.narrow(draft, BATCH, &Origin::Samples)?;
    }
    Ok(())
}
