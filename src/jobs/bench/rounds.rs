//! The timed rounds. The solutions take turns on each input, and another goes first each time,
//! so that a machine which slows down slows them all alike.

use std::time::Duration;

use super::arena::Arena;
use super::budget::{Allowance, Budget, Stage};
use super::sample::Reading;
use super::startup::Probes;
use super::stats::{FEWEST_TELLING, median};
use super::workload::Workload;
use crate::error::Result;
use crate::results::StartupProbe;

const DEFAULT_ROUNDS: u32 = 10;
/// A start-up is measured up to this often in a round, spread among the inputs.
const STARTS: usize = 3;

pub(super) struct Rounds {
    pub count: u32,
    /// One for each contestant; `None` if it did not finish every round.
    pub tallies: Vec<Option<Tally>>,
}

/// One contestant's measurements, round by round.
pub(super) struct Tally {
    /// One reading for each input.
    pub readings: Vec<Vec<Reading>>,
    /// The mean of the round's starts.
    pub startups_ms: Vec<f64>,
    pub probe: StartupProbe,
}

/// One contestant's measurements in one round.
#[derive(Clone, Default)]
struct Lap {
    readings: Vec<Reading>,
    starts_ms: Vec<f64>,
}

pub(super) fn play<'a>(
    arena: &mut Arena<'a>,
    workload: &Workload<'a>,
    probes: &Probes<'a>,
    budget: &Budget,
) -> Result<Rounds> {
    let (allowance, runs) = (budget.for_stage(Stage::Rounds), arena.options.runs);
    let wanted = runs.unwrap_or(DEFAULT_ROUNDS);
    arena.announce("comparing", wanted as usize * workload.samples.len());
    let mut players = workload.finishers.clone();
    let mut laps = vec![Vec::new(); arena.contestants.len()];
    for &who in &players {
        // An empty program needs its warm-up too.
        probes.measure(arena, who)?;
    }
    let (mut count, mut last) = (0, Duration::ZERO);
    while count < wanted && has_time(allowance, runs.is_some(), count, last) {
        let started = arena.clock.now();
        let round = play_round(arena, workload, probes, &mut players, count as usize)?;
        if arena.is_cancelled() || players.is_empty() || workload.samples.is_empty() {
            break;
        }
        (laps.iter_mut().zip(round)).for_each(|(laps, lap)| laps.push(lap));
        (count, last) = (count + 1, arena.clock.now().saturating_sub(started));
    }
    let tallies = laps.into_iter().enumerate().map(|(who, laps)| {
        (count > 0 && players.contains(&who)).then(|| Tally::of(laps, probes.kind(who)))
    });
    let tallies: Vec<_> = tallies.collect();
    for (contestant, tally) in arena.contestants.iter_mut().zip(&tallies) {
        for (index, sample) in workload.samples.iter().enumerate() {
            if let Some(reading) = tally.as_ref().and_then(|tally| tally.typical(index)) {
                contestant.offer(sample, reading, false);
            }
        }
    }
    Ok(Rounds { count, tallies })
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

/// One lap for each contestant. A player that fails to finish an input leaves the game.
fn play_round<'a>(
    arena: &mut Arena<'a>,
    workload: &Workload<'a>,
    probes: &Probes<'a>,
    players: &mut Vec<usize>,
    round: usize,
) -> Result<Vec<Lap>> {
    let mut laps = vec![Lap::default(); arena.contestants.len()];
    let start_period = workload.samples.len().div_ceil(STARTS);
    for (index, sample) in workload.samples.iter().enumerate() {
        let order = rotated(players, round + index);
        let heat = arena.heat(sample, &order)?;
        if arena.is_cancelled() {
            break;
        }
        players.retain(|&who| heat.reading_of(who).is_some());
        for (who, reading) in heat.finished {
            laps[who].readings.push(reading);
        }
        for who in order.into_iter().filter(|_| index % start_period == 0) {
            laps[who].starts_ms.extend(probes.measure(arena, who)?);
        }
        arena.advance();
    }
    Ok(laps)
}

fn rotated(players: &[usize], turn: usize) -> Vec<usize> {
    let mut order = players.to_vec();
    order.rotate_left(turn.checked_rem(players.len()).unwrap_or(0));
    order
}

impl Tally {
    fn of(laps: Vec<Lap>, probe: StartupProbe) -> Self {
        let starts = laps.iter().map(|lap| &lap.starts_ms);
        Self {
            startups_ms: (starts.filter(|starts| !starts.is_empty()))
                .map(|starts| starts.iter().sum::<f64>() / starts.len() as f64)
                .collect(),
            readings: laps.into_iter().map(|lap| lap.readings).collect(),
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
