//! `crosscheck stress`

use std::path::PathBuf;

use clap::Args;

use super::assistant::AssistantFlags;
use super::inputs::{Inputs, OnFailure};
use super::reports::{Html, offer_junit};
use super::shared::{Sanitize, Shared};
use crate::error::Result;
use crate::jobs::run::Needs;
use crate::jobs::searching::Options;
use crate::jobs::stress;
use crate::problem::{Rerun, read_file};
use crate::results::{Shard, Status};

const EXAMPLES: &str = "\
Examples:
  crosscheck stress mine.py theirs.cpp      infers a spec from the samples here
  crosscheck stress mine.py theirs.cpp --statement problem.txt
  crosscheck stress mine.cpp                finds what needs no second solution
  crosscheck stress puyo-puyo -s bfs.rs -s count_groups
  crosscheck stress mine.cpp brute.py --spec input.spec --reference brute.py
  crosscheck stress mine.cpp theirs.py --gen gen.py";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("format", offer_junit))]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    sanitize: Sanitize,
    #[command(flatten)]
    html: Html,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    on_failure: OnFailure,
    #[command(flatten)]
    assistant: AssistantFlags,

    /// Under an inferred spec, try only the inputs that are likely to be legal
    #[arg(long)]
    likely: bool,

    /// The input in this file is not legal, so a failure on it does not count (repeatable)
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    illegal: Vec<PathBuf>,

    /// Try only the seed's numbered inputs, and learn nothing from what the solutions do
    #[arg(long)]
    no_feedback: bool,

    /// Run the I-th of N parts of the seed's inputs; `merge` joins their JSON reports
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut request = arguments.shared.request();
    request.flags.extend(arguments.sanitize.flag());
    let options = arguments
        .inputs
        .apply(&mut request)
        .map(|options| arguments.on_failure.apply(options));
    arguments.shared.perform_with_page(
        &arguments.html,
        &request,
        Needs::TimeLimit,
        false,
        |session, problems, reporter| {
            let mut problems = arguments.sanitize.apply(problems);
            let illegal = arguments.illegal.iter().map(|file| read_file(file));
            let illegal = illegal.collect::<Result<Vec<_>>>()?;
            (problems.iter_mut()).for_each(|it| it.illegal_inputs.clone_from(&illegal));
            let mut options = Options {
                shard: arguments.shard,
                keeps_to_likely: arguments.likely,
                no_feedback: arguments.no_feedback,
                ..options?
            };
            let files = arguments.illegal.iter().map(|file| file.to_string_lossy());
            (options.source_flags).extend(files.flat_map(|it| Rerun::flag("--illegal", &it)));
            let options = arguments.assistant.apply(options)?;
            Ok(reporter.finish_stress(&stress::stress(session, problems, &options)?))
        },
    )
}
