//! Looks for each solution's slowest legal input. From a spec, it tries the largest input in each
//! style and the known killers, and then climbs by mutations. From a generator, it tries what that prints.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::budget::Allowance;
use super::input::{BenchInput, Reading, generated};
use super::scaling::Step as Finished;
use super::steps::StepClimb;
use super::timer::{Readings, Timer};
use crate::error::{Cancellable, IsCancelled, Result};
use crate::exec::Unconfirmed;
use crate::results::{BenchProblem, Event, SlowSearch};
use crate::search::objectives::{Objective, Step};
use crate::search::schedules::Every;
use crate::search::sources::{Made, Source};
use crate::search::{Budget, Numbered, Search};
use crate::spec::{Generator, Killer, SizeLevel, Values};
use crate::sync::lock;
use crate::sys::CPU_STEP;
use crate::text::{count, grouped};
use crate::trial::{Programs, Trial};
use crate::units::to_ms;

/// To be slower, a run must pass the record by this factor, and by this many milliseconds.
const MARGIN: (f64, f64) = (1.05, 0.2);
/// A run that takes longer is confirmed once, and a quicker one twice.
const LONG_MS: f64 = 100.0;
/// One step of the climb in this many is a new input, and not a mutation.
const RESTART_PERIOD: u64 = 3;
/// Unless a time is given, the climb ends after so many fruitless steps for each solution.
const PATIENCE: u64 = 60;
/// After so many steps in a row with no new legal input, there are none left.
const MOST_EMPTY_STEPS: u64 = 500;
/// How many of a generator's inputs are tried before the timed rounds.
const GENERATOR_OPENING: u64 = 10;

#[derive(Clone, Copy)]
pub(super) enum Maker<'a> {
    Spec(&'a Generator),
    Program(&'a dyn Source),
}

/// The search, from one stage of `bench` to the next.
pub(super) struct SlowInputs<'a> {
    pub maker: Maker<'a>,
    pub seed: u64,
    /// The number of the last input that was made, and of the last that was run.
    made_up_to: u64,
    run_up_to: u64,
    /// The number of the last input that made some solution slower.
    last_record: u64,
    /// The next number in the spec's stream of heavy inputs.
    next_heavy: u64,
    /// The killers that are left, and the input that they rewrite.
    killers: (std::slice::Iter<'static, Killer>, Option<Values>),
    /// For each solution, once the climb has begun.
    step_climbs: Vec<Option<StepClimb>>,
    /// The one solution whose slowest input was changed to make the present one.
    mutated_for: Option<usize>,
    /// Some input of the opening was legal, so the largest sizes were reached.
    has_reached_top: bool,
    /// The largest of a generator's inputs so far.
    pub largest: Option<Finished>,
    /// Distinct inputs, and those of them that a validator refused.
    pub made: u64,
    pub refused: u64,
    pub first_refusal: Option<String>,
    /// How the generator or a validator failed. Nothing is tried after that.
    pub breakdown: Option<String>,
    time: Duration,
}

/// One stage of the search, as both its source and its objective.
struct Stage<'s, 'a, 't> {
    state: Mutex<(&'s mut SlowInputs<'a>, &'s mut Timer<'t>)>,
    allowance: Allowance<'s>,
    is_opening: bool,
}

impl<'a> SlowInputs<'a> {
    pub fn new(maker: Maker<'a>, seed: u64) -> Self {
        Self {
            maker,
            seed,
            made_up_to: 0,
            run_up_to: 0,
            last_record: 0,
            next_heavy: 0,
            killers: (Killer::ALL.iter(), None),
            step_climbs: Vec::new(),
            mutated_for: None,
            has_reached_top: false,
            largest: None,
            made: 0,
            refused: 0,
            first_refusal: None,
            breakdown: None,
            time: Duration::ZERO,
        }
    }

    /// The inputs that are the likeliest to time out. The climb starts with any that are left.
    pub fn open(&mut self, timer: &mut Timer, allowance: Allowance) -> Result<()> {
        timer.announce("trying the largest inputs", self.opening() as usize);
        self.search(timer, allowance.stretched(), self.opening())
    }

    /// Keeps whatever makes a solution slower, until the time is spent.
    pub fn climb(&mut self, timer: &mut Timer, allowance: Allowance) -> Result<()> {
        (timer.session.emit)(Event::Searching {
            problem: &timer.problem.name,
            seed: self.seed,
        });
        if let Maker::Spec(generator) = self.maker {
            // The known killers are worth more than any climb, so no build may delay them.
            self.killers.1 = generator.at_size(self.seed, SizeLevel::TOP).map(|it| it.0);
            let last = self.made_up_to.max(self.opening()) + Killer::ALL.len() as u64;
            self.search(timer, allowance, last)?;
            self.killers.1 = None;
            self.step_climbs = StepClimb::build_all(timer, allowance);
        }
        self.last_record = self.made_up_to;
        self.search(timer, allowance, u64::MAX)
    }

    fn search(&mut self, timer: &mut Timer, allowance: Allowance, last: u64) -> Result<()> {
        let (started, programs, first) = (Instant::now(), timer.programs, self.made_up_to + 1);
        let stage = Stage {
            state: Mutex::new((&mut *self, timer)),
            allowance,
            is_opening: last < u64::MAX,
        };
        let search = Search {
            programs,
            source: &stage,
            schedule: &Every,
            objective: &stage,
            // Timed runs never overlap.
            budget: Budget {
                first,
                last,
                is_serial: true,
                ..Budget::default()
            },
        };
        let made = search.run()?.made;
        (self.made, self.refused) = (self.made + made.distinct, self.refused + made.refused);
        self.first_refusal = (self.first_refusal.take()).or(made.first_refusal.map(|(_, why)| why));
        self.breakdown = self.breakdown.take().or(made.fault.map(|it| it.message));
        self.time += started.elapsed();
        Ok(())
    }

    fn opening(&self) -> u64 {
        match self.maker {
            Maker::Spec(generator) => generator.heavy_styles(),
            Maker::Program(_) => GENERATOR_OPENING,
        }
    }

    fn is_over(&self, timer: &Timer) -> bool {
        timer.is_cancelled() || timer.running().is_empty() || self.breakdown.is_some()
    }

    fn make_from_spec(
        &mut self,
        generator: &Generator,
        timer: &Timer,
        number: u64,
    ) -> Option<Numbered> {
        let (spec, running) = (generator.spec(), timer.running());
        if let (killers, Some(base)) = &mut self.killers
            && number > generator.heavy_styles()
        {
            self.mutated_for = None;
            let made = generator.killer(*killers.next()?, base, self.seed)?;
            return Some(Numbered::new(number, generated(number, made)));
        }
        let is_new = number <= self.opening() || number.is_multiple_of(RESTART_PERIOD);
        let turn = (number - number / RESTART_PERIOD) as usize;
        self.mutated_for = (!is_new).then(|| running[turn % running.len()]);
        let made = match self.mutated_for {
            Some(who) => {
                let slowest = &timer.solutions[who].slowest.as_ref()?.input;
                let climb = self.step_climbs.get(who).and_then(Option::as_ref);
                let parent = climb
                    .map_or(slowest, |it| it.parent(slowest))
                    .values(spec)?;
                spec.mutate(std::slice::from_ref(parent), self.seed, number)
            }
            None => {
                self.next_heavy += 1;
                generator.heavy(self.seed, self.next_heavy - 1)
            }
        };
        Some(Numbered::new(number, generated(number, made?)))
    }

    /// Says how far the search got, and what it left out.
    pub fn report(self, timer: &Timer, report: &mut BenchProblem) {
        let (all, strict) = (
            count(self.made, "generated input"),
            timer.session.settings.strict,
        );
        if let Some(refusal) = &self.first_refusal {
            let news = format!("left out {} of {all} as invalid", grouped(self.refused));
            report.warnings.push(format!("{news}: {refusal}"));
        }
        if timer.dropped > 0 {
            report.warnings.push(format!(
                "dropped {} of {all}, on which the reference or every solution crashes: they are probably not legal",
                grouped(timer.dropped)
            ));
        }
        let inputs = (self.made - self.refused).saturating_sub(timer.dropped);
        let untried = self.opening().saturating_sub(self.made_up_to);
        match self.maker {
            _ if self.is_over(timer) => {}
            Maker::Program(_) => (report.errors).extend((inputs == 0).then(|| "the generator gave no legal input".to_owned())),
            Maker::Spec(_) if !self.has_reached_top => {
                let news = "none of the spec's largest inputs was legal, so a timeout may have been missed; correct the spec, or narrow it with --max";
                report.unproven(strict || inputs == 0).push(news.to_owned());
            }
            Maker::Spec(_) if untried > 0 => report.unproven(strict).push(format!(
                "the time ran out with {} of the largest input untried, so a timeout may have been missed; raise --time",
                count(untried, "style")
            )),
            Maker::Spec(_) => {}
        }
        report.errors.extend(self.breakdown);
        report.search = Some(SlowSearch {
            seed: self.seed,
            inputs,
            refused: self.refused + timer.dropped,
            seconds: self.time.as_secs_f64(),
        });
    }
}

impl Source for Stage<'_, '_, '_> {
    fn make(&self, numbers: &[u64], stop: IsCancelled) -> Result<Made> {
        let (search, timer) = &mut *lock(&self.state);
        let number = numbers[0];
        search.made_up_to = number;
        match search.maker {
            Maker::Spec(generator) => {
                Ok(Vec::from_iter(search.make_from_spec(generator, timer, number)).into())
            }
            Maker::Program(program) => program.make(numbers, stop),
        }
    }
}

impl Objective for Stage<'_, '_, '_> {
    fn solutions(&self, _: &Programs, _: u64) -> Vec<usize> {
        let (search, timer) = &*lock(&self.state);
        timer.indices(
            &search
                .mutated_for
                .map_or_else(|| timer.running(), |who| vec![who]),
        )
    }

    fn needs_fresh_runs(&self) -> bool {
        true
    }

    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step> {
        let (search, timer) = &mut *lock(&self.state);
        let (input, dropped) = (BenchInput::new(numbered.input.clone()), timer.dropped);
        let trial = timer.programs.confirm(trial, cancelled)?;
        search.run_up_to = numbered.number;
        let readings = match search.mutated_for {
            None => timer.record(&input, trial)?,
            Some(who) => match timer.record_alone(&input, trial)?.reading_of(who) {
                Some(reading) if beats_record(timer, who, reading) => {
                    timer.time_all(&input, &timer.running())?
                }
                Some(reading) => {
                    if let Some(Some(climb)) = search.step_climbs.get_mut(who) {
                        climb.offer(timer, who, (&input, reading), cancelled)?;
                    }
                    Readings::default()
                }
                None => Readings::default(),
            },
        };
        search.has_reached_top |= numbered.number <= search.opening() && timer.dropped == dropped;
        let is_largest =
            (search.largest.as_ref()).is_none_or(|it| it.input.bytes() < input.bytes());
        if matches!(search.maker, Maker::Program(_)) && is_largest && !readings.finished.is_empty()
        {
            let finishers = readings.finished.iter().map(|(who, _)| *who).collect();
            search.largest = Some(Finished {
                input: Arc::clone(&input),
                finishers,
            });
        }
        for (who, first) in readings.finished {
            if let Some(reading) = confirmed_record(timer, &input, who, first)? {
                timer.solutions[who].offer(&input, reading, false);
                search.last_record = numbered.number;
            }
        }
        Ok(Step::Next)
    }

    fn is_done(&self) -> bool {
        let (search, timer) = &*lock(&self.state);
        let fruitless = search.made_up_to - search.last_record;
        let has_lost_patience = !self.is_opening
            && !self.allowance.is_given
            && fruitless > PATIENCE * timer.running().len() as u64;
        search.is_over(timer)
            || (self.allowance.is_spent() && search.run_up_to > 0)
            || has_lost_patience
            || search.made_up_to - search.run_up_to >= MOST_EMPTY_STEPS
    }

    fn show_progress(&self, inputs: u64) {
        let (search, timer) = &*lock(&self.state);
        match self.is_opening {
            true if search.killers.1.is_none() => timer.advance(),
            _ => (timer.session.emit)(Event::Searched {
                inputs: search.made + inputs,
            }),
        }
    }
}

/// The quickest of several runs, if even that beats the record.
fn confirmed_record(
    timer: &mut Timer,
    input: &Arc<BenchInput>,
    who: usize,
    mut reading: Reading,
) -> Result<Option<Reading>> {
    let reruns = if reading.wall_ms > LONG_MS { 1 } else { 2 };
    for _ in 0..reruns {
        if !beats_record(timer, who, reading) {
            break;
        }
        match timer.time(input, who)? {
            Some(again) => reading = reading.or_quicker(again),
            None => return Ok(None),
        }
    }
    Ok(beats_record(timer, who, reading).then_some(reading))
}

fn beats_record(timer: &Timer, who: usize, reading: Reading) -> bool {
    let timed = &timer.solutions[who];
    let margin = MARGIN.1 + to_ms(CPU_STEP);
    !timed.is_stopped
        && (timed.slowest.as_ref())
            .is_none_or(|record| reading.cpu_ms > record.reading.cpu_ms * MARGIN.0 + margin)
}
