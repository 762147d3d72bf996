//! Runs the contestants, one fresh process at a time, and judges every run.

use std::rc::Rc;
use std::sync::MutexGuard;
use std::time::Instant;

use super::Options;
use super::budget::Clock;
use super::contestant::{Contestant, is_on_trial};
use super::failure::{self, Scene};
use super::sample::{Reading, Sample};
use crate::error::Result;
use crate::exec::{Outcome, Runner, Task};
use crate::judge::{Attempt, Comparer, Judgement, Jury, Matter, judge, judge_ending};
use crate::problem::{CaseOptions, Problem};
use crate::results::{BenchFailure, BenchProblem, Event, Verdict};
use crate::session::Session;
use crate::spec::Spec;

pub(super) struct Arena<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub options: &'a Options,
    pub clock: &'a Clock,
    pub jury: Jury<'a>,
    /// The only one in use, so no two programs ever run at once.
    pub runner: MutexGuard<'a, Runner>,
    pub contestants: Vec<Contestant<'a>>,
    pub failures: Vec<BenchFailure>,
    pub warnings: Vec<String>,
    /// Under an inferred spec: inputs that were taken for illegal, as the solutions crash on them.
    pub dropped: u64,
}

/// Each with the index of its contestant.
pub(super) type Runs = Vec<(usize, Outcome)>;

/// What became of some contestants on one input. Both are empty if it was cancelled or dropped.
#[derive(Default)]
pub(super) struct Heat {
    /// Those that ran to their end within the limits, rightly or wrongly.
    pub finished: Vec<(usize, Reading)>,
    pub stopped: Vec<(usize, Reading, Verdict)>,
}

impl Heat {
    pub fn reading_of(&self, who: usize) -> Option<Reading> {
        let found = self.finished.iter().find(|(other, _)| *other == who);
        found.map(|(_, reading)| *reading)
    }

    pub fn has_stopped(&self, who: usize) -> bool {
        self.stopped.iter().any(|(other, ..)| *other == who)
    }
}

impl<'a> Arena<'a> {
    /// `None` if there is nobody to time; the report then says why.
    pub fn build(
        session: &'a Session<'a>,
        problem: &'a Problem,
        options: &'a Options,
        clock: &'a Clock,
        report: &mut BenchProblem,
    ) -> Result<Option<Self>> {
        let sources: Vec<_> = problem.solutions.iter().map(|it| &it.source).collect();
        let Some((jury, builds)) =
            session.build_with_jury(problem, &sources, &mut report.warnings)?
        else {
            return Ok(None);
        };
        let Ok(jury) = jury.map_err(|fault| report.failures.push(failure::unbuilt(*fault))) else {
            return Ok(None);
        };
        let mut contestants = Vec::new();
        for (solution, built) in problem.solutions.iter().zip(builds) {
            match built {
                Ok(program) => contestants.push(Contestant::new(solution, program)),
                Err(unbuilt) if unbuilt.verdict == Verdict::Skip => {
                    report.skipped.push(solution.name.clone());
                    report
                        .unproven(session.strict || solution.is_named)
                        .push(format!("SKIP {}: {}", solution.name, unbuilt.message));
                }
                Err(unbuilt) => {
                    (report.failures).push(failure::unbuilt(unbuilt.into_fault(&solution.name)))
                }
            }
        }
        Ok((!contestants.is_empty()).then(|| Self {
            session,
            problem,
            options,
            clock,
            jury,
            runner: session.runner(),
            contestants,
            failures: Vec::new(),
            warnings: Vec::new(),
            dropped: 0,
        }))
    }

    pub fn is_cancelled(&self) -> bool {
        (self.session.cancelled)()
    }

    pub fn spec(&self) -> Option<&'a Spec> {
        self.problem.spec.as_ref().map(|file| &file.spec)
    }

    pub fn announce(&self, stage: &str, steps: usize) {
        (self.session.emit)(Event::Measuring {
            problem: &self.problem.name,
            stage,
            steps,
        });
    }

    pub fn advance(&self) {
        (self.session.emit)(Event::Advanced);
    }

    /// Those that have neither crashed nor passed a limit.
    pub fn standing(&self) -> Vec<usize> {
        (0..self.contestants.len())
            .filter(|&who| !self.contestants[who].is_stopped)
            .collect()
    }

    /// Runs them in this order, and judges them together.
    pub fn heat(&mut self, sample: &Rc<Sample<'a>>, order: &[usize]) -> Result<Heat> {
        self.complete(sample, Runs::new(), order)
    }

    /// Times one alone. If it fails, the others run too: they may know the answer, or crash as well.
    pub fn time(&mut self, sample: &Rc<Sample<'a>>, who: usize) -> Result<Option<Reading>> {
        let Some(outcome) = self.run(sample, who)? else {
            return Ok(None);
        };
        let mut others = self.standing();
        let has_failed = self.bad_ending(who, &outcome).is_some();
        others.retain(|&other| has_failed && other != who);
        let heat = self.complete(sample, vec![(who, outcome)], &others)?;
        Ok(heat.reading_of(who))
    }

    fn complete(
        &mut self,
        sample: &Rc<Sample<'a>>,
        mut runs: Runs,
        rest: &[usize],
    ) -> Result<Heat> {
        for &who in rest {
            runs.extend(self.run(sample, who)?.map(|outcome| (who, outcome)));
        }
        runs.sort_by_key(|(who, _)| *who);
        if self.is_probably_illegal(sample, &runs) {
            self.dropped += 1;
            return Ok(Heat::default());
        }
        let mut heat = Heat::default();
        for (who, outcome) in &runs {
            let reading = Reading::of(outcome);
            match self.bad_ending(*who, outcome) {
                Some(verdict) => heat.stopped.push((*who, reading, verdict)),
                None => heat.finished.push((*who, reading)),
            }
        }
        // One that is known to be wrong could make a right one differ.
        runs.retain(|(who, _)| !self.contestants[*who].is_wrong);
        let judgement = self.judge(sample, &runs)?;
        // An interrupted checker has said nothing of the solution.
        if self.is_cancelled() {
            return Ok(Heat::default());
        }
        self.record(sample, &runs, &judgement)?;
        for &(who, reading, verdict) in &heat.stopped {
            let contestant = &mut self.contestants[who];
            contestant.note(verdict);
            contestant.is_stopped = true;
            if verdict == Verdict::Tle {
                contestant.offer(sample, reading, true);
            }
        }
        Ok(heat)
    }

    /// A timeout that would convict is run again, and counts only if it recurs. `None` if cancelled.
    fn run(&mut self, sample: &Sample, who: usize) -> Result<Option<Outcome>> {
        let Some(first) = self.run_once(sample, who)? else {
            return Ok(None);
        };
        if self.bad_ending(who, &first) != Some(Verdict::Tle) || !self.convicts(who, Verdict::Tle) {
            return Ok(Some(first));
        }
        let again = self.run_once(sample, who)?;
        let has_wavered = (again.as_ref()).is_some_and(|it| self.bad_ending(who, it).is_none());
        self.contestants[who].has_wavered |= has_wavered;
        Ok(again)
    }

    fn run_once(&mut self, sample: &Sample, who: usize) -> Result<Option<Outcome>> {
        let Contestant {
            solution, program, ..
        } = &self.contestants[who];
        let task = Task::new(program, &sample.input, &solution.limits);
        let answer = sample.answer.as_ref().map(|answer| &answer.text);
        let (options, cancelled) = (options_of(self.problem, sample), self.session.cancelled);
        let started = Instant::now();
        let outcome = (self.jury).run(&mut self.runner, task, options, answer, cancelled)?;
        if (outcome.as_ref()).is_some_and(|it| self.bad_ending(who, it) == Some(Verdict::Tle)) {
            self.clock.refund(started.elapsed());
        }
        Ok(outcome)
    }

    /// The verdict on a run that crashed or passed a limit.
    fn bad_ending(&self, who: usize, outcome: &Outcome) -> Option<Verdict> {
        let solution = self.contestants[who].solution;
        let ruling = judge_ending(&self.jury, Attempt { solution, outcome })?;
        Some(ruling.verdict).filter(|verdict| *verdict < Verdict::Wa)
    }

    /// Whether this would be its first failure that counts. A reference with company may be a
    /// brute force, so it is free to time out.
    fn convicts(&self, who: usize, verdict: Verdict) -> bool {
        let contestant = &self.contestants[who];
        let on_trial = self
            .contestants
            .iter()
            .filter(|it| is_on_trial(it.solution));
        let is_brute = self.problem.is_reference(contestant.solution) && on_trial.count() > 1;
        let is_excused = !is_on_trial(contestant.solution) || (is_brute && verdict == Verdict::Tle);
        !contestant.is_convicted
            && (verdict == Verdict::Je || (verdict.is_failure() && !is_excused))
    }

    /// As in `stress`: the reference crashes on a guessed input, or every one of several does.
    fn is_probably_illegal(&self, sample: &Sample, runs: &Runs) -> bool {
        let crashes = |(who, outcome): &&(usize, Outcome)| {
            self.bad_ending(*who, outcome) == Some(Verdict::Re)
        };
        let is_reference = |(who, _): &(usize, Outcome)| {
            self.problem.is_reference(self.contestants[*who].solution)
        };
        let crashed: Vec<_> = runs.iter().filter(crashes).collect();
        self.problem.has_inferred_spec()
            && sample.case.is_none()
            && runs.len() > 1
            && (crashed.len() == runs.len() || crashed.into_iter().any(is_reference))
    }

    fn judge(&mut self, sample: &Sample, runs: &Runs) -> Result<Judgement> {
        let attempts: Vec<Attempt> = (runs.iter())
            .map(|(who, outcome)| Attempt {
                solution: self.contestants[*who].solution,
                outcome,
            })
            .collect();
        let mut hearing = Comparer {
            jury: &self.jury,
            runner: &mut self.runner,
            matter: Matter {
                input: &sample.input,
                options: options_of(self.problem, sample),
            },
            trusts_equal_outputs: false,
        };
        judge(&mut hearing, &attempts, sample.answer.as_ref())
    }

    fn record(&mut self, sample: &Sample, runs: &Runs, judgement: &Judgement) -> Result<()> {
        let rulings = || runs.iter().map(|(who, _)| *who).zip(&judgement.rulings);
        let is_voter = |who: usize| self.contestants[who].solution.is_meant_right();
        let agreeing_voters: Vec<usize> = rulings()
            .filter(|(who, ruling)| ruling.verdict == Verdict::Agree && is_voter(*who))
            .map(|(who, _)| who)
            .collect();
        for (place, (who, ruling)) in rulings().enumerate() {
            if self.convicts(who, ruling.verdict) {
                let scene = Scene {
                    problem: self.problem,
                    options: self.options,
                    contestants: &self.contestants,
                    sample,
                    runs,
                    judgement,
                };
                self.failures
                    .push(scene.failure(place, &mut self.warnings)?);
                self.contestants[who].is_convicted = true;
            }
            let contestant = &mut self.contestants[who];
            contestant.is_stopped |= ruling.verdict == Verdict::Je;
            // Agreeing only with those that are meant to fail proves nothing.
            if ruling.verdict != Verdict::Agree || agreeing_voters.iter().any(|&it| it != who) {
                contestant.note(ruling.verdict);
            }
        }
        Ok(())
    }
}

fn options_of<'t>(problem: &'t Problem, sample: &'t Sample) -> &'t CaseOptions {
    (sample.case).map_or(&problem.jury.options, |case| problem.options_of(case))
}
