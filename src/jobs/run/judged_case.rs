//! One case, judged.

use crate::judge::{Validity, stderr_tail, violation};
use crate::problem::Case;
use crate::results::{CaseResult, Clip, Verdict};
use crate::spec::Strictness;
use crate::text::lossless;
use crate::trial::{Programs, Trial};
use crate::units::{KB, to_ms};

/// With more cases than this, less of each output is kept.
const FEW_CASES: usize = 200;

#[derive(Clone)]
pub(super) struct JudgedCase {
    /// One for each solution.
    pub results: Vec<CaseResult>,
    pub answer_is_suspect: bool,
    /// Its `AGREE` rests on solutions that are meant to fail.
    pub is_unsupported: bool,
    /// Where the input breaks the spec.
    pub spec_violation: Option<String>,
    pub validity: Validity,
}

impl JudgedCase {
    /// With the verdicts of the solutions that could not be built.
    pub fn not_run(programs: &Programs, case: &Case) -> Self {
        let results =
            (programs.problem.solutions.iter().zip(&programs.builds)).map(|(solution, built)| {
                CaseResult {
                    breaks_promise: false,
                    case: case.name.clone(),
                    solution: solution.name.clone(),
                    verdict: built.as_ref().err().map_or(Verdict::Je, |it| it.verdict),
                    cpu_ms: 0.0,
                    wall_ms: 0.0,
                    memory_kb: 0,
                    message: match (built, &programs.jury) {
                        (Err(unbuilt), _) => unbuilt.message.clone(),
                        (_, Err(fault)) => format!("{}: {}", fault.program, fault.message),
                        _ => String::new(),
                    },
                    score: None,
                    has_note: false,
                    output: None,
                    output_bytes: None,
                    stderr: String::new(),
                    evidence: None,
                    details: None,
                }
            });
        Self {
            results: results.collect(),
            answer_is_suspect: false,
            is_unsupported: false,
            spec_violation: None,
            validity: Validity::Valid,
        }
    }

    pub fn of(programs: &Programs, case: &Case, trial: &Trial, validity: Validity) -> Self {
        let (problem, mut results) = (programs.problem, Self::not_run(programs, case).results);
        for run in &trial.runs {
            let (result, ruling) = (&mut results[run.solution], &run.ruling);
            (result.verdict, result.score) = (ruling.verdict, ruling.score);
            result.message.clone_from(&ruling.message);
            result.has_note =
                ruling.verdict == Verdict::Ac && !ruling.message.is_empty() && !ruling.is_jurys;
            (result.cpu_ms, result.wall_ms) = (to_ms(run.outcome.cpu), to_ms(run.outcome.wall));
            result.memory_kb = run.outcome.peak_memory / KB;
            if case.answer.is_none() && ruling.verdict.has_output() && run.outcome.talk.is_none() {
                let (printed, is_few) = (&run.outcome.stdout, problem.cases.len() <= FEW_CASES);
                let most = if is_few { Clip::LONGEST } else { Clip::START };
                result.output = printed.slice(0, most).ok().map(|start| lossless(&start));
                result.output_bytes = Some(printed.len()).filter(|&size| size > most as u64);
            }
            if programs.session.settings.verbose && !ruling.verdict.is_fault() {
                result.stderr = stderr_tail(&run.outcome.stderr);
            }
            if ruling.verdict == Verdict::Wa && case.was_found() && case.answer.is_some() {
                result.message += &format!("; {}", Case::FOUND_ANSWER);
            }
        }
        let agreeing = (trial.runs.iter()).filter(|run| run.ruling.verdict == Verdict::Agree);
        let agreeing = Vec::from_iter(agreeing.map(|run| programs.solution(run.solution)));
        let spec_violation = match violation(problem, case, &trial.input.text, Strictness::Exact) {
            Ok(invalid) => invalid.map(|it| it.to_string()),
            Err(error) => Some(error.message),
        };
        Self {
            results,
            answer_is_suspect: trial.answer_is_suspect,
            is_unsupported: !agreeing.is_empty()
                && agreeing.iter().filter(|it| it.is_meant_right()).count() < 2
                && !agreeing.iter().any(|it| problem.is_reference(it)),
            spec_violation,
            validity,
        }
    }
}
