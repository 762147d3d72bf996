//! The first input on which a solution fails in a fresh process. This is what `stress` looks for.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Objective, Step};
use crate::error::{Cancellable, IsCancelled, Result, UnlessCancelled};
use crate::exec::Unconfirmed;
use crate::results::Event;
use crate::search::schedules::Pacer;
use crate::search::sources::Source;
use crate::search::{Budget, Numbered, Search, Tally};
use crate::sync::{into_inner, lock};
use crate::trial::{Programs, Trial, UnrepeatedOutput};

/// A search that starts again gets at least one part in this many of its time.
const LEAST_SHARE: u32 = 4;
/// After a wrong output that did not repeat, how long to look for one that does.
const AFTER_UNREPEATED: Duration = Duration::from_secs(2);

pub struct FailureSearch {
    pub tally: Tally,
    pub time: Duration,
    /// With its number.
    pub failure: Option<(u64, Trial)>,
    pub unrepeated: Option<UnrepeatedOutput>,
    /// The smallest input on which the reference timed out, in bytes.
    pub reference_limit: Option<u64>,
}

struct AnyFailure<'a> {
    programs: &'a Programs<'a>,
    /// As many as there were at the start.
    disagreements: u32,
    failures: Mutex<Vec<(u64, Trial)>>,
}

/// Starts again whenever a fresh process contradicts a worker, whose passes then prove nothing.
pub fn find_failure(
    programs: &Programs,
    source: &dyn Source,
    seed: u64,
    budget: Budget,
) -> Result<FailureSearch> {
    let (started, mut unrepeated) = (Instant::now(), None);
    loop {
        let problem = &programs.problem.name;
        (programs.session.emit)(Event::Searching { problem, seed });
        let mut time =
            (budget.time).map(|all| all.saturating_sub(started.elapsed()).max(all / LEAST_SHARE));
        if unrepeated.is_some() {
            time = Some(time.map_or(AFTER_UNREPEATED, |time| time.min(AFTER_UNREPEATED)));
        }
        let (pacer, objective) = (
            Pacer::new(source, programs),
            AnyFailure {
                programs,
                disagreements: programs.disagreements(),
                failures: Mutex::default(),
            },
        );
        let search = Search {
            programs,
            source,
            schedule: &pacer,
            objective: &objective,
            budget: Budget {
                time,
                counts_only_whole: true,
                ..budget
            },
        };
        let tally = search.run()?;
        if unrepeated.is_none() {
            unrepeated = programs.unrepeated_output().unless_cancelled()?.flatten();
        }
        let is_sound = !objective.is_done();
        let failure =
            (into_inner(objective.failures).into_iter()).min_by_key(|(number, _)| *number);
        if failure.is_some() || is_sound {
            return Ok(FailureSearch {
                tally,
                time: started.elapsed(),
                failure,
                unrepeated,
                reference_limit: pacer.reference_limit(),
            });
        }
    }
}

impl Objective for AnyFailure<'_> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step> {
        if !trial.has_fault() {
            return Ok(Step::Next);
        }
        let trial = self.programs.confirm(trial, cancelled)?;
        if self.programs.is_probably_illegal(&trial) {
            return Ok(Step::Illegal);
        } else if !trial.has_fault() {
            return Ok(Step::Next);
        }
        lock(&self.failures).push((numbered.number, trial));
        Ok(Step::Found)
    }

    fn is_done(&self) -> bool {
        self.programs.disagreements() != self.disagreements
    }

    fn show_progress(&self, inputs: u64) {
        (self.programs.session.emit)(Event::Searched { inputs });
    }
}
