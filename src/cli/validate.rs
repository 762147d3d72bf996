//! `crosscheck validate`

use std::path::PathBuf;

use clap::Args;

use super::inputs::Require;
use super::reports::offer_junit;
use super::shared::{Shared, names_an_input};
use crate::jobs::run::Needs;
use crate::jobs::validate::{narrow_specs, validate};
use crate::results::Status;
use crate::spec::Strictness;

const EXAMPLES: &str = "\
Examples:
  crosscheck validate puyo-puyo                 all its cases
  crosscheck validate puyo-puyo mine.in
  crosscheck validate --spec input.spec *.in    `-` reads stdin";

#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "crosscheck validate [OPTIONS] [PROBLEM] [FILE]...")]
#[command(mut_arg("format", offer_junit))]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// The input format, in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,

    #[command(flatten)]
    require: Require,

    /// Check the structure alone, and not bounds, character sets or conditions
    #[arg(long, conflicts_with = "conditions")]
    shape: bool,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut request = arguments.shared.request();
    request.spec.clone_from(&arguments.spec);
    request.needs_no_solution = true;
    // Only the first word can be a problem, and not if it looks like a file.
    let problems = request
        .targets
        .iter()
        .take(1)
        .filter(|word| !names_an_input(word))
        .count();
    let files = request.targets.split_off(problems);
    let strictness = if arguments.shape {
        Strictness::Shape
    } else {
        Strictness::Exact
    };
    arguments.shared.perform(
        &request,
        Needs::Inputs,
        false,
        |session, mut problems, reporter| {
            narrow_specs(&mut problems, &arguments.require.narrowing())?;
            Ok(reporter.finish_validation(&validate(session, &problems, &files, strictness)?))
        },
    )
}
