//! Finds the line at which a solution went wrong: in the trace that it printed, or by running it
//! again in a checked build. Nothing here can fail or change a verdict; at worst there is no hint.

mod locate;
mod native;
mod rerun;
mod runtimes;
mod sanitize;
#[cfg(test)]
mod tests;
mod trace;
mod wording;

pub use sanitize::{sanitize, sanitized, unchecked_runs};

use rayon::prelude::*;

use crate::build::{Dialect, Program};
use crate::problem::{Case, Problem, Solution};
use crate::results::{Event, Explained, Explanation, Finder, Verdict};
use crate::session::Session;
use trace::Trace;

/// A failure that is shown to the user.
pub struct Unexplained<'a> {
    pub solution: &'a Solution,
    pub verdict: Verdict,
    pub input: Input<'a>,
    /// What its own trace gave, and the place for anything better.
    pub explanation: &'a mut Option<Explanation>,
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    Case(&'a Case),
    Text(&'a str),
    /// It was not kept, so nothing can be run again.
    Lost,
}

/// What a failed run's own stderr tells.
pub fn from_trace(program: &Program, stderr: &str) -> Option<Explanation> {
    let trace = read(program.dialect?, stderr)?;
    Some(locate::explanation(program, trace, Finder::Trace))
}

/// Emits an explanation for each suspect that has one, in order, after a rerun where that helps.
pub fn explain(session: &Session, problem: &Problem, mut suspects: Vec<Unexplained>) {
    let wants_rerun = |suspect: &Unexplained| !session.no_explain && suspect.wants_rerun();
    for batch in suspects.chunks_mut(session.workers()) {
        let waiting = batch.iter().filter(|suspect| wants_rerun(suspect));
        let mut solutions = Vec::from_iter(waiting.map(|suspect| suspect.solution.name.as_str()));
        solutions.dedup();
        if !solutions.is_empty() && !(session.cancelled)() {
            (session.emit)(Event::Explaining {
                solutions: &solutions,
            });
            let waiting = batch.par_iter_mut().filter(|suspect| wants_rerun(suspect));
            session.in_pool(|| {
                waiting.for_each(|suspect| {
                    let found = rerun::rerun(session, problem, suspect);
                    *suspect.explanation = found.or(suspect.explanation.take());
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
        let was_checked = source.language.is_checked() && self.verdict > Verdict::Re;
        (Verdict::Ole..=Verdict::Differ).contains(&self.verdict)
            && !is_placed
            && !was_checked
            && source.checked().is_some()
    }

    fn explained(&self) -> Option<Explained<'_>> {
        Some(Explained {
            solution: &self.solution.name,
            verdict: self.verdict,
            case: match self.input {
                Input::Case(case) => Some(&case.name),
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
