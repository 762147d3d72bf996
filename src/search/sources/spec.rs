//! Inputs from a spec, with mutations of the problem's cases among them.

use std::time::Instant;

use super::{Made, Source};
use crate::error::{Error, IsCancelled, Result};
use crate::problem::{Input, Origin, Problem};
use crate::search::{Numbered, tally};
use crate::spec::{Generator, Plan, Strictness, Values};
use crate::text::count;

/// One number in this many is a mutation, where there are cases to mutate.
const MUTATION_PERIOD: u64 = 7;
const LARGEST_MUTATED: u64 = 64 << 10;
const MOST_MUTATED: usize = 200;

pub struct FromSpec<'a> {
    generator: &'a Generator,
    seed: u64,
    /// The cases to mutate.
    originals: Vec<Values>,
}

impl<'a> FromSpec<'a> {
    pub fn new(generator: &'a Generator, seed: u64) -> Self {
        Self {
            generator,
            seed,
            originals: Vec::new(),
        }
    }

    /// Saved counterexamples are not mutated, or a seed would not repeat once one was found.
    pub fn with_mutations(mut self, problem: &Problem) -> Result<Self> {
        for case in problem.samples().take(MOST_MUTATED) {
            // Cleaning leaves at least a quarter of a text, so a larger one is not worth unpacking.
            if case.input.size() > 4 * LARGEST_MUTATED {
                continue;
            }
            let input = case.read_input()?;
            if input.len() <= LARGEST_MUTATED {
                let bytes = (input.slice(0, LARGEST_MUTATED as usize)).map_err(Error::machine)?;
                (self.originals).extend(self.generator.spec().read(&bytes, Strictness::AnySpacing));
            }
        }
        Ok(self)
    }

    fn is_mutation(&self, number: u64) -> bool {
        !self.originals.is_empty()
            && number > Plan::OPENING / 2
            && number.is_multiple_of(MUTATION_PERIOD)
            && (number > Plan::OPENING || !number.is_multiple_of(6))
    }

    pub(super) fn make_one(&self, number: u64) -> Option<Numbered> {
        let (started, spec, is_mutation) = (
            Instant::now(),
            self.generator.spec(),
            self.is_mutation(number),
        );
        let (values, text) = match is_mutation {
            true => spec.mutate(&self.originals, self.seed, number / MUTATION_PERIOD),
            false => self.generator.generate(self.seed, number),
        }?;
        let input = Input::new(
            text.into_bytes().into(),
            Origin::Generated {
                number,
                is_mutation,
            },
        );
        Some(Numbered {
            sizes: spec.sizes(&values),
            making_time: started.elapsed(),
            ..Numbered::new(number, input)
        })
    }
}

impl Source for FromSpec<'_> {
    fn make(&self, numbers: &[u64], stop: IsCancelled) -> Result<Made> {
        let numbers = numbers.iter().take_while(|_| !stop());
        Ok(Vec::from_iter(numbers.filter_map(|&number| self.make_one(number))).into())
    }

    fn plan(&self, number: u64) -> Option<Plan> {
        (self.generator.plan(number).if_sized()).filter(|_| !self.is_mutation(number))
    }

    fn repetition_warning(&self, made: &tally::Made) -> Option<String> {
        (made.ran_dry && made.refused < made.distinct).then(|| {
            format!(
                "the spec gave only {}",
                count(made.distinct, "distinct input")
            )
        })
    }
}
