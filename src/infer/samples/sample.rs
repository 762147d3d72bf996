//! A sample as lines of tokens.

use crate::spec::Decimal;

#[derive(Clone)]
pub struct Sample<'a> {
    pub lines: Vec<Vec<Token<'a>>>,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// `None` for a word. `0042` is a word: no number is written so.
    pub number: Option<Decimal>,
    /// A program reads it as an integer, so it is no string of digits.
    pub is_quantity: bool,
    /// A program computes with it and never asks for one value, so it is no kind of query.
    pub is_operand: bool,
}

impl<'a> Sample<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}').trim_ascii_end();
        let lines = text.lines().flat_map(|line| line.split('\r'));
        Self {
            lines: lines
                .map(|line| line.split_ascii_whitespace().map(Token::new).collect())
                .collect(),
        }
    }
}

impl<'a> Token<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            number: number(text),
            is_quantity: false,
            is_operand: false,
        }
    }

    pub fn integer(&self) -> Option<i128> {
        self.number
            .filter(|number| number.places == 0)
            .map(|number| number.units)
    }

    pub fn is_digits(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn length(&self) -> i128 {
        self.text.chars().count() as i128
    }
}

fn number(text: &str) -> Option<Decimal> {
    let magnitude = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, ""));
    let is_plain = (1..=19).contains(&whole.len())
        && fraction.len() <= 18
        && (whole == "0" || !whole.starts_with('0'))
        && !text.ends_with('.')
        && text != "-0";
    let digits = || whole.bytes().chain(fraction.bytes());
    (is_plain && digits().all(|digit| digit.is_ascii_digit())).then(|| {
        let units = digits().fold(0, |units, digit| units * 10 + i128::from(digit - b'0'));
        Decimal {
            units: if magnitude.len() < text.len() {
                -units
            } else {
                units
            },
            places: fraction.len() as u32,
        }
    })
}

/// The tokens, as a literal line of a spec would give them.
pub fn joined(tokens: &[Token]) -> String {
    Vec::from_iter(tokens.iter().map(|token| token.text)).join(" ")
}
