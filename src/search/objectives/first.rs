//! The first item of a list whose trial passes a test, whichever thread is the quicker.

use std::sync::Mutex;

use super::{Objective, Step};
use crate::error::{Cancellable, IsCancelled, Result};
use crate::exec::Unconfirmed;
use crate::search::schedules::Every;
use crate::search::sources::List;
use crate::search::{Budget, Numbered, Search};
use crate::sync::{into_inner, lock};
use crate::trial::{Programs, Trial};

type Test<'a, T> = &'a (dyn Fn(&Trial<Unconfirmed>, IsCancelled) -> Cancellable<Option<T>> + Sync);

pub struct First<'a, T> {
    pub solutions: &'a [usize],
    pub needs_fresh_runs: bool,
    pub test: Test<'a, T>,
    /// Ends the search, and whatever runs.
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

struct Looking<'a, T> {
    wanted: First<'a, T>,
    found: Mutex<Vec<(usize, T)>>,
}

/// With the item's index.
pub fn first_of<I: Sync, T: Send>(
    programs: &Programs,
    list: List<I>,
    wanted: First<T>,
) -> Result<Option<(usize, T)>> {
    if list.items.is_empty() {
        return Ok(None);
    }
    let looking = Looking {
        wanted,
        found: Mutex::default(),
    };
    let search = Search {
        programs,
        source: &list,
        schedule: &Every,
        objective: &looking,
        budget: Budget {
            last: list.items.len() as u64,
            ..Budget::default()
        },
    };
    search.run()?;
    Ok(into_inner(looking.found)
        .into_iter()
        .min_by_key(|(index, _)| *index))
}

impl<T: Send> Objective for Looking<'_, T> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step> {
        let Some(found) = (self.wanted.test)(trial, cancelled)? else {
            return Ok(Step::Next);
        };
        lock(&self.found).push((numbered.number as usize - 1, found));
        Ok(Step::Found)
    }

    fn solutions(&self, _: &Programs, _: u64) -> Vec<usize> {
        self.wanted.solutions.to_vec()
    }

    fn needs_fresh_runs(&self) -> bool {
        self.wanted.needs_fresh_runs
    }

    fn is_done(&self) -> bool {
        (self.wanted.stop)()
    }

    fn is_unwanted(&self, _: &Numbered) -> bool {
        self.is_done()
    }
}
