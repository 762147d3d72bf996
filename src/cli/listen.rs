//! `crosscheck listen`

use std::path::PathBuf;

use clap::Args;

use super::shared::{Output, until_interrupted};
use crate::jobs::intake::{self, Listening};
use crate::results::Status;

const EXAMPLES: &str = "\
Only this machine can connect, web pages are refused, and nothing is overwritten.

Examples:
  crosscheck listen                 until Ctrl-C
  crosscheck listen --template t.py  makes a.py, b.py and so on
  crosscheck listen --once          one problem, or one whole contest
  crosscheck listen --port 12345    a port that you added in the extension's options";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// 0 means any free one [default: the first free one that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Copy this source for each problem [default: template.* here, or `template` in your configuration]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    /// With no template, make an empty source with this extension, such as cpp
    #[arg(long, value_name = "EXTENSION")]
    blank: Option<String>,

    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments, cli: &clap::Command) -> Status {
    let reporter = arguments.output.reporter(false);
    let commands = cli.get_subcommands().map(clap::Command::get_name);
    let status = until_interrupted(&reporter, |_, cancelled| {
        let report = intake::listen(&Listening {
            port: arguments.port,
            once: arguments.once,
            commands: commands.chain(["help"]).collect(),
            template: arguments.template.as_deref(),
            blank: arguments
                .blank
                .as_deref()
                .map(|it| it.trim_start_matches('.')),
            emit: &|news| reporter.on_heard(news),
            cancelled,
        })?;
        Ok(reporter.finish_listening(&report))
    });
    status.unwrap_or_else(|error| reporter.fail(&error))
}
