//! Makes a failing input into a report: who is at fault, the saved case, and how to repeat it.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Options;
use super::lineup::{Lineup, Trial};
use super::reduce::Reducer;
use super::stray::Stray;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::Outcome;
use crate::explain::{self, Input, Unexplained};
use crate::judge::{compare, evidence};
use crate::problem::save_found;
use crate::problem::{Case, Problem, Rerun, Solution};
use crate::results::{Failure, Fault, StressProblem, Unrepeated, Verdict};
use crate::session::Session;
use crate::text::{count, lossless, show_path};

const UNSTABLE: &str = "gives different answers to one input";
const SEVERAL_ANSWERS: &str = "if this solution is known to be right, the problem may allow \
    several answers and need a checker: set `checker` in problem.toml";
const LONGEST_INPUT: u64 = 16 << 20;
const LONGEST_OUTPUT: u64 = 1 << 20;
/// Each solution is run again up to this often, while that takes no longer than the time.
const REPEATS: (usize, Duration) = (20, Duration::from_millis(300));

/// Where the failing input first came from.
pub(super) enum Origin<'a> {
    Numbered {
        number: u64,
        is_mutation: bool,
    },
    /// The search, at a number that was not kept.
    Search,
    File(&'a Path),
}

pub(super) fn report(
    session: &Session,
    lineup: &Lineup,
    options: &Options,
    mut reducer: Reducer,
    origin: &Origin,
    report: &mut StressProblem,
) -> Result<()> {
    reducer.finish()?;
    let trial = &reducer.best;
    let unstable = unstable_places(session, lineup, trial)?;
    let mut failure = describe(lineup, trial, &unstable, Some(reducer.symptom.verdict))
        .map_err(Error::machine)?;
    failure.shrinking = Some(reducer.record.clone());
    if let Origin::Numbered {
        number,
        is_mutation,
    } = *origin
    {
        (failure.input_number, failure.is_mutation) = (Some(number), is_mutation);
    }
    if let (Verdict::Tle, None, true) = (
        failure.verdict,
        lineup.reference,
        lineup.entrants.len() > 1 && !lineup.jury.is_interactive(),
    ) {
        failure.faults[0]
            .evidence
            .notes
            .push(Solution::BRUTE_FORCE.to_owned());
    }

    save(lineup, options, (trial, &unstable), origin, failure, report);
    Ok(())
}

/// Shows both outputs, unless a failure that repeats has been found in the same solution.
pub(super) fn report_stray(
    lineup: &Lineup,
    options: &Options,
    stray: Stray,
    report: &mut StressProblem,
) -> Result<()> {
    let (name, trial) = (lineup.name(stray.entrant), &stray.trial);
    if (report.failures.iter().flat_map(|it| &it.faults)).any(|fault| fault.program == name) {
        return Ok(());
    }
    let unstable = Vec::from_iter(trial.entrants().iter().position(|&it| it == stray.entrant));
    let described = || -> io::Result<Failure> {
        let mut failure = describe(lineup, trial, &unstable, Some(Verdict::Differ))?;
        let mut difference = evidence(&trial.input, &stray.outcome, &stray.ruling)?.difference;
        (difference.iter_mut()).for_each(|it| it.against = "the next run".to_owned());
        let tries = format!(
            "it printed this in {} mode, and a fresh process then printed the other output; \
             {} of {} went wrong again",
            stray.mode,
            if stray.repeats == 0 {
                "none".to_owned()
            } else {
                stray.repeats.to_string()
            },
            count(stray.reruns, "more fresh run"),
        );
        if let Some(fault) = failure.faults.iter_mut().find(|it| it.program == name) {
            fault.evidence.difference = difference;
            fault.evidence.notes.insert(0, tries);
        }
        let text = |blob: &Blob| {
            blob.slice(0, LONGEST_OUTPUT as usize)
                .map(|it| lossless(&it))
        };
        (failure.outputs).insert(name.to_owned(), text(&stray.outcome.stdout)?);
        failure.agreeing.retain(|other| other != name);
        failure.unrepeated = Some(Unrepeated {
            mode: stray.mode,
            fresh_output: text(&stray.fresh_output)?,
            reruns: stray.reruns,
            repeats: stray.repeats,
        });
        Ok(failure)
    };
    let failure = described().map_err(Error::machine)?;
    save(
        lineup,
        options,
        (trial, &unstable),
        &Origin::Search,
        failure,
        report,
    );
    Ok(())
}

/// Saves the input, says how to repeat the failure, and adds it to the report.
fn save(
    lineup: &Lineup,
    options: &Options,
    (trial, unstable): (&Trial, &[usize]),
    origin: &Origin,
    mut failure: Failure,
    report: &mut StressProblem,
) {
    let supporters = &trial.judgement.supporters;
    let is_whole = lineup
        .others()
        .iter()
        .all(|other| trial.entrants().contains(other));
    let is_vouched = supporters.first().is_some_and(|&first| is_whole || Some(trial.runs[first].0) == lineup.reference)
        && !supporters.iter().any(|place| unstable.contains(place))
        // With the reference absent, nobody is left to say that a lone survivor is right.
        && (supporters.len() > 1 || lineup.reference.is_none_or(|reference| trial.entrants().contains(&reference)));
    let answer = is_vouched.then(|| &trial.runs[supporters[0]].1.stdout);
    let mut saved = None;
    if options.save && failure.verdict != Verdict::Je {
        match save_found(&lineup.problem.folder, &trial.input, answer) {
            Ok(case) => saved = Some(case),
            Err(error) => report
                .warnings
                .push(format!("the input was not saved: {error}")),
        }
    }
    if let Some(saved) = &saved {
        failure.saved = Some(show_path(&saved.input));
        report.warnings.extend(saved.conflict.clone());
        if saved.has_our_answer {
            failure.answer_from = supporters
                .iter()
                .map(|&place| lineup.name(trial.runs[place].0).to_owned())
                .collect();
        }
    }
    // One run on the saved case would most likely pass, with the fault still there.
    let saved = saved.filter(|_| !matches!(origin, Origin::Search));
    failure.rerun = Some(match &saved {
        Some(saved) => rerun_case(
            lineup,
            trial,
            &failure,
            lineup.problem.rerun.found_case(&saved.name),
            saved.has_our_answer,
        ),
        None => rerun_search(lineup, options, origin),
    });
    report.failures.push(failure);
}

/// One of the problem's cases, or a counterexample of an earlier search.
pub(super) fn report_saved(
    session: &Session,
    lineup: &Lineup,
    case: &Case,
    trial: &Trial,
    report: &mut StressProblem,
) -> Result<()> {
    let unstable = unstable_places(session, lineup, trial)?;
    let mut failure = describe(lineup, trial, &unstable, None).map_err(Error::machine)?;
    if !case.was_found() {
        failure.case = Some(case.name.clone());
        let reference = lineup.reference.map(|entrant| lineup.name(entrant));
        let may_be_right = |fault: &&mut Fault| {
            fault.verdict == Verdict::Wa
                && reference.is_none_or(|name| name == fault.program)
                && !lineup.jury.has_checker()
                && !lineup.jury.is_interactive()
                && !failure.outputs[&fault.program].trim().is_empty()
        };
        for fault in failure.faults.iter_mut().filter(may_be_right) {
            fault.evidence.notes.push(SEVERAL_ANSWERS.to_owned());
        }
        let flags = Rerun::flag("-c", &case.name);
        failure.rerun = Some(rerun_case(
            lineup,
            trial,
            &failure,
            flags,
            case.has_answer(),
        ));
        report.failures.push(failure);
        return Ok(());
    }
    (failure.was_replayed, failure.saved) = (true, Some(show_path(case.input.path())));
    for fault in failure
        .faults
        .iter_mut()
        .filter(|fault| fault.verdict == Verdict::Wa && case.answer.is_some())
    {
        fault.evidence.notes.push(Case::FOUND_ANSWER.to_owned());
    }
    let name = case.name.rsplit('/').next().unwrap_or_default();
    // Only a failure against the answer is sure to show with the answer alone.
    failure.rerun = Some(rerun_case(
        lineup,
        trial,
        &failure,
        lineup.problem.rerun.found_case(name),
        case.answer.is_some() && failure.verdict != Verdict::Differ,
    ));
    report.failures.push(failure);
    Ok(())
}

/// The places in the trial of those that behave otherwise when they get the same input again.
fn unstable_places(session: &Session, lineup: &Lineup, trial: &Trial) -> Result<Vec<usize>> {
    // A solution may choose among right answers as it likes, and an interactor may be random.
    if lineup.jury.has_checker() || lineup.jury.is_interactive() {
        return Ok(Vec::new());
    }
    let mut runner = session.runner();
    let mut unstable = Vec::new();
    for (place, (entrant, first)) in trial.runs.iter().enumerate() {
        // A limit is a matter of degree, and costly to reach again.
        if trial.judgement.rulings[place].verdict < Verdict::Re {
            continue;
        }
        let started = Instant::now();
        for _ in (0..REPEATS.0).take_while(|&done| done < 2 || started.elapsed() < REPEATS.1) {
            if let Some(again) =
                lineup.run(&mut runner, &[*entrant], &trial.input, session.cancelled)?
                && behaves_otherwise(lineup, again[0].0, first, &again[0].1)
                    .map_err(Error::machine)?
            {
                unstable.push(place);
                break;
            }
        }
    }
    Ok(unstable)
}

fn behaves_otherwise(
    lineup: &Lineup,
    entrant: usize,
    first: &Outcome,
    again: &Outcome,
) -> io::Result<bool> {
    let verdict = |outcome| lineup.conduct(entrant, outcome);
    Ok(match (verdict(first), verdict(again)) {
        (None, None) => !compare(&lineup.problem.rule, &first.stdout, &again.stdout)?.is_same(),
        (_, Some(Verdict::Tle)) => false,
        (first, again) => first != again,
    })
}

/// The trial must have a failure. `headline` is the verdict to put first, if not the gravest.
pub(super) fn describe(
    lineup: &Lineup,
    trial: &Trial,
    unstable: &[usize],
    headline: Option<Verdict>,
) -> io::Result<Failure> {
    let text = |blob: &Blob, most: u64| blob.slice(0, most as usize).map(|bytes| lossless(&bytes));
    let mut faults = Vec::new();
    let mut outputs = BTreeMap::new();
    let mut truncated = trial.input.len() > LONGEST_INPUT;
    for (place, ((entrant, outcome), ruling)) in
        trial.runs.iter().zip(&trial.judgement.rulings).enumerate()
    {
        let name = lineup.name(*entrant);
        outputs.insert(name.to_owned(), text(&outcome.stdout, LONGEST_OUTPUT)?);
        truncated |= outcome.stdout.len() > LONGEST_OUTPUT;
        let mut fault = Fault {
            program: name.to_owned(),
            verdict: ruling.verdict.min(Verdict::Differ),
            message: ruling.message.clone(),
            evidence: evidence(&trial.input, outcome, ruling)?,
        };
        if unstable.contains(&place) {
            fault.message = UNSTABLE.to_owned();
            let causes =
                "look for an uninitialised variable, a hash order, the clock or randomness";
            fault.evidence.notes.push(causes.to_owned());
        }
        if ruling.verdict <= Verdict::Differ || unstable.contains(&place) {
            let program = &lineup.entrants[*entrant].1.program;
            fault.evidence.explanation = explain::from_trace(program, &outcome.stderr);
            faults.push(fault);
        }
    }
    faults.sort_by_key(|fault| {
        (
            Some(fault.verdict) != headline,
            fault.verdict,
            fault.message != UNSTABLE,
        )
    });
    Ok(Failure {
        input: text(&trial.input, LONGEST_INPUT)?,
        input_bytes: trial.input.len(),
        agreeing: (trial.runs.iter().zip(&trial.judgement.rulings))
            .filter(|(_, ruling)| ruling.verdict == Verdict::Agree)
            .map(|((entrant, _), _)| lineup.name(*entrant).to_owned())
            .collect(),
        outputs,
        truncated,
        ..Failure::of(faults)
    })
}

/// The faults of solutions, to be explained.
pub(super) fn suspects<'a>(
    problem: &'a Problem,
    failures: &'a mut [Failure],
) -> Vec<Unexplained<'a>> {
    let mut suspects = Vec::new();
    for failure in failures.iter_mut().filter(|it| !it.outputs.is_empty()) {
        // An input that was cut short or escaped for the report is no longer the same input.
        let is_intact = failure.input.len() as u64 == failure.input_bytes;
        let input = match is_intact {
            true => Input::Text(&failure.input),
            false => Input::Lost,
        };
        suspects.extend(failure.faults.iter_mut().filter_map(|fault| {
            Some(Unexplained {
                solution: (problem.solutions.iter()).find(|it| it.name == fault.program)?,
                verdict: fault.verdict,
                input,
                explanation: &mut fault.evidence.explanation,
            })
        }));
    }
    suspects
}

/// With nothing saved, the command that fails until the fault is fixed finds the input again.
fn rerun_search(lineup: &Lineup, options: &Options, origin: &Origin) -> String {
    let names: Vec<&str> = (0..lineup.entrants.len())
        .map(|entrant| lineup.name(entrant))
        .collect();
    let mut flags = [
        options.source_flags.clone(),
        lineup.problem.constraints_flag(),
    ]
    .concat();
    let verb = match origin {
        Origin::Numbered { number, .. } => {
            flags.extend(
                format!("--seed {} --from {number} --count 1", options.seed)
                    .split(' ')
                    .map(str::to_owned),
            );
            "stress"
        }
        Origin::Search => {
            flags.extend(Rerun::flag("--seed", &options.seed.to_string()));
            "stress"
        }
        Origin::File(file) => {
            flags.extend([show_path(file), "--may-pass".to_owned()]);
            "shrink"
        }
    };
    flags.push("--no-save".to_owned());
    lineup.problem.rerun.command(verb, &names, &flags)
}

/// A command that fails until the fault is fixed, and passes then.
fn rerun_case(
    lineup: &Lineup,
    trial: &Trial,
    failure: &Failure,
    case_flags: Vec<String>,
    has_answer: bool,
) -> String {
    let is_at_fault = |entrant: &usize| {
        failure
            .faults
            .iter()
            .any(|fault| fault.program == lineup.name(*entrant))
    };
    // An interactor is as good as an answer.
    let has_answer = has_answer || lineup.jury.is_interactive();
    let mut entrants = trial.entrants();
    let mut flags = Vec::new();
    // Alone on a case with no answer, even a mended solution proves nothing; the rest will.
    if has_answer || entrants.len() > 1 {
        flags = case_flags;
    }
    if has_answer {
        entrants.retain(is_at_fault);
    }
    let is_excused =
        |entrant: &usize| !lineup.entrants[*entrant].0.is_meant_right() && is_at_fault(entrant);
    flags.extend(
        entrants
            .iter()
            .any(is_excused)
            .then(|| "--must-pass".to_owned()),
    );
    let names: Vec<&str> = entrants
        .iter()
        .map(|&entrant| lineup.name(entrant))
        .collect();
    lineup.problem.rerun.command("run", &names, &flags)
}
