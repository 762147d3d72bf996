//! Notices a problem that has several right answers, and no checker to say so.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Objective, Step};
use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled, Result};
use crate::exec::Unconfirmed;
use crate::results::Verdict;
use crate::search::schedules::Only;
use crate::search::sources::Source;
use crate::search::{Budget, Numbered, Search};
use crate::spec::Plan;
use crate::trial::{Programs, Trial};

const TRIED: usize = 20;
const FEWEST: usize = 8;
const LONGEST: Duration = Duration::from_secs(3);
const LARGEST_OUTPUT: usize = 1 << 20;

struct Counter {
    started: Instant,
    /// Inputs on which the outputs differ and have the same form, and the other inputs.
    varied: AtomicUsize,
    others: AtomicUsize,
}

/// Whether the solutions nearly always differ, in their tokens alone.
pub fn has_several_answers(programs: &Programs, source: &dyn Source) -> Result<bool> {
    // The tiniest inputs may leave no choice of answer.
    let is_modest = |&number: &u64| {
        source.stage(number).index == 0
            && (source.plan(number)).is_none_or(|plan| !plan.is_large() && !plan.is_tiny())
    };
    let numbers = Vec::from_iter((Plan::OPENING + 1..).filter(is_modest).take(TRIED));
    let counter = Counter {
        started: Instant::now(),
        varied: 0.into(),
        others: 0.into(),
    };
    let search = Search {
        programs,
        source,
        schedule: &Only(&numbers),
        objective: &counter,
        budget: Budget {
            first: numbers[0],
            last: numbers[TRIED - 1],
            time: Some(LONGEST),
            is_serial: true,
            ..Budget::default()
        },
    };
    search.run()?;
    let (varied, others) = (counter.varied.into_inner(), counter.others.into_inner());
    Ok(varied + others >= FEWEST && varied >= others * 3)
}

impl Objective for Counter {
    fn examine(
        &self,
        _: &Numbered,
        trial: &Trial<Unconfirmed>,
        _: IsCancelled,
    ) -> Cancellable<Step> {
        let forms = trial
            .runs
            .iter()
            .map(|run| form(&run.outcome.as_ref().stdout));
        let forms: Vec<_> = forms.collect::<Result<_>>()?;
        let is_varied = trial
            .worst()
            .is_some_and(|run| run.ruling.verdict == Verdict::Differ)
            && forms
                .iter()
                .all(|form| *form == forms[0] && !form.is_empty());
        let count = if is_varied {
            &self.varied
        } else {
            &self.others
        };
        count.fetch_add(1, Relaxed);
        Ok(Step::Next)
    }

    fn is_done(&self) -> bool {
        self.others.load(Relaxed) > TRIED / 4
    }

    fn is_unwanted(&self, _: &Numbered) -> bool {
        self.started.elapsed() > LONGEST
    }
}

/// The number of tokens on each line.
fn form(output: &Blob) -> Result<Vec<usize>> {
    let bytes = output.slice(0, LARGEST_OUTPUT).map_err(Error::machine)?;
    let tokens = |line: &[u8]| {
        line.split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty())
            .count()
    };
    Ok(bytes
        .split(|&byte| byte == b'\n')
        .map(tokens)
        .filter(|&count| count > 0)
        .collect())
}
