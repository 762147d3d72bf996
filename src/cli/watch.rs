//! `crosscheck watch`

use clap::Args;

use super::inputs::{Inputs, OnFailure};
use super::reports::Html;
use super::shared::{Sanitize, Shared, until_interrupted};
use crate::error::Error;
use crate::jobs::watch::Watch;
use crate::results::Status;
use crate::session;

const EXAMPLES: &str = "\
Examples:
  crosscheck watch                       everything in this workspace
  crosscheck watch a.cpp                 one file, on the cases beside it
  crosscheck watch puyo-puyo --stress    hunt for a counterexample once the cases pass

With --format json, each run prints its document on a line of its own.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    sanitize: Sanitize,
    #[command(flatten)]
    html: Html,

    /// Show every case of a long table, and the failures that were expected
    #[arg(short, long)]
    verbose: bool,

    /// Once the cases pass, stress-test until something fails or a file is saved
    #[arg(long)]
    stress: bool,

    #[command(flatten, next_help_heading = "With --stress")]
    inputs: Inputs,
    #[command(flatten)]
    on_failure: OnFailure,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut reporter = arguments.shared.output.reporter(arguments.verbose);
    if let Err(error) = arguments.html.attach(&mut reporter) {
        return reporter.fail(&error);
    }
    let mut request = arguments.shared.request();
    request.flags.extend(arguments.sanitize.flag());
    let status = arguments.inputs.apply(&mut request).and_then(|options| {
        request.reuse &= arguments.stress;
        request.makes_inputs &= arguments.stress;
        if request.statement.as_ref().is_some_and(|file| file == "-") {
            let error =
                Error::new("`watch` reads the statement for each run, so it cannot use stdin");
            return Err(error.help("save the statement in a file, and name that"));
        }
        until_interrupted(&reporter, |emit, interrupted| {
            let watch = Watch {
                request: &request,
                session_settings: session::Settings {
                    keeps_details: reporter.wants_details(),
                    ..arguments
                        .shared
                        .session_settings(&request, arguments.verbose)
                },
                sanitize: arguments.sanitize.sanitize,
                stress: arguments
                    .stress
                    .then(|| arguments.on_failure.apply(options)),
                emit,
                interrupted,
            };
            watch.until_interrupted();
            Ok(reporter.finish_interrupted())
        })
    });
    status.unwrap_or_else(|error| reporter.fail(&error))
}
