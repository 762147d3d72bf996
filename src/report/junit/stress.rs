//! `stress` and `shrink` as tests: one for each solution, or for each of its faults.

use quick_junit::TestSuite;

use super::{ToJunit, class_of, duration, suite, test, test_of_fault, test_of_skip};
use crate::report::page::Page;
use crate::report::tone::Tone;
use crate::report::{evidence, stress};
use crate::results::StressProblem;
use crate::text::count;

const NAME: &str = "stress";

impl ToJunit for StressProblem {
    fn suite(&self) -> Option<TestSuite> {
        let mut tests = Vec::new();
        for failure in &self.failures {
            let more = Page::plain(|page| {
                let origin = stress::origin(self, failure);
                if !origin.is_empty() {
                    page.paragraph(0, &format!("found{origin}"));
                }
                stress::legality(page, self, failure);
                stress::rule_out(page, failure);
                stress::witness(page, self);
                crate::report::assistant::show(page, self);
                stress::saved_location(page, failure);
                if let Some(command) = &failure.rerun {
                    evidence::command(page, 0, "check a fix with: ", command);
                }
            });
            let faults = failure.faults.iter();
            tests.extend(faults.map(|fault| test_of_fault(&self.name, NAME, fault, &more)));
        }
        for entrant in &self.solutions {
            let mut faults = self.failures.iter().flat_map(|failure| &failure.faults);
            if faults.any(|it| it.program == entrant.name) || self.skipped.contains(&entrant.name) {
                continue;
            }
            let has_agreed = (self.failures.iter()).any(|it| it.agreeing.contains(&entrant.name));
            let (tone, message) = match self.inputs {
                _ if self.is_unchecked => {
                    (Tone::Unchecked, "its outputs were not checked".to_owned())
                }
                0 if has_agreed => (Tone::Passed, "no failure on the input".to_owned()),
                0 => (Tone::Unchecked, "no input was compared".to_owned()),
                inputs => (
                    Tone::Passed,
                    format!("no failure on {}", count(inputs, "input"))
                        + &stress::under_guesses(std::slice::from_ref(self))
                        + crate::report::assistant::caveat(std::slice::from_ref(self)),
                ),
            };
            let class = class_of(&self.name, &entrant.name);
            tests.push(test(&class, NAME, tone, "RAN", &message, ""));
        }
        tests.extend((self.skipped.iter()).map(|it| test_of_skip(&self.name, NAME, it)));
        let mut suite = suite(&self.name, tests, &self.warnings, &self.errors);
        suite.set_time(duration(self.seconds * 1000.0));
        suite.add_property(("seed", self.seed.to_string().as_str()));
        Some(suite)
    }
}
