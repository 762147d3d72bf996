//! Cuts a sentence into numbers, words, quotations and signs.

use std::ops::Range;

use crate::spec::Decimal;

const QUOTES: [(char, &str); 8] = [
    ('\'', "'’"),
    ('"', "\"”"),
    ('“', "”\""),
    ('‘', "’'"),
    ('’', "’"),
    ('«', "»"),
    ('「', "」"),
    ('`', "`'"),
];
/// In characters.
const LONGEST_QUOTATION: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub base: String,
    /// What stands below it or in brackets after it, with commas between several.
    pub index: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Number(Decimal),
    /// Of Chinese, Japanese and Korean, each character is one.
    Word(Name),
    Quoted(String),
    Sign(char),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
    pub follows_space: bool,
    /// It stands between dollar signs.
    pub is_math: bool,
}

impl Token {
    pub fn is(&self, sign: char) -> bool {
        self.kind == TokenKind::Sign(sign)
    }

    pub fn word(&self) -> Option<&Name> {
        match &self.kind {
            TokenKind::Word(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_hangul(&self) -> bool {
        self.word()
            .is_some_and(|it| it.base.starts_with(|c| ('가'..='힣').contains(&c)))
    }

    /// Whether it is a character of a script that has no spaces, or joins endings to its words.
    pub fn is_syllable(&self) -> bool {
        self.word()
            .is_some_and(|it| it.base.starts_with(is_syllable))
    }
}

fn is_syllable(character: char) -> bool {
    character.is_alphabetic() && character >= '\u{2e80}'
}

pub fn tokens(text: &str) -> Vec<Token> {
    let (mut all, mut at) = (Vec::<Token>::new(), 0);
    let (mut follows_space, mut is_math) = (true, false);
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let (kind, length) = if first.is_ascii_digit() {
            number(before, rest)
        } else if is_syllable(first) {
            (word(&rest[..first.len_utf8()]).0, first.len_utf8())
        } else if first.is_alphabetic() {
            word(rest)
        } else {
            quotation(before, rest).unwrap_or((TokenKind::Sign(first), first.len_utf8()))
        };
        let span = at..at + length;
        at = span.end;
        let letters = |text: &mut dyn Iterator<Item = char>| {
            text.take(3).take_while(|c| c.is_lowercase()).count()
        };
        match kind {
            TokenKind::Sign(' ') => follows_space = true,
            TokenKind::Sign('$' | '`') => is_math = !is_math,
            // The hyphen of `non-empty`.
            TokenKind::Sign('-')
                if !is_math
                    && before.ends_with(char::is_alphabetic)
                    && letters(&mut text[at..].chars()) == 3 =>
            {
                follows_space = true
            }
            kind => all.push(Token {
                kind,
                span,
                follows_space: std::mem::take(&mut follows_space),
                is_math,
            }),
        }
    }
    all
}

fn digits(text: &str) -> &str {
    &text[..text.bytes().take(40).take_while(u8::is_ascii_digit).count()]
}

/// Thousands may be set off by commas, dots or spaces.
fn number(before: &str, text: &str) -> (TokenKind, usize) {
    let mut all = digits(text).to_owned();
    let mut end = all.len();
    let is_relation = |c: char| "≤<".contains(c);
    while all.len() % 3 == digits(text).len() % 3
        && digits(text).len() <= 3
        && !all.starts_with('0')
    {
        let rest = &text[end..];
        let Some(after) = (rest.strip_prefix(", ").filter(|it| it.starts_with("000")))
            .or(rest.strip_prefix([',', '.', ' ', '\'']))
        else {
            break;
        };
        let group = digits(after);
        let next = after[group.len()..].trim_start_matches(' ');
        // `[1,100]`, `3.141` and `n ≤ 100,200 ≤ m` have no thousands.
        let is_apart = !group.starts_with('0')
            && all.len() <= 3
            && (before.ends_with('[') && next.starts_with(']')
                || rest.starts_with('.') && !next.starts_with(".000") && !group.ends_with("00")
                || before.trim_end().ends_with(is_relation) && next.starts_with(is_relation));
        if group.len() != 3 || is_apart || all.len() > 36 {
            break;
        }
        all += group;
        end = text.len() - after.len() + 3;
    }
    let mut places = 0;
    if let Some(fraction) = text[end..]
        .strip_prefix('.')
        .map(digits)
        .filter(|it| !it.is_empty())
    {
        (all, end) = (all + fraction, end + 1 + fraction.len());
        places = fraction.len();
    }
    if let Some(power) = text[end..].strip_prefix(['e', 'E']).map(digits)
        && let Ok(zeros @ 0..=38) = power.parse::<usize>()
    {
        all += &"0".repeat(zeros.saturating_sub(places));
        (places, end) = (places.saturating_sub(zeros), end + 1 + power.len());
    }
    let kind = all.parse().map_or(TokenKind::Sign('?'), |units| {
        TokenKind::Number(Decimal {
            units,
            places: places as u32,
        })
    });
    (kind, end)
}

fn word(text: &str) -> (TokenKind, usize) {
    let is_ascii = text.starts_with(|c: char| c.is_ascii());
    let is_letter = |c: char| c.is_alphabetic() && c.is_ascii() == is_ascii;
    let is_part = |c: char| is_letter(c) && (!is_syllable(c) || text.len() == c.len_utf8());
    let mut end = text.find(|c| !is_part(c)).unwrap_or(text.len());
    for ending in ["'t", "’t", "'s", "’s"] {
        if text[end..]
            .strip_prefix(ending)
            .is_some_and(|it| !it.starts_with(is_letter))
        {
            end += ending.len();
        }
    }
    let mut name = Name {
        base: text[..end].replace('’', "'"),
        index: String::new(),
    };
    if is_ascii {
        name.index = digits(&text[end..]).to_owned();
        end += name.index.len();
    }
    while let Some((index, length)) = index(&text[end..]).filter(|_| is_ascii) {
        if !name.index.is_empty()
            && digits(&name.index) == name.index
            && !text[..end].contains(['_', '['])
        {
            name.base += &std::mem::take(&mut name.index);
        }
        name.index += if name.index.is_empty() { "" } else { "," };
        name.index
            .extend(index.chars().filter(|c| !" ${}".contains(*c)));
        end += length;
    }
    (TokenKind::Word(name), end)
}

/// The index that the text starts with, and the length of all that belongs to it.
fn index(text: &str) -> Option<(&str, usize)> {
    for (opening, brackets) in [("_{", ['{', '}']), ("_(", ['(', ')']), ("[", ['[', ']'])] {
        if let Some(rest) = text.strip_prefix(opening) {
            let mut depth = 1;
            let (end, _) = rest.char_indices().take(30).find(|&(_, c)| {
                depth += i32::from(c == brackets[0]) - i32::from(c == brackets[1]);
                depth == 0
            })?;
            let inner = rest[..end].trim();
            let bare = inner.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
            let bare = bare.filter(|it| !it.contains('('));
            return Some((bare.unwrap_or(inner), opening.len() + end + 1));
        }
    }
    let rest = text.strip_prefix('_')?;
    let mut end = rest
        .bytes()
        .take(20)
        .take_while(u8::is_ascii_alphanumeric)
        .count();
    // In `s_1s_2`, the last letter starts the next name.
    if end > 1 && rest[end..].starts_with('_') && rest[..end].ends_with(char::is_alphabetic) {
        end -= 1;
    }
    (end > 0).then(|| (&rest[..end], end + 1))
}

fn quotation(before: &str, text: &str) -> Option<(TokenKind, usize)> {
    let mut characters = text.char_indices();
    let (_, opening) = characters.next()?;
    let (_, closings) = QUOTES.iter().find(|it| it.0 == opening)?;
    let mut inside = characters.skip(1).take(LONGEST_QUOTATION);
    let (end, closing) = inside.find(|(_, c)| closings.contains(*c))?;
    let inner = &text[opening.len_utf8()..end];
    let is_formula = inner.chars().count() > 2 && inner.contains(['≤', '<', '≥', '|']);
    let is_apostrophe = before.ends_with(|c: char| c.is_ascii_alphanumeric());
    let bare = match inner.trim_matches(['$', '“', '”', '"', '\'']) {
        "" => inner,
        bare => bare,
    };
    (!is_formula && !is_apostrophe)
        .then(|| (TokenKind::Quoted(bare.to_owned()), end + closing.len_utf8()))
}
