//! From the command line to a request, and from its result to an exit code.

mod clean;
mod doctor;
mod generate;
mod infer;
mod inputs;
mod run;
mod shared;
mod shrink;
mod stress;
mod validate;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const AFTER_HELP: &str = "\
With no command, crosscheck runs: `crosscheck a.cpp b.py` is `crosscheck run a.cpp b.py`.

Exit codes: 0 all is as expected, 1 something failed, 2 nothing is proven, 130 interrupted.";

#[derive(Parser)]
#[command(version, about, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge every solution on every case (the default)
    Run(run::Arguments),
    /// Try generated inputs until a solution fails, then shrink and save that input
    Stress(stress::Arguments),
    /// Print one generated input, or write many with their answers
    Gen(generate::Arguments),
    /// Check inputs against the spec
    Validate(validate::Arguments),
    /// Shrink an input that already fails
    Shrink(shrink::Arguments),
    /// Print the spec that sample inputs suggest
    Infer(infer::Arguments),
    /// List the toolchains, what the sandbox can enforce here, and the cache
    Doctor(doctor::Arguments),
    /// Empty the build cache
    Clean(clean::Arguments),
}

pub fn main() -> ExitCode {
    let status = match Cli::parse_from(with_command_first(std::env::args_os().collect())).command {
        Command::Run(arguments) => run::execute(&arguments),
        Command::Stress(arguments) => stress::execute(&arguments),
        Command::Gen(arguments) => generate::execute(&arguments),
        Command::Validate(arguments) => validate::execute(&arguments),
        Command::Shrink(arguments) => shrink::execute(&arguments),
        Command::Infer(arguments) => infer::execute(&arguments),
        Command::Doctor(arguments) => doctor::execute(&arguments),
        Command::Clean(arguments) => clean::execute(&arguments),
    };
    ExitCode::from(status.exit_code())
}

/// Makes `run` the default, and lets shared flags stand before a command's name.
fn with_command_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let cli = Cli::command();
    let flags = || cli.get_subcommands().flat_map(clap::Command::get_arguments);
    let takes_value = |word: &str| {
        flags()
            .filter(|flag| flag.get_action().takes_values())
            .any(|flag| {
                flag.get_long()
                    .is_some_and(|long| word == format!("--{long}"))
                    || flag
                        .get_short()
                        .is_some_and(|short| word == format!("-{short}"))
            })
    };
    let mut at = 1;
    while let Some(word) = words.get(at).and_then(|word| word.to_str()) {
        if at == 1 && ["-h", "--help", "-V", "--version", "help"].contains(&word) {
            return words;
        } else if cli.find_subcommand(word).is_some() {
            words[1..=at].rotate_right(1);
            return words;
        } else if !word.starts_with('-') || word == "--" {
            break;
        }
        at += 1 + usize::from(takes_value(word));
    }
    words.insert(words.len().min(1), "run".into());
    words
}
