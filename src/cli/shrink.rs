//! `crosscheck shrink`

use std::path::PathBuf;

use clap::Args;

use super::inputs::{OnFailure, Require, StatementFlag};
use super::reports::{Html, offer_junit};
use super::shared::{Reuse, Sanitize, Shared};
use crate::error::Error;
use crate::jobs::run::Needs;
use crate::jobs::searching::Options;
use crate::jobs::shrink::shrink;
use crate::problem::Rerun;
use crate::results::Status;

const EXAMPLES: &str = "\
Examples:
  crosscheck shrink puyo-puyo cases/puyo-puyo/stripes.in -s count_groups
  crosscheck shrink mine.cpp brute.py big.in --spec input.spec";

#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "crosscheck shrink [OPTIONS] [TARGET]... <FILE>")]
#[command(mut_arg("format", offer_junit))]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    sanitize: Sanitize,
    #[command(flatten)]
    html: Html,

    /// The input format, in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,

    #[command(flatten)]
    statement: StatementFlag,

    #[command(flatten)]
    require: Require,

    /// Varies the search for a smaller start
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    /// Exit with 0, not 2, if no solution fails on the input
    #[arg(long)]
    may_pass: bool,

    #[command(flatten)]
    on_failure: OnFailure,
    #[command(flatten)]
    reuse: Reuse,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut request = arguments.shared.request();
    request.flags.extend(arguments.sanitize.flag());
    arguments.reuse.apply(&mut request);
    arguments.statement.apply(&mut request);
    request.spec.clone_from(&arguments.spec);
    let Some(file) = request.targets.pop().filter(|file| !file.is_dir()) else {
        let error =
            Error::new("no input to shrink").help("name it last: crosscheck shrink PROBLEM FILE");
        let mut reporter = arguments.shared.output.reporter(false);
        let refusal = arguments.html.attach(&mut reporter).err();
        return reporter.fail(&refusal.unwrap_or(error));
    };
    let spec = arguments
        .spec
        .iter()
        .flat_map(|spec| Rerun::flag("--spec", &spec.to_string_lossy()));
    let options = Options {
        seed: arguments.seed,
        may_pass: arguments.may_pass,
        narrowing: arguments.require.narrowing(),
        source_flags: spec.chain(arguments.require.flags()).collect(),
        ..Options::default()
    };
    let options = arguments.on_failure.apply(options);
    arguments.shared.perform_with_page(
        &arguments.html,
        &request,
        Needs::TimeLimit,
        false,
        |session, problems, reporter| {
            let problems = arguments.sanitize.apply(problems);
            Ok(reporter.finish_stress(&shrink(session, problems, &file, &options)?))
        },
    )
}
