//! `crosscheck listen`

use std::sync::atomic::Ordering;

use clap::Args;

use super::shared::Output;
use crate::error::{Error, Result};
use crate::intake::{self, Listening};
use crate::report::Reporter;
use crate::results::Status;
use crate::sys;

const EXAMPLES: &str = "\
Only this machine can connect, web pages are refused, and nothing is overwritten.

Examples:
  crosscheck listen                 until Ctrl-C
  crosscheck listen --once          one problem, or one whole contest
  crosscheck listen --port 12345    a port that you added in the extension's options";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// 0 means any free one [default: the first free one that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments, cli: &clap::Command) -> Status {
    let reporter = arguments.output.reporter(false);
    listen(arguments, cli, &reporter).unwrap_or_else(|error| reporter.fail(&error))
}

fn listen(arguments: &Arguments, cli: &clap::Command, reporter: &Reporter) -> Result<Status> {
    let interrupted = sys::interrupt_flag().map_err(Error::machine)?;
    let commands = cli.get_subcommands().map(clap::Command::get_name);
    let report = intake::listen(&Listening {
        port: arguments.port,
        once: arguments.once,
        commands: commands.chain(["help"]).collect(),
        emit: &|news| reporter.on_heard(news),
        cancelled: &|| interrupted.load(Ordering::Relaxed),
    })?;
    Ok(reporter.finish_listening(&report))
}
