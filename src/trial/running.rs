//! Runs solutions on an input, compares their outputs, and confirms what workers printed.

use super::{Programs, Run, Trial};
use crate::error::{Cancellable, IsCancelled};
use crate::exec::{Outcome, Queue, Task, Unconfirmed};
use crate::judge::{Attempt, Comparer, Judgement, Validity, judge, judge_ending};
use crate::problem::Input;
use crate::results::Verdict;

/// Solutions, by index, with what each did. They are not judged yet.
pub type Outcomes<O = Outcome> = Vec<(usize, O)>;

impl Programs<'_> {
    /// One solution in a fresh process.
    pub fn run(
        &self,
        solution: usize,
        input: &Input,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        self.run_task(
            self.program(solution).task(&(&input.text).into()),
            input,
            cancelled,
        )
    }

    pub fn run_task(
        &self,
        task: Task,
        input: &Input,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        (self.jury()?).run(&mut **self.session.runner(), task, input, cancelled)
    }

    /// These solutions, in this order, in fresh processes.
    pub fn try_fresh(
        &self,
        solutions: &[usize],
        input: &Input,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial> {
        let outcomes = (solutions.iter()).map(|&it| Ok((it, self.run(it, input, cancelled)?)));
        self.judge(input, outcomes.collect::<Cancellable<_>>()?, cancelled)
    }

    /// The trial with the solutions that it lacks, each in a fresh process.
    pub fn complete<O>(&self, trial: &Trial<O>, cancelled: IsCancelled) -> Cancellable<Trial<O>>
    where
        O: Clone + AsRef<Outcome> + From<Outcome>,
    {
        self.complete_among(&self.runnable, trial, cancelled)
    }

    /// The same, but only these solutions are added.
    pub fn complete_among<O>(
        &self,
        solutions: &[usize],
        trial: &Trial<O>,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial<O>>
    where
        O: Clone + AsRef<Outcome> + From<Outcome>,
    {
        let mut outcomes = trial.outcomes();
        for &solution in solutions.iter().filter(|&&it| trial.run_of(it).is_none()) {
            outcomes.push((
                solution,
                self.run(solution, &trial.input, cancelled)?.into(),
            ));
        }
        self.judge(&trial.input, outcomes, cancelled)
    }

    /// A solution's runs on many inputs, in a worker where that is safe.
    pub fn queue<'q>(
        &'q self,
        solution: usize,
        inputs: impl Iterator<Item = &'q Input>,
    ) -> Queue<'q> {
        Queue::new(
            self.program(solution),
            inputs.map(|input| (&input.text).into()).collect(),
        )
    }

    /// The queue's next outcome, which is on `input`. `on_fresh` is told if no worker has it.
    pub fn take(
        &self,
        queue: &mut Queue,
        input: &Input,
        cancelled: IsCancelled,
        on_fresh: impl FnOnce(),
    ) -> Cancellable<Unconfirmed> {
        let from_worker = queue.take_from_worker(&mut **self.session.runner(), cancelled)?;
        if let Some(outcome) = from_worker {
            return Ok(outcome);
        }
        on_fresh();
        Ok((queue.take_fresh(|task| self.run_task(task, input, cancelled))?).into())
    }

    /// The trial as fresh processes have it.
    pub fn confirm(
        &self,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial> {
        let item = (&trial.input.text).into();
        let confirm = |run: &Run<Unconfirmed>| {
            let (program, runner) = (self.program(run.solution), &mut **self.session.runner());
            Ok((
                run.solution,
                program.confirm(runner, &item, &run.outcome, cancelled)?,
            ))
        };
        let outcomes = trial.runs.iter().map(confirm).collect::<Cancellable<_>>()?;
        if !trial.runs.iter().all(|run| run.outcome.is_fresh()) {
            return self.judge(&trial.input, outcomes, cancelled);
        }
        // Nothing has changed, so the checker need not be asked again.
        let runs = (outcomes.into_iter().zip(&trial.runs)).map(|((solution, outcome), run)| Run {
            solution,
            outcome,
            ruling: run.ruling.clone(),
        });
        Ok(Trial {
            input: trial.input.clone(),
            runs: runs.collect(),
            supporters: trial.supporters.clone(),
            answer_is_suspect: trial.answer_is_suspect,
        })
    }

    /// Gives each outcome its verdict. It may run more, where the outcomes alone cannot decide.
    pub fn judge<O>(
        &self,
        input: &Input,
        outcomes: Outcomes<O>,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial<O>>
    where
        O: Clone + AsRef<Outcome> + From<Outcome>,
    {
        let mut trial = match &self.brute_forces {
            Some(pair) => self.compare_with_both(pair, input, outcomes, cancelled)?,
            None => self.compare(input, outcomes, cancelled)?,
        };
        self.look_closer(&mut trial, cancelled)?;
        self.excuse_if_illegal(&mut trial);
        Ok(trial)
    }

    /// The verdicts by the input's answer, or else by the other outcomes.
    pub(super) fn compare<O: AsRef<Outcome>>(
        &self,
        input: &Input,
        outcomes: Outcomes<O>,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial<O>> {
        self.compare_trusting(self.trusts_equal_outputs, input, outcomes, cancelled)
    }

    /// For an output that is to become an answer: the checker sees it even if all agree on it.
    pub fn judge_in_full(
        &self,
        input: &Input,
        outcomes: Outcomes,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial> {
        self.compare_trusting(false, input, outcomes, cancelled)
    }

    fn compare_trusting<O: AsRef<Outcome>>(
        &self,
        trusts_equal_outputs: bool,
        input: &Input,
        mut outcomes: Outcomes<O>,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial<O>> {
        let excused = self.excused_reference();
        outcomes.retain(|(it, outcome)| {
            Some(*it) != excused || !self.is_timeout(*it, outcome.as_ref())
        });
        outcomes.sort_by_key(|(solution, _)| *solution);
        let attempts = Vec::from_iter(outcomes.iter().map(|(index, outcome)| Attempt {
            solution: self.solution(*index),
            outcome: outcome.as_ref(),
        }));
        let may_skip = trusts_equal_outputs && input.answer.is_none();
        let judgement = match may_skip && self.are_plainly_equal(&attempts) {
            true => Judgement::unanimous(self.problem, &attempts),
            false => {
                let comparer = &mut Comparer {
                    jury: self.jury()?,
                    runner: &mut **self.session.runner(),
                    input,
                    trusts_equal_outputs,
                    cancelled,
                };
                judge(comparer, &attempts)?
            }
        };
        let supporters = Vec::from_iter(judgement.supporters.iter().map(|&at| outcomes[at].0));
        let runs =
            (outcomes.into_iter().zip(judgement.rulings)).map(|((solution, outcome), ruling)| {
                Run {
                    solution,
                    outcome,
                    ruling,
                }
            });
        Ok(Trial {
            input: input.clone(),
            runs: runs.collect(),
            supporters,
            answer_is_suspect: judgement.answer_is_suspect,
        })
    }

    /// Nearly every input of a search ends so, and then needs no comparer.
    fn are_plainly_equal(&self, attempts: &[Attempt]) -> bool {
        let is_as_first = |Attempt { solution, outcome }: &Attempt| {
            outcome.is_clean(&solution.limits)
                && (outcome.stdout.same_bytes(&attempts[0].outcome.stdout)).is_ok_and(|same| same)
        };
        attempts.len() > 1 && attempts.iter().all(is_as_first)
    }

    /// The verdict, unless only the output can tell.
    pub fn ending_verdict(&self, solution: usize, outcome: &Outcome) -> Option<Verdict> {
        let solution = self.solution(solution);
        Some(judge_ending(self.jury.as_ref().ok()?, Attempt { solution, outcome })?.verdict)
    }

    pub fn is_timeout(&self, solution: usize, outcome: &Outcome) -> bool {
        self.ending_verdict(solution, outcome) == Some(Verdict::Tle)
    }

    /// What the validators say of each input, up to the first on which one of them fails.
    pub fn validate(
        &self,
        inputs: &[&Input],
        cancelled: IsCancelled,
    ) -> Cancellable<Vec<Validity>> {
        (self.jury()?).validate(&mut **self.session.runner(), inputs, cancelled)
    }

    pub fn validity(&self, input: &Input, cancelled: IsCancelled) -> Cancellable<Validity> {
        (self.jury()?).validity(&mut **self.session.runner(), input, cancelled)
    }
}
