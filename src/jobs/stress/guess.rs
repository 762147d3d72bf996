//! Working under an inferred spec, whose inputs may not all be legal.

use super::Options;
use super::lineup::{Lineup, Trial};
use crate::error::Result;
use crate::infer::infer_if_needed;
use crate::problem::Problem;
use crate::results::{Event, StressProblem, Verdict};
use crate::session::Session;
use crate::text::{count, grouped};

/// Infers a spec if need be, and shows it before the work starts.
pub(super) fn prepare(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut StressProblem,
) -> Result<()> {
    report.inferred = infer_if_needed(problem, options.constraints.as_deref())?;
    report
        .inferred
        .iter()
        .for_each(|inference| (session.emit)(Event::Inferred(inference)));
    Ok(())
}

/// Whether the input is more likely illegal than a counterexample: the reference crashes on
/// it, or every one of several solutions does.
pub(super) fn is_dropped(lineup: &Lineup, trial: &Trial) -> bool {
    let runs = || trial.runs.iter().zip(&trial.judgement.rulings);
    let crashed: Vec<usize> = runs()
        // A checked build also stops at faults that a legal input meets unharmed.
        .filter(|((_, outcome), ruling)| ruling.verdict == Verdict::Re && !outcome.has_finding)
        .map(|((entrant, _), _)| *entrant)
        .collect();
    lineup.problem.has_inferred_spec()
        && (lineup
            .reference
            .is_some_and(|reference| crashed.contains(&reference))
            || (crashed.len() > 1 && crashed.len() == trial.runs.len()))
}

/// Counts the dropped inputs aloud, beside the `kept` ones.
pub(super) fn account(
    lineup: &Lineup,
    options: &Options,
    dropped: u64,
    kept: u64,
    report: &mut StressProblem,
) {
    report.dropped = dropped;
    let who = if lineup.reference.is_some() {
        "the reference"
    } else {
        "every solution"
    };
    let news = format!(
        "dropped {} of {}, on which {who} crashes",
        grouped(dropped),
        count(dropped + kept, "input")
    );
    // A shard has too few to go by: `merge` decides on the sums.
    if let Some(doubt) = report
        .doubt_of_spec(kept)
        .filter(|_| options.shard.is_none())
    {
        report.errors.push(format!("{news}: {doubt}"));
    } else if dropped > 0 {
        report
            .warnings
            .push(format!("{news}: they are probably not legal"));
    }
}
