//! Finds by bisection the bounds that a validator checks but does not name.

use super::fit::fit;
use crate::error::Cancellable;
use crate::infer::draft::{Draft, End, Origin, Range, formula};
use crate::infer::probing::extent::{Place, open_ranges, seen};
use crate::infer::probing::ladder::{Climb, FARTHEST};
use crate::infer::probing::{Answer, Names, Probe, Prober, small_inputs};
use crate::spec::Expr;

/// A value's bound is looked for in this many inputs, to see what it depends on.
const INPUTS: usize = 4;
const LARGEST_SIZE: i128 = 1_000_000;

pub(super) fn learn(prober: &mut Prober, draft: &mut Draft) -> Cancellable<()> {
    let mut ranges = open_ranges(draft);
    // A long list of distinct values needs wide values first, and `a <= b` needs a large b first.
    ranges.reverse();
    ranges.sort_by_key(|(_, _, is_size)| *is_size);
    for (place, range, is_size) in ranges {
        for end in [End::High, End::Low] {
            if range.end(end).origin.is_certain() || prober.is_spent() {
                continue;
            }
            match is_size {
                true => learn_size(prober, draft, place, &range, end)?,
                false => learn_value(prober, draft, place, end)?,
            }
        }
    }
    Ok(())
}

/// A size cannot be replaced alone, so each try generates a whole input.
fn learn_size(
    prober: &mut Prober,
    draft: &mut Draft,
    place: Place,
    range: &Range,
    end: End,
) -> Cancellable<()> {
    let is_constant = formula::integer(&range.end(end).value).is_some();
    let Some(from) = seen(range, end).filter(|_| is_constant) else {
        return Ok(());
    };
    // A refusal tells of the size only if inputs of a legal size are accepted.
    if prober.accepts_pinned(draft, place, from)? != Some(true) {
        return Ok(());
    }
    let climb = Climb {
        end,
        from,
        to: match end {
            End::Low => i128::from(place.count.is_some()),
            End::High => LARGEST_SIZE,
        },
        stride: 4,
        refinements: if from < 1000 { 8 } else { 2 },
    };
    let reach = climb.run(|size| prober.accepts_pinned(draft, place, size))?;
    prober.change(draft, |draft| {
        match (place.range_mut(draft), reach.limit()) {
            (Some(range), Some(limit)) => {
                range.end_mut(end).set(Expr::int(limit), Origin::Validator)
            }
            (Some(range), None) => range.reach(end, reach.accepted, Origin::Validator),
            (None, _) => {}
        }
    });
    Ok(())
}

fn learn_value(prober: &mut Prober, draft: &mut Draft, place: Place, end: End) -> Cancellable<()> {
    let mut texts = small_inputs(draft, 2 * INPUTS);
    texts.splice(..0, prober.short_samples().into_iter().take(1));
    let mut limits: Vec<(Names, i128)> = Vec::new();
    for probe in Probe::read_all(draft, texts) {
        // In a sorted list, only the last value can rise and only the first can fall.
        let mut places = probe.places(place.item);
        let at = if end == End::Low {
            places.next()
        } else {
            places.next_back()
        };
        if let Some(at) = at.filter(|_| limits.len() < INPUTS)
            && prober.ask(probe.text.clone())? == Answer::Accepted
        {
            let expected = limits.last().map(|(_, limit)| *limit);
            match limit_at(prober, &probe, at, end, expected)? {
                Some(limit) => limits.push((probe.names_at(draft, at), limit)),
                None => return Ok(()),
            }
        }
    }
    let seen = Vec::from_iter(limits.iter().map(|(names, limit)| (names, *limit)));
    // One limit alone may be that of a number beside it, and two fit too many formulas.
    let bound = fit(&seen, end).filter(|_| seen.len() > 2);
    let values = seen.iter().map(|(_, limit)| *limit);
    let farthest = if end == End::Low {
        values.min()
    } else {
        values.max()
    };
    prober.change(draft, |draft| {
        match (place.range_mut(draft), bound, farthest) {
            (Some(range), Some(bound), _) => range.end_mut(end).set(bound, Origin::Validator),
            (Some(range), None, Some(farthest)) => range.reach(end, farthest, Origin::Samples),
            _ => {}
        }
    });
    Ok(())
}

/// How far one token of a legal input can go. `None` if the validator does not limit it.
fn limit_at(
    prober: &mut Prober,
    probe: &Probe,
    at: usize,
    end: End,
    expected: Option<i128>,
) -> Cancellable<Option<i128>> {
    let token = probe.token(at);
    let (whole, fraction) = token.split_at(token.find('.').unwrap_or(token.len()));
    let fraction = fraction.replace(|c| c != '.', "0");
    let Some(from) = whole.parse::<i64>().ok().map(i128::from) else {
        return Ok(None);
    };
    let mut accepts = |value: i128| {
        let text = probe.text_with(at, &format!("{value}{fraction}"));
        Ok(prober.ask(text)?.is_accepted())
    };
    let sign = if end == End::Low { -1 } else { 1 };
    if let Some(limit) = expected
        && accepts(limit)? == Some(true)
        && accepts(limit + sign)? == Some(false)
    {
        return Ok(Some(limit));
    }
    let climb = Climb {
        end,
        from,
        to: sign * FARTHEST,
        stride: 16,
        refinements: 32,
    };
    Ok(climb.run(accepts)?.limit())
}
