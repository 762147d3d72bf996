//! A wrong output that was seen in a worker, and that the next fresh process did not repeat.

use std::time::{Duration, Instant};

use super::lineup::{Lineup, Trial};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::{Mismatch, Outcome};
use crate::judge::Ruling;
use crate::problem::Answer;
use crate::results::{Mode, Verdict};
use crate::session::Session;
use crate::text::{count, escape, shorten};

/// A failure is tried again up to this often, while that takes no longer than the time.
const RERUNS: (u32, Duration) = (200, Duration::from_secs(1));

pub(super) struct Stray {
    pub entrant: usize,
    pub mode: Mode,
    /// Every solution on the input, in fresh processes.
    pub trial: Trial,
    pub fresh_output: Blob,
    /// The run that printed something else, and what is wrong with that.
    pub outcome: Outcome,
    pub ruling: Ruling,
    pub reruns: u32,
    pub repeats: u32,
}

impl Stray {
    /// The first of the mismatches so far in which the two outputs cannot both be right.
    pub fn find(session: &Session, lineup: &Lineup) -> Result<Option<Self>> {
        for (entrant, (_, program)) in lineup.entrants.iter().enumerate() {
            for mismatch in program.take_mismatches() {
                if let Some(stray) = Self::of(session, lineup, entrant, mismatch)? {
                    return Ok(Some(stray));
                }
            }
        }
        Ok(None)
    }

    fn of(
        session: &Session,
        lineup: &Lineup,
        entrant: usize,
        mismatch: Mismatch,
    ) -> Result<Option<Self>> {
        let (runner, input) = (&mut *session.runner(), &mismatch.input);
        let answer = Answer {
            text: mismatch.fresh_output.clone(),
            literal: None,
        };
        let outcome = Outcome::passed(mismatch.mode, mismatch.reused_output, Duration::ZERO);
        let runs = vec![(entrant, outcome.clone())];
        let held = lineup.judge_against(runner, input.clone(), runs, Some(&answer))?;
        let ruling = held.judgement.rulings[0].clone();
        if ruling.verdict.is_pass() {
            return Ok(None);
        }
        let (started, mut reruns, mut repeats) = (Instant::now(), 0, 0);
        while reruns < RERUNS.0 && (reruns == 0 || started.elapsed() < RERUNS.1) {
            let Some(runs) = lineup.run(runner, &[entrant], input, session.cancelled)? else {
                return Ok(None);
            };
            let again = lineup.judge_against(runner, input.clone(), runs, Some(&answer))?;
            (reruns, repeats) = (reruns + 1, repeats + u32::from(again.culprit().is_some()));
        }
        let fresh = Outcome::passed(Mode::Fresh, answer.text, Duration::ZERO);
        let alone = lineup.judge(runner, input.clone(), vec![(entrant, fresh)])?;
        let trial = lineup.complete(runner, &alone, session.cancelled)?;
        Ok(trial.map(|trial| Self {
            entrant,
            mode: mismatch.mode,
            trial,
            fresh_output: mismatch.fresh_output,
            outcome,
            ruling,
            reruns,
            repeats,
        }))
    }
}

/// Tries to repeat each crash that only a worker had. Those that never come again get a warning,
/// and no more: a worker has less stack and memory to spare than a fresh process.
pub(super) fn repeat_crashes(
    session: &Session,
    lineup: &Lineup,
    warnings: &mut Vec<String>,
) -> Result<Option<Trial>> {
    let runner = &mut *session.runner();
    for (entrant, (solution, program)) in lineup.entrants.iter().enumerate() {
        let Some(input) = program.failed_once() else {
            continue;
        };
        let (started, mut reruns) = (Instant::now(), 1);
        while reruns < RERUNS.0 && started.elapsed() < RERUNS.1 {
            let Some(runs) = lineup.run(runner, &[entrant], &input, session.cancelled)? else {
                return Ok(None);
            };
            if lineup.conduct(entrant, &runs[0].1) == Some(Verdict::Re) {
                let alone = lineup.judge(runner, input, runs)?;
                return lineup.complete(runner, &alone, session.cancelled);
            }
            reruns += 1;
        }
        let start = escape(input.slice(0, 200).map_err(Error::machine)?.trim_ascii());
        warnings.push(format!(
            "{} failed once in a reused process, on the input \"{}\", and then passed it in {}; \
             --sanitize or --mode fresh may tell more",
            solution.name,
            shorten(&start, 60),
            count(reruns, "fresh run")
        ));
    }
    Ok(None)
}
