mod copied;
mod marked_up;
mod properties;
mod wording;

use std::time::Duration;

use super::Statement;

fn read(text: &str) -> Statement {
    Statement::read(text).unwrap()
}

#[track_caller]
fn assert_samples(statement: &Statement, expected: &[(&str, &str)]) {
    let samples = statement.samples.iter();
    let samples = samples.map(|it| (&*it.input, it.output.as_deref().unwrap_or("no output")));
    assert_eq!(Vec::from_iter(samples), expected);
}

/// In milliseconds and megabytes.
#[track_caller]
fn assert_limits(statement: &Statement, time: u64, memory: u64) {
    assert_eq!(statement.time_limit, Some(Duration::from_millis(time)));
    assert_eq!(statement.memory_limit, Some(memory << 20));
}
