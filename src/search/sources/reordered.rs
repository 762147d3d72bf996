//! Another source's inputs, with some chosen ones first.

use super::{Made, Source};
use crate::error::{IsCancelled, Result};
use crate::spec::Plan;

pub struct Reordered<'a> {
    pub source: &'a dyn Source,
    /// Numbers of `source`. Its whole stream follows them.
    pub first: &'a [u64],
}

impl Reordered<'_> {
    fn own_number(&self, number: u64) -> u64 {
        let chosen = self.first.get(number as usize - 1).copied();
        chosen.unwrap_or_else(|| number - self.first.len() as u64)
    }
}

impl Source for Reordered<'_> {
    fn make(&self, numbers: &[u64], stop: IsCancelled) -> Result<Made> {
        let own = Vec::from_iter(numbers.iter().map(|&it| self.own_number(it)));
        let mut made = self.source.make(&own, stop)?;
        let mut pairs = own.iter().zip(numbers);
        let made_numbers = made.inputs.iter_mut().map(|it| &mut it.number);
        for number in made_numbers.chain(made.fault.as_mut().map(|it| &mut it.0)) {
            *number = pairs
                .find(|(own, _)| *own == number)
                .map_or(*number, |it| *it.1);
        }
        Ok(made)
    }

    fn plan(&self, number: u64) -> Option<Plan> {
        self.source.plan(self.own_number(number))
    }
}
