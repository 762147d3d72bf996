//! Remembers which inputs were tried, in bounded memory.

use std::io;

use rustc_hash::FxHashSet;

use crate::blob::Blob;

/// Each of the two generations holds this many: about 16 MB in all.
const GENERATION: usize = 400_000;

/// Enough of an input's hash that no two will ever share it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Digest(u128);

impl Digest {
    pub fn of(input: &Blob) -> io::Result<Self> {
        Ok(Self(u128::from_le_bytes(
            input.digest()?.as_bytes().as_chunks().0[0],
        )))
    }

    pub fn as_number(self) -> u64 {
        self.0 as u64
    }
}

/// Forgets the inputs that were met longest ago. That costs a second run, never a verdict.
#[derive(Default)]
pub(super) struct Seen {
    recent: FxHashSet<Digest>,
    older: FxHashSet<Digest>,
}

impl Seen {
    /// True if the input is new.
    pub fn insert(&mut self, digest: Digest) -> bool {
        if self.recent.len() == GENERATION {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(digest) && !self.older.contains(&digest)
    }
}
