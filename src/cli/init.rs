//! `crosscheck init`

use std::path::PathBuf;

use clap::Args;

use super::shared::Output;
use crate::jobs::intake;
use crate::results::Status;

const EXAMPLES: &str = "\
Nothing is overwritten, so it is safe to run again.

Examples:
  crosscheck init                   a workspace in this folder
  crosscheck init --example demo    one in demo/, with two solved problems";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Where to make it; the folder is created if need be
    #[arg(value_name = "DIR", default_value = ".", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,

    /// Include the problems puyo-puyo and mooyo-mooyo, with their cases and solutions
    #[arg(long)]
    example: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments) -> Status {
    let reporter = arguments.output.reporter(false);
    match intake::init(&arguments.folder, arguments.example) {
        Ok(founded) => reporter.finish_founding(founded),
        Err(error) => reporter.fail(&error),
    }
}
