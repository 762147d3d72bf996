//! A place in an input's text, and the reading of single atoms there.

use super::super::pattern::Pattern;
use super::super::tree::{Bounds, Domain};
use super::{Strictness, Violation};

pub type Read<T> = Result<T, Violation>;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    strictness: Strictness,
    pub at: usize,
    line_start: usize,
    /// Before the line's break.
    line_end: usize,
    /// After the last character that is not whitespace.
    content_end: usize,
    /// The start of the latest atom.
    pub atom_start: usize,
}

/// What an atom is checked against. Without bounds, only its form is.
pub struct Wanted<'a> {
    pub domain: &'a Domain,
    pub bounds: Option<Bounds>,
    pub label: Option<&'a str>,
}

const BLANKS: [char; 2] = [' ', '\t'];

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, strictness: Strictness) -> Self {
        let mut cursor = Self {
            text,
            strictness,
            at: 0,
            line_start: 0,
            line_end: 0,
            content_end: text.trim_ascii_end().len(),
            atom_start: 0,
        };
        cursor.start_line(text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len());
        cursor
    }

    fn start_line(&mut self, at: usize) {
        let length = memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[at..]);
        (self.at, self.line_start) = (at, at);
        self.line_end = length.map_or(self.text.len(), |length| at + length);
    }

    /// What is left of the line.
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..self.line_end]
    }

    pub fn tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rest().split(BLANKS).filter(|token| !token.is_empty())
    }

    /// Only whitespace is left.
    pub fn is_done(&self) -> bool {
        self.at >= self.content_end
    }

    pub fn is_past_the_end(&self) -> bool {
        self.at == self.text.len()
    }

    pub fn skip_line(&mut self) {
        let after = &self.text[self.line_end..];
        self.start_line(
            self.line_end + after.len().min(1) + usize::from(after.starts_with("\r\n")),
        );
    }

    pub fn end_line(&mut self) -> Read<()> {
        self.at = self.line_end - self.rest().trim_start_matches(BLANKS).len();
        if self.at < self.line_end {
            return Err(self.expected("the end of the line"));
        }
        self.skip_line();
        Ok(())
    }

    pub fn end_input(&mut self) -> Read<()> {
        if self.is_done() {
            return Ok(());
        }
        while self.tokens().next().is_none() && !self.is_past_the_end() {
            self.skip_line();
        }
        Err(self.expected("the end of the input"))
    }

    /// Passes the space before an atom. A word that may hold spaces keeps its own.
    pub fn separator(&mut self, keeps_spaces: bool) -> Read<()> {
        if self.at > self.line_start && self.rest().starts_with(' ') {
            self.at += 1;
        }
        let extra = self.rest().len() - self.rest().trim_start_matches(BLANKS).len();
        if extra > 0 && !keeps_spaces {
            if self.strictness == Strictness::Exact && extra < self.rest().len() {
                let message = "expected single spaces between items, and none before the first";
                return Err(Violation::new(message, self.at..self.at + extra));
            }
            self.at += extra;
        }
        self.atom_start = self.at;
        Ok(())
    }

    pub fn token(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest
            .bytes()
            .position(|byte| byte == b' ' || byte == b'\t')
            .unwrap_or(rest.len())]
    }

    pub fn expected(&self, what: &str) -> Violation {
        let token = self.token();
        let found = match token.char_indices().nth(40) {
            _ if self.is_done() && self.at == self.line_start => "the end of the input".to_owned(),
            _ if self.rest().is_empty() => "the end of the line".to_owned(),
            Some((end, _)) => format!("\"{}…\"", &token[..end]),
            None => format!("\"{token}\""),
        };
        Violation::new(
            format!("expected {what}, found {found}"),
            self.at..self.at + token.len(),
        )
    }

    /// A fault in what was read since `start`.
    pub fn since(&self, start: usize, message: impl Into<String>) -> Violation {
        Violation::new(message, start..self.at.max(start))
    }

    /// A number, or one of some words.
    pub fn atom(&mut self, wanted: &Wanted) -> Read<i128> {
        if matches!(wanted.domain, Domain::Words(words) if words[0].is_empty()) {
            return Ok(0);
        }
        self.separator(false)?;
        let token = self.token();
        let found = match wanted.domain {
            Domain::Words(words) => (words.iter().zip(0..))
                .filter_map(|(word, index)| Some((index, self.length_of(word)?)))
                .max_by_key(|(_, length)| *length)
                .or((wanted.bounds.is_none() && !token.is_empty()).then_some((0, token.len()))),
            Domain::Numbers { digits, .. } => {
                number(token, *digits, self.strictness).map(|n| (n, token.len()))
            }
            Domain::Symbols(_) => None,
        };
        match found.filter(|(atom, _)| {
            wanted.bounds.is_none_or(|bounds| {
                bounds.contains(*atom) && wanted.domain.snap(bounds, *atom) == *atom
            })
        }) {
            Some((atom, length)) => {
                self.at += length;
                Ok(atom)
            }
            None => Err(self.expected(&wanted.describe())),
        }
    }

    /// How much of the line a literal covers, if it is next.
    fn length_of(&self, literal: &str) -> Option<usize> {
        let mut ahead = *self;
        for word in literal.split(' ') {
            ahead
                .separator(false)
                .ok()
                .filter(|()| ahead.token() == word)?;
            ahead.at += word.len();
        }
        Some(ahead.at - self.at)
    }

    /// The longest text that matches the pattern and ends where an item can, as indices into
    /// `symbols`.
    pub fn patterned(
        &mut self,
        wanted: &Wanted,
        symbols: &[char],
        pattern: &Pattern,
        length: Bounds,
    ) -> Read<Vec<i128>> {
        self.separator(symbols.contains(&' '))?;
        let most = length.high.min(pattern.lengths().high) as usize;
        let characters = self.rest().chars().take(most);
        let mut atoms = Vec::from_iter(characters.map_while(|it| atom_of(symbols, it)));
        let mut ends = Vec::from_iter(self.rest().char_indices().take(atoms.len() + 1));
        ends.push((self.rest().len(), ' '));
        let mut matches = pattern.matching_lengths(atoms.iter().copied()).into_iter();
        let found =
            matches.rfind(|&it| length.contains(it as i128) && BLANKS.contains(&ends[it].1));
        let Some(found) = found else {
            let label = wanted
                .label
                .map(|label| format!(" ({label})"))
                .unwrap_or_default();
            let length = match length == pattern.lengths() || length.high == i128::MAX {
                true => String::new(),
                false => format!(" and of {} characters", span_of(length)),
            };
            return Err(self.expected(&format!(
                "a text of the form \"{}\"{length}{label}",
                pattern.text
            )));
        };
        self.at += ends[found].0;
        atoms.truncate(found);
        Ok(atoms)
    }

    /// A word whose length lies in `length`, as indices into `symbols`.
    pub fn word(
        &mut self,
        wanted: &Wanted,
        symbols: &[char],
        length: Bounds,
        atoms: &mut Vec<i128>,
    ) -> Read<()> {
        if length.high == 0 {
            return Ok(());
        }
        let has_spaces = symbols.contains(&' ');
        self.separator(has_spaces)?;
        let word = match self
            .rest()
            .char_indices()
            .nth(length.high.min(1 << 40) as usize)
            .filter(|_| has_spaces)
        {
            Some((end, ' ')) => &self.rest()[..end],
            _ if has_spaces => self.rest(),
            _ => self.token(),
        };
        let found = word.chars().count() as i128;
        if !length.contains(found) {
            let label = wanted
                .label
                .map(|label| format!(" ({label})"))
                .unwrap_or_default();
            let mut violation = self.expected(&format!("{} characters{label}", span_of(length)));
            if found > 0 {
                violation.message += &format!(", which has {found}");
            }
            return Err(violation);
        }
        for character in word.chars() {
            match atom_of(symbols, character) {
                Some(atom) => atoms.push(atom),
                None if wanted.bounds.is_none() => atoms.push(0),
                None => {
                    let message = format!("expected {}, found \"{character}\"", wanted.describe());
                    return Err(Violation::new(
                        message,
                        self.at..self.at + character.len_utf8(),
                    ));
                }
            }
            self.at += character.len_utf8();
        }
        Ok(())
    }
}

fn atom_of(symbols: &[char], character: char) -> Option<i128> {
    // A large set is mostly one range, and so in order.
    let sorted = symbols.binary_search(&character).ok();
    let index = sorted.or_else(|| symbols.iter().position(|&symbol| symbol == character));
    index.map(|index| index as i128)
}

pub fn span_of(bounds: Bounds) -> String {
    match bounds.low == bounds.high {
        true => bounds.low.to_string(),
        false => format!("{}..{}", bounds.low, bounds.high),
    }
}

impl Wanted<'_> {
    fn describe(&self) -> String {
        let range = self.bounds.map(|bounds| {
            let [low, high] = [bounds.low, bounds.high].map(|end| self.domain.decimal(end));
            match self.domain.step() {
                1 => format!(" in {low}..{high}"),
                step => format!(" in {low}..{high} in steps of {step}"),
            }
        });
        let range = range.unwrap_or_default();
        let what = match self.domain {
            Domain::Numbers { digits: None, .. } => format!("an integer{range}"),
            Domain::Numbers {
                digits: Some(digits),
                ..
            } if self.bounds.is_some() => {
                format!("a number{range} with at most {digits} decimals")
            }
            Domain::Numbers { .. } => "a number".to_owned(),
            Domain::Symbols(symbols) => {
                format!("one of \"{}\"", String::from_iter(symbols.iter().take(70)))
            }
            Domain::Words(words) if words.len() > 70 => {
                format!("one of {} texts, such as \"{}\"", words.len(), words[0])
            }
            Domain::Words(words) => format!("\"{}\"", words.join("\" or \"")),
        };
        self.label
            .map_or(what.clone(), |label| format!("{what} ({label})"))
    }
}

/// Parses a number in units of its last digit. Only `Strictness::Shape` accepts one that is too
/// large to store.
fn number(token: &str, digits: Option<u32>, strictness: Strictness) -> Option<i128> {
    let is_shape = strictness == Strictness::Shape;
    let (is_negative, magnitude) = token
        .strip_prefix('-')
        .map_or((false, token), |rest| (true, rest));
    let (whole, fraction) = match digits.and_then(|_| magnitude.split_once('.')) {
        Some((_, "")) if !is_shape => return None,
        Some(parts) => parts,
        None => (magnitude, ""),
    };
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if whole.is_empty() || !is_digits(whole) || !is_digits(fraction) {
        let is_real = is_shape && digits.is_some() && token.parse().is_ok_and(f64::is_finite);
        return is_real.then_some(0);
    }
    let places = digits.unwrap_or(0) as usize;
    let is_odd = whole.len() > 1 && whole.starts_with('0') || is_negative && magnitude == "0";
    if !is_shape && (is_odd || fraction.trim_end_matches('0').len() > places) {
        return None;
    }
    if places == 0 && whole.len() < 19 {
        let value = whole
            .bytes()
            .fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        return Some(if is_negative { -value } else { value }.into());
    }
    let padded = fraction.bytes().chain(std::iter::repeat(b'0')).take(places);
    let sign = if is_negative { -1 } else { 1 };
    let value = whole.bytes().chain(padded).try_fold(0i128, |value, digit| {
        value
            .checked_mul(10)?
            .checked_add(sign * i128::from(digit - b'0'))
    });
    value.or(is_shape.then_some(sign * i128::MAX))
}
