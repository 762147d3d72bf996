//! Learns from how a trusted solution behaves. It may have bugs of its own, so nothing is ruled
//! out: what it objects to only becomes doubtful.

use super::draft::{Draft, End, Fact, GuessKind, Origin, formula};
use super::probing::extent::{Place, open_ranges};
use super::probing::ladder::Climb;
use super::probing::{Prober, with_first_step};
use crate::error::Cancellable;
use crate::spec::Expr;

/// The most inputs that the solution is shown.
pub const BUDGET: usize = 100;
const BATCH: usize = 16;
/// No size is tried beyond this, as a solution may take long on it.
const LARGEST_SIZE: i128 = 5000;

pub fn learn(prober: &mut Prober, draft: &mut Draft, origin: &Origin) -> Cancellable<()> {
    prober.narrow(draft, BATCH, origin)?;
    for (place, range, is_size) in open_ranges(draft) {
        let steps = range.high.looser.iter();
        let farthest = steps.filter_map(|step| formula::integer(&step.value)).max();
        if let (Some(from), Some(to)) = (formula::integer(&range.high.value), farthest)
            && range.high.origin != *origin
            && !prober.is_spent()
        {
            let to = if is_size { to.min(LARGEST_SIZE) } else { to };
            find_safe_step(prober, draft, place, [from, to])?;
        }
    }
    Ok(())
}

/// Makes the largest round value that the solution handles a step of its own. Overflows in the
/// other solutions lie just there, and the steps beyond it become unlikely.
fn find_safe_step(
    prober: &mut Prober,
    draft: &mut Draft,
    place: Place,
    [from, to]: [i128; 2],
) -> Cancellable<()> {
    // One value throughout may break some other rule, which says nothing about its size.
    if to <= from
        || prober.accepts_pinned(draft, place, to)? != Some(false)
        || prober.accepts_pinned(draft, place, from)? != Some(true)
    {
        return Ok(());
    }
    let climb = Climb {
        end: End::High,
        from,
        to,
        stride: 16,
        refinements: 0,
    };
    let safe = (climb.run(|value| prober.accepts_pinned(draft, place, value))?).accepted;
    let Some(high) = place.range_mut(draft).map(|range| &mut range.high) else {
        return Ok(());
    };
    let is_below = |value: &_| formula::integer(value).is_some_and(|it| it < safe);
    let below = high.looser.iter().take_while(|it| is_below(&it.value));
    let mut fact = Fact::new(high.value.clone(), high.origin.clone());
    for step in high.looser.drain(..below.count()) {
        fact.allow(step.value, step.kind, step.chance);
    }
    let chance = high.looser.first().map_or(0.0, |step| step.chance);
    high.looser.retain(|step| step.value != Expr::int(safe));
    if safe > from {
        *high = with_first_step(fact, Expr::int(safe), GuessKind::Larger, chance, high);
    }
    Ok(())
}
