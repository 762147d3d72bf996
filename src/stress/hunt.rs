//! `stress` and `shrink`, from the problem to the reported failure.

use std::path::Path;
use std::time::Duration;

use super::failure::{self, Origin};
use super::lineup::{self, Lineup};
use super::program::GeneratorProgram;
use super::reduce::Reducer;
use super::replay::{legal_saved, replay};
use super::search::{Searched, search};
use super::source::{Source, generator_of};
use super::stream::Extent;
use super::variety::{ADVICE, has_several_answers};
use super::{Options, for_each, guess};
use crate::error::{Error, Result};
use crate::judge::{Validity, read_input};
use crate::problem::{Fingerprint, Problem, cases_in_files, remarks_on};
use crate::results::{Shard, ShardMark, Sizes, StressProblem, StressReport, Verdict};
use crate::session::Session;
use crate::spec::{Generator, Plan, Strictness};
use crate::text::{count, show_path};
use crate::units::show_size;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const FEW_INPUTS: u64 = 1000;

pub fn stress(
    session: &Session,
    problems: Vec<Problem>,
    options: &Options,
) -> Result<StressReport> {
    let shard = (options
        .shard
        .map(|shard| mark(session, &problems, options, shard)))
    .transpose()?;
    let report = for_each(session, problems, options, |problem, report| {
        if problem.is_dormant && !session.strict {
            report
                .warnings
                .push("passed over: it has no solution or no case yet".to_owned());
            return Ok(());
        }
        lineup::choose(problem, &mut report.warnings);
        report.errors.extend(
            problem
                .solutions
                .is_empty()
                .then(|| problem.no_solution_found()),
        );
        guess::prepare(session, problem, options, report)?;
        let generator = problem
            .spec
            .as_ref()
            .map(|file| generator_of(file, options))
            .transpose()?;
        let source = match (&problem.generator, &generator) {
            _ if !report.errors.is_empty() => None,
            (Some(program), _) => {
                GeneratorProgram::build(session, problem, program, options, report)?
                    .map(Source::Program)
            }
            (None, Some(generator)) if options.is_uniform => Some(Source::Spec {
                generator,
                originals: Vec::new(),
            }),
            (None, Some(generator)) => Some(Source::with_mutations(generator, problem)?),
            (None, None) => {
                report.errors.push(problem.no_inputs_found());
                None
            }
        };
        if let Some(source) = source
            && let Some(lineup) = Lineup::build(session, problem, report)?.map(Lineup::in_haste)
        {
            hunt(
                session,
                &lineup,
                &source,
                generator.as_ref(),
                options,
                report,
            )?;
            lineup.account(report);
            report.generator = source.entrant();
        }
        Ok(())
    })?;
    Ok(StressReport { shard, ..report })
}

/// Saved counterexamples are no part of it: one shard may save one before another starts.
fn mark(
    session: &Session,
    problems: &[Problem],
    options: &Options,
    shard: Shard,
) -> Result<ShardMark> {
    let stream = (
        options.seed,
        options.first,
        options.count,
        options.is_uniform,
    );
    let bounds = (options.time, &options.maxima, &options.constraints);
    let mut fingerprint = Fingerprint::new(("stress", session.strict, stream, bounds));
    for problem in problems {
        fingerprint.add_problem(problem, problem.samples())?;
    }
    let fingerprint = fingerprint.finish();
    Ok(ShardMark { shard, fingerprint })
}

fn hunt(
    session: &Session,
    lineup: &Lineup,
    source: &Source,
    generator: Option<&Generator>,
    options: &Options,
    report: &mut StressProblem,
) -> Result<()> {
    // `--from` asks for one part of the stream, and for nothing else.
    if options.first.is_none()
        && options.shard.is_none_or(|shard| shard.index == 1)
        && let saved = legal_saved(lineup.problem, options, &mut report.warnings)?
        && let Some((case, trial)) = replay(session, lineup, &saved)?
    {
        report.inputs = 1;
        return failure::report_saved(session, lineup, case, &trial, report);
    }
    let extent = Extent {
        seed: options.seed,
        first: options.first.unwrap_or(1),
        count: options.count,
        shard: options.shard,
        // A count alone is met however long it takes.
        time: options
            .time
            .or(options.count.is_none().then_some(DEFAULT_TIME)),
    };
    let mut searched = search(session, lineup, source, extent)?;
    (report.inputs, report.seconds) = (searched.counts.inputs, searched.time.as_secs_f64());
    report.sizes = Sizes {
        bytes: searched.counts.bytes,
        named: generator.map_or(Vec::new(), |it| searched.counts.sizes.named(it.spec())),
    };
    guess::account(
        lineup,
        searched.dropped,
        searched.counts.inputs + searched.counts.partial_inputs,
        report,
    );
    searched.tally.account(source, report);
    report
        .warnings
        .extend(slow_reference_warning(lineup, &searched));

    let Some((mut number, trial)) = searched.failure.take() else {
        (report.warnings).extend(slow_checker_warning(session, lineup, &searched));
        if let Some(fault) = searched.tally.fault {
            report.failures.push(failure::without_input(*fault));
        } else if let ([(alone, _)], false) = (
            &lineup.entrants[..],
            lineup.jury.is_interactive() && !searched.has_unchecked,
        ) {
            report.errors.push(format!("{} did not crash or time out, but its outputs were not checked: add a second solution", alone.name));
        } else if searched.counts.inputs == 0 && searched.counts.partial_inputs > 0 {
            report.errors.push(
                "the reference timed out on every input, so nothing was compared with it"
                    .to_owned(),
            );
        }
        return Ok(());
    };
    let Some(mut reducer) = Reducer::new(session, lineup, trial, options.shrink_time) else {
        return Ok(());
    };
    let may_vary = reducer.symptom.verdict == Verdict::Differ && !lineup.jury.has_checker();
    if may_vary
        && number <= Plan::OPENING
        && has_several_answers(session, lineup, source, options.seed)?
    {
        report.warnings.push(ADVICE.to_owned());
    }
    let shrunk = generator
        .map(|generator| reducer.shrink(generator, options.seed))
        .transpose()?;
    if let Some(Err(why)) = &shrunk {
        report
            .warnings
            .push(format!("the failing input cannot be shrunk: {why}"));
    }
    if shrunk != Some(Ok(())) {
        number = reducer.try_more_seeds(
            source,
            Extent {
                first: number,
                shard: None,
                ..extent
            },
        )?;
    }
    let origin = Origin::Numbered {
        number,
        is_mutation: source.is_mutation(number),
    };
    failure::report(session, lineup, options, reducer, &origin, report)
}

fn slow_reference_warning(lineup: &Lineup, searched: &Searched) -> Option<String> {
    let (reference, limit) = lineup.reference.zip(searched.reference_limit)?;
    Some(format!(
        "the reference {} timed out on an input of {}, which is no failure; it kept to sizes that it can do, and {} ran without it",
        lineup.name(reference),
        show_size(limit),
        count(searched.counts.partial_inputs, "larger input"),
    ))
}

/// A search that is clean for want of inputs should say what held it back.
fn slow_checker_warning(session: &Session, lineup: &Lineup, searched: &Searched) -> Option<String> {
    let available = searched.time * session.workers() as u32;
    let share = lineup.jury.checking_time().div_duration_f64(available);
    (share > 0.7 && searched.counts.inputs < FEW_INPUTS && searched.time.as_secs() >= 1).then(
        || {
            "most of the time went on the checker, which starts anew for each output that differs; \
         a longer --time, or a checker in C++, would try more inputs"
                .to_owned()
        },
    )
}

/// Shrinks the input in `file`, which must fail already.
pub fn shrink(
    session: &Session,
    problems: Vec<Problem>,
    file: &Path,
    options: &Options,
) -> Result<StressReport> {
    if problems.len() > 1 {
        let error = Error::new(format!(
            "cannot tell which problem {} belongs to",
            show_path(file)
        ));
        return Err(error.help("name it first: crosscheck shrink PROBLEM FILE"));
    }
    let is_exact = problems.iter().any(|problem| problem.rule.is_exact());
    let named = cases_in_files(&[file.to_owned()], is_exact)?;
    let [case] = &named[..] else {
        let error = Error::new(format!("{} holds several inputs", show_path(file)));
        return Err(error.help("name one, as in tests.zip/1.in"));
    };
    let input = case.read_input()?;
    for_each(session, problems, options, |problem, report| {
        report.warnings.extend(remarks_on(&named, |_| true));
        guess::prepare(session, problem, options, report)?;
        let spec = problem
            .spec
            .clone()
            .ok_or_else(|| Error::new(problem.no_spec_found()))?;
        let generator = generator_of(&spec, options)?;
        if let Err(invalid) = read_input(&spec.spec, &input, file, Strictness::AnySpacing)? {
            return Err(Error::new(invalid.to_string())
                .help("only an input that keeps to the spec can be shrunk"));
        }
        let has_wrong_ones = problem
            .solutions
            .iter()
            .any(|s| !s.is_meant_right() && !s.is_named);
        lineup::choose(problem, &mut report.warnings);
        report.errors.extend(
            problem
                .solutions
                .is_empty()
                .then(|| problem.no_solution_found()),
        );
        let Some(lineup) = Lineup::build(session, problem, report)? else {
            return Ok(());
        };
        let validity = (lineup.jury).validity(&mut session.runner(), lineup.jury.matter(&input))?;
        if let Validity::Invalid(message) | Validity::Unknown(message) = validity {
            report
                .errors
                .push(format!("{}: {message}", show_path(file)));
            return Ok(());
        }
        let Some(trial) =
            lineup.try_input(&mut session.runner(), input.clone(), session.cancelled)?
        else {
            return Ok(());
        };
        let Some(mut reducer) = Reducer::new(session, &lineup, trial, options.shrink_time) else {
            if options.may_pass && (lineup.entrants.len() > 1 || lineup.jury.is_interactive()) {
                report.inputs = 1;
                report.sizes.bytes = Some([input.len(); 2]);
                return Ok(());
            }
            let hint = match lineup.entrants.len() {
                _ if has_wrong_ones => {
                    "; a solution that is meant to fail takes part only if -s names it"
                }
                1 if !lineup.jury.is_interactive() => {
                    "; a wrong answer shows only beside a second solution"
                }
                _ => "",
            };
            report.errors.push(format!(
                "no solution fails on {}, so there is nothing to shrink{hint}",
                show_path(file)
            ));
            return Ok(());
        };
        report.inputs = 1;
        if let Err(why) = reducer.shrink(&generator, options.seed)? {
            report
                .warnings
                .push(format!("the input cannot be shrunk: {why}"));
        }
        lineup.account(report);
        failure::report(
            session,
            &lineup,
            options,
            reducer,
            &Origin::File(file),
            report,
        )
    })
}
