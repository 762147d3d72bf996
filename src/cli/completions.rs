//! `crosscheck completions`

use clap::Args;
use clap_complete::Shell;

use crate::problem::{is_plain_name, names_here};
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

    /// Print the names of this workspace's problems instead; the scripts use this
    #[arg(long)]
    problems: bool,
}

const PROBLEMS: &str = "crosscheck completions bash --problems 2>/dev/null";

/// Names are added as they are, and never pass through the shell's expansions.
const BASH_PROBLEMS: &str = r#"
_crosscheck_with_problems() {
    _crosscheck "$@"
    [[ $2 == -* || $3 == -* ]] && return
    local name names=()
    while IFS= read -r name; do
        [[ $name == "$2"* ]] && names+=("$name")
    done < <(PROBLEMS)
    ((${#names[@]})) || return 0
    while IFS= read -r name; do names+=("$name"); done < <(compgen -f -- "$2")
    compopt -o filenames 2>/dev/null
    COMPREPLY+=("${names[@]}")
}
complete -F _crosscheck_with_problems -o bashdefault -o default crosscheck
"#;

pub fn execute(arguments: &Arguments, mut cli: clap::Command) -> Status {
    let reporter = Reporter::new(Format::Human, Color::Auto, false);
    let shell = arguments.shell;
    if arguments.problems {
        let names = names_here().into_iter().filter(|name| is_plain_name(name));
        reporter.print_script(String::from_iter(names.map(|name| name + "\n")).as_bytes());
        return Status::Passed;
    }
    // Through a buffer, since the generator panics on a closed pipe.
    let (name, mut script) = (cli.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut cli, name, &mut script);
    let script = with_targets(shell, &String::from_utf8_lossy(&script));
    reporter.print_script(script.as_bytes());
    Status::Passed
}

/// Adds problems' names. `run` is the default, so a file or a problem can stand where a command does.
fn with_targets(shell: Shell, script: &str) -> String {
    match shell {
        Shell::Bash => script.to_owned() + &BASH_PROBLEMS.replace("PROBLEMS", PROBLEMS),
        Shell::Zsh => {
            let function = format!(
                "_crosscheck_targets() {{\n    local -a names=(${{(f)\"$({PROBLEMS})\"}})\n    compadd -a names\n    _files\n}}\n\n_crosscheck() {{"
            );
            let of_line =
                |line: &str| match line.contains("::targets --") || line.contains(":problem --") {
                    true => line.replace(":_files'", ":_crosscheck_targets'") + "\n",
                    false => line.to_owned() + "\n",
                };
            String::from_iter(script.lines().map(of_line))
                .replace(
                    ":_crosscheck_commands\"",
                    ":{_crosscheck_commands; _crosscheck_targets}\"",
                )
                .replacen("_crosscheck() {", &function, 1)
        }
        Shell::Fish => format!(
            "{script}complete -c crosscheck -n __fish_crosscheck_needs_command -F\n\
             complete -c crosscheck -a '({PROBLEMS})' -d problem\n"
        ),
        _ => script.to_owned(),
    }
}
