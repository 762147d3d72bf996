//! The two brute forces that a model wrote. The first is the reference, and the second is asked
//! only when the first would convict. Neither is ever blamed.

use std::sync::Mutex;

use super::{Outcomes, Programs, Trial};
use crate::blob::Blob;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::Outcome;
use crate::problem::Input;
use crate::results::Verdict;
use crate::sync::lock;
use crate::text::{escape, shorten};

pub(super) struct BruteForces {
    first: usize,
    second: usize,
    /// The shortest inputs on which they did not agree: where the second backs the user's
    /// solution, and where nobody does.
    disputes: Mutex<[Option<Blob>; 2]>,
}

impl Programs<'_> {
    /// Takes the second brute force out of the search, if the problem has them.
    pub(super) fn set_brute_forces_apart(&mut self) {
        let named = |name: &String| {
            self.runnable
                .iter()
                .copied()
                .find(|&it| self.name(it) == name)
        };
        if let [first, second] =
            Vec::from_iter(self.problem.by_model.brute_forces.iter().filter_map(named))[..]
        {
            self.runnable.retain(|&it| it != second);
            self.brute_forces = Some(BruteForces {
                first,
                second,
                disputes: Mutex::default(),
            });
        }
    }

    pub fn is_models(&self, solution: usize) -> bool {
        (self.brute_forces.as_ref()).is_some_and(|it| [it.first, it.second].contains(&solution))
    }

    /// The runnable solution of the user's, if there is just one.
    pub fn only_solution(&self) -> Option<usize> {
        let mut own = self
            .runnable
            .iter()
            .copied()
            .filter(|&it| !self.is_models(it));
        own.next().filter(|_| own.next().is_none())
    }

    /// Like `compare`, but the first brute force is left out unless the second agrees with it.
    pub(super) fn compare_with_both<O>(
        &self,
        pair: &BruteForces,
        input: &Input,
        mut outcomes: Outcomes<O>,
        cancelled: IsCancelled,
    ) -> Cancellable<Trial<O>>
    where
        O: Clone + AsRef<Outcome> + From<Outcome>,
    {
        outcomes.retain(|(it, _)| *it != pair.second);
        let trial = self.compare(input, outcomes, cancelled)?;
        let Some(first) = trial.run_of(pair.first) else {
            return Ok(trial);
        };
        let has_failed = first.ruling.verdict.is_fault();
        let convicts =
            input.answer.is_none() && trial.faulty().any(|it| it.ruling.verdict.is_wrong_output());
        if !(has_failed || convicts) || self.is_probably_illegal(&trial) {
            return Ok(trial);
        }
        let mut outcomes = trial.outcomes();
        outcomes.push((pair.second, self.run(pair.second, input, cancelled)?.into()));
        let all = self.compare(input, outcomes.clone(), cancelled)?;
        if !has_failed
            && all
                .run_of(pair.second)
                .is_some_and(|it| it.ruling.verdict == Verdict::Agree)
        {
            return Ok(all);
        }
        outcomes.retain(|(it, _)| *it != pair.first);
        let is_backed = !self
            .compare(input, outcomes.clone(), cancelled)?
            .has_fault();
        if self.doubts_of_input(input, cancelled)?.is_sure() {
            let known = &mut lock(&pair.disputes)[usize::from(!is_backed)];
            if known.as_ref().is_none_or(|it| input.text.len() < it.len()) {
                *known = Some(input.text.clone());
            }
        }
        outcomes.retain(|(it, _)| *it != pair.second);
        self.compare(input, outcomes, cancelled)
    }

    /// A warning if the first brute force seems wrong, and an error if some input is undecided.
    pub fn disputes(&self) -> [Option<String>; 2] {
        let Some(pair) = &self.brute_forces else {
            return [None, None];
        };
        let (first, second) = (self.name(pair.first), self.name(pair.second));
        let shown = |input: Blob| {
            shorten(
                &escape(input.slice(0, 200).unwrap_or_default().trim_ascii()),
                60,
            )
        };
        let [outvoted, undecided] = lock(&pair.disputes).clone().map(|it| it.map(shown));
        [
            outvoted.map(|input| {
                format!("{first} seems to be wrong on the input \"{input}\", where {second} agrees with your solution; correct it, or delete it to ask again")
            }),
            undecided.map(|input| {
                format!("{first} and {second} do not agree on the input \"{input}\", and neither agrees with your solution; correct them, or delete them to ask again")
            }),
        ]
    }
}
