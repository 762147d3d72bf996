//! Learns from a validator, so that nearly every input is legal and the inputs reach its limits.

mod fit;
mod largest;
mod messages;
mod named;
mod silent;
#[cfg(test)]
mod tests;

use super::draft::{Draft, Origin};
use super::probing::{Answer, Prober, reads, small_inputs};
use crate::error::Cancellable;

/// The most inputs that the validator is shown.
pub const BUDGET: usize = 700;
/// How many inputs show whether the draft needs to be narrower.
const BATCH: usize = 32;
/// How many inputs settle a guess.
const TRIES: usize = 4;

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
    prober.narrow(draft, BATCH, &Origin::Samples)?;
    settle_guesses(prober, draft)?;
    largest::learn(prober, draft)?;
    Ok(true)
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
