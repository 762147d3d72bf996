//! `crosscheck stress`

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::shared::Shared;
use crate::problem::{self, Recall};
use crate::report::Reporter;
use crate::results::Status;
use crate::stress::{self, Options};
use crate::units::parse_time;

const EXAMPLES: &str = "\
Examples:
  crosscheck stress puyo-puyo -s bfs.rs -s count_groups
  crosscheck stress mine.cpp brute.py --gen gen.py --reference brute.py";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// A program that prints one input for the seed in its first argument
    #[arg(long = "gen", value_name = "FILE")]
    generator: Option<PathBuf>,

    /// Repeat an earlier search [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Stop after this many distinct inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,

    /// Stop each problem's search after this long [default: 10s, unless --count is given]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,

    /// Do not save the failing input under found/
    #[arg(long)]
    no_save: bool,
}

pub fn execute(arguments: &Arguments) -> Status {
    let shared = &arguments.shared;
    let reporter = Reporter::new(shared.output.format, shared.output.color, false);
    let mut request = shared.request();
    request.overrides.generator.clone_from(&arguments.generator);
    let generator = arguments.generator.iter();
    let options = Options {
        // Short enough to retype.
        seed: arguments
            .seed
            .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000),
        count: arguments.count,
        time: arguments.time,
        save: !arguments.no_save,
        source_flags: generator
            .flat_map(|file| Recall::flag("--gen", &file.to_string_lossy()))
            .collect(),
    };
    let status = problem::load(&request).and_then(|problems| {
        shared.with_session(&reporter, |session| {
            Ok(reporter.finish_stress(&stress::stress(session, problems, &options)?))
        })
    });
    status.unwrap_or_else(|error| reporter.fail(&error))
}
