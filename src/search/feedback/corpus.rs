//! The inputs that are worth changing: for each feature of a run, the one that did best at it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::features::{Feature, Kind};
use crate::blob::Blob;
use crate::spec::Random;

/// Of each kind. Large inputs are few, since they are kept in memory.
const MOST_RECORDS: usize = 2000;
const MOST_LARGE: usize = 16;
/// Of this many records, the one that has had the least work is picked.
const RIVALS: usize = 4;
/// How often each kind of small input is picked.
const WEIGHTS: [(Kind, usize); 6] = [
    (Kind::Code, 6),
    (Kind::Closeness, 8),
    (Kind::Height, 3),
    (Kind::Paths, 2),
    (Kind::Output, 2),
    (Kind::Legal, 1),
];

pub struct Entry {
    pub text: Blob,
    /// What the programs compared on it.
    pub compared: Vec<[i64; 2]>,
}

struct Record {
    score: u64,
    entry: Arc<Entry>,
    compared: Option<[i64; 2]>,
    /// It grows with each pick, and faster for a long input.
    work: u64,
}

#[derive(Default)]
pub struct Corpus {
    /// By kind, and by whether their stage is a looser one.
    records: FxHashMap<(Kind, bool), Vec<Record>>,
    places: FxHashMap<(Kind, bool, u64), usize>,
}

fn cost_of(entry: &Entry) -> u64 {
    1 + entry.text.len() / 64
}

impl Corpus {
    /// Keeps the input for each feature at which it beats the others. `entry` is called at most once.
    pub fn offer(&mut self, features: &[Feature], stage: usize, entry: impl Fn() -> Entry) {
        let (is_loose, mut made) = (stage > 0, None);
        for feature in features {
            let records = self.records.entry((feature.kind, is_loose)).or_default();
            let key = (feature.kind, is_loose, feature.key);
            let place = self.places.get(&key).copied();
            let most = match feature.kind {
                Kind::Large => MOST_LARGE,
                _ => MOST_RECORDS,
            };
            if place.map_or(records.len() == most, |at| {
                records[at].score >= feature.score
            }) {
                continue;
            }
            let entry = Arc::clone(made.get_or_insert_with(|| Arc::new(entry())));
            let mut record = Record {
                score: feature.score,
                compared: feature.compared,
                work: cost_of(&entry),
                entry,
            };
            match place {
                // A shorter input with the same feature is no news.
                Some(at) if feature.is_novelty() => {
                    record.work = records[at].work;
                    records[at] = record;
                }
                Some(at) => records[at] = record,
                None => {
                    self.places.insert(key, records.len());
                    records.push(record);
                }
            }
        }
    }

    /// An input for this stage to change, and the comparison that it was kept for, if any.
    pub fn pick(
        &mut self,
        stage: usize,
        is_large: bool,
        random: &mut Random,
    ) -> Option<(Arc<Entry>, Option<[i64; 2]>)> {
        let is_loose = stage > 0 && random.one_in(2);
        let has_any = |&(kind, _): &(Kind, usize)| {
            (self.records.get(&(kind, is_loose))).is_some_and(|it| !it.is_empty())
        };
        let kinds = match is_large {
            true => &[(Kind::Large, 1)][..],
            false => &WEIGHTS,
        };
        let kinds = Vec::from_iter(kinds.iter().copied().filter(has_any));
        let kind = (!kinds.is_empty()).then(|| random.weighted(&kinds))?;
        let records = self.records.get_mut(&(kind, is_loose))?;
        let rivals = (0..RIVALS).map(|_| random.below(records.len()));
        let at = rivals.min_by_key(|&at| records[at].work)?;
        let record = &mut records[at];
        record.work += cost_of(&record.entry);
        Some((Arc::clone(&record.entry), record.compared))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_keeps_its_best_input_and_a_doubtful_one_never_serves_the_likely_stage() {
        let (mut corpus, random) = (Corpus::default(), &mut Random::new([0; 3]));
        for (text, stage, score) in [("1", 0, 5), ("22", 0, 7), ("333", 0, 6), ("4444", 1, 9)] {
            corpus.offer(&[Feature::new(Kind::Height, 0, score)], stage, || Entry {
                text: text.into(),
                compared: Vec::new(),
            });
        }
        let mut lengths = |stage| {
            let picks = (0..50).filter_map(|_| corpus.pick(stage, false, random));
            std::collections::BTreeSet::from_iter(picks.map(|it| it.0.text.len()))
        };
        assert_eq!((lengths(0), lengths(1)), ([2].into(), [2, 4].into()));
    }
}
