//! Generates inputs to find bugs, not uniformly.
//!
//! Values number `i` of seed `s` is a pure function of the spec, `s` and `i`. Its `plan` says
//! how large it may be; it then draws a style for each node, as swarm testing does.

mod boards;
mod cost;
mod draft;
mod floor;
mod graphs;
mod lists;
mod numbers;
mod plan;
mod solve;
mod strain;

pub use plan::Plan;
pub use strain::Rung;

use super::random::Random;
use super::tree::Spec;
use super::value::Values;
use super::{Span, SpecError};
use draft::{Caution, Draft};
use strain::Strain;

const STREAM: u64 = 0;

/// The work that one number may waste on attempts that fail.
const PATIENCE: u64 = 1_500_000;

pub struct Generator {
    spec: Spec,
    is_uniform: bool,
}

/// Why an attempt gave no input.
#[derive(Clone, Debug)]
struct Setback {
    why: &'static str,
    span: Span,
}

const TOO_LARGE: &str = "even the smallest input is larger than the limit of 32 MB";

impl Generator {
    /// Refuses a spec for which no input can be found.
    pub fn new(spec: Spec, is_uniform: bool) -> Result<Self, SpecError> {
        floor::check(&spec)?;
        let generator = Self { spec, is_uniform };
        let (mut setback, mut work) = (None, 0);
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
                Err(found) => setback = setback.or(Some(found)),
            }
            // Where even the smallest attempts are large, a refusal must not wait for more.
            if work > 3 * PATIENCE {
                break;
            }
        }
        let Setback { why, span } = setback.unwrap_or(Setback {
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

    /// The input and its text. `None` if this number had no luck with the spec's conditions.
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
        strain: Option<Strain>,
        random: &mut Random,
        work: &mut u64,
    ) -> Result<(Values, String), Setback> {
        let (mut wasted, mut attempt) = (0, 0);
        loop {
            let caution = match attempt {
                0 | 1 => Caution::None,
                _ if attempt % 3 == 0 => Caution::Smallest,
                _ => Caution::Varied,
            };
            let mut draft = Draft::new(&self.spec, plan, caution, random).under(strain);
            let setback = match draft
                .input()
                .map(|input| (self.spec.publish(&input), input))
            {
                Ok((Some(text), input)) => return Ok((input, text)),
                Ok((None, _)) => Setback {
                    why: "no input was found that is under 32 MB and can be read back in only one way",
                    span: self.spec.body.nodes[0].span.clone(),
                },
                Err(setback) => setback,
            };
            *work += draft.work;
            // A failed attempt at a large input leaves room for a try at the smallest.
            wasted += (draft.work + 200).min(PATIENCE / 4 + if attempt < 3 { 0 } else { PATIENCE });
            attempt = if draft.work > PATIENCE / 4 {
                attempt.max(2) + 1
            } else {
                attempt + 1
            };
            if wasted > PATIENCE {
                return Err(setback);
            }
        }
    }
}
