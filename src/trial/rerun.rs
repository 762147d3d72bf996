//! Writes the command that fails until a fault is fixed, and passes then.

use super::{Programs, Run, Trial};
use crate::problem::{Case, FOUND, Rerun};

/// The command that found an input, and can find it again.
pub struct SearchCommand {
    pub verb: &'static str,
    pub flags: Vec<String>,
    /// It saves the failing inputs that it finds.
    pub saves: bool,
}

impl Programs<'_> {
    /// For a trial on one of the problem's cases. `verb` is the command that is running now.
    pub fn rerun_on_case(
        &self,
        trial: &Trial,
        case: &Case,
        culprits: &[usize],
        verb: &str,
    ) -> String {
        let flags = match case.name.split_once('/') {
            Some((FOUND, name)) if case.was_found() => self.problem.rerun.found_case(name),
            _ => Rerun::flag("-c", &case.name),
        };
        self.rerun_with(trial, culprits, flags, trial.input.answer.is_some(), verb)
    }

    /// `flags` choose the case.
    pub(super) fn rerun_with(
        &self,
        trial: &Trial,
        culprits: &[usize],
        mut flags: Vec<String>,
        has_answer: bool,
        verb: &str,
    ) -> String {
        let must_pass = culprits
            .iter()
            .any(|&it| !self.solution(it).is_meant_right());
        // An interactor is as good as an answer.
        let has_answer = has_answer || self.problem.jury.is_interactive();
        let is_needed = |run: &&Run| {
            let verdict = run.ruling.verdict;
            // Any other that fails would keep the command failing after the fix.
            let would_fail = !verdict.has_output()
                || (must_pass
                    && verdict.is_fault()
                    && !self.solution(run.solution).is_meant_right());
            culprits.contains(&run.solution) || !(has_answer || would_fail)
        };
        let names = Vec::from_iter(
            trial
                .runs
                .iter()
                .filter(is_needed)
                .map(|run| self.name(run.solution)),
        );
        // Alone on a case with no answer, even a fixed solution proves nothing to `run`.
        if !has_answer && names.len() == 1 {
            if verb == "bench" {
                flags.extend(Rerun::flag("--runs", "1"));
                return self.problem.rerun.command(verb, &names, &flags);
            }
            flags.clear();
        }
        flags.extend(must_pass.then(|| "--must-pass".to_owned()));
        self.problem.rerun.command("run", &names, &flags)
    }

    /// With nothing saved, the search must find the input again.
    pub(super) fn rerun_search(
        &self,
        trial: &Trial,
        culprits: &[usize],
        search: &SearchCommand,
    ) -> String {
        let is_needed = |&&solution: &&usize| {
            let would_fail = match trial.run_of(solution) {
                Some(run) => !run.ruling.verdict.has_output(),
                None => !self.excuses_reference,
            };
            // The solutions are evidence for an inferred spec, and so shape its inputs.
            culprits.contains(&solution) || !would_fail || self.problem.has_inferred_spec()
        };
        let names = Vec::from_iter(
            self.runnable
                .iter()
                .filter(is_needed)
                .filter(|&&it| !self.is_models(it))
                .map(|&it| self.name(it)),
        );
        let flags = [&search.flags[..], &["--no-save".to_owned()]].concat();
        self.problem.rerun.command(search.verb, &names, &flags)
    }
}
