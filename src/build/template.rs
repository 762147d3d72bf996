//! A command with `{placeholders}`. It is split into words first, so a path stays one word.

use std::ffi::OsString;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use crate::text::{split_command, suggest};

const PLACEHOLDERS: [&str; 8] = [
    "source", "sources", "binary", "dir", "root", "class", "heap_mb", "stack_kb",
];

/// `${name}` is left alone: it belongs to a shell that the command may start.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\$?)\{([a-z_]+)\}").expect("a valid pattern"));

/// What each placeholder stands for. One with several values must be a word of its own.
pub(super) type Values = Vec<(&'static str, Vec<OsString>)>;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Template {
    /// Never empty.
    pub(super) words: Vec<String>,
    pub(super) is_users: bool,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a command: a string, or a list of words"
)]
enum Written {
    Line(String),
    Words(Vec<String>),
}

impl TryFrom<Written> for Template {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let words = match written {
            Written::Line(line) => split_command(&line).ok_or("a quote is not closed")?,
            Written::Words(words) => words,
        };
        if words.first().is_none_or(String::is_empty) {
            return Err("the command is empty".to_owned());
        }
        if let Some(word) = (words.iter()).find(|w| ["&&", "|", "<", ">"].contains(&w.as_str())) {
            return Err(format!(
                "`{word}` needs a shell; write [\"sh\", \"-c\", \"…\"], or use a script"
            ));
        }
        let template = Self {
            words,
            is_users: true,
        };
        if let Some(unknown) = template.names().find(|name| !PLACEHOLDERS.contains(name)) {
            let advice = suggest(unknown, &PLACEHOLDERS);
            return Err(format!("unknown placeholder {{{unknown}}}; {advice}"));
        }
        Ok(template)
    }
}

impl Template {
    pub(super) fn built_in(line: &str) -> Self {
        Self {
            words: line.split(' ').map(str::to_owned).collect(),
            is_users: false,
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        (self.words.iter())
            .flat_map(|word| PLACEHOLDER.captures_iter(word))
            .filter(|found| found[1].is_empty())
            .filter_map(|found| Some(found.get(2)?.as_str()))
    }

    pub(super) fn uses(&self, placeholder: &str) -> bool {
        self.names().any(|name| name == placeholder)
    }

    /// Lets `run = "pypy3"` mean `pypy3 {source}`.
    pub(super) fn or_given_source(mut self) -> Self {
        if !(["source", "sources", "binary", "dir"].iter()).any(|name| self.uses(name)) {
            self.words.push("{source}".to_owned());
        }
        self
    }

    /// The program to look for, unless the command starts something that was built.
    pub(super) fn tool(&self) -> Option<&str> {
        let first = &self.words[0];
        (first.starts_with("{root}/") || !first.contains('{')).then_some(first)
    }

    pub(super) fn expand(&self, values: &Values) -> Vec<OsString> {
        let value_of = |name: &str| values.iter().find(|(key, _)| *key == name).map(|v| &v.1);
        let mut command = Vec::new();
        for word in &self.words {
            let whole = word.strip_prefix('{').and_then(|w| w.strip_suffix('}'));
            if let Some(words) = whole.and_then(value_of) {
                command.extend(words.iter().cloned());
                continue;
            }
            let mut expanded = OsString::new();
            let mut copied = 0;
            for found in PLACEHOLDER.captures_iter(word).filter(|f| f[1].is_empty()) {
                if let (Some(place), Some(value)) = (found.get(0), value_of(&found[2])) {
                    expanded.push(&word[copied..place.start()]);
                    expanded.push(value.join(" ".as_ref()));
                    copied = place.end();
                }
            }
            expanded.push(&word[copied..]);
            command.push(expanded);
        }
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_one_word_and_is_not_expanded_again() {
        let line = "cc {source} '-o{dir}/a b' ${dir}".to_owned();
        let template = Template::try_from(Written::Line(line)).unwrap();
        let values = vec![
            ("source", vec!["it's {dir}.c".into()]),
            ("dir", vec!["/x y".into()]),
        ];
        assert_eq!(
            template.expand(&values),
            ["cc", "it's {dir}.c", "-o/x y/a b", "${dir}"]
        );
    }
}
