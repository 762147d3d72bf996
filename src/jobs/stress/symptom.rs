//! What must stay the same while an input is made smaller: who fails, and how.

use super::guess::is_dropped;
use super::lineup::{Lineup, Trial};
use super::relay::Runs;
use crate::blob::Blob;
use crate::error::Result;
use crate::exec::{Ending, Outcome, Runner};
use crate::results::Verdict;

pub(super) struct Symptom {
    pub entrant: usize,
    pub verdict: Verdict,
    manner: Manner,
    /// The fewest entrants that can show it.
    witnesses: Vec<usize>,
    /// Their word is not enough: the others have a say on who is wrong, or on whether the input is legal.
    needs_vote: bool,
}

/// Tells one crash from another, and a run that had to be stopped from a near miss.
#[derive(PartialEq, Eq)]
struct Manner(Option<Ending>, Option<String>);

impl Manner {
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
    pub fn of(lineup: &Lineup, trial: &Trial) -> Option<Self> {
        let place = trial.culprit()?;
        let (entrant, outcome) = &trial.runs[place];
        let ruling = &trial.judgement.rulings[place];
        let against = trial
            .runs
            .iter()
            .map(|(other, _)| *other)
            .find(|&other| Some(lineup.name(other)) == ruling.against());
        Some(Self {
            entrant: *entrant,
            verdict: ruling.verdict,
            manner: Manner::of(ruling.verdict, outcome),
            witnesses: match ruling.verdict {
                Verdict::Differ if against.is_none() => trial.entrants(),
                _ => std::iter::once(*entrant).chain(against).collect(),
            },
            needs_vote: match ruling.verdict {
                Verdict::Differ => against != lineup.reference && trial.runs.len() > 2,
                Verdict::Re => lineup.problem.has_inferred_spec(),
                _ => false,
            },
        })
    }

    /// Whether workers can speed up the search for it: they give up on any run near a limit.
    pub fn suits_workers(&self) -> bool {
        self.verdict >= Verdict::Re
    }

    /// The trial, if the input fails in the same way. If it is `hasty`, workers may run the
    /// solutions, and the trial is still to be confirmed.
    pub fn recurs(
        &self,
        lineup: &Lineup,
        runner: &mut Runner,
        input: &Blob,
        is_hasty: bool,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Trial>> {
        let mut runs = Runs::new();
        let mut with = |entrants: &[usize]| -> Result<Option<Trial>> {
            let is_done = match is_hasty {
                true => (lineup.relay(entrants, [input].into_iter()))
                    .take(runner, &mut runs, cancelled)?
                    .is_some(),
                false => (lineup.run(runner, entrants, input, cancelled)?)
                    .map(|fresh| runs.extend(fresh))
                    .is_some(),
            };
            let trial = is_done.then(|| lineup.judge(runner, input.clone(), runs.clone()));
            Ok(trial.transpose()?.filter(|trial| self.shows_in(trial)))
        };
        match with(&self.witnesses)? {
            Some(_) if self.needs_vote => {
                let others =
                    (0..lineup.entrants.len()).filter(|other| !self.witnesses.contains(other));
                Ok(with(&Vec::from_iter(others))?.filter(|trial| !is_dropped(lineup, trial)))
            }
            trial => Ok(trial),
        }
    }

    pub fn shows_in(&self, trial: &Trial) -> bool {
        trial
            .runs
            .iter()
            .zip(&trial.judgement.rulings)
            .any(|((entrant, outcome), ruling)| {
                *entrant == self.entrant
                    && ruling.verdict == self.verdict
                    && Manner::of(self.verdict, outcome) == self.manner
            })
    }
}
