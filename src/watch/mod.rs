//! The `watch` job: rounds of `run`, and perhaps `stress`, each cut short by the next save.

mod board;
mod lookout;
mod marks;
mod scout;
mod survey;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use crate::error::Result;
use crate::explain;
use crate::problem::{Problem, Request};
use crate::results::{Event, Round, RunProblem, RunReport, Status};
use crate::run::{self, Needs};
use crate::session::{Manner, Session};
use crate::stress::{self, Options};
use crate::sync::lock;
use board::Board;
use scout::Scout;
use survey::Survey;

/// A hunt that only a failure or a save ends.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub struct Watch<'a> {
    pub request: &'a Request,
    pub manner: Manner,
    pub sanitize: bool,
    /// With these, the problems that pass are stress-tested.
    pub hunt: Option<Options>,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub interrupted: &'a (dyn Fn() -> bool + Sync),
}

impl Watch<'_> {
    /// Goes on until Ctrl-C.
    pub fn keep(&self) -> Status {
        let scout = Scout::new(self.request, self.hunt.is_some());
        let (mut board, mut next) = (Board::default(), Some(scout.survey()));
        while let Some(survey) = next {
            scout.begin_round();
            let changed = board.update(&survey, &mut lock(&scout.borrowed));
            self.tell(Round::Began { changed: &changed });
            let is_outdated = AtomicBool::new(false);
            let cancelled = || is_outdated.load(Relaxed) || (self.interrupted)();
            next = std::thread::scope(|scope| {
                let waiting = scope.spawn(|| {
                    let next = scout.await_change(&survey, self.interrupted);
                    is_outdated.store(true, Relaxed);
                    next
                });
                let played = Session::new(self.manner, self.emit, &cancelled)
                    .and_then(|session| self.play(&session, &survey, &mut board, &scout));
                if !cancelled() {
                    scout.end_round(&survey);
                    played.unwrap_or_else(|error| self.tell(Round::Refused(&error)));
                    self.tell(Round::Waiting);
                }
                waiting.join().unwrap_or_default()
            });
        }
        Status::Interrupted
    }

    /// Judges the problems that are due, then hunts in those that pass.
    fn play(
        &self,
        session: &Session,
        survey: &Survey,
        board: &mut Board,
        scout: &Scout,
    ) -> Result<()> {
        let (began, mut judged, mut passing) = (SystemTime::now(), Vec::new(), Vec::new());
        for (problem, _) in survey.problems.as_ref().map_err(Clone::clone)? {
            let Some(ledger) = board.due(&problem.name) else {
                continue;
            };
            let mut problem = problem.clone();
            run::prepare(session, &mut problem, Needs::Answers)?;
            if self.sanitize {
                explain::sanitize(&mut problem);
            }
            if (session.cancelled)() {
                return Ok(());
            } else if self.hunt.is_some() && problem.cases.is_empty() && !problem.is_dormant {
                board.settle(&problem.name, Status::Passed);
                passing.push(problem);
                continue;
            }
            let Some(report) = run::run_again(session, &problem, ledger)? else {
                return Ok(());
            };
            scout.learn(&problem.name, ledger, began);
            passing.extend(has_passed(&report).then_some(problem));
            judged.push(report);
        }
        if (session.cancelled)() {
            return Ok(());
        }
        // Not before, or a cancelled round would leave a verdict untold.
        (judged.iter()).for_each(|report| board.settle(&report.name, report.status));
        let mut elsewhere = board.failing();
        elsewhere.retain(|name| judged.iter().all(|report| report.name != *name));
        if !judged.is_empty() {
            self.tell(Round::Judged {
                report: &RunReport::of_runs(judged),
                failing_elsewhere: &elsewhere,
            });
        }
        self.hunt_in(session, passing, board)
    }

    fn hunt_in(&self, session: &Session, problems: Vec<Problem>, board: &mut Board) -> Result<()> {
        let Some(options) = self.hunt.as_ref().filter(|_| !problems.is_empty()) else {
            return Ok(());
        };
        let is_endless = problems.len() == 1 && options.count.is_none();
        let options = Options {
            time: options.time.or(is_endless.then_some(ENDLESS)),
            ..options.clone()
        };
        self.tell(Round::Hunting);
        let report = stress::stress(session, problems, &options)?;
        if !(session.cancelled)() {
            (report.problems.iter()).for_each(|hunt| board.settle(&hunt.name, hunt.status));
            self.tell(Round::Hunted(&report));
        }
        Ok(())
    }

    fn tell(&self, round: Round) {
        (self.emit)(Event::Watched(round));
    }
}

fn has_passed(report: &RunProblem) -> bool {
    report.status == Status::Passed && !report.results.is_empty()
}
