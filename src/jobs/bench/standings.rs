//! From the measurements to the report: who is fastest, and what deserves a warning.

use super::arena::Arena;
use super::contestant::{Contestant, Record};
use super::rounds::{Rounds, Tally};
use super::stats::{is_slower, ratio, summarize, work};
use crate::results::{BenchProblem, Rank, Slowest, Startup, Timing, Verdict};
use crate::text::list;

/// Judges' machines differ by about a factor of two.
const CLOSE_SHARE: f64 = 0.5;
/// The share of a median beyond which start-up swamps the work.
const SWAMPING_SHARE: f64 = 0.6;

pub(super) fn conclude(mut arena: Arena, rounds: &Rounds, report: &mut BenchProblem) {
    let inputs = report.workload.inputs();
    let mut timings: Vec<Timing> = (arena.contestants.iter().zip(&rounds.tallies))
        .map(|(contestant, tally)| timing(&arena, contestant, tally.as_ref(), inputs))
        .collect();
    rank(&arena.contestants, &mut timings);
    report.warnings.append(&mut arena.warnings);
    for (contestant, timing) in arena.contestants.iter().zip(&timings) {
        report.warnings.extend(warning(&arena, contestant, timing));
        let files = contestant.program.files_used();
        let problem = arena.problem;
        (report.warnings).extend(problem.file_warning(contestant.solution, files.as_ref()));
    }
    if !arena.is_cancelled() {
        let unchecked = unchecked(&arena, report.search.is_some());
        report.unproven(arena.session.strict).extend(unchecked);
    }
    let median = |timing: &Timing| timing.cpu.as_ref().map_or(f64::MAX, |it| it.median_ms);
    timings.sort_by(|a, b| median(a).total_cmp(&median(b)));
    (report.timings, report.rounds) = (timings, rounds.count);
    report.failures.append(&mut arena.failures);
}

fn timing(arena: &Arena, contestant: &Contestant, tally: Option<&Tally>, inputs: usize) -> Timing {
    let cpu = tally.and_then(|tally| summarize(&tally.totals(|it| it.cpu_ms)));
    let start = tally.and_then(|tally| summarize(&tally.startups_ms));
    let both = cpu.as_ref().zip(start.as_ref());
    let readings = tally.iter().flat_map(|it| it.readings.iter().flatten());
    let slowest = |record: &Record| {
        let share_of_limit = record.reading.cpu_ms / contestant.limit_ms();
        Slowest {
            cpu_ms: record.reading.cpu_ms,
            share_of_limit,
            memory_kb: record.reading.memory_kb,
            timed_out: record.timed_out,
            is_close: !record.timed_out
                && (share_of_limit >= CLOSE_SHARE || contestant.has_wavered),
            input: record.sample.describe(arena.spec()),
            input_bytes: record.sample.input.len(),
        }
    };
    Timing {
        solution: contestant.name().to_owned(),
        verdict: contestant.verdict,
        is_excused: contestant.has_failed() && !contestant.is_convicted,
        wall: tally.and_then(|tally| summarize(&tally.totals(|it| it.wall_ms))),
        memory_kb: readings.map(|reading| reading.memory_kb).max(),
        startup: both.zip(tally).map(|((cpu, start), tally)| Startup {
            cpu_ms: start.median_ms,
            measured_on: tally.probe,
            swamps_work: start.median_ms * inputs as f64 >= cpu.median_ms * SWAMPING_SHARE,
        }),
        work_ms: both.and_then(|(cpu, start)| work(cpu, start, inputs)),
        cpu,
        ratio: None,
        rank: Rank::Unranked,
        slowest: contestant.slowest.as_ref().map(slowest),
        limits: arena.problem.reported_limits(contestant.solution),
    }
}

/// Only those that are meant to be right, and have not failed, are in the race.
fn rank(contestants: &[Contestant], timings: &mut [Timing]) {
    let is_sound = |it: &Contestant| it.solution.is_meant_right() && !it.has_failed();
    let racers: Vec<_> = (contestants.iter().zip(&*timings).enumerate())
        .filter(|(_, (contestant, _))| is_sound(contestant))
        .filter_map(|(who, (_, timing))| Some((who, timing.cpu.clone()?)))
        .collect();
    let quickest = (racers.iter()).min_by(|a, b| a.1.median_ms.total_cmp(&b.1.median_ms));
    let Some((winner, fastest)) = quickest else {
        return;
    };
    if timings.iter().filter(|it| it.cpu.is_some()).count() > 1 {
        for timing in &mut *timings {
            timing.ratio = timing.cpu.as_ref().and_then(|own| ratio(own, fastest));
        }
    }
    for (who, own) in racers.iter().filter(|_| racers.len() > 1) {
        timings[*who].rank = match is_slower(own, fastest) {
            _ if who == winner => Rank::Fastest,
            true => Rank::Slower,
            false => Rank::Tied,
        };
    }
}

fn warning(arena: &Arena, contestant: &Contestant, timing: &Timing) -> Option<String> {
    let (name, slowest) = (contestant.name(), timing.slowest.as_ref()?);
    if timing.is_excused {
        let is_reference = arena.problem.is_reference(contestant.solution);
        return is_reference
            .then(|| format!("the reference {name} timed out, which is no failure; it checked outputs only on the inputs that it finished"));
    }
    let news = match contestant.has_wavered {
        true => "passed the time limit once, but not when it was run again".to_owned(),
        false => format!(
            "takes {:.0}% of its time limit",
            slowest.share_of_limit * 100.0
        ),
    };
    (slowest.is_close).then(|| format!("{name} {news}: a slower judge may refuse it"))
}

/// Says so if a wrong answer could have gone unseen.
fn unchecked(arena: &Arena, has_searched: bool) -> Option<String> {
    let unchecked = (arena.contestants.iter()).filter(|it| it.verdict == Verdict::Ran);
    let names: Vec<&str> = unchecked.map(Contestant::name).collect();
    match &arena.contestants[..] {
        _ if !names.is_empty() => Some(format!(
            "the outputs of {} were not checked: there is no answer, and no other solution's to compare with",
            list(&names, 4)
        )),
        [alone] if has_searched && !alone.has_failed() && !arena.jury.is_interactive() => {
            Some(format!(
                "the outputs of {} on generated inputs were not checked: that takes a second solution",
                alone.name()
            ))
        }
        _ => None,
    }
}
