//! Lets only legal inputs out of the spec's generator, and counts them.

use std::collections::HashMap;
use std::rc::Rc;

use super::arena::Arena;
use super::sample::Sample;
use crate::error::{Error, Result};
use crate::judge::Validity;
use crate::spec::{Generator, Values};

pub(super) struct Supplier<'g> {
    pub generator: &'g Generator,
    pub seed: u64,
    /// Whether each input so far was legal.
    seen: HashMap<blake3::Hash, bool>,
    /// The first that a validator made.
    pub complaint: Option<String>,
    /// How a validator itself failed. Nothing is legal after that.
    pub breakdown: Option<String>,
}

/// What the generator gives.
type Made = Option<(Values, String)>;

impl<'g> Supplier<'g> {
    pub fn new(generator: &'g Generator, seed: u64) -> Self {
        Self {
            generator,
            seed,
            seen: HashMap::new(),
            complaint: None,
            breakdown: None,
        }
    }

    /// `None` unless the validators accept it.
    pub fn legal<'a>(&mut self, arena: &mut Arena, made: Made) -> Result<Option<Rc<Sample<'a>>>> {
        let Some((values, text)) = made.filter(|_| self.breakdown.is_none()) else {
            return Ok(None);
        };
        let sample = Sample::generated(values, text);
        let digest = sample.input.digest().map_err(Error::machine)?;
        if let Some(is_legal) = self.seen.get(&digest) {
            return Ok(is_legal.then_some(sample));
        }
        let matter = arena.jury.matter(&sample.input);
        let validity = arena.jury.validity(&mut arena.runner, matter)?;
        let is_legal = matches!(validity, Validity::Valid);
        match validity {
            Validity::Valid => {}
            Validity::Invalid(message) => _ = self.complaint.get_or_insert(message),
            Validity::Unknown(message) => self.breakdown = Some(message),
        }
        self.seen.insert(digest, is_legal);
        Ok(is_legal.then_some(sample))
    }

    /// As `legal`, and `None` for a repeat too.
    pub fn unseen<'a>(&mut self, arena: &mut Arena, made: Made) -> Result<Option<Rc<Sample<'a>>>> {
        let before = self.seen.len();
        Ok(self
            .legal(arena, made)?
            .filter(|_| self.seen.len() > before))
    }

    /// Distinct inputs, legal or not.
    pub fn made(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn refused(&self) -> u64 {
        self.seen.values().filter(|is_legal| !**is_legal).count() as u64
    }
}
