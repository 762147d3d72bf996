//! A wrong output or a crash that was seen in a worker, and that the next fresh process did not
//! repeat. What was seen is never dropped.

use std::time::{Duration, Instant};

use super::failure::{LONGEST_OUTPUT, start_of};
use super::{Programs, Run, SearchCommand, Trial};
use crate::error::{Cancellable, Error, Result};
use crate::exec::{Mismatch, Outcome, Unconfirmed};
use crate::judge::evidence;
use crate::problem::{Answer, Input};
use crate::results::{Failure, Unrepeated, Verdict};
use crate::text::{count, escape, shorten};

/// A failure is tried again up to this often, while that takes no longer than the time.
const RERUNS: (u32, Duration) = (200, Duration::from_secs(1));

pub struct UnrepeatedOutput {
    /// The worker's run, judged against the output of the fresh process.
    seen: Run<Unconfirmed>,
    /// Every solution on the input, in fresh processes.
    trial: Trial,
    tries: Unrepeated,
}

impl Programs<'_> {
    /// The first of the mismatches so far in which the two outputs cannot both be right.
    pub fn unrepeated_output(&self) -> Cancellable<Option<UnrepeatedOutput>> {
        for &solution in &self.runnable {
            for mismatch in self.program(solution).take_mismatches() {
                if let Some(found) = self.look_into(solution, mismatch)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    fn look_into(
        &self,
        solution: usize,
        mismatch: Mismatch,
    ) -> Cancellable<Option<UnrepeatedOutput>> {
        let (input, cancelled) = (Input::from(mismatch.input), self.session.cancelled);
        let answered = Input {
            answer: Some(Answer {
                text: mismatch.fresh_output.clone(),
                literal: None,
            }),
            ..input.clone()
        };
        let seen = Unconfirmed::from_worker(mismatch.mode, mismatch.reused_output, Duration::ZERO);
        let seen = self
            .compare(&answered, vec![(solution, seen)], cancelled)?
            .runs
            .remove(0);
        if seen.ruling.verdict.is_pass() {
            return Ok(None);
        }
        let (started, mut reruns, mut repeats) = (Instant::now(), 0, 0);
        while reruns < RERUNS.0 && (reruns == 0 || started.elapsed() < RERUNS.1) {
            let again = self.try_fresh(&[solution], &answered, cancelled)?;
            (reruns, repeats) = (reruns + 1, repeats + u32::from(again.has_fault()));
        }
        let tries = Unrepeated {
            mode: mismatch.mode,
            fresh_output: start_of(&mismatch.fresh_output, LONGEST_OUTPUT)?,
            reruns,
            repeats,
        };
        let fresh = Outcome::ended_well(mismatch.fresh_output, Duration::ZERO);
        let trial = self.complete(
            &self.judge(&input, vec![(solution, fresh)], cancelled)?,
            cancelled,
        )?;
        Ok(Some(UnrepeatedOutput { seen, trial, tries }))
    }

    /// Adds a failure that shows both outputs, unless the solution has one that repeats.
    pub fn report_unrepeated(
        &self,
        UnrepeatedOutput { seen, trial, tries }: UnrepeatedOutput,
        search: &SearchCommand,
        failures: &mut Vec<Failure>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let (name, outcome) = (self.name(seen.solution), seen.outcome.as_ref());
        if (failures.iter().flat_map(|it| &it.faults)).any(|fault| fault.program == name) {
            return Ok(());
        }
        let mut failure = self.describe(&trial, &[seen.solution], Some(Verdict::Differ))?;
        let mut difference = (evidence(&trial.input.text, outcome, &seen.ruling)
            .map_err(Error::machine)?)
        .difference;
        (difference.iter_mut()).for_each(|it| it.against = "the next run".to_owned());
        let note = format!(
            "it printed this in {} mode, and a fresh process then printed the other output; \
             {} of {} went wrong again",
            tries.mode,
            match tries.repeats {
                0 => "none".to_owned(),
                some => some.to_string(),
            },
            count(tries.reruns, "more fresh run"),
        );
        if let Some(fault) = failure.faults.iter_mut().find(|it| it.program == name) {
            fault.evidence.difference = difference;
            fault.evidence.notes.insert(0, note);
        }
        (failure.outputs).insert(name.to_owned(), start_of(&outcome.stdout, LONGEST_OUTPUT)?);
        failure.agreeing.retain(|other| other != name);
        failure.unrepeated = Some(tries);
        failures.push(self.with_saving(failure, &trial, &[seen.solution], search, warnings));
        Ok(())
    }

    /// Tries to repeat each crash that only a worker had. One that never comes again gets just a
    /// warning, as a worker has less stack and memory to spare than a fresh process.
    pub fn repeat_crashes(&self, warnings: &mut Vec<String>) -> Cancellable<Option<Trial>> {
        let cancelled = self.session.cancelled;
        for &solution in &self.runnable {
            let Some(input) = self.program(solution).failed_once().map(Input::from) else {
                continue;
            };
            let (started, mut reruns) = (Instant::now(), 1);
            while reruns < RERUNS.0 && started.elapsed() < RERUNS.1 {
                let outcome = self.run(solution, &input, cancelled)?;
                if self.ending_verdict(solution, &outcome) == Some(Verdict::Re) {
                    let alone = self.judge(&input, vec![(solution, outcome)], cancelled)?;
                    return self.complete(&alone, cancelled).map(Some);
                }
                reruns += 1;
            }
            let start = escape(
                input
                    .text
                    .slice(0, 200)
                    .map_err(Error::machine)?
                    .trim_ascii(),
            );
            warnings.push(format!(
                "{} failed once in a reused process, on the input \"{}\", and then passed it in {}; \
                 --sanitize or --mode fresh may tell more",
                self.name(solution),
                shorten(&start, 60),
                count(reruns, "fresh run")
            ));
        }
        Ok(None)
    }
}
