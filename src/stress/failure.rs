//! Makes a failing input into a report: who is at fault, the saved case, and how to repeat it.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use super::Options;
use super::lineup::{Lineup, Trial};
use super::save::{Saved, save};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::Outcome;
use crate::judge::{compare, evidence, misconduct};
use crate::problem::{Problem, Recall};
use crate::results::{Failure, Fault, StressProblem, Verdict};
use crate::session::Session;
use crate::text::{lossless, show_path};

const UNSTABLE: &str = "gives different answers to one input";
const LONGEST_INPUT: u64 = 16 << 20;
const LONGEST_OUTPUT: u64 = 1 << 20;
/// Each solution is run again up to this often, while that takes no longer than the time.
const REPEATS: (usize, Duration) = (20, Duration::from_millis(300));

/// A program that could not be built, or a generator that failed.
pub(super) fn without_input(fault: Fault) -> Failure {
    Failure {
        verdict: fault.verdict,
        solutions: Vec::from_iter((fault.verdict != Verdict::Je).then(|| fault.program.clone())),
        input: String::new(),
        outputs: BTreeMap::new(),
        truncated: false,
        input_number: None,
        saved: None,
        answer_from: Vec::new(),
        faults: vec![fault],
        rerun: None,
    }
}

pub(super) fn examine(
    session: &Session,
    lineup: &Lineup,
    options: &Options,
    number: u64,
    trial: &Trial,
    report: &mut StressProblem,
) -> Result<Failure> {
    let names = lineup.names();
    let unstable = unstable_entrants(session, lineup, trial)?;
    let mut failure = describe(&names, trial, &unstable).map_err(Error::machine)?;
    failure.input_number = Some(number);

    let vouchers = &trial.judgement.vouchers;
    let is_vouched = !vouchers.is_empty() && !vouchers.iter().any(|index| unstable.contains(index));
    let answer = is_vouched.then(|| &trial.outcomes[vouchers[0]].stdout);
    let mut saved = None;
    if options.save && failure.verdict != Verdict::Je {
        match save(&lineup.problem.folder, &trial.input, answer) {
            Ok(case) => saved = Some(case),
            Err(error) => report
                .warnings
                .push(format!("the input was not saved: {error}")),
        }
    }
    if let Some(saved) = &saved {
        failure.saved = Some(show_path(&saved.input));
        if saved.has_our_answer {
            failure.answer_from = vouchers
                .iter()
                .map(|&index| names[index].to_owned())
                .collect();
        }
    }
    failure.rerun = Some(rerun(lineup, options, &failure, saved.as_ref()));
    Ok(failure)
}

/// Those that behave otherwise when they get the same input again.
fn unstable_entrants(session: &Session, lineup: &Lineup, trial: &Trial) -> Result<Vec<usize>> {
    let mut runner = session.runner();
    let mut unstable = Vec::new();
    for (entrant, first) in trial.outcomes.iter().enumerate() {
        // A limit is a matter of degree, and costly to reach again.
        if trial.judgement.rulings[entrant].verdict < Verdict::Re {
            continue;
        }
        let started = Instant::now();
        for _ in (0..REPEATS.0).take_while(|&done| done < 2 || started.elapsed() < REPEATS.1) {
            let again = lineup.run_one(&mut runner, entrant, &trial.input, session.cancelled)?;
            if let Some(again) = again
                && behaves_otherwise(lineup.problem, first, &again).map_err(Error::machine)?
            {
                unstable.push(entrant);
                break;
            }
        }
    }
    Ok(unstable)
}

fn behaves_otherwise(problem: &Problem, first: &Outcome, again: &Outcome) -> io::Result<bool> {
    let verdict = |outcome| misconduct(outcome, &problem.limits).map(|ruling| ruling.verdict);
    Ok(match (verdict(first), verdict(again)) {
        (None, None) => !compare(&problem.rule, &first.stdout, &again.stdout)?.is_same(),
        (_, Some(Verdict::Tle)) => false,
        (first, again) => first != again,
    })
}

fn describe(names: &[&str], trial: &Trial, unstable: &[usize]) -> io::Result<Failure> {
    let text = |blob: &Blob, most: u64| blob.slice(0, most as usize).map(|bytes| lossless(&bytes));
    let mut faults = Vec::new();
    let mut outputs = BTreeMap::new();
    let mut truncated = trial.input.len() > LONGEST_INPUT;
    for (entrant, ruling) in trial.judgement.rulings.iter().enumerate() {
        let (name, outcome) = (names[entrant], &trial.outcomes[entrant]);
        outputs.insert(name.to_owned(), text(&outcome.stdout, LONGEST_OUTPUT)?);
        truncated |= outcome.stdout.len() > LONGEST_OUTPUT;
        let mut fault = Fault {
            program: name.to_owned(),
            verdict: ruling.verdict.min(Verdict::Differ),
            message: ruling.message.clone(),
            evidence: evidence(&trial.input, outcome, ruling)?,
        };
        if unstable.contains(&entrant) {
            fault.message = UNSTABLE.to_owned();
            let causes =
                "look for an uninitialised variable, a hash order, the clock or randomness";
            fault.evidence.notes.push(causes.to_owned());
        }
        if ruling.verdict <= Verdict::Differ || unstable.contains(&entrant) {
            faults.push(fault);
        }
    }
    faults.sort_by_key(|fault| (fault.verdict, fault.message != UNSTABLE));
    let verdict = faults[0].verdict;
    let culprits = faults.iter().filter(|fault| fault.verdict == verdict);
    Ok(Failure {
        verdict,
        solutions: culprits.map(|fault| fault.program.clone()).collect(),
        input: text(&trial.input, LONGEST_INPUT)?,
        outputs,
        truncated,
        input_number: None,
        saved: None,
        answer_from: Vec::new(),
        faults,
        rerun: None,
    })
}

/// A command that fails until the fault is fixed, and passes then.
fn rerun(lineup: &Lineup, options: &Options, failure: &Failure, saved: Option<&Saved>) -> String {
    let recall = &lineup.problem.recall;
    let mut names = lineup.names();
    let Some(saved) = saved else {
        let count = failure.input_number.unwrap_or(1);
        let search = format!("--seed {} --count {count} --no-save", options.seed);
        let mut flags = options.source_flags.clone();
        flags.extend(search.split(' ').map(str::to_owned));
        return recall.command("stress", &names, &flags);
    };
    let is_at_fault = |name: &str| failure.faults.iter().any(|fault| fault.program == name);
    let mut flags = Vec::new();
    // Alone on a case with no answer, even a mended solution proves nothing; the rest will.
    if saved.has_our_answer || names.len() > 1 {
        flags = Recall::flag("-c", &saved.case);
    }
    if saved.has_our_answer {
        names.retain(|name| is_at_fault(name));
    }
    let is_excused = |(solution, _): &(&crate::problem::Solution, _)| {
        !solution.is_meant_right() && is_at_fault(&solution.name)
    };
    flags.extend(
        lineup
            .entrants
            .iter()
            .any(is_excused)
            .then(|| "--must-pass".to_owned()),
    );
    recall.command("run", &names, &flags)
}
