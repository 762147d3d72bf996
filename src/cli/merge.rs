//! `crosscheck merge`

use std::path::PathBuf;

use clap::Args;

use super::reports::{Html, offer_junit};
use super::shared::Output;
use crate::jobs::merge::{Merged, merge};
use crate::results::Status;

const EXAMPLES: &str = "\
It exits as the whole command would have, or with 2 if a shard is missing or does not belong.

Examples:
  crosscheck run --shard 1/2 --format json > 1.json
  crosscheck run --shard 2/2 --format json > 2.json
  crosscheck merge 1.json 2.json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("format", offer_junit))]
pub struct Arguments {
    /// The JSON report of every shard, or one whole report to show in another format
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Show every case of a long table, and the failures that were expected
    #[arg(short, long)]
    verbose: bool,

    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    html: Html,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut reporter = arguments.output.reporter(arguments.verbose);
    let attached = arguments.html.attach(&mut reporter);
    match attached.and_then(|()| merge(&arguments.files)) {
        Ok(Merged::Run(report)) => reporter.replay_run(&report),
        Ok(Merged::Stress(report)) => reporter.replay_stress(&report),
        Ok(Merged::Bench(report)) => reporter.replay_bench(&report),
        Err(error) => reporter.fail(&error),
    }
}
