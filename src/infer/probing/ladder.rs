//! Finds how far a number may go, by trying round numbers first.

use crate::error::Cancellable;
use crate::infer::draft::End;

pub const FARTHEST: i128 = 4_000_000_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The farthest value that was accepted.
    pub accepted: i128,
    /// The nearest value beyond it that was refused.
    pub refused: Option<i128>,
}

impl Reach {
    /// The bound, if it is known exactly.
    pub fn limit(self) -> Option<i128> {
        (self.refused?.abs_diff(self.accepted) == 1).then_some(self.accepted)
    }
}

pub struct Climb {
    pub end: End,
    /// A value that is known to be legal.
    pub from: i128,
    pub to: i128,
    /// The most round numbers to pass in one step. A size takes short steps, as large inputs are slow.
    pub stride: usize,
    /// How many values to try between two round numbers.
    pub refinements: usize,
}

impl Climb {
    /// `accepts` gives `None` if it cannot tell, which ends the climb.
    pub fn run(
        &self,
        mut accepts: impl FnMut(i128) -> Cancellable<Option<bool>>,
    ) -> Cancellable<Reach> {
        // Values are mirrored for the lower end, so that the climb is always upwards.
        let sign = if self.end == End::Low { -1 } else { 1 };
        let (mut good, mut bad) = (self.from * sign, None);
        let mut rungs = round_numbers();
        rungs.retain(|&rung| rung < self.to * sign);
        rungs.push(self.to * sign);
        let (mut stride, mut refinements) = (1, 0);
        loop {
            rungs.retain(|&rung| rung > good && bad.is_none_or(|bad| rung < bad));
            let next = match bad {
                None if rungs.is_empty() => break,
                None => rungs[stride.min(rungs.len()) - 1],
                Some(_) if !rungs.is_empty() => rungs[rungs.len() / 2],
                Some(bad) if bad == good + 1 || refinements == self.refinements => break,
                Some(bad) => {
                    refinements += 1;
                    // Most bounds are round, or one short of round.
                    match refinements {
                        1 => good + 1,
                        2 => bad - 1,
                        _ => good.midpoint(bad),
                    }
                }
            };
            match accepts(next * sign)? {
                Some(true) => good = next,
                Some(false) => bad = Some(next),
                None => break,
            }
            stride = (stride * 2).min(self.stride);
        }
        Ok(Reach {
            accepted: good * sign,
            refused: bad.map(|bad| bad * sign),
        })
    }
}

/// Of both signs, in rising order.
pub fn round_numbers() -> Vec<i128> {
    let positive = (0..=18).flat_map(|power| [1, 2, 3, 5].map(|head| head * 10i128.pow(power)));
    let positive = positive.chain([i32::MAX.into()]);
    let mut all = Vec::from_iter(positive.flat_map(|it| [it, -it]).chain([0]));
    all.sort_unstable();
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_bound_takes_few_tries_and_any_bound_is_found() {
        for (end, limit, most_tries) in [
            (End::High, 200_000, 12),
            (End::High, 999_999_999, 14),
            (End::High, 10_633, 24),
            (End::High, 7, 3),
            (End::Low, 2, 5),
            (End::Low, -1000, 12),
        ] {
            let (to, mut tries) = (if end == End::Low { -FARTHEST } else { FARTHEST }, 0);
            let climb = Climb {
                end,
                from: 7,
                to,
                stride: 16,
                refinements: 30,
            };
            let reach = climb.run(|value| {
                tries += 1;
                Ok(Some((limit.min(7)..=limit.max(7)).contains(&value)))
            });
            assert_eq!(reach.unwrap().limit(), Some(limit));
            assert!(tries <= most_tries, "{limit} took {tries}");
        }
    }
}
