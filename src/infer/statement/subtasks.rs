//! Decides which of the subtasks' claims hold: those of the chosen one, or else the widest.

use super::bind::{Fact, Stated};
use crate::spec::{Decimal, Expr, Op};

pub fn settle(stated: &mut Vec<Stated>, chosen: Option<usize>) {
    stated
        .iter_mut()
        .for_each(|it| it.is_chosen = chosen.is_some() && it.claim.subtask == chosen);
    // What each bound is about, whether it is an upper one, and its number.
    let bound = |fact: &Fact| match fact {
        Fact::Comparison(own, op @ (Op::AtMost | Op::Less | Op::AtLeast | Op::Greater), limit) => {
            let limit = if let Expr::Constant(it) = limit {
                Some(*it)
            } else {
                None
            };
            Some(((own.clone(), matches!(op, Op::AtMost | Op::Less)), limit))
        }
        _ => None,
    };
    let all = stated.iter().flat_map(|it| {
        it.facts
            .iter()
            .filter_map(bound)
            .map(|bound| (it.claim.subtask.is_none() || it.is_chosen, bound))
    });
    let all = Vec::from_iter(all);
    let is_beyond = |own: Option<Decimal>, other: Option<Decimal>, is_upper| {
        let op = if is_upper { Op::Greater } else { Op::Less };
        own.zip(other)
            .and_then(|(own, other)| op.apply(own, other))
            .is_some_and(Decimal::is_true)
    };
    stated.retain_mut(|it| {
        if it.claim.subtask.is_none() || it.is_chosen {
            return true;
        }
        it.facts.retain(|fact| {
            bound(fact).is_some_and(|(about, limit)| {
                let mut rivals = all.iter().filter(|it| it.1.0 == about);
                rivals.all(|(holds, (_, other))| {
                    !holds
                        && !is_beyond(*other, limit, about.1)
                        && (limit.is_some() || other.is_none())
                })
            })
        });
        !it.facts.is_empty()
    });
}
