//! `crosscheck gen`

use std::path::PathBuf;

use clap::Args;

use super::inputs::Inputs;
use super::shared::Shared;
use crate::error::{Error, UnlessCancelled};
use crate::infer::Witnesses;
use crate::jobs::generate;
use crate::jobs::run::Needs;
use crate::jobs::searching::Options;
use crate::results::Status;

const EXAMPLES: &str = "\
Examples:
  crosscheck gen puyo-puyo                          print one input
  crosscheck gen puyo-puyo --count 50 --out more    write inputs and their answers
  crosscheck gen --spec input.spec --max n=8";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    inputs: Inputs,

    /// Write NNNN.in here, and NNNN.out where the solutions agree [default count: 20]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Under an inferred spec, go on after the first likely inputs to doubtful ones too
    #[arg(long)]
    doubtful: bool,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut request = arguments.shared.request();
    request.needs_no_solution = true;
    request.out.clone_from(&arguments.out);
    let options = arguments.inputs.apply(&mut request);
    arguments.shared.perform(
        &request,
        Needs::TimeLimit,
        false,
        |session, mut problems, reporter| {
            let options = Options {
                witnesses: Witnesses::Any,
                keeps_to_likely: !arguments.doubtful,
                starts_near: !arguments.doubtful,
                ..options?
            };
            if let Some(folder) = &arguments.out {
                return Ok(reporter.finish_stress(&generate::write_folder(
                    session, problems, folder, &options,
                )?));
            } else if arguments.inputs.count > Some(1) {
                return Err(Error::new("only one input can be printed")
                    .help("add --out DIR to write several"));
            }
            match generate::one_input(session, &mut problems, &options).unless_cancelled()? {
                Some((input, inferred)) => {
                    reporter.print_input(&problems[0].name, options.seed, &input, inferred.as_ref())
                }
                None => Ok(reporter.finish_interrupted()),
            }
        },
    )
}
