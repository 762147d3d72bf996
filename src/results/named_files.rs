//! Files that a solution uses in place of its streams, and how they are told by their names.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

const INPUT_ENDINGS: [&str; 5] = ["in", "inp", "input", "txt", "dat"];
const OUTPUT_ENDINGS: [&str; 4] = ["out", "output", "ans", "ok"];
const CHATTER: [&str; 4] = ["debug", "dbg", "log", "err"];

/// Those that a statement names, or those that a solution was seen to use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// The name without any `./`, unless it leads out of the working folder.
pub fn within_folder(name: &str) -> Option<String> {
    let parts = Path::new(name)
        .components()
        .filter(|part| *part != Component::CurDir);
    let parts: Option<Vec<&str>> = (parts.map(|part| match part {
        Component::Normal(part) => part.to_str(),
        _ => None,
    }))
    .collect();
    Some(parts?.join("/")).filter(|name| !name.is_empty())
}

/// The stem and the ending of its last part, in lower case. A Windows path is one name here.
fn split(name: &str) -> (String, String) {
    let last = name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(name)
        .to_lowercase();
    let (stem, ending) = last.rsplit_once('.').unwrap_or((&last, ""));
    (stem.to_owned(), ending.to_owned())
}

pub fn could_be_input(name: &str) -> bool {
    let (stem, ending) = split(name);
    let is_bare = ending.is_empty() && ["in", "input", "stdin"].contains(&&*stem);
    is_bare || (!stem.is_empty() && INPUT_ENDINGS.contains(&&*ending) && !stem.starts_with("out"))
}

/// Such as `input.txt`: a file of the author's own, and not one named after the problem.
pub fn is_private(input: &str) -> bool {
    let (stem, ending) = split(input);
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || "_-".contains(c));
    !ending.starts_with("in") || ["", "in", "input", "test", "sample", "data"].contains(&stem)
}

/// Whether a file that a solution wrote is its answer to `input`. A `debug.txt` never is.
pub fn answers(input: &str, written: &str) -> bool {
    let ((own, _), (stem, ending)) = (split(input), split(written));
    let is_output = OUTPUT_ENDINGS.contains(&&*ending);
    let is_chatter = CHATTER
        .iter()
        .any(|word| stem.contains(word) || ending == *word);
    let is_called_so = ["out", "ans", "res"]
        .iter()
        .any(|word| stem.starts_with(word))
        || stem.ends_with("out");
    (is_output && stem == own) || (!is_chatter && is_private(input) && (is_output || is_called_so))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_goes_with_the_input_is_an_answer() {
        for (input, written) in [
            ("blog.in", "blog.out"),
            ("TASK.INP", "TASK.OUT"),
            ("input.txt", "output.txt"),
            ("in.txt", "result.txt"),
        ] {
            assert!(answers(input, written), "{written}");
        }
        for (input, written) in [
            ("a.in", "debug.txt"),
            ("a.in", "trace.out"),
            ("input.txt", "debug.out"),
            ("input.txt", "out.log"),
        ] {
            assert!(!answers(input, written), "{written}");
        }
    }

    #[test]
    fn no_name_leads_out_of_the_folder() {
        assert_eq!(within_folder("./data/./a.in").as_deref(), Some("data/a.in"));
        for name in ["../a.in", "/tmp/a.in", "a/../../b", "", "."] {
            assert_eq!(within_folder(name), None);
        }
    }
}
