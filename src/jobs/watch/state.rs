//! What is known of each problem from one round to the next.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::dependencies::{Dependencies, Dependency};
use super::notifications::Notifications;
use super::snapshot::Snapshot;
use crate::jobs::run::History;
use crate::results::Status;

#[derive(Default)]
struct ProblemState {
    dependencies: Dependencies,
    history: History,
    /// `None` until the problem has been judged with the current `dependencies`.
    status: Option<Status>,
}

#[derive(Default)]
pub(super) struct State {
    problems: BTreeMap<String, ProblemState>,
}

impl State {
    /// Marks the problems that changed to be judged again, and returns the causes.
    pub fn update(
        &mut self,
        snapshot: &Snapshot,
        compiler_inputs: &mut CompilerInputs,
    ) -> Vec<String> {
        let mut causes = Vec::new();
        for ((problem, solution), dependency) in &mut compiler_inputs.dependencies {
            let changed_files = dependency.changed_files();
            if let Some(known) = self
                .problems
                .get_mut(problem)
                .filter(|_| !changed_files.is_empty())
            {
                known
                    .history
                    .invalidate(|_, name| solution.as_ref().is_none_or(|own| own == name));
                known.status = None;
            }
            *dependency = Dependency::new((), dependency.files().map(Into::into));
            causes.extend(changed_files);
        }
        if snapshot.problems.is_err() {
            // Once the error is fixed, the user wants to see the verdicts again.
            (self.problems.values_mut()).for_each(|known| known.status = None);
            return causes;
        }
        let mut earlier = std::mem::take(&mut self.problems);
        for (problem, dependencies) in snapshot.all() {
            let mut known = earlier
                .remove(&problem.name)
                .unwrap_or_else(|| ProblemState {
                    dependencies: dependencies.clone(),
                    ..ProblemState::default()
                });
            if known.dependencies != *dependencies {
                causes.extend(dependencies.invalidate(&known.dependencies, &mut known.history));
                (known.dependencies, known.status) = (dependencies.clone(), None);
            }
            self.problems.insert(problem.name.clone(), known);
        }
        causes.sort();
        causes.dedup();
        causes
    }

    pub fn due(&mut self, problem: &str) -> Option<&mut History> {
        let known = self.problems.get_mut(problem)?;
        known.status.is_none().then_some(&mut known.history)
    }

    pub fn settle(&mut self, problem: &str, status: Status) {
        if let Some(known) = self.problems.get_mut(problem) {
            known.status = Some(status);
        }
    }

    pub fn failing(&self) -> Vec<String> {
        let problems = self.problems.iter();
        (problems.filter(|(_, known)| known.status != Some(Status::Passed)))
            .map(|(name, _)| name.clone())
            .collect()
    }
}

/// The files that only the compiler knows a solution needs, such as headers on its search path.
#[derive(Default)]
pub(super) struct CompilerInputs {
    /// Keyed by problem and solution. The solution is `None` for the jury's programs.
    dependencies: BTreeMap<(String, Option<String>), Dependency>,
}

impl CompilerInputs {
    pub fn learn(
        &mut self,
        problem: &str,
        history: &History,
        began: SystemTime,
        notifications: &Notifications,
    ) {
        for (solution, files) in history.files_read() {
            let dependency = (self
                .dependencies
                .entry((problem.to_owned(), solution.clone())))
            .or_default();
            dependency.follow(files, began);
            notifications.watch_folders_of(dependency.files());
        }
    }

    pub fn has_changed(&self) -> bool {
        self.dependencies
            .values()
            .any(|dependency| !dependency.changed_files().is_empty())
    }
}
