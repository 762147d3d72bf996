//! `crosscheck merge`

use std::path::PathBuf;

use clap::Args;

use super::shared::Output;
use crate::merge::{Merged, merge};
use crate::results::Status;

const EXAMPLES: &str = "\
It exits as the whole command would have, or with 2 if a shard is missing or does not belong.

Examples:
  crosscheck run --shard 1/2 --format json > 1.json
  crosscheck run --shard 2/2 --format json > 2.json
  crosscheck merge 1.json 2.json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The JSON report of every shard, or one whole report to show in another format
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Show every case of a long table, and the failures that were expected
    #[arg(short, long)]
    verbose: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments) -> Status {
    let reporter = arguments.output.reporter(arguments.verbose);
    match merge(&arguments.files) {
        Ok(Merged::Run(report)) => reporter.replay_run(&report),
        Ok(Merged::Stress(report)) => reporter.replay_stress(&report),
        Err(error) => reporter.fail(&error),
    }
}
