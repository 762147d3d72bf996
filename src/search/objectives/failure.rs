//! The surest input on which a solution fails in a fresh process. This is what `stress` looks for.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::finds::{Find, Finds};
use super::{Objective, Step};
use crate::error::{Cancellable, IsCancelled, Result, UnlessCancelled};
use crate::exec::Unconfirmed;
use crate::infer::Stages;
use crate::results::{Event, Exhausted};
use crate::search::feedback::{Guide, Observers};
use crate::search::schedules::Pacer;
use crate::search::sources::Source;
use crate::search::{Budget, Numbered, Search, Tally};
use crate::sync::{into_inner, lock};
use crate::trial::{Doubts, Programs, Trial, UnrepeatedOutput};

/// A search that starts again gets at least one part in this many of its time.
const LEAST_SHARE: u32 = 4;
/// After a wrong output that did not repeat, how long to look for one that does.
const AFTER_UNREPEATED: Duration = Duration::from_secs(2);
/// With a doubtful failure in hand, the surer inputs count as used up after this many repeats.
const REPEATS_AFTER_DOUBTFUL: u64 = 4000;

pub struct FailureSearch {
    pub tally: Tally,
    pub time: Duration,
    pub failure: Option<Find>,
    /// The number and the doubts of a failure that is less sure.
    pub passed_over: Option<(Option<u64>, Doubts)>,
    /// Each says why some doubtful inputs were left out.
    pub excuses: Vec<String>,
    pub unrepeated: Option<UnrepeatedOutput>,
    /// The smallest input on which the reference timed out, in bytes.
    pub reference_limit: Option<u64>,
    pub exhausted: Option<Exhausted>,
}

struct SurestFailure<'a> {
    programs: &'a Programs<'a>,
    source: &'a dyn Source,
    /// As many as there were at the start.
    disagreements: u32,
    /// Shards must agree on which numbers count, so none of them gives up a stage by itself.
    learns: bool,
    finds: &'a Mutex<Finds>,
}

/// Starts again whenever a fresh process contradicts a worker, whose passes then prove nothing.
/// If a doubtful failure is `known` already, only a surer one is sought. With `guided_by`, some
/// inputs are guided ones of these stages.
pub fn find_failure(
    programs: &Programs,
    source: &dyn Source,
    seed: u64,
    budget: Budget,
    known: Option<&Doubts>,
    guided_by: Option<&Stages>,
) -> Result<FailureSearch> {
    let Some(stages) = guided_by else {
        return search_until_sound(programs, source, seed, budget, known, &|| None);
    };
    let observers = Observers::default();
    let new_guide = || Some(Guide::new(programs, stages, &observers, seed));
    observers.build_during(programs, &programs.runnable, || {
        search_until_sound(programs, source, seed, budget, known, &new_guide)
    })
}

fn search_until_sound<'a>(
    programs: &Programs,
    source: &dyn Source,
    seed: u64,
    budget: Budget,
    known: Option<&Doubts>,
    new_guide: &dyn Fn() -> Option<Guide<'a>>,
) -> Result<FailureSearch> {
    let (started, mut unrepeated) = (Instant::now(), None);
    let finds = Mutex::new(Finds::new(budget.time, known.map(Doubts::chance)));
    loop {
        let problem = &programs.problem.name;
        (programs.session.emit)(Event::Searching { problem, seed });
        let mut time =
            (budget.time).map(|all| all.saturating_sub(started.elapsed()).max(all / LEAST_SHARE));
        if unrepeated.is_some() {
            time = Some(time.map_or(AFTER_UNREPEATED, |time| time.min(AFTER_UNREPEATED)));
        }
        let (pacer, objective) = (
            Pacer::new(source, programs),
            SurestFailure {
                programs,
                source,
                disagreements: programs.disagreements(),
                learns: budget.shard.is_none(),
                finds: &finds,
            },
        );
        let search = Search {
            programs,
            source,
            schedule: &pacer,
            objective: &objective,
            budget: Budget {
                time,
                counts_only_whole: true,
                ..budget
            },
        };
        let guide = new_guide();
        let tally = search.run_with(guide.as_ref())?;
        if unrepeated.is_none() {
            unrepeated = programs.unrepeated_output().unless_cancelled()?.flatten();
        }
        let is_sure = (lock(&finds).surest.as_ref()).is_some_and(|it| it.doubts.is_sure());
        if is_sure || objective.is_sound() {
            let finds = into_inner(finds);
            let mut excuses = Vec::from_iter(finds.excuses.into_values());
            excuses.sort();
            excuses.dedup();
            return Ok(FailureSearch {
                tally,
                time: started.elapsed(),
                failure: finds.surest,
                passed_over: finds.passed_over,
                excuses,
                unrepeated,
                reference_limit: pacer.reference_limit(),
                exhausted: guide.and_then(|it| it.exhausted()),
            });
        }
        lock(&finds).start_again();
    }
}

impl SurestFailure<'_> {
    fn is_sound(&self) -> bool {
        self.programs.disagreements() == self.disagreements
    }

    /// Leaves out a doubtful input on which the fault was to be expected.
    fn excuse(&self, number: u64, trial: &Trial, doubts: &Doubts) -> Option<Step> {
        let (programs, stage) = (self.programs, self.source.stage(number));
        let guess = &doubts.guesses.last()?.sentence;
        let brute_force = programs.slow_brute_force(trial);
        let deed = match brute_force {
            Some(name) => format!("{name}, which seems to be a brute force, times out"),
            None if programs.is_probably_illegal(trial) => programs.who_crashes().to_owned(),
            None => return None,
        };
        let mut finds = lock(self.finds);
        (finds.excuses.entry(stage.index))
            .or_insert_with(|| format!("left out doubtful inputs on which {deed} ({guess})"));
        match brute_force {
            _ if !self.learns => {}
            // Each timeout takes much of the search's time.
            Some(_) => finds.give_up(stage, number),
            None => finds.note_objection(stage, number),
        }
        Some(Step::Excused)
    }
}

impl Objective for SurestFailure<'_> {
    fn examine(
        &self,
        numbered: &Numbered,
        trial: &Trial<Unconfirmed>,
        cancelled: IsCancelled,
    ) -> Cancellable<Step> {
        let (programs, number) = (self.programs, numbered.number);
        if !trial.has_fault() {
            return Ok(Step::Next);
        }
        let mut doubts = programs.doubts_of_input(&trial.input, cancelled)?;
        doubts.one_answer = programs.one_answer(trial);
        if !lock(self.finds).would_take(doubts.chance(), number) {
            return Ok(Step::Next);
        }
        let trial = programs.confirm(trial, cancelled)?;
        if let Some(step) = self.excuse(number, &trial, &doubts) {
            return Ok(step);
        } else if programs.is_probably_illegal(&trial) {
            return Ok(Step::Illegal);
        } else if !trial.has_fault() {
            return Ok(Step::Next);
        }
        let doubts = programs.with_objection(doubts, &trial, cancelled)?;
        let (mut finds, is_sure) = (lock(self.finds), doubts.is_sure());
        if doubts.objection.is_some() && !doubts.guesses.is_empty() {
            finds.note_objection(self.source.stage(number), number);
        }
        finds.offer(Find {
            number,
            trial,
            doubts,
        });
        Ok(if is_sure { Step::Found } else { Step::Next })
    }

    fn wants_number(&self, number: u64) -> bool {
        lock(self.finds).wants(self.source.stage(number), number)
    }

    fn is_unwanted(&self, numbered: &Numbered) -> bool {
        !self.wants_number(numbered.number)
    }

    fn most_repeats(&self) -> Option<u64> {
        lock(self.finds).has_any().then_some(REPEATS_AFTER_DOUBTFUL)
    }

    fn is_done(&self) -> bool {
        !self.is_sound() || lock(self.finds).is_time_up()
    }

    fn show_progress(&self, inputs: u64) {
        (self.programs.session.emit)(Event::Searched { inputs });
    }
}
