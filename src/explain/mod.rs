//! Finds the line at which a solution went wrong: in the trace that it printed, or by running it
//! again in a checked build. Nothing here can fail or change a verdict; at worst there is no hint.

mod ahead;
mod findings;
mod locate;
mod native;
mod rerun;
mod runtimes;
mod sanitize;
#[cfg(test)]
mod tests;
mod trace;
mod unset;
mod wording;

pub use ahead::Ahead;
pub use findings::{Finding, findings};
pub use sanitize::{sanitize, sanitized, unchecked_runs};
pub use unset::unset_value;

use rayon::prelude::*;

use crate::blob::Blob;
use crate::build::{Dialect, Program};
use crate::problem::{Case, Problem, Solution};
use crate::results::{Event, Explained, Explanation, Finder, Verdict};
use crate::session::Session;
use trace::Trace;

/// A failure that is shown to the user.
pub struct Unexplained<'a> {
    pub solution: &'a Solution,
    pub verdict: Verdict,
    pub input: FailedOn<'a>,
    /// What its own trace gave, and the place for anything better.
    pub explanation: &'a mut Option<Explanation>,
}

#[derive(Clone, Copy)]
pub enum FailedOn<'a> {
    Case(&'a Case),
    Text(&'a Blob),
}

/// What a failed run's own stderr tells.
pub fn from_trace(program: &Program, stderr: &str) -> Option<Explanation> {
    let trace = read(program.dialect?, stderr)?;
    Some(locate::explanation(program, trace, Finder::Trace))
}

/// Emits an explanation for each failure that has one, in order, after a rerun where that helps.
pub fn explain(session: &Session, problem: &Problem, mut failures: Vec<Unexplained>) {
    let wants_rerun = |failure: &Unexplained| !session.settings.no_explain && failure.wants_rerun();
    for batch in failures.chunks_mut(session.threads()) {
        let waiting = batch.iter().filter(|failure| wants_rerun(failure));
        let mut solutions = Vec::from_iter(waiting.map(|failure| failure.solution.name.as_str()));
        solutions.dedup();
        if !solutions.is_empty() && !(session.cancelled)() {
            (session.emit)(Event::Explaining {
                solutions: &solutions,
            });
            let waiting = batch.par_iter_mut().filter(|failure| wants_rerun(failure));
            session.in_pool(|| {
                waiting.for_each(|failure| {
                    let found = rerun::rerun(session, problem, failure);
                    *failure.explanation = found.or(failure.explanation.take());
                });
            });
        }
        for explained in batch.iter().filter_map(Unexplained::explained) {
            (session.emit)(Event::Explained(explained));
        }
    }
}

impl Unexplained<'_> {
    fn wants_rerun(&self) -> bool {
        let source = &self.solution.source;
        let is_placed = (self.explanation.as_ref()).is_some_and(|it| it.place.is_some());
        // Under `--sanitize`, a wrong output has been through the checks already.
        let was_checked = source.language.is_checked() && self.verdict.has_output();
        self.verdict.is_failure()
            && self.verdict != Verdict::Ce
            && !is_placed
            && !was_checked
            && source.checked().is_some()
    }

    fn explained(&self) -> Option<Explained<'_>> {
        Some(Explained {
            solution: &self.solution.name,
            verdict: self.verdict,
            case: match self.input {
                FailedOn::Case(case) => Some(&case.name),
                _ => None,
            },
            explanation: self.explanation.as_ref()?,
        })
    }
}

fn read(dialect: Dialect, stderr: &str) -> Option<Trace> {
    match dialect {
        Dialect::Sanitizer => native::read(stderr),
        Dialect::Rust => runtimes::rust(stderr),
        Dialect::Python => runtimes::python(stderr),
        Dialect::Jvm => runtimes::jvm(stderr),
        Dialect::Node => runtimes::node(stderr),
        Dialect::Go => runtimes::go(stderr),
    }
}
