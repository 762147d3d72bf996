//! Gets a new input its answer. Every accepted solution runs on it, and all must agree.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;

use super::cases::Cases;
use crate::error::{Cancellable, IsCancelled};
use crate::problem::{Answer, Input};
use crate::results::Legality;
use crate::sync::lock;
use crate::text::count;
use crate::trial::{Programs, Run};
use crate::units::show_size;

/// An accepted solution must pass so many of the smallest cases to have a say.
const FIRST_CASES: usize = 3;

pub(super) struct Answers {
    /// The accepted solutions, the fastest first. There is at least one.
    pub accepted: Vec<usize>,
    /// For each of them, the size of the smallest new input on which it timed out.
    too_slow_at: Vec<AtomicU64>,
    /// What an accepted solution did on each input that was left out for that.
    disputes: Mutex<Vec<String>>,
}

impl Answers {
    /// `None` if no accepted solution is of any use.
    pub fn new(
        programs: &Programs,
        cases: &Cases,
        warnings: &mut Vec<String>,
    ) -> Cancellable<Option<Self>> {
        let (old, cancelled) = (cases.old(), programs.session.cancelled);
        let answered = || {
            old.iter()
                .filter(|it| it.input.answer.is_some())
                .take(FIRST_CASES)
        };
        let timed = |&solution: &usize| -> Cancellable<_> {
            let mut time = Duration::ZERO;
            for case in answered() {
                match case.time_of(programs, solution, cancelled)? {
                    Ok(own) => time += own,
                    Err(verdict) => {
                        let (name, case) = (programs.name(solution), &case.name);
                        return Ok(Err(format!(
                            "{name} is meant to be right, but gets {verdict} on {case}, so it was left out"
                        )));
                    }
                }
            }
            let own = programs.solution(solution);
            // On tiny cases, a brute force is as fast as any.
            Ok(Ok((
                (own.sounds_slow(), own.source.language.is_python(), time),
                solution,
            )))
        };
        let right = programs
            .runnable
            .par_iter()
            .filter(|&&it| programs.solution(it).is_meant_right());
        let all: Vec<_> = programs
            .session
            .in_pool(|| right.map(timed).collect::<Cancellable<_>>())?;
        warnings.extend(all.iter().filter_map(|it| it.clone().err()));
        let mut passing = Vec::from_iter(all.into_iter().flatten());
        passing.sort();
        Ok((!passing.is_empty()).then(|| Self {
            too_slow_at: passing.iter().map(|_| u64::MAX.into()).collect(),
            accepted: passing.into_iter().map(|(_, solution)| solution).collect(),
            disputes: Mutex::default(),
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
        let trial = programs.judge(input, finished, cancelled)?;
        if let Some(run) = trial.worst() {
            self.note_dispute(programs, run);
            return Ok(None);
        }
        let legality = programs.doubts(&trial, cancelled)?.legality();
        let hung = timed_out
            .iter()
            .filter(|it| !may_be_slow(programs, it.0))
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
        let jury = &programs.problem.jury;
        let is_judged_alone = jury.is_interactive()
            && !jury.has_checker()
            && programs.problem.rule.standard.is_none();
        Ok(Some(Input {
            answer: (!is_judged_alone).then_some(answer),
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
        let disputes = lock(&self.disputes);
        if let Some(first) = disputes.first() {
            let command = programs.problem.rerun.command("stress", &[], &[]);
            warnings.push(format!(
                "left out {} on which the accepted solutions differ or fail; on one, {first}. To see such an input, run: {command}",
                count(disputes.len(), "input")
            ));
        }
        for (&solution, size) in self.accepted.iter().zip(&self.too_slow_at) {
            if size.load(Relaxed) < u64::MAX && !may_be_slow(programs, solution) {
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

fn may_be_slow(programs: &Programs, solution: usize) -> bool {
    let solution = programs.solution(solution);
    solution.sounds_slow() || programs.problem.is_reference(solution)
}
