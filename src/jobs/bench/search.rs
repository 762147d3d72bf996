//! Looks for each solution's slowest legal input: the largest in each style, and then a climb.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::arena::Arena;
use super::budget::Allowance;
use super::sample::{Reading, Sample};
use super::supplier::Supplier;
use crate::error::Result;
use crate::results::{BenchProblem, Event, SlowSearch};
use crate::text::{count, grouped};

/// To be slower, a run must pass the record by this factor, and by this many milliseconds.
const MARGIN: (f64, f64) = (1.05, 0.2);
/// A run that takes longer is confirmed once, and a quicker one twice.
const LONG_MS: f64 = 100.0;
/// One step of the climb in this many is a new input, and not a mutation.
const RESTART_PERIOD: u64 = 3;
/// Unless a time is given, the climb ends after so many fruitless steps for each contestant.
const PATIENCE: usize = 60;
/// After so many steps in a row with no new legal input, there are none left.
const LONGEST_DROUGHT: usize = 500;

pub(super) struct Search<'g> {
    pub supplier: Supplier<'g>,
    /// The next number in the stream of heavy inputs.
    next_heavy: u64,
    /// Some input in a fixed style was legal, so the largest sizes were reached.
    has_reached_top: bool,
    time: Duration,
}

/// What one input did for the search.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gain {
    /// There was none, or it was illegal or a repeat.
    NoInput,
    Nothing,
    Record,
}

impl<'g> Search<'g> {
    pub fn new(supplier: Supplier<'g>) -> Self {
        Self {
            supplier,
            next_heavy: 0,
            has_reached_top: false,
            time: Duration::ZERO,
        }
    }

    /// Tries the largest input in each fixed style. The climb starts with any that are left.
    pub fn open(&mut self, arena: &mut Arena, allowance: Allowance) -> Result<()> {
        let (started, styles) = (Instant::now(), self.supplier.generator.heavy_styles());
        arena.announce("trying the largest inputs", styles as usize);
        while self.next_heavy < styles && !self.is_over(arena) {
            if self.next_heavy > 0 && allowance.stretched().is_spent() {
                break;
            }
            self.try_heavy(arena)?;
            arena.advance();
        }
        self.time += started.elapsed();
        Ok(())
    }

    /// Mutates each contestant's slowest input in turn, and keeps what makes it slower.
    pub fn climb(&mut self, arena: &mut Arena, allowance: Allowance) -> Result<()> {
        let started = Instant::now();
        (arena.session.emit)(Event::Searching {
            problem: &arena.problem.name,
            seed: self.supplier.seed,
        });
        let (mut step, mut mutations, mut fruitless, mut drought) = (0u64, 0, 0, 0);
        while !allowance.is_spent() && !self.is_over(arena) && drought < LONGEST_DROUGHT {
            let standing = arena.standing();
            if !allowance.is_given && fruitless > PATIENCE * standing.len() {
                break;
            }
            step += 1;
            let gain = if self.untried_styles() > 0 || step.is_multiple_of(RESTART_PERIOD) {
                self.try_heavy(arena)?
            } else {
                mutations += 1;
                self.try_mutation(arena, standing[mutations % standing.len()], step)?
            };
            fruitless = if gain == Gain::Record {
                0
            } else {
                fruitless + 1
            };
            drought = if gain == Gain::NoInput {
                drought + 1
            } else {
                0
            };
            let inputs = self.supplier.made();
            (arena.session.emit)(Event::Searched { inputs });
        }
        self.time += started.elapsed();
        Ok(())
    }

    fn is_over(&self, arena: &Arena) -> bool {
        arena.is_cancelled() || arena.standing().is_empty() || self.supplier.breakdown.is_some()
    }

    fn untried_styles(&self) -> u64 {
        (self.supplier.generator.heavy_styles()).saturating_sub(self.next_heavy)
    }

    fn try_heavy(&mut self, arena: &mut Arena) -> Result<Gain> {
        let made = (self.supplier.generator).heavy(self.supplier.seed, self.next_heavy);
        let is_fixed_style = self.untried_styles() > 0;
        self.next_heavy += 1;
        let Some(sample) = self.supplier.unseen(arena, made)? else {
            return Ok(Gain::NoInput);
        };
        let dropped = arena.dropped;
        let gain = try_on_all(arena, &sample)?;
        self.has_reached_top |= is_fixed_style && arena.dropped == dropped;
        Ok(gain)
    }

    fn try_mutation(&mut self, arena: &mut Arena, who: usize, number: u64) -> Result<Gain> {
        let spec = self.supplier.generator.spec();
        let slowest = arena.contestants[who].slowest.as_ref();
        let original = slowest.and_then(|record| record.sample.values(spec));
        let mutate = |it| spec.mutate(std::slice::from_ref(it), self.supplier.seed, number);
        let made = original.and_then(mutate);
        let Some(sample) = self.supplier.unseen(arena, made)? else {
            return Ok(Gain::NoInput);
        };
        match arena.time(&sample, who)? {
            Some(reading) if beats_record(arena, who, reading) => try_on_all(arena, &sample),
            _ => Ok(Gain::Nothing),
        }
    }

    /// Says how far the search got, and what it left out.
    pub fn account(self, arena: &Arena, report: &mut BenchProblem) {
        let (made, refused) = (self.supplier.made(), self.supplier.refused());
        let all = count(made, "generated input");
        if let Some(complaint) = &self.supplier.complaint {
            let news = format!("left out {} of {all} as invalid", grouped(refused));
            report.warnings.push(format!("{news}: {complaint}"));
        }
        if arena.dropped > 0 {
            report.warnings.push(format!(
                "dropped {} of {all}, on which the reference or every solution crashes: they are probably not legal",
                grouped(arena.dropped)
            ));
        }
        let inputs = (made - refused).saturating_sub(arena.dropped);
        if !self.is_over(arena) && !self.has_reached_top {
            let news = "none of the spec's largest inputs was legal, so a timeout may have been missed; correct the spec, or narrow it with --max";
            report
                .unproven(arena.session.strict || inputs == 0)
                .push(news.to_owned());
        } else if !self.is_over(arena) && self.untried_styles() > 0 {
            report.unproven(arena.session.strict).push(format!(
                "the time ran out with {} of the largest input untried, so a timeout may have been missed; raise --time",
                count(self.untried_styles(), "style")
            ));
        }
        report.errors.extend(self.supplier.breakdown);
        report.search = Some(SlowSearch {
            seed: self.supplier.seed,
            inputs,
            refused: refused + arena.dropped,
            seconds: self.time.as_secs_f64(),
        });
    }
}

fn try_on_all<'a>(arena: &mut Arena<'a>, sample: &Rc<Sample<'a>>) -> Result<Gain> {
    let mut gain = Gain::Nothing;
    for (who, first) in arena.heat(sample, &arena.standing())?.finished {
        if let Some(reading) = confirmed_record(arena, sample, who, first)? {
            arena.contestants[who].offer(sample, reading, false);
            gain = Gain::Record;
        }
    }
    Ok(gain)
}

/// The quickest of several runs, if even that beats the record.
fn confirmed_record<'a>(
    arena: &mut Arena<'a>,
    sample: &Rc<Sample<'a>>,
    who: usize,
    mut reading: Reading,
) -> Result<Option<Reading>> {
    let reruns = if reading.wall_ms > LONG_MS { 1 } else { 2 };
    for _ in 0..reruns {
        if !beats_record(arena, who, reading) {
            break;
        }
        match arena.time(sample, who)? {
            Some(again) => reading = reading.or_quicker(again),
            None => return Ok(None),
        }
    }
    Ok(beats_record(arena, who, reading).then_some(reading))
}

fn beats_record(arena: &Arena, who: usize, reading: Reading) -> bool {
    let contestant = &arena.contestants[who];
    !contestant.is_stopped
        && (contestant.slowest.as_ref())
            .is_none_or(|record| reading.cpu_ms > record.reading.cpu_ms * MARGIN.0 + MARGIN.1)
}
