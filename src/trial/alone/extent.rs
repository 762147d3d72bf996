//! With no stated bound, a likely input may be larger than the samples. That is safe enough where two
//! solutions differ. Alone, an array that is just large enough for the real bound would be blamed.

use crate::blob::Blob;
use crate::results::Check;
use crate::trial::{Assumption, Programs, Trial};

const LONGEST_READ: usize = 1 << 20;
const CHANCE: f32 = 0.8;
const SENTENCE: &str =
    "it may be larger than the samples; give the real bounds with --statement or --constraints";

/// How far a text goes: in its number of tokens, its longest word and its largest number.
pub(super) type Extent = [u128; 3];

pub(super) fn of(text: &Blob) -> Extent {
    let bytes = text.slice(0, LONGEST_READ).unwrap_or_default();
    let mut extent = Extent::default();
    for token in String::from_utf8_lossy(&bytes).split_whitespace() {
        extent[0] += 1;
        match token.parse::<i128>() {
            Ok(number) => extent[2] = extent[2].max(number.unsigned_abs()),
            Err(_) => extent[1] = extent[1].max(token.len() as u128),
        }
    }
    extent
}

pub(super) fn widest(extents: impl Iterator<Item = Extent>) -> Option<Extent> {
    extents.reduce(|a, b| std::array::from_fn(|at| a[at].max(b[at])))
}

impl Programs<'_> {
    /// What must be true for a checked build's fault to count, if only the samples show the bounds.
    pub(in crate::trial) fn beyond_samples(&self, trial: &Trial) -> Option<Assumption> {
        let known = self.alone.as_ref()?.known_extent?;
        self.finding(trial)
            .filter(|it| it.check == Check::CheckedBuild)?;
        let is_beyond = of(&trial.input.text)
            .iter()
            .zip(known)
            .any(|(own, known)| *own > known);
        is_beyond.then(|| Assumption {
            sentence: SENTENCE.to_owned(),
            require: None,
            chance: CHANCE,
        })
    }
}
