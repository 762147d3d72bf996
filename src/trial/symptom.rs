//! What must stay the same while an input is made smaller: who fails, and how.

use super::{Programs, Trial};
use crate::error::{Cancellable, IsCancelled};
use crate::exec::{Ending, Outcome, Unconfirmed};
use crate::results::Verdict;

pub struct Symptom {
    pub solution: usize,
    pub verdict: Verdict,
    detail: Detail,
    /// The fewest solutions that can show it.
    pub needs: Vec<usize>,
    /// The other solutions have a say too: on who is wrong, or on whether the input is legal.
    needs_vote: bool,
}

/// Tells one crash from another, and a run that had to be stopped from a near miss.
#[derive(PartialEq, Eq)]
struct Detail(Option<Ending>, Option<String>);

impl Detail {
    fn of(verdict: Verdict, outcome: &Outcome) -> Self {
        let words = outcome.stderr.split(|c: char| !c.is_ascii_alphanumeric());
        let exception = words
            .rev()
            .find(|word| word.ends_with("Error") || word.ends_with("Exception"));
        let ending = outcome.ending.as_ref().ok().copied();
        match verdict {
            Verdict::Re => Self(ending, exception.map(str::to_owned)),
            Verdict::Tle => Self(ending.filter(|&ending| ending == Ending::Code(0)), None),
            _ => Self(None, None),
        }
    }
}

impl Symptom {
    /// `None` if the trial has no fault.
    pub fn of(programs: &Programs, trial: &Trial) -> Option<Self> {
        let run = trial.worst()?;
        let (verdict, everyone) = (run.ruling.verdict, trial.runs.iter().map(|it| it.solution));
        let against =
            (everyone.clone()).find(|&other| Some(programs.name(other)) == run.ruling.against());
        Some(Self {
            solution: run.solution,
            verdict,
            detail: Detail::of(verdict, &run.outcome),
            needs: match verdict {
                Verdict::Differ if against.is_none() => everyone.collect(),
                _ => std::iter::once(run.solution).chain(against).collect(),
            },
            needs_vote: match verdict {
                Verdict::Differ => against != programs.reference && trial.runs.len() > 2,
                Verdict::Re => programs.problem.has_inferred_spec(),
                _ => false,
            },
        })
    }

    /// Whether the run had to be stopped at the time limit.
    pub fn is_endless(&self) -> bool {
        self.verdict == Verdict::Tle && self.detail.0.is_none()
    }

    /// Whether workers can speed up the search for it: they give up on any run near a limit.
    pub fn suits_workers(&self) -> bool {
        self.verdict == Verdict::Re || self.verdict.has_output()
    }

    /// The trial, with any further solutions that it takes to tell, if it fails in the same way.
    pub fn recurs_in(
        &self,
        programs: &Programs,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Trial<Unconfirmed>>> {
        if !self.shows_in(trial) {
            return Ok(None);
        } else if !self.needs_vote {
            return Ok(Some(trial.clone()));
        }
        let mut outcomes = trial.outcomes();
        for &other in (programs.runnable.iter()).filter(|it| !self.needs.contains(it)) {
            let queue = &mut programs.queue(other, std::iter::once(&trial.input));
            outcomes.push((other, programs.take(queue, &trial.input, cancelled, || {})?));
        }
        let whole = programs.judge(&trial.input, outcomes, cancelled)?;
        Ok(Some(whole).filter(|it| self.shows_in(it) && !programs.is_probably_illegal(it)))
    }

    pub fn shows_in<O: Clone + AsRef<Outcome>>(&self, trial: &Trial<O>) -> bool {
        trial.run_of(self.solution).is_some_and(|run| {
            run.ruling.verdict == self.verdict
                && Detail::of(self.verdict, run.outcome.as_ref()) == self.detail
        })
    }
}
