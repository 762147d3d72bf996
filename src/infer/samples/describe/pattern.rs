//! The form that all the tokens of a column share, such as `hh:mm`, `AB123` or `1,2,3`.

use std::collections::BTreeSet;

use super::bounds::size_limit;
use super::guess::ends;
use crate::infer::samples::sample::Token;

/// A pattern of the spec language, with the least and the greatest length of its texts.
#[derive(Default)]
pub struct Pattern {
    pub text: String,
    pub lengths: (i128, i128),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Digit,
    Lower,
    Upper,
    Sign(char),
}

impl Class {
    fn of(c: char) -> Self {
        match c {
            '0'..='9' => Self::Digit,
            'a'..='z' => Self::Lower,
            'A'..='Z' => Self::Upper,
            _ => Self::Sign(c),
        }
    }
}

/// A stretch of digits or of letters, or one other character.
type Run<'a> = (Class, &'a str);

fn runs(mut text: &str) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    while let Some(first) = text.chars().next() {
        let class = Class::of(first);
        let end = match class {
            Class::Sign(_) => first.len_utf8(),
            _ => text.find(|c| Class::of(c) != class).unwrap_or(text.len()),
        };
        runs.push((class, &text[..end]));
        text = &text[end..];
    }
    runs
}

pub fn shared(tokens: &[Token]) -> Option<Pattern> {
    let texts = Vec::from_iter(BTreeSet::from_iter(tokens.iter().map(|token| token.text)));
    let all = Vec::from_iter(texts.iter().map(|text| runs(text)));
    (same_runs(&all).or_else(|| separated_numbers(&all))).or_else(|| same_prefix(&texts))
}

fn same_runs(all: &[Vec<Run>]) -> Option<Pattern> {
    let classes = |runs: &Vec<Run>| Vec::from_iter(runs.iter().map(|run| run.0));
    let first = classes(all.first()?);
    let signs = (first.iter()).filter(|class| matches!(class, Class::Sign(_)));
    let signs = signs.count();
    // One token alone shows a form only if it is made of numbers and signs.
    let is_shown = all.len() > 1 || (signs > 0 && first.contains(&Class::Digit));
    if !(2..=12).contains(&first.len())
        || signs == first.len()
        || !is_shown
        || all.iter().any(|runs| classes(runs) != first)
    {
        return None;
    }
    let column = |at: usize| Vec::from_iter(all.iter().map(|runs| runs[at].1));
    let is_date = matches!(first[..], [Class::Digit, Class::Sign(a), Class::Digit, Class::Sign(b), Class::Digit]
        if a == b && ("./-".contains(a) || widths(&column(0)) == (4, 4)));
    let mut pattern = Pattern::default();
    for (at, class) in first.iter().enumerate() {
        let parts = column(at);
        let is_colon = |at: usize| !is_date && first.get(at) == Some(&Class::Sign(':'));
        let (narrowest, widest) = widths(&parts);
        let (least, greatest) = ends(parts.iter().map(|it| it.parse().unwrap_or(u64::MAX)));
        let (is_pair, is_minute) = ((narrowest, widest) == (2, 2), is_colon(at.wrapping_sub(1)));
        let field = match class {
            _ if is_pair && is_colon(at + 1) && !is_minute && greatest < 24 => "([01][0-9]|2[0-3])",
            _ if is_pair && (is_colon(at + 1) || is_minute) && greatest < 60 => "[0-5][0-9]",
            _ if is_pair && is_date && least > 0 && greatest <= 12 => "(0[1-9]|1[0-2])",
            _ if is_pair && is_date && least > 0 && greatest <= 28 => "(0[1-9]|1[0-9]|2[0-8])",
            _ if is_pair && is_date && least > 0 && greatest <= 31 => "(0[1-9]|[12][0-9]|3[01])",
            _ if is_date && least >= 1900 && greatest < 2100 && widest == 4 => "(19|20)[0-9]{2}",
            _ => "",
        };
        let letters = BTreeSet::from_iter(parts.iter().copied());
        match class {
            _ if !field.is_empty() => pattern.push(field, (widest, widest)),
            Class::Digit => pattern.number(&parts),
            Class::Sign(_) => pattern.literal(parts[0]),
            _ if parts.iter().all(|part| *part == parts[0]) => pattern.literal(parts[0]),
            // A single letter is mostly a code, such as the suit of a card.
            _ if widest == 1 && letters.len() <= 5 && parts.len() > letters.len() => {
                pattern.repeat(&format!("[{}]", String::from_iter(letters)), (1, 1))
            }
            Class::Lower => pattern.repeat("[a-z]", (narrowest, widest)),
            Class::Upper => pattern.repeat("[A-Z]", (narrowest, widest)),
        }
    }
    Some(pattern)
}

/// Numbers with one sign between each two, and perhaps brackets around them all.
fn separated_numbers(all: &[Vec<Run>]) -> Option<Pattern> {
    let brackets = [['[', ']'], ['(', ')'], ['{', '}']]
        .into_iter()
        .find(|&[open, close]| {
            (all.iter())
                .all(|it| it[0].0 == Class::Sign(open) && it[it.len() - 1].0 == Class::Sign(close))
        });
    let skipped = usize::from(brackets.is_some());
    let (mut numbers, mut signs, mut most) = (Vec::new(), BTreeSet::new(), 0);
    for runs in all {
        let inner = &runs[skipped..runs.len() - skipped];
        if inner.len() % 2 == 0 {
            return None;
        }
        for (at, run) in inner.iter().enumerate() {
            match (at % 2, run.0) {
                (0, Class::Digit) => numbers.push(run.1),
                (1, Class::Sign(_)) => _ = signs.insert(escaped(run.1)),
                _ => return None,
            }
        }
        most = most.max(inner.len() as i128 / 2);
    }
    if most < 2 {
        return None;
    }
    let mut number = Pattern::default();
    number.number(&numbers);
    let (signs, most) = (Vec::from_iter(signs).join("|"), size_limit(most));
    let [open, close] = brackets.map(|it| it.map(String::from)).unwrap_or_default();
    let mut pattern = Pattern::default();
    pattern.literal(&open);
    pattern.push(&number.text, number.lengths);
    let rest = format!("(({signs}){}){{0,{most}}}", number.text);
    pattern.push(&rest, (0, most * (1 + number.lengths.1)));
    pattern.literal(&close);
    Some(pattern)
}

/// Three or more words that start alike, and go on in one class of characters.
fn same_prefix(texts: &[&str]) -> Option<Pattern> {
    let (first, last) = (texts.first()?, texts.last()?);
    let alike = first.chars().zip(last.chars()).take_while(|(a, b)| a == b);
    let prefix = String::from_iter(alike.map(|(c, _)| c));
    let rests = Vec::from_iter(texts.iter().map(|text| &text[prefix.len()..]));
    let class = Class::of(rests.last()?.chars().next()?);
    let is_plain = rests
        .iter()
        .flat_map(|it| it.chars())
        .all(|c| Class::of(c) == class);
    let kinds = BTreeSet::from_iter(texts.iter().flat_map(|text| text.chars())).len();
    if texts.len() < 3 || prefix.len() < 3 || kinds < 6 || !is_plain {
        return None;
    }
    let set = match class {
        Class::Digit => "[0-9]",
        Class::Lower => "[a-z]",
        Class::Upper => "[A-Z]",
        Class::Sign(_) => return None,
    };
    let mut pattern = Pattern::default();
    pattern.literal(&prefix);
    pattern.repeat(set, widths(&rests));
    Some(pattern)
}

fn widths(parts: &[&str]) -> (i128, i128) {
    ends(parts.iter().map(|part| part.len() as i128))
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '[' | ']' => format!("\\{c}"),
        '(' | ')' | '{' | '}' | '|' | '?' | '*' | '+' | '.' => format!("[{c}]"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Pattern {
    fn push(&mut self, text: &str, (shortest, longest): (i128, i128)) {
        self.text += text;
        self.lengths = (self.lengths.0 + shortest, self.lengths.1 + longest);
    }

    fn literal(&mut self, text: &str) {
        let length = text.chars().count() as i128;
        self.push(&escaped(text), (length, length));
    }

    fn repeat(&mut self, set: &str, times: (i128, i128)) {
        let text = match times {
            (_, 0) => String::new(),
            (1, 1) => set.to_owned(),
            (least, most) if least == most => format!("{set}{{{most}}}"),
            (least, most) => format!("{set}{{{least},{most}}}"),
        };
        self.push(&text, times);
    }

    /// Digits of one width are a code. Otherwise they are a number, with no zero in front.
    fn number(&mut self, parts: &[&str]) {
        let (narrowest, widest) = widths(parts);
        let is_padded = (parts.iter()).any(|part| part.len() > 1 && part.starts_with('0'));
        let has_zero = parts.contains(&"0");
        if is_padded || (narrowest == widest && (widest > 1 || has_zero)) {
            return self.repeat("[0-9]", (narrowest, widest));
        }
        self.push(if has_zero { "(0|[1-9]" } else { "[1-9]" }, (1, 1));
        self.repeat("[0-9]", (0, widest - 1));
        self.push(if has_zero { ")" } else { "" }, (0, 0));
    }
}
