//! Judges the many problems under a folder, and only those that have changed since the last time.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;

use rayon::prelude::*;

use super::kept::Kept;
use super::{History, Needs, judge_problem, prepare, to_explain};
use crate::build::Source;
use crate::error::{Cancellable, Result, Stop, UnlessCancelled};
use crate::explain;
use crate::problem::Problem;
use crate::results::{Event, Lack, Overview, RunProblem, RunReport, Status};
use crate::session::Session;

/// Most problems have one source, so several are built at once to keep every core busy.
const BUILDS_FOR_A_THREAD: usize = 2;

/// A source that this many problems have, byte for byte, solves none of them yet.
const COPIES_OF_A_TEMPLATE: usize = 3;
const NOT_STARTED: &str = "not judged: its source is blank, or the same as in other problems";

/// With `again`, no earlier result is used.
pub fn overview(session: &Session, mut problems: Vec<Problem>, again: bool) -> Result<RunReport> {
    pass_over_templates(&mut problems);
    let look_up = |problem: Problem| {
        let kept = Kept::of(session, &problem);
        let report = kept.as_ref().filter(|_| !again).and_then(Kept::read);
        (problem, kept, report)
    };
    let mut waiting: VecDeque<_> =
        session.in_pool(|| problems.into_par_iter().map(look_up).collect());
    let (mut reports, mut built_ahead) = (Vec::new(), 0);
    while !waiting.is_empty() {
        let is_due = |it: &&(Problem, _, Option<_>)| it.2.is_none() && !it.0.cases.is_empty();
        let needs_build = is_due(&&waiting[0]);
        if needs_build && built_ahead == 0 {
            let due = waiting.iter().filter(is_due).map(|it| &it.0);
            built_ahead = build_ahead(session, due);
        }
        let Some((mut problem, kept, earlier)) = waiting.pop_front() else {
            break;
        };
        let is_kept = earlier.is_some();
        built_ahead -= usize::from(needs_build);
        let judged = earlier.map_or_else(|| judge(session, &mut problem, kept.as_ref()), Ok);
        let Some(mut report) = judged
            .unless_cancelled()?
            .filter(|_| !(session.cancelled)())
        else {
            return Ok(RunReport::new(reports, Status::Interrupted, None));
        };
        report.overview = Some(Overview {
            kept: is_kept,
            waits_for: match problem.passed_over.as_deref() {
                Some(NOT_STARTED) => Some(Lack::Solution),
                Some(_) => None,
                None => problem.cases.is_empty().then_some(Lack::Case),
            },
            command: problem.rerun.all_cases(),
        });
        (session.emit)(Event::Judged(&report));
        if session.settings.verbose {
            explain::explain(
                session,
                &problem,
                to_explain::of(&problem, &mut report, true),
            );
        }
        reports.push(report);
    }
    Ok(RunReport::of_runs(reports))
}

/// Tools that download a contest make a source for each problem, and many are never written.
fn pass_over_templates(problems: &mut [Problem]) {
    let text_of = |problem: &Problem| match &problem.solutions[..] {
        [only] if !problem.cases.is_empty() => std::fs::read(&only.source.path).ok(),
        _ => None,
    };
    let texts = Vec::from_iter(problems.iter().map(text_of));
    let mut copies = HashMap::<_, usize>::new();
    (texts.iter().flatten()).for_each(|text| *copies.entry(text).or_default() += 1);
    for (problem, text) in problems.iter_mut().zip(&texts) {
        let is_template =
            |it: &Vec<u8>| copies[it] >= COPIES_OF_A_TEMPLATE || it.trim_ascii().is_empty();
        // A launcher may be the same everywhere, and import the real solution.
        if text.as_ref().is_some_and(is_template)
            && imports_nothing_nearby(&problem.solutions[0].source)
        {
            (problem.passed_over, problem.is_dormant) = (Some(NOT_STARTED.to_owned()), true);
            problem.cases.clear();
        }
    }
}

fn imports_nothing_nearby(source: &Source) -> bool {
    let is_nearby = |file: &&PathBuf| file.parent() == source.path.parent();
    source.files().iter().filter(is_nearby).count() < 2
}

/// Puts the solutions of the first problems into the cache, and says for how many problems.
fn build_ahead<'a>(session: &Session, due: impl Iterator<Item = &'a Problem>) -> usize {
    let problems = Vec::from_iter(due.take(session.threads() * BUILDS_FOR_A_THREAD));
    let sources = (problems.iter()).flat_map(|it| {
        it.solutions
            .iter()
            .map(|own| (&own.source, it.online_judge))
    });
    let sources = Vec::from_iter(sources);
    (session.emit)(Event::Measuring {
        problem: &problems[0].name,
        stage: "building it and the next problems",
        steps: sources.len(),
    });
    // Whatever goes wrong is reported when the problem's turn comes.
    session.in_pool(|| {
        (sources.par_iter().with_max_len(1)).for_each(|(source, online_judge)| {
            _ = session
                .builder
                .build(source, *online_judge, &mut Vec::new());
            (session.emit)(Event::Step);
        })
    });
    problems.len()
}

/// A fault in one problem's files is that problem's error.
fn judge(session: &Session, problem: &mut Problem, kept: Option<&Kept>) -> Cancellable<RunProblem> {
    let mut history = History::default();
    let judged = prepare(session, problem, Needs::Answers)
        .and_then(|()| judge_problem(session, problem, &mut history));
    match judged {
        Ok(report) => {
            kept.inspect(|kept| kept.save(&report, history.files_read().values().flatten()));
            Ok(report)
        }
        Err(Stop::Failed(error)) => Ok(RunProblem {
            name: problem.name.clone(),
            status: Status::Unproven,
            errors: vec![error.with_help()],
            ..RunProblem::default()
        }),
        Err(cancelled) => Err(cancelled),
    }
}
