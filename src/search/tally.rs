//! What became of a search's inputs.

use super::Numbered;
use crate::exec::Unconfirmed;
use crate::results::{Fault, Verdict};
use crate::spec::SizeRanges;
use crate::trial::Trial;

#[derive(Default)]
pub struct Tally {
    pub made: Made,
    pub tried: Tried,
    pub ran_out_of_time: bool,
}

/// What the source gave.
#[derive(Clone, Default)]
pub struct Made {
    pub all: u64,
    pub distinct: u64,
    /// By a validator.
    pub refused: u64,
    /// The number of the first that was refused, and why it was.
    pub first_refusal: Option<(u64, String)>,
    /// How many of the last inputs in a row had been made before.
    pub repeats: u64,
    /// It gave nothing new for so long that the search ended.
    pub ran_dry: bool,
    /// The generator or a validator failed.
    pub fault: Option<Box<Fault>>,
}

/// The inputs that solutions ran on.
#[derive(Default)]
pub struct Tried {
    /// Those that every solution ran.
    pub whole: u64,
    /// How many of those were guided.
    pub guided: u64,
    /// Those that all but the reference ran.
    pub partial: u64,
    /// Those that were counted, and then were left out or not finished by the reference.
    pub(super) miscounted: u64,
    /// Those that were taken for illegal.
    pub dropped: u64,
    /// Some output was not blank.
    pub has_output: bool,
    /// Some output had nothing to be compared with.
    pub has_unchecked: bool,
    pub bytes: Option<[u64; 2]>,
    pub sizes: SizeRanges,
}

impl Tried {
    pub(super) fn include(
        &mut self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        is_whole: bool,
    ) {
        for run in &trial.runs {
            self.has_output =
                self.has_output || !run.outcome.as_ref().stdout.is_blank().unwrap_or(true);
            self.has_unchecked |= run.ruling.verdict == Verdict::Ran;
        }
        if is_whole {
            self.whole += 1;
            self.guided += u64::from(numbered.is_guided());
            self.bytes = SizeRanges::widened(self.bytes, Some([numbered.input.text.len(); 2]));
            self.sizes.widen(&numbered.sizes);
        } else {
            self.partial += 1;
            self.miscounted += u64::from(numbered.ordinal.is_some());
        }
    }

    pub(super) fn add(&mut self, more: Self) {
        self.whole += more.whole;
        self.guided += more.guided;
        self.partial += more.partial;
        self.miscounted += more.miscounted;
        self.dropped += more.dropped;
        self.has_output |= more.has_output;
        self.has_unchecked |= more.has_unchecked;
        self.bytes = SizeRanges::widened(self.bytes, more.bytes);
        self.sizes.widen(&more.sizes);
    }
}
