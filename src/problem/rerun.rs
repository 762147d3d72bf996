//! Writes the command that runs part of a problem again, as it was run this time.

use std::time::Duration;

use crate::text::shell_line;
use crate::units::show_limit;

#[derive(Clone, Debug, Default)]
pub struct Rerun {
    /// The targets that select the problem with all its solutions.
    pub(super) targets: Vec<String>,
    /// The flags of this run that bear on verdicts.
    pub(super) flags: Vec<String>,
    pub(super) solution_count: usize,
    /// The targets alone would run other solutions: under `stress`, or without `--gen`.
    pub(super) must_name_solutions: bool,
    /// Where saved cases are, if the targets alone would not lead there.
    pub(super) found_folder: Option<String>,
}

impl Rerun {
    pub fn command(&self, verb: &str, solutions: &[&str], more: &[String]) -> String {
        let mut words = vec!["crosscheck".to_owned(), verb.to_owned()];
        words.extend(
            self.targets
                .iter()
                .map(|target| match target.starts_with('-') {
                    true => format!("./{target}"),
                    false => target.clone(),
                }),
        );
        if solutions.len() < self.solution_count || self.must_name_solutions {
            words.extend(solutions.iter().flat_map(|name| Self::flag("-s", name)));
        }
        words.extend(more.iter().chain(&self.flags).cloned());
        shell_line(&words)
    }

    /// The command that runs every solution on one case.
    pub fn one_case(&self, name: &str) -> String {
        self.command("run", &[], &Self::flag("-c", name))
    }

    pub fn all_cases(&self) -> String {
        self.command("run", &[], &[])
    }

    /// Spares a rerun from deriving the limit again, and perhaps differently.
    pub fn fix_time_limit(&mut self, limit: Duration) {
        self.flags
            .extend(Self::flag("--time-limit", &show_limit(limit)));
    }

    /// The flags that choose one saved counterexample.
    pub fn found_case(&self, name: &str) -> Vec<String> {
        match &self.found_folder {
            Some(folder) => [Self::flag("--cases", folder), Self::flag("-c", name)].concat(),
            None => Self::flag("-c", &format!("{}/{name}", super::FOUND)),
        }
    }

    /// A flag with its value, joined where the value could pass for a flag itself.
    pub fn flag(name: &str, value: &str) -> Vec<String> {
        match value.starts_with('-') {
            true => vec![format!("{name}={value}")],
            false => vec![name.to_owned(), value.to_owned()],
        }
    }
}
