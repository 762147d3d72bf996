//! `--help` and `completions`. That every example parses is tested beside the parser.

use crate::support::{Workspace, need};

fn commands(w: &Workspace) -> Vec<String> {
    let help = w.run("--help").exits(0).stdout;
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = (rows.take_while(|line| !line.is_empty()))
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let names: Vec<String> = names.map(str::to_owned).collect();
    assert!(names.len() >= 12, "{help}");
    names
}

#[test]
fn every_commands_help_has_an_example_of_it() {
    let w = Workspace::empty();
    for command in commands(&w) {
        let help = w.run(&format!("{command} --help")).exits(0).stdout;
        let (_, examples) = help.split_once("\nExample").expect(&command);
        assert!(
            examples.contains(&format!("crosscheck {command}")),
            "{help}"
        );
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    need!("bash");
    let w = Workspace::empty();
    w.write("script", w.run("completions bash").exits(0).stdout);
    let complete = |words: &str, at: usize| {
        w.shell(&format!(
            r#"bash -c '. ./script; COMP_WORDS=({words}) COMP_CWORD={at}
            _crosscheck crosscheck "${{COMP_WORDS[{at}]}}" "${{COMP_WORDS[{at}-1]}}"
            echo "${{COMPREPLY[@]}}"'"#
        ))
    };
    assert_eq!(complete("crosscheck li", 1).stdout, "listen\n");
    assert_eq!(complete("crosscheck add --fr", 2).stdout, "--from\n");
}

#[test]
fn other_shells_get_every_command() {
    let w = Workspace::empty();
    for (shell, files_first) in [
        ("zsh", "; _crosscheck_targets}"),
        ("fish", "needs_command -F"),
    ] {
        let script = w.run(&format!("completions {shell}")).exits(0).stdout;
        assert!(commands(&w).iter().all(|command| script.contains(command)));
        assert!(script.contains(files_first), "{shell}");
    }
    w.run("completions csh").exits(2).says("bash");
    w.shell("crosscheck completions zsh | true").omits("panic");
}
