//! The `bench` job: compares the solutions' times and, with a spec, looks for their slowest inputs.

mod arena;
mod budget;
mod contestant;
mod failure;
mod rounds;
mod sample;
mod scaling;
mod search;
mod standings;
mod startup;
mod stats;
mod supplier;
mod workload;

use std::time::Duration;

use crate::error::{Error, Result};
use crate::infer::{infer_if_needed, narrowed};
use crate::problem::{Problem, remarks_on};
use crate::results::{BenchProblem, BenchReport, Event, Status, Verdict};
use crate::session::Session;
use crate::spec::Generator;
use crate::text::show_path;
use crate::units::{KB, to_ms};
use arena::Arena;
use budget::{Budget, Clock, Stage};
use search::Search;
use startup::Probes;
use supplier::Supplier;
use workload::Workload;

pub struct Options {
    /// The number of timed rounds.
    pub runs: Option<u32>,
    /// For each problem, without its builds.
    pub time: Option<Duration>,
    pub seed: u64,
    /// Upper bounds on named values, from `--max`.
    pub maxima: Vec<(String, i128)>,
    /// Pasted from the statement. Without them no spec is inferred: samples do not show sizes.
    pub constraints: Option<String>,
    /// `-c` chose the cases, and nothing asks for other inputs.
    pub keeps_to_cases: bool,
    pub save: bool,
    /// The flags that a command needs to repeat the search.
    pub search_flags: Vec<String>,
}

pub fn bench(session: &Session, problems: Vec<Problem>, options: &Options) -> Result<BenchReport> {
    let mut reports = Vec::new();
    for mut problem in problems {
        let mut report = BenchProblem {
            name: problem.name.clone(),
            time_limit_ms: to_ms(problem.limits.time),
            memory_limit_kb: problem.limits.memory / KB,
            warnings: problem.warnings.clone(),
            ..BenchProblem::default()
        };
        report
            .unproven(session.strict)
            .extend(problem.unrunnable.clone());
        let unchecked = problem.package.iter().flat_map(|it| it.unchecked.clone());
        report.unproven(session.strict).extend(unchecked);
        bench_problem(session, &mut problem, options, &mut report)?;
        if report.inferred.is_none() {
            (report.warnings).extend(remarks_on(&problem.cases, |_| false));
        }
        let mut verdicts = report.failures.iter().map(|it| it.fault.verdict);
        let is_unproven = !report.errors.is_empty() || verdicts.any(|it| it == Verdict::Je);
        report.status = match (session.cancelled)() {
            true => Status::Interrupted,
            false => Status::of(!report.failures.is_empty(), is_unproven),
        };
        (session.emit)(Event::Benched(&report));
        reports.push(report);
        if (session.cancelled)() {
            break;
        }
    }
    Ok(BenchReport::gravest(
        reports,
        |it| it.status,
        |reports, status| {
            let mut timings = reports.iter().flat_map(|report| &report.timings);
            (status == Status::Passed && timings.all(|it| it.cpu.is_none()))
                .then_some("no solution could be timed")
        },
    ))
}

fn bench_problem(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut BenchProblem,
) -> Result<()> {
    contestant::choose(problem);
    let generator = generator_for(session, problem, options, report)?;
    let mut missing = Vec::new();
    if problem.cases.is_empty() && generator.is_none() {
        missing.push(problem.no_case_found() + "; there is no spec to make inputs from either");
    }
    if problem.solutions.is_empty() {
        missing.push(problem.no_solution_found() + "; one that is meant to fail must be named");
    }
    if !missing.is_empty() {
        report
            .unproven(session.strict || !problem.is_dormant)
            .extend(missing);
        return Ok(());
    }
    let clock = Clock::start();
    match Arena::build(session, problem, options, &clock, report)? {
        Some(arena) => measure(arena, generator.as_ref(), report),
        None => Ok(()),
    }
}

/// The likeliest timeouts are tried before the plot, so that a failure is saved at full size.
/// The climb comes last, and takes what time is left.
fn measure(
    mut arena: Arena,
    generator: Option<&Generator>,
    report: &mut BenchProblem,
) -> Result<()> {
    let empty_programs = Probes::build(&arena)?;
    let budget = Budget::start(arena.clock, arena.options, generator.is_some());
    let mut workload = Workload::warm_up(&mut arena, &budget, report)?;
    let mut search = generator.map(|it| Search::new(Supplier::new(it, arena.options.seed)));
    if let Some(search) = &mut search {
        search.open(&mut arena, budget.for_stage(Stage::Opening))?;
        let allowance = budget.for_stage(Stage::Scaling);
        let (scaling, steps) = scaling::climb_ladder(&mut arena, &mut search.supplier, allowance)?;
        report.scaling = scaling;
        workload.enlarge(&arena, steps);
    }
    let supplier = search.as_mut().map(|search| &mut search.supplier);
    let probes = empty_programs.or_smallest_input(&mut arena, &workload, supplier)?;
    let rounds = rounds::play(&mut arena, &workload, &probes, &budget)?;
    if let Some(mut search) = search {
        search.climb(&mut arena, budget.for_stage(Stage::Climb))?;
        search.account(&arena, report);
    }
    report.workload = workload.describe();
    standings::conclude(arena, &rounds, report);
    Ok(())
}

/// `None` if there is no spec to draw inputs from.
fn generator_for(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut BenchProblem,
) -> Result<Option<Generator>> {
    if options.keeps_to_cases {
        return Ok(None);
    }
    if let Some(pasted) = &options.constraints {
        report.inferred = infer_if_needed(problem, Some(pasted))?;
    }
    if let Some(inference) = &report.inferred {
        (session.emit)(Event::Inferred(inference));
        let caveat = "the spec is inferred and its bounds are guesses: the real inputs may be larger or smaller than those tried";
        report.warnings.push(caveat.to_owned());
    }
    match (&problem.spec, &problem.generator) {
        (Some(file), None) => return narrowed(file, &options.maxima, false).map(Some),
        // Beside a generator, a spec may allow more than the statement does.
        (Some(file), Some(program)) => report.warnings.push(format!(
            "no search for slow inputs, as {} makes this problem's inputs; to search the spec's, pass --spec {}",
            show_path(&program.path),
            show_path(&file.path)
        )),
        (None, _) => {}
    }
    match options.maxima.is_empty() {
        true => Ok(None),
        false => Err(Error::new(format!(
            "--max narrows a spec, but none makes the inputs of {}",
            problem.name
        ))
        .help("pass --spec FILE, or --constraints TEXT to infer one")),
    }
}
