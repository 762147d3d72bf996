//! `gen --out`: writes inputs down, each with an answer where the solutions agree on one.

use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use super::{check_has_source, only};
use crate::blob::Blob;
use crate::error::{Cancellable, IsCancelled, Result, UnlessCancelled};
use crate::exec::Unconfirmed;
use crate::jobs::searching::{self, Options};
use crate::problem::{Origin, Problem, Saved, save_as};
use crate::results::{Event, Failure, StressProblem, StressReport, Written};
use crate::search::objectives::{Objective, Step};
use crate::search::schedules::DiskShare;
use crate::search::sources::{AsCases, FromStages, Reordered, Source};
use crate::search::{Budget, Numbered, Search, spread};
use crate::session::Session;
use crate::sync::{into_inner, lock};
use crate::text::{count, show_path};
use crate::trial::{Programs, Trial};

const DEFAULT_COUNT: u64 = 20;
/// The cases after these are taken as the stream gives them.
const MOST_SPREAD: u64 = 24;
/// Failures beyond these are only counted.
const MOST_FAILURES: usize = 3;

pub fn write_folder(
    session: &Session,
    mut problems: Vec<Problem>,
    folder: &Path,
    options: &Options,
) -> Result<StressReport> {
    only(&mut problems)?;
    searching::for_each(session, problems, options, |problem, report| {
        (problem.solutions).retain(|solution| solution.is_named || solution.is_meant_right());
        let stages = searching::spec_stages(session, problem, options, report)?;
        check_has_source(problem)?;
        let spec = (stages.as_ref()).map(|it| FromStages::new(it, options.seed, None));
        let spec = spec.transpose()?;
        if let Some(source) = searching::source(session, problem, spec, options, report)?
            && let Some(programs) =
                searching::programs(session, problem, stages.as_ref(), options, report)?
        {
            write_all(&programs, &*source, folder, options, report)?;
        }
        Ok(())
    })
}

fn write_all(
    programs: &Programs,
    source: &dyn Source,
    folder: &Path,
    options: &Options,
    report: &mut StressProblem,
) -> Result<()> {
    let (session, problem, started) = (programs.session, programs.problem, Instant::now());
    (session.emit)(Event::Searching {
        problem: &problem.name,
        seed: options.seed,
    });
    let writer = Writer {
        programs,
        folder,
        written: Mutex::new(Written {
            folder: show_path(folder),
            ..Written::default()
        }),
        failures: Mutex::default(),
    };
    let cases = AsCases {
        source,
        programs,
        omits_illegal: options.keeps_to_likely,
        omitted: OnceLock::new(),
    };
    let wanted = (options.count).or(options.time.is_none().then_some(DEFAULT_COUNT));
    // Guessed bounds are best kept near the samples, and a generator has its own idea of a good set.
    let is_spread =
        source.plan(1).is_some() && report.guessed_bounds.is_empty() && options.first.is_none();
    let places = if is_spread {
        wanted.unwrap_or(u64::MAX).min(MOST_SPREAD)
    } else {
        0
    };
    let quickest = (programs.runnable.iter().copied()).min_by_key(|&it| programs.may_be_slow(it));
    let stop =
        || (session.cancelled)() || options.time.is_some_and(|it| started.elapsed() > it / 2);
    let first = &spread(programs, &cases, quickest, places as usize, &stop)?;
    let reordered = Reordered {
        source: &cases,
        first,
    };
    let search = Search {
        programs,
        source: &reordered,
        schedule: &DiskShare::new(&reordered),
        objective: &writer,
        budget: Budget {
            count: wanted,
            time: options.time.map(|it| it.saturating_sub(started.elapsed())),
            ..options.budget()
        },
    };
    let tally = search.run()?;
    if let Some(unrepeated) = programs.unrepeated_output().unless_cancelled()?.flatten() {
        let command = options.command(problem, &Origin::Unknown);
        programs.report_unrepeated(
            unrepeated,
            &command,
            &mut report.failures,
            &mut report.warnings,
        )?;
    }
    if programs.contradictions() > 0 {
        report.errors.push(format!(
            "a worker gave other outputs than a fresh process, so answers in {}/ may be wrong: remove them, and pass --mode fresh",
            show_path(folder)
        ));
    }
    searching::report_modes(programs, report);
    report.generator = source.program();
    for (_, saved, trial) in into_inner(writer.failures) {
        report.failures.push(Failure {
            saved: Some(show_path(&saved.input)),
            ..programs.describe(&trial, &[], None)?
        });
    }
    searching::report_left_out(programs, source, &tally, options, report);
    (report.warnings).extend(
        cases
            .omitted
            .get()
            .map(|fault| format!("left out inputs that are probably illegal: on one, {fault}")),
    );
    if tally.made.ran_dry && options.keeps_to_likely && problem.has_inferred_spec() {
        (report.warnings)
            .push("--doubtful would add inputs that are less likely to be legal".into());
    }
    (report.failures).extend(tally.made.fault.map(|fault| Failure::without_input(*fault)));
    let written = into_inner(writer.written);
    (report.warnings).extend(written.conflicts.iter().take(3).cloned());
    let unanswered =
        written.inputs - written.answers - written.failing - written.conflicts.len() as u64;
    if unanswered > 0 && !programs.runnable.is_empty() && !problem.jury.is_interactive() {
        report.unproven(session.settings.strict).push(format!(
            "{} got no answer: that takes two solutions that agree, or a --reference that finishes",
            count(unanswered, "input")
        ));
    }
    (report.inputs, report.seconds) = (written.inputs, started.elapsed().as_secs_f64());
    report.written = Some(written);
    Ok(())
}

struct Writer<'a> {
    programs: &'a Programs<'a>,
    folder: &'a Path,
    written: Mutex<Written>,
    /// The smallest, with their numbers.
    failures: Mutex<Vec<(u64, Saved, Trial)>>,
}

impl Objective for Writer<'_> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step> {
        let programs = self.programs;
        let answer = programs.trusted_answer(trial, &[]);
        // An answer that is to be kept must not rest on one worker alone.
        if !trial.has_fault() && (answer.is_none() || trial.supporters.len() > 1) {
            self.write(numbered, answer)?;
            return Ok(Step::Next);
        }
        let trial = programs.confirm(trial, cancelled)?;
        if programs.is_probably_illegal(&trial) {
            return Ok(Step::Illegal);
        }
        let answer = programs.trusted_answer(&trial, &[]);
        let saved = self.write(numbered, answer.filter(|_| !trial.has_fault()))?;
        if trial.has_fault() {
            lock(&self.written).failing += 1;
            let mut failures = lock(&self.failures);
            failures.push((numbered.number, saved, trial));
            failures.sort_by_key(|(number, _, trial)| (trial.input.text.len(), *number));
            failures.truncate(MOST_FAILURES);
        }
        Ok(Step::Next)
    }

    fn show_progress(&self, inputs: u64) {
        (self.programs.session.emit)(Event::Searched { inputs });
    }
}

impl Writer<'_> {
    fn write(&self, numbered: &Numbered, answer: Option<&Blob>) -> Result<Saved> {
        let name = format!("{:04}", numbered.ordinal.unwrap_or_default());
        let saved = save_as(self.folder, (&name, "out"), &numbered.input.text, answer)?;
        let mut written = lock(&self.written);
        written.inputs += 1;
        written.conflicts.extend(saved.conflict.clone());
        written.answers += u64::from(saved.has_our_answer);
        Ok(saved)
    }
}
