//! Schedules the runs, and judges each case as its last run ends.
//!
//! Runs are handed out case by case, so only a few cases' outputs are held at any moment.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use super::details::DetailStore as Shelf;
use super::history::{Due, History};
use super::judged_case::JudgedCase as Row;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::{Outcome, Runner, Task};
use crate::explain;
use crate::judge::{
    Attempt, Comparer, Matter, Ruling, Validity, case_texts, details, evidence, judge, read_input,
};
use crate::problem::{Case, Problem, Rerun, Solution};
use crate::results::{CaseResult, Details, Event, Evidence, Verdict};
use crate::session::{Builds, Convened, Session};
use crate::spec::Strictness;
use crate::sync::{into_inner, lock};
use crate::units::{KB, to_ms};

/// How many old failures are told of as soon as they are judged again.
const MOST_RETRIES_TOLD: usize = 3;

/// The failure to show for one solution and verdict.
struct Exhibit {
    case: usize,
    evidence: Evidence,
    /// More of it than the evidence keeps.
    stderr: String,
}

struct Matrix<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    /// With an error, nothing is run.
    jury: &'a Convened<'a>,
    builds: &'a Builds,
    agenda: &'a [Due],
    /// Each with its place in the agenda, and its solution.
    runs: Vec<(usize, usize)>,
    next_run: AtomicUsize,
    is_broken: AtomicBool,
    /// For each case in progress, the runs that have ended.
    pending: Mutex<HashMap<usize, Vec<(usize, Outcome)>>>,
    rows: Vec<OnceLock<Row>>,
    exhibits: Mutex<HashMap<(usize, Verdict), Exhibit>>,
    shelf: Mutex<Shelf<'a>>,
}

/// Runs what the history lacks. `None` if it was cancelled.
pub(super) fn fill(
    session: &Session,
    problem: &Problem,
    (jury, builds): &(Convened, Builds),
    history: &History,
) -> Result<Option<Vec<Row>>> {
    let agenda = history.due_cases(problem, builds);
    let runs = (agenda.iter().enumerate().filter(|_| jury.is_ok()))
        .flat_map(|(place, due)| due.solutions.iter().map(move |&solution| (place, solution)));
    let new_shelf = || Shelf::new(problem, session.detail_bytes.load(Ordering::Relaxed));
    let matrix = Matrix {
        session,
        problem,
        jury,
        builds,
        agenda: &agenda,
        runs: runs.collect(),
        next_run: AtomicUsize::new(0),
        is_broken: AtomicBool::new(false),
        pending: Mutex::default(),
        rows: problem.cases.iter().map(|_| OnceLock::new()).collect(),
        exhibits: Mutex::default(),
        shelf: new_shelf().into(),
    };
    (session.emit)(Event::Judging {
        problem: &problem.name,
        runs: matrix.runs.len(),
    });
    session.on_each_worker(|runner| {
        (matrix.work(runner)).inspect_err(|_| matrix.is_broken.store(true, Ordering::Relaxed))
    })?;
    if (session.cancelled)() {
        return Ok(None);
    }
    let mut rows = matrix.into_rows();
    if jury.is_ok() {
        history.restore(problem, builds, &agenda, &mut rows);
    }
    if session.keeps_details {
        // Those from the history count too.
        let mut shelf = new_shelf();
        for (index, (row, case)) in rows.iter_mut().zip(&problem.cases).enumerate() {
            keep_texts_once(row, case)?;
            shelf.store(index, row);
        }
        (session.detail_bytes).fetch_add(shelf.hand_back(&mut rows), Ordering::Relaxed);
    }
    Ok(Some(rows))
}

/// A row whose results come from several runs may have its case's texts twice, or not at all.
fn keep_texts_once(row: &mut Row, case: &Case) -> Result<()> {
    let mut all = Vec::from_iter(row.results.iter_mut().flat_map(|it| &mut it.details));
    let copies = all.iter_mut().filter_map(|details| details.case.take());
    let longest = copies.max_by_key(|texts| texts.input.text.len());
    if let Some(first) = all.first_mut() {
        first.case = Some(match longest {
            Some(texts) => texts,
            None => {
                let answer = case.read_answer()?.map(|answer| answer.text);
                case_texts(&case.read_input()?, answer.as_ref()).map_err(Error::machine)?
            }
        });
    }
    Ok(())
}

impl Matrix<'_> {
    fn work(&self, runner: &mut Runner) -> Result<()> {
        let Ok(jury) = self.jury else {
            return Ok(());
        };
        let cancelled = || self.is_broken.load(Ordering::Relaxed) || (self.session.cancelled)();
        loop {
            let run = self.next_run.fetch_add(1, Ordering::Relaxed);
            let Some(&(place, solution)) = self.runs.get(run) else {
                return Ok(());
            };
            let (due, Ok(program)) = (&self.agenda[place], &self.builds[solution]) else {
                continue;
            };
            let case = due.case;
            let input = self.problem.cases[case].read_input()?;
            let task = Task::new(program, &input, &self.problem.solutions[solution].limits);
            let (own, is_interactive) = (&self.problem.cases[case], jury.is_interactive());
            let answer = is_interactive
                .then(|| own.read_answer())
                .transpose()?
                .flatten();
            let (options, answer) = (
                self.problem.options_of(own),
                answer.as_ref().map(|it| &it.text),
            );
            let Some(outcome) = jury.run(runner, task, options, answer, &cancelled)? else {
                return Ok(());
            };
            if let Some(outcomes) = self.complete(due, solution, outcome) {
                let hearing = Comparer {
                    jury,
                    runner,
                    matter: Matter {
                        input: &input,
                        options,
                    },
                    trusts_equal_outputs: false,
                };
                let row = self.judge_case(hearing, case, &outcomes)?;
                if place < MOST_RETRIES_TOLD && self.agenda.len() > 1 && !cancelled() {
                    for &(solution, was) in &due.failed {
                        let result = &row.results[solution];
                        (self.session.emit)(Event::Retried { result, was });
                    }
                }
                _ = self.rows[case].set(row);
            }
            (self.session.emit)(Event::Advanced);
        }
    }

    /// Files one outcome, and gives back all of its case's if it was the last.
    fn complete(
        &self,
        due: &Due,
        solution: usize,
        outcome: Outcome,
    ) -> Option<Vec<(usize, Outcome)>> {
        let mut pending = lock(&self.pending);
        let outcomes = pending.entry(due.case).or_default();
        outcomes.push((solution, outcome));
        outcomes.sort_by_key(|(solution, _)| *solution);
        (outcomes.len() == due.solutions.len()).then(|| pending.remove(&due.case))?
    }

    fn judge_case(
        &self,
        mut hearing: Comparer,
        index: usize,
        outcomes: &[(usize, Outcome)],
    ) -> Result<Row> {
        let input = hearing.matter.input;
        let case = &self.problem.cases[index];
        let attempts: Vec<Attempt> = (outcomes.iter())
            .map(|(solution, outcome)| Attempt {
                solution: &self.problem.solutions[*solution],
                outcome,
            })
            .collect();
        let answer = case.read_answer()?;
        let judgement = judge(&mut hearing, &attempts, answer.as_ref())?;
        let answer = answer.as_ref().map(|answer| &answer.text);
        let mut row = self.blank_row(case);
        row.validity = hearing.jury.validity(hearing.runner, hearing.matter)?;
        row.answer_is_suspect = judgement.answer_is_suspect;
        let agreeing = attempts
            .iter()
            .zip(&judgement.rulings)
            .filter(|(_, ruling)| ruling.verdict == Verdict::Agree);
        let agreeing: Vec<&Solution> = agreeing.map(|(attempt, _)| attempt.solution).collect();
        row.is_unsupported = !agreeing.is_empty()
            && agreeing
                .iter()
                .filter(|solution| solution.is_meant_right())
                .count()
                < 2
            && !agreeing
                .iter()
                .any(|solution| self.problem.is_reference(solution));
        row.spec_violation = self.problem.spec.as_ref().and_then(|file| {
            match read_input(&file.spec, input, case.input.path(), Strictness::Exact) {
                Ok(read) => read.err().map(|invalid| invalid.to_string()),
                Err(error) => Some(error.message),
            }
        });
        for ((solution, outcome), ruling) in outcomes.iter().zip(judgement.rulings) {
            let result = &mut row.results[*solution];
            result.verdict = ruling.verdict;
            result.message.clone_from(&ruling.message);
            result.score = ruling.score;
            result.has_note =
                ruling.verdict == Verdict::Ac && !ruling.message.is_empty() && !ruling.is_jurys;
            (result.cpu_ms, result.wall_ms) = (to_ms(outcome.cpu), to_ms(outcome.wall));
            result.memory_kb = outcome.peak_memory / KB;
            if ruling.verdict == Verdict::Wa && case.was_found() && case.answer.is_some() {
                result.message += &format!("; {}", Case::FOUND_ANSWER);
            }
            if self.session.keeps_details {
                let details = self.details(case, *solution, (input, answer), outcome, &ruling);
                result.details = Some(details.map_err(Error::machine)?.into());
            }
            if ruling.verdict <= Verdict::Differ {
                let evidence = evidence(input, outcome, &ruling).map_err(Error::machine)?;
                self.offer(
                    (*solution, ruling.verdict),
                    Exhibit {
                        case: index,
                        evidence,
                        stderr: outcome.stderr.clone(),
                    },
                );
            }
        }
        if let Some(first) = row.results.iter_mut().find_map(|it| it.details.as_mut()) {
            first.case = Some(case_texts(input, answer).map_err(Error::machine)?);
            lock(&self.shelf).store(index, &mut row);
        }
        Ok(row)
    }

    fn details(
        &self,
        case: &Case,
        solution: usize,
        (input, answer): (&Blob, Option<&Blob>),
        outcome: &Outcome,
        ruling: &Ruling,
    ) -> std::io::Result<Details> {
        let mut details = details(input, answer, outcome, ruling)?;
        if let (true, Ok(program)) = (ruling.verdict <= Verdict::Differ, &self.builds[solution]) {
            details.evidence.explanation = explain::from_trace(program, &outcome.stderr);
            details.evidence.rerun = Some(rerun(self.problem, case, solution));
        }
        Ok(details)
    }

    /// Keeps the failure with the smallest input, whatever the order in which they come.
    fn offer(&self, kind: (usize, Verdict), exhibit: Exhibit) {
        let rank = |exhibit: &Exhibit| (exhibit.evidence.input_bytes, exhibit.case);
        let mut exhibits = lock(&self.exhibits);
        if exhibits
            .get(&kind)
            .is_none_or(|kept| rank(&exhibit) < rank(kept))
        {
            exhibits.insert(kind, exhibit);
        }
    }

    /// A row with the verdicts of the solutions that could not be built.
    fn blank_row(&self, case: &Case) -> Row {
        let results = self
            .problem
            .solutions
            .iter()
            .zip(self.builds)
            .map(|(solution, built)| {
                let unbuilt = built.as_ref().err();
                CaseResult {
                    breaks_promise: false,
                    case: case.name.clone(),
                    solution: solution.name.clone(),
                    verdict: unbuilt.map_or(Verdict::Je, |unbuilt| unbuilt.verdict),
                    cpu_ms: 0.0,
                    wall_ms: 0.0,
                    memory_kb: 0,
                    message: match (unbuilt, self.jury) {
                        (Some(unbuilt), _) => unbuilt.message.clone(),
                        (None, Err(fault)) => format!("{}: {}", fault.program, fault.message),
                        (None, Ok(_)) => String::new(),
                    },
                    score: None,
                    has_note: false,
                    evidence: None,
                    details: None,
                }
            });
        Row {
            results: results.collect(),
            answer_is_suspect: false,
            is_unsupported: false,
            spec_violation: None,
            validity: Validity::Valid,
        }
    }

    fn into_rows(mut self) -> Vec<Row> {
        let judged = std::mem::take(&mut self.rows)
            .into_iter()
            .zip(&self.problem.cases);
        let mut rows: Vec<Row> = judged
            .map(|(row, case)| row.into_inner().unwrap_or_else(|| self.blank_row(case)))
            .collect();
        for (result, built) in rows[0].results.iter_mut().zip(self.builds) {
            result.evidence = built
                .as_ref()
                .err()
                .map(|unbuilt| unbuilt.evidence.clone().into());
        }
        if let (Err(fault), Some(first)) = (
            self.jury,
            rows[0]
                .results
                .iter_mut()
                .find(|it| it.verdict == Verdict::Je),
        ) {
            first.evidence = Some(fault.evidence.clone().into());
        }
        into_inner(self.shelf).hand_back(&mut rows);
        let exhibits = into_inner(self.exhibits);
        for ((solution, _), exhibit) in exhibits {
            let (case, mut evidence) = (exhibit.case, exhibit.evidence);
            let program = self.builds[solution].as_ref().ok();
            evidence.explanation = program.and_then(|it| explain::from_trace(it, &exhibit.stderr));
            evidence.rerun = Some(rerun(self.problem, &self.problem.cases[case], solution));
            rows[case].results[solution].evidence = Some(evidence.into());
        }
        rows
    }
}

/// A command that fails until the solution is fixed.
fn rerun(problem: &Problem, case: &Case, solution: usize) -> String {
    let own = &problem.solutions[solution];
    let is_excused = !own.is_meant_right();
    // With no answer, a solution can be judged only beside the others. Under `--must-pass`,
    // other wrong ones would keep the command failing.
    let is_company = |other: &Solution| {
        case.answer.is_none()
            && problem.jury.interactor.is_none()
            && (!is_excused || other.is_meant_right())
    };
    let names: Vec<&str> = (problem.solutions.iter())
        .filter(|other| other.name == own.name || is_company(other))
        .map(|other| other.name.as_str())
        .collect();
    let mut flags = Rerun::flag("-c", &case.name);
    flags.extend(is_excused.then(|| "--must-pass".to_owned()));
    problem.rerun.command("run", &names, &flags)
}
