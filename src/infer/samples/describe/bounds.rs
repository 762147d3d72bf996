//! The likely range of a number or a size, and the doubtful steps beyond it.

use std::collections::BTreeSet;

use super::guess::ends;
use crate::infer::draft::{End, Fact, Formula, GuessKind, Range, formula};
use crate::spec::{Decimal, Expr, Op};

const LARGEST_NUMBER: i128 = 1_000_000_000;

pub fn power_of_ten(at_least: i128) -> i128 {
    (0..38)
        .map(|power| 10i128.pow(power))
        .find(|&power| power >= at_least)
        .unwrap_or(at_least)
}

/// About four times the largest size in the samples. It stops at 100 and at 1,000, which are common limits.
pub fn size_limit(largest: i128) -> i128 {
    let round = if largest <= 100 { 100 } else { 1000 };
    largest.saturating_mul(4).clamp(10, round).max(largest)
}

fn seen_as(seen: (i128, i128), low: i128, high: i128) -> Range {
    Range {
        seen: Some((seen.0.into(), seen.1.into())),
        ..Range::new(Expr::int(low), Expr::int(high))
    }
}

/// Adds those of the steps that go further than the bound does so far.
fn extend(bound: &mut Fact<Formula>, direction: i128, steps: &[(i128, GuessKind, f32)]) {
    for &(value, kind, chance) in steps {
        let last = bound.looser.last().map_or(&bound.value, |step| &step.value);
        if formula::integer(last).is_some_and(|last| (value - last) * direction > 0) {
            bound.allow(Expr::int(value), kind, chance);
        }
    }
}

/// How many there are of something. It makes no sense below `least`.
pub fn size(seen: (i128, i128), least: i128, high: i128) -> Range {
    use GuessKind::*;
    let mut range = seen_as(seen, seen.0.min(least.max(3)), high);
    let smaller = [(least.max(1), Smaller, 0.7), (least, Zero, 0.08)];
    extend(&mut range.low, -1, &smaller);
    let larger = [
        (100, Larger, 0.7),
        (1000, Larger, 0.5),
        (100_000, Larger, 0.25),
    ];
    extend(&mut range.high, 1, &larger);
    range
}

/// A length that nothing counts.
pub fn free_length(seen: (i128, i128)) -> Range {
    size(seen, seen.0.min(1), size_limit(seen.1))
}

/// A length that is the same everywhere. `chance` is how likely another is to be legal.
pub fn steady_length(length: i128, chance: f32) -> Range {
    let mut range = seen_as((length, length), length, length);
    extend(&mut range.low, -1, &[(1, GuessKind::Smaller, chance)]);
    let larger = [(size_limit(length), GuessKind::Larger, chance)];
    extend(&mut range.high, 1, &larger);
    range
}

/// The count of whole tests, which may always be 1.
pub fn tests(seen: (i128, i128)) -> Range {
    seen_as(seen, seen.0.min(1), seen.1.max(10))
}

pub fn exponent(seen: (i128, i128)) -> Range {
    seen_as(seen, seen.0.min(1), seen.1 + 3)
}

/// About four times the value, but short of the next round number, which may be just past the limit.
fn far_beyond(value: i128) -> i128 {
    match power_of_ten(value) {
        ..=10 => (4 * value).clamp(10, 20),
        round => value.saturating_mul(4).min(round - 1).max(value),
    }
}

/// An integer that counts nothing.
pub fn integers(values: &[i128]) -> Range {
    use GuessKind::*;
    let seen @ (least, greatest) = ends(values.iter().copied());
    let kinds = BTreeSet::from_iter(values).len();
    // A few small values that keep coming back are codes, and the samples show them all.
    let is_code = (-1..=3).contains(&least)
        && greatest <= 3
        && values.len() as i128 > greatest - least + 1 + i128::from(greatest > 1)
        && (least < greatest || values.len() >= 4);
    let round = power_of_ten(greatest.max(-least)).max(10);
    let (low, high) = match kinds {
        _ if is_code => seen,
        // So few values say little about where the range ends.
        ..=3 if greatest < 0 => (least.min(-9), -1),
        ..=3 if least < 0 => (least.min(-9), greatest.max(-least).max(9)),
        ..=3 if least < 100 => (least.min(3), far_beyond(greatest)),
        ..=3 => (power_of_ten(least) / 10, far_beyond(greatest)),
        // Values that fill their range twice over show where it ends.
        _ if values.len() as i128 > 2 * (greatest - least) => seen,
        _ => {
            let gap = (greatest - least) / (kinds as i128 - 1);
            (
                if least - gap <= 3 {
                    least.min(3)
                } else {
                    least
                },
                greatest.max(9),
            )
        }
    };
    let mut range = seen_as(seen, low, high);
    let trust = if is_code { 0.3 } else { 1.0 };
    let smaller = match least {
        ..0 => vec![(-round, Smaller, 0.8), (-LARGEST_NUMBER, Smaller, 0.3)],
        _ => vec![
            (1, Smaller, 0.75),
            (0, Zero, 0.35),
            (-round, Negative, 0.08),
        ],
    };
    let larger = vec![
        (if greatest < 0 { 9 } else { high }, Larger, 0.8),
        (round, Larger, 0.8),
        (100, Larger, 0.7),
        (1000, Larger, 0.55),
        (100_000, Larger, 0.4),
        (LARGEST_NUMBER, Larger, 0.25),
    ];
    for (bound, direction, mut steps) in
        [(&mut range.low, -1, smaller), (&mut range.high, 1, larger)]
    {
        steps.iter_mut().for_each(|step| step.2 *= trust);
        extend(bound, direction, &steps);
    }
    range
}

/// The range, and the digits after the point.
pub fn reals(numbers: &[Decimal]) -> (Range, u32) {
    let places = numbers.iter().map(|it| it.places).max().unwrap_or(0);
    let scaled = |number: &Decimal| number.scaled(places, false).unwrap_or(0);
    let (least, greatest) = ends(numbers.iter().map(scaled));
    let decimal = |units| Decimal { units, places };
    let unit = 10i128.pow(places);
    let round = (power_of_ten(greatest.max(-least)) / unit).max(1);
    let low = if least < 0 {
        least
    } else {
        least.min(unit.max(least / 2))
    };
    let high = Expr::int((greatest + unit - 1).div_euclid(unit));
    let mut range = Range::new(Expr::Constant(decimal(low)), high);
    range.seen = Some((decimal(least), decimal(greatest)));
    if low > 1 {
        (range.low).allow(Expr::Constant(decimal(1)), GuessKind::Smaller, 0.6);
    }
    if low > 0 {
        range.low.allow(Expr::int(0), GuessKind::Zero, 0.45);
    }
    match low {
        ..0 => range.low.allow(Expr::int(-round), GuessKind::Smaller, 0.8),
        _ => range
            .low
            .allow(Expr::int(-round), GuessKind::Negative, 0.15),
    }
    let larger = [
        (round, GuessKind::Larger, 0.8),
        (1000, GuessKind::Larger, 0.4),
    ];
    extend(&mut range.high, 1, &larger);
    (range, places)
}

/// Makes another number the bound. Its own bounds become steps that break this tie.
pub fn tie(range: &mut Range, end: End, to: Formula, chance: f32) {
    let looser = if end == End::Low { Op::Min } else { Op::Max };
    let bound = range.end_mut(end);
    let own = std::mem::replace(bound, Fact::from_samples(to.clone()));
    let beyond = |value: Formula| to.clone().with(looser, value);
    bound.allow(beyond(own.value), GuessKind::Promise, chance);
    for step in own.looser {
        bound.allow(beyond(step.value), step.kind, step.chance * chance);
    }
}

/// A tie which, if it is strict, first loosens to let the two be equal.
pub fn order(range: &mut Range, end: End, other: Formula, is_strict: bool, chance: f32) {
    tie(range, end, other.clone(), chance);
    if is_strict {
        let strict = formula::offset(other.clone(), if end == End::Low { 1 } else { -1 });
        let bound = range.end_mut(end);
        let loose = std::mem::replace(bound, Fact::from_samples(strict));
        bound.allow(other, GuessKind::Promise, chance.max(0.6));
        for step in loose.looser {
            bound.allow(step.value, step.kind, step.chance);
        }
    }
}
