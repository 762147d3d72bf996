//! Describes a failing trial: who is at fault, with what evidence, and whether it repeats.

use std::io;
use std::time::{Duration, Instant};

use super::{Programs, Run, SearchCommand, Trial};
use crate::blob::Blob;
use crate::error::{Error, Result, UnlessCancelled};
use crate::exec::Outcome;
use crate::explain;
use crate::judge::{compare, evidence};
use crate::problem::Input;
use crate::problem::{Case, Origin, Solution};
use crate::results::{Failure, Fault, Legality, Verdict};
use crate::text::{lossless, show_path};

pub(super) const UNSTABLE: &str = "gives different answers to one input";
pub(super) const UNSTABLE_CAUSES: &str =
    "look for an uninitialised variable, a hash order, the clock or randomness";
const SEVERAL_ANSWERS: &str = "if this solution is known to be right, the problem may allow \
    several answers and need a checker: set `checker` in problem.toml";
const LONGEST_INPUT: u64 = 16 << 20;
pub(super) const LONGEST_OUTPUT: u64 = 1 << 20;
/// Each solution is run again up to this often, while that takes no longer than the time.
const REPEATS: (usize, Duration) = (20, Duration::from_millis(300));
/// Many solutions share this much time instead.
const TIME_FOR_ALL_REPEATS: Duration = Duration::from_millis(1200);

impl Programs<'_> {
    /// The whole report of a trial that has a fault. `headline` is the verdict to put first, if not
    /// the most serious.
    pub fn report(
        &self,
        trial: &Trial,
        headline: Option<Verdict>,
        search: &SearchCommand,
        warnings: &mut Vec<String>,
    ) -> Result<Failure> {
        let unstable = match self.finding(trial) {
            Some(_) => Vec::new(),
            None => self.unstable_solutions(trial)?,
        };
        let failure = self.describe(trial, &unstable, headline)?;
        if failure.is_suspicion() {
            return Ok(failure);
        }
        Ok(self.with_saving(failure, trial, &unstable, search, warnings))
    }

    pub(super) fn with_saving(
        &self,
        failure: Failure,
        trial: &Trial,
        unstable: &[usize],
        search: &SearchCommand,
        warnings: &mut Vec<String>,
    ) -> Failure {
        let culprits = Vec::from_iter(
            trial
                .faulty()
                .map(|run| run.solution)
                .chain(unstable.iter().copied()),
        );
        let kept = self.keep(trial, &culprits, unstable, search, warnings);
        // A report spells out the bytes that are not UTF-8, so it would not hold the real answer.
        let is_text = |answer: &&Blob| std::io::read_to_string(answer.reader()).is_ok();
        let answer = self.trusted_answer(trial, unstable).filter(is_text);
        let trusted = answer.and(trial.supporters.first());
        Failure {
            trusted_output: trusted.map(|&it| self.name(it).to_owned()),
            saved: kept.saved.or(failure.saved),
            answer_from: kept.answer_from,
            rerun: Some(kept.rerun),
            ..failure
        }
    }

    /// What went wrong in one run, with advice where the solution may not be to blame.
    pub fn fault(&self, trial: &Trial, run: &Run) -> Result<Fault> {
        let (solution, verdict) = (self.solution(run.solution), run.ruling.verdict);
        let mut evidence =
            evidence(&trial.input.text, &run.outcome, &run.ruling).map_err(Error::machine)?;
        let jury = &self.problem.jury;
        let note = match (verdict, trial.input.case()) {
            (Verdict::Tle, _) => {
                let may_be_brute_force = self.reference.is_none()
                    && self.runnable.len() > 1
                    && solution.is_meant_right();
                (may_be_brute_force && !jury.is_interactive()).then_some(Solution::BRUTE_FORCE)
            }
            (Verdict::Wa, Some(case)) if case.was_found() => {
                case.answer.as_ref().map(|_| Case::FOUND_ANSWER)
            }
            (Verdict::Wa, Some(_)) => {
                let may_be_right = self.reference.is_none_or(|it| it == run.solution)
                    && !run.outcome.stdout.is_blank().map_err(Error::machine)?;
                (may_be_right && !jury.has_checker() && !jury.is_interactive())
                    .then_some(SEVERAL_ANSWERS)
            }
            _ => None,
        };
        evidence.notes.extend(note.map(str::to_owned));
        evidence.explanation =
            explain::from_trace(&self.program(run.solution).program, &run.outcome.stderr);
        let mut fault = Fault {
            program: solution.name.clone(),
            verdict,
            message: run.ruling.message.clone(),
            evidence,
        };
        self.add_finding(trial, run.solution, &mut fault);
        Ok(fault)
    }

    /// The failure as it was seen, and how sure its input is to be legal. Nothing is saved.
    pub fn describe(
        &self,
        trial: &Trial,
        unstable: &[usize],
        headline: Option<Verdict>,
    ) -> Result<Failure> {
        let mut faults = Vec::new();
        for run in &trial.runs {
            let (is_faulty, is_unstable) = (
                run.ruling.verdict.is_fault(),
                unstable.contains(&run.solution),
            );
            if is_faulty || is_unstable {
                let mut fault = self.fault(trial, run)?;
                if is_unstable {
                    fault.verdict = if is_faulty {
                        fault.verdict
                    } else {
                        Verdict::Differ
                    };
                    fault.message = UNSTABLE.to_owned();
                    fault.evidence.notes.insert(0, UNSTABLE_CAUSES.to_owned());
                }
                faults.push(fault);
            }
        }
        faults.sort_by_key(|it| {
            (
                Some(it.verdict) != headline,
                it.verdict.rank(),
                it.message != UNSTABLE,
            )
        });
        let (input, name) = (&trial.input.text, |run: &Run| {
            self.name(run.solution).to_owned()
        });
        let outputs = (trial.runs.iter())
            .map(|run| Ok((name(run), start_of(&run.outcome.stdout, LONGEST_OUTPUT)?)));
        let agreeing = (trial.runs.iter()).filter(|run| run.ruling.verdict == Verdict::Agree);
        // Not even Ctrl-C may leave a failure without its label.
        let doubts = (self.doubts(trial, &|| false).unless_cancelled()?).unwrap_or_default();
        // These weigh the same on every input, so the search itself leaves them out.
        let unread = (self.guesses.iter().flat_map(|it| it.unread()))
            .filter(|_| doubts.legality() != Legality::Checked)
            .map(|it| format!("it keeps this promise, which was not understood: \"{it}\""));
        let assumptions = Vec::from_iter(doubts.sentences().into_iter().chain(unread));
        let mut failure = Failure {
            legality: Some(match assumptions.is_empty() {
                true => doubts.legality(),
                false => Legality::Doubtful,
            }),
            assumptions,
            check: self.finding(trial).map(|it| it.check),
            flags_against: doubts.flags_against(),
            input: start_of(input, LONGEST_INPUT)?,
            input_bytes: input.len(),
            whole_input: Some(input.clone()),
            agreeing: agreeing.map(name).collect(),
            outputs: outputs.collect::<Result<_>>()?,
            truncated: input.len() > LONGEST_INPUT
                || (trial.runs.iter()).any(|run| run.outcome.stdout.len() > LONGEST_OUTPUT),
            ..Failure::of(faults)
        };
        match &trial.input.origin {
            Origin::Case(case) if case.was_found() => {
                (failure.was_replayed, failure.saved) = (true, Some(show_path(case.input.path())));
            }
            Origin::Case(case) => failure.case = Some(case.name.clone()),
            &Origin::Generated {
                number,
                is_mutation,
            } => {
                (failure.input_number, failure.is_mutation) = (Some(number), is_mutation);
            }
            Origin::Guided => failure.is_guided = true,
            Origin::File(_) | Origin::Unknown => {}
        }
        Ok(failure)
    }

    /// Those that behave otherwise when they get the same input again.
    fn unstable_solutions(&self, trial: &Trial) -> Result<Vec<usize>> {
        // A solution may choose among right answers as it likes, and an interactor may be random.
        if self.problem.jury.has_checker() || self.problem.jury.is_interactive() {
            return Ok(Vec::new());
        }
        // A limit is a matter of degree, and costly to reach again.
        let is_cheap = |run: &&Run| {
            (run.ruling.verdict.has_output() || run.ruling.verdict == Verdict::Re)
                && !self.is_models(run.solution)
        };
        let time = REPEATS
            .1
            .min(TIME_FOR_ALL_REPEATS / trial.runs.len().max(1) as u32);
        let mut unstable = Vec::new();
        for run in trial.runs.iter().filter(is_cheap) {
            let started = Instant::now();
            for _ in (0..REPEATS.0).take_while(|&done| done < 2 || started.elapsed() < time) {
                let again = self.run(run.solution, &trial.input, self.session.cancelled);
                if let Some(again) = again.unless_cancelled()?
                    && self
                        .behaves_otherwise(&trial.input, run, &again)
                        .map_err(Error::machine)?
                {
                    unstable.push(run.solution);
                    break;
                }
            }
        }
        Ok(unstable)
    }

    fn behaves_otherwise(&self, input: &Input, first: &Run, again: &Outcome) -> io::Result<bool> {
        let rule = input
            .options(self.problem)
            .rule
            .as_ref()
            .unwrap_or(&self.problem.rule);
        let verdict = |outcome| self.ending_verdict(first.solution, outcome);
        Ok(match (verdict(&first.outcome), verdict(again)) {
            (None, None) => !compare(rule, &first.outcome.stdout, &again.stdout)?.is_same(),
            (_, Some(Verdict::Tle)) => false,
            (first, again) => first != again,
        })
    }
}

pub(super) fn start_of(text: &Blob, most: u64) -> Result<String> {
    Ok(lossless(
        &text.slice(0, most as usize).map_err(Error::machine)?,
    ))
}
