//! The `watch` job: rounds of `run`, and perhaps `stress`, each cut short by the next save.

mod board;
mod lookout;
mod marks;
mod survey;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::error::Result;
use crate::explain;
use crate::problem::{Problem, Request};
use crate::results::{Event, Round, RunProblem, RunReport, Status};
use crate::run::{self, Needs};
use crate::session::{Session, Terms};
use crate::stress::{self, Options};
use crate::sync::lock;
use board::{Board, Borrowed};
use lookout::Lookout;
use survey::Survey;

/// How long a file may be gone or empty before that counts as a change.
const GRACE: Duration = Duration::from_millis(150);
/// A hunt that only a failure or a save ends.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub struct Watch<'a> {
    pub request: &'a Request,
    pub terms: Terms,
    pub sanitize: bool,
    /// With these, the problems that pass are stress-tested.
    pub hunt: Option<Options>,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub interrupted: &'a (dyn Fn() -> bool + Sync),
}

impl Watch<'_> {
    /// Goes on until Ctrl-C.
    pub fn keep(&self) -> Status {
        let (lookout, borrowed) = (Lookout::new(), Mutex::new(Borrowed::default()));
        let (mut board, mut next) = (Board::default(), Some(self.survey(&lookout)));
        while let Some(survey) = next {
            let changed = board.update(&survey, &mut lock(&borrowed));
            self.tell(Round::Began { changed: &changed });
            let is_outdated = AtomicBool::new(false);
            let cancelled = || is_outdated.load(Relaxed) || (self.interrupted)();
            next = std::thread::scope(|scope| {
                let scout = scope.spawn(|| {
                    let next = self.await_change(&survey, &lookout, &borrowed);
                    is_outdated.store(true, Relaxed);
                    next
                });
                let played = Session::new(self.terms, self.emit, &cancelled)
                    .and_then(|session| self.play(&session, &survey, &mut board));
                lock(&borrowed).learn(&board, &lookout);
                if !cancelled() {
                    played.unwrap_or_else(|error| self.tell(Round::Refused(&error)));
                    self.tell(Round::Waiting);
                }
                scout.join().unwrap_or_default()
            });
        }
        Status::Interrupted
    }

    fn survey(&self, lookout: &Lookout) -> Survey {
        Survey::take(self.request, self.hunt.is_some(), lookout)
    }

    /// `None` on Ctrl-C.
    fn await_change(
        &self,
        current: &Survey,
        lookout: &Lookout,
        borrowed: &Mutex<Borrowed>,
    ) -> Option<Survey> {
        loop {
            lookout.wait(current.patience, self.interrupted);
            if (self.interrupted)() {
                return None;
            }
            let mut next = self.survey(lookout);
            if next.may_be_midway(current) {
                lookout.wait(GRACE, self.interrupted);
                next = self.survey(lookout);
            }
            if next.differs_from(current, self.hunt.is_some()) || lock(borrowed).has_changed() {
                return Some(next);
            }
        }
    }

    /// Judges the problems that are due, then hunts in those that pass.
    fn play(&self, session: &Session, survey: &Survey, board: &mut Board) -> Result<()> {
        let (mut judged, mut passing) = (Vec::new(), Vec::new());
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
            board.settle(&problem.name, report.status);
            passing.extend(has_passed(&report).then_some(problem));
            judged.push(report);
        }
        if (session.cancelled)() {
            return Ok(());
        }
        let mut elsewhere = board.failing();
        elsewhere.retain(|name| judged.iter().all(|report| report.name != *name));
        if !judged.is_empty() {
            self.tell(Round::Judged {
                report: &RunReport::of_runs(judged),
                failing_elsewhere: &elsewhere,
            });
        }
        self.hunt_in(session, passing)
    }

    fn hunt_in(&self, session: &Session, problems: Vec<Problem>) -> Result<()> {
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
