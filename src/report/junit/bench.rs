//! `bench` as tests: one for each solution, with its figures as properties.

use quick_junit::{TestCase, TestSuite};

use super::{ToJunit, class_of, duration, suite, test, test_of_fault, test_of_skip};
use crate::report::evidence;
use crate::report::page::Page;
use crate::report::tone::Tone;
use crate::results::{BenchFailure, BenchProblem, Timing};

const NAME: &str = "bench";

impl ToJunit for BenchProblem {
    fn suite(&self) -> Option<TestSuite> {
        let failures = self.failures.iter();
        let mut tests = Vec::from_iter(failures.map(|it| test_of_failure(&self.name, it)));
        for timing in &self.timings {
            if (self.failures.iter()).all(|it| it.fault.program != timing.solution) {
                tests.push(test_of_timing(&self.name, timing));
            }
        }
        tests.extend((self.skipped.iter()).map(|it| test_of_skip(&self.name, NAME, it)));
        Some(suite(&self.name, tests, &self.warnings, &self.errors))
    }
}

fn test_of_failure(problem: &str, failure: &BenchFailure) -> TestCase {
    let more = Page::plain(|page| {
        for (label, fact) in [("on", &failure.input), ("saved as", &failure.saved)] {
            (fact.iter()).for_each(|fact| page.paragraph(0, &format!("{label} {fact}")));
        }
        if let Some(command) = &failure.rerun {
            evidence::command(page, 0, "check a fix with: ", command);
        }
    });
    test_of_fault(problem, NAME, &failure.fault, &more)
}

/// The test for a solution that has no failure.
fn test_of_timing(problem: &str, timing: &Timing) -> TestCase {
    let (class, kind) = (class_of(problem, &timing.solution), timing.verdict);
    let tone = match Tone::of(timing.verdict, timing.is_excused) {
        Tone::Broken | Tone::Failed => Tone::Unchecked,
        Tone::Passed if timing.cpu.is_none() => Tone::Unchecked,
        tone => tone,
    };
    let message = match tone {
        Tone::Passed => String::new(),
        Tone::Unchecked if timing.cpu.is_some() => format!("{kind}: timed, but not checked"),
        Tone::Unchecked => format!("{kind}: not timed"),
        _ => kind.to_string(),
    };
    let mut test = test(&class, NAME, tone, &kind.to_string(), &message, "");
    test.time = timing.cpu.as_ref().map(|cpu| duration(cpu.median_ms));
    let figures = [
        ("median_ms", timing.cpu.as_ref().map(|it| it.median_ms)),
        ("spread_ms", timing.cpu.as_ref().map(|it| it.spread_ms)),
        ("startup_ms", timing.startup.as_ref().map(|it| it.cpu_ms)),
        ("slowest_ms", timing.slowest.as_ref().map(|it| it.cpu_ms)),
    ];
    for (name, ms) in figures {
        if let Some(ms) = ms {
            test.add_property((name, format!("{ms:.3}").as_str()));
        }
    }
    test
}
