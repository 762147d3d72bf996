//! `crosscheck doctor`

use clap::Args;

use super::shared::{Output, with_session};
use crate::jobs::doctor;
use crate::problem;
use crate::results::Status;
use crate::session;

const EXAMPLES: &str = "\
It exits with 2 only if the sandbox cannot be set up.

Examples:
  crosscheck doctor
  crosscheck doctor --format json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments) -> Status {
    let reporter = arguments.output.reporter(false);
    let status = problem::languages_here().and_then(|languages| {
        with_session(session::Settings::default(), &reporter, |session| {
            Ok(reporter.finish_checkup(doctor::examine(session, &languages)))
        })
    });
    status.unwrap_or_else(|error| reporter.fail(&error))
}
