//! Reads formulas, and tells names from words.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::super::text::{Name, Token, TokenKind};
use super::phrases::{Entry, PHRASES, Query};
use crate::spec::{Decimal, Expr, Op};

/// No formula has more tokens, and no list more members. This keeps the work linear.
pub(super) const LONGEST: usize = 48;
const DEEPEST: usize = 5;

/// What is taken of a named value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    #[default]
    Value,
    /// `|x|`: the length of a text, or the absolute value of a number.
    Bars,
    /// Of a text or a list. The length of a stick is its value.
    Length,
    /// The same, but of a number it is how many digits that has.
    Characters,
    Absolute,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term {
    pub name: Name,
    pub measure: Measure,
}

pub type Formula = Expr<Term>;

/// What the whole text shows about its notation.
#[derive(Default)]
pub struct Notation {
    /// The longer words that are names.
    pub names: BTreeSet<String>,
    /// Some power has survived copying, so `105` is meant as it stands.
    pub has_powers: bool,
    /// The numbers that were taken for flattened powers, each with that power.
    pub restored: RefCell<BTreeSet<(i128, String)>>,
}

pub struct Parser<'a> {
    pub tokens: &'a [Token],
    pub notation: &'a Notation,
}

pub type Parsed<T> = Option<(T, usize)>;

pub fn terms(formula: &Formula) -> Vec<&Term> {
    crate::infer::draft::formula::names(formula)
}

impl Parser<'_> {
    pub fn is(&self, at: usize, sign: char) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(sign))
    }

    /// A phrase with no operands.
    pub fn entry(&self, at: usize, wanted: &dyn Fn(&Entry) -> bool) -> Parsed<&'static Entry> {
        let query = Query::<()> {
            tokens: self.tokens,
            wanted,
            operands: &|_| Vec::new(),
        };
        PHRASES
            .find(&query, at)
            .map(|found| (found.entry, found.end))
    }

    pub fn name(&self, at: usize) -> Option<Name> {
        let token = self.tokens.get(at)?;
        let name = token
            .word()
            .filter(|it| it.base.is_ascii() && !it.base.contains('\''))?;
        let (first, rest) = name.base.split_at(1);
        // Copying flattens a_i to ai.
        if name.index.is_empty()
            && matches!(rest, "i" | "j" | "ij")
            && !matches!(&*name.base, "ij" | "Hi")
        {
            return Some(Name {
                base: first.to_owned(),
                index: rest.to_owned(),
            });
        }
        let next = self.tokens.get(at + 1);
        let is_article = matches!(&*name.base, "a" | "A" | "I")
            && name.index.is_empty()
            && !token.is_math
            && next.is_some_and(|next| match &next.kind {
                TokenKind::Word(word) => {
                    let is_link = [
                        "and", "or", "is", "are", "of", "to", "in", "has", "consists", "does", "и",
                    ];
                    word.base.is_ascii()
                        && word.base.len() > 1
                        && !is_link.contains(&&*word.base)
                        && word.index.is_empty()
                        || name.base == "a" && next.is_math
                }
                TokenKind::Sign(_) => false,
                _ => true,
            });
        let is_function =
            matches!(&*name.base, "min" | "max" | "len" | "abs") && self.is_opening(at + 1);
        let is_name = rest.is_empty() && !is_article
            || !name.index.is_empty()
            || !rest.is_empty()
                && (token.is_math && rest.len() < 8 || self.notation.names.contains(&name.base));
        (is_name && !is_function).then(|| name.clone())
    }

    pub(super) fn is_opening(&self, at: usize) -> bool {
        self.is(at, '(') || self.is(at, '{')
    }

    pub fn formula(&self, at: usize) -> Parsed<Formula> {
        let tokens = &self.tokens[..self.tokens.len().min(at + LONGEST)];
        Parser { tokens, ..*self }.sum(at, 0)
    }

    fn sum(&self, at: usize, depth: usize) -> Parsed<Formula> {
        let (mut all, mut at) = self.product(at, depth)?;
        loop {
            let signs = [('+', Op::Add), ('-', Op::Subtract)];
            let op = signs.iter().find(|it| self.is(at, it.0));
            match op.and_then(|(_, op)| Some((*op, self.product(at + 1, depth)?))) {
                Some((op, (next, end))) => (all, at) = (fold(all, op, next), end),
                None => return Some((all, at)),
            }
        }
    }

    fn product(&self, at: usize, depth: usize) -> Parsed<Formula> {
        let (mut all, mut at) = self.power(at, depth)?;
        while let Some(token) = self.tokens.get(at) {
            let follows_number = matches!(self.tokens[at - 1].kind, TokenKind::Number(_));
            let is_joined = !token.follows_space
                || token.is_math && self.tokens[at - 1].is_math && follows_number;
            let (op, from) = match token.kind {
                TokenKind::Sign('·' | '*') => (Op::Multiply, at + 1),
                TokenKind::Sign('/') => (Op::Divide, at + 1),
                TokenKind::Sign('(') if is_joined && self.is_factor(at) => (Op::Multiply, at),
                TokenKind::Word(_)
                    if is_joined && (follows_number || self.tokens[at - 1].is(')')) =>
                {
                    (Op::Multiply, at)
                }
                _ => break,
            };
            let Some((next, end)) = self.power(from, depth) else {
                break;
            };
            (all, at) = (fold(all, op, next), end);
        }
        Some((all, at))
    }

    /// `n(n - 1)` is a product, and `N(정수)` or `n(2)` is not.
    fn is_factor(&self, at: usize) -> bool {
        self.is(at + 2, '-') || self.is(at + 2, '+')
    }

    fn power(&self, at: usize, depth: usize) -> Parsed<Formula> {
        if self.is(at, '-') && depth < DEEPEST {
            let (value, end) = self.power(at + 1, depth + 1)?;
            return Some((fold(Expr::int(0), Op::Subtract, value), end));
        }
        let (base, end) = self.atom(at, depth)?;
        match (self.is(end, '^') && depth < DEEPEST).then(|| self.power(end + 1, depth + 1)) {
            Some(Some((exponent, end))) => Some((fold(base, Op::Power, exponent), end)),
            _ => Some((base, end)),
        }
    }

    fn atom(&self, at: usize, depth: usize) -> Parsed<Formula> {
        if let Some(name) = self.name(at) {
            let measure = Measure::Value;
            return Some((Expr::Name(Term { name, measure }), at + 1));
        }
        let closed = |closing, (inner, end)| self.is(end, closing).then_some((inner, end + 1));
        match &self.tokens.get(at)?.kind {
            TokenKind::Number(number) => Some(self.number(*number, at)),
            _ if depth >= DEEPEST => None,
            TokenKind::Sign('(') => closed(')', self.sum(at + 1, depth + 1)?),
            TokenKind::Sign('{') => closed('}', self.sum(at + 1, depth + 1)?),
            TokenKind::Sign('|') => {
                let (inner, end) = closed('|', self.sum(at + 1, depth + 1)?)?;
                Some((measured(inner, Measure::Bars), end))
            }
            TokenKind::Word(word) if self.is_opening(at + 1) => {
                let (mut all, mut end) = self.sum(at + 2, depth + 1)?;
                match &*word.base {
                    "len" | "length" => all = measured(all, Measure::Characters),
                    "abs" => all = measured(all, Measure::Absolute),
                    function @ ("min" | "max") => {
                        let op = if function == "min" { Op::Min } else { Op::Max };
                        while self.is(end, ',') {
                            let (next, after) = self.sum(end + 1, depth + 1)?;
                            (all, end) = (fold(all, op, next), after);
                        }
                    }
                    _ => return None,
                }
                (self.is(end, ')') || self.is(end, '}')).then_some((all, end + 1))
            }
            _ => None,
        }
    }

    /// Copying flattens 10⁵ to 105, and 2³¹ to 231.
    fn number(&self, number: Decimal, at: usize) -> (Formula, usize) {
        if let Some((Entry::Factor(factor), end)) =
            self.entry(at + 1, &|it| matches!(it, Entry::Factor(_)))
        {
            let value = fold(Expr::Constant(number), Op::Multiply, Expr::int(*factor));
            return (value, end);
        }
        let before = |sign| at > 0 && self.is(at - 1, sign);
        let is_factor = at > 1
            && (before('·') || before('*'))
            && matches!(self.tokens[at - 2].kind, TokenKind::Number(_));
        let is_one_less = self.is(at + 1, '-') || before('<');
        let is_bare = self.tokens[at].span.len() <= 5
            && !before('^')
            && !before('{')
            && !self.is(at + 1, '^');
        let text = number.to_string();
        let split = match number
            .whole()
            .filter(|_| is_bare && self.tokens[at].span.len() == text.len())
        {
            Some(102..=109 | 1010..=1018) if is_factor => 2,
            Some(105 | 106 | 109 | 1018) if !self.notation.has_powers || before('≤') => 2,
            Some(104..=109 | 1018) if before('-') && self.is(at + 1, '≤') => 2,
            _ if self.notation.has_powers => 0,
            Some(103..=109 | 1010..=1018 | 10100) => 2,
            Some(231 | 232 | 263 | 264) => 1,
            Some(215 | 216 | 220 | 230 | 260) if is_one_less => 1,
            _ => 0,
        };
        let (base, exponent) = text.split_at(split);
        match (base.parse(), exponent.parse()) {
            (Ok(base), Ok(exponent)) => {
                let power = format!("{base}^{exponent}");
                self.notation
                    .restored
                    .borrow_mut()
                    .insert((number.units, power));
                (
                    fold(Expr::int(base), Op::Power, Expr::int(exponent)),
                    at + 1,
                )
            }
            _ => (Expr::Constant(number), at + 1),
        }
    }
}

/// Joins two formulas, and works out the result if both are numbers.
pub fn fold(left: Formula, op: Op, right: Formula) -> Formula {
    let value = match (&left, &right) {
        (Expr::Constant(a), Expr::Constant(b))
            if op == Op::Power && *a == 10.into() && (-18..0).contains(&b.units) =>
        {
            Some(Decimal {
                units: 1,
                places: b.units.unsigned_abs() as u32,
            })
        }
        (Expr::Constant(a), Expr::Constant(b)) => op.apply(*a, *b).filter(|it| it.places <= 18),
        _ => None,
    };
    value.map_or_else(|| left.with(op, right), Expr::Constant)
}

pub fn measured(formula: Formula, measure: Measure) -> Formula {
    match formula {
        _ if measure == Measure::Value => formula,
        Expr::Name(term) => Expr::Name(Term { measure, ..term }),
        _ => fold(
            formula.clone(),
            Op::Max,
            fold(Expr::int(0), Op::Subtract, formula),
        ),
    }
}

impl From<Name> for Term {
    fn from(name: Name) -> Self {
        let measure = Measure::Value;
        Self { name, measure }
    }
}
