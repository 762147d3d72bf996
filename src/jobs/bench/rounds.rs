//! The timed rounds. The solutions take turns on each input, and another goes first each time,
//! so that a machine which slows down slows them all alike.

use std::time::Duration;

use super::budget::{Allowance, Budget, Stage};
use super::input::Reading;
use super::startup::Probes;
use super::stats::{FEWEST_TELLING, median};
use super::timer::Timer;
use super::workload::Workload;
use crate::error::Result;
use crate::results::StartupProbe;

const DEFAULT_ROUNDS: u32 = 10;
/// A start-up is measured up to this often in a round, spread among the inputs.
const STARTS: usize = 3;

pub(super) struct Rounds {
    pub count: u32,
    /// One for each solution; `None` if it did not finish every round.
    pub measurements: Vec<Option<Measurements>>,
}

/// One solution's measurements, round by round.
pub(super) struct Measurements {
    /// One reading for each input.
    pub readings: Vec<Vec<Reading>>,
    /// The mean of the round's starts.
    pub startups_ms: Vec<f64>,
    pub probe: StartupProbe,
}

/// One solution's measurements in one round.
#[derive(Clone, Default)]
struct OneRound {
    readings: Vec<Reading>,
    starts_ms: Vec<f64>,
}

pub(super) fn time_rounds(
    timer: &mut Timer,
    workload: &Workload,
    probes: &Probes,
    budget: &Budget,
) -> Result<Rounds> {
    let (allowance, runs) = (budget.for_stage(Stage::Rounds), timer.options.runs);
    let wanted = runs.unwrap_or(DEFAULT_ROUNDS);
    timer.announce("comparing", wanted as usize * workload.inputs.len());
    let mut solutions = workload.finishers.clone();
    let mut rounds = vec![Vec::new(); timer.solutions.len()];
    for &who in &solutions {
        // An empty program needs its warm-up too.
        probes.measure(timer, who)?;
    }
    let (mut count, mut last) = (0, Duration::ZERO);
    while count < wanted && has_time(allowance, runs.is_some(), count, last) {
        let started = timer.clock.now();
        let round = time_round(timer, workload, probes, &mut solutions, count as usize)?;
        if timer.is_cancelled() || solutions.is_empty() || workload.inputs.is_empty() {
            break;
        }
        (rounds.iter_mut().zip(round)).for_each(|(rounds, one)| rounds.push(one));
        (count, last) = (count + 1, timer.clock.now().saturating_sub(started));
    }
    let measurements = rounds.into_iter().enumerate().map(|(who, rounds)| {
        (count > 0 && solutions.contains(&who)).then(|| Measurements::of(rounds, probes.kind(who)))
    });
    let measurements: Vec<_> = measurements.collect();
    for (timed, measured) in timer.solutions.iter_mut().zip(&measurements) {
        for (index, input) in workload.inputs.iter().enumerate() {
            if let Some(reading) = measured
                .as_ref()
                .and_then(|measured| measured.typical(index))
            {
                timed.offer(input, reading, false);
            }
        }
    }
    Ok(Rounds {
        count,
        measurements,
    })
}

/// `last` is what the last round took.
fn has_time(allowance: Allowance, is_counted: bool, done: u32, last: Duration) -> bool {
    match done as usize {
        0 => true,
        // A count alone is met however long it takes.
        _ if is_counted && !allowance.is_given => true,
        1..FEWEST_TELLING => allowance.stretched().left() > last,
        _ => allowance.left() > last,
    }
}

/// One one for each solution. A solution that fails to finish an input leaves the game.
fn time_round(
    timer: &mut Timer,
    workload: &Workload,
    probes: &Probes,
    solutions: &mut Vec<usize>,
    round: usize,
) -> Result<Vec<OneRound>> {
    let mut rounds = vec![OneRound::default(); timer.solutions.len()];
    let start_period = workload.inputs.len().div_ceil(STARTS);
    for (index, input) in workload.inputs.iter().enumerate() {
        let order = rotated(solutions, round + index);
        let readings = timer.time_all(input, &order)?;
        if timer.is_cancelled() {
            break;
        }
        solutions.retain(|&who| readings.reading_of(who).is_some());
        for (who, reading) in readings.finished {
            rounds[who].readings.push(reading);
        }
        for who in order.into_iter().filter(|_| index % start_period == 0) {
            rounds[who].starts_ms.extend(probes.measure(timer, who)?);
        }
        timer.advance();
    }
    Ok(rounds)
}

fn rotated(solutions: &[usize], turn: usize) -> Vec<usize> {
    let mut order = solutions.to_vec();
    order.rotate_left(turn.checked_rem(solutions.len()).unwrap_or(0));
    order
}

impl Measurements {
    fn of(rounds: Vec<OneRound>, probe: StartupProbe) -> Self {
        let starts = rounds.iter().map(|one| &one.starts_ms);
        Self {
            startups_ms: (starts.filter(|starts| !starts.is_empty()))
                .map(|starts| starts.iter().sum::<f64>() / starts.len() as f64)
                .collect(),
            readings: rounds.into_iter().map(|one| one.readings).collect(),
            probe,
        }
    }

    /// Each round's sum.
    pub fn totals(&self, part: fn(&Reading) -> f64) -> Vec<f64> {
        (self.readings.iter())
            .map(|round| round.iter().map(part).sum())
            .collect()
    }

    /// The median run on one input.
    fn typical(&self, index: usize) -> Option<Reading> {
        let times: Vec<f64> = self.readings.iter().map(|it| it[index].cpu_ms).collect();
        Some(Reading {
            cpu_ms: median(&times)?,
            ..self.readings.first()?[index]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_player_takes_every_place_in_turn() {
        let orders: Vec<_> = (0..4).map(|turn| rotated(&[2, 5, 7], turn)).collect();
        assert_eq!(orders, [[2, 5, 7], [5, 7, 2], [7, 2, 5], [2, 5, 7]]);
        assert!(rotated(&[], 3).is_empty());
    }
}
