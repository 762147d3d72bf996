//! Inputs that hold several tests.

use super::repair::Edit;
use super::tree::Spec;
use super::value::{Value, Values};

impl Spec {
    /// The value that says how many tests follow.
    fn test_counter<'a>(&self, input: &'a Values) -> Option<&'a Value> {
        let counts_tests = |slot: usize| self.names[slot].counts_tests;
        let at = (self.body.nodes.iter()).position(|it| it.slot.is_some_and(counts_tests))?;
        input.0.get(at)
    }

    pub fn test_count(&self, input: &Values) -> Option<u64> {
        self.test_counter(input)?.atoms()[0].try_into().ok()
    }

    /// The text of the input, cut after this many tests. `None` if the spec does not allow so few.
    pub fn first_tests(&self, input: &Values, count: u64) -> Option<String> {
        let edit = Edit {
            replace: vec![(self.test_counter(input)?, Value::Scalar(count.into()))],
            ..Edit::default()
        };
        let shorter = self.repair(input, &edit)?;
        (self.test_count(&shorter)? == count).then(|| self.publish(&shorter))?
    }
}
