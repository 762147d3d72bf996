//! Commands as one line of text: those that the user writes, and those that they are to paste.

use super::{escape, is_invisible};

/// `None` if a quote is not closed. On Windows a backslash is part of a path, and no escape.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(line);
    }
    // No command can hold a zero.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|it| it.replace('\0', "\\")).collect())
}

/// One line that gives back exactly these words: for a POSIX shell, or on Windows for PowerShell.
pub fn shell_line<S: AsRef<str>>(words: &[S]) -> String {
    let quote = if cfg!(windows) {
        for_powershell
    } else {
        for_posix
    };
    Vec::from_iter(words.iter().map(|word| quote(word.as_ref()))).join(" ")
}

fn for_posix(word: &str) -> String {
    let spelled = |c: char| match c.is_ascii() || is_invisible(c) {
        true => c.to_string().as_bytes().escape_ascii().to_string(),
        false => c.to_string(),
    };
    match shlex::try_quote(word) {
        Ok(quoted) if escape(word) == word => quoted.into_owned(),
        // Pasted control characters would act on the terminal, so they are spelled out.
        _ => format!("$'{}'", word.chars().map(spelled).collect::<String>()),
    }
}

/// With double quotes, the usual word is right in `cmd` too.
fn for_powershell(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./\\:=+".contains(c);
    // It would cut a word such as `-Da.b` in two.
    let is_split = word.starts_with('-') && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !is_split {
        return word.to_owned();
    }
    let spelled = |c: char| match c {
        '$' | '`' | '"' | '“' | '”' | '„' => format!("`{c}"),
        c if is_invisible(c) => format!("$([char]{})", u32::from(c)),
        c => c.to_string(),
    };
    format!("\"{}\"", word.chars().map(spelled).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn powershell_gets_nothing_to_act_on() {
        for (word, quoted) in [
            ("풀이/a.cpp", "풀이/a.cpp"),
            ("n < 5", r#""n < 5""#),
            ("--seed=-1.5", r#""--seed=-1.5""#),
            ("$(calc)`”", "\"`$(calc)```”\""),
            ("\x1b", "\"$([char]27)\""),
        ] {
            assert_eq!(for_powershell(word), quoted);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_posix_word_splits_back(word in "[ -~가-힣]{0,8}") {
            prop_assert_eq!(shlex::split(&for_posix(&word)), Some(vec![word]));
        }
    }
}
