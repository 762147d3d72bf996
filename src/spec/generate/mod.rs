//! Generates inputs to find bugs, not uniformly.
//!
//! Input number `i` of seed `s` is a pure function of the spec, `s` and `i`. Its `plan` says how
//! large it may be; it then draws a style for each node, as swarm testing does.

mod cost;
mod draft;
mod graphs;
mod grids;
mod heavy;
mod killers;
mod lists;
mod min_size;
mod numbers;
mod plan;

pub use heavy::SizeLevel;
pub use killers::Killer;
pub use plan::Plan;

use super::random::Random;
use super::tree::Spec;
use super::value::Values;
use super::{Span, SpecError};
use draft::{Draft, Fallback};
use heavy::HeavyOptions;

const STREAM: u64 = 0;

/// The work that one input may waste on attempts that fail.
const MOST_WASTED_WORK: u64 = 1_500_000;

pub struct Generator {
    spec: Spec,
    is_uniform: bool,
}

/// Why an attempt gave no input.
#[derive(Clone, Debug)]
struct AttemptError {
    why: &'static str,
    span: Span,
}

const TOO_LARGE: &str = "even the smallest input is larger than the limit of 32 MB";

impl Generator {
    /// Refuses a spec for which no input can be found.
    pub fn new(spec: Spec, is_uniform: bool) -> Result<Self, SpecError> {
        min_size::check(&spec)?;
        let generator = Self { spec, is_uniform };
        let (mut attempt_error, mut work) = (None, 0);
        for (number, plan) in [Plan::of(1), Plan::of(17), Plan::uniform()]
            .into_iter()
            .enumerate()
        {
            match generator.attempts(
                plan,
                None,
                &mut Random::new([STREAM, 0, number as u64]),
                &mut work,
            ) {
                Ok(_) => return Ok(generator),
                Err(found) => attempt_error = attempt_error.or(Some(found)),
            }
            // Where even the smallest attempts are large, a refusal must not wait for more.
            if work > 3 * MOST_WASTED_WORK {
                break;
            }
        }
        let AttemptError { why, span } = attempt_error.unwrap_or(AttemptError {
            why: TOO_LARGE,
            span: 0..0,
        });
        Err(SpecError::new(why, &span))
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    pub fn plan(&self, number: u64) -> Plan {
        if self.is_uniform {
            Plan::uniform()
        } else {
            Plan::of(number)
        }
    }

    /// The input and its text. `None` if no attempt for this number met the spec's conditions.
    pub fn generate(&self, seed: u64, number: u64) -> Option<(Values, String)> {
        self.attempts(
            self.plan(number),
            None,
            &mut Random::new([STREAM, seed, number]),
            &mut 0,
        )
        .ok()
    }

    fn attempts(
        &self,
        plan: Plan,
        heavy: Option<HeavyOptions>,
        random: &mut Random,
        work: &mut u64,
    ) -> Result<(Values, String), AttemptError> {
        let (mut wasted, mut attempt) = (0, 0);
        loop {
            let fallback = match attempt {
                0 | 1 => Fallback::None,
                _ if attempt % 3 == 0 => Fallback::Smallest,
                _ => Fallback::Varied,
            };
            let mut draft = Draft::new(&self.spec, plan, fallback, random).with_heavy(heavy);
            let attempt_error = match draft
                .input()
                .map(|input| (self.spec.publish(&input), input))
            {
                Ok((Some(text), input)) => return Ok((input, text)),
                Ok((None, _)) => AttemptError {
                    why: "no input was found that is under 32 MB and can be read back in only one way",
                    span: self.spec.body.nodes[0].span.clone(),
                },
                Err(attempt_error) => attempt_error,
            };
            *work += draft.work;
            // A failed attempt at a large input leaves room for a try at the smallest.
            wasted += (draft.work + 200)
                .min(MOST_WASTED_WORK / 4 + if attempt < 3 { 0 } else { MOST_WASTED_WORK });
            attempt = if draft.work > MOST_WASTED_WORK / 4 {
                attempt.max(2) + 1
            } else {
                attempt + 1
            };
            if wasted > MOST_WASTED_WORK {
                return Err(attempt_error);
            }
        }
    }
}
