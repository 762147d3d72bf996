//! `crosscheck harden`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::inputs::InputSource;
use super::shared::Shared;
use crate::infer::Witnesses;
use crate::jobs::harden;
use crate::jobs::run::Needs;
use crate::jobs::searching::Options;
use crate::results::Status;
use crate::units::parse_time;

const EXAMPLES: &str = "\
Examples:
  crosscheck harden subsum                    new cases go to cases/subsum/found/
  crosscheck harden hello --out hello/data/secret
  crosscheck harden subsum --out cases/subsum/small    for one group of cases

Exit codes: 0 every solution that is filed as wrong is caught, 1 one is not.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    source: InputSource,

    /// Write the new cases here [default: found/ among the problem's cases]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Stop each problem this long after its solutions are built
    #[arg(long, value_parser = parse_time, default_value = "60s")]
    time: Duration,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut request = arguments.shared.request();
    request.out.clone_from(&arguments.out);
    let options = arguments.source.apply(&mut request);
    arguments.shared.perform(
        &request,
        Needs::Answers,
        false,
        |session, problems, reporter| {
            let options = Options {
                time: Some(arguments.time),
                // Each new case is shown to the accepted solutions anyway, and asking them first is slow.
                witnesses: Witnesses::None,
                keeps_to_likely: true,
                ..options?
            };
            let report = harden::harden(session, problems, arguments.out.as_deref(), &options)?;
            Ok(reporter.finish_harden(&report))
        },
    )
}
