//! `validate` as tests: one for each invalid input, and one for all the valid ones.

use quick_junit::TestSuite;

use super::{ToJunit, class_of, suite, test, test_of_invalid};
use crate::report::tone::Tone;
use crate::results::Validation;
use crate::text::count;

impl ToJunit for Validation {
    fn suite(&self) -> Option<TestSuite> {
        let invalid = self.invalid.iter();
        let mut tests = Vec::from_iter(invalid.map(|it| test_of_invalid(&self.name, it)));
        if let valid @ 1.. = self.checked.saturating_sub(self.invalid.len()) {
            let (class, message) = (class_of(&self.name, "inputs"), count(valid, "valid input"));
            tests.push(test(&class, "valid", Tone::Passed, "", &message, ""));
        }
        Some(suite(&self.name, tests, &self.warnings, &self.errors))
    }
}
