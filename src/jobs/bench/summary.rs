//! From the measurements to the report: who is fastest, and what deserves a warning.

use super::rounds::{Measurements, Rounds};
use super::stats::{is_slower, ratio, summarize, work};
use super::timed::{Record, Timed};
use super::timer::Timer;
use crate::results::{BenchProblem, Rank, Slowest, Startup, Timing, Verdict};
use crate::text::list;

/// Judges' machines differ by about a factor of two.
const CLOSE_SHARE: f64 = 0.5;
/// The share of a median beyond which start-up swamps the work.
const SWAMPING_SHARE: f64 = 0.6;

pub(super) fn conclude(mut timer: Timer, rounds: &Rounds, report: &mut BenchProblem) {
    let inputs = report.workload.inputs();
    let mut timings: Vec<Timing> = (timer.solutions.iter().zip(&rounds.measurements))
        .map(|(timed, measured)| timing(&timer, timed, measured.as_ref(), inputs))
        .collect();
    rank(&timer.solutions, &mut timings);
    report.warnings.append(&mut timer.warnings);
    for (timed, timing) in timer.solutions.iter().zip(&timings) {
        report.warnings.extend(warning(&timer, timed, timing));
        (report.warnings).extend(timer.programs.file_warning(timed.index));
    }
    if !timer.is_cancelled() {
        let unchecked = unchecked(&timer, report.search.is_some());
        report
            .unproven(timer.session.settings.strict)
            .extend(unchecked);
    }
    let median = |timing: &Timing| timing.cpu.as_ref().map_or(f64::MAX, |it| it.median_ms);
    timings.sort_by(|a, b| median(a).total_cmp(&median(b)));
    (report.timings, report.rounds) = (timings, rounds.count);
    report.failures.append(&mut timer.failures);
}

fn timing(timer: &Timer, timed: &Timed, measured: Option<&Measurements>, inputs: usize) -> Timing {
    let cpu = measured.and_then(|measured| summarize(&measured.totals(|it| it.cpu_ms)));
    let start = measured.and_then(|measured| summarize(&measured.startups_ms));
    let both = cpu.as_ref().zip(start.as_ref());
    let readings = measured.iter().flat_map(|it| it.readings.iter().flatten());
    let slowest = |record: &Record| {
        let share_of_limit = record.reading.cpu_ms / timed.limit_ms();
        Slowest {
            cpu_ms: record.reading.cpu_ms,
            share_of_limit,
            memory_kb: record.reading.memory_kb,
            timed_out: record.timed_out,
            is_close: !record.timed_out && (share_of_limit >= CLOSE_SHARE || timed.has_wavered),
            input: record.input.describe(timer.spec()),
            input_bytes: record.input.bytes(),
        }
    };
    Timing {
        solution: timed.name().to_owned(),
        verdict: timed.verdict,
        is_excused: timed.has_failed() && !timed.has_counted_failure,
        wall: measured.and_then(|measured| summarize(&measured.totals(|it| it.wall_ms))),
        memory_kb: readings.map(|reading| reading.memory_kb).max(),
        startup: both.zip(measured).map(|((cpu, start), measured)| Startup {
            cpu_ms: start.median_ms,
            measured_on: measured.probe,
            swamps_work: start.median_ms * inputs as f64 >= cpu.median_ms * SWAMPING_SHARE,
        }),
        work_ms: both.and_then(|(cpu, start)| work(cpu, start, inputs)),
        cpu,
        ratio: None,
        rank: Rank::Unranked,
        slowest: timed.slowest.as_ref().map(slowest),
        limits: timer.problem.reported_limits(timed.solution),
    }
}

/// Only those that are meant to be right, and have not failed, are in the race.
fn rank(solutions: &[Timed], timings: &mut [Timing]) {
    let is_sound = |it: &Timed| it.solution.is_meant_right() && !it.has_failed();
    let ranked: Vec<_> = (solutions.iter().zip(&*timings).enumerate())
        .filter(|(_, (timed, _))| is_sound(timed))
        .filter_map(|(who, (_, timing))| Some((who, timing.cpu.clone()?)))
        .collect();
    let quickest = (ranked.iter()).min_by(|a, b| a.1.median_ms.total_cmp(&b.1.median_ms));
    let Some((winner, fastest)) = quickest else {
        return;
    };
    if timings.iter().filter(|it| it.cpu.is_some()).count() > 1 {
        for timing in &mut *timings {
            timing.ratio = timing.cpu.as_ref().and_then(|own| ratio(own, fastest));
        }
    }
    for (who, own) in ranked.iter().filter(|_| ranked.len() > 1) {
        timings[*who].rank = match is_slower(own, fastest) {
            _ if who == winner => Rank::Fastest,
            true => Rank::Slower,
            false => Rank::Tied,
        };
    }
}

fn warning(timer: &Timer, timed: &Timed, timing: &Timing) -> Option<String> {
    let (name, slowest) = (timed.name(), timing.slowest.as_ref()?);
    if timing.is_excused {
        let is_reference = timer.problem.is_reference(timed.solution);
        return is_reference
            .then(|| format!("the reference {name} timed out, which is no failure; it checked outputs only on the inputs that it finished"));
    }
    let news = match timed.has_wavered {
        true => "passed the time limit once, but not when it was run again".to_owned(),
        false => format!(
            "takes {:.0}% of its time limit",
            slowest.share_of_limit * 100.0
        ),
    };
    (slowest.is_close).then(|| format!("{name} {news}: a slower judge may refuse it"))
}

/// Says so if a wrong answer could have gone unseen.
fn unchecked(timer: &Timer, has_searched: bool) -> Option<String> {
    let unchecked = (timer.solutions.iter()).filter(|it| it.verdict == Verdict::Ran);
    let names: Vec<&str> = unchecked.map(Timed::name).collect();
    match &timer.solutions[..] {
        _ if !names.is_empty() => Some(format!(
            "the outputs of {} were not checked: there is no answer, and no other solution's to compare with",
            list(&names, 4)
        )),
        [alone] if has_searched && !alone.has_failed() && !timer.problem.jury.is_interactive() => {
            Some(format!(
                "the outputs of {} on generated inputs were not checked: that takes a second solution",
                alone.name()
            ))
        }
        _ => None,
    }
}
