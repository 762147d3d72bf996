//! Reads `a_1, a_2, …, a_n` as one list, and works out its length.

use super::super::text::{Name, TokenKind, tokens};
use super::formulas::{Formula, Notation, Parser, fold};
use super::pieces::Piece;
use crate::spec::{Expr, Op};

/// How many there are from one index to another.
pub fn span_of(first: &str, last: &str, notation: &Notation) -> Option<Formula> {
    let parts = |index: &str, is_pair: bool| match index.chars().collect::<Vec<_>>()[..] {
        // `a_{11}` has two indexes if it leads to `a_{1W}`.
        [row, column] if is_pair => vec![row.to_string(), column.to_string()],
        _ => index.split(',').map(str::to_owned).collect(),
    };
    let is_pair = first.len() == 2
        && first.bytes().all(|it| it.is_ascii_alphanumeric())
        && last.bytes().all(|it| it.is_ascii_alphanumeric());
    let (first, last) = (
        parts(first, is_pair && last.len() == 2),
        parts(last, is_pair),
    );
    let place = (0..first.len().min(last.len())).rfind(|&it| first[it] != last[it])?;
    let [from, to] = [&first[place], &last[place]].map(|text| {
        let tokens = &tokens(&format!("${text}$"));
        let (formula, end) = Parser { tokens, notation }.formula(0)?;
        (end == tokens.len()).then_some(formula)
    });
    let count = match from? {
        Expr::Constant(from) if from == 1.into() => to?,
        Expr::Constant(from) => fold(to?, Op::Add, Expr::int(1 - from.whole()?)),
        _ => return None,
    };
    Some(count)
}

impl Parser<'_> {
    pub(super) fn run(&self, at: usize) -> Option<(Piece, usize)> {
        let first = self.name(at)?;
        let is_member = |at: usize| {
            let word = self.tokens.get(at)?.word()?;
            let rest = word
                .base
                .strip_prefix(&first.base)
                .filter(|it| it.len() <= 2)?;
            Some(format!("{rest}{}", word.index)).filter(|it| !it.is_empty())
        };
        let is_dots = |at| self.is(at, '…');
        let dots = (at..at + 12).find(|&it| is_member(it).is_none() && !self.is(it, ','));
        let dots = dots.filter(|&it| is_dots(it) && is_member(at).is_some())?;
        let last = dots + 1 + usize::from(self.is(dots + 1, ','));
        let mut end = last + 1;
        let mut index = is_member(last)?;
        // Copying flattens a_{n-1} to an - 1.
        if (self.is(end, '-') || self.is(end, '+'))
            && let Some(TokenKind::Number(number)) = self.tokens.get(end + 1).map(|it| &it.kind)
        {
            index += &format!("{}{number}", if self.is(end, '-') { '-' } else { '+' });
            end += 2;
        }
        while let Some(next) = is_member(end + 1).filter(|_| self.is(end, ',')) {
            (index, end) = (next, end + 2);
        }
        let count = span_of(&first.index, &index, self.notation);
        let is_text =
            !self.is(dots - 1, ',') && dots > at + 1 && !self.tokens[at + 1].follows_space;
        let name = Name {
            index: "i".to_owned(),
            ..first
        };
        Some((
            Piece::Run {
                name,
                count,
                is_text,
            },
            end,
        ))
    }
}
