//! The `harden` job: finds what a problem's cases miss, and writes new cases that see to it.
//!
//! | step | file |
//! |---|---|
//! | get a new input its answer from the accepted solutions | `answers.rs` |
//! | keep the old and the new cases, and run solutions on them | `cases.rs` |
//! | add varied cases, and those that reach a bound or a line | `coverage.rs`, `reaching.rs` |
//! | invent wrong solutions | `inventing.rs` |
//! | search for inputs that catch the wrong solutions that are left | `catching.rs` |
//! | save the new cases | `writing.rs` |

mod answers;
mod cases;
mod catching;
mod coverage;
mod inventing;
mod reaching;
mod writing;

use std::path::Path;
use std::time::{Duration, Instant};

use super::searching::{self, Options};
use crate::error::{Cancellable, Error, Result, UnlessCancelled};
use crate::infer::Stages;
use crate::problem::Problem;
use crate::results::{Event, HardenProblem, Report, Status, StressProblem};
use crate::search::Tally;
use crate::search::sources::{AsCases, FromStages, Source};
use crate::session::Session;
use crate::text::list;
use crate::trial::Programs;
use answers::Answers;
use cases::Cases;
use catching::Target;
use coverage::Coverage;
use reaching::VARIED;

/// The part of the time by which each step must end.
const VARIED_ENDS: f64 = 0.2;
const FIRST_SEARCH_ENDS: f64 = 0.45;
const FOLLOWING_ENDS: f64 = 0.52;
const REACHING_ENDS: f64 = 0.6;
const INVENTING_ENDS: f64 = 0.85;

/// What every step works with.
#[derive(Clone, Copy)]
struct Hardening<'a> {
    programs: &'a Programs<'a>,
    source: &'a dyn Source,
    /// `None` if a generator makes the inputs.
    stages: Option<&'a Stages>,
    seed: u64,
    answers: &'a Answers,
    cases: &'a Cases,
    started: Instant,
    time: Duration,
}

impl Hardening<'_> {
    /// Says whether this part of the time has passed, or Ctrl-C was pressed.
    fn until(&self, part: f64) -> impl Fn() -> bool + Sync + Copy {
        let (end, cancelled) = (
            self.started + self.time.mul_f64(part),
            self.programs.session.cancelled,
        );
        move || Instant::now() >= end || cancelled()
    }

    /// The part of the time that has passed.
    fn now(&self) -> f64 {
        self.started.elapsed().div_duration_f64(self.time)
    }

    fn announce(&self, stage: &str, steps: usize) {
        let problem = &self.programs.problem.name;
        (self.programs.session.emit)(Event::Measuring {
            problem,
            stage,
            steps,
        });
    }
}

pub fn harden(
    session: &Session,
    problems: Vec<Problem>,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Report<HardenProblem>> {
    if problems.len() > 1 && folder.is_some() {
        let error = Error::new("the cases of several problems cannot share one folder");
        return Err(error.help("name one problem, or leave out --out"));
    }
    let mut reports = Vec::new();
    for mut problem in problems.into_iter().take_while(|_| !(session.cancelled)()) {
        let mut report = HardenProblem {
            name: problem.name.clone(),
            seed: options.seed,
            warnings: problem.warnings.clone(),
            ..HardenProblem::default()
        };
        (report.unproven(session.settings.strict)).extend(problem.unrunnable.clone());
        let cases = Cases::of(&problem)?;
        report.cases = cases.old().len();
        let done = set_up(session, &mut problem, &cases, options, &mut report).unless_cancelled();
        // What was found is kept, whatever ended the work.
        writing::write(&problem, &cases, folder, &mut report)?;
        done?;
        report.status = match (session.cancelled)() {
            true => Status::Interrupted,
            false => Status::of(
                report.survivors().next().is_some(),
                !report.errors.is_empty(),
            ),
        };
        (session.emit)(Event::Hardened(&report));
        reports.push(report);
    }
    let floor = if (session.cancelled)() {
        Status::Interrupted
    } else {
        Status::Passed
    };
    let status = reports.iter().map(|it| it.status).fold(floor, Status::max);
    Ok(Report::new(reports, status, None))
}

fn set_up(
    session: &Session,
    problem: &mut Problem,
    cases: &Cases,
    options: &Options,
    report: &mut HardenProblem,
) -> Cancellable<()> {
    problem.bring_in(|_, solution| solution.is_meant_right());
    if !problem.solutions.iter().any(|it| it.is_meant_right()) {
        (report.errors)
            .push("new cases need answers: add a solution that is meant to be right".to_owned());
        return Ok(());
    }
    let mut notes = StressProblem::default();
    let stages = searching::spec_stages(session, problem, options, &mut notes)?;
    let (problem, stages) = (&*problem, stages.as_ref());
    let spec = (stages.map(|it| FromStages::new(it, options.seed, Some(problem)))).transpose()?;
    let source = searching::source(session, problem, spec, options, &mut notes)?;
    report.inferred = notes.inferred;
    report.warnings.append(&mut notes.warnings);
    report.errors.append(&mut notes.errors);
    let faults = notes.failures.iter().flat_map(|it| &it.faults);
    (report.errors).extend(faults.map(|it| format!("{}: {}", it.program, it.message)));
    if !notes.guessed_bounds.is_empty() {
        report.warnings.push(format!(
            "these bounds are guesses, so the new cases may be too small or not legal: {}; write input.spec, or pass --statement",
            list(&notes.guessed_bounds, 4)
        ));
    } else if problem.has_inferred_spec() && !problem.jury.has_validator() {
        (report.warnings).push("the spec was inferred and there is no validator, so check that the statement allows the new cases".to_owned());
    }
    let Some(source) = source else {
        return Ok(());
    };
    let programs = build(session, problem, stages, &mut report.warnings)?;
    programs.jury()?;
    for (solution, built) in problem.solutions.iter().zip(&programs.builds) {
        if let Err(unbuilt) = built {
            let is_error = !solution.is_meant_right() || session.settings.strict;
            (report.unproven(is_error)).push(format!(
                "{} {}: {}",
                unbuilt.verdict, solution.name, unbuilt.message
            ));
        }
    }
    let (started, time) = (Instant::now(), options.time.unwrap_or_default());
    let stop = || started.elapsed() >= time || (session.cancelled)();
    let answers = Answers::new(&programs, cases, &stop).unless_cancelled()?;
    let Some(Some(answers)) = answers else {
        report.warnings.extend(cases.failures(&programs));
        report.errors.push(match answers {
            Some(_) => "no accepted solution passes the old cases".to_owned(),
            None => "there was no time to judge the accepted solutions; raise --time".to_owned(),
        });
        return Ok(());
    };
    let hardening = Hardening {
        programs: &programs,
        source: &AsCases {
            source: &*source,
            programs: &programs,
            omits_illegal: false,
            omitted: Default::default(),
        },
        stages: stages.filter(|_| problem.generators.is_empty()),
        seed: options.seed,
        answers: &answers,
        cases,
        started,
        time,
    };
    let done = hardening.run(stages, report);
    report.warnings.extend(cases.failures(&programs));
    answers.report(&programs, &mut report.warnings);
    report.seconds = started.elapsed().as_secs_f64();
    done
}

fn build<'a>(
    session: &'a Session<'a>,
    problem: &'a Problem,
    stages: Option<&'a Stages>,
    warnings: &mut Vec<String>,
) -> Cancellable<Programs<'a>> {
    let mut programs = Programs::build(session, problem, warnings)?;
    programs.trusts_equal_outputs = !problem.jury.is_interactive();
    if let Some(draft) = stages.and_then(Stages::draft) {
        programs.weigh_by(draft, true);
    }
    Ok(programs)
}

/// Says so if the generator or a validator has failed. Gives the number of inputs that were tried.
fn note_faults(Tally { made, tried, .. }: Tally, errors: &mut Vec<String>) -> u64 {
    let fault = made
        .fault
        .map(|it| format!("{}: {}", it.program, it.message));
    let refusal = made.first_refusal.filter(|_| made.refused == made.distinct);
    let error = fault.or(refusal.map(|(_, why)| format!("every new input was invalid: {why}")));
    errors.extend(error.filter(|it| !errors.contains(it)));
    tried.whole
}

impl Hardening<'_> {
    /// Each step ends by itself when its time is up, so that the report has all that was found.
    fn run(&self, stages: Option<&Stages>, report: &mut HardenProblem) -> Cancellable<()> {
        self.cases.add_answers(self, &mut report.warnings)?;
        let mut targets = catching::filed(self, &mut report.errors)?;
        // A problem with many large cases may have used much of the time already.
        let used = self.now().min(1.0);
        let part = |end: f64| used + (1.0 - used) * end;
        let mut coverage = Coverage::of_bounds(self, stages.map(|it| it.surest().spec()));
        if self.cases.old().len() < VARIED || coverage.lacks_large_case() {
            reaching::add_varied(self, part(VARIED_ENDS))?;
        }
        catching::try_new_cases(self, &targets)?;
        let (mut next, errors) = (1, &mut report.errors);
        report.inputs +=
            catching::search(self, &targets, &mut next, part(FIRST_SEARCH_ENDS), errors)?;
        // Half of the time that is saved so far is left for the invented solutions.
        let saved = (part(FIRST_SEARCH_ENDS) - self.now()).max(0.0);
        coverage.follow_lines(self, part(FOLLOWING_ENDS) - saved / 2.0);
        report.inputs +=
            reaching::add_cases(self, &coverage, part(REACHING_ENDS) - saved / 2.0, errors)?;

        let mut problem = self.programs.problem.clone();
        let (invented, untried) = inventing::invent(self, &mut problem, part(INVENTING_ENDS))?;
        targets.extend(invented);
        if !self.until(1.0)()
            && targets.iter().any(Target::is_uncaught)
            && let Some(programs) = build(self.programs.session, &problem, stages, &mut Vec::new())
                .unless_cancelled()?
        {
            let with_invented = Hardening {
                programs: &programs,
                ..*self
            };
            report.inputs +=
                catching::search(&with_invented, &targets, &mut next, 1.0, &mut report.errors)?;
        }
        (report.invented, report.filed) =
            (targets.iter().map(Target::report)).partition(|it| it.edit.is_some());
        report.untried_edits = untried;
        coverage.report(self, report)?;
        Ok(())
    }
}
