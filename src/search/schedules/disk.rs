//! Shares the disk between small and large inputs. It goes by bytes, so a seed always repeats.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Admit, Schedule};
use crate::search::Numbered;
use crate::search::sources::Source;
use crate::spec::Plan;

/// Once the large inputs have taken this many bytes, the rest are small.
const ROOM_FOR_LARGE: u64 = 100 << 20;
const LARGE: u64 = 64 << 10;

pub struct DiskShare<'a> {
    source: &'a dyn Source,
    large_bytes: AtomicU64,
}

impl<'a> DiskShare<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self {
            source,
            large_bytes: 0.into(),
        }
    }

    fn skips(&self, number: u64) -> bool {
        self.large_bytes.load(Relaxed) > ROOM_FOR_LARGE
            && self.source.plan(number).is_some_and(Plan::is_large)
    }
}

impl Schedule for DiskShare<'_> {
    fn choose(&self, numbers: Range<u64>) -> Vec<u64> {
        numbers.filter(|&number| !self.skips(number)).collect()
    }

    fn admit(&self, numbered: &Numbered) -> Admit {
        if self.skips(numbered.number) {
            return Admit::Refused;
        }
        let bytes = numbered.input.text.len();
        (self.large_bytes).fetch_add(if bytes > LARGE { bytes } else { 0 }, Relaxed);
        Admit::Counted
    }
}
