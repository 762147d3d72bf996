//! How large each input of a stream is meant to be. It depends on the input's number alone,
//! so a scheduler can tell what a number will cost before generating it.

use super::super::random::Random;

/// How far above its lowest a size may go, at each level. The last is no limit.
const SCALES: [i128; 11] = [2, 3, 5, 8, 12, 18, 30, 100, 1000, 20_000, i128::MAX];
const TOP: usize = SCALES.len() - 1;
const LEVEL_WEIGHTS: [usize; 11] = [9, 14, 16, 13, 9, 6, 6, 6, 5, 4, 12];

/// The bytes that an input aims to stay under: well below the limit, which is for specs that
/// leave no choice.
const LARGEST_ALLOWANCE: i128 = 24 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(super) level: usize,
    pub(super) reach: Reach,
    pub(super) strategy: Strategy,
}

/// How far from zero the numbers may go. A brute force can be slow in them, too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Near,
    Middling,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// The input draws its own styles.
    Swarm,
    /// The largest sizes, and everything else at one extreme.
    Extreme(Extreme),
    /// Every choice is uniform: the baseline that the styles are measured against.
    Uniform,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Highest,
    Lowest,
    Scattered,
    Rising,
    Falling,
    /// The deepest shape, with random values.
    Deep,
}

pub const EXTREMES: [Extreme; 6] = [
    Extreme::Highest,
    Extreme::Scattered,
    Extreme::Deep,
    Extreme::Rising,
    Extreme::Falling,
    Extreme::Lowest,
];

impl Plan {
    /// The stream starts tiny, climbs to the largest size, and meets each extreme once.
    pub const OPENING: u64 = 50;
    /// A small input whose numbers range freely: the one to show when only one is wanted.
    pub const SAMPLE: u64 = 17;
    /// The number of values that `class` takes.
    pub const CLASSES: usize = 12;

    /// Numbers count from 1.
    pub fn of(number: u64) -> Self {
        const CLIMB: [usize; 15] = [0, 1, 1, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8, 9, TOP];
        let mut random = Random::new([2, 0, number]);
        let levels: [(usize, usize); 11] =
            std::array::from_fn(|level| (level, LEVEL_WEIGHTS[level]));
        let mut plan = Self {
            level: random.weighted(&levels),
            reach: random.weighted(&[(Reach::Near, 4), (Reach::Middling, 1), (Reach::Full, 5)]),
            strategy: Strategy::Swarm,
        };
        match number {
            1..=15 => (plan.level, plan.reach) = (CLIMB[number as usize - 1], Reach::Near),
            16 => (plan.level, plan.reach) = (2, Reach::Middling),
            Self::SAMPLE => (plan.level, plan.reach) = (2, Reach::Full),
            18..=Self::OPENING if number.is_multiple_of(6) => {
                (plan.level, plan.reach) = (TOP, Reach::Full);
                plan.strategy = Strategy::Extreme(EXTREMES[number as usize / 6 - 3]);
            }
            18..=Self::OPENING => plan.level %= 5,
            _ => {}
        }
        plan
    }

    pub fn uniform() -> Self {
        Self {
            level: TOP,
            reach: Reach::Full,
            strategy: Strategy::Uniform,
        }
    }

    /// Whether neither its sizes nor its numbers may go further than `other`'s.
    pub fn is_within(self, other: Self) -> bool {
        self.level <= other.level && self.reach <= other.reach
    }

    /// `None` for a uniform plan, which says nothing about the size.
    pub fn if_sized(self) -> Option<Self> {
        (self.strategy != Strategy::Uniform).then_some(self)
    }

    pub(in crate::spec) fn is_small(self) -> bool {
        self.level <= 5
    }

    pub fn is_tiny(self) -> bool {
        self.level <= 2
    }

    pub fn is_large(self) -> bool {
        self.level >= TOP - 2
    }

    pub fn is_smallest(self) -> bool {
        self.level == 0 && self.reach == Reach::Near
    }

    /// Whether it suits this place in a set of cases, counted from 0. Any eight places in a row
    /// have tiny, middling and the largest inputs.
    pub fn suits_place(self, place: usize) -> bool {
        let is_extreme = matches!(self.strategy, Strategy::Extreme(_));
        match place % 8 {
            0 => (2..=4).contains(&self.level),
            1 | 5 if place < 4 * EXTREMES.len() => is_extreme,
            2 => (5..=7).contains(&self.level),
            3 => self.is_top() && !is_extreme && self.reach != Reach::Full,
            4 => (8..TOP).contains(&self.level),
            6 => self.level <= 1,
            7 => (3..=6).contains(&self.level) && self.reach == Reach::Full,
            _ => self.is_top(),
        }
    }

    /// Plans of one class cost about the same to run.
    pub fn class(self) -> usize {
        let band = [4, 7, 9].iter().filter(|&&last| self.level > last).count();
        band * 3 + self.reach as usize
    }

    /// The percentage of a search that its class may take, if it is a costly one.
    pub fn share(self) -> u32 {
        match self.reach {
            Reach::Near => 5,
            Reach::Middling => 2,
            Reach::Full if self.level == TOP => 30,
            Reach::Full => 8,
        }
    }

    pub(super) fn is_top(self) -> bool {
        self.level == TOP
    }

    pub(super) fn scale(self) -> i128 {
        SCALES[self.level]
    }

    pub(super) fn allowance(self) -> i128 {
        let scale = self.scale().min(LARGEST_ALLOWANCE);
        (400 + scale * (100 + 8 * scale.min(100)))
            .min(LARGEST_ALLOWANCE >> (2 * (TOP - self.level).min(1)))
    }

    /// The distance from zero that numbers stay within, where their bounds let them.
    pub(super) fn magnitude(self) -> i128 {
        let near = self.scale().clamp(10, 1_000_000);
        match self.reach {
            Reach::Near => near,
            Reach::Middling => near * 1000,
            Reach::Full => i128::MAX,
        }
    }
}
