//! Holds the details of one problem's runs within a fixed size.
//!
//! Half of the room goes to the cases that most need a look, which keep all their details. The
//! other half is shared out evenly among the rest. Which are which does not depend on the order
//! in which they come.

use std::collections::BTreeMap;

use super::judged_case::JudgedCase;
use crate::error::{Error, Result};
use crate::judge::case_texts;
use crate::problem::{Case, Input, Problem};
use crate::results::Details;

/// For all the problems of one command. Each may take half of what is left.
pub(super) const ROOM: usize = 48 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Surprise,
    MeantFailure,
    Pass,
}

/// With the index of the case.
type Rank = (Interest, usize);
/// One for each solution.
type OfCase = Vec<Option<Box<Details>>>;

pub(super) struct DetailStore<'a> {
    problem: &'a Problem,
    room_for_whole: usize,
    whole: BTreeMap<Rank, OfCase>,
    whole_bytes: usize,
    /// The best rank that did not fit.
    cutoff: Option<Rank>,
    trimmed: Vec<(Rank, OfCase)>,
}

impl<'a> DetailStore<'a> {
    /// `taken` is what earlier problems have kept.
    pub fn new(problem: &'a Problem, taken: usize) -> Self {
        Self {
            problem,
            room_for_whole: ROOM.saturating_sub(taken) / 4,
            whole: BTreeMap::new(),
            whole_bytes: 0,
            cutoff: None,
            trimmed: Vec::new(),
        }
    }

    /// Takes the details out of the case.
    pub fn store(&mut self, case: usize, judged: &mut JudgedCase) {
        let rank = (self.interest_of(judged), case);
        let details: OfCase = (judged.results.iter_mut().map(|it| it.details.take())).collect();
        if self.cutoff.is_some_and(|cutoff| rank > cutoff) {
            return self.store_trimmed(rank, details);
        }
        self.whole_bytes += size_of(&details);
        self.whole.insert(rank, details);
        while self.whole_bytes > self.room_for_whole
            && let Some((rank, details)) = self.whole.pop_last()
        {
            self.whole_bytes -= size_of(&details);
            self.cutoff = Some(rank);
            self.store_trimmed(rank, details);
        }
    }

    /// Puts the details back, and gives their size.
    pub fn hand_back(self, judged_cases: &mut [JudgedCase]) -> usize {
        let mut bytes = 0;
        for ((_, case), details) in self.whole.into_iter().chain(self.trimmed) {
            bytes += size_of(&details);
            for (result, details) in judged_cases[case].results.iter_mut().zip(details) {
                result.details = details;
            }
        }
        bytes
    }

    fn store_trimmed(&mut self, rank: Rank, mut details: OfCase) {
        let shares = self.problem.cases.len() * (2 + 2 * details.len());
        let share = self.room_for_whole / shares;
        details.iter_mut().flatten().for_each(|it| it.trim(share));
        self.trimmed.push((rank, details));
    }

    fn interest_of(&self, judged: &JudgedCase) -> Interest {
        let ran = (judged.results.iter().zip(&self.problem.solutions))
            .filter(|(result, _)| result.details.is_some() && result.verdict.is_fault());
        let interests = ran.map(|(_, solution)| match solution.is_meant_right() {
            true => Interest::Surprise,
            false => Interest::MeantFailure,
        });
        interests.min().unwrap_or(Interest::Pass)
    }
}

fn size_of(details: &OfCase) -> usize {
    details.iter().flatten().map(|it| it.size()).sum()
}

/// A case whose results come from several runs may have its texts twice, or not at all.
pub(super) fn keep_texts_once(judged: &mut JudgedCase, case: &Case) -> Result<()> {
    let mut all = Vec::from_iter(judged.results.iter_mut().flat_map(|it| &mut it.details));
    let copies = all.iter_mut().filter_map(|details| details.case.take());
    let longest = copies.max_by_key(|texts| texts.input.text.len());
    if let Some(first) = all.first_mut() {
        first.case = Some(match longest {
            Some(texts) => texts,
            None => {
                let input = Input::of_case(case)?;
                case_texts(&input.text, input.answer_text()).map_err(Error::machine)?
            }
        });
    }
    Ok(())
}
