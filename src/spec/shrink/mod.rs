//! Shrinks a failing input. Every candidate is valid, because it is an edit of the value tree.
//!
//! Passes only propose edits. The `Shrinker` owns the order of simplicity, the memory of what
//! was tried, and the best input so far; the `Tester` runs the solutions.

mod cuts;
mod grids;
mod order;
mod values;

pub use order::Candidate;

use rustc_hash::FxHashSet;

use super::generate::Generator;
use super::random::Random;
use super::repair::Edit;
use super::tree::Spec;
use super::value::Occurrence;

#[derive(Clone, Copy)]
enum Round {
    /// Every pass, with this many proposals for each thing that it looks at.
    Sweep(usize),
    /// A search for a smaller start, among this many candidates.
    Explore(usize),
}

const COARSE: usize = 4;
/// Cheap rounds come first. Whenever the input gets smaller, they start again.
const ROUNDS: [Round; 5] = [
    Round::Sweep(COARSE),
    Round::Explore(300),
    Round::Sweep(24),
    Round::Sweep(200),
    Round::Explore(1500),
];
/// Limits the changes that do not reduce the size, both in a row and over all rounds.
const MOST_REPEATS: usize = 3;
/// An input longer than this is slow to shrink, so a smaller failing input is sought first.
const LONG: usize = 2000;

pub trait Tester {
    /// How many candidates it can try at once.
    fn width(&self) -> usize;

    /// The first candidate that still fails in the same way. It becomes the best.
    fn first_failing(&mut self, candidates: &[Candidate]) -> Option<usize>;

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
    occurrences: Vec<Occurrence<'a>>,
    fineness: usize,
}

type Pass = for<'a> fn(&View<'a>, &mut Vec<Proposal<'a>>);

/// The passes that can gain most come first.
const PASSES: [Pass; 14] = [
    cuts::delete,
    grids::clear_groups,
    cuts::delete_together,
    cuts::concentrate,
    values::flatten,
    values::rescale,
    values::lower_equal,
    cuts::delete_and_compensate,
    cuts::simpler_options,
    values::lower_each,
    grids::slide,
    grids::clear_pairs,
    values::trade,
    cuts::tidy_edges,
];

struct Shrinker<'a> {
    spec: &'a Spec,
    tester: &'a mut dyn Tester,
    best: Candidate,
    tried: FxHashSet<[u8; 32]>,
}

/// The simplest input found that fails as `start` does.
pub fn shrink(
    generator: &Generator,
    start: Candidate,
    seed: u64,
    tester: &mut dyn Tester,
) -> Candidate {
    let mut shrinker = Shrinker {
        spec: generator.spec(),
        tester,
        best: start,
        tried: FxHashSet::default(),
    };
    let mut random = Random::new([3, seed, 0]);
    if shrinker.best.text.len() > LONG {
        shrinker.explore(generator, &mut random, 300);
    }
    let (mut round, mut laps, mut is_simpler) = (0, 0, false);
    while !shrinker.tester.should_stop() {
        let size = shrinker.best.size();
        is_simpler |= match ROUNDS[round] {
            Round::Sweep(fineness) => shrinker.sweep(fineness),
            Round::Explore(candidates) => shrinker.explore(generator, &mut random, candidates),
        };
        round += 1;
        if shrinker.best.size() < size {
            (round, laps, is_simpler) = (0, 0, false);
        } else if round == ROUNDS.len() {
            if !is_simpler || laps == MOST_REPEATS || shrinker.tester.is_stalled() {
                break;
            }
            (round, laps, is_simpler) = (0, laps + 1, false);
        }
    }
    shrinker.best
}

impl Shrinker<'_> {
    fn sweep(&mut self, fineness: usize) -> bool {
        let mut has_improved = false;
        for pass in PASSES {
            // After a success the same proposal often works again, so the pass goes on from there.
            let (mut resume, mut repeats) = (0, 0);
            while let Some((index, better)) = self.run_pass(pass, fineness, resume) {
                let is_crawling = index == resume && better.size() == self.best.size();
                repeats = if is_crawling { repeats + 1 } else { 0 };
                resume = index + usize::from(repeats >= MOST_REPEATS);
                (self.best, has_improved) = (better, true);
            }
        }
        has_improved
    }

    fn run_pass(
        &mut self,
        pass: Pass,
        fineness: usize,
        resume: usize,
    ) -> Option<(usize, Candidate)> {
        let (spec, best) = (self.spec, &self.best);
        let is_over = |tester: &dyn Tester| {
            tester.should_stop() || (tester.is_stalled() && fineness > COARSE)
        };
        if is_over(self.tester) {
            return None;
        }
        let mut proposals = Vec::new();
        pass(
            &View {
                spec,
                occurrences: spec.occurrences(&best.input),
                fineness,
            },
            &mut proposals,
        );
        let candidates = (resume..proposals.len()).map(|index| {
            let input = spec.repair(&best.input, &proposals[index]())?;
            Some((index, Candidate::of(spec, input)?))
                .filter(|(_, candidate)| candidate.is_simpler_than(best))
        });
        first_failing(self.tester, &mut self.tried, candidates, is_over)
    }

    /// Leaves a local minimum: tries smaller inputs, both new ones and mutations of the best.
    fn explore(&mut self, generator: &Generator, random: &mut Random, most: usize) -> bool {
        let (spec, best) = (self.spec, &self.best);
        let seed = random.below(usize::MAX) as u64;
        let mut left = most;
        let candidates = (1..12 * most as u64).map_while(|draw| {
            let input = match generator.plan(draw).is_small() {
                true if draw % 2 == 0 || best.text.len() > LONG => {
                    generator.generate(seed, draw).map(|(input, _)| input)
                }
                _ if best.text.len() > LONG => None,
                _ => (0..1 + random.below(5)).try_fold(best.input.clone(), |input, _| {
                    spec.change(&input, random).or(Some(input))
                }),
            };
            let candidate = input
                .and_then(|input| Candidate::of(spec, input))
                .filter(|c| c.size() < best.size());
            left = left.checked_sub(usize::from(candidate.is_some()))?;
            Some(candidate.map(|candidate| (0, candidate)))
        });
        let found = first_failing(self.tester, &mut self.tried, candidates, |tester| {
            tester.should_stop() || tester.is_stalled()
        });
        found.map(|(_, better)| self.best = better).is_some()
    }
}

/// Tries the candidates in order, a batch at a time. The result does not depend on the width.
fn first_failing(
    tester: &mut dyn Tester,
    tried: &mut FxHashSet<[u8; 32]>,
    mut candidates: impl Iterator<Item = Option<(usize, Candidate)>>,
    is_over: impl Fn(&dyn Tester) -> bool,
) -> Option<(usize, Candidate)> {
    let digest = |candidate: &Candidate| *blake3::hash(candidate.text.as_bytes()).as_bytes();
    loop {
        let (mut indices, mut batch) = (Vec::new(), Vec::new());
        while batch.len() < tester.width()
            && !is_over(tester)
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
        if let Some(first) = tester.first_failing(&batch) {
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
