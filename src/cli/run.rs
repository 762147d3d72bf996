//! `crosscheck run`

use clap::Args;

use super::inputs::StatementFlag;
use super::reports::{Html, offer_junit_and_csv};
use super::shared::{Sanitize, Shared};

use crate::error::Error;
use crate::jobs::list::list;
use crate::jobs::run::{self, Needs};
use crate::problem::Request;
use crate::results::{Shard, Status};

const EXAMPLES: &str = "\
Examples:
  crosscheck                              everything in this workspace
  crosscheck contests/                    each problem under a folder, on its own cases
  crosscheck run puyo-puyo -s bfs.rs      one solution of one problem
  crosscheck run a.cpp b.py --cases tests
  crosscheck run hello.zip                a Kattis or Polygon package";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("format", offer_junit_and_csv))]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    sanitize: Sanitize,
    #[command(flatten)]
    html: Html,

    /// Judge the solutions that are meant to fail as if they were meant to pass
    #[arg(long)]
    must_pass: bool,

    #[command(flatten)]
    statement: StatementFlag,

    /// Show every case of a long table, the failures that were expected, and what passing runs wrote to stderr
    #[arg(short, long)]
    verbose: bool,

    /// Among the many problems under a folder, judge those that have not changed too
    #[arg(long)]
    again: bool,

    /// Run the I-th of N parts of the cases; `merge` joins their JSON reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Only list the cases; nothing is built or run
    #[arg(long, conflicts_with_all = ["shard", "html"])]
    list: bool,

    /// Put every run's input, answer, output and stderr in the JSON
    #[arg(long)]
    details: bool,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut request = arguments.shared.request();
    request.flags.extend(arguments.sanitize.flag());
    request.statement.clone_from(&arguments.statement.statement);
    request.lists_all = arguments.shard.is_none();
    request.must_pass = arguments.must_pass;
    request.keeps_details = arguments.details || arguments.shard.is_some();
    request
        .flags
        .extend(arguments.must_pass.then(|| "--must-pass".to_owned()));
    if arguments.list {
        return only_list(arguments, &request);
    }
    arguments.shared.perform_with_page(
        &arguments.html,
        &request,
        Needs::Answers,
        arguments.verbose,
        |session, problems, reporter| {
            let problems = arguments.sanitize.apply(problems);
            Ok(reporter.finish_run(&match arguments.shard {
                Some(shard) => run::run_shard(session, &problems, shard)?,
                None if problems.iter().any(|it| it.is_in_overview) => {
                    run::overview(session, problems, arguments.again)?
                }
                None => run::run(session, &problems)?,
            }))
        },
    )
}

fn only_list(arguments: &Arguments, request: &Request) -> Status {
    let reporter = arguments.shared.output.reporter(false);
    if reporter.needs_verdicts() {
        let error = Error::new("--list gives no verdicts to put in that format");
        return reporter.fail(&error.help("use --format json"));
    }
    match list(request) {
        Ok(report) => reporter.finish_listing(&report),
        Err(error) => reporter.fail(&error),
    }
}
