//! Shrinks a failing input. Every candidate is valid, because it is an edit of the value tree.
//!
//! Passes only propose edits. The `Shrinker` owns the order of simplicity, the memory of what
//! was tried, and the best input so far; the `Oracle` runs the solutions.

mod boards;
mod cuts;
mod order;
mod values;

pub use order::Specimen;

use rustc_hash::FxHashSet;

use super::generate::Generator;
use super::random::Random;
use super::repair::Edit;
use super::tree::Spec;
use super::value::Site;

/// How many proposals a pass makes for each thing that it looks at. Coarse rounds come first.
const FINENESS: [usize; 3] = [4, 24, 200];
/// Candidates in one search for a smaller start, and the draws that it may take to find them.
const EXPLORATION: (usize, u64) = (1500, 20_000);

pub trait Oracle {
    /// How many candidates it can try at once.
    fn width(&self) -> usize;

    /// The first candidate that still fails in the same way. It becomes the best.
    fn first_failing(&mut self, candidates: &[Specimen]) -> Option<usize>;

    /// True when the time is up.
    fn should_stop(&self) -> bool;

    /// True when nothing has got smaller for so long that only brief tries are still worth it.
    fn is_stalled(&self) -> bool;
}

/// An edit that is not made until its turn comes.
type Proposal<'a> = Box<dyn Fn() -> Edit<'a> + 'a>;

/// What a pass looks at.
struct View<'a> {
    spec: &'a Spec,
    sites: Vec<Site<'a>>,
    fineness: usize,
}

type Pass = for<'a> fn(&View<'a>, &mut Vec<Proposal<'a>>);

/// Those that can gain most come first.
const PASSES: [Pass; 12] = [
    cuts::delete,
    boards::clear_groups,
    values::flatten,
    values::rescale,
    values::lower_equal,
    cuts::delete_and_compensate,
    cuts::simpler_options,
    values::lower_each,
    boards::slide,
    boards::clear_pairs,
    values::trade,
    cuts::tidy_edges,
];

struct Shrinker<'a> {
    spec: &'a Spec,
    oracle: &'a mut dyn Oracle,
    best: Specimen,
    tried: FxHashSet<[u8; 32]>,
}

/// The simplest input found that fails as `start` does.
pub fn shrink(
    generator: &Generator,
    start: Specimen,
    seed: u64,
    oracle: &mut dyn Oracle,
) -> Specimen {
    let mut shrinker = Shrinker {
        spec: generator.spec(),
        oracle,
        best: start,
        tried: FxHashSet::default(),
    };
    let mut random = Random::new([3, seed, 0]);
    let mut round = 0;
    while !shrinker.oracle.should_stop() {
        let size = shrinker.best.size();
        let has_improved = match FINENESS.get(round) {
            Some(&fineness) => shrinker.sweep(fineness),
            None if shrinker.explore(generator, &mut random) => true,
            None => break,
        };
        if shrinker.best.size() < size {
            round = 0;
        } else if !has_improved || shrinker.oracle.is_stalled() {
            round += 1;
        }
    }
    shrinker.best
}

impl Shrinker<'_> {
    fn sweep(&mut self, fineness: usize) -> bool {
        let mut has_improved = false;
        for pass in PASSES {
            // After a success the same proposal often works again, so the pass goes on from there.
            let mut resume = 0;
            while let Some((index, better)) = self.run_pass(pass, fineness, resume) {
                (resume, self.best, has_improved) = (index, better, true);
            }
        }
        has_improved
    }

    fn run_pass(
        &mut self,
        pass: Pass,
        fineness: usize,
        resume: usize,
    ) -> Option<(usize, Specimen)> {
        let (spec, best) = (self.spec, &self.best);
        let is_over = |oracle: &dyn Oracle| {
            oracle.should_stop() || (oracle.is_stalled() && fineness > FINENESS[0])
        };
        if is_over(self.oracle) {
            return None;
        }
        let mut proposals = Vec::new();
        pass(
            &View {
                spec,
                sites: spec.sites(&best.input),
                fineness,
            },
            &mut proposals,
        );
        let candidates = (resume..proposals.len()).map(|index| {
            let input = spec.repair(&best.input, &proposals[index]())?;
            Some((index, Specimen::of(spec, input)?))
                .filter(|(_, candidate)| candidate.is_simpler_than(best))
        });
        first_failing(self.oracle, &mut self.tried, candidates, is_over)
    }

    /// Leaves a local minimum: tries smaller inputs, both new ones and mutations of the best.
    fn explore(&mut self, generator: &Generator, random: &mut Random) -> bool {
        let (spec, best) = (self.spec, &self.best);
        let seed = random.below(usize::MAX) as u64;
        let draws = EXPLORATION.1 / (1 + best.text.len() as u64 / 200);
        let mut left = EXPLORATION.0;
        let candidates = (0..draws).map_while(|draw| {
            let input = match generator.plan(draw).class() {
                0..3 if draw % 2 == 0 => generator.generate(seed, draw).map(|(input, _)| input),
                _ => (0..1 + random.below(5)).try_fold(best.input.clone(), |input, _| {
                    spec.change(&input, random).or(Some(input))
                }),
            };
            let candidate = input
                .and_then(|input| Specimen::of(spec, input))
                .filter(|c| c.size() < best.size());
            left = left.checked_sub(usize::from(candidate.is_some()))?;
            Some(candidate.map(|candidate| (0, candidate)))
        });
        let found = first_failing(self.oracle, &mut self.tried, candidates, |oracle| {
            oracle.should_stop() || oracle.is_stalled()
        });
        found.map(|(_, better)| self.best = better).is_some()
    }
}

/// Tries the candidates in order, a batch at a time. The result does not depend on the width.
fn first_failing(
    oracle: &mut dyn Oracle,
    tried: &mut FxHashSet<[u8; 32]>,
    mut candidates: impl Iterator<Item = Option<(usize, Specimen)>>,
    is_over: impl Fn(&dyn Oracle) -> bool,
) -> Option<(usize, Specimen)> {
    let digest = |candidate: &Specimen| *blake3::hash(candidate.text.as_bytes()).as_bytes();
    loop {
        let (mut indices, mut batch) = (Vec::new(), Vec::new());
        while batch.len() < oracle.width()
            && !is_over(oracle)
            && let Some(next) = candidates.next()
        {
            if let Some((index, candidate)) =
                next.filter(|(_, candidate)| tried.insert(digest(candidate)))
            {
                indices.push(index);
                batch.push(candidate);
            }
        }
        if batch.is_empty() {
            return None;
        }
        if let Some(first) = oracle.first_failing(&batch) {
            batch[first + 1..]
                .iter()
                .for_each(|unjudged| _ = tried.remove(&digest(unjudged)));
            return Some((indices[first], batch.swap_remove(first)));
        }
    }
}

/// Up to `most` of `0..count`, evenly spread, from the last down.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let taken = count.min(most);
    (0..taken).rev().map(move |turn| {
        if taken == 1 {
            count - 1
        } else {
            (turn as u128 * (count as u128 - 1) / (taken as u128 - 1)) as usize
        }
    })
}

/// Runs within `0..length` as (start, size): the whole, its halves, their halves, and so on,
/// with up to `most` of each size.
fn runs(length: usize, most: usize) -> impl Iterator<Item = (usize, usize)> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        spread(length.div_ceil(size), most)
            .map(move |part| ((part * size).min(length - size), size))
    })
}
