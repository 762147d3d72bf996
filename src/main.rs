//! crosscheck runs every solution on every case, compares the outputs, and hunts for
//! the input that breaks one. `docs/internals/architecture.md` is the map of these modules.

mod blob;
mod build;
mod cli;
mod edits;
mod error;
mod exec;
mod explain;
mod infer;
mod jobs;
mod judge;
mod limits;
mod problem;
mod report;
mod results;
mod search;
mod session;
mod spec;
mod statement;
mod sync;
mod syntax;
mod sys;
mod text;
mod trial;
mod units;

use std::process::ExitCode;

fn main() -> ExitCode {
    // First, so that a launcher stays small: it is the parent of every solution.
    if let Some(code) = sys::serve_if_launcher() {
        return code;
    }
    sys::prepare();
    if let Some(job) = sys::background_job() {
        build::precompile_in_background(&job);
        return ExitCode::SUCCESS;
    }
    cli::main()
}

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
