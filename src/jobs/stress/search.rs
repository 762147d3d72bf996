//! Tries inputs on every worker until one fails or the budget is spent.
//! The lowest failing number wins, so that the number of workers does not matter.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::guess::is_dropped;
use super::lineup::{Lineup, Trial};
use super::pace::{Costs, Pacer};
use super::relay::{Lane, Runs};
use super::source::Source;
use super::stray::Stray;
use super::stream::{Drawn, Extent, Stream, Tally};
use crate::error::Result;
use crate::exec::{Outcome, Runner};
use crate::results::{Event, Verdict};
use crate::session::Session;
use crate::spec::SizeRanges;
use crate::sync::lock;

/// How long a failure waits for the reference to finish an earlier input.
const COURTESY: Duration = Duration::from_millis(300);
/// A search that starts again gets at least one part in this many of its time.
const LEAST_SHARE: u32 = 4;
/// After a wrong output that did not repeat, how long to look for one that does.
const AFTER_A_STRAY: Duration = Duration::from_secs(2);

/// Inputs that were compared.
#[derive(Default)]
pub(super) struct Counts {
    /// Those that every solution ran.
    pub inputs: u64,
    /// Those that all but the reference ran.
    pub partial_inputs: u64,
    /// Those of them that were counted, before the reference did not finish.
    miscounted: u64,
    /// Some output was not blank.
    pub has_output: bool,
    pub bytes: Option<[u64; 2]>,
    pub sizes: SizeRanges,
}

impl Counts {
    fn include(&mut self, drawn: &Drawn, runs: &Runs, is_whole: bool) {
        let has_printed = |(_, run): &(usize, Outcome)| !run.stdout.is_blank().unwrap_or(true);
        self.has_output = self.has_output || runs.iter().any(has_printed);
        if is_whole {
            self.inputs += 1;
            self.bytes = SizeRanges::widened(self.bytes, Some([drawn.input.len(); 2]));
            self.sizes.widen(&drawn.sizes);
        } else {
            self.partial_inputs += 1;
            self.miscounted += u64::from(drawn.ordinal.is_some());
        }
    }

    fn add(&mut self, more: Self) {
        self.inputs += more.inputs;
        self.has_output |= more.has_output;
        self.partial_inputs += more.partial_inputs;
        self.miscounted += more.miscounted;
        self.bytes = SizeRanges::widened(self.bytes, more.bytes);
        self.sizes.widen(&more.sizes);
    }
}

#[derive(Default)]
pub(super) struct Searched {
    pub tally: Tally,
    pub counts: Counts,
    /// The smallest input on which the reference timed out, in bytes.
    pub reference_limit: Option<u64>,
    pub dropped: u64,
    /// Some output had nothing to be held against.
    pub has_unchecked: bool,
    pub time: Duration,
    /// With the input's number.
    pub failure: Option<(u64, Trial)>,
    /// A wrong output that the next run did not repeat.
    pub stray: Option<Stray>,
    found_at: Option<Instant>,
}

struct Search<'a> {
    session: &'a Session<'a>,
    lineup: &'a Lineup<'a>,
    stream: Stream<'a>,
    pacer: Pacer<'a>,
    searched: Mutex<Searched>,
    /// As many as there were at the start.
    contradictions: u32,
}

/// Starts again whenever a solution's mode is found unsound: its passes so far prove nothing.
pub(super) fn search(
    session: &Session,
    lineup: &Lineup,
    source: &Source,
    extent: Extent,
) -> Result<Searched> {
    let (started, mut stray) = (Instant::now(), None);
    loop {
        (session.emit)(Event::Searching {
            problem: &lineup.problem.name,
            seed: extent.seed,
        });
        let time =
            (extent.time).map(|all| all.saturating_sub(started.elapsed()).max(all / LEAST_SHARE));
        let time = match stray {
            Some(_) => Some(time.map_or(AFTER_A_STRAY, |time| time.min(AFTER_A_STRAY))),
            None => time,
        };
        let reference_limits =
            (lineup.reference).map_or(&lineup.problem.limits, |it| &lineup.entrants[it].0.limits);
        let search = Search {
            session,
            lineup,
            stream: Stream::new(session, source, &lineup.jury, Extent { time, ..extent }),
            pacer: Pacer::new(source, reference_limits.time),
            searched: Mutex::default(),
            contradictions: lineup.contradictions() + lineup.mismatch_count(),
        };
        let mut searched = search.run()?;
        if stray.is_none() {
            stray = Stray::find(session, lineup)?;
        }
        if searched.failure.is_some() || search.is_sound() {
            searched.stray = stray;
            searched.time = started.elapsed();
            return Ok(searched);
        }
    }
}

impl Search<'_> {
    fn run(&self) -> Result<Searched> {
        loop {
            (self.stream).drain(&self.pacer, |runner, batch| self.visit(runner, batch))?;
            let mut searched = self.searched();
            let lost = std::mem::take(&mut searched.counts.miscounted);
            // A reference that can do nothing at all would never let a count be met.
            let is_hopeless = searched.counts.inputs == 0 && searched.counts.partial_inputs >= 3;
            if searched.failure.is_some()
                || is_hopeless
                || !self.is_sound()
                || !self.stream.reopen(lost)
            {
                searched.tally = self.stream.tally();
                return Ok(std::mem::take(&mut searched));
            }
        }
    }

    fn is_sound(&self) -> bool {
        self.lineup.contradictions() + self.lineup.mismatch_count() == self.contradictions
    }

    fn visit(&self, runner: &mut Runner, batch: &[Drawn]) -> Result<()> {
        let lineup = self.lineup;
        let mut others = lineup.relay(&lineup.others(), batch.iter().map(|drawn| &drawn.input));
        let counted = batch.iter().filter(|drawn| drawn.ordinal.is_some());
        let mut reference = lineup
            .reference
            .map(|it| lineup.lane(it, counted.map(|drawn| &drawn.input)));
        let (mut counts, mut costs, mut runs) = (Counts::default(), Costs::default(), Runs::new());
        for drawn in batch {
            let abandoned = || self.stream.is_abandoned(drawn.number);
            runs.clear();
            if abandoned() || self.stream.is_late(drawn.number) || !self.is_sound() {
                break;
            }
            let Some(mut time) = others.take(runner, &mut runs, &abandoned)? else {
                break;
            };
            let mut is_whole = true;
            if let Some(lane) = &mut reference {
                let (entrant, outcome) = (lane.entrant, self.ask_reference(runner, lane, drawn)?);
                time += lane.queue.take_lost_time()
                    + outcome.as_ref().map_or(Duration::ZERO, |o| o.wall);
                let outcome = outcome.filter(|outcome| !lineup.is_timeout(entrant, outcome));
                is_whole = outcome.is_some();
                runs.extend(outcome.map(|outcome| (entrant, outcome)));
            }
            self.pacer
                .charge(&mut costs, drawn.number, drawn.making_time + time);
            if abandoned() {
                break;
            } else if lineup.is_plain_pass(&runs) {
                counts.include(drawn, &runs, is_whole);
            } else {
                self.add(std::mem::take(&mut counts));
                self.look_closer(runner, drawn, std::mem::take(&mut runs), is_whole)?;
            }
        }
        self.add(counts);
        self.pacer.settle(&costs);
        if !self.is_sound() && self.searched().failure.is_none() {
            self.stream.end_at(0);
        }
        Ok(())
    }

    /// `None` if the reference was spared this input.
    fn ask_reference(
        &self,
        runner: &mut Runner,
        lane: &mut Lane,
        drawn: &Drawn,
    ) -> Result<Option<Outcome>> {
        let (number, input) = (drawn.number, &drawn.input);
        let abandoned = || self.stream.is_abandoned(number);
        if drawn.ordinal.is_none() {
            return Ok(None);
        } else if self.pacer.spares_reference(number, input) {
            lane.queue.skip();
            return Ok(None);
        } else if let Some(outcome) = lane.queue.take_if_quick(runner, &abandoned)? {
            return Ok(Some(outcome));
        }
        let is_awaited = || {
            self.searched()
                .found_at
                .is_some_and(|at| at.elapsed() > COURTESY)
        };
        let spared = || abandoned() || is_awaited() || self.pacer.spares_reference(number, input);
        self.pacer.reference_starts(number, input);
        let outcome = lane.take_fresh(runner, &spared)?;
        let timed_out =
            (outcome.as_ref()).is_some_and(|it| self.lineup.is_timeout(lane.entrant, it));
        self.pacer.reference_ends(number, input, timed_out);
        if timed_out {
            let limit = &mut self.searched().reference_limit;
            *limit = Some(input.len().min(limit.unwrap_or(u64::MAX)));
        }
        Ok(outcome)
    }

    /// Judges in full an input on which the solutions did not simply print the same bytes.
    fn look_closer(
        &self,
        runner: &mut Runner,
        drawn: &Drawn,
        runs: Runs,
        is_whole: bool,
    ) -> Result<()> {
        let (lineup, number) = (self.lineup, drawn.number);
        let mut trial = lineup.judge(runner, drawn.input.clone(), runs)?;
        if trial.culprit().is_some() {
            match lineup.confirm(runner, &trial, &|| self.stream.is_abandoned(number))? {
                Some(confirmed) => trial = confirmed,
                None => return Ok(()),
            }
        }
        if self.stream.is_abandoned(number) {
            return Ok(());
        }
        let mut searched = self.searched();
        if is_dropped(lineup, &trial) {
            searched.dropped += 1;
            // There is no point in going on with a spec that is so plainly wrong.
            if searched.dropped > 40 + 4 * searched.counts.inputs {
                self.stream.end_at(number);
            }
            return Ok(());
        }
        searched.counts.include(drawn, &trial.runs, is_whole);
        searched.has_unchecked |= trial
            .judgement
            .rulings
            .iter()
            .any(|it| it.verdict == Verdict::Ran);
        let is_first = (searched.failure.as_ref()).is_none_or(|(earlier, _)| number < *earlier);
        if trial.culprit().is_some() && is_first {
            self.stream.end_at(number);
            searched.failure = Some((number, trial));
            searched.found_at.get_or_insert_with(Instant::now);
        }
        Ok(())
    }

    fn add(&self, counts: Counts) {
        if counts.inputs + counts.partial_inputs > 0 {
            let mut searched = self.searched();
            searched.counts.add(counts);
            (self.session.emit)(Event::Searched {
                inputs: searched.counts.inputs,
            });
        }
    }

    fn searched(&self) -> MutexGuard<'_, Searched> {
        lock(&self.searched)
    }
}
