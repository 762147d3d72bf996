//! From the command line to a request, and from its result to an exit code.

mod add;
mod assistant;
mod bench;
mod clean;
mod completions;
mod doctor;
mod generate;
mod harden;
mod infer;
mod init;
mod inputs;
mod listen;
mod merge;
mod prompt;
mod reports;
mod run;
mod settings;
mod shared;
mod shrink;
mod stdin_end;
mod stress;
mod try_once;
mod validate;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::report::{has_stdout_failed, print_styled};
use crate::results::Status;

const AFTER_HELP: &str = "\
With no command, crosscheck runs: `crosscheck a.cpp b.py` is `crosscheck run a.cpp b.py`.

Examples:
  crosscheck init --example demo    a workspace to try things in
  crosscheck a.cpp b.py             two solutions on the cases here
  crosscheck stress a.cpp b.py      hunt for an input on which they differ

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
    /// Run one solution once, on a file, a case, a pipe or what you type
    Try(try_once::Arguments),
    /// Try generated inputs until a solution fails, then shrink and save that input
    Stress(stress::Arguments),
    /// Judge again on every save, and only what the save affects
    Watch(watch::Arguments),
    /// Compare the solutions' speed, and search for each one's slowest input
    Bench(bench::Arguments),
    /// Print one generated input, or write many with their answers
    Gen(generate::Arguments),
    /// Add cases until no wrong solution passes, filed or invented
    Harden(harden::Arguments),
    /// Check inputs against the spec
    Validate(validate::Arguments),
    /// Shrink an input that already fails
    Shrink(shrink::Arguments),
    /// Print the spec that sample inputs suggest
    Infer(infer::Arguments),
    /// Join the JSON reports of shards into one, in any format
    Merge(merge::Arguments),
    /// Make a workspace, empty or with two example problems
    Init(init::Arguments),
    /// Save a pasted or piped input as a case, with its answer
    Add(add::Arguments),
    /// Receive problems and contests from the Competitive Companion browser extension
    Listen(listen::Arguments),
    /// List the toolchains, what the sandbox can enforce here, and the cache
    Doctor(doctor::Arguments),
    /// Empty the build cache
    Clean(clean::Arguments),
    /// Print the script that completes commands and flags in a shell
    Completions(completions::Arguments),
}

pub fn main() -> ExitCode {
    let mut words = with_command_first(std::env::args_os().collect());
    if cfg!(windows) {
        words = with_files_for_wildcards(words);
    }
    let status = match Cli::try_parse_from(&words) {
        Ok(cli) => execute(cli.command),
        Err(fault) if fault.use_stderr() => {
            reports::on_bad_usage(&words, &fault);
            fault.exit()
        }
        Err(help) => {
            print_styled(&help.render().ansi().to_string());
            Status::Passed
        }
    };
    ExitCode::from(match has_stdout_failed() {
        true => Status::Unproven.exit_code(),
        false => status.exit_code(),
    })
}

fn execute(command: Command) -> Status {
    match command {
        Command::Run(arguments) => run::execute(&arguments),
        Command::Try(arguments) => try_once::execute(&arguments),
        Command::Stress(arguments) => stress::execute(&arguments),
        Command::Watch(arguments) => watch::execute(&arguments),
        Command::Bench(arguments) => bench::execute(&arguments),
        Command::Gen(arguments) => generate::execute(&arguments),
        Command::Harden(arguments) => harden::execute(&arguments),
        Command::Validate(arguments) => validate::execute(&arguments),
        Command::Shrink(arguments) => shrink::execute(&arguments),
        Command::Infer(arguments) => infer::execute(&arguments),
        Command::Merge(arguments) => merge::execute(&arguments),
        Command::Init(arguments) => init::execute(&arguments),
        Command::Add(arguments) => add::execute(&arguments),
        Command::Listen(arguments) => listen::execute(&arguments, &Cli::command()),
        Command::Doctor(arguments) => doctor::execute(&arguments),
        Command::Clean(arguments) => clean::execute(&arguments),
        Command::Completions(arguments) => completions::execute(&arguments, Cli::command()),
    }
}

/// Makes `run` the default, and lets shared flags stand before a command's name.
fn with_command_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let cli = Cli::command();
    let mut at = 1;
    while let Some(word) = words.get(at).and_then(|word| word.to_str()) {
        if at == 1 && ["-h", "--help", "-V", "--version", "help"].contains(&word) {
            return words;
        } else if cli.find_subcommand(word).is_some() && !is_older_target(word, &words[at + 1..]) {
            words[1..=at].rotate_right(1);
            return words;
        } else if !word.starts_with('-') || word == "--" {
            break;
        }
        at += 1 + usize::from(takes_value(&cli, word));
    }
    words.insert(words.len().min(1), "run".into());
    words
}

fn takes_value(cli: &clap::Command, word: &str) -> bool {
    let flags = cli.get_subcommands().flat_map(clap::Command::get_arguments);
    (flags.filter(|flag| flag.get_action().takes_values())).any(|flag| {
        (flag.get_long()).is_some_and(|long| word == format!("--{long}"))
            || (flag.get_short()).is_some_and(|short| word == format!("-{short}"))
    })
}

/// The shells of Windows leave `*.cpp` to the program. A flag's value, as in `-s *.py`, stays.
fn with_files_for_wildcards(words: Vec<OsString>) -> Vec<OsString> {
    let is_pattern = |word: &&str| word.contains(['*', '?']) && !word.starts_with('-');
    let files = |at: usize| {
        let pattern = words[at].to_str().filter(is_pattern)?;
        if takes_value(&Cli::command(), words[at.checked_sub(1)?].to_str()?) {
            return None;
        }
        let files = Vec::from_iter(glob::glob(pattern).ok()?.flatten().map(OsString::from));
        (!files.is_empty()).then_some(files)
    };
    let expanded = |at: usize| files(at).unwrap_or_else(|| vec![words[at].clone()]);
    (0..words.len()).flat_map(expanded).collect()
}

/// Before there were the commands `try` and `harden`, either word alone could name a problem.
fn is_older_target(word: &str, rest: &[OsString]) -> bool {
    let has_no_target = rest
        .first()
        .is_none_or(|it| it.as_encoded_bytes().starts_with(b"-"));
    let names_solution = rest.iter().any(|it| std::path::Path::new(it).is_file());
    ["try", "harden"].contains(&word)
        && has_no_target
        && !names_solution
        && (std::path::Path::new(word).exists()
            || crate::problem::names_here().iter().any(|it| it == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words that crosscheck gets from each example, without the pipes and remarks around.
    fn examples_of(command: &clap::Command) -> Vec<Vec<String>> {
        let help = command.get_after_help().map(ToString::to_string);
        let help = help.unwrap_or_default();
        let lines = help.lines().skip_while(|line| !line.starts_with("Example"));
        (lines.skip(1).take_while(|line| !line.is_empty()))
            .map(|line| {
                let typed = line.trim_start().split("  ").next().unwrap();
                let words = shlex::split(typed).expect(line).into_iter();
                (words.skip_while(|word| word != "crosscheck"))
                    .take_while(|word| !["<", ">", "|"].contains(&word.as_str()))
                    .collect()
            })
            .collect()
    }

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        let cli = Cli::command();
        for command in cli.get_subcommands().chain([&cli]) {
            let mut shown = vec![cli.get_name().to_owned()];
            for words in examples_of(command) {
                assert!(!words.is_empty(), "an example of {command} is no command");
                let words = with_command_first(words.iter().map(Into::into).collect());
                let parsed = Cli::command().try_get_matches_from(&words);
                let parsed = parsed.unwrap_or_else(|fault| panic!("{words:?}: {fault}"));
                shown.extend(parsed.subcommand_name().map(str::to_owned));
            }
            let is_shown = shown.iter().any(|name| name == command.get_name());
            assert!(shown.len() > 1 && is_shown, "{command} has no example");
        }
    }
}
