//! Finds the formula behind the bounds that one item had in several inputs.

use std::collections::BTreeSet;

use crate::infer::draft::End;
use crate::infer::draft::formula::{self, Formula};
use crate::infer::probing::Names;
use crate::infer::probing::extent::evaluate;
use crate::spec::{Expr, Op};

/// The numbers before a token, and its bound there.
pub(super) type Observation<'a> = (&'a Names, i128);

/// Only this many names are combined with each other.
const MOST_NAMES: usize = 8;

pub(super) fn fit(seen: &[Observation], end: End) -> Option<Formula> {
    let bounds = BTreeSet::from_iter(seen.iter().map(|(_, bound)| *bound));
    let loosest = *if end == End::Low {
        bounds.first()
    } else {
        bounds.last()
    }?;
    if bounds.len() == 1 {
        return Some(Expr::int(loosest));
    }
    let (names, bound) = *seen.iter().find(|(_, bound)| *bound != loosest)?;
    let shifted = terms(names).into_iter().filter_map(|term| {
        let by = bound.checked_sub(evaluate(&term, names)?)?;
        Some((by.abs() > 2, formula::offset(term, by)))
    });
    // A formula with a large constant fits by chance more easily, so it comes later.
    let mut shifted = Vec::from_iter(shifted);
    shifted.sort_by_key(|(is_far, _)| *is_far);
    let plain = shifted.iter().map(|(_, formula)| formula.clone());
    let capped = (shifted.iter().filter(|(is_far, _)| !is_far))
        .map(|(_, formula)| formula.clone().with(end.tighter(), Expr::int(loosest)));
    let fits =
        |it: &Formula| (seen.iter()).all(|(names, bound)| evaluate(it, names) == Some(*bound));
    plain.chain(capped).find(fits)
}

/// The simplest first.
fn terms(names: &Names) -> Vec<Formula> {
    let names = Vec::from_iter(names.keys().map(|name| formula::name(name)));
    let mut terms = names.clone();
    for name in &names {
        let with = |op, other| name.clone().with(op, other);
        let pairs = with(Op::Multiply, formula::offset(name.clone(), -1));
        terms.extend([
            Expr::int(0).with(Op::Subtract, name.clone()),
            Expr::int(2).with(Op::Multiply, name.clone()),
            Expr::int(3).with(Op::Multiply, name.clone()),
            with(Op::Divide, Expr::int(2)),
            with(Op::Multiply, name.clone()),
            pairs.clone().with(Op::Divide, Expr::int(2)),
            pairs,
            Expr::int(2).with(Op::Power, name.clone()),
        ]);
    }
    for (at, first) in names.iter().enumerate().take(MOST_NAMES) {
        for second in &names[..at] {
            let ops = [Op::Multiply, Op::Min, Op::Max, Op::Add, Op::Subtract];
            terms.extend(ops.map(|op| second.clone().with(op, first.clone())));
            terms.push(first.clone().with(Op::Subtract, second.clone()));
        }
    }
    terms
}
