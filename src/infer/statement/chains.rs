//! Finds chains of comparisons, such as `1 ≤ n, m ≤ 100`, in a line of plain notation.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::spec::Span;
use crate::spec::{Decimal, Expr, Op};

const DEEPEST: usize = 12;
const MOST_TOKENS: usize = 120;

/// A name as the statement uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub letters: String,
    pub subscript: String,
    /// Between bars: a magnitude, or a length.
    pub is_barred: bool,
}

pub type Side = Expr<Mention>;

/// `groups` ascend, and `links[i]` stands between groups `i` and `i + 1`.
#[derive(Debug)]
pub struct Chain {
    pub quote: String,
    pub is_sum: bool,
    /// An ellipsis is an empty group.
    pub groups: Vec<Vec<Side>>,
    pub links: Vec<Op>,
}

#[derive(Debug)]
enum Token {
    Number(Decimal),
    Name(Mention),
    Sign(char),
}

/// The chains, and whatever else the line says.
pub fn find(line: &str) -> (Vec<Chain>, Option<String>) {
    if let Some(chain) = parity(line) {
        return (vec![chain], None);
    }
    let tokens = tokens(line);
    let (mut chains, mut rest) = (Vec::new(), Vec::new());
    let (mut start, mut taken) = (0, 0);
    while start < tokens.len() {
        let mut reader = Reader {
            tokens: &tokens,
            start,
            at: start,
            depth: 0,
        };
        match reader.chain(line) {
            Some(chain) => {
                chains.push(chain);
                rest.push(&line[taken..tokens[start].1.start]);
                (start, taken) = (reader.at, tokens[reader.at - 1].1.end);
            }
            None => start += 1,
        }
    }
    if chains.is_empty() {
        return (chains, Some(line.to_owned()));
    }
    rest.push(&line[taken..]);
    let rest: Vec<_> = (rest.iter())
        .map(|part| part.trim_matches(|c| " ,;.:()[]{}".contains(c)))
        .filter(|part| !["", "and", "constraints"].contains(&&*part.to_lowercase()))
        .collect();
    (chains, (!rest.is_empty()).then(|| rest.join(" … ")))
}

/// A whole line such as "N is odd".
fn parity(line: &str) -> Option<Chain> {
    static PARITY: LazyLock<Regex> = LazyLock::new(|| {
        let sentence = r"^[-•* ]*(([A-Za-z]) is (?:an )?(odd|even)(?: number| integer)?)[.\s]*$";
        Regex::new(sentence).expect("a fixed pattern")
    });
    let found = PARITY.captures(line)?;
    let rest = Expr::Name(mention(&found[2], "")).with(Op::Remainder, Expr::int(2));
    Some(Chain {
        quote: found[1].to_owned(),
        is_sum: false,
        groups: vec![vec![rest], vec![Expr::int((&found[3] == "odd").into())]],
        links: vec![Op::Equal],
    })
}

fn tokens(line: &str) -> Vec<(Token, Span)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"((?:\d{1,3}(?:[, '_]\d{3})+\b|\d+)(?:\.\d+)?)(?:[eE]\+?(-?\d+))?";
        let name = r"([A-Za-z]+)(_\{[^{}]{0,20}\}|_\w+|(?:\[[\w, +-]{1,20}\])+|\d+)?";
        Regex::new(&format!(r"{number}|{name}|\S")).expect("a fixed pattern")
    });
    let token = |found: regex_lite::Captures| {
        let part = |index| found.get(index).map(|part| part.as_str());
        let token = match (part(1), part(3)) {
            (Some(digits), _) => number(digits, part(2)).map_or(Token::Sign('!'), Token::Number),
            (_, Some(letters)) => Token::Name(mention(letters, part(4).unwrap_or_default())),
            _ => Token::Sign(found[0].chars().next()?),
        };
        Some((token, found.get(0)?.range()))
    };
    TOKEN.captures_iter(line).filter_map(token).collect()
}

fn number(digits: &str, exponent: Option<&str>) -> Option<Decimal> {
    let units: i128 = digits
        .replace(|c: char| !c.is_ascii_digit(), "")
        .parse()
        .ok()?;
    let exponent: i8 = exponent.map_or(Ok(0), str::parse).ok()?;
    let places =
        digits.split_once('.').map_or(0, |(_, rest)| rest.len()) as i32 - i32::from(exponent);
    let units = units.checked_mul(10i128.checked_pow(places.min(0).unsigned_abs())?)?;
    (places <= 30).then_some(Decimal {
        units,
        places: places.max(0) as u32,
    })
}

fn mention(letters: &str, subscript: &str) -> Mention {
    let is_flattened = subscript.is_empty() && ["i", "j", "ij"].contains(&&letters[1..]);
    let (letters, subscript) = if is_flattened {
        letters.split_at(1)
    } else {
        (letters, subscript)
    };
    Mention {
        letters: letters.to_owned(),
        subscript: subscript.trim_matches(|c| "_{}[]".contains(c)).to_owned(),
        is_barred: false,
    }
}

struct Reader<'a> {
    tokens: &'a [(Token, Span)],
    start: usize,
    at: usize,
    depth: usize,
}

impl Reader<'_> {
    fn chain(&mut self, line: &str) -> Option<Chain> {
        if self.start > 0 && self.binds(self.start - 1, false) {
            return None;
        }
        let is_sum = self.eat("∑");
        let (mut groups, mut signs) = (vec![self.group(true)?], Vec::new());
        while let Some(sign) = self.sign(self.at).filter(|sign| "≤<≥>≠=".contains(*sign)) {
            self.at += 1;
            signs.push(sign);
            // In `1 ≤ k ≤ n, m ≤ 9` the comma ends the chain; in `1 ≤ n, m ≤ 9` it does not.
            groups.push(self.group(groups.len() == 1 && !"≠=".contains(sign))?);
        }
        let all = |among: &str| signs.iter().all(|sign| among.contains(*sign));
        if signs.is_empty() || self.binds(self.at, true) || self.is_spent() {
            return None;
        }
        let (descends, ascends) = (
            all("≥>"),
            all("≤<") || signs.len() == 1 || all("≤<=") && !all("="),
        );
        if descends {
            groups.reverse();
            signs.reverse();
        }
        let link = |sign: &char| match sign {
            '≤' | '≥' => Op::AtMost,
            '≠' => Op::Unequal,
            '=' => Op::Equal,
            _ => Op::Less,
        };
        let quote = &line[self.tokens[self.start].1.start..self.tokens[self.at - 1].1.end];
        (ascends && !descends || descends && !is_sum).then(|| Chain {
            quote: quote.to_owned(),
            is_sum,
            groups,
            links: signs.iter().map(link).collect(),
        })
    }

    /// Whether a neighbouring token changes the meaning, so that the chain cannot stand alone.
    fn binds(&self, at: usize, follows: bool) -> bool {
        match self.tokens.get(at) {
            Some((Token::Sign(sign), _)) => "≤<≥>≠=+-*·/^%!|_\\∑√천만억万億".contains(*sign),
            Some((Token::Name(Mention { letters, .. }), _)) if follows => {
                letters.len() == 1 || ["thousand", "million", "billion"].contains(&&**letters)
            }
            Some((Token::Name(name), _)) => {
                ["of", "if", "sum", "log"].contains(&&*name.letters.to_lowercase())
            }
            _ => false,
        }
    }

    fn group(&mut self, may_list: bool) -> Option<Vec<Side>> {
        if self.eat("…") {
            return Some(Vec::new());
        }
        let mut group = vec![self.sum()?];
        while may_list && matches!(group[0], Expr::Name(_)) {
            let comma = self.at;
            if !self.eat(",") {
                break;
            }
            if self.eat("…") {
                continue;
            }
            match self.sum() {
                Some(Expr::Name(name))
                    if name.letters.len() == 1 || self.sign(self.at).is_some() =>
                {
                    group.push(Expr::Name(name))
                }
                _ => {
                    self.at = comma;
                    break;
                }
            }
        }
        Some(group)
    }

    fn sum(&mut self) -> Option<Side> {
        let mut all = self.product()?;
        while let Some(op) = self.operator(&[("+", Op::Add), ("-", Op::Subtract)]) {
            all = all.with(op, self.product()?);
        }
        Some(all)
    }

    fn product(&mut self) -> Option<Side> {
        let mut all = self.power()?;
        loop {
            if let Some(op) = self.operator(&[("*·", Op::Multiply), ("/", Op::Divide)]) {
                all = all.with(op, self.power()?);
                continue;
            }
            // `10N` and `N(N-1)` are products, but `N(1 ≤ N ≤ 9)` is a name and a remark.
            let before = self.at;
            let touches = self.tokens.get(before).is_some_and(|(token, span)| {
                matches!(token, Token::Name(_) | Token::Sign('('))
                    && span.start == self.tokens[before - 1].1.end
            });
            match touches.then(|| self.power()).flatten() {
                Some(factor) => all = all.with(Op::Multiply, factor),
                None => {
                    self.at = before;
                    return Some(all);
                }
            }
        }
    }

    fn power(&mut self) -> Option<Side> {
        if self.depth == DEEPEST || self.is_spent() {
            return None;
        }
        self.depth += 1;
        let value = match self.eat("-") {
            true => self
                .power()
                .map(|value| Expr::int(0).with(Op::Subtract, value)),
            false => self.atom().and_then(|base| match self.eat("^") {
                true => Some(base.with(Op::Power, self.power()?)),
                false => Some(base),
            }),
        };
        self.depth -= 1;
        value
    }

    fn atom(&mut self) -> Option<Side> {
        let (token, _) = self.tokens.get(self.at)?;
        self.at += 1;
        match token {
            Token::Number(value) => Some(Expr::Constant(*value)),
            Token::Name(name) if ["min", "max"].contains(&&*name.letters) && self.eat("({") => {
                let op = if name.letters == "min" {
                    Op::Min
                } else {
                    Op::Max
                };
                let mut all = self.sum()?;
                while self.eat(",") {
                    all = all.with(op, self.sum()?);
                }
                self.eat(")}").then_some(all)
            }
            Token::Name(name) => Some(Expr::Name(name.clone())),
            Token::Sign('(' | '{') => self.sum().filter(|_| self.eat(")}")),
            Token::Sign('|') => match self.power()? {
                Expr::Name(name) if self.eat("|") => Some(Expr::Name(Mention {
                    is_barred: true,
                    ..name
                })),
                _ => None,
            },
            Token::Sign(_) => None,
        }
    }

    fn is_spent(&self) -> bool {
        self.at > self.start + MOST_TOKENS
    }

    fn operator(&mut self, table: &[(&str, Op)]) -> Option<Op> {
        table
            .iter()
            .find(|(signs, _)| self.eat(signs))
            .map(|&(_, op)| op)
    }

    fn sign(&self, at: usize) -> Option<char> {
        match self.tokens.get(at)? {
            (Token::Sign(sign), _) => Some(*sign),
            _ => None,
        }
    }

    fn eat(&mut self, among: &str) -> bool {
        let is_there =
            !self.is_spent() && self.sign(self.at).is_some_and(|sign| among.contains(sign));
        self.at += usize::from(is_there);
        is_there
    }
}
