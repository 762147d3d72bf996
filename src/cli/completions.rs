//! `crosscheck completions`

use clap::Args;
use clap_complete::Shell;

use crate::report::{Color, Format, Reporter};
use crate::results::Status;

const EXAMPLES: &str = "\
Examples:
  crosscheck completions bash > ~/.local/share/bash-completion/completions/crosscheck
  crosscheck completions zsh > ~/.zfunc/_crosscheck    with ~/.zfunc in fpath
  crosscheck completions fish > ~/.config/fish/completions/crosscheck.fish";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn execute(arguments: &Arguments, mut cli: clap::Command) -> Status {
    let reporter = Reporter::new(Format::Human, Color::Auto, false);
    // Through a buffer, since the generator panics on a closed pipe.
    let (name, mut script) = (cli.get_name().to_owned(), Vec::new());
    clap_complete::generate(arguments.shell, &mut cli, name, &mut script);
    let script = with_files_first(arguments.shell, &String::from_utf8_lossy(&script));
    reporter.print_script(script.as_bytes());
    Status::Passed
}

/// `run` is the default, so a file can stand where a command does. Bash offers files anyway.
fn with_files_first(shell: Shell, script: &str) -> String {
    match shell {
        Shell::Zsh => script.replace(
            ":_crosscheck_commands\"",
            ":{_crosscheck_commands; _files}\"",
        ),
        Shell::Fish => {
            format!("{script}complete -c crosscheck -n __fish_crosscheck_needs_command -F\n")
        }
        _ => script.to_owned(),
    }
}
