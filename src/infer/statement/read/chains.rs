//! Turns a chain of comparisons into claims.

use super::claims::{Claim, Says};
use super::comparisons::Chain;
use super::formulas::{Formula, Term, terms};
use super::outline::Outline;
use super::phrases::Meaning;
use super::subjects::Subject;
use crate::spec::{Expr, Op};

pub fn claims(chain: &Chain, outline: &Outline) -> Vec<Claim> {
    let is_position = |formula: &Formula| matches!(formula, Expr::Name(it) if it.name.is_position() && outline.find(&it.name).is_empty());
    let all = || chain.groups.iter().flatten();
    // `1 ≤ i ≤ n` only says where an index runs.
    if all().any(is_position) && !all().flat_map(terms).any(|it| !it.name.index.is_empty()) {
        return Vec::new();
    }
    // `(x_i, y_i) ≠ (x_j, y_j)`.
    if let Some(tuples @ Expr::Binary(Op::Or, _)) = all().next()
        && terms(tuples).iter().any(|it| it.name.index == "j")
    {
        let mut claim = Claim::about(tuples.clone(), Says::Promise(Meaning::Distinct));
        claim.subject.is_all = true;
        return vec![claim];
    }
    let (chain, mut claims) = without_runs(chain);
    for (at, &sign) in chain.signs.iter().enumerate() {
        for left in &chain.groups[at] {
            for right in &chain.groups[at + 1] {
                let is_turned = terms(left).is_empty() || chain.summed == Some(at + 1);
                let (own, sign, other) = match is_turned {
                    true => (right, turned(sign), left),
                    false => (left, sign, right),
                };
                // `p_i < i` makes each value the parent of a vertex.
                let is_parent = matches!(sign, Op::Less | Op::AtMost)
                    && matches!(terms(other)[..], [it] if is_position(&Expr::Name(it.clone())));
                let says = if is_parent {
                    Says::Promise(Meaning::Tree)
                } else {
                    Says::Bound(sign, other.clone())
                };
                let mut claim = Claim::about(own.clone(), says);
                claim.subject.is_sum = chain.summed == Some(at + usize::from(is_turned));
                claims.extend((!terms(own).is_empty()).then_some(claim));
            }
        }
    }
    claims
}

pub fn turned(sign: Op) -> Op {
    match sign {
        Op::Less => Op::Greater,
        Op::AtMost => Op::AtLeast,
        Op::AtLeast => Op::AtMost,
        Op::Greater => Op::Less,
        _ => sign,
    }
}

/// `a_1 < a_2 < … < a_n` and `a_i < a_{i+1}` become `a_i`, and a promise of its order.
fn without_runs(chain: &Chain) -> (Chain, Vec<Claim>) {
    let member = |group: &[Formula]| match group {
        [Expr::Name(term)] if !term.name.index.is_empty() => Some(term.clone()),
        // Copying flattens a_{i+1} to ai + 1.
        [Expr::Binary(op @ (Op::Add | Op::Subtract), sides)] => match &**sides {
            [Expr::Name(term), one]
                if *one == Expr::int(1)
                    && term.name.index == "i"
                    && chain.groups.iter().any(|it| it[..] == sides[..1]) =>
            {
                let mut term = term.clone();
                term.name.index += if *op == Op::Add { "+1" } else { "-1" };
                Some(term)
            }
            _ => None,
        },
        _ => None,
    };
    let (mut shorter, mut claims, mut at) = (Chain::default(), Vec::new(), 0);
    while let Some(group) = chain.groups.get(at) {
        let first = member(group);
        let is_alike = |other: &&Vec<Formula>| {
            let base = |it: &Term| it.name.base.clone();
            other.is_empty()
                || first.is_some() && member(other).as_ref().map(base) == first.as_ref().map(base)
        };
        let run = Vec::from_iter(chain.groups[at..].iter().take_while(is_alike));
        let is_running =
            |it: &&Vec<Formula>| it.is_empty() || member(it).is_some_and(|it| it.name.is_running());
        let is_run =
            run.len() > 1 && (run.iter().any(|it| it.is_empty()) || run.iter().all(is_running));
        let length = match first.filter(|_| is_run) {
            Some(mut term) => {
                let last = member(run[run.len() - 1]).unwrap_or_default().name.index;
                let order = order(&term.name.index, chain.signs[at], &last);
                term.name.index = "i".to_owned();
                let says = order.map_or(Says::Other, Says::Promise);
                claims.push(Claim::about(Expr::Name(term.clone()), says));
                shorter.groups.push(vec![Expr::Name(term)]);
                run.len()
            }
            None => {
                shorter
                    .groups
                    .push(group.iter().map(|it| widened(it, group)).collect());
                1
            }
        };
        if chain.summed == Some(at) {
            shorter.summed = Some(shorter.groups.len() - 1);
        }
        at += length;
        shorter.signs.extend(chain.signs.get(at - 1));
    }
    (shorter, claims)
}

/// In `a_1, …, a_n ≤ 9`, each name stands for the whole list.
fn widened(formula: &Formula, group: &[Formula]) -> Formula {
    let Expr::Name(term) = formula else {
        return formula.clone();
    };
    let is_last = |it: &&Term| {
        it.name.base.len() <= term.name.base.len() + 1
            && it.name.base.starts_with(&term.name.base[..1])
            && format!("{}{}", &it.name.base[1..], it.name.index).starts_with(['n', 'N', 'm', 'M'])
    };
    let has_first = group
        .iter()
        .flat_map(terms)
        .any(|it| it.name.index == "1" && it.name.base[..] == term.name.base[..1]);
    let mut term = term.clone();
    if has_first && group.iter().flat_map(terms).any(|it| is_last(&it)) {
        term.name.base.truncate(1);
        term.name.index = "i".to_owned();
    }
    Expr::Name(term)
}

fn order(first: &str, sign: Op, last: &str) -> Option<Meaning> {
    let is_backwards =
        first.contains('+') || last == "1" || last.ends_with("-1") && first.starts_with(['i', 'j']);
    if first.contains(',') {
        return (sign == Op::Equal).then_some(Meaning::Symmetric);
    }
    Some(match if is_backwards { turned(sign) } else { sign } {
        Op::Less => Meaning::Increasing,
        Op::AtMost => Meaning::Sorted,
        Op::Greater => Meaning::Decreasing,
        Op::AtLeast => Meaning::Descending,
        Op::Unequal if !last.contains(['+', '-']) && !is_backwards => Meaning::Distinct,
        _ => return None,
    })
}

impl Claim {
    fn about(formula: Formula, says: Says) -> Self {
        let subject = Subject {
            formulas: vec![formula],
            is_sure: true,
            ..Subject::default()
        };
        Self::new(subject, says)
    }
}
