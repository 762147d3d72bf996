//! Finds a value that meets its conditions where guessing would take for ever.

use super::expr::{Decimal, Expr, Op};
use super::tree::Bounds;

/// A value near `guess`, or `guess` itself, for which all the conditions hold.
pub fn nearest(
    conditions: &[Expr],
    bounds: Bounds,
    guess: i128,
    eval: &mut impl FnMut(&Expr, i128) -> Option<Decimal>,
) -> Option<i128> {
    let mut points = turning_points(conditions, bounds, guess, true, eval);
    points.extend([guess, bounds.low, bounds.high]);
    let near = |centre: i128| [0, -1, 1].map(|step| centre.saturating_add(step));
    let mut values = Vec::from_iter(points.into_iter().flat_map(near));
    values.sort_by_key(|value| value.abs_diff(guess));
    values.into_iter().find(|&value| {
        bounds.contains(value)
            && (conditions.iter()).all(|it| eval(it, value).is_some_and(Decimal::is_true))
    })
}

/// Values worth trying near `guess`: those at which a comparison in the conditions changes its
/// result. `eval` gives an expression's value with the unknown set to a number. Unless it
/// `bisects`, it finds only those that one step reaches.
pub fn turning_points(
    conditions: &[Expr],
    bounds: Bounds,
    guess: i128,
    bisects: bool,
    eval: &mut impl FnMut(&Expr, i128) -> Option<Decimal>,
) -> Vec<i128> {
    let mut points = Vec::new();
    let mut waiting: Vec<&Expr> = conditions.iter().collect();
    while let Some(expression) = waiting.pop() {
        let Expr::Binary(op, sides) = expression else {
            continue;
        };
        waiting.extend(sides.iter());
        if !op.is_comparison() {
            continue;
        }
        let mut gap = |value| {
            Some(
                Op::Subtract
                    .apply(eval(&sides[0], value)?, eval(&sides[1], value)?)?
                    .units,
            )
        };
        // This first step is already exact for a sum or a remainder.
        if let Some(gap) = gap(guess) {
            points.extend([guess.saturating_sub(gap), guess.saturating_add(gap)]);
        }
        if !bisects {
            continue;
        }
        let centre = bounds.clamp(0);
        for (mut low, mut high) in [(centre, bounds.high), (bounds.low, centre)] {
            // An overflow is treated as a sign of its own.
            let side = gap(low).map(i128::signum);
            while low.abs_diff(high) > 1 && gap(high).map(i128::signum) != side {
                let middle = low.midpoint(high);
                *(if gap(middle).map(i128::signum) == side {
                    &mut low
                } else {
                    &mut high
                }) = middle;
            }
            points.extend([low, high, high.saturating_add(1)]);
        }
    }
    points.retain(|&point| bounds.contains(point));
    points
}

/// The highest value from `low` to `high` that fits. `low` must fit, and so must every value up to
/// the result.
pub fn highest(mut low: i128, mut high: i128, mut fits: impl FnMut(i128) -> bool) -> i128 {
    if fits(high) {
        return high;
    }
    // Doubling first, since the answer is mostly near `low`.
    let mut step = 1i128;
    while let Some(next) = low.checked_add(step).filter(|&next| next < high) {
        match fits(next) {
            true => (low, step) = (next, step.saturating_mul(4)),
            false => high = next,
        }
    }
    while low.abs_diff(high) > 1 {
        let middle = low.midpoint(high);
        *(if fits(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}
