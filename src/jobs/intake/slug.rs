//! Makes a folder's name from a problem's title, which is any text and never a path.

use crate::problem::{is_label, is_reserved};

const LONGEST: usize = 60;
/// Unicode counts these as letters, but they are invisible.
const FILLERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];

/// The title's words in lower case, in any script, joined by dashes. It avoids the names in
/// `commands`, which would be read as a command and not as a problem.
pub(super) fn slug(title: &str, commands: &[&str]) -> String {
    let lower = title.to_lowercase().replace(['\'', '’'], "");
    let words = lower.split(|c: char| !c.is_alphanumeric() || FILLERS.contains(&c));
    let joined = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let fitting = (0..=LONGEST).rev().find_map(|end| joined.get(..end));
    match fitting.unwrap_or_default().trim_end_matches('-') {
        "" => "problem".to_owned(),
        name if is_reserved(name)
            || (cfg!(windows) && is_device(name))
            || commands.contains(&name) =>
        {
            format!("{name}-problem")
        }
        name => name.to_owned(),
    }
}

/// Windows allows no folder such a name.
fn is_device(name: &str) -> bool {
    let is_port = matches!(name.as_bytes(), [b'c', b'o', b'm', last] | [b'l', b'p', b't', last] if last.is_ascii_digit());
    is_port || ["con", "aux", "nul", "prn"].contains(&name)
}

/// What the judge calls the problem for short: `b1` for "B1. Two Sum", or its number on Baekjoon.
pub(super) fn short_name(title: &str, url: &str) -> Option<String> {
    let lower = title.trim().to_lowercase();
    let end = lower.find(|c: char| !c.is_ascii_alphanumeric());
    let (start, rest) = lower.split_at(end.unwrap_or(0));
    // "A Plus B" only starts with a word.
    let is_set_apart = rest.starts_with(['.', ':', ')']) || rest.starts_with(" -");
    let number = url.split_once("acmicpc.net/problem/").map(|it| it.1);
    let names = [Some(start).filter(|_| is_set_apart), number];
    (names.into_iter().flatten().find(|it| is_label(it))).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::is_plain_name;

    #[test]
    fn titles_stay_readable() {
        for (title, name) in [
            ("Con", if cfg!(windows) { "con-problem" } else { "con" }),
            ("A. Bob's Watermelon", "a-bobs-watermelon"),
            ("뿌요뿌요 2", "뿌요뿌요-2"),
            ("../../etc/passwd", "etc-passwd"),
            ("..", "problem"),
            ("wrong_answer", "wrong-answer"),
            ("Accepted", "accepted-problem"),
            ("Stress!", "stress-problem"),
        ] {
            assert_eq!(slug(title, &["stress"]), name);
        }
    }

    #[test]
    fn a_short_name_is_the_judges_own() {
        for (title, url, name) in [
            ("B1. Two Sum", "", Some("b1")),
            ("C - Two Sum", "", Some("c")),
            ("A Plus B", "", None),
            ("A+B", "https://www.acmicpc.net/problem/1000", Some("1000")),
            ("Two Sum", "https://www.acmicpc.net/problem/../x", None),
        ] {
            assert_eq!(short_name(title, url).as_deref(), name, "{title}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn any_title_gives_one_plain_and_stable_name(
            title in prop_oneof![
                "(?s).{0,90}",
                "[./\\\\ _-]{0,3}(found|IN|out|accepted|node_modules|a\\.zip)?[./ \\x00]{0,3}",
            ],
        ) {
            let name = slug(&title, &[]);
            prop_assert!(is_plain_name(&name) && !is_reserved(&name), "{name}");
            prop_assert!(name.len() <= LONGEST && !name.starts_with('-') && !name.contains('.'));
            prop_assert_eq!(slug(&name, &[]), name);
        }
    }
}
