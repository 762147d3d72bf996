//! `run` as tests: one for each solution and case.

use quick_junit::{TestCase, TestSuite};

use super::{ToJunit, class_of, duration, failure_text, suite, test, test_of_invalid};
use crate::report::tone::Tone;
use crate::results::{CaseResult, CaseTexts, Evidence, RunProblem, SolutionSummary};

impl ToJunit for RunProblem {
    fn suite(&self) -> Option<TestSuite> {
        let mut tests = Vec::new();
        for (index, solution) in self.solutions.iter().enumerate() {
            let class = class_of(&self.name, &solution.name);
            let rows = self.results.chunks(self.solutions.len());
            for (result, row) in self.results_of(index).zip(rows) {
                tests.push(test_of_result(&class, solution, result, row));
            }
            for (broken, number) in solution.broken_promises.iter().zip(1..) {
                let name = format!("promise {number}");
                let message = format!("{} {broken}", solution.name);
                let kind = "broken promise";
                tests.push(test(&class, &name, Tone::Failed, kind, &message, ""));
            }
        }
        tests.extend((self.invalid.iter()).map(|invalid| test_of_invalid(&self.name, invalid)));
        Some(suite(&self.name, tests, &self.warnings, &self.errors))
    }
}

fn test_of_result(
    class: &str,
    solution: &SolutionSummary,
    result: &CaseResult,
    row: &[CaseResult],
) -> TestCase {
    let (verdict, tone) = (result.verdict, Tone::of_result(result, solution));
    let message = match tone {
        Tone::Passed => result.message.clone(),
        _ => format!("{verdict}: {}", result.message),
    };
    let found = (tone <= Tone::Failed).then(|| evidence_of(result, row));
    let body =
        (found.flatten()).map(|it| failure_text(&solution.name, verdict, &result.message, &it));
    let (kind, body) = (verdict.to_string(), body.unwrap_or_default());
    let mut test = test(class, &result.case, tone, &kind, &message, &body);
    test.set_time(duration(result.cpu_ms));
    test
}

fn evidence_of(result: &CaseResult, row: &[CaseResult]) -> Option<Evidence> {
    result.evidence.as_deref().cloned().or_else(|| {
        let input = CaseTexts::of(row).map(|texts| &texts.input);
        Some(Evidence {
            input: input.filter(|it| it.is_whole).map(|it| it.text.clone()),
            ..result.details.as_ref()?.evidence.clone()
        })
    })
}
