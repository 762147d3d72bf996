//! A package's time limit: deriving one, and checking that its submissions keep clear of it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::review::was_judged;
use super::{History, matrix};
use crate::error::{Cancellable, Error};
use crate::problem::{Case, Demand, Margins, Package, Problem, Solution};
use crate::results::{CaseResult, LimitOrigin, RunProblem, Verdict};
use crate::session::Session;
use crate::trial::Programs;
use crate::units::{show_limit, show_ms, to_ms};

/// What a submission may take while there is no limit yet.
const CEILING: Duration = Duration::from_secs(30);

/// The results of some solutions on some cases under another limit.
fn judge_under(
    session: &Session,
    problem: &Problem,
    (solutions, cases): (Vec<Solution>, Vec<Case>),
    limit: Duration,
    warnings: &mut Vec<String>,
) -> Cancellable<Vec<CaseResult>> {
    let mut part = Problem {
        solutions,
        cases,
        spec: None,
        ..problem.clone()
    };
    part.jury.validators.clear();
    part.set_time_limit(limit);
    let programs = Programs::build(session, &part, warnings)?;
    // These details are never shown, so they must not use up the room for those that are.
    let taken = session.detail_bytes.load(Relaxed);
    let judged = matrix::judge_all(&programs, &History::default())?;
    session.detail_bytes.store(taken, Relaxed);
    Ok(judged.into_iter().flat_map(|case| case.results).collect())
}

/// Whether some demand that `is_so` covers the run.
fn is_bound(solutions: &[Solution], result: &CaseResult, is_so: fn(&Demand) -> bool) -> bool {
    let own = solutions.iter().filter(|it| it.name == result.solution);
    let mut demands = own.flat_map(|solution| &solution.expectation.demands);
    demands.any(|demand| is_so(demand) && demand.covers(&result.case))
}

/// It rests on the whole package, so that `-s` and `-c` change no verdict.
pub(super) fn derive(
    session: &Session,
    problem: &Problem,
    (package, margins): (&Package, Margins),
    warnings: &mut Vec<String>,
) -> Cancellable<Duration> {
    let refusal = |why: String| {
        Error::new(format!(
            "cannot derive a time limit for {}: {why}",
            problem.name
        ))
        .help("give one with --time-limit")
    };
    let mut slowest: Option<f64> = None;
    let mut obstacle = "no accepted submission is in a known language".to_owned();
    let mut batches: Vec<(Vec<Solution>, Vec<Case>)> = Vec::new();
    // A submission that may time out on some cases must not be run on those without a limit.
    for solution in &package.submissions {
        let demands = || {
            solution
                .expectation
                .demands
                .iter()
                .filter(|it| it.needs_time)
        };
        let is_timed = |case: &&Case| demands().any(|demand| demand.covers(&case.name));
        let cases: Vec<Case> = package.cases.iter().filter(is_timed).cloned().collect();
        let is_whole = |cases: &[Case]| cases.len() == package.cases.len();
        match batches
            .iter_mut()
            .find(|(_, known)| is_whole(known) && is_whole(&cases))
        {
            Some((solutions, _)) => solutions.push(solution.clone()),
            None if cases.is_empty() => {}
            None => batches.push((vec![solution.clone()], cases)),
        }
    }
    for batch in batches {
        for result in judge_under(session, problem, batch, CEILING, warnings)? {
            let CaseResult {
                solution,
                case,
                verdict,
                message,
                ..
            } = &result;
            let is_right =
                (package.submissions.iter()).any(|it| it.name == *solution && it.is_meant_right());
            match verdict {
                Verdict::Tle if is_right => {
                    return Err(refusal(format!("{solution} gets TLE on {case}: {message}")).into());
                }
                // It breaks its promise under any limit, and the run itself will say so.
                Verdict::Tle => {}
                _ if was_judged(*verdict) => {
                    slowest = Some(result.cpu_ms.max(slowest.unwrap_or(0.0)))
                }
                _ => obstacle = format!("{solution} gets {verdict}: {message}"),
            }
        }
    }
    let slowest = slowest.ok_or_else(|| refusal(obstacle))?;
    let steps = (slowest * margins.below / to_ms(margins.step)).ceil();
    Ok(margins.step.mul_f64(steps.max(1.0)))
}

/// Warns of the submissions whose verdicts would change on a somewhat faster or slower machine.
pub(super) fn check_margins(
    session: &Session,
    problem: &Problem,
    (package, margins): (&Package, Margins),
    report: &mut RunProblem,
) -> Cancellable<()> {
    if package.limit_origin == LimitOrigin::Flag || !problem.has_all_cases {
        return Ok(());
    }
    let limit = problem.limits.time;
    let bound = |result: &&CaseResult| {
        result.verdict != Verdict::Tle && is_bound(&problem.solutions, result, |it| it.needs_time)
    };
    let slowest =
        (report.results.iter().filter(bound)).max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
    if let Some(run) = slowest.filter(|run| run.cpu_ms * margins.below > to_ms(limit))
        && package.limit_origin == LimitOrigin::Package
    {
        report.warnings.push(format!(
            "{} takes {} on {}, and the package wants the limit to be {} times that",
            run.solution,
            show_ms(run.cpu_ms),
            run.case,
            margins.below
        ));
    }
    let longer = limit.mul_f64(margins.above);
    for (index, solution) in problem.solutions.iter().enumerate() {
        let timeouts =
            (problem.cases.iter().zip(report.results_of(index))).filter(|(_, result)| {
                result.verdict == Verdict::Tle
                    && is_bound(&problem.solutions, result, |it| it.caps_time)
            });
        let mut cases: Vec<Case> = timeouts.map(|(case, _)| case.clone()).collect();
        cases.sort_by_key(|case| std::cmp::Reverse(case.input.size()));
        let mut is_near = !cases.is_empty();
        for case in cases {
            let one = (vec![solution.clone()], vec![case]);
            let results = judge_under(session, problem, one, longer, &mut Vec::new())?;
            if results.iter().any(|it| it.verdict == Verdict::Tle) {
                is_near = false;
                break;
            }
        }
        if is_near {
            report.warnings.push(format!(
                "{} finishes within {}, and the package wants it to need {} times the limit",
                solution.name,
                show_limit(longer),
                margins.above
            ));
        }
    }
    Ok(())
}
