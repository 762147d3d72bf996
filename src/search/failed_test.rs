//! Finds which test of an input fails, where the input holds several.

use crate::blob::Blob;
use crate::error::{Cancellable, Error};
use crate::infer::Stages;
use crate::results::FailedTest;
use crate::spec::Strictness;
use crate::trial::Programs;

const LONGEST_INPUT: u64 = 1 << 20;

/// The test after which the input can be cut and still fail. A test may fail only after those
/// before it, so it is not run alone.
pub fn failed_test(
    programs: &Programs,
    stages: &Stages,
    input: &Blob,
) -> Cancellable<Option<FailedTest>> {
    if input.len() > LONGEST_INPUT {
        return Ok(None);
    }
    let loosened = stages.loosened_for(input)?;
    let spec = loosened.as_ref().unwrap_or(stages.surest()).spec();
    let bytes = (input.slice(0, LONGEST_INPUT as usize)).map_err(Error::machine)?;
    let Ok(values) = spec.read(&bytes, Strictness::AnySpacing) else {
        return Ok(None);
    };
    let fails = |count| -> Cancellable<Option<bool>> {
        let Some(text) = spec.first_tests(&values, count) else {
            return Ok(None);
        };
        let input = Blob::from(text.into_bytes()).into();
        let trial = programs.try_fresh(&programs.runnable, &input, programs.session.cancelled)?;
        Ok(Some(trial.has_fault()))
    };
    let of = spec.test_count(&values).unwrap_or(0);
    if of < 2 || fails(of)? != Some(true) {
        return Ok(None);
    }
    let (mut passing, mut number) = (0, of);
    while number - passing > 1 {
        let middle = passing.midpoint(number);
        match fails(middle)? {
            Some(true) => number = middle,
            Some(false) => passing = middle,
            None => return Ok(None),
        }
    }
    Ok(Some(FailedTest { number, of }))
}
