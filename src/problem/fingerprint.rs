//! A hash of what decides verdicts, which is the same on any machine and in any folder.

use std::fmt::Debug;

use super::{Case, Problem, Subtask};
use crate::error::{Error, Result};
use crate::results::LimitOrigin;

pub struct Fingerprint(blake3::Hasher);

impl Fingerprint {
    /// `command` is the command's name, with the flags that do not show in any problem.
    pub fn new(command: impl Debug) -> Self {
        let mut fingerprint = Self(blake3::Hasher::new());
        fingerprint.add((env!("CARGO_PKG_VERSION"), command));
        fingerprint
    }

    /// The name is not hashed: a flat problem is named after the folder that it was checked out to.
    pub fn add_problem<'a>(
        &mut self,
        problem: &Problem,
        cases: impl Iterator<Item = &'a Case>,
    ) -> Result<()> {
        if (problem.package.as_ref()).is_some_and(|it| it.limit_origin == LimitOrigin::Derived) {
            let name = &problem.name;
            let error = Error::new(format!(
                "each shard would derive another time limit for {name}"
            ));
            return Err(error.help("give one with --time-limit"));
        }
        self.add((
            &problem.limits,
            &problem.rule,
            &problem.files,
            &problem.reference,
        ));
        self.add((problem.online_judge, problem.has_all_cases));
        self.add(problem.spec.as_ref().map(|file| file.spec.text()));
        for generator in &problem.generators {
            self.add(generator.identity()?);
        }
        if let Some(file) = &problem.statement {
            self.add(&file.statement);
        }
        let bounds = Vec::from_iter(problem.subtasks.iter().map(Subtask::narrowing));
        self.add((
            problem.grading(),
            bounds,
            problem.narrowing_with(&Default::default()),
            problem.jury.passes,
        ));
        for (is_chosen, solutions) in [(true, &problem.solutions), (false, &problem.unselected)] {
            for it in solutions {
                self.add((
                    is_chosen,
                    it.is_named,
                    &it.name,
                    &it.limits,
                    &it.expectation,
                ));
                self.add(it.source.identity()?);
            }
        }
        for member in problem.jury.all() {
            self.add((member.protocol, member.source.identity()?));
        }
        for case in cases {
            let answer = case.read_answer()?.map(|answer| answer.text.digest());
            let input = case.read_input()?.digest().map_err(Error::machine)?;
            let answer = answer.transpose().map_err(Error::machine)?;
            self.add((&case.name, problem.options_of(Some(case)), input, answer));
        }
        Ok(())
    }

    fn add(&mut self, facts: impl Debug) {
        self.0.update(format!("{facts:?}\n").as_bytes());
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}
