//! Joins wrapped lines, and cuts the text into sentences and format blocks.

use super::tokens::{TokenKind, tokens};

/// A line of at least so many characters may have been wrapped.
const WIDE: usize = 55;
/// A longer sentence is cut, which bounds the work on each. In bytes.
const LONGEST_SENTENCE: usize = 1500;
const FENCE: &str = "```";

#[derive(Debug, PartialEq)]
pub enum Part {
    Sentence(String),
    /// The lines of a picture of the input, such as `N M` and `A_1 … A_N`.
    Block(Vec<String>),
}

pub fn split(text: &str) -> Vec<Part> {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let (mut parts, mut paragraph, mut at) = (Vec::new(), String::new(), 0);
    let mut open = 0;
    while let Some(&line) = lines.get(at) {
        let previous = at.checked_sub(1).map_or("", |it| lines[it]);
        let is_wrapped = !paragraph.is_empty() && continues(previous, line, open > 0);
        if !is_wrapped {
            parts.extend(sentences(&std::mem::take(&mut paragraph)));
            open = 0;
        }
        let is_fenced = line.starts_with(FENCE);
        at += usize::from(is_fenced);
        let rows = lines[at..].iter().take_while(|row| match is_fenced {
            true => !row.starts_with(FENCE),
            false => !is_wrapped && is_format(row),
        });
        let rows = Vec::from_iter(rows.map(|row| row.replace('$', " ")));
        if is_fenced || !rows.is_empty() {
            at += rows.len() + usize::from(is_fenced);
            parts.push(Part::Block(rows));
        } else {
            paragraph += if is_wrapped { " " } else { "" };
            paragraph += if is_wrapped {
                line
            } else {
                without_bullet(line)
            };
            open += line.matches('(').count() as isize - line.matches(')').count() as isize;
            at += 1;
        }
    }
    parts.extend(sentences(&paragraph));
    parts
}

/// Whether the line has nothing but short names and dots.
fn is_format(line: &str) -> bool {
    let all = tokens(line);
    let is_name = |kind: &TokenKind| match kind {
        TokenKind::Word(name) => {
            let letters = name.base.trim_end_matches(|c: char| c.is_ascii_digit());
            name.base.is_ascii()
                && (letters.len() == 1
                    || !name.index.is_empty()
                    || letters.len() == 2 && !letters.ends_with(char::is_lowercase)
                    || letters.len() == 2 && all.len() > 1 && line.contains('…'))
        }
        TokenKind::Sign(sign) => "…:・".contains(*sign),
        _ => false,
    };
    !all.is_empty() && all.iter().all(|token| is_name(&token.kind))
}

fn without_bullet(line: &str) -> &str {
    let rest = line.trim_start_matches(['•', '◦', '▪', '●', '・', '*', '·', '#']);
    let numbered = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_number = (numbered.strip_prefix(". ").or(numbered.strip_prefix(") ")))
        .filter(|_| (1..=2).contains(&(rest.len() - numbered.len())));
    (rest.strip_prefix("- ").or(after_number).unwrap_or(rest)).trim_start()
}

fn continues(previous: &str, line: &str, is_in_brackets: bool) -> bool {
    if line.is_empty() || line.starts_with(FENCE) || without_bullet(line) != line {
        return false;
    }
    let is_unfinished = !previous.ends_with(['.', '。', ':', ';', '!', '?']);
    let bare = previous.trim_end_matches(['$', ' ']);
    let ends_in_word = (previous.rsplit(' ').next())
        .is_some_and(|word| word.len() > 1 && word.chars().all(char::is_lowercase));
    let has_prose = |text: &str| {
        let is_word = |word: &&str| word.chars().take(3).filter(|c| c.is_alphabetic()).count() == 3;
        text.split(' ').filter(is_word).count() >= 3
    };
    bare.ends_with(['≤', '<', '≥', '>', '≠', '=', '·', '+', '^', '(', '—'])
        || line.starts_with(['≤', '<', '≥', '≠', '·', '^', ')', ',', '.'])
        || is_unfinished
            && (is_in_brackets
                || has_prose(previous)
                    && (ends_in_word
                        && !line.starts_with(char::is_numeric)
                        && previous.len() > 25
                        && (!line.starts_with(char::is_uppercase) || previous.len() >= WIDE)
                        || previous.chars().count() >= WIDE
                            && (has_prose(line) || line.ends_with('.'))
                            && !line.starts_with(char::is_uppercase)))
}

/// Bounds in brackets after a full stop belong to the sentence before them.
fn sentences(paragraph: &str) -> Vec<Part> {
    let (mut all, mut start) = (Vec::new(), 0);
    let mut is_trailer = false;
    for (at, character) in paragraph.char_indices() {
        let end = at + character.len_utf8();
        let (before, rest) = (&paragraph[..at], &paragraph[end..]);
        let is_abbreviation = ["i.e", "i. e", " i", "(i", "e.g", "т.е"]
            .iter()
            .any(|it| before.ends_with(it) && !rest.trim_start().starts_with(char::is_uppercase));
        let is_stop = match character {
            '。' => true,
            '.' => (rest.starts_with([' ', '(']) || before.ends_with('다')) && !is_abbreviation,
            ')' => is_trailer && rest.starts_with(' '),
            _ => false,
        };
        let next = if is_stop {
            rest.trim_start_matches([' ', '$'])
        } else {
            rest
        };
        if is_stop && next.starts_with('(') {
            is_trailer = true;
        } else if is_stop && !next.starts_with(['≤', '<', '≠', '/', '·', '-', '+'])
            || end - start > LONGEST_SENTENCE
        {
            all.push(&paragraph[start..end]);
            (start, is_trailer) = (end, false);
        }
    }
    all.push(&paragraph[start..]);
    let filled = all.into_iter().map(str::trim).filter(|it| !it.is_empty());
    filled.map(|it| Part::Sentence(it.to_owned())).collect()
}
