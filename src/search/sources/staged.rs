//! One stream of inputs from all the stages of a spec. The likely stage has the opening, and every
//! second block of numbers after it. The other stages take turns in the blocks between.

use std::sync::OnceLock;

use super::{FromSpec, Made, Source, Stage};
use crate::error::{IsCancelled, Result};
use crate::infer::Stages;
use crate::problem::{Origin, Problem};
use crate::search::tally;
use crate::spec::Plan;

/// In its first block, a stage climbs from its smallest inputs to its largest.
const BLOCK: u64 = 25;
/// A stage has one turn in a round for each of these that its chance reaches.
const TURNS: [f32; 3] = [0.0, 0.3, 0.6];

pub struct FromStages<'a> {
    stages: &'a Stages,
    seed: u64,
    /// The problem whose cases are mutated, if any are.
    mutated: Option<&'a Problem>,
    surest: FromSpec<'a>,
    /// Of the later stages, each made when its first turn comes.
    later: Vec<OnceLock<Option<FromSpec<'a>>>>,
    round: Round,
}

impl<'a> FromStages<'a> {
    pub fn new(stages: &'a Stages, seed: u64, mutated: Option<&'a Problem>) -> Result<Self> {
        let (later, mut surest) = (&stages.all()[1..], FromSpec::new(stages.surest(), seed));
        if let Some(problem) = mutated {
            surest = surest.with_mutations(problem)?;
        }
        let turns = later.iter().map(|it| match it.has_several_guesses() {
            true => TURNS.len(),
            false => TURNS.iter().filter(|&&least| it.chance >= least).count(),
        });
        Ok(Self {
            stages,
            seed,
            mutated,
            surest,
            later: later.iter().map(|_| OnceLock::new()).collect(),
            round: Round::new(turns.collect()),
        })
    }

    fn source(&self, stage: usize) -> Option<&FromSpec<'a>> {
        let make = || {
            // With the same seed, a stage would repeat many of the likely inputs.
            let seed = self.seed.wrapping_add((stage as u64) << 48);
            let source = FromSpec::new(self.stages.generator(stage)?, seed);
            match self.mutated {
                Some(problem) => source.with_mutations(problem).ok(),
                None => Some(source),
            }
        };
        match stage {
            0 => Some(&self.surest),
            _ => self.later[stage - 1].get_or_init(make).as_ref(),
        }
    }
}

impl Source for FromStages<'_> {
    fn make(&self, numbers: &[u64], stop: IsCancelled) -> Result<Made> {
        let make = |&number: &u64| {
            let (stage, own) = self.round.place(number);
            let mut made = self.source(stage)?.make_one(own)?;
            made.number = number;
            if let Origin::Generated { number: own, .. } = &mut made.input.origin {
                *own = number;
            }
            if stage > 0 {
                let from = self.stages.generator(stage)?.spec();
                made.sizes = made.sizes.renamed(from, self.stages.surest().spec());
            }
            Some(made)
        };
        Ok(Vec::from_iter(numbers.iter().take_while(|_| !stop()).filter_map(make)).into())
    }

    fn plan(&self, number: u64) -> Option<Plan> {
        self.surest.plan(self.round.place(number).1)
    }

    fn stage(&self, number: u64) -> Stage {
        let index = self.round.place(number).0;
        let chance = self.stages.all()[index].chance;
        Stage { index, chance }
    }

    fn repetition_warning(&self, made: &tally::Made) -> Option<String> {
        self.surest.repetition_warning(made)
    }
}

/// The order in which the stages after the first take their blocks, again and again.
struct Round {
    /// How many turns each has.
    turns: Vec<usize>,
    /// An index into `turns`, and how many turns that stage has had in this round.
    order: Vec<(usize, usize)>,
}

impl Round {
    fn new(turns: Vec<usize>) -> Self {
        let all = (0..TURNS.len()).flat_map(|turn| (0..turns.len()).map(move |at| (at, turn)));
        let order = all.filter(|&(at, turn)| turn < turns[at]).collect();
        Self { turns, order }
    }

    /// The number's stage, and its number in that stage's own stream.
    fn place(&self, number: u64) -> (usize, u64) {
        if number <= Plan::OPENING || self.order.is_empty() {
            return (0, number);
        }
        let past = number - Plan::OPENING - 1;
        let (pair, within) = (past / (2 * BLOCK), past % (2 * BLOCK));
        if within >= BLOCK {
            return (0, Plan::OPENING + pair * BLOCK + within - BLOCK + 1);
        }
        let length = self.order.len() as u64;
        let (at, turn) = self.order[(pair % length) as usize];
        let earlier = pair / length * self.turns[at] as u64 + turn as u64;
        (at + 1, earlier * BLOCK + within + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_gets_its_own_numbers_in_order_and_the_likely_one_gets_half() {
        let (round, mut last) = (Round::new(vec![3, 1, 2]), [0; 4]);
        for number in 1..=Plan::OPENING + 2 * BLOCK * 12 {
            let (stage, own) = round.place(number);
            assert_eq!(own, last[stage] + 1);
            assert!(stage == 0 || number > Plan::OPENING);
            last[stage] = own;
        }
        let blocks = [12 * BLOCK + Plan::OPENING, 6 * BLOCK, 2 * BLOCK, 4 * BLOCK];
        assert_eq!(last, blocks);
    }
}
