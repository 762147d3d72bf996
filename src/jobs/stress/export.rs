//! `gen`: writes inputs down, each with an answer where the solutions agree on one.

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::failure;
use super::lineup::{Lineup, Trial};
use super::relay::Runs;
use super::sample::{only, source_of};
use super::source::Source;
use super::stray::Stray;
use super::stream::{Admission, Drawn, Extent, Policy, Stream};
use super::{Options, for_each, guess};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::problem::Saved;
use crate::problem::save_as;
use crate::problem::{Case, Content, Problem};
use crate::results::{Event, Failure, StressProblem, StressReport, Written};
use crate::session::Session;
use crate::spec::Plan;
use crate::sync::{into_inner, lock};
use crate::text::{count, show_path};

const DEFAULT_COUNT: u64 = 20;
/// Once the large inputs have taken this many bytes, the rest are small.
const LARGE_INPUTS: u64 = 100 << 20;
const LARGE: u64 = 64 << 10;
/// Failures beyond these are only counted.
const MOST_FAILURES: usize = 3;

/// What has become of the inputs so far.
#[derive(Default)]
struct Shelf {
    written: Written,
    /// The smallest, with their numbers.
    failures: Vec<(u64, Saved, Trial)>,
    dropped: u64,
}

/// Shares the disk between small and large inputs. It goes by bytes, so a seed always repeats.
struct DiskShare<'a> {
    source: &'a Source<'a>,
    large_bytes: AtomicU64,
}

impl DiskShare<'_> {
    fn skips(&self, number: u64) -> bool {
        self.large_bytes.load(Relaxed) > LARGE_INPUTS
            && self.source.plan(number).is_some_and(Plan::is_large)
    }
}

impl Policy for DiskShare<'_> {
    fn choose(&self, numbers: Range<u64>) -> Vec<u64> {
        numbers.filter(|&number| !self.skips(number)).collect()
    }

    fn admits(&self, number: u64, input: &Blob) -> Admission {
        if self.skips(number) {
            return Admission::Refused;
        }
        self.large_bytes
            .fetch_add(if input.len() > LARGE { input.len() } else { 0 }, Relaxed);
        Admission::Counted
    }
}

pub fn export(
    session: &Session,
    mut problems: Vec<Problem>,
    folder: &Path,
    options: &Options,
) -> Result<StressReport> {
    only(&mut problems)?;
    for_each(session, problems, options, |problem, report| {
        problem
            .solutions
            .retain(|solution| solution.is_named || solution.is_meant_right());
        guess::prepare(session, problem, options, report)?;
        let mut generator = None;
        if let Some(source) = source_of(session, problem, &mut generator, options, report)?
            && let Some(lineup) = Lineup::build(session, problem, report)?
        {
            write_all(session, &lineup, &source, folder, options, report)?;
        }
        Ok(())
    })
}

/// The input as a later run will read it, or the answer would be to other bytes.
fn as_a_case(bytes: Blob, problem: &Problem) -> Result<Blob> {
    let label = "a generated input".into();
    let mut case = Case::new("", Content::Held { label, bytes }, None);
    case.is_exact = problem.rule.is_exact();
    case.read_input()
}

fn write_all(
    session: &Session,
    lineup: &Lineup,
    source: &Source,
    folder: &Path,
    options: &Options,
    report: &mut StressProblem,
) -> Result<()> {
    (session.emit)(Event::Searching {
        problem: &lineup.problem.name,
        seed: options.seed,
    });
    let started = Instant::now();
    let extent = Extent {
        seed: options.seed,
        first: options.first.unwrap_or(1),
        count: options
            .count
            .or(options.time.is_none().then_some(DEFAULT_COUNT)),
        time: options.time,
        shard: None,
    };
    let stream = Stream::new(session, source, &lineup.jury, extent);
    let shelf = Mutex::new(Shelf {
        written: Written {
            folder: show_path(folder),
            ..Written::default()
        },
        ..Shelf::default()
    });
    let share = DiskShare {
        source,
        large_bytes: 0.into(),
    };
    stream.drain(&share, |runner, batch| {
        let inputs = batch
            .iter()
            .map(|drawn| as_a_case(drawn.input.clone(), lineup.problem));
        let inputs: Vec<Blob> = inputs.collect::<Result<_>>()?;
        let mut relay = lineup.relay(&Vec::from_iter(0..lineup.entrants.len()), inputs.iter());
        for (drawn, input) in batch.iter().zip(&inputs) {
            let mut runs = Runs::new();
            if stream.is_late(drawn.number)
                || relay.take(runner, &mut runs, session.cancelled)?.is_none()
            {
                break;
            }
            let mut trial = Some(lineup.judge(runner, input.clone(), runs)?);
            // An answer that is to be kept must not rest on the word of one worker.
            if let Some(weak) = trial.as_ref().filter(|t| {
                t.culprit().is_some()
                    || agreed_answer(lineup, t).is_some() && t.judgement.supporters.len() == 1
            }) {
                trial = lineup.confirm(runner, weak, session.cancelled)?;
            }
            if let Some(trial) = trial {
                write(session, lineup, folder, (drawn, trial), &shelf)?;
            }
        }
        Ok(())
    })?;
    if let Some(stray) = Stray::find(session, lineup)? {
        failure::report_stray(lineup, options, stray, report)?;
    }
    if lineup.contradictions() > 0 {
        report.errors.push(format!(
            "a worker gave other outputs than a fresh process, so answers in {}/ may be wrong: remove them, and pass --mode fresh",
            show_path(folder)
        ));
    }
    lineup.account(report);
    report.generator = source.entrant();
    let Shelf {
        written,
        failures,
        dropped,
    } = into_inner(shelf);
    for (number, saved, trial) in failures {
        let mut failure = failure::describe(lineup, &trial, &[], None).map_err(Error::machine)?;
        (failure.input_number, failure.saved) = (Some(number), Some(show_path(&saved.input)));
        report.failures.push(failure);
    }
    guess::account(lineup, options, dropped, written.inputs, report);
    let tally = stream.tally();
    tally.account(source, report);
    report
        .failures
        .extend(tally.fault.map(|fault| Failure::without_input(*fault)));
    report
        .warnings
        .extend(written.conflicts.iter().take(3).cloned());
    let unanswered =
        written.inputs - written.answers - written.failing - written.conflicts.len() as u64;
    if unanswered > 0 && !lineup.entrants.is_empty() && !lineup.jury.is_interactive() {
        report.unproven(session.strict).push(format!(
            "{} got no answer: that takes two solutions that agree, or a --reference that finishes",
            count(unanswered, "input")
        ));
    }
    (report.inputs, report.seconds) = (written.inputs, started.elapsed().as_secs_f64());
    report.written = Some(written);
    Ok(())
}

fn write(
    session: &Session,
    lineup: &Lineup,
    folder: &Path,
    (drawn, trial): (&Drawn, Trial),
    shelf: &Mutex<Shelf>,
) -> Result<()> {
    if guess::is_dropped(lineup, &trial) {
        lock(shelf).dropped += 1;
        return Ok(());
    }
    let name = format!("{:04}", drawn.ordinal.unwrap_or_default());
    let saved = save_as(folder, &name, &trial.input, agreed_answer(lineup, &trial))?;
    let Shelf {
        written, failures, ..
    } = &mut *lock(shelf);
    written.inputs += 1;
    written.conflicts.extend(saved.conflict.clone());
    written.answers += u64::from(saved.has_our_answer);
    (session.emit)(Event::Searched {
        inputs: written.inputs,
    });
    if trial.culprit().is_some() {
        written.failing += 1;
        failures.push((drawn.number, saved, trial));
        failures.sort_by_key(|(number, _, trial)| (trial.input.len(), *number));
        failures.truncate(MOST_FAILURES);
    }
    Ok(())
}

fn agreed_answer<'a>(lineup: &Lineup, trial: &'a Trial) -> Option<&'a Blob> {
    let supporters = &trial.judgement.supporters;
    let (entrant, outcome) = &trial.runs[*supporters.first()?];
    let is_enough =
        supporters.len() > 1 || lineup.problem.is_reference(lineup.entrants[*entrant].0);
    (is_enough && trial.culprit().is_none()).then_some(&outcome.stdout)
}
