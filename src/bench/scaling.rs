//! Times the solutions on random inputs of rising size.

use std::rc::Rc;

use super::arena::Arena;
use super::budget::Allowance;
use super::contestant::Contestant;
use super::sample::{Reading, Sample};
use super::supplier::Supplier;
use crate::error::Result;
use crate::results::{BenchProblem, Curve, Point, Scaling, Verdict};
use crate::spec::{Rung, Spec};
use crate::text::grouped;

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

/// Puts the curves in the report, and gives the steps, the smallest first.
pub(super) fn climb_ladder<'a>(
    arena: &mut Arena<'a>,
    supplier: &mut Supplier,
    allowance: Allowance,
    report: &mut BenchProblem,
) -> Result<Vec<Step<'a>>> {
    if arena.is_cancelled() {
        return Ok(Vec::new());
    }
    arena.announce("timing each size", Rung::ladder().len());
    let (generator, seed) = (supplier.generator, supplier.seed);
    let top = generator.at_rung(seed, Rung::TOP);
    let axis = (top.as_ref()).and_then(|(input, _)| main_measure(generator.spec().measures(input)));
    let mut curves = vec![Vec::new(); arena.contestants.len()];
    let mut climbers: Vec<usize> = (0..curves.len()).collect();
    let (mut steps, mut reached) = (Vec::new(), None);
    let mut top = Some(top);
    for rung in Rung::ladder() {
        if arena.is_cancelled() || climbers.is_empty() {
            break;
        }
        if let Some(size) = reached.filter(|_| allowance.stretched().is_spent()) {
            let (axis, size) = (axis.as_deref().unwrap_or("bytes"), grouped(size));
            let news = format!("the time for the plot ran out at {axis} = {size}; raise --time");
            report.warnings.push(news);
            break;
        }
        arena.advance();
        let made = top.take_if(|_| rung == Rung::TOP);
        let made = made.unwrap_or_else(|| generator.at_rung(seed, rung));
        let Some(sample) = supplier.legal(arena, made)? else {
            continue;
        };
        let size = size_of(&sample, generator.spec(), axis.as_deref());
        let Some(size) = size.filter(|&size| Some(size) > reached) else {
            continue;
        };
        reached = Some(size);
        climbers.retain(|&who| !is_doomed(&arena.contestants[who], &curves[who], &sample));
        let heat = arena.heat(&sample, &climbers)?;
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
        climbers.retain(|&who| !heat.has_stopped(who));
        let finishers: Vec<usize> = heat.finished.iter().map(|(who, _)| *who).collect();
        steps.extend((!finishers.is_empty()).then_some(Step { sample, finishers }));
    }
    trim_flat_start(&mut curves);
    let has_slope = curves.iter().any(|points| points.len() > 1);
    let curves = (arena.contestants.iter().zip(curves)).map(|(contestant, points)| Curve {
        solution: contestant.name().to_owned(),
        points,
    });
    report.scaling = has_slope.then(|| Scaling {
        axis: axis.unwrap_or_else(|| "bytes".to_owned()),
        curves: curves.filter(|curve| !curve.points.is_empty()).collect(),
    });
    Ok(steps)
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
    let start = ends.chain(largest.map(|it| it / LEAST_SPAN)).min();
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
