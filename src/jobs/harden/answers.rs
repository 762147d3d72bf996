//! Gets a new input its answer. Every accepted solution runs on it, and all must agree.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use rayon::prelude::*;

use super::cases::{Cases, KnownCase};
use crate::error::{Cancellable, IsCancelled};
use crate::judge::breach_of_spec;
use crate::problem::{Answer, Input};
use crate::results::{Legality, Verdict};
use crate::spec::Strictness;
use crate::sync::lock;
use crate::text::count;
use crate::trial::{Programs, Run};
use crate::units::show_size;

/// The accepted solutions are timed on so many of the smallest cases.
const FIRST_CASES: usize = 3;

pub(super) struct Answers {
    /// The accepted solutions, the fastest first. There is at least one.
    pub accepted: Vec<usize>,
    /// For each of them, the size of the smallest new input on which it timed out.
    too_slow_at: Vec<AtomicU64>,
    /// What an accepted solution did on each input that was left out for that.
    disputes: Mutex<Vec<String>>,
    /// Where the spec first refused an input of the generator's.
    refusal: OnceLock<String>,
}

impl Answers {
    /// `None` if no accepted solution passes the old cases. Only the fastest is run on them all,
    /// since it must agree to every new answer.
    pub fn new(
        programs: &Programs,
        cases: &Cases,
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Cancellable<Option<Self>> {
        let old = cases.all_old();
        let answered = Vec::from_iter(
            old.iter()
                .map(|it| &**it)
                .filter(|it| it.input.answer.is_some()),
        );
        let total_time = |solution: usize, cases: &[&KnownCase]| -> Cancellable<Option<Duration>> {
            let time = |case: &&KnownCase| {
                Ok(match case.time_of(programs, solution, stop)? {
                    Err(Verdict::Tle) if programs.may_be_slow(solution) => {
                        Some(programs.solution(solution).limits.time)
                    }
                    time => time.ok(),
                })
            };
            let times: Cancellable<Vec<_>> = programs
                .session
                .in_pool(|| cases.par_iter().map(time).collect());
            Ok(times?.into_iter().sum())
        };
        let mut ranked = Vec::new();
        for &solution in &programs.runnable {
            let own = programs.solution(solution);
            if own.is_meant_right()
                && let Some(time) =
                    total_time(solution, &answered[..answered.len().min(FIRST_CASES)])?
            {
                // On tiny cases, a brute force or a script is as fast as any.
                ranked.push((
                    own.sounds_slow(),
                    own.source.language.is_python(),
                    time,
                    solution,
                ));
            }
        }
        ranked.sort();
        let mut accepted = Vec::from_iter(ranked.into_iter().map(|it| it.3));
        while let Some(&fastest) = accepted.first()
            && total_time(fastest, &answered)?.is_none()
        {
            accepted.remove(0);
        }
        Ok((!accepted.is_empty()).then(|| Self {
            too_slow_at: accepted.iter().map(|_| u64::MAX.into()).collect(),
            accepted,
            disputes: Mutex::default(),
            refusal: OnceLock::new(),
        }))
    }

    pub fn fastest(&self) -> usize {
        self.accepted[0]
    }

    /// The input with its answer. `None` if it may be illegal, or the solutions do not agree.
    pub fn settle(
        &self,
        programs: &Programs,
        input: &Input,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Input>> {
        let problem = programs.problem;
        if !problem.generators.is_empty()
            && input.case().is_none()
            && let Some(why) = breach_of_spec(problem, &input.text, Strictness::Exact)?
        {
            _ = self.refusal.set(why);
            return Ok(None);
        }
        let (mut finished, mut timed_out, size) = (Vec::new(), Vec::new(), input.text.len());
        for (&solution, too_slow_at) in self.accepted.iter().zip(&self.too_slow_at) {
            let outcome = (size < too_slow_at.load(Relaxed))
                .then(|| programs.run(solution, input, cancelled));
            match outcome.transpose()? {
                Some(outcome) if !programs.is_timeout(solution, &outcome) => {
                    finished.push((solution, outcome))
                }
                _ => timed_out.push((solution, too_slow_at)),
            }
        }
        let trial = programs.judge_in_full(input, finished, cancelled)?;
        if let Some(run) = trial.worst() {
            self.note_dispute(programs, run);
            return Ok(None);
        }
        let legality = programs.doubts(&trial, cancelled)?.legality();
        let hung = timed_out
            .iter()
            .filter(|it| !programs.may_be_slow(it.0))
            .count();
        // Where nothing has checked the input, a hang is a sign that it is illegal.
        let is_legal = legality == Legality::Checked
            || (legality == Legality::Likely && hung <= trial.runs.len());
        let first = (trial.supporters.first()).map_or(trial.runs.first(), |&it| trial.run_of(it));
        let Some(first) = first.filter(|_| is_legal) else {
            return Ok(None);
        };
        (timed_out.iter()).for_each(|(_, too_slow_at)| _ = too_slow_at.fetch_min(size, Relaxed));
        let answer = Answer {
            text: first.outcome.stdout.clone(),
            literal: None,
        };
        Ok(Some(Input {
            answer: (!problem.needs_no_answer()).then_some(answer),
            ..input.clone()
        }))
    }

    pub fn note_dispute<O>(&self, programs: &Programs, run: &Run<O>) {
        let (name, ruling) = (programs.name(run.solution), &run.ruling);
        lock(&self.disputes).push(format!(
            "{name} gets {}: {}",
            ruling.verdict, ruling.message
        ));
    }

    pub fn report(&self, programs: &Programs, warnings: &mut Vec<String>) {
        let refusal = self.refusal.get();
        warnings.extend(
            refusal.map(|it| format!("left out the generator's inputs that break the spec: {it}")),
        );
        let disputes = lock(&self.disputes);
        if let Some(first) = disputes.first() {
            let command = programs.problem.rerun.command("stress", &[], &[]);
            warnings.push(format!(
                "left out {} on which the accepted solutions differ or fail; on one, {first}. To see such an input, run: {command}",
                count(disputes.len(), "input")
            ));
        }
        for (&solution, size) in self.accepted.iter().zip(&self.too_slow_at) {
            if size.load(Relaxed) < u64::MAX && !programs.may_be_slow(solution) {
                let (name, size) = (programs.name(solution), show_size(size.load(Relaxed)));
                warnings.push(format!(
                    "{name} is meant to be right, but times out on a new input of {size}"
                ));
            }
        }
        if let ([only], false) = (&self.accepted[..], programs.problem.jury.is_interactive()) {
            let name = programs.name(*only);
            warnings.push(format!("the new answers come from {name} alone; a second accepted solution would check them"));
        }
    }
}
