//! One shard of a `run`. Cases are dealt out in turn, each with all its solutions, so that they
//! can still be compared with each other.

use super::{History, promises, run_again};
use crate::error::{Cancellable, Result, UnlessCancelled};
use crate::problem::{Fingerprint, Problem};
use crate::results::{RunProblem, RunReport, Shard, ShardMark, Share, Status, Verdict};
use crate::session::Session;

pub fn run_shard(session: &Session, problems: &[Problem], shard: Shard) -> Result<RunReport> {
    let mut fingerprint = Fingerprint::new(("run", session.settings.strict));
    for problem in problems {
        fingerprint.add_problem(problem, problem.cases.iter())?;
    }
    let (mut reports, mut dealt) = (Vec::new(), 0);
    for problem in problems {
        match judge_share(session, problem, deal(problem, shard, &mut dealt)).unless_cancelled()? {
            Some(report) => reports.push(report),
            None => break,
        }
    }
    let is_idle = |it: &RunProblem| it.results.is_empty() && it.status == Status::Passed;
    let report = if reports.len() < problems.len() {
        RunReport::new(reports, Status::Interrupted, None)
    } else if reports.iter().all(is_idle) && dealt > 0 {
        let why = format!("shard {shard} has no case to run; its report still merges");
        RunReport::new(reports, Status::Unproven, Some(why))
    } else {
        RunReport::of_runs(reports)
    };
    let fingerprint = fingerprint.finish();
    Ok(RunReport {
        shard: Some(ShardMark { shard, fingerprint }),
        ..report
    })
}

/// The places of this shard's cases. `dealt` counts the turns taken, over all problems.
fn deal(problem: &Problem, shard: Shard, dealt: &mut u64) -> Vec<usize> {
    let mut takes_turn = || {
        *dealt += 1;
        shard.owns(*dealt - 1)
    };
    let places = 0..judged_cases(problem);
    // Points depend on whole groups, and groups on each other.
    match problem
        .grading()
        .is_some_and(|(_, scoring)| scoring.is_some())
    {
        true if takes_turn() => places.collect(),
        true => Vec::new(),
        false => places.filter(|_| takes_turn()).collect(),
    }
}

fn judged_cases(problem: &Problem) -> usize {
    match problem.solutions.is_empty() {
        true => 0,
        false => problem.cases.len(),
    }
}

fn judge_share(session: &Session, whole: &Problem, places: Vec<usize>) -> Cancellable<RunProblem> {
    let mut share = Share {
        cases: judged_cases(whole),
        places,
        ..Share::default()
    };
    if share.places.is_empty() && share.cases > 0 {
        return Ok(RunProblem {
            name: whole.name.clone(),
            share: Some(share),
            ..RunProblem::default()
        });
    }
    let mut part = whole.clone();
    if share.places.len() < share.cases {
        part.cases = Vec::from_iter(share.places.iter().map(|&it| whole.cases[it].clone()));
        part.has_all_cases = false;
    }
    let report = run_again(session, &part, &mut History::default())?;
    if whole.has_all_cases && !part.has_all_cases {
        for (index, solution) in part.solutions.iter().enumerate() {
            let results = Vec::from_iter(report.results_of(index));
            if results.iter().all(|result| result.verdict != Verdict::Ce) {
                (share.requirements).extend(promises::requirements(&part, solution, &results));
            }
        }
    }
    Ok(RunProblem {
        share: Some(share),
        ..report
    })
}
