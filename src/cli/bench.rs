//! `crosscheck bench`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::inputs::{Constraints, Limits, StatementFlag, random_seed};
use super::reports::{Html, offer_junit};
use super::shared::Shared;
use crate::error::Result;
use crate::jobs::bench::{self, Options};
use crate::jobs::run::Needs;
use crate::problem::{Request, Rerun};
use crate::results::Status;
use crate::units::{parse_time, show_limit};

const EXAMPLES: &str = "\
Examples:
  crosscheck bench mooyo-mooyo              compare, plot, and look for slow inputs
  crosscheck bench a.cpp b.py --runs 20     two solutions on the cases here
  crosscheck bench mine.cpp --spec input.spec --time 30s
  crosscheck bench mine.py --constraints '1 <= n <= 200000'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("jobs", |flag| flag.help("Builds to run at once; timed runs never overlap")))]
#[command(mut_arg("format", offer_junit))]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    html: Html,

    /// Timed runs of each solution on each input [default: up to 10, as the time allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    runs: Option<u32>,

    /// About how long to spend on each problem [default: 10s, and longer for slow solutions]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,

    /// The input format, in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,

    /// Look for slow inputs among those that this program prints, given a seed as its first argument
    #[arg(long = "gen", value_name = "FILE", conflicts_with_all = ["spec", "constraints", "minima", "maxima", "conditions"])]
    generator: Option<PathBuf>,

    #[command(flatten)]
    statement: StatementFlag,

    #[command(flatten)]
    constraints: Constraints,

    #[command(flatten)]
    limits: Limits,

    /// The stream of inputs to use [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Do not save a failing input under found/
    #[arg(long)]
    no_save: bool,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut request = arguments.shared.request();
    request.spec.clone_from(&arguments.spec);
    request.set_generator(arguments.generator.as_ref());
    arguments.statement.apply(&mut request);
    let options = arguments.options(&request);
    arguments.shared.perform_with_page(
        &arguments.html,
        &request,
        Needs::Answers,
        false,
        |session, problems, reporter| {
            Ok(reporter.finish_bench(&bench::bench(session, problems, &options?)?))
        },
    )
}

impl Arguments {
    fn options(&self, request: &Request) -> Result<Options> {
        let constraints = self.constraints.read()?;
        let seed = self.seed.unwrap_or_else(random_seed);
        let spec = self.spec.as_ref().map(|file| file.display().to_string());
        let flags = [
            ("--spec", spec),
            (
                "--gen",
                self.generator
                    .as_ref()
                    .map(|file| file.display().to_string()),
            ),
            ("--time", self.time.map(show_limit)),
            ("--seed", Some(seed.to_string())),
        ];
        let given = flags
            .into_iter()
            .filter_map(|(name, value)| Some(Rerun::flag(name, &value?)));
        Ok(Options {
            runs: self.runs,
            time: self.time,
            seed,
            narrowing: self.limits.narrowing(),
            has_validator_flag: request.overrides.validator.is_some(),
            keeps_to_cases: !request.cases.is_empty()
                && self.spec.is_none()
                && request.statement.is_none()
                && constraints.is_none()
                && self.limits.narrowing().is_empty(),
            constraints,
            uses_generator: self.generator.is_some(),
            save: !self.no_save,
            search_flags: self.limits.flags().chain(given.flatten()).collect(),
        })
    }
}
