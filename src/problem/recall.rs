//! Writes the command that runs part of a problem again, as it was run this time.

use crate::text::shell_line;

#[derive(Clone, Debug, Default)]
pub struct Recall {
    /// The targets that select the problem with all its solutions.
    pub(super) targets: Vec<String>,
    /// The flags of this run that bear on verdicts.
    pub(super) flags: Vec<String>,
    pub(super) solution_count: usize,
    /// Stress leaves such a solution out unless it is named.
    pub(super) has_one_meant_to_fail: bool,
}

impl Recall {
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
        if solutions.len() < self.solution_count || self.has_one_meant_to_fail {
            words.extend(solutions.iter().flat_map(|name| Self::flag("-s", name)));
        }
        words.extend(more.iter().chain(&self.flags).cloned());
        shell_line(&words)
    }

    /// A flag with its value, joined where the value could pass for a flag itself.
    pub fn flag(name: &str, value: &str) -> Vec<String> {
        match value.starts_with('-') {
            true => vec![format!("{name}={value}")],
            false => vec![name.to_owned(), value.to_owned()],
        }
    }
}
