//! Inputs that are known beforehand: cases, or the candidates of shrinking.

use super::{Made, Source};
use crate::error::{IsCancelled, Result};
use crate::problem::Input;
use crate::search::Numbered;

/// Number 1 is the first item. Each is made into an input only when its turn comes.
pub struct List<'a, T> {
    pub items: &'a [T],
    pub input_of: &'a (dyn Fn(&T) -> Result<Input> + Sync),
}

impl<T: Sync> Source for List<'_, T> {
    fn make(&self, numbers: &[u64], _: IsCancelled) -> Result<Made> {
        let make = |&number: &u64| {
            Ok(Numbered::new(
                number,
                (self.input_of)(&self.items[number as usize - 1])?,
            ))
        };
        Ok(numbers.iter().map(make).collect::<Result<Vec<_>>>()?.into())
    }
}
