//! Shows a finished report as its job would have, event by event.

use super::Reporter;
use crate::results::{
    BenchReport, Event, Evidence, Explained, RunReport, Status, StressReport, Verdict,
};

impl Reporter {
    pub fn replay_run(&self, report: &RunReport) -> Status {
        for problem in &report.problems {
            self.on_event(Event::Judged(problem));
            let shows_all = problem.shows_all(self.verbose);
            for (index, solution) in problem.solutions.iter().enumerate() {
                let is_shown = shows_all || !solution.as_expected;
                for result in problem.results_of(index).filter(|_| is_shown) {
                    if let Some(evidence) = &result.evidence {
                        self.explain(&solution.name, result.verdict, Some(&result.case), evidence);
                    }
                }
            }
        }
        self.finish_run(report)
    }

    pub fn replay_stress(&self, report: &StressReport) -> Status {
        for problem in &report.problems {
            (problem.inferred.iter()).for_each(|it| self.on_event(Event::Inferred(it)));
            self.on_event(Event::Stressed(problem));
            for fault in problem.failures.iter().flat_map(|failure| &failure.faults) {
                self.explain(&fault.program, fault.verdict, None, &fault.evidence);
            }
        }
        self.finish_stress(report)
    }

    pub fn replay_bench(&self, report: &BenchReport) -> Status {
        for problem in &report.problems {
            (problem.inferred.iter()).for_each(|it| self.on_event(Event::Inferred(it)));
            self.on_event(Event::Benched(problem));
        }
        self.finish_bench(report)
    }

    fn explain(&self, solution: &str, verdict: Verdict, case: Option<&str>, evidence: &Evidence) {
        if let Some(explanation) = &evidence.explanation {
            self.on_event(Event::Explained(Explained {
                solution,
                verdict,
                case,
                explanation,
            }));
        }
    }
}
