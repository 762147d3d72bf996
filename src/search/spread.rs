//! Chooses inputs of a stream that make a varied set of cases: in size, in shape and in answer.
//!
//! Each choice depends on the earlier ones alone, so a longer set starts with a shorter one.

use std::collections::HashMap;
use std::sync::Mutex;

use super::objectives::{Objective, Step};
use super::schedules::Every;
use super::sources::{Reordered, Source};
use super::{Budget, Numbered, Search};
use crate::error::{Cancellable, Error, IsCancelled, Result};
use crate::exec::Unconfirmed;
use crate::spec::Plan;
use crate::sync::{into_inner, lock};
use crate::trial::{Programs, Trial};

/// How many inputs may be tried for one place: if they are small, and if they are large.
const CANDIDATES: [usize; 2] = [24, 6];
const LAST_NUMBER: u64 = 10_000;

/// What a solution printed. `None` if there is none, or it did not finish.
type Answer = Option<blake3::Hash>;

struct RareAnswer<'a> {
    solution: Option<usize>,
    /// How many of the chosen inputs have each answer.
    uses: &'a HashMap<blake3::Hash, usize>,
    tried: Mutex<Vec<(u64, Answer)>>,
    stop: &'a (dyn Fn() -> bool + Sync),
}

/// The numbers of at most `count` valid inputs. The answers are those of `solution`.
pub fn spread(
    programs: &Programs,
    source: &dyn Source,
    solution: Option<usize>,
    count: usize,
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<u64>> {
    let (mut chosen, mut uses) = (Vec::new(), HashMap::new());
    let has_plans = source.plan(1).is_some();
    for place in (0..count).take_while(|_| !stop()) {
        let suits = |number| {
            source
                .plan(number)
                .map_or(!has_plans, |it| it.suits_place(place))
        };
        let free = (1..=LAST_NUMBER).filter(|&it| !chosen.contains(&it) && suits(it));
        let mut candidates = Vec::from_iter(free.take(CANDIDATES[0]));
        let first = candidates.first().and_then(|&it| source.plan(it));
        candidates.truncate(CANDIDATES[usize::from(first.is_none_or(Plan::is_large))]);
        let objective = RareAnswer {
            solution,
            uses: &uses,
            tried: Mutex::default(),
            stop,
        };
        let search = Search {
            programs,
            source: &Reordered {
                source,
                first: &candidates,
            },
            schedule: &Every,
            objective: &objective,
            budget: Budget {
                last: candidates.len() as u64,
                ..Budget::default()
            },
        };
        search.run()?;
        let tried = into_inner(objective.tried).into_iter();
        if let Some((at, answer)) = tried.min_by_key(|&(at, answer)| (!is_rare(answer, &uses), at))
        {
            chosen.push(candidates[at as usize - 1]);
            answer.inspect(|&it| *uses.entry(it).or_insert(0) += 1);
        }
    }
    Ok(chosen)
}

/// It is new, or less used than another. With no answer to go by, the first input will do.
fn is_rare(answer: Answer, uses: &HashMap<blake3::Hash, usize>) -> bool {
    (answer.and_then(|it| uses.get(&it))).is_none_or(|own| uses.values().any(|other| other > own))
}

impl Objective for RareAnswer<'_> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        _: IsCancelled,
    ) -> Cancellable<Step> {
        let run = trial
            .runs
            .first()
            .filter(|run| run.ruling.verdict.has_output());
        let answer = run.map(|run| run.outcome.as_ref().stdout.digest());
        let answer = answer.transpose().map_err(Error::machine)?;
        lock(&self.tried).push((numbered.number, answer));
        Ok(match is_rare(answer, self.uses) {
            true => Step::Found,
            false => Step::Next,
        })
    }

    fn solutions(&self, _: &Programs, _: u64) -> Vec<usize> {
        Vec::from_iter(self.solution)
    }

    fn is_done(&self) -> bool {
        (self.stop)()
    }

    fn is_unwanted(&self, _: &Numbered) -> bool {
        self.is_done()
    }
}
