//! Turns what the solutions did on an input into features, each with a score to beat.

use std::hash::{BuildHasher, Hash};
use std::time::Duration;

use rustc_hash::FxBuildHasher;

use crate::blob::Blob;
use crate::exec::{Comparison, Trace, Unconfirmed};
use crate::trial::Trial;

/// A longer input is not observed, and is kept only for its output or its time.
pub const LONGEST_SMALL: u64 = 8 << 10;
const LONGEST_LARGE: u64 = 4 << 20;
const OUTPUT_READ: usize = 200;
/// Shorter times are mostly noise.
const TELLING_TIME: Duration = Duration::from_millis(2).saturating_add(crate::sys::CPU_STEP);
/// So many inputs are kept only because they are legal.
const LEGAL_INPUTS: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A block with a rough count, or the results of a comparison.
    Code,
    /// The blocks of all the solutions together.
    Paths,
    Output,
    /// A sample, or an input that a validator accepted.
    Legal,
    /// How near two compared values came.
    Closeness,
    /// The most steps, the deepest recursion, or the largest value at some place.
    Height,
    /// The same for a large input.
    Large,
}

pub struct Feature {
    pub kind: Kind,
    pub key: u64,
    pub score: u64,
    pub compared: Option<[i64; 2]>,
}

/// An input on which no solution failed.
pub struct Passed {
    pub text: Blob,
    pub stage: usize,
    /// The start of the first solution's output.
    output: Vec<u8>,
    /// Of the slowest solution but the reference, which may be meant to be slow.
    time: Duration,
}

fn hash(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one(key)
}

fn bits(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

impl Feature {
    pub fn new(kind: Kind, key: impl Hash, score: u64) -> Self {
        Self {
            kind,
            key: hash(key),
            score,
            compared: None,
        }
    }

    /// An input has it or not, and the shortest that has it is kept.
    pub fn is_novelty(&self) -> bool {
        matches!(self.kind, Kind::Code | Kind::Paths | Kind::Output)
    }
}

impl Passed {
    pub fn of(trial: &Trial<Unconfirmed>, stage: usize, reference: Option<usize>) -> Self {
        let output =
            (trial.runs.first()).map(|it| it.outcome.as_ref().stdout.slice(0, OUTPUT_READ));
        let others = (trial.runs.iter()).filter(|it| Some(it.solution) != reference);
        Self {
            text: trial.input.text.clone(),
            stage,
            output: output.and_then(Result::ok).unwrap_or_default(),
            time: (others.map(|it| it.outcome.as_ref().cpu).max()).unwrap_or_default(),
        }
    }

    pub fn is_small(&self) -> bool {
        self.text.len() <= LONGEST_SMALL
    }

    /// Each length has its own heights, or every climb would end at the longest inputs.
    fn height(&self, key: impl Hash, score: u64) -> Feature {
        let kind = match self.is_small() {
            true => Kind::Height,
            false => Kind::Large,
        };
        Feature::new(kind, (key, bits(self.text.len()).max(6).div_ceil(3)), score)
    }

    fn novelty(&self, kind: Kind, key: impl Hash) -> Feature {
        Feature::new(kind, key, u64::MAX - self.text.len())
    }

    /// `traces` has a place for each solution that is observed. `serial` counts the inputs that a
    /// validator has accepted, if there is one.
    pub fn features(&self, traces: &[Option<&Trace>], serial: Option<u64>) -> Vec<Feature> {
        let output = String::from_utf8_lossy(&self.output);
        let words = Vec::from_iter(output.split_whitespace());
        let size = |word: &&str| Some(word.parse::<f64>().ok()?.abs().to_bits());
        let mut all = Vec::new();
        if self.text.len() <= LONGEST_LARGE {
            all.extend((words.iter().filter_map(size).max()).map(|it| self.height("output", it)));
            if self.time >= TELLING_TIME {
                all.push(self.height("time", self.time.as_micros() as u64));
            }
        }
        if !self.is_small() {
            return all;
        }
        let form = (
            bits(words.len() as u64),
            words.first().map(|it| form_of(it)),
        );
        all.push(self.novelty(Kind::Output, form));
        // The latest are kept, so that changes wander far from the samples.
        all.extend(serial.map(|it| Feature::new(Kind::Legal, it % LEGAL_INPUTS, it)));
        let mut paths = 0u64;
        for (who, trace) in traces.iter().enumerate() {
            let Some(trace) = trace else { continue };
            for &(block, count) in &trace.blocks {
                all.push(self.novelty(Kind::Code, (who, block, bits(count))));
                paths = paths.wrapping_add(hash((who, block)).swap_bytes());
            }
            for comparison in &trace.comparisons {
                self.add_comparison(who, comparison, &mut all);
            }
            all.push(self.height((who, "steps"), trace.steps));
            all.push(self.height((who, "depth"), trace.depth));
        }
        all.extend((paths != 0).then(|| self.novelty(Kind::Paths, paths)));
        all
    }

    fn add_comparison(&self, who: usize, seen: &Comparison, all: &mut Vec<Feature>) {
        let (site, [left, right]) = ((who, seen.site), seen.closest);
        all.push(self.novelty(Kind::Code, (site, seen.results, "results")));
        all.push(self.height(site, seen.largest));
        if seen.results & Comparison::EQUAL == 0 {
            // Of two that are as near, the shorter input has fewer values to try.
            let gap = (left.abs_diff(right).saturating_mul(16))
                .saturating_add(bits(self.text.len()).into());
            all.push(Feature {
                compared: Some(seen.closest),
                ..Feature::new(Kind::Closeness, (site, left < right), u64::MAX - gap)
            });
        }
    }
}

/// A small number or a short word stands for itself, and any other for its sign and rough size.
fn form_of(word: &str) -> (&str, bool, u32) {
    match word.parse::<f64>() {
        Ok(number) if word.len() > 1 => ("", number < 0.0, bits(number.abs() as u64)),
        _ if word.len() == 1 || word.chars().all(char::is_alphabetic) && word.len() <= 3 => {
            (word, false, 0)
        }
        _ => (word.get(..1).unwrap_or(""), true, bits(word.len() as u64)),
    }
}
