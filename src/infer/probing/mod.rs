//! Learns about a draft from the inputs that it makes: by comparing them with the samples, or by
//! showing them to a judge of legality, which is a validator or a witness.
//!
//! The inputs come from a fixed seed, and the work is counted and not timed. So every run learns
//! the same spec, and a command that repeats a search meets the same inputs.

mod candidates;
mod changes;
pub mod extent;
pub mod ladder;
mod narrow;
mod shared;
mod tokens;

use std::collections::HashMap;

pub use changes::with_first_step;
pub use shared::{keep_shared_rules, least_variety, variety};
pub use tokens::{Names, Probe};

use super::draft::Draft;
use crate::error::{Cancellable, IsCancelled, stop_if};
use crate::spec::{Generator, Plan, Spec, Strictness};

const SEED: u64 = 0x70_726f_6265;
/// Each may have cost a whole time limit.
const MOST_UNKNOWN: usize = 3;
/// A draft whose largest input has no more tokens is probed at its extremes too.
const FEW_TOKENS: f64 = 3000.0;
const MOST_CANDIDATES: usize = 1000;
const LONGEST_SAMPLE: usize = 16 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Accepted,
    /// With the judge's message.
    Refused(String),
    /// The judge failed or was too slow, or the budget is spent.
    Unknown,
}

impl Answer {
    pub fn is_accepted(&self) -> Option<bool> {
        (*self != Self::Unknown).then_some(*self == Self::Accepted)
    }
}

/// Answers for the inputs, in order. It may stop early.
pub type Judge<'a> = &'a dyn Fn(&[&str]) -> Cancellable<Vec<Answer>>;

pub struct Prober<'a> {
    judge: Judge<'a>,
    cancelled: IsCancelled<'a>,
    samples: Vec<&'a str>,
    answers: HashMap<String, Answer>,
    /// How many more inputs the judge may be shown.
    budget: usize,
    unknown: usize,
}

impl<'a> Prober<'a> {
    pub fn new(
        judge: Judge<'a>,
        samples: &'a [String],
        budget: usize,
        cancelled: IsCancelled<'a>,
    ) -> Self {
        Self {
            judge,
            cancelled,
            samples: samples.iter().map(String::as_str).collect(),
            answers: HashMap::new(),
            budget,
            unknown: 0,
        }
    }

    pub fn samples(&self) -> &[&'a str] {
        &self.samples
    }

    pub fn allow_more(&mut self, inputs: usize) {
        self.budget += inputs;
    }

    pub fn is_spent(&self) -> bool {
        self.budget == 0 || self.unknown >= MOST_UNKNOWN
    }

    pub fn ask_all(&mut self, texts: &[String]) -> Cancellable<Vec<Answer>> {
        stop_if((self.cancelled)())?;
        let new = texts.iter().filter(|it| !self.answers.contains_key(*it));
        let new = Vec::from_iter(new.map(String::as_str).take(self.budget));
        if !self.is_spent() && !new.is_empty() {
            self.budget -= new.len();
            for (text, answer) in new.iter().zip((self.judge)(&new)?) {
                self.unknown += usize::from(answer == Answer::Unknown);
                self.answers.insert((*text).to_owned(), answer);
            }
        }
        let answer = |text| self.answers.get(text).cloned().unwrap_or(Answer::Unknown);
        Ok(texts.iter().map(answer).collect())
    }

    /// What the judge said of the shortest input that it refused.
    pub fn simplest_refusal(&self) -> Option<&str> {
        let refusals = self
            .answers
            .iter()
            .filter_map(|(text, answer)| match answer {
                Answer::Refused(message) => Some((text.len(), message.as_str())),
                _ => None,
            });
        refusals.min().map(|(_, message)| message)
    }

    pub fn ask(&mut self, text: String) -> Cancellable<Answer> {
        Ok(self.ask_all(&[text])?.remove(0))
    }

    /// Makes the change, unless the draft would then refuse a sample or allow no input.
    pub fn change(&self, draft: &mut Draft, change: impl FnOnce(&mut Draft)) -> bool {
        let mut changed = draft.clone();
        change(&mut changed);
        let is_sound = changed.is_sound(&self.samples);
        if is_sound {
            *draft = changed;
        }
        is_sound
    }

    /// The first few samples that are short enough to edit.
    pub fn short_samples(&self) -> Vec<String> {
        let short = self.samples.iter().filter(|it| it.len() <= LONGEST_SAMPLE);
        (short.take(3).map(|it| it.trim_end().to_owned() + "\n")).collect()
    }

    /// Whether the judge accepts the draft with one of its bounds held at `value`.
    pub fn accepts_pinned(
        &mut self,
        draft: &Draft,
        place: extent::Place,
        value: i128,
    ) -> Cancellable<Option<bool>> {
        let spec = extent::pinned(draft, place, value).and_then(|draft| draft.spec(&[]));
        let Some(generator) = spec.and_then(|spec| Generator::new(spec, false).ok()) else {
            return Ok(None);
        };
        let mut verdict = None;
        // The first input may break some other rule.
        for number in [1, Plan::SAMPLE] {
            if let Some((_, text)) = generator.generate(SEED, number) {
                verdict = self.ask(text)?.is_accepted();
                if verdict != Some(false) {
                    break;
                }
            }
        }
        Ok(verdict)
    }
}

/// Up to `count` different inputs that are quick to make and to judge.
pub fn small_inputs(draft: &Draft, count: usize) -> Vec<String> {
    let is_small = extent::most_tokens(draft) <= FEW_TOKENS;
    let numbers = (0..Plan::OPENING).map(|at| (Plan::SAMPLE - 1 + at * 7) % Plan::OPENING + 1);
    let numbers = numbers.filter(|&number| is_small || !Plan::of(number).is_large());
    inputs(draft, numbers, count)
}

/// The different inputs with these numbers, up to the second that cannot be made.
pub fn inputs(draft: &Draft, numbers: impl IntoIterator<Item = u64>, count: usize) -> Vec<String> {
    let generator = (draft.spec(&[])).and_then(|spec| Generator::new(spec, false).ok());
    let (mut texts, mut failures) = (Vec::new(), 0);
    for number in numbers {
        match generator.as_ref().and_then(|it| it.generate(SEED, number)) {
            Some((_, text)) if !texts.contains(&text) => texts.push(text),
            Some(_) => {}
            None => failures += 1,
        }
        if texts.len() == count || failures == 2 {
            break;
        }
    }
    texts
}

pub fn reads(spec: &Spec, text: &str) -> bool {
    spec.read(text.as_bytes(), Strictness::AnySpacing).is_ok()
}
