//! Makes a failed run into a report: the evidence, the saved case, and how to repeat it.

use super::Options;
use super::contestant::Contestant;
use super::sample::Sample;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::exec::Outcome;
use crate::judge::{Judgement, evidence};
use crate::problem::save_found;
use crate::problem::{Case, Problem, Rerun, Solution};
use crate::results::{BenchFailure, Fault, Verdict};
use crate::text::show_path;

/// Some of the contestants on one input, judged.
pub(super) struct Scene<'s> {
    pub problem: &'s Problem,
    pub options: &'s Options,
    pub contestants: &'s [Contestant<'s>],
    pub sample: &'s Sample<'s>,
    /// Each with the index of its contestant. A "place" is an index into these.
    pub runs: &'s [(usize, Outcome)],
    pub judgement: &'s Judgement,
}

pub(super) fn unbuilt(fault: Fault) -> BenchFailure {
    BenchFailure {
        fault,
        input: None,
        case: None,
        saved: None,
        rerun: None,
    }
}

impl Scene<'_> {
    pub fn failure(&self, place: usize, warnings: &mut Vec<String>) -> Result<BenchFailure> {
        let (sample, rerun) = (self.sample, &self.problem.rerun);
        let spec = self.problem.spec.as_ref().map(|file| &file.spec);
        let mut failure = BenchFailure {
            input: Some(sample.describe(spec)),
            case: sample.case.map(|case| case.name.clone()),
            ..unbuilt(self.fault(place)?)
        };
        let mut saved = None;
        if sample.case.is_none() && self.options.save && failure.fault.verdict != Verdict::Je {
            match save_found(&self.problem.folder, &sample.input, self.vouched_answer()) {
                Ok(case) => saved = Some(case),
                Err(error) => warnings.push(format!("the input was not saved: {error}")),
            }
        }
        failure.rerun = Some(match (sample.case, saved) {
            (Some(case), _) => {
                self.rerun_case(place, Rerun::flag("-c", &case.name), case.answer.is_some())
            }
            (None, Some(saved)) => {
                failure.saved = Some(show_path(&saved.input));
                warnings.extend(saved.conflict);
                self.rerun_case(place, rerun.found_case(&saved.name), saved.has_our_answer)
            }
            (None, None) => self.rerun_search(place),
        });
        Ok(failure)
    }

    fn fault(&self, place: usize) -> Result<Fault> {
        let ruling = &self.judgement.rulings[place];
        let mut evidence =
            evidence(&self.sample.input, &self.runs[place].1, ruling).map_err(Error::machine)?;
        let may_be_brute = self.problem.reference.is_none()
            && self.contestants.len() > 1
            && self.solution(place).is_meant_right();
        let note = match ruling.verdict {
            Verdict::Tle if may_be_brute => Some(Solution::BRUTE_FORCE),
            Verdict::Wa if self.sample.answer.is_some() => {
                (self.sample.case.is_some_and(Case::was_found)).then_some(Case::FOUND_ANSWER)
            }
            _ => None,
        };
        evidence.notes.extend(note.map(str::to_owned));
        Ok(Fault {
            program: self.solution(place).name.clone(),
            verdict: ruling.verdict,
            message: ruling.message.clone(),
            evidence,
        })
    }

    fn solution(&self, place: usize) -> &Solution {
        self.contestants[self.runs[place].0].solution
    }

    /// Those that did not run count against a majority, and a lone survivor proves nothing.
    fn vouched_answer(&self) -> Option<&Blob> {
        let supporters = &self.judgement.supporters;
        let first = *supporters.first()?;
        let voters = (self.contestants.iter()).filter(|it| it.solution.is_meant_right());
        let is_vouched = self.problem.is_reference(self.solution(first))
            || (supporters.len() > 1 && 2 * supporters.len() > voters.count());
        is_vouched.then(|| &self.runs[first].1.stdout)
    }

    /// The culprit, and those whose outputs its own can be held against.
    fn with_witnesses(&self, culprit: usize) -> Vec<&str> {
        let has_output = |place: usize| self.judgement.rulings[place].verdict >= Verdict::Differ;
        (0..self.runs.len())
            .filter(|&place| place == culprit || has_output(place))
            .map(|place| self.solution(place).name.as_str())
            .collect()
    }

    fn rerun_case(&self, place: usize, mut flags: Vec<String>, has_answer: bool) -> String {
        let culprit = self.solution(place);
        // An interactor is as good as an answer.
        let is_judged = has_answer || self.problem.jury.interactor.is_some();
        let names = match is_judged {
            true => vec![culprit.name.as_str()],
            false => self.with_witnesses(place),
        };
        // Alone on a case with no answer, even a mended solution would not pass `run`.
        if !is_judged && names.len() == 1 {
            flags.extend(Rerun::flag("--runs", "1"));
            return self.problem.rerun.command("bench", &names, &flags);
        }
        flags.extend((!culprit.is_meant_right()).then(|| "--must-pass".to_owned()));
        self.problem.rerun.command("run", &names, &flags)
    }

    /// With nothing saved, the search must find the input again.
    fn rerun_search(&self, place: usize) -> String {
        let names = match self.judgement.rulings[place].verdict {
            Verdict::Differ => self.with_witnesses(place),
            _ => vec![self.solution(place).name.as_str()],
        };
        let flags = [
            self.options.search_flags.clone(),
            self.problem.constraints_flag(),
            vec!["--no-save".to_owned()],
        ]
        .concat();
        self.problem.rerun.command("bench", &names, &flags)
    }
}
