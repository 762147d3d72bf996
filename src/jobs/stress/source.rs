//! Numbered inputs, from a spec or from a generator program.

use super::Options;
use super::made::Made;
use super::program::GeneratorProgram;
use crate::error::{Error, Result};
use crate::exec::Runner;
use crate::infer::narrowed;
use crate::problem::{Problem, SpecFile};
use crate::results::ProgramMode;
use crate::spec::{Generator, Plan, Strictness, Values};

/// One number in this many is a mutation, where there are cases to mutate.
const MUTATION_PERIOD: u64 = 7;
const LARGEST_MUTATED: u64 = 64 << 10;
const MOST_MUTATED: usize = 200;

pub(super) enum Source<'a> {
    Program(Box<GeneratorProgram>),
    Spec {
        generator: &'a Generator,
        originals: Vec<Values>,
    },
}

pub(super) fn generator_of(file: &SpecFile, options: &Options) -> Result<Generator> {
    narrowed(file, &options.maxima, options.is_uniform)
}

impl<'a> Source<'a> {
    /// Saved counterexamples are not mutated, or a seed would not repeat once one was found.
    pub fn with_mutations(generator: &'a Generator, problem: &Problem) -> Result<Self> {
        let mut originals = Vec::new();
        for case in problem.samples().take(MOST_MUTATED) {
            // Cleaning leaves at least a quarter of a text, so a larger one is not worth unpacking.
            if case.input.size() > 4 * LARGEST_MUTATED {
                continue;
            }
            let input = case.read_input()?;
            if input.len() <= LARGEST_MUTATED {
                let bytes = input
                    .slice(0, LARGEST_MUTATED as usize)
                    .map_err(Error::machine)?;
                originals.extend(generator.spec().read(&bytes, Strictness::AnySpacing));
            }
        }
        Ok(Self::Spec {
            generator,
            originals,
        })
    }

    pub fn is_mutation(&self, number: u64) -> bool {
        matches!(self, Self::Spec { originals, .. } if !originals.is_empty())
            && number > Plan::OPENING / 2
            && number.is_multiple_of(MUTATION_PERIOD)
            && (number > Plan::OPENING || !number.is_multiple_of(6))
    }

    /// What the number will cost, where that is known beforehand.
    pub fn plan(&self, number: u64) -> Option<Plan> {
        match self {
            Self::Spec { generator, .. } if !self.is_mutation(number) => {
                generator.plan(number).if_sized()
            }
            _ => None,
        }
    }

    /// Gives `take` what each number makes, until it returns false or the work is cancelled.
    pub fn make_each(
        &self,
        runner: &mut Runner,
        seed: u64,
        numbers: &[u64],
        cancelled: &dyn Fn() -> bool,
        mut take: impl FnMut(u64, Made) -> Result<bool>,
    ) -> Result<()> {
        let (generator, originals) = match self {
            Self::Program(program) => {
                return program.generate(runner, seed, numbers, cancelled, take);
            }
            Self::Spec {
                generator,
                originals,
            } => (generator, originals),
        };
        for &number in numbers.iter().take_while(|_| !cancelled()) {
            let made = match self.is_mutation(number) {
                true => (generator.spec()).mutate(originals, seed, number / MUTATION_PERIOD),
                false => generator.generate(seed, number),
            };
            let made = made.map_or(Made::Nothing, |(input, text)| {
                Made::Input(text.into_bytes().into(), generator.spec().sizes(&input))
            });
            if !take(number, made)? {
                break;
            }
        }
        Ok(())
    }

    /// The generator, if it is a program.
    pub fn entrant(&self) -> Option<ProgramMode> {
        match self {
            Self::Program(program) => Some(program.entrant()),
            Self::Spec { .. } => None,
        }
    }

    /// Says so if most inputs were repeats, or if a count could not be met.
    pub fn repetition_warning(
        &self,
        distinct: u64,
        generated: u64,
        ran_dry: bool,
    ) -> Option<String> {
        use crate::text::{count, grouped};
        let Self::Program(program) = self else {
            return ran_dry
                .then(|| format!("the spec gave only {}", count(distinct, "distinct input")));
        };
        (generated >= 10 && distinct * 2 < generated).then(|| {
            let (verb, cause) = match distinct {
                1 => (
                    "was",
                    "ignores its seed, which it gets as its first argument",
                ),
                _ => ("were", "repeats itself, or ignores its seed"),
            };
            let (distinct, generated) = (grouped(distinct), count(generated, "input"));
            format!(
                "only {distinct} of {generated} {verb} distinct: {} {cause}",
                program.name
            )
        })
    }
}
