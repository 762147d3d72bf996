//! The verdicts of a problem's last run, and which of them still hold. Only the others are run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use super::judged_case::JudgedCase;
use crate::limits::Limits;
use crate::problem::{Case, Problem};
use crate::results::named_files::NamedFiles;
use crate::results::{CaseResult, Verdict, keep_smallest_evidence};
use crate::trial::Programs;

#[derive(Default)]
pub struct History {
    /// By case.
    entries: HashMap<String, Entry>,
    /// A package's time limit is derived anew for each run.
    limits: Option<Limits>,
    files_read: BTreeMap<Option<String>, Vec<PathBuf>>,
    /// By solution.
    files: HashMap<String, Option<NamedFiles>>,
}

struct Entry {
    judged: JudgedCase,
    /// The solutions whose results no longer hold.
    stale: HashSet<String>,
}

/// The solutions to run on one case, by index.
pub(super) struct Due {
    pub case: usize,
    pub solutions: Vec<usize>,
    /// Those of them that failed on it last time, and were not meant to.
    pub failed: Vec<(usize, Verdict)>,
}

/// For each case and solution, the earlier result that stands.
type Kept<'a> = Vec<Vec<Option<&'a CaseResult>>>;

impl Entry {
    fn result_of(&self, solution: &str) -> Option<&CaseResult> {
        self.judged
            .results
            .iter()
            .find(|it| it.solution == solution)
    }
}

impl History {
    /// `is_stale` is given the names of a case and of a solution.
    pub fn invalidate(&mut self, is_stale: impl Fn(&str, &str) -> bool) {
        for Entry { judged, stale } in self.entries.values_mut() {
            let changed = (judged.results.iter()).filter(|it| is_stale(&it.case, &it.solution));
            stale.extend(changed.map(|it| it.solution.clone()));
        }
    }

    /// The files that went into each solution when it was last built; under `None`, into the jury.
    pub fn files_read(&self) -> &BTreeMap<Option<String>, Vec<PathBuf>> {
        &self.files_read
    }

    /// What is to be run: the last failures first.
    pub(super) fn due_cases(&self, programs: &Programs) -> Vec<Due> {
        let Programs {
            problem, builds, ..
        } = programs;
        let kept = self.kept(programs);
        let due = |(case, kept): (usize, &Vec<Option<&CaseResult>>)| {
            let mut solutions = Vec::from_iter(0..builds.len());
            solutions.retain(|&index| builds[index].is_ok() && kept[index].is_none());
            let entry = self.entries.get(&problem.cases[case].name);
            let failure = |&index: &usize| {
                let solution = &problem.solutions[index];
                let verdict = entry?.result_of(&solution.name)?.verdict;
                let has_failed = verdict.is_failure() && verdict != Verdict::Ce;
                (has_failed && solution.is_meant_right()).then_some((index, verdict))
            };
            Due {
                case,
                failed: solutions.iter().filter_map(failure).collect(),
                solutions,
            }
        };
        let mut due_cases: Vec<Due> = kept.iter().enumerate().map(due).collect();
        due_cases.retain(|due| !due.solutions.is_empty());
        due_cases.sort_by_key(|due| due.failed.is_empty());
        due_cases
    }

    fn kept(&self, programs: &Programs) -> Kept<'_> {
        let Programs {
            problem, builds, ..
        } = programs;
        let of_case = |case: &Case| {
            let entry = self.entries.get(&case.name);
            let entry = entry.filter(|_| self.limits == Some(problem.limits));
            let of_solution = |index: usize| {
                let name = &problem.solutions[index].name;
                let result = entry
                    .filter(|it| !it.stale.contains(name))?
                    .result_of(name)?;
                let was_unbuilt = matches!(result.verdict, Verdict::Ce | Verdict::Skip);
                let stands = match &builds[index] {
                    Ok(built) => !was_unbuilt && !built.program.is_cold.load(Relaxed),
                    Err(_) => was_unbuilt,
                };
                (stands && result.verdict != Verdict::Je).then_some(result)
            };
            (0..builds.len()).map(of_solution).collect()
        };
        let mut kept: Kept = problem.cases.iter().map(of_case).collect();
        while self.drop_joint_cases(problem, &mut kept) | drop_without_evidence(&mut kept) {}
        kept
    }

    /// Drops the rest of each case that must be judged as one. True if there was any.
    fn drop_joint_cases(&self, problem: &Problem, kept: &mut Kept) -> bool {
        let mut has_dropped = false;
        for (case, judged) in problem.cases.iter().zip(kept) {
            let entry = self.entries.get(&case.name);
            let is_whole = judged.iter().all(Option::is_some)
                && entry.is_some_and(|it| it.judged.results.len() == judged.len());
            // Both rest on comparing outputs with each other, and outputs are not kept.
            let is_joint =
                case.answer.is_none() || entry.is_some_and(|it| it.judged.answer_is_suspect);
            if is_joint && !is_whole {
                has_dropped |= judged.iter().any(Option::is_some);
                judged.fill(None);
            }
        }
        has_dropped
    }

    /// Fills in the results that `due_cases` left out.
    pub(super) fn restore(&self, programs: &Programs, due_cases: &[Due], cases: &mut [JudgedCase]) {
        let Programs {
            problem, builds, ..
        } = programs;
        let ran =
            HashMap::<_, _>::from_iter(due_cases.iter().map(|due| (due.case, &due.solutions)));
        for (case, judged) in cases.iter_mut().enumerate() {
            let Some(entry) = self.entries.get(&problem.cases[case].name) else {
                continue;
            };
            let ran = ran.get(&case).map_or(&[][..], |solutions| solutions);
            let not_run = (0..builds.len()).filter(|it| builds[*it].is_ok() && !ran.contains(it));
            let not_run: Vec<usize> = not_run.collect();
            for &index in &not_run {
                if let Some(result) = entry.result_of(&problem.solutions[index].name) {
                    judged.results[index] = result.clone();
                    let has_voted = matches!(result.verdict, Verdict::Ac | Verdict::Wa);
                    judged.answer_is_suspect &=
                        !(has_voted && problem.solutions[index].is_meant_right());
                }
            }
            if ran.is_empty() && !not_run.is_empty() {
                *judged = JudgedCase {
                    results: std::mem::take(&mut judged.results),
                    ..entry.judged.clone()
                };
            }
        }
        keep_smallest_evidence(cases.iter_mut().flat_map(|judged| &mut judged.results));
    }

    /// The files that the solution used, in this run or in the one whose results were kept.
    pub(super) fn files_of(&self, solution: &str) -> Option<NamedFiles> {
        self.files.get(solution).cloned().flatten()
    }

    pub(super) fn record(&mut self, programs: &Programs, cases: &[JudgedCase]) {
        let Programs {
            problem,
            jury,
            builds,
            ..
        } = programs;
        let entry = |(case, judged): (&Case, &JudgedCase)| {
            let (judged, stale) = (judged.clone(), HashSet::new());
            (case.name.clone(), Entry { judged, stale })
        };
        self.entries = problem.cases.iter().zip(cases).map(entry).collect();
        self.limits = Some(problem.limits);
        self.files_read
            .extend(jury.iter().map(|jury| (None, jury.files_read())));
        for (solution, built) in problem.solutions.iter().zip(builds) {
            if let (name, Ok(program)) = (&solution.name, built.as_ref().map(|it| &it.program)) {
                (self.files_read).insert(Some(name.clone()), program.inputs.clone());
                if program.has_been_tried() {
                    self.files.insert(name.clone(), program.files_used());
                }
            }
        }
    }
}

/// Drops the failures whose evidence lay with a result that is gone. True if there was any.
fn drop_without_evidence(kept: &mut Kept) -> bool {
    let kind = |result: &CaseResult| (result.solution.clone(), result.verdict);
    let results = kept.iter().flatten().flatten();
    let with_evidence = HashSet::<_>::from_iter(
        results
            .filter(|it| it.evidence.is_some())
            .map(|it| kind(it)),
    );
    let is_bare = |result: &mut &CaseResult| {
        result.verdict.is_failure()
            && result.verdict != Verdict::Ce
            && !with_evidence.contains(&kind(result))
    };
    let dropped = kept
        .iter_mut()
        .flatten()
        .filter_map(|result| result.take_if(is_bare));
    dropped.count() > 0
}
