//! Statistics that one disturbed run cannot sway: medians, quartiles and ranks.

use crate::results::Summary;
use crate::sys::CPU_STEP;
use crate::units::to_ms;

/// Fewer inputs say nothing about the noise.
pub(super) const FEWEST_TELLING: usize = 3;
/// A smaller gap can come from where a program happens to lie in memory, on every run alike.
const LEAST_GAP: f64 = 0.03;
/// Standard deviations that chance passes one time in twenty.
const SIGNIFICANT: f64 = 1.96;
/// A shorter time is too coarse to divide by.
const LEAST_DIVISOR_MS: f64 = 0.05;

/// `None` if there are no inputs.
pub(super) fn summarize(inputs: &[f64]) -> Option<Summary> {
    let mut sorted = inputs.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    let quartile = |quarters: usize| {
        let place = last * quarters;
        let (below, above) = (sorted[place / 4], sorted[place.div_ceil(4)]);
        (below + (above - below) * (place % 4) as f64 / 4.0).min(above)
    };
    Some(Summary {
        median_ms: quartile(2),
        spread_ms: (quartile(3) - quartile(1)) / 2.0,
        min_ms: sorted[0],
        max_ms: sorted[last],
        samples_ms: inputs.to_vec(),
    })
}

pub(super) fn median(inputs: &[f64]) -> Option<f64> {
    summarize(inputs).map(|summary| summary.median_ms)
}

/// Whether the difference is beyond the noise, by the Mann-Whitney test.
pub(super) fn is_slower(slow: &Summary, fast: &Summary) -> bool {
    let (ours, theirs) = (&slow.samples_ms, &fast.samples_ms);
    let lead = |a: &f64, b: &f64| f64::from(a.total_cmp(b) as i8) / 2.0;
    let leads = ours
        .iter()
        .flat_map(|a| theirs.iter().map(move |b| lead(a, b)));
    let (m, n) = (ours.len() as f64, theirs.len() as f64);
    let deviation = (m * n * (m + n + 1.0) / 12.0).sqrt();
    let (gap, is_significant) = match ours.len().min(theirs.len()) {
        // With no measure of the noise, only a gross difference counts.
        ..FEWEST_TELLING => (1.0, slow.min_ms > 2.0 * fast.max_ms + 5.0),
        _ => (LEAST_GAP, leads.sum::<f64>() >= SIGNIFICANT * deviation),
    };
    is_significant && slow.median_ms > fast.median_ms * (1.0 + gap) + to_ms(CPU_STEP)
}

pub(super) fn ratio(own: &Summary, fastest: &Summary) -> Option<f64> {
    (fastest.median_ms >= LEAST_DIVISOR_MS).then(|| own.median_ms / fastest.median_ms)
}

/// What is left of a round after its `starts`, unless that is lost in the noise of either.
pub(super) fn work(round: &Summary, startup: &Summary, starts: usize) -> Option<f64> {
    let work = round.median_ms - startup.median_ms * starts as f64;
    let noise = round.spread_ms + startup.spread_ms * starts as f64;
    let least_share = match round.samples_ms.len() {
        ..FEWEST_TELLING => 0.5,
        _ => 0.1,
    };
    (work > (2.0 * noise).max(round.median_ms * least_share)).then_some(work)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;

    fn of(inputs: &[f64]) -> Summary {
        summarize(inputs).unwrap()
    }

    fn times() -> impl Strategy<Value = Vec<f64>> {
        vec(prop_oneof![Just(0.0), 0.0..5.0, 0.0..1e15], 1..20)
    }

    #[test]
    fn one_wild_run_moves_neither_the_median_nor_the_spread() {
        let summary = of(&[12.0, 10.0, 9000.0, 11.0, 13.0]);
        assert_eq!((summary.median_ms, summary.spread_ms), (12.0, 1.0));
        assert_eq!((summary.min_ms, summary.max_ms), (10.0, 9000.0));
        assert_eq!(median(&[1.0, 2.0]), Some(1.5));
        assert_eq!(summarize(&[]), None);
    }

    #[test]
    fn a_difference_must_stand_out_from_the_noise() {
        let fast = of(&[100.0, 110.0, 120.0]);
        assert!(is_slower(&of(&[130.0, 140.0, 150.0]), &fast));
        assert!(!is_slower(&of(&[115.0, 140.0, 150.0]), &fast));
        assert!(!is_slower(&of(&[101.0; 9]), &of(&[100.0; 9])));
        assert!(!is_slower(&of(&[to_ms(CPU_STEP); 9]), &of(&[0.0; 9])));
        assert!(!is_slower(&of(&[19.0]), &of(&[10.0])));
        assert!(is_slower(&of(&[90.0]), &of(&[10.0])));
    }

    #[test]
    fn work_is_what_start_up_leaves() {
        let startup = of(&[10.0; 3]);
        assert_eq!(work(&of(&[100.0; 3]), &startup, 4), Some(60.0));
        assert_eq!(work(&of(&[41.0; 3]), &startup, 4), None);
        assert_eq!(work(&of(&[30.0; 3]), &startup, 4), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn the_median_splits_the_samples(inputs in times()) {
            let summary = of(&inputs);
            let below = inputs.iter().filter(|&&it| it < summary.median_ms).count();
            let above = inputs.iter().filter(|&&it| it > summary.median_ms).count();
            prop_assert!(below.max(above) <= inputs.len() / 2);
            prop_assert!((0.0..=summary.max_ms - summary.min_ms).contains(&summary.spread_ms));
        }

        #[test]
        fn no_figure_is_negative_or_infinite(a in times(), b in times(), starts in 0..500usize) {
            let (a, b) = (of(&a), of(&b));
            prop_assert!(!(is_slower(&a, &b) && is_slower(&b, &a)));
            prop_assert!(!is_slower(&a, &a));
            prop_assert!(ratio(&a, &b).is_none_or(|it| it.is_finite() && it >= 0.0));
            prop_assert!(work(&a, &b, starts).is_none_or(|it| it > 0.0 && it <= a.median_ms));
        }
    }
}
