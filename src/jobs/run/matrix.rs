//! Schedules the runs, and judges each case as its last run ends.
//!
//! Runs are handed out case by case, so only a few cases' outputs are held at any moment.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::details::{DetailStore, keep_texts_once};
use super::history::{Due, History};
use super::judged_case::JudgedCase;
use crate::error::{Cancellable, Error, IsCancelled, Result, UnlessCancelled, stop_if};
use crate::explain;
use crate::judge::{case_texts, details, evidence};
use crate::problem::Input;
use crate::results::{Event, Evidence, Verdict};
use crate::sync::{into_inner, lock};
use crate::trial::{Outcomes, Programs, Run, Trial};
use crate::units::to_ms;

/// How many old failures are told of as soon as they are judged again.
const MOST_RETRIES_TOLD: usize = 3;

/// A case that some solution has started on. Its files are read once.
#[derive(Default)]
struct InProgress {
    input: OnceLock<Result<Input>>,
    outcomes: Mutex<Outcomes>,
}

/// The failure to show for one solution and verdict.
struct Shown {
    case: usize,
    evidence: Evidence,
    /// More of it than the evidence keeps.
    stderr: String,
}

struct Matrix<'a> {
    programs: &'a Programs<'a>,
    due: &'a [Due],
    /// Each with its place in `due`, and its solution.
    runs: Vec<(usize, usize)>,
    next_run: AtomicUsize,
    is_broken: AtomicBool,
    in_progress: Mutex<HashMap<usize, Arc<InProgress>>>,
    judged: Vec<OnceLock<JudgedCase>>,
    shown: Mutex<HashMap<(usize, Verdict), Shown>>,
    details: Mutex<DetailStore<'a>>,
}

/// Runs what the history lacks. If the jury could not be built, nothing is run.
pub(super) fn judge_all(programs: &Programs, history: &History) -> Cancellable<Vec<JudgedCase>> {
    let Programs {
        session,
        problem,
        jury,
        ..
    } = programs;
    let due = history.due_cases(programs);
    let runs = (due.iter().enumerate().filter(|_| jury.is_ok()))
        .flat_map(|(place, due)| due.solutions.iter().map(move |&solution| (place, solution)));
    let new_store = || DetailStore::new(problem, session.detail_bytes.load(Relaxed));
    let matrix = Matrix {
        programs,
        due: &due,
        runs: runs.collect(),
        next_run: AtomicUsize::new(0),
        is_broken: AtomicBool::new(false),
        in_progress: Mutex::default(),
        judged: problem.cases.iter().map(|_| OnceLock::new()).collect(),
        shown: Mutex::default(),
        details: new_store().into(),
    };
    (session.emit)(Event::Judging {
        problem: &problem.name,
        runs: matrix.runs.len(),
    });
    session.on_each_thread(|| {
        (matrix.work().unless_cancelled().map(drop))
            .inspect_err(|_| matrix.is_broken.store(true, Relaxed))
    })?;
    stop_if((session.cancelled)())?;
    let mut cases = matrix.finish();
    if jury.is_ok() {
        history.restore(programs, &due, &mut cases);
    }
    if session.settings.keeps_details {
        // Those from the history count too.
        let mut store = new_store();
        for (index, (judged, case)) in cases.iter_mut().zip(&problem.cases).enumerate() {
            keep_texts_once(judged, case)?;
            store.store(index, judged);
        }
        (session.detail_bytes).fetch_add(store.hand_back(&mut cases), Relaxed);
    }
    Ok(cases)
}

impl Matrix<'_> {
    fn work(&self) -> Cancellable<()> {
        let Programs {
            session, problem, ..
        } = self.programs;
        let cancelled = || self.is_broken.load(Relaxed) || (session.cancelled)();
        while let Some(&(place, solution)) = self.runs.get(self.next_run.fetch_add(1, Relaxed)) {
            let (due, case) = (&self.due[place], &problem.cases[self.due[place].case]);
            let started = Arc::clone(lock(&self.in_progress).entry(due.case).or_default());
            let input = started.input.get_or_init(|| Input::of_case(case));
            let input = input.as_ref().map_err(Error::clone)?;
            let outcome = self.programs.run(solution, input, &cancelled)?;
            (session.emit)(Event::Ran {
                problem: &problem.name,
                case: &case.name,
                solution: self.programs.name(solution),
                cpu_ms: to_ms(outcome.cpu),
            });
            let outcomes = {
                let mut outcomes = lock(&started.outcomes);
                outcomes.push((solution, outcome));
                (outcomes.len() == due.solutions.len()).then(|| std::mem::take(&mut *outcomes))
            };
            if let Some(outcomes) = outcomes {
                lock(&self.in_progress).remove(&due.case);
                let trial = self.programs.judge(input, outcomes, &cancelled)?;
                let judged = self.enter(due.case, &trial, &cancelled)?;
                self.announce(place, &judged);
                _ = self.judged[due.case].set(judged);
            }
        }
        Ok(())
    }

    fn announce(&self, place: usize, judged: &JudgedCase) {
        let (emit, due) = (self.programs.session.emit, &self.due[place]);
        for &solution in &due.solutions {
            emit(Event::Result {
                problem: &self.programs.problem.name,
                result: &judged.results[solution],
            });
        }
        if place < MOST_RETRIES_TOLD && self.due.len() > 1 {
            for &(solution, was) in &due.failed {
                emit(Event::Retried {
                    result: &judged.results[solution],
                    was,
                });
            }
        }
    }

    /// Takes from the trial all that the report needs, so that its outputs can be dropped.
    fn enter(
        &self,
        index: usize,
        trial: &Trial,
        cancelled: IsCancelled,
    ) -> Cancellable<JudgedCase> {
        let (programs, input) = (self.programs, &trial.input);
        let case = &programs.problem.cases[index];
        let mut judged =
            JudgedCase::of(programs, case, trial, programs.validity(input, cancelled)?);
        for run in &trial.runs {
            let rerun = (run.ruling.verdict.is_fault())
                .then(|| programs.rerun_on_case(trial, case, &[run.solution], "run"));
            if programs.session.settings.keeps_details {
                let mut details =
                    details(&input.text, input.answer_text(), &run.outcome, &run.ruling)
                        .map_err(Error::machine)?;
                if rerun.is_some() {
                    details.evidence.explanation = explain::from_trace(
                        &programs.program(run.solution).program,
                        &run.outcome.stderr,
                    );
                }
                details.evidence.rerun.clone_from(&rerun);
                judged.results[run.solution].details = Some(details.into());
            }
            if rerun.is_some() {
                let evidence =
                    evidence(&input.text, &run.outcome, &run.ruling).map_err(Error::machine)?;
                self.offer(index, run, Evidence { rerun, ..evidence });
            }
        }
        if let Some(first) = judged.results.iter_mut().find_map(|it| it.details.as_mut()) {
            first.case =
                Some(case_texts(&input.text, input.answer_text()).map_err(Error::machine)?);
            lock(&self.details).store(index, &mut judged);
        }
        Ok(judged)
    }

    /// Keeps the failure with the smallest input, whatever the order in which they come.
    fn offer(&self, case: usize, run: &Run, evidence: Evidence) {
        let (mut shown, kind) = (lock(&self.shown), (run.solution, run.ruling.verdict));
        if (shown.get(&kind))
            .is_none_or(|it| (evidence.input_bytes, case) < (it.evidence.input_bytes, it.case))
        {
            let stderr = run.outcome.stderr.clone();
            shown.insert(
                kind,
                Shown {
                    case,
                    evidence,
                    stderr,
                },
            );
        }
    }

    fn finish(self) -> Vec<JudgedCase> {
        let programs = self.programs;
        let mut cases: Vec<JudgedCase> = (self.judged.into_iter().zip(&programs.problem.cases))
            .map(|(judged, case)| {
                (judged.into_inner()).unwrap_or_else(|| JudgedCase::not_run(programs, case))
            })
            .collect();
        let first = &mut cases[0].results;
        for (result, built) in first.iter_mut().zip(&programs.builds) {
            result.evidence = built.as_ref().err().map(|it| it.evidence.clone().into());
        }
        if let (Err(fault), Some(result)) = (
            &programs.jury,
            first.iter_mut().find(|it| it.verdict == Verdict::Je),
        ) {
            result.evidence = Some(fault.evidence.clone().into());
        }
        into_inner(self.details).hand_back(&mut cases);
        for (
            (solution, _),
            Shown {
                case,
                mut evidence,
                stderr,
            },
        ) in into_inner(self.shown)
        {
            evidence.explanation =
                explain::from_trace(&programs.program(solution).program, &stderr);
            cases[case].results[solution].evidence = Some(evidence.into());
        }
        cases
    }
}
