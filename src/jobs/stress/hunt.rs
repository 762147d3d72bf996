//! `stress`: from the problem to the reported failure.

use std::time::Duration;

use super::failure::{self, Origin};
use super::lineup::{self, Lineup, Trial};
use super::program::GeneratorProgram;
use super::reduce::Reducer;
use super::replay::{Saved, replay};
use super::search::{Searched, search};
use super::source::{Source, generator_of};
use super::stray::repeat_crashes;
use super::stream::Extent;
use super::variety::{ADVICE, has_several_answers};
use super::{Options, for_each, guess};
use crate::error::Result;
use crate::problem::{Fingerprint, Problem};
use crate::results::{Failure, Shard, ShardMark, Sizes, StressProblem, StressReport, Verdict};
use crate::session::Session;
use crate::spec::{Generator, Plan};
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
        lineup::choose(problem, report);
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
    let saved = Saved::of(lineup.problem, options)?;
    if let Some((case, trial)) = replay(session, lineup, &saved.samples)? {
        return failure::report_saved(session, lineup, case, &trial, report);
    }
    if let Some((case, trial)) = replay(session, lineup, &saved.legal)? {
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
    report.partial_inputs = searched.counts.partial_inputs;
    report.sizes = Sizes {
        bytes: searched.counts.bytes,
        named: generator.map_or(Vec::new(), |it| searched.counts.sizes.named(it.spec())),
    };
    guess::account(
        lineup,
        options,
        searched.dropped,
        searched.counts.inputs + searched.counts.partial_inputs,
        report,
    );
    searched.tally.account(source, report);
    report
        .warnings
        .extend(slow_reference_warning(lineup, &searched));

    let stray = searched.stray.take();
    if let Some((first, trial)) = searched.failure.take() {
        let rest = Extent {
            first,
            shard: None,
            ..extent
        };
        let (inputs, failing) = ((source, generator), (rest, trial));
        reduce(session, lineup, inputs, failing, options, report)?;
    }
    if let Some(stray) = stray {
        failure::report_stray(lineup, options, stray, report)?;
    }
    if !report.failures.is_empty() {
        return Ok(());
    }
    if let Some((case, trial)) = replay(session, lineup, &saved.others)? {
        return failure::report_saved(session, lineup, case, &trial, report);
    }
    if let Some(trial) = repeat_crashes(session, lineup, &mut report.warnings)?
        && let Some(reducer) = Reducer::new(session, lineup, trial, Duration::ZERO)
    {
        return failure::report(session, lineup, options, reducer, &Origin::Search, report);
    }
    (report.warnings).extend(slow_checker_warning(session, lineup, &searched));
    report.ran_out_of_time = searched.tally.ran_out_of_time
        && !searched.tally.is_exhausted(source)
        && options.count != Some(report.inputs);
    // `--from` repeats one input, on which a blank output may well be right.
    report.printed_nothing = !searched.counts.has_output
        && report.inputs > 0
        && options.first.is_none()
        && !lineup.jury.is_interactive();
    account_for_no_failure(lineup, searched, report);
    // A shard has only a part of the inputs: `merge` decides on the sums.
    let lack = (report.lack_of_proof()).filter(|_| options.shard.is_none());
    let Some((case, trial)) = replay(session, lineup, &saved.doubtful)? else {
        report.errors.extend(lack);
        return Ok(());
    };
    let file = show_path(case.input.path());
    (report.warnings).push(format!("the search found nothing new, and the spec does not allow {file}; if it is illegal, delete it"));
    failure::report_saved(session, lineup, case, &trial, report)
}

/// A search can end with no failing input and still prove nothing.
fn account_for_no_failure(lineup: &Lineup, searched: Searched, report: &mut StressProblem) {
    let is_judged = lineup.jury.is_interactive() && !searched.has_unchecked;
    if let Some(fault) = searched.tally.fault {
        report.failures.push(Failure::without_input(*fault));
    } else if let ([(alone, _)], false) = (&lineup.entrants[..], is_judged) {
        report.is_unchecked = true;
        report.errors.push(format!(
            "{} did not crash or time out, but its outputs were not checked: add a second solution",
            alone.name
        ));
    }
}

/// Makes the failing trial small, and reports it. `rest` is the stream from its input on.
fn reduce(
    session: &Session,
    lineup: &Lineup,
    (source, generator): (&Source, Option<&Generator>),
    (rest, trial): (Extent, Trial),
    options: &Options,
    report: &mut StressProblem,
) -> Result<()> {
    let mut number = rest.first;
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
        number = reducer.try_more_seeds(source, rest)?;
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
    let is_slow = share > 0.7 && searched.time.as_secs() >= 1;
    let advice = "most of the time went on the checker, which starts anew for each output that \
        differs; a longer --time, or a checker in C++, would try more inputs";
    (is_slow && searched.counts.inputs < FEW_INPUTS).then(|| advice.to_owned())
}
