//! The `watch` job: rounds of `run`, and perhaps `stress`, each cut short by the next save.

mod changes;
mod dependencies;
mod notifications;
mod snapshot;
mod state;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use crate::build::Rejections;
use crate::error::{Cancellable, Result, Stop, stop_if};
use crate::explain;
use crate::jobs::run::{self, Needs};
use crate::jobs::searching::Options;
use crate::jobs::stress;
use crate::problem::{Problem, Request};
use crate::results::{Event, Round, RunProblem, RunReport, Status};
use crate::session::{self, Session};
use crate::sync::lock;
use changes::Changes;
use snapshot::Snapshot;
use state::State;

/// A search that only a failure or a save ends.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub struct Watch<'a> {
    pub request: &'a Request,
    pub session_settings: session::Settings,
    pub sanitize: bool,
    /// With these, the problems that pass are stress-tested.
    pub stress: Option<Options>,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub interrupted: &'a (dyn Fn() -> bool + Sync),
}

impl Watch<'_> {
    pub fn until_interrupted(&self) {
        let changes = Changes::new(self.request, self.stress.is_some());
        let (mut state, mut next) = (State::default(), Some(changes.snapshot()));
        let rejections = Rejections::default();
        while let Some(snapshot) = next {
            changes.begin_round();
            let changed = state.update(&snapshot, &mut lock(&changes.compiler_inputs));
            self.tell(Round::Began { changed: &changed });
            let is_outdated = AtomicBool::new(false);
            let cancelled = || is_outdated.load(Relaxed) || (self.interrupted)();
            next = std::thread::scope(|scope| {
                let waiting = scope.spawn(|| {
                    let next = changes.await_change(&snapshot, self.interrupted);
                    is_outdated.store(true, Relaxed);
                    next
                });
                let done = Session::new(self.session_settings, self.emit, &cancelled)
                    .map_err(Stop::from)
                    .and_then(|mut session| {
                        session.builder.rejections = Some(rejections.clone());
                        self.do_round(&session, &snapshot, &mut state, &changes)
                    });
                if !cancelled() {
                    changes.end_round(&snapshot);
                    if let Err(Stop::Failed(error)) = done {
                        self.tell(Round::Refused(&error));
                    }
                    self.tell(Round::Waiting);
                }
                waiting.join().unwrap_or_default()
            });
        }
    }

    /// Judges the problems that are due, then stress-tests those that pass.
    fn do_round(
        &self,
        session: &Session,
        snapshot: &Snapshot,
        state: &mut State,
        changes: &Changes,
    ) -> Cancellable<()> {
        let (began, mut judged, mut passing) = (SystemTime::now(), Vec::new(), Vec::new());
        for (problem, _) in snapshot.problems.as_ref().map_err(Clone::clone)? {
            let Some(history) = state.due(&problem.name) else {
                continue;
            };
            let mut problem = problem.clone();
            run::prepare(session, &mut problem, Needs::Answers)?;
            if self.sanitize {
                explain::sanitize(&mut problem);
            }
            if self.stress.is_some() && problem.cases.is_empty() && !problem.is_dormant {
                state.settle(&problem.name, Status::Passed);
                passing.push(problem);
                continue;
            }
            let report = run::run_again(session, &problem, history)?;
            changes.learn(&problem.name, history, began);
            passing.extend(has_passed(&report).then_some(problem));
            judged.push(report);
        }
        stop_if((session.cancelled)())?;
        // Not before, or a cancelled round would leave a verdict untold.
        (judged.iter()).for_each(|report| state.settle(&report.name, report.status));
        let mut elsewhere = state.failing();
        elsewhere.retain(|name| judged.iter().all(|report| report.name != *name));
        if !judged.is_empty() {
            self.tell(Round::Judged {
                report: &RunReport::of_runs(judged),
                failing_elsewhere: &elsewhere,
            });
        }
        Ok(self.stress_test(session, passing, state)?)
    }

    fn stress_test(
        &self,
        session: &Session,
        problems: Vec<Problem>,
        state: &mut State,
    ) -> Result<()> {
        let Some(options) = self.stress.as_ref().filter(|_| !problems.is_empty()) else {
            return Ok(());
        };
        let is_endless = problems.len() == 1 && options.count.is_none();
        let options = Options {
            time: options.time.or(is_endless.then_some(ENDLESS)),
            ..options.clone()
        };
        self.tell(Round::Stressing);
        let report = stress::stress(session, problems, &options)?;
        if !(session.cancelled)() {
            (report.problems.iter()).for_each(|it| state.settle(&it.name, it.status));
            self.tell(Round::Stressed { report: &report });
        }
        Ok(())
    }

    fn tell(&self, round: Round) {
        (self.emit)(Event::Watch(round));
    }
}

fn has_passed(report: &RunProblem) -> bool {
    report.status == Status::Passed && !report.results.is_empty()
}
