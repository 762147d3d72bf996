//! The jobs that work with new inputs: `stress` hunts for a failure, `shrink` starts from one,
//! and `gen` writes inputs down.

mod export;
mod failure;
mod guess;
mod hunt;
mod lineup;
mod made;
mod pace;
mod program;
mod reduce;
mod relay;
mod replay;
mod sample;
mod search;
mod seen;
mod shrink;
mod source;
mod stray;
mod stream;
mod symptom;
mod variety;

pub use export::export;
pub use hunt::stress;
pub use sample::one_input;
pub use shrink::shrink;

use std::time::Duration;

use crate::error::Result;
use crate::explain;
use crate::problem::{Problem, remarks_on};
use crate::results::{Event, Shard, Status, StressProblem, StressReport, Verdict};
use crate::session::Session;

#[derive(Clone, Default)]
pub struct Options {
    pub seed: u64,
    /// The number of the first input.
    pub first: Option<u64>,
    pub count: Option<u64>,
    pub time: Option<Duration>,
    /// Only the inputs that this shard owns are run.
    pub shard: Option<Shard>,
    /// Upper bounds on named values, from `--max`.
    pub maxima: Vec<(String, i128)>,
    pub is_uniform: bool,
    /// Pasted from the statement, for an inferred spec.
    pub constraints: Option<String>,
    pub shrink_time: Duration,
    pub save: bool,
    /// Failures are explained, as they are not under `gen`.
    pub explains: bool,
    /// For `shrink`: an input that no longer fails is a success.
    pub may_pass: bool,
    /// The flags that say where inputs come from, for a command that repeats the search.
    pub source_flags: Vec<String>,
}

/// Does `job` on each problem, and gathers the reports.
fn for_each(
    session: &Session,
    problems: Vec<Problem>,
    options: &Options,
    job: impl Fn(&mut Problem, &mut StressProblem) -> Result<()>,
) -> Result<StressReport> {
    let mut reports = Vec::new();
    for mut problem in problems {
        let mut report = StressProblem {
            name: problem.name.clone(),
            seed: options.seed,
            warnings: problem.warnings.clone(),
            ..StressProblem::default()
        };
        let notices = report.unproven(session.strict);
        notices.extend(problem.unrunnable.clone());
        notices.extend(problem.package.iter().flat_map(|it| it.unchecked.clone()));
        job(&mut problem, &mut report)?;
        report.sanitized = explain::sanitized(&problem);
        // An inference has told of the samples that it read.
        if report.inferred.is_none() {
            report
                .warnings
                .extend(remarks_on(&problem.cases, |_| false));
        }
        let is_unproven =
            !report.errors.is_empty() || report.failures.iter().any(|f| f.verdict == Verdict::Je);
        report.status = match (session.cancelled)() {
            true => Status::Interrupted,
            false => Status::of(!report.failures.is_empty(), is_unproven),
        };
        (session.emit)(Event::Stressed(&report));
        if options.explains {
            let suspects = failure::suspects(&problem, &mut report.failures);
            explain::explain(session, &problem, suspects);
        }
        let was_interrupted = report.status == Status::Interrupted;
        reports.push(report);
        if was_interrupted {
            break;
        }
    }
    Ok(StressReport::of_searches(reports))
}
