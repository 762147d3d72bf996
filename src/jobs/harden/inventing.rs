//! Invents wrong solutions by editing the accepted ones, and runs each on the cases.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::Hardening;
use super::cases::KnownCase;
use super::catching::{LARGE, Target};
use crate::build::{Builder, Program, Source};
use crate::edits::{Edit, edits_of};
use crate::error::{Cancellable, IsCancelled, Result, Stop, UnlessCancelled};
use crate::exec::Task;
use crate::problem::{ANY_FAILURE, Demand, Expectation, Problem, Solution};
use crate::results::Event;
use crate::sync::{into_inner, lock};
use crate::syntax::Grammar;
use crate::text::decode;
use crate::trial::Run;

const MOST_ORIGINALS: usize = 3;
const LONGEST_SOURCE: u64 = 64 << 10;
/// Each of these takes part in the last search, with a process on each thread.
const MOST_UNCAUGHT: usize = 24;
/// Many edits never end. One that takes this long, and this many times as long as the original, on
/// an old case is set aside, since waiting for each to time out would take all the time.
const PATIENCE: (Duration, u32) = (Duration::from_millis(250), 20);
/// An edit that does not need a large input is tried on no more of them than this.
const FEW_LARGE: usize = 2;

struct Original {
    solution: usize,
    text: String,
    edits: Vec<Edit>,
}

/// Those that no case catches are added to `problem`. Also gives the number of edits that are left.
pub(super) fn invent(
    hardening: &Hardening,
    problem: &mut Problem,
    end: f64,
) -> Result<(Vec<Target>, usize)> {
    let (session, stop) = (hardening.programs.session, hardening.until(end));
    let originals = originals(hardening);
    let most = originals.iter().map(|it| it.edits.len()).max().unwrap_or(0);
    let in_turns = (0..most)
        .flat_map(|turn| (originals.iter()).filter_map(move |it| Some((it, it.edits.get(turn)?))));
    let edits = Vec::from_iter(in_turns);
    hardening.announce("inventing wrong solutions", edits.len());
    let (next, finished, uncaught) = (
        AtomicUsize::new(0),
        AtomicUsize::new(0),
        AtomicUsize::new(0),
    );
    let (judged, builder) = (Mutex::new(Vec::new()), session.builder.until(&stop));
    session.on_each_thread(|| {
        while !stop() && uncaught.load(Relaxed) < MOST_UNCAUGHT {
            let place = next.fetch_add(1, Relaxed);
            let Some(&(original, edit)) = edits.get(place) else {
                break;
            };
            if let Some(target) = judge(hardening, &builder, (original, edit), &stop)
                .unless_cancelled()?
                .flatten()
            {
                uncaught.fetch_add(usize::from(target.is_uncaught()), Relaxed);
                lock(&judged).push((place, target));
            }
            finished.fetch_add(usize::from(!stop()), Relaxed);
            (session.emit)(Event::Step);
        }
        Ok(())
    })?;
    let mut judged = into_inner(judged);
    judged.sort_by_key(|(place, _)| *place);
    for (place, target) in judged.iter_mut().filter(|it| it.1.is_uncaught()) {
        let (original, edit) = edits[*place];
        let solution = hardening.programs.solution(original.solution);
        target.solution = Some(problem.solutions.len());
        problem.solutions.push(Solution {
            name: format!("{} with edit {place}", solution.name),
            source: edited(&solution.source, original, edit),
            expectation: Expectation::of(Demand::new(ANY_FAILURE, ANY_FAILURE)),
            ..solution.clone()
        });
    }
    Ok((
        judged.into_iter().map(|it| it.1).collect(),
        edits.len() - finished.into_inner(),
    ))
}

/// The fastest accepted solutions, of as many languages as there are. Java's builds are slow, so
/// it is taken only if there is nothing else.
fn originals(hardening: &Hardening) -> Vec<Original> {
    let readable = hardening.answers.accepted.iter().filter_map(|&solution| {
        let source = &hardening.programs.solution(solution).source;
        let is_small = source
            .path
            .metadata()
            .is_ok_and(|it| it.is_file() && it.len() <= LONGEST_SOURCE);
        let grammar = Grammar::of(&source.path).filter(|_| is_small)?;
        Some((
            solution,
            grammar,
            decode(&std::fs::read(&source.path).ok()?).into_owned(),
        ))
    });
    let mut readable = Vec::from_iter(readable);
    if readable.iter().any(|it| it.1 != Grammar::Java) {
        readable.retain(|it| it.1 != Grammar::Java);
    }
    let grammars = Vec::from_iter(readable.iter().map(|it| (it.0, it.1)));
    readable.sort_by_key(|it| {
        grammars
            .iter()
            .filter(|other| other.1 == it.1)
            .position(|other| other.0 == it.0)
    });
    let with_edits = |(solution, grammar, text): (usize, Grammar, String)| Original {
        solution,
        edits: edits_of(&text, grammar, hardening.seed),
        text,
    };
    readable
        .into_iter()
        .take(MOST_ORIGINALS)
        .map(with_edits)
        .collect()
}

fn edited(source: &Source, original: &Original, edit: &Edit) -> Source {
    Source {
        text: Some(edit.applied_to(&original.text).into()),
        ..source.clone()
    }
}

/// `None` if it does not compile, or is set aside.
fn judge(
    hardening: &Hardening,
    builder: &Builder,
    (original, edit): (&Original, &Edit),
    stop: IsCancelled,
) -> Cancellable<Option<Target>> {
    let programs = hardening.programs;
    let solution = programs.solution(original.solution);
    let way = edited(&solution.source, original, edit);
    let Some(program) =
        (programs.session).build_quietly(builder, programs.problem, &solution.source, &way)
    else {
        return Ok(None);
    };
    let mut target = Target::new(&solution.name, ANY_FAILURE.to_vec());
    target.edit = Some(edit.line_in(&original.text));
    for case in hardening.cases.old() {
        // Where the original fails too, the edit is not to blame.
        let Ok(time) = case.time_of(programs, original.solution, stop)? else {
            continue;
        };
        let started = Instant::now();
        let is_endless = || started.elapsed() > PATIENCE.0 + time * PATIENCE.1;
        match run(hardening, (original, &program), &case, &|| {
            stop() || is_endless()
        }) {
            Err(Stop::Cancelled) if !stop() => return Ok(None),
            run => target.passed = !target.examine(&run?, &case)?,
        }
        if !target.passed {
            return Ok(Some(target));
        }
    }
    let mut new = hardening.cases.added();
    if !edit.needs_large_input() {
        new.truncate(new.partition_point(|it| it.size() <= LARGE) + FEW_LARGE);
        target.large_batches = (FEW_LARGE as u32).into();
    }
    for case in new {
        let Some(run) = run(hardening, (original, &program), &case, stop).unless_cancelled()?
        else {
            break;
        };
        let is_to_blame = run.ruling.verdict.is_fault()
            && case.time_of(programs, original.solution, stop)?.is_ok();
        if is_to_blame && target.examine(&run, &case)? {
            break;
        }
    }
    Ok(Some(target))
}

/// It is judged in the place of its original.
fn run(
    hardening: &Hardening,
    (original, program): (&Original, &Program),
    case: &KnownCase,
    stop: IsCancelled,
) -> Cancellable<Run> {
    let (programs, input) = (hardening.programs, &case.input);
    let task = Task::new(
        program,
        &input.text,
        &programs.solution(original.solution).limits,
    );
    let outcome = programs.run_task(task, input, stop)?;
    let cancelled = programs.session.cancelled;
    Ok((programs
        .judge(input, vec![(original.solution, outcome)], cancelled)?
        .runs)
        .remove(0))
}
