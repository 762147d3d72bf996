//! The style of one node within one input, and the lists that it gives.

use super::super::random::Random;
use super::super::tree::Bounds;
use super::numbers::{Flavor, Memory, Place};
use super::plan::Extreme;

/// Past this length, a list draws from a palette, so that slow flavours are computed only once.
const LONGEST_DRAWN: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub flavor: Flavor,
    pub pattern: Pattern,
    /// Only this many different values.
    pub palette: Option<usize>,
    /// Keep to one side of zero: -1 or 1. 0 for both.
    pub sign: i8,
    /// Set when nothing may disturb the style.
    pub extreme: Option<Extreme>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Loose,
    Rising,
    Falling,
    Periodic,
    Palindrome,
    Runs,
    /// Up and then down, or down and then up.
    Hill,
    Zigzag,
    /// An arithmetic progression.
    Steps,
    /// Two values that nest like brackets.
    Balanced,
    /// A piece of the previous list.
    Copy,
}

impl Style {
    pub const PLAIN: Self = Self {
        flavor: Flavor::Uniform,
        pattern: Pattern::Loose,
        palette: None,
        sign: 0,
        extreme: None,
    };

    pub fn choose(random: &mut Random, scale: i128) -> Self {
        use Pattern::*;
        Self {
            flavor: Flavor::choose(random, scale),
            pattern: random.weighted(&[
                (Loose, 52),
                (Rising, 8),
                (Falling, 8),
                (Periodic, 6),
                (Palindrome, 4),
                (Runs, 5),
                (Hill, 3),
                (Zigzag, 3),
                (Steps, 3),
                (Balanced, 3),
                (Copy, 5),
            ]),
            palette: random.weighted(&[
                (None, 66),
                (Some(1), 8),
                (Some(2), 12),
                (Some(3), 9),
                (Some(5), 5),
            ]),
            sign: random.weighted(&[(0, 6), (1, 2), (-1, 1)]),
            extreme: None,
        }
    }

    pub fn of(extreme: Extreme) -> Self {
        let at = |place| Flavor::Window { place, width: 0 };
        let (flavor, pattern) = match extreme {
            Extreme::Highest => (at(Place::High), Pattern::Loose),
            Extreme::Lowest => (at(Place::Low), Pattern::Loose),
            Extreme::Scattered | Extreme::Deep => (Flavor::Uniform, Pattern::Loose),
            Extreme::Rising => (Flavor::Uniform, Pattern::Rising),
            Extreme::Falling => (Flavor::Uniform, Pattern::Falling),
        };
        Self {
            flavor,
            pattern,
            extreme: Some(extreme),
            ..Self::PLAIN
        }
    }

    pub fn one(&self, bounds: Bounds, unit: i128, random: &mut Random, memory: &Memory) -> i128 {
        let side = match self.sign {
            1 => Bounds::new(bounds.clamp(0), bounds.high),
            -1 => Bounds::new(bounds.low, bounds.clamp(-1)),
            _ => bounds,
        };
        self.flavor.draw(
            if bounds.low < 0 && bounds.high > 0 {
                side
            } else {
                bounds
            },
            unit,
            random,
            memory,
        )
    }

    pub fn list(
        &self,
        length: usize,
        bounds: Bounds,
        unit: i128,
        random: &mut Random,
        memory: &Memory,
    ) -> Vec<i128> {
        let is_costly =
            matches!(self.flavor, Flavor::Primes | Flavor::Mixed) && length > LONGEST_DRAWN;
        let palette = self.palette.or(is_costly.then_some(LONGEST_DRAWN));
        let mut atoms: Vec<i128> = (0..palette.unwrap_or(length))
            .map(|_| self.one(bounds, unit, random, memory))
            .collect();
        if palette.is_some() {
            atoms = (0..length).map(|_| random.pick(&atoms)).collect();
        }
        self.arrange(&mut atoms, bounds, random, memory);
        // One odd value in a regular list is what most off-by-one mistakes need.
        let is_regular = self.pattern != Pattern::Loose || self.palette.is_some();
        if length > 0 && self.extreme.is_none() && is_regular && random.one_in(4) {
            let anywhere = random.below(length);
            let at = random.pick(&[0, length - 1, anywhere]);
            atoms[at] = Flavor::Mixed.draw(bounds, unit, random, memory);
        }
        atoms
    }

    fn arrange(&self, atoms: &mut [i128], bounds: Bounds, random: &mut Random, memory: &Memory) {
        let length = atoms.len();
        let short = 1 + random.any_size(length as i128 / 2) as usize;
        match self.pattern {
            _ if length < 2 => {}
            Pattern::Periodic => (short..length).for_each(|at| atoms[at] = atoms[at - short]),
            Pattern::Palindrome => {
                (0..length / 2).for_each(|at| atoms[length - 1 - at] = atoms[at])
            }
            Pattern::Runs => (1..length)
                .filter(|_| !random.one_in(short + 1))
                .for_each(|at| atoms[at] = atoms[at - 1]),
            Pattern::Steps => {
                let step = random.pick(&[1, 1, -1, -1, 2, short as i128]);
                (1..length)
                    .for_each(|at| atoms[at] = bounds.clamp(atoms[at - 1].saturating_add(step)));
            }
            Pattern::Balanced => {
                let opener = random.within(bounds);
                let opener = opener - i128::from(opener.abs_diff(bounds.low) % 2 == 1);
                let (mut depth, dives) = (0, random.one_in(4));
                for (at, atom) in atoms.iter_mut().enumerate() {
                    let opens =
                        depth == 0 || (depth < length - at - 1 && (dives || random.one_in(2)));
                    depth = if opens { depth + 1 } else { depth - 1 };
                    *atom = bounds.clamp(opener.saturating_add(i128::from(!opens)));
                }
            }
            Pattern::Copy if !memory.list.is_empty() => {
                let start = if random.one_in(2) {
                    0
                } else {
                    random.below(memory.list.len())
                };
                let source = memory.list.iter().cycle().skip(start);
                atoms
                    .iter_mut()
                    .zip(source)
                    .for_each(|(atom, &copied)| *atom = bounds.clamp(copied));
            }
            _ => self.reorder(atoms, random),
        }
    }

    /// The patterns that only move values, and so keep them distinct.
    pub fn reorder(&self, atoms: &mut [i128], random: &mut Random) {
        let half = atoms.len() / 2;
        match self.pattern {
            Pattern::Rising | Pattern::Steps => atoms.sort_unstable(),
            Pattern::Falling => atoms.sort_unstable_by(|a, b| b.cmp(a)),
            Pattern::Hill => {
                atoms.sort_unstable();
                atoms[if random.one_in(2) {
                    half..2 * half
                } else {
                    0..half
                }]
                .reverse();
            }
            Pattern::Zigzag => {
                atoms.sort_unstable();
                (1..half)
                    .step_by(2)
                    .for_each(|at| atoms.swap(at, 2 * half - 1 - at));
            }
            _ => {}
        }
    }

    /// Of `base..base + length`.
    pub fn permutation(&self, length: usize, base: i128, random: &mut Random) -> Vec<i128> {
        let mut atoms: Vec<i128> = (base..).take(length).collect();
        match self.pattern {
            _ if length < 2 || self.extreme == Some(Extreme::Lowest) => {}
            // One long cycle.
            _ if self.extreme == Some(Extreme::Highest) => atoms.rotate_left(1),
            Pattern::Periodic => {
                atoms.rotate_left(1 + random.any_size(length as i128 - 2) as usize)
            }
            Pattern::Runs | Pattern::Copy => atoms.swap(random.below(length), random.below(length)),
            Pattern::Balanced => atoms
                .chunks_mut(2 + random.any_size(length as i128) as usize)
                .for_each(|cycle| cycle.rotate_left(1)),
            _ => {
                random.shuffle(&mut atoms);
                self.reorder(&mut atoms, random);
            }
        }
        atoms
    }
}
