//! Guided inputs: a second stream beside the numbered one, which learns from what the solutions do.
//!
//! It depends on timing, so only the saved file repeats one of its inputs.

mod corpus;
mod features;
mod literals;
mod observers;
mod small_spaces;

pub(super) use features::{LONGEST_SMALL, Passed};
pub use observers::Observers;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use super::Numbered;
use crate::blob::Blob;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::Trace;
use crate::infer::Stages;
use crate::problem::{Input, Origin};
use crate::results::Exhausted;
use crate::spec::{Constants, Hints, Killer, Random, SizeLevel, Spec, Strictness, Values};
use crate::sync::lock;
use crate::trial::Programs;
use corpus::{Corpus, Entry};
use features::{Feature, Kind};
use small_spaces::SmallSpaces;

/// Most failures fall within this time, and then nothing is built or guided.
pub(super) const FIRST_MOMENTS: Duration = Duration::from_millis(250);
const STREAM: u64 = 6;
/// The changed copies that are made of an input each time it is picked.
const COPIES: usize = 8;
const MOST_COMPARED: usize = 64;
const MOST_SAMPLES: usize = 50;
/// A hint may raise a size of a small input to this.
const LARGEST_SMALL_SIZE: i128 = 1100;
/// The smaller size is for a reference that cannot do the largest.
const KILLER_SIZES: [SizeLevel; 2] = [SizeLevel::TOP, SizeLevel::MIDDLE];

/// The ways to make guided inputs, each with its share of their time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    ChangeSmall,
    Enumerate,
    Killers,
    ChangeLarge,
}

const SHARES: [(Way, u64); 4] = [
    (Way::ChangeSmall, 12),
    (Way::Enumerate, 2),
    (Way::Killers, 12),
    (Way::ChangeLarge, 2),
];

pub struct Guide<'a> {
    programs: &'a Programs<'a>,
    stages: &'a Stages,
    observers: &'a Observers,
    seed: u64,
    corpus: Mutex<Corpus>,
    /// Read from the sources when they are first needed.
    constants: OnceLock<RwLock<Constants>>,
    /// `None` while a thread has it, and when no space is left.
    small_spaces: Mutex<Option<SmallSpaces>>,
    exhausted: Mutex<Option<Exhausted>>,
    next_killer: AtomicUsize,
    killer_bases: [OnceLock<Option<Values>>; KILLER_SIZES.len()],
    /// In microseconds, for each way.
    spent: [AtomicU64; SHARES.len()],
    /// Counts batches and accepted inputs, to give each a number of its own.
    serial: AtomicU64,
}

/// One batch of guided inputs, until `Guide::finish` hears what came of it.
pub(super) struct Turn {
    pub way: Way,
    small_spaces: Option<SmallSpaces>,
}

impl<'a> Guide<'a> {
    pub fn new(
        programs: &'a Programs<'a>,
        stages: &'a Stages,
        observers: &'a Observers,
        seed: u64,
    ) -> Self {
        let mut corpus = Corpus::default();
        let samples = (programs.problem.samples()).filter(|it| it.input.size() <= LONGEST_SMALL);
        for (place, text) in (samples.take(MOST_SAMPLES).flat_map(|it| it.read_input())).enumerate()
        {
            corpus.offer(
                &[Feature::new(Kind::Legal, ("sample", place), 0)],
                0,
                || Entry {
                    text: text.clone(),
                    compared: Vec::new(),
                },
            );
        }
        Self {
            programs,
            stages,
            observers,
            seed,
            corpus: corpus.into(),
            constants: OnceLock::new(),
            small_spaces: Some(SmallSpaces::default()).into(),
            exhausted: Mutex::default(),
            next_killer: AtomicUsize::new(0),
            killer_bases: Default::default(),
            spent: Default::default(),
            serial: AtomicU64::new(1),
        }
    }

    /// The largest space of which every input has passed.
    pub fn exhausted(&self) -> Option<Exhausted> {
        lock(&self.exhausted).clone()
    }

    /// The way that is furthest behind its share, of those that have something to give this stage.
    /// If the numbered inputs are `running_dry`, the search is about to end, so small spaces come first.
    pub(super) fn begin(&self, stage: usize, running_dry: bool) -> Turn {
        let mut small_spaces = lock(&self.small_spaces);
        let killers = Killer::ALL.len() * KILLER_SIZES.len();
        let is_open = |(way, _): &(Way, u64)| match way {
            Way::Enumerate => stage == 0 && small_spaces.is_some(),
            Way::Killers => stage == 0 && self.next_killer.load(Relaxed) < killers,
            Way::ChangeSmall | Way::ChangeLarge => true,
        };
        let used = |&(way, share): &(Way, u64)| self.spent[way as usize].load(Relaxed) / share;
        let rank = |it: &(Way, u64)| (running_dry && it.0 != Way::Enumerate, used(it));
        let behind = SHARES.into_iter().filter(is_open).min_by_key(rank);
        let way = behind.map_or(Way::ChangeSmall, |(way, _)| way);
        Turn {
            way,
            small_spaces: small_spaces.take_if(|_| way == Way::Enumerate),
        }
    }

    /// About `count` inputs of the stage. They all get the `number` of the input before them.
    pub(super) fn make(
        &self,
        turn: &mut Turn,
        stage: usize,
        number: u64,
        count: usize,
    ) -> Vec<Numbered> {
        let Some(spec) = self.stages.generator(stage).map(|it| it.spec()) else {
            return Vec::new();
        };
        let made = match turn.way {
            Way::ChangeSmall => self.change(spec, stage, false, count),
            Way::ChangeLarge => self.change(spec, stage, true, 1),
            Way::Killers => Vec::from_iter(self.killer()),
            Way::Enumerate => {
                let made = (turn.small_spaces.as_mut()).and_then(|it| it.next(spec, count));
                turn.small_spaces.take_if(|_| made.is_none());
                made.unwrap_or_default()
            }
        };
        let numbered = |(values, text): (Values, String)| Numbered {
            sizes: (spec.sizes(&values)).renamed(spec, self.stages.surest().spec()),
            ..Numbered::new(number, Input::new(text.into_bytes().into(), Origin::Guided))
        };
        made.into_iter().map(numbered).collect()
    }

    /// `passed` is how many inputs passed, if all did but those that a validator refused.
    pub(super) fn finish(&self, turn: Turn, passed: Option<u64>, time: Duration) {
        // A way that gives nothing must fall behind too.
        let time = (time.as_micros() as u64).max(2000);
        self.spent[turn.way as usize].fetch_add(time, Relaxed);
        if let Some((spaces, passed)) = turn.small_spaces.zip(passed) {
            let rest = spaces.go_on(passed, &mut lock(&self.exhausted));
            *lock(&self.small_spaces) = rest;
        }
    }

    /// Offers inputs to the corpus. With `observes`, the observed builds run on the small ones.
    pub(super) fn learn(
        &self,
        passed: &[Passed],
        observes: bool,
        cancelled: IsCancelled,
    ) -> Cancellable<()> {
        let (small, others): (Vec<_>, Vec<_>) =
            passed.iter().partition(|it| observes && it.is_small());
        let texts = Vec::from_iter(small.iter().map(|it| &it.text));
        let traces = self.observers.observe(self.programs, &texts, cancelled)?;
        let has_validator = self.programs.problem.jury.has_validator();
        for (place, passed) in small.into_iter().chain(others).enumerate() {
            let traces = Vec::from_iter(traces.iter().map(|it| it.get(place)?.as_ref()));
            let serial = has_validator.then(|| self.serial.fetch_add(1, Relaxed));
            let features = passed.features(&traces, serial);
            // Whatever a validator accepts is as good as a likely input.
            let stage = if has_validator { 0 } else { passed.stage };
            lock(&self.corpus).offer(&features, stage, || self.entry(passed, &traces));
        }
        Ok(())
    }

    fn entry(&self, passed: &Passed, traces: &[Option<&Trace>]) -> Entry {
        let all = traces.iter().flatten().flat_map(|it| &it.comparisons);
        let mut unequal = Vec::from_iter(all.filter(|it| it.closest[0] != it.closest[1]));
        // The compiler has worked out such constants as `1 << 20`, which the source does not show.
        for comparison in unequal.iter().filter(|it| it.has_constant) {
            let mut constants = (self.constants().write()).unwrap_or_else(PoisonError::into_inner);
            literals::add_number(&mut constants, comparison.closest[0].into());
        }
        // The others are mostly the ends of loops.
        unequal.sort_by_key(|it| it.closest[0].abs_diff(it.closest[1]) == 1);
        Entry {
            text: passed.text.clone(),
            compared: (unequal.iter().take(MOST_COMPARED).map(|it| it.closest)).collect(),
        }
    }

    fn constants(&self) -> &RwLock<Constants> {
        self.constants.get_or_init(|| {
            let mut constants = Constants::default();
            for &solution in &self.programs.runnable {
                let source = self.programs.program(solution).program.source_text();
                literals::add_literals(&mut constants, &source);
            }
            constants.into()
        })
    }

    fn change(
        &self,
        spec: &Spec,
        stage: usize,
        is_large: bool,
        count: usize,
    ) -> Vec<(Values, String)> {
        let random = &mut Random::new([STREAM, self.seed, self.serial.fetch_add(1, Relaxed)]);
        let (mut made, mut donor, mut bytes) = (Vec::new(), None, 0);
        for _ in 0..count.div_ceil(COPIES) {
            let picked = lock(&self.corpus).pick(stage, is_large, random);
            let Some((entry, goal)) = picked else {
                continue;
            };
            let Some(values) = read(spec, &entry.text) else {
                continue;
            };
            let constants = self.constants().read();
            let hints = Hints {
                constants: &constants.unwrap_or_else(PoisonError::into_inner),
                compared: goal.as_ref().map_or(&entry.compared, std::slice::from_ref),
                donor: donor.as_ref(),
                largest_size: match is_large {
                    true => i128::MAX,
                    false => LARGEST_SMALL_SIZE,
                },
            };
            for _ in 0..COPIES.min(count) {
                let copy = (bytes <= LONGEST_SMALL as usize * count)
                    .then(|| spec.steer(&values, &hints, random));
                made.extend(copy.flatten().inspect(|(_, text)| bytes += text.len()));
            }
            donor = Some(values);
        }
        made
    }

    fn killer(&self) -> Option<(Values, String)> {
        let (generator, turn) = (self.stages.surest(), self.next_killer.fetch_add(1, Relaxed));
        let (killer, size) = (turn / KILLER_SIZES.len(), turn % KILLER_SIZES.len());
        let base = || Some(generator.at_size(self.seed, KILLER_SIZES[size])?.0);
        let base = self.killer_bases[size].get_or_init(base).as_ref()?;
        generator.killer(*Killer::ALL.get(killer)?, base, self.seed)
    }
}

/// `None` if the input is from a stage that allows more than this one.
fn read(spec: &Spec, text: &Blob) -> Option<Values> {
    let bytes = text.slice(0, text.len() as usize).ok()?;
    spec.read(&bytes, Strictness::AnySpacing).ok()
}
