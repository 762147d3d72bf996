//! Times the solutions on random inputs of rising size.

use std::sync::Arc;
use std::time::Duration;

use super::budget::Allowance;
use super::input::{BenchInput, Reading, generated};
use super::slow_inputs::SlowInputs;
use super::timed::Timed;
use super::timer::Timer;
use crate::error::{Result, UnlessCancelled};
use crate::judge::Validity;
use crate::results::{Curve, Point, Scaling, Verdict};
use crate::spec::{Generator, SizeLevel, Spec, Values};

/// A run that is quicker than this is repeated, as noise is a large part of it.
const QUICK_MS: f64 = 50.0;
const REPEATS: usize = 2;
/// Sizes within this factor of the largest are always shown.
const LEAST_SPAN: u64 = 1024;

/// One size, with the solutions that finished it.
pub(super) struct Step {
    pub input: Arc<BenchInput>,
    pub finishers: Vec<usize>,
}

/// The curves as they grow.
struct Curves {
    /// One for each solution.
    curves: Vec<Vec<Point>>,
    /// The solutions that have finished every step so far.
    unstopped: Vec<usize>,
    steps: Vec<Step>,
}

/// Gives the curves, unless there is only one size, and the steps, the smallest first.
pub(super) fn time_sizes(
    timer: &mut Timer,
    generator: &Generator,
    search: &mut SlowInputs,
    allowance: Allowance,
) -> Result<(Option<Scaling>, Vec<Step>)> {
    if timer.is_cancelled() {
        return Ok((None, Vec::new()));
    }
    let levels = SizeLevel::steps();
    timer.announce("timing each size", levels.len());
    let seed = search.seed;
    let mut top = generator.at_size(seed, SizeLevel::TOP);
    let axis = (top.as_ref()).and_then(|(input, _)| main_measure(generator.spec().measures(input)));
    let mut plot = Curves {
        curves: vec![Vec::new(); timer.solutions.len()],
        unstopped: (0..timer.solutions.len()).collect(),
        steps: Vec::new(),
    };
    let (mut next, mut reached) = (0, None);
    for (index, &size_level) in levels.iter().enumerate() {
        timer.advance();
        if index < next || timer.is_cancelled() || plot.unstopped.is_empty() {
            continue;
        }
        let started = timer.clock.now();
        let made = match size_level {
            SizeLevel::TOP => top.take(),
            _ => generator.at_size(seed, size_level),
        };
        if let Some(input) = legal(timer, search, made)?
            && let Some(size) = size_of(&input, generator.spec(), axis.as_deref())
            && Some(size) > reached
        {
            reached = Some(size);
            plot.take_step(timer, input, size, allowance)?;
            let cost = timer.clock.now().saturating_sub(started);
            next = index + stride(levels.len() - 1 - index, allowance.stretched().left(), cost);
        }
    }
    Ok((scaling_of(timer, plot.curves, axis), plot.steps))
}

/// `None` unless the validators accept it. It is counted among the search's inputs.
pub(super) fn legal(
    timer: &Timer,
    search: &mut SlowInputs,
    made: Option<(Values, String)>,
) -> Result<Option<Arc<BenchInput>>> {
    let Some(input) = made
        .filter(|_| search.breakdown.is_none())
        .map(|it| generated(0, it))
    else {
        return Ok(None);
    };
    search.made += 1;
    match (timer.programs.validity(&input, timer.session.cancelled)).unless_cancelled()? {
        Some(Validity::Valid) => return Ok(Some(BenchInput::new(input))),
        Some(Validity::Invalid(message)) => _ = search.first_refusal.get_or_insert(message),
        Some(Validity::Unknown(message)) => search.breakdown = Some(message),
        None => {}
    }
    search.refused += 1;
    Ok(None)
}

/// Where time is short, levels are skipped evenly, so that the top is reached in any case.
fn stride(levels_left: usize, time_left: Duration, last_cost: Duration) -> usize {
    // Later steps cost more than the last.
    let affordable = time_left.as_micros() / (2 * last_cost.as_micros()).max(1);
    (levels_left as u128).div_ceil(affordable.max(1)) as usize
}

impl Curves {
    fn take_step(
        &mut self,
        timer: &mut Timer,
        input: Arc<BenchInput>,
        size: u64,
        allowance: Allowance,
    ) -> Result<()> {
        let curves = &mut self.curves;
        (self.unstopped).retain(|&who| !is_doomed(&timer.solutions[who], &curves[who], &input));
        let readings = timer.time_all(&input, &self.unstopped)?;
        let point = |reading: Reading, timed_out| Point {
            size,
            cpu_ms: reading.cpu_ms,
            timed_out,
        };
        for &(who, first) in &readings.finished {
            let reading = settled(timer, &input, who, first, allowance)?;
            timer.solutions[who].offer(&input, reading, false);
            curves[who].push(point(reading, false));
        }
        for &(who, reading, verdict) in &readings.stopped {
            curves[who].extend((verdict == Verdict::Tle).then(|| point(reading, true)));
        }
        self.unstopped.retain(|&who| !readings.has_stopped(who));
        let finishers: Vec<usize> = readings.finished.iter().map(|(who, _)| *who).collect();
        (self.steps).extend((!finishers.is_empty()).then_some(Step { input, finishers }));
        Ok(())
    }
}

fn scaling_of(timer: &Timer, mut curves: Vec<Vec<Point>>, axis: Option<String>) -> Option<Scaling> {
    trim_flat_start(&mut curves);
    let has_slope = curves.iter().any(|points| points.len() > 1);
    let curves = (timer.solutions.iter().zip(curves)).map(|(timed, points)| Curve {
        solution: timed.name().to_owned(),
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
        let ceiling =
            points.first()?.cpu_ms * 1.5 + 0.5 + crate::units::to_ms(crate::sys::CPU_STEP);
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

fn size_of(input: &BenchInput, spec: &Spec, axis: Option<&str>) -> Option<u64> {
    let Some(axis) = axis else {
        return Some(input.bytes());
    };
    let measures = spec.measures(input.values(spec)?).into_iter();
    (measures.filter(|(name, _)| name == axis))
        .map(|(_, size)| size)
        .max()
}

/// One that has timed out before is spared the sizes at which it surely would again.
fn is_doomed(timed: &Timed, curve: &[Point], next: &BenchInput) -> bool {
    timed.timeout().is_some_and(|record| {
        next.bytes() / 2 > record.input.bytes()
            || (curve.last()).is_some_and(|last| last.cpu_ms > timed.limit_ms() / 3.0)
    })
}

fn settled(
    timer: &mut Timer,
    input: &Arc<BenchInput>,
    who: usize,
    mut reading: Reading,
    allowance: Allowance,
) -> Result<Reading> {
    for _ in 0..REPEATS {
        if reading.wall_ms > QUICK_MS || allowance.is_spent() {
            break;
        }
        match timer.time(input, who)? {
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
