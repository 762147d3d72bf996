//! Reads chains of comparisons, such as `1 ≤ l, r ≤ n`.

use super::super::text::Token;
use super::formulas::{Formula, LONGEST, Parsed, Parser};
use crate::spec::{Expr, Op};

#[derive(Clone, Debug, Default)]
pub struct Chain {
    /// Each holds one formula, or several names. An empty one stands for `…`.
    pub groups: Vec<Vec<Formula>>,
    pub signs: Vec<Op>,
    /// The group that a `∑` stands before.
    pub summed: Option<usize>,
}

pub fn relation(token: &Token) -> Option<Op> {
    let signs = [
        ('≤', Op::AtMost),
        ('<', Op::Less),
        ('≥', Op::AtLeast),
        ('>', Op::Greater),
        ('=', Op::Equal),
        ('≠', Op::Unequal),
    ];
    signs.iter().find(|it| token.is(it.0)).map(|it| it.1)
}

impl Parser<'_> {
    /// `a_1 + a_2 + … + a_n`, as `a_i`.
    fn added_up(&self, at: usize) -> Parsed<Vec<Formula>> {
        let mut name = self
            .name(at)
            .filter(|it| !it.index.is_empty() && self.is(at + 1, '+'))?;
        let dots = [at + 2, at + 4, at + 6]
            .into_iter()
            .find(|&it| self.is(it, '…') && self.is(it + 1, '+'))?;
        name.index = "i".to_owned();
        self.tokens
            .get(dots + 2)
            .map(|_| (vec![Expr::Name(name.into())], dots + 3))
    }

    /// Names with commas between them, or one formula.
    fn group(&self, at: usize) -> Parsed<Vec<Formula>> {
        if self.is(at, '…') {
            let skipped = self.name(at + 1).map_or(0, |_| 1);
            return Some((Vec::new(), at + 1 + skipped));
        }
        let (first, mut end) = self.formula(at)?;
        let mut all = vec![first];
        while matches!(all[0], Expr::Name(_)) && self.is(end, ',') && all.len() < LONGEST {
            let from = end + 1 + usize::from(self.is(end + 1, '…'));
            match self.formula(from + usize::from(from > end + 1 && self.is(from, ','))) {
                Some((next @ Expr::Name(_), after)) => (_, end) = (all.push(next), after),
                _ => break,
            }
        }
        Some((all, end))
    }

    pub fn chain(&self, mut at: usize) -> Parsed<Chain> {
        let (mut chain, mut end) = (Chain::default(), at);
        while chain.groups.len() < LONGEST {
            if self.is(at, '∑') {
                chain.summed = Some(chain.groups.len());
                at = self.after_limits(at + 1);
            }
            let added = self.added_up(at);
            chain.summed = chain.summed.or(added.as_ref().map(|_| chain.groups.len()));
            let Some((mut group, mut after)) = added.or_else(|| self.group(at)) else {
                break;
            };
            if group.len() > 1
                && !chain.groups.is_empty()
                && self.starts_another(&chain, &group, after)
            {
                after = self.formula(at)?.1;
                group.truncate(1);
            }
            chain.groups.push(group);
            end = after;
            match self.tokens.get(end).and_then(relation) {
                Some(sign) => chain.signs.push(sign),
                None if self.is(end, '…') => {
                    chain.signs.extend(chain.signs.last().copied());
                    at = end;
                    continue;
                }
                None => break,
            }
            at = end + 1;
        }
        chain.signs.truncate(chain.groups.len().saturating_sub(1));
        (chain.groups.len() > 1 && chain.signs.len() + 1 == chain.groups.len())
            .then_some((chain, end))
    }

    /// `(x1, y1) ≠ (x2, y2)`, as a chain that says "x1 ≠ x2 or y1 ≠ y2" is not 0.
    pub fn unequal_tuples(&self, at: usize) -> Parsed<Chain> {
        let tuple = |mut at: usize| {
            let mut members = Vec::new();
            while (if members.is_empty() {
                self.is_opening(at)
            } else {
                self.is(at, ',')
            }) && members.len() < 4
            {
                let (member, end) = self.formula(at + 1)?;
                members.push(member);
                at = end;
            }
            (members.len() > 1 && (self.is(at, ')') || self.is(at, '}')))
                .then_some((members, at + 1))
        };
        let (left, at) = tuple(at).filter(|it| self.is(it.1, '≠'))?;
        let (right, end) = tuple(at + 1)?;
        let pairs = left
            .into_iter()
            .zip(right)
            .map(|(a, b)| a.with(Op::Unequal, b));
        let chain = Chain {
            groups: vec![
                vec![pairs.reduce(|all, it| all.with(Op::Or, it))?],
                vec![Expr::int(0)],
            ],
            signs: vec![Op::Unequal],
            summed: None,
        };
        Some((chain, end))
    }

    /// Whether the group's comma ends the chain, as in `1 ≤ u ≤ n, u ≠ v`.
    fn starts_another(&self, chain: &Chain, group: &[Formula], after: usize) -> bool {
        let rises = |sign: Op| matches!(sign, Op::Less | Op::AtMost);
        let follows_number =
            chain.groups.len() == 1 && !matches!(chain.groups[0][..], [Expr::Name(_), ..]);
        let is_repeated = group
            .iter()
            .any(|it| chain.groups.iter().flatten().any(|other| other == it));
        match self.tokens.get(after).and_then(relation) {
            Some(sign) if follows_number => {
                rises(sign) != rises(chain.signs[0]) || sign == Op::Equal
            }
            Some(sign) => {
                let is_last = matches!(self.formula(after + 1), Some((Expr::Constant(_), _)));
                !rises(sign) || !is_last || is_repeated || chain.groups.len() == 1
            }
            None => !follows_number && self.tokens.get(after).is_some_and(|it| it.word().is_some()),
        }
    }

    /// Skips the `_{i=1}^{n}` of a sum.
    fn after_limits(&self, mut at: usize) -> usize {
        while self.is(at, '_') || self.is(at, '^') {
            let closing = (at..at + 12)
                .find(|&it| self.is(it, '}'))
                .filter(|_| self.is(at + 1, '{'));
            at = closing.unwrap_or(at + 1) + 1;
        }
        at
    }
}
