//! Times the solutions on random inputs of rising size.

use std::rc::Rc;
use std::time::Duration;

use super::arena::Arena;
use super::budget::Allowance;
use super::contestant::Contestant;
use super::sample::{Reading, Sample};
use super::supplier::Supplier;
use crate::error::Result;
use crate::results::{Curve, Point, Scaling, Verdict};
use crate::spec::{Rung, Spec};

/// A run that is quicker than this is repeated, as noise is a large part of it.
const QUICK_MS: f64 = 50.0;
const REPEATS: usize = 2;
/// Sizes within this factor of the largest are always shown.
const LEAST_SPAN: u64 = 1024;

/// One size, with the contestants that finished it.
pub(super) struct Step<'a> {
    pub sample: Rc<Sample<'a>>,
    pub finishers: Vec<usize>,
}

/// The curves as they grow.
struct Ladder<'a> {
    /// One for each contestant.
    curves: Vec<Vec<Point>>,
    /// The contestants that have finished every step so far.
    climbers: Vec<usize>,
    steps: Vec<Step<'a>>,
}

/// Gives the curves, unless there is only one size, and the steps, the smallest first.
pub(super) fn climb_ladder<'a>(
    arena: &mut Arena<'a>,
    supplier: &mut Supplier,
    allowance: Allowance,
) -> Result<(Option<Scaling>, Vec<Step<'a>>)> {
    if arena.is_cancelled() {
        return Ok((None, Vec::new()));
    }
    let rungs = Rung::ladder();
    arena.announce("timing each size", rungs.len());
    let (generator, seed) = (supplier.generator, supplier.seed);
    let mut top = generator.at_rung(seed, Rung::TOP);
    let axis = (top.as_ref()).and_then(|(input, _)| main_measure(generator.spec().measures(input)));
    let mut ladder = Ladder {
        curves: vec![Vec::new(); arena.contestants.len()],
        climbers: (0..arena.contestants.len()).collect(),
        steps: Vec::new(),
    };
    let (mut next, mut reached) = (0, None);
    for (index, &rung) in rungs.iter().enumerate() {
        arena.advance();
        if index < next || arena.is_cancelled() || ladder.climbers.is_empty() {
            continue;
        }
        let started = arena.clock.now();
        let made = match rung {
            Rung::TOP => top.take(),
            _ => generator.at_rung(seed, rung),
        };
        if let Some(sample) = supplier.legal(arena, made)?
            && let Some(size) = size_of(&sample, generator.spec(), axis.as_deref())
            && Some(size) > reached
        {
            reached = Some(size);
            ladder.take_step(arena, sample, size, allowance)?;
            let cost = arena.clock.now().saturating_sub(started);
            next = index + stride(rungs.len() - 1 - index, allowance.stretched().left(), cost);
        }
    }
    Ok((scaling_of(arena, ladder.curves, axis), ladder.steps))
}

/// Where time is short, rungs are skipped evenly, so that the top is reached in any case.
fn stride(rungs_left: usize, time_left: Duration, last_cost: Duration) -> usize {
    // Later steps cost more than the last.
    let affordable = time_left.as_micros() / (2 * last_cost.as_micros()).max(1);
    (rungs_left as u128).div_ceil(affordable.max(1)) as usize
}

impl<'a> Ladder<'a> {
    fn take_step(
        &mut self,
        arena: &mut Arena<'a>,
        sample: Rc<Sample<'a>>,
        size: u64,
        allowance: Allowance,
    ) -> Result<()> {
        let curves = &mut self.curves;
        (self.climbers).retain(|&who| !is_doomed(&arena.contestants[who], &curves[who], &sample));
        let heat = arena.heat(&sample, &self.climbers)?;
        let point = |reading: Reading, timed_out| Point {
            size,
            cpu_ms: reading.cpu_ms,
            timed_out,
        };
        for &(who, first) in &heat.finished {
            let reading = settled(arena, &sample, who, first, allowance)?;
            arena.contestants[who].offer(&sample, reading, false);
            curves[who].push(point(reading, false));
        }
        for &(who, reading, verdict) in &heat.stopped {
            curves[who].extend((verdict == Verdict::Tle).then(|| point(reading, true)));
        }
        self.climbers.retain(|&who| !heat.has_stopped(who));
        let finishers: Vec<usize> = heat.finished.iter().map(|(who, _)| *who).collect();
        (self.steps).extend((!finishers.is_empty()).then_some(Step { sample, finishers }));
        Ok(())
    }
}

fn scaling_of(arena: &Arena, mut curves: Vec<Vec<Point>>, axis: Option<String>) -> Option<Scaling> {
    trim_flat_start(&mut curves);
    let has_slope = curves.iter().any(|points| points.len() > 1);
    let curves = (arena.contestants.iter().zip(curves)).map(|(contestant, points)| Curve {
        solution: contestant.name().to_owned(),
        points,
    });
    has_slope.then(|| Scaling {
        axis: axis.unwrap_or_else(|| "bytes".to_owned()),
        curves: curves.filter(|curve| !curve.points.is_empty()).collect(),
    })
}

/// Drops the tiny sizes at which all are still at their start-up, to leave room for the rest.
fn trim_flat_start(curves: &mut [Vec<Point>]) {
    let largest = curves.iter().flatten().map(|point| point.size).max();
    let last_flat = |points: &Vec<Point>| {
        let ceiling = points.first()?.cpu_ms * 1.5 + 0.5;
        let flat = (points.iter()).take_while(|it| !it.timed_out && it.cpu_ms <= ceiling);
        Some(flat.last().unwrap_or(&points[0]).size)
    };
    let ends = curves.iter().filter_map(last_flat);
    let wanted = ends.chain(largest.map(|it| it / LEAST_SPAN)).min();
    let sizes = curves.iter().flatten().map(|point| point.size);
    let start = sizes.filter(|&size| Some(size) <= wanted).max();
    for points in curves {
        points.retain(|point| Some(point.size) >= start);
    }
}

/// The first that is not dwarfed by another: statements name the main size first.
fn main_measure(measures: Vec<(String, u64)>) -> Option<String> {
    let largest = measures.iter().map(|(_, size)| *size).max()?;
    let is_main = |(_, size): &(String, u64)| *size > 1 && *size >= largest.isqrt();
    measures.into_iter().find(is_main).map(|(name, _)| name)
}

fn size_of(sample: &Sample, spec: &Spec, axis: Option<&str>) -> Option<u64> {
    let Some(axis) = axis else {
        return Some(sample.input.len());
    };
    let measures = spec.measures(sample.values(spec)?).into_iter();
    (measures.filter(|(name, _)| name == axis))
        .map(|(_, size)| size)
        .max()
}

/// One that has timed out before is spared the sizes at which it surely would again.
fn is_doomed(contestant: &Contestant, curve: &[Point], next: &Sample) -> bool {
    contestant.timeout().is_some_and(|record| {
        next.input.len() / 2 > record.sample.input.len()
            || (curve.last()).is_some_and(|last| last.cpu_ms > contestant.limit_ms() / 3.0)
    })
}

fn settled<'a>(
    arena: &mut Arena<'a>,
    sample: &Rc<Sample<'a>>,
    who: usize,
    mut reading: Reading,
    allowance: Allowance,
) -> Result<Reading> {
    for _ in 0..REPEATS {
        if reading.wall_ms > QUICK_MS || allowance.is_spent() {
            break;
        }
        match arena.time(sample, who)? {
            Some(again) => reading = reading.or_quicker(again),
            None => break,
        }
    }
    Ok(reading)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_time_skips_rungs_but_never_the_top() {
        let ms = Duration::from_millis;
        assert_eq!(stride(12, ms(9000), ms(100)), 1);
        assert_eq!(stride(12, ms(800), ms(100)), 3);
        assert_eq!(stride(12, ms(0), ms(100)), 12);
        assert_eq!(stride(12, ms(0), ms(0)), 12);
    }

    #[test]
    fn trimming_keeps_where_a_curve_starts_to_rise() {
        let curve = |times: [f64; 4]| {
            let points = [1, 10, 100, 1_000_000].into_iter().zip(times);
            Vec::from_iter(points.map(|(size, cpu_ms)| Point {
                size,
                cpu_ms,
                timed_out: false,
            }))
        };
        let mut curves = [curve([1.0, 1.0, 1.0, 9.0]), curve([1.0, 1.1, 50.0, 900.0])];
        trim_flat_start(&mut curves);
        assert_eq!(curves.map(|points| points[0].size), [10, 10]);
    }
}
