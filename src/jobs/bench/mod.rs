//! The `bench` job: compares the solutions' times and, with a spec or a generator, looks for their slowest inputs.

mod budget;
mod input;
mod rounds;
mod scaling;
mod slow_inputs;
mod startup;
mod stats;
mod steps;
mod summary;
mod timed;
mod timer;
mod workload;

use std::time::Duration;

use crate::error::{Cancellable, Error, Result, UnlessCancelled};
use crate::infer::{Pasted, Witnesses, narrowed};
use crate::problem::{Problem, remarks_on};
use crate::results::{BenchFailure, BenchProblem, BenchReport, Event, Status, Verdict};
use crate::search::sources::GeneratorProgram;
use crate::session::Session;
use crate::spec::Generator;
use crate::spec::Narrowing;
use crate::text::show_path;
use crate::trial::Programs;
use crate::units::{KB, to_ms};
use budget::{Budget, Clock, Stage};
use slow_inputs::{Maker, SlowInputs};
use startup::Probes;
use timer::Timer;
use workload::Workload;

pub struct Options {
    /// The number of timed rounds.
    pub runs: Option<u32>,
    /// For each problem, without its builds.
    pub time: Option<Duration>,
    pub seed: u64,
    /// Upper bounds on named values, from `--max`.
    pub narrowing: Narrowing,
    /// Pasted from the statement. Without them no spec is inferred: samples do not show sizes.
    pub constraints: Option<Pasted>,
    /// `--validator` was given, and so the sizes can be learnt.
    pub has_validator_flag: bool,
    /// `-c` chose the cases, and nothing asks for other inputs.
    pub keeps_to_cases: bool,
    /// `--gen` asked for a search among the inputs of the generator.
    pub uses_generator: bool,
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
            statement: problem.statement_use(),
            ..BenchProblem::default()
        };
        report
            .unproven(session.settings.strict)
            .extend(problem.unrunnable.clone());
        let unchecked = problem.package.iter().flat_map(|it| it.unchecked.clone());
        report.unproven(session.settings.strict).extend(unchecked);
        bench_problem(session, &mut problem, options, &mut report).unless_cancelled()?;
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
) -> Cancellable<()> {
    timed::choose(problem);
    let generator = generator_for(session, problem, options, report)?;
    let mut missing = Vec::new();
    if problem.cases.is_empty() && generator.is_none() && !options.uses_generator {
        missing.push(problem.no_case_found() + "; there is no spec to make inputs from either");
    }
    if problem.solutions.is_empty() {
        missing.push(problem.no_solution_found() + "; one that is meant to fail must be named");
    }
    if !missing.is_empty() {
        (report.unproven(session.settings.strict || !problem.is_dormant)).extend(missing);
        return Ok(());
    }
    let programs = Programs::build(session, problem, &mut report.warnings)?;
    (report.failures).extend(
        programs
            .build_faults()
            .into_iter()
            .map(BenchFailure::without_input),
    );
    for (name, sentence, is_error) in programs.skipped() {
        report.skipped.push(name);
        report.unproven(is_error).push(sentence);
    }
    let program = (options.uses_generator && !problem.generators.is_empty())
        .then(|| GeneratorProgram::build(session, problem, options.seed, &mut report.warnings));
    match program.transpose()?.transpose() {
        Err(fault) => report.failures.push(BenchFailure::without_input(fault)),
        Ok(_) if programs.runnable.is_empty() || programs.jury.is_err() => {}
        Ok(program) => {
            let maker = (program.as_ref().map(|it| Maker::Program(it)))
                .or(generator.as_ref().map(Maker::Spec));
            measure(
                Timer::new(&programs, options, &Clock::start()),
                maker,
                report,
            )?;
        }
    }
    Ok(())
}

/// The likeliest timeouts are tried before the plot, so that a failure is saved at full size.
/// The climb comes last, and takes what time is left.
fn measure(mut timer: Timer, maker: Option<Maker>, report: &mut BenchProblem) -> Result<()> {
    let empty_programs = Probes::build(&timer)?;
    let budget = Budget::start(timer.clock, timer.options, maker.is_some());
    let mut workload = Workload::warm_up(&mut timer, &budget, report)?;
    let mut search = maker.map(|maker| SlowInputs::new(maker, timer.options.seed));
    if let Some(search) = &mut search {
        search.open(&mut timer, budget.for_stage(Stage::Opening))?;
        let mut steps = Vec::from_iter(search.largest.take());
        if let Maker::Spec(generator) = search.maker {
            let allowance = budget.for_stage(Stage::Scaling);
            (report.scaling, steps) =
                scaling::time_sizes(&mut timer, generator, search, allowance)?;
        }
        workload.enlarge(&timer, steps);
    }
    let probes = empty_programs.or_smallest_input(&mut timer, &workload, search.as_mut())?;
    let rounds = rounds::time_rounds(&mut timer, &workload, &probes, &budget)?;
    if let Some(mut search) = search {
        search.climb(&mut timer, budget.for_stage(Stage::Climb))?;
        search.report(&timer, report);
    }
    report.workload = workload.describe();
    summary::conclude(timer, &rounds, report);
    Ok(())
}

/// `None` if there is no spec to draw inputs from.
fn generator_for(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut BenchProblem,
) -> Result<Option<Generator>> {
    if options.keeps_to_cases || options.uses_generator {
        return Ok(None);
    }
    let pasted = options.constraints.as_ref();
    let statement = problem.statement.as_ref();
    let is_asked =
        pasted.is_some() || options.has_validator_flag || statement.is_some_and(|it| it.is_named);
    if is_asked || statement.is_some() {
        match super::infer::for_problem(session, problem, pasted, Witnesses::None) {
            Ok(inferred) => report.inferred = inferred.map(|it| it.inference),
            Err(error) if is_asked => return Err(error),
            // The cases can still be timed.
            Err(error) => (report.warnings).push(format!("no search for slow inputs: {error}")),
        }
    }
    if let Some(inference) = &report.inferred {
        (session.emit)(Event::Inferred(inference));
        let caveat = "the spec is inferred and its bounds are guesses: the real inputs may be larger or smaller than those tried";
        report.warnings.push(caveat.to_owned());
    }
    match (&problem.spec, problem.generators.first()) {
        (Some(file), None) => return narrowed(file, &options.narrowing, false).map(Some),
        // Beside a generator, a spec may allow more than the statement does.
        (Some(file), Some(program)) => report.warnings.push(format!(
            "no search for slow inputs, as {} makes this problem's inputs; to search the spec's, pass --spec {}; for its own, pass --gen",
            show_path(&program.path),
            show_path(&file.path)
        )),
        (None, _) => {}
    }
    match options.narrowing.is_empty() {
        true => Ok(None),
        false => Err(Error::new(format!(
            "{} narrows a spec, but none makes the inputs of {}",
            options.narrowing.flag_names(),
            problem.name
        ))
        .help("pass --spec FILE, or --statement FILE or --constraints TEXT to infer one")),
    }
}
