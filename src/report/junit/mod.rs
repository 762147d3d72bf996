//! A report as JUnit XML: a suite for each problem. It has a failure or an error exactly when the
//! exit code is not 0.

mod bench;
mod run;
mod stress;
mod validate;

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::page::Page;
use super::tone::Tone;
use super::{evidence, explanation};
use crate::results::{Evidence, Explained, Fault, Invalid, Report, Status, Verdict};
use crate::text::escape;

/// A problem's results, as tests.
pub trait ToJunit {
    fn suite(&self) -> Option<TestSuite>;
}

/// An error has no problems.
impl ToJunit for () {
    fn suite(&self) -> Option<TestSuite> {
        None
    }
}

pub fn write<P: ToJunit>(report: &Report<P>, sink: &mut dyn Write) -> io::Result<()> {
    let mut document = quick_junit::Report::new("crosscheck");
    document.add_test_suites(report.problems.iter().filter_map(P::suite));
    let is_red = document.failures + document.errors > 0;
    let trouble = match (report.status, &report.error) {
        (Status::Interrupted, _) => Some(("interrupted", "the results are incomplete")),
        (_, Some(error)) => Some(("nothing proven", error.as_str())),
        (Status::Failed | Status::Unproven, None) if !is_red => {
            Some(("not passed", "run it without --format to see why"))
        }
        _ => None,
    };
    if let Some((name, message)) = trouble {
        let mut suite = TestSuite::new("crosscheck");
        suite.add_test_case(test("crosscheck", name, Tone::Broken, name, message, ""));
        document.add_test_suite(suite);
    }
    let time = document.test_suites.iter().filter_map(|suite| suite.time);
    document.set_time(time.fold(Duration::ZERO, Duration::saturating_add));
    // Through a buffer, so that a closed pipe is told from a full disk.
    sink.write_all(document.to_string().map_err(io::Error::other)?.as_bytes())
}

/// The problem's errors follow `tests`, each as a test of its own.
fn suite(name: &str, tests: Vec<TestCase>, warnings: &[String], errors: &[String]) -> TestSuite {
    let mut suite = TestSuite::new(line(name));
    let time = tests.iter().filter_map(|test| test.time);
    suite.set_time(time.fold(Duration::ZERO, Duration::saturating_add));
    suite.add_test_cases(tests);
    for (error, number) in errors.iter().zip(1..) {
        let title = format!("error {number}");
        suite.add_test_case(test(
            &undotted(name),
            &title,
            Tone::Broken,
            "error",
            error,
            "",
        ));
    }
    if !warnings.is_empty() {
        suite.set_system_err(lines(&Page::plain(|page| page.notices(warnings, &[]))));
    }
    suite
}

fn class_of(problem: &str, solution: &str) -> String {
    format!("{}.{}", undotted(problem), undotted(solution))
}

/// Jenkins takes what follows the last dot for the class, and the rest for its package.
fn undotted(name: &str) -> String {
    name.replace('.', "_")
}

fn test(class: &str, name: &str, tone: Tone, kind: &str, message: &str, body: &str) -> TestCase {
    let mut status = match tone {
        Tone::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
        Tone::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Tone::Unchecked => TestCaseStatus::skipped(),
        Tone::Meant | Tone::Passed => TestCaseStatus::success(),
    };
    status.set_type(kind).set_message(line(message));
    // Some readers show only the body.
    status.set_description(lines(if body.is_empty() { message } else { body }));
    let mut test = TestCase::new(line(name), status);
    test.set_classname(line(class));
    if tone == Tone::Meant {
        test.set_system_out(line(&format!("as meant, {message}")));
    } else if tone == Tone::Passed && !message.is_empty() {
        test.set_system_out(line(message));
    }
    test
}

/// `more` is what to say after the evidence.
fn test_of_fault(problem: &str, name: &str, fault: &Fault, more: &str) -> TestCase {
    let (verdict, class) = (fault.verdict, class_of(problem, &fault.program));
    let body = failure_text(&fault.program, verdict, &fault.message, &fault.evidence);
    let (kind, message) = (verdict.to_string(), format!("{verdict}: {}", fault.message));
    let body = format!("{body}\n{more}");
    test(
        &class,
        name,
        Tone::of(verdict, false),
        &kind,
        &message,
        &body,
    )
}

fn test_of_skip(problem: &str, name: &str, solution: &str) -> TestCase {
    let (class, message) = (
        class_of(problem, solution),
        "SKIP: it could not be built here",
    );
    test(&class, name, Tone::Unchecked, "SKIP", message, "")
}

fn test_of_invalid(problem: &str, invalid: &Invalid) -> TestCase {
    let body = Page::plain(|page| super::validate::fault(page, invalid, true));
    let (class, message) = (class_of(problem, "inputs"), invalid.to_string());
    test(
        &class,
        &invalid.file,
        Tone::Failed,
        "invalid",
        &message,
        &body,
    )
}

/// A failure, as the terminal shows it.
fn failure_text(solution: &str, verdict: Verdict, message: &str, found: &Evidence) -> String {
    Page::plain(|page| {
        evidence::heading(page, solution, verdict, "", message);
        if found.input.is_some() || found.input_bytes > 0 {
            evidence::input(page, found, "");
        }
        evidence::details(page, solution, verdict, found);
        if let Some(explanation) = &found.explanation {
            let explained = Explained {
                solution,
                verdict,
                case: None,
                explanation,
            };
            explanation::show(page, explained);
        }
        if let Some(command) = &found.rerun {
            evidence::command(page, 2, "rerun: ", command);
        }
    })
}

fn duration(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()
}

/// The library drops controls silently, and lets through two characters that XML forbids.
fn line(text: &str) -> String {
    (escape(text).replace('\u{fffe}', "\\u{fffe}")).replace('\u{ffff}', "\\u{ffff}")
}

fn lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(line)).join("\n")
}
