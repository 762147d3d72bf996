//! `crosscheck run`

use clap::Args;

use super::shared::Shared;
use crate::report::Reporter;
use crate::results::Status;
use crate::{problem, run};

const EXAMPLES: &str = "\
Examples:
  crosscheck                              everything in this workspace
  crosscheck run puyo-puyo -s bfs.rs      one solution of one problem
  crosscheck run a.cpp b.py --cases tests";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// Judge the solutions that are meant to fail as if they were meant to pass
    #[arg(long)]
    must_pass: bool,

    /// Show every case of a long table, and the failures that were expected
    #[arg(short, long)]
    verbose: bool,
}

pub fn execute(arguments: &Arguments) -> Status {
    let shared = &arguments.shared;
    let reporter = Reporter::new(shared.output.format, shared.output.color, arguments.verbose);
    let mut request = shared.request();
    request.must_pass = arguments.must_pass;
    request
        .flags
        .extend(arguments.must_pass.then(|| "--must-pass".to_owned()));
    let status = problem::load(&request).and_then(|problems| {
        shared.with_session(&reporter, |session| {
            Ok(reporter.finish_run(&run::run(session, &problems)?))
        })
    });
    status.unwrap_or_else(|error| reporter.fail(&error))
}
