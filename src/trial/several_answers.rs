//! Where the statement allows any of several answers, outputs that differ may both be right.

use super::legality::Assumption;
use super::{Programs, Trial};

/// Low, so that a crash or a timeout on a somewhat doubtful input is reported first.
const CHANCE_OF_ONE_ANSWER: f32 = 0.1;

impl Programs<'_> {
    /// What must be true for the trial to be a failure, if its only faults are other outputs.
    pub fn one_answer<O: Clone>(&self, trial: &Trial<O>) -> Option<Assumption> {
        let stated = (self.problem.statement.as_ref()).and_then(|it| it.used.any_answer.as_ref());
        let reason = match stated {
            Some(sentence) => format!("the statement says \"{sentence}\""),
            None if (self.problem.package.as_ref()).is_some_and(|it| it.lacks_checker) => {
                "the package says that it has several".to_owned()
            }
            None => {
                let habit = self.alone.as_ref()?.may_vary?;
                self.finding(trial)
                    .map(|_| format!("the solution {habit}"))?
            }
        };
        let mut verdicts = trial.runs.iter().map(|run| run.ruling.verdict);
        let is_only_output = verdicts.all(|it| !it.is_fault() || it.is_wrong_output());
        (is_only_output && trial.has_fault()).then(|| Assumption {
            sentence: format!("it has only one right answer; {reason}"),
            require: None,
            chance: CHANCE_OF_ONE_ANSWER,
        })
    }
}
