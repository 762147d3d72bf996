//! Tries inputs on every worker until one fails or the budget is spent.
//! The lowest failing number wins, so that the number of workers does not matter.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::guess::is_dropped;
use super::lineup::{Lineup, Trial};
use super::pace::Pacer;
use super::source::Source;
use super::stream::{Drawn, Extent, Stream, Tally};
use crate::error::Result;
use crate::exec::Runner;
use crate::results::{Event, Sizes};
use crate::session::Session;

/// How long a failure waits for the reference to finish an earlier input.
const COURTESY: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Searched {
    pub tally: Tally,
    /// Those that every solution ran.
    pub inputs: u64,
    /// Those that all but the reference ran.
    pub partial_inputs: u64,
    /// The smallest input on which the reference timed out, in bytes.
    pub reference_limit: Option<u64>,
    pub dropped: u64,
    pub sizes: Sizes,
    pub time: Duration,
    /// With the input's number.
    pub failure: Option<(u64, Trial)>,
    found_at: Option<Instant>,
    /// Inputs that were counted, but that the reference then did not finish.
    miscounted: u64,
}

struct Search<'a> {
    session: &'a Session<'a>,
    lineup: &'a Lineup<'a>,
    stream: Stream<'a>,
    pacer: Pacer<'a>,
    searched: Mutex<Searched>,
}

pub(super) fn search(
    session: &Session,
    lineup: &Lineup,
    source: &Source,
    extent: Extent,
) -> Result<Searched> {
    (session.emit)(Event::Searching {
        problem: &lineup.problem.name,
        seed: extent.seed,
    });
    let started = Instant::now();
    let reference_limits =
        (lineup.reference).map_or(&lineup.problem.limits, |it| lineup.limits(it));
    let search = Search {
        session,
        lineup,
        stream: Stream::new(session, source, extent),
        pacer: Pacer::new(source, reference_limits.time),
        searched: Mutex::default(),
    };
    loop {
        search
            .stream
            .drain(&search.pacer, |runner, drawn| search.visit(runner, drawn))?;
        let mut searched = search.searched();
        let lost = std::mem::take(&mut searched.miscounted);
        // A reference that can do nothing at all would never let a count be met.
        let is_hopeless = searched.inputs == 0 && searched.partial_inputs >= 3;
        if searched.failure.is_some() || is_hopeless || !search.stream.reopen(lost) {
            (searched.tally, searched.time) = (search.stream.tally(), started.elapsed());
            return Ok(std::mem::take(&mut searched));
        }
    }
}

impl Search<'_> {
    fn visit(&self, runner: &mut Runner, drawn: Drawn) -> Result<()> {
        let (number, started) = (drawn.number, Instant::now());
        let abandoned = || self.stream.is_abandoned(number);
        let mut runs = self
            .lineup
            .run(runner, &self.lineup.others(), &drawn.input, &abandoned)?;
        let mut is_whole = true;
        if let (Some(runs), Some(reference)) = (&mut runs, self.lineup.reference) {
            let size = self.pacer.size(number, &drawn.input);
            let is_awaited = || {
                self.searched()
                    .found_at
                    .is_some_and(|at| at.elapsed() > COURTESY)
            };
            let spared =
                || abandoned() || is_awaited() || self.pacer.spares_reference(number, size);
            self.pacer.reference_starts(number, size);
            let run = match drawn.ordinal {
                Some(_) => self
                    .lineup
                    .run(runner, &[reference], &drawn.input, &spared)?,
                None => None,
            };
            let timed_out = run
                .iter()
                .flatten()
                .any(|(entrant, outcome)| self.lineup.is_timeout(*entrant, outcome));
            self.pacer.reference_ends(number, size, timed_out);
            if timed_out {
                let limit = &mut self.searched().reference_limit;
                *limit = Some(drawn.input.len().min(limit.unwrap_or(u64::MAX)));
            }
            is_whole = run.is_some() && !timed_out;
            runs.extend(run.into_iter().flatten().filter(|_| is_whole));
        }
        let Some(runs) = runs.filter(|_| !abandoned()) else {
            return Ok(());
        };
        let trial = self.lineup.judge(drawn.input, runs)?;
        self.pacer
            .charge(number, drawn.making_time + started.elapsed());

        let mut searched = self.searched();
        if is_dropped(self.lineup, &trial) {
            searched.dropped += 1;
            // There is no point in going on with a spec that is so plainly wrong.
            if searched.dropped > 40 + 4 * searched.inputs {
                self.stream.end_at(number);
            }
            return Ok(());
        }
        if is_whole {
            searched.sizes.include(trial.input.len(), drawn.sizes);
        }
        searched.inputs += u64::from(is_whole);
        searched.partial_inputs += u64::from(!is_whole);
        searched.miscounted += u64::from(!is_whole && drawn.ordinal.is_some());
        (self.session.emit)(Event::Searched {
            inputs: searched.inputs,
        });
        if trial.culprit().is_some()
            && searched
                .failure
                .as_ref()
                .is_none_or(|(earlier, _)| number < *earlier)
        {
            self.stream.end_at(number);
            searched.failure = Some((number, trial));
            searched.found_at.get_or_insert_with(Instant::now);
        }
        Ok(())
    }

    fn searched(&self) -> MutexGuard<'_, Searched> {
        self.searched.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
