//! Notices a problem that has several right answers, and no checker to say so.

use std::time::{Duration, Instant};

use super::lineup::Lineup;
use super::made::Made;
use super::source::Source;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::results::Verdict;
use crate::session::Session;
use crate::spec::Plan;

const TRIED: usize = 20;
const FEWEST: usize = 8;
const LONGEST: Duration = Duration::from_secs(3);
const LARGEST_OUTPUT: usize = 1 << 20;

pub(super) const ADVICE: &str = "the solutions differ on nearly every input, with outputs of the \
    same form: if the problem has several right answers, set `checker` (or `compare = \"any-order\"`)";

/// Whether the solutions nearly always differ, in their tokens alone.
pub(super) fn has_several_answers(
    session: &Session,
    lineup: &Lineup,
    source: &Source,
    seed: u64,
) -> Result<bool> {
    // Past the tiniest inputs, which may leave no choice.
    let is_modest = |&number: &u64| {
        source
            .plan(number)
            .is_none_or(|plan| !plan.is_large() && !plan.is_tiny())
    };
    let numbers: Vec<u64> = (Plan::OPENING + 1..)
        .filter(is_modest)
        .take(TRIED)
        .collect();
    let (runner, started) = (&mut *session.runner(), Instant::now());
    let is_late = || started.elapsed() > LONGEST || (session.cancelled)();
    let mut inputs = Vec::new();
    source.make_each(runner, seed, &numbers, &is_late, |_, made| {
        if let Made::Input(input, _) = made {
            inputs.push(input);
        }
        Ok(true)
    })?;
    let mut relay = lineup.relay(&Vec::from_iter(0..lineup.entrants.len()), inputs.iter());
    let (mut tried, mut varied) = (0, 0);
    for input in &inputs {
        let mut runs = Vec::new();
        if tried - varied > TRIED / 4 || relay.take(runner, &mut runs, &is_late)?.is_none() {
            break;
        }
        let trial = lineup.judge(runner, input.clone(), runs)?;
        let forms = trial.runs.iter().map(|(_, outcome)| form(&outcome.stdout));
        let forms: Vec<_> = forms.collect::<Result<_>>()?;
        let differs = trial
            .culprit()
            .is_some_and(|at| trial.judgement.rulings[at].verdict == Verdict::Differ);
        varied += usize::from(
            differs
                && forms
                    .iter()
                    .all(|form| *form == forms[0] && !form.is_empty()),
        );
        tried += 1;
    }
    Ok(tried >= FEWEST && varied * 4 >= tried * 3)
}

/// The number of tokens on each line.
fn form(output: &Blob) -> Result<Vec<usize>> {
    let bytes = output.slice(0, LARGEST_OUTPUT).map_err(Error::machine)?;
    let tokens = |line: &[u8]| {
        line.split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty())
            .count()
    };
    Ok(bytes
        .split(|&byte| byte == b'\n')
        .map(tokens)
        .filter(|&count| count > 0)
        .collect())
}
