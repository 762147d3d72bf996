//! Where in its range a number falls. Uniform numbers never collide, never sit on a bound,
//! and are never a square, and those are the numbers that break solutions.

use super::super::random::Random;
use super::super::tree::Bounds;

/// Limits of integer types, common infinities, and common moduli.
const SPECIAL_VALUES: [i128; 9] = [
    1 << 15,
    1 << 16,
    1 << 31,
    1 << 32,
    1 << 53,
    1 << 63,
    998_244_353,
    1_000_000_007,
    0x3f3f_3f3f,
];

#[derive(Clone, Copy, Debug)]
pub enum Flavor {
    Uniform,
    /// Every number of digits is as likely as another.
    AnySize,
    /// Within `width` of a place, so that values collide.
    Window {
        place: Place,
        width: i128,
    },
    /// The bounds, zero, and their neighbours.
    Edges,
    /// Powers, squares and special values, give or take one.
    Round,
    /// Primes, their squares and their products.
    Primes,
    /// Primes just under the upper bound. Only a search for slow inputs asks for it.
    LargePrimes,
    Multiples {
        of: i128,
    },
    /// Values from elsewhere in the input, and their sums and differences.
    Echo,
    /// Another flavour for each value.
    Mixed,
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Zero,
    Low,
    High,
    /// This many 65,536ths of the way up.
    Inside(u128),
}

/// The values made so far, for later ones to echo.
#[derive(Default)]
pub struct Memory {
    values: Vec<i128>,
    next: usize,
    /// The latest list.
    pub list: Vec<i128>,
}

impl Memory {
    const SIZE: usize = 24;

    pub fn note(&mut self, value: i128) {
        match self.values.get_mut(self.next) {
            Some(oldest) => *oldest = value,
            None => self.values.push(value),
        }
        self.next = (self.next + 1) % Self::SIZE;
    }

    fn echo(&self, random: &mut Random) -> Option<i128> {
        let pool = if self.list.is_empty() || random.one_in(2) {
            &self.values
        } else {
            &self.list
        };
        let [a, b] = [(); 2].map(|()| pool.get(random.below(pool.len().max(1))).copied());
        let (a, b) = (a?, b?);
        match random.below(12) {
            0 => a.checked_add(random.pick(&[-1, 1])),
            1 | 2 => a.checked_add(b),
            3 => a.checked_sub(b),
            4 => a.checked_mul(random.pick(&[-1, 2, b])),
            5 => {
                let all = random.one_in(3);
                let mut some = self
                    .list
                    .iter()
                    .take(64)
                    .filter(|_| all || random.one_in(2));
                some.try_fold(0i128, |sum, &value| sum.checked_add(value))
            }
            _ => Some(a),
        }
    }
}

impl Flavor {
    pub fn choose(random: &mut Random, scale: i128) -> Self {
        let width = random.pick(&[0, 1, 1, 2, 2, 3, 5, 10, scale.min(1 << 20)]);
        let window = |place| Self::Window { place, width };
        let inside = Place::Inside(random.below(1 << 16) as u128);
        let of = 2 + random.any_size(1 << 20);
        random.weighted(&[
            (Self::Uniform, 20),
            (Self::AnySize, 6),
            (window(Place::Zero), 14),
            (window(Place::High), 10),
            (window(Place::Low), 4),
            (window(inside), 5),
            (window(Place::Inside(1 << 15)), 3),
            (Self::Edges, 9),
            (Self::Round, 9),
            (Self::Primes, 3),
            (Self::Multiples { of }, 3),
            (Self::Echo, 7),
            (Self::Mixed, 9),
        ])
    }

    /// `unit` is the stored value of the number 1, which is more than 1 for real numbers.
    pub fn draw(self, bounds: Bounds, unit: i128, random: &mut Random, memory: &Memory) -> i128 {
        let largest = bounds.high.max(bounds.low.saturating_neg()).max(1);
        let signed = |value: i128, random: &mut Random| match bounds.contains(-value) {
            true if !bounds.contains(value) || random.one_in(2) => -value,
            _ => value,
        };
        let value = match self {
            Self::Uniform => None,
            Self::AnySize => Some(random.any_size(largest)).map(|value| signed(value, random)),
            Self::Window { place, width } => {
                let centre = match place {
                    Place::Zero => 0,
                    Place::Low => bounds.low,
                    Place::High => bounds.high,
                    Place::Inside(part) => {
                        let width = bounds.width();
                        let offset =
                            (width >> 16) * part + (((width & 0xffff) * part + part) >> 16);
                        bounds.low.saturating_add_unsigned(offset)
                    }
                };
                // Real numbers collide, and round badly, on whole numbers, halves and tenths.
                let step = (unit / random.pick(&[1, 1, 2, 10])).max(1);
                let value = random.within(bounds.around(centre, width.saturating_mul(unit)));
                Some(bounds.clamp(value - value % step))
            }
            Self::Edges => {
                let edge = random.pick(&[bounds.low, bounds.high, bounds.low, bounds.high, 0]);
                Some(bounds.clamp(edge.saturating_add(random.pick(&[0, 0, 0, 1, -1]))))
            }
            Self::Round => round(largest / unit, random)
                .and_then(|value| {
                    value
                        .checked_mul(unit)?
                        .checked_add(random.pick(&[0, 0, -1, -1, 1]))
                })
                .map(|value| signed(value, random)),
            Self::Primes => primes(largest, random).map(|value| signed(value, random)),
            Self::LargePrimes => large_prime(bounds.high, random),
            Self::Multiples { of } => {
                let of = if of > largest / 2 {
                    2 + of % (largest.isqrt() + 1)
                } else {
                    of
                };
                Some(random.within(bounds) / of * of)
            }
            Self::Echo => memory.echo(random).filter(|_| !random.one_in(4)),
            Self::Mixed => Some(Self::choose(random, 10).draw(bounds, unit, random, memory)),
        };
        value
            .filter(|&value| bounds.contains(value))
            .unwrap_or_else(|| random.within(bounds))
    }
}

/// Up to `most`: of any size, or near the top, where floating point runs out of digits.
fn root(most: i128, random: &mut Random) -> i128 {
    match random.below(3) {
        0 => random.any_size(most),
        1 => random.between(0, most),
        _ => most - random.any_size(most.min(16)),
    }
}

/// A number up to `most` that has a pattern.
pub fn round(most: i128, random: &mut Random) -> Option<i128> {
    let power = |base: i128, random: &mut Random| {
        Some(base.pow(random.below(most.checked_ilog(base)? as usize + 1) as u32))
    };
    match random.below(10) {
        0..=2 => power(2, random),
        3 => power(10, random),
        4 => power(random.pick(&[3, 5, 7]), random),
        5 => random
            .any_size(1 << (most.checked_ilog2()? / 3))
            .checked_pow(3),
        6 => Some(random.pick(&SPECIAL_VALUES)).filter(|&value| value <= most),
        _ => Some(root(most.isqrt(), random).pow(2)),
    }
}

fn large_prime(most: i128, random: &mut Random) -> Option<i128> {
    let most = most.clamp(0, u64::MAX.into());
    let start = most - random.between(0, (most / 100).min(100_000));
    (2..=start)
        .rev()
        .find(|&n| primal_check::miller_rabin(n as u64))
}

fn primes(most: i128, random: &mut Random) -> Option<i128> {
    let most = most.min(u64::MAX.into());
    let kind = random.below(4);
    let mut prime = |most: i128| {
        (2..=root(most, random))
            .rev()
            .find(|&n| primal_check::miller_rabin(n as u64))
    };
    match kind {
        0 => prime(most),
        1 => prime(most.isqrt()).map(|prime| prime * prime),
        2 => Some(prime(most.isqrt())? * prime(most.isqrt())?),
        // Many divisors.
        _ => (0..64).try_fold(1, |value: i128, _| {
            Some(value * random.pick(&[2, 2, 2, 3, 3, 5, 7, 11, 13]))
                .filter(|&more| more <= most)
                .or(Some(value))
        }),
    }
}
