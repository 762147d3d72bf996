//! Inputs that are meant to be slow: the largest sizes in each style, and a series of smaller
//! sizes.

use super::super::random::Random;
use super::super::tree::{Bounds, Count, Spec};
use super::super::value::Values;
use super::Generator;
use super::lists::{Pattern, Style};
use super::numbers::Flavor;
use super::plan::{Extreme, Plan, Strategy};

const STREAM: u64 = 3;

/// How far up their ranges the sizes go, as a part of `TOP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeLevel(u64);

/// What a heavy input fixes in addition to its plan.
#[derive(Clone, Copy)]
pub struct HeavyOptions {
    /// Decides the shapes of graphs and grids.
    pub extreme: Extreme,
    pub style: Style,
    pub has_most_tests: bool,
    pub size_level: SizeLevel,
    /// Nothing in the spec has a length to choose, so the size level limits its values instead.
    pub is_fixed_in_size: bool,
}

impl SizeLevel {
    pub const BOTTOM: Self = Self(0);
    /// A few thousand, where the top is 200,000.
    pub const MIDDLE: Self = Self(1 << 55);
    pub const TOP: Self = Self(1 << 60);

    /// Long strides at first, for ranges such as 1 to 10^18; short ones near the top.
    pub fn steps() -> Vec<Self> {
        let halvings = [50, 40, 30, 24, 18, 14, 12, 10, 8, 6, 5, 4, 3].map(|it| Self::TOP.0 >> it);
        let eighths = [2, 3, 4, 6, 8].map(|it| Self::TOP.0 / 8 * it);
        halvings.into_iter().chain(eighths).map(Self).collect()
    }

    pub(super) fn within(self, bounds: Bounds) -> i128 {
        let (width, part, whole) = (bounds.width(), u128::from(self.0), u128::from(Self::TOP.0));
        let above = width / whole * part + width % whole * part / whole;
        bounds.low.saturating_add_unsigned(above)
    }
}

/// The styles that are most likely to be a solution's worst case come first.
fn styles() -> [(Extreme, Style); 11] {
    use Extreme::*;
    let pure = |extreme| (extreme, Style::of(extreme));
    let (random, mut primes) = (Style::of(Scattered), Style::of(Scattered));
    (primes.flavor, primes.palette) = (Flavor::LargePrimes, Some(200));
    let arranged = |pattern| Style { pattern, ..random };
    let palette = Some(2);
    let flavor = Flavor::Edges;
    [
        pure(Scattered),
        pure(Rising),
        pure(Highest),
        (Deep, primes),
        pure(Falling),
        pure(Lowest),
        pure(Deep),
        (Lowest, Style { flavor, ..random }),
        (Scattered, Style { palette, ..random }),
        (Rising, arranged(Pattern::Hill)),
        (Scattered, arranged(Pattern::Zigzag)),
    ]
}

impl Spec {
    pub(in crate::spec) fn is_fixed_in_size(&self) -> bool {
        let counts = self.body.all_nodes().into_iter().flat_map(|it| it.counts());
        !self.names.iter().any(|name| name.is_size) && !counts.into_iter().any(Count::is_range)
    }
}

impl Generator {
    /// How many of the first heavy inputs have a fixed style.
    pub fn heavy_styles(&self) -> u64 {
        styles().len() as u64 * self.test_counts()
    }

    /// Each style is tried as one large test and, where there are tests, as the most of them.
    fn test_counts(&self) -> u64 {
        1 + u64::from(self.spec.names.iter().any(|name| name.counts_tests))
    }

    /// Heavy input `number`, counted from 0. After the fixed styles, each input draws its own.
    pub fn heavy(&self, seed: u64, number: u64) -> Option<(Values, String)> {
        let style = styles()
            .get((number / self.test_counts()) as usize)
            .copied();
        let has_most_tests = number % self.test_counts() == 1;
        let heavy = style.map(|style| self.heavy_options(style, has_most_tests, SizeLevel::TOP));
        self.generate_heavy(heavy, seed, number)
    }

    /// A random input of a given size. If only values can grow, they are primes, since the time
    /// for one random number says little.
    pub fn at_size(&self, seed: u64, size_level: SizeLevel) -> Option<(Values, String)> {
        let [random, _, _, (_, primes), ..] = styles();
        let style = match self.spec.is_fixed_in_size() {
            true => (Extreme::Scattered, primes),
            false => random,
        };
        self.generate_heavy(Some(self.heavy_options(style, false, size_level)), seed, 0)
    }

    fn heavy_options(
        &self,
        (extreme, style): (Extreme, Style),
        has_most_tests: bool,
        size_level: SizeLevel,
    ) -> HeavyOptions {
        HeavyOptions {
            extreme,
            style,
            has_most_tests,
            size_level,
            is_fixed_in_size: self.spec.is_fixed_in_size(),
        }
    }

    fn generate_heavy(
        &self,
        heavy: Option<HeavyOptions>,
        seed: u64,
        number: u64,
    ) -> Option<(Values, String)> {
        let plan = Plan {
            strategy: heavy.map_or(Strategy::Swarm, |it| Strategy::Extreme(it.extreme)),
            ..Plan::uniform()
        };
        let random = &mut Random::new([STREAM, seed, number]);
        self.attempts(plan, heavy, random, &mut 0).ok()
    }
}
