//! The cases that a problem has, and those that are added to them.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rayon::prelude::*;

use super::Hardening;
use crate::error::{Cancellable, IsCancelled, Result, UnlessCancelled};
use crate::problem::{Input, Problem, found_name};
use crate::results::Verdict;
use crate::sync::lock;
use crate::text::list;
use crate::trial::Programs;

pub(super) struct KnownCase {
    pub name: String,
    /// With its answer.
    pub input: Input,
    /// What each accepted solution did on it, once that was needed.
    times: Mutex<HashMap<usize, Result<Duration, Verdict>>>,
}

pub(super) struct Cases {
    /// With `--group`, only those of that group.
    old: Mutex<Vec<Arc<KnownCase>>>,
    pub of_other_groups: Vec<Arc<KnownCase>>,
    new: Mutex<Vec<Arc<KnownCase>>>,
}

impl KnownCase {
    fn new(name: String, input: Input) -> Arc<Self> {
        let times = Mutex::default();
        Arc::new(Self { name, input, times })
    }

    pub fn size(&self) -> u64 {
        self.input.text.len()
    }

    /// How long an accepted solution takes on it, or else how it fails.
    pub fn time_of(
        &self,
        programs: &Programs,
        solution: usize,
        cancelled: IsCancelled,
    ) -> Cancellable<Result<Duration, Verdict>> {
        if let Some(&known) = lock(&self.times).get(&solution) {
            return Ok(known);
        }
        let run = programs
            .try_fresh(&[solution], &self.input, cancelled)?
            .runs
            .remove(0);
        let time = match run.ruling.verdict {
            verdict if verdict.is_fault() => Err(verdict),
            _ => Ok(run.outcome.wall),
        };
        lock(&self.times).insert(solution, time);
        Ok(time)
    }
}

fn by_size(cases: &Mutex<Vec<Arc<KnownCase>>>) -> Vec<Arc<KnownCase>> {
    let mut cases = lock(cases).clone();
    cases.sort_by_key(|it| it.size());
    cases
}

impl Cases {
    pub fn of(problem: &Problem) -> Result<Self> {
        let (mut old, mut of_other_groups) = (Vec::new(), Vec::new());
        for case in &problem.cases {
            let is_ours = (problem.group.as_ref()).is_none_or(|it| it.cases.contains(&case.name));
            let list = if is_ours {
                &mut old
            } else {
                &mut of_other_groups
            };
            list.push(KnownCase::new(case.name.clone(), Input::of_case(case)?));
        }
        Ok(Self {
            old: old.into(),
            of_other_groups,
            new: Mutex::default(),
        })
    }

    pub fn all_old(&self) -> Vec<Arc<KnownCase>> {
        [self.old(), self.of_other_groups.clone()].concat()
    }

    /// Names each accepted solution that was seen to fail on an old case.
    pub fn failures(&self, programs: &Programs) -> Vec<String> {
        let mut first = BTreeMap::new();
        for case in self.all_old() {
            for (&solution, &time) in &*lock(&case.times) {
                if let Err(verdict) = time
                    && !(verdict == Verdict::Tle && programs.may_be_slow(solution))
                {
                    let (name, case) = (programs.name(solution), &case.name);
                    (first.entry(solution)).or_insert_with(|| {
                        format!("{name} is meant to be right, but gets {verdict} on {case}")
                    });
                }
            }
        }
        first.into_values().collect()
    }

    /// The smallest first.
    pub fn old(&self) -> Vec<Arc<KnownCase>> {
        by_size(&self.old)
    }

    /// The smallest first.
    pub fn added(&self) -> Vec<Arc<KnownCase>> {
        by_size(&self.new)
    }

    /// Gives its name. An input that is a case already is not added again.
    pub fn add(&self, input: Input) -> Result<String> {
        let is_same =
            |it: &&Arc<KnownCase>| it.input.text.same_bytes(&input.text).is_ok_and(|same| same);
        let (old, mut new) = (lock(&self.old), lock(&self.new));
        if let Some(known) = old.iter().chain(&*new).find(is_same) {
            return Ok(known.name.clone());
        }
        let name = found_name(&input.text)?;
        new.push(KnownCase::new(name.clone(), input));
        Ok(name)
    }

    /// The old cases that have no answer get one from the accepted solutions, or are left out.
    pub fn add_answers(&self, hardening: &Hardening, warnings: &mut Vec<String>) -> Result<()> {
        let (programs, old, stop) = (hardening.programs, self.old(), hardening.until(1.0));
        let answered = |case: &Arc<KnownCase>| -> Result<_> {
            if case.input.answer.is_some() {
                return Ok(Some(Arc::clone(case)));
            }
            let input =
                (hardening.answers.settle(programs, &case.input, &stop)).unless_cancelled()?;
            Ok(input
                .flatten()
                .map(|it| KnownCase::new(case.name.clone(), it)))
        };
        let all: Vec<_> = programs
            .session
            .in_pool(|| old.par_iter().map(answered).collect::<Result<_>>())?;
        let lost = Vec::from_iter(
            old.iter()
                .zip(&all)
                .filter(|it| it.1.is_none())
                .map(|it| &it.0.name),
        );
        if !lost.is_empty() {
            warnings.push(format!(
                "left out the cases that got no answer: {}",
                list(&lost, 4)
            ));
        }
        *lock(&self.old) = all.into_iter().flatten().collect();
        Ok(())
    }
}
