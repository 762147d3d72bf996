//! Remembers which inputs were tried, in bounded memory.

use std::collections::HashSet;

/// Each of the two generations holds this many: about 16 MB in all.
const GENERATION: usize = 400_000;

/// Forgets the inputs that were met longest ago. That costs a second run, never a verdict.
#[derive(Default)]
pub(super) struct Seen {
    recent: HashSet<u128>,
    older: HashSet<u128>,
}

impl Seen {
    /// True if the input is new.
    pub fn insert(&mut self, digest: &blake3::Hash) -> bool {
        let key = u128::from_le_bytes(digest.as_bytes().as_chunks().0[0]);
        if self.recent.len() == GENERATION {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(key) && !self.older.contains(&key)
    }
}
