//! Formulas over the spec's names: folding, merging and printing them.

use crate::spec::{Decimal, Expr, Op};

pub type Formula = Expr<String>;

/// Replaces each name, and folds what is constant.
pub fn convert<N, E>(
    from: &Expr<N>,
    name: &impl Fn(&N) -> Result<Formula, E>,
) -> Result<Formula, E> {
    Ok(match from {
        Expr::Constant(value) => Expr::Constant(*value),
        Expr::Name(word) => name(word)?,
        Expr::Binary(op, sides) => join(convert(&sides[0], name)?, *op, convert(&sides[1], name)?),
    })
}

pub fn join(left: Formula, op: Op, right: Formula) -> Formula {
    let folded = match (&left, &right) {
        (Expr::Constant(a), Expr::Constant(b)) => {
            op.apply(*a, *b).filter(|value| value.places <= 30)
        }
        _ => None,
    };
    folded.map_or_else(|| left.with(op, right), Expr::Constant)
}

pub fn name(name: &str) -> Formula {
    Expr::Name(name.to_owned())
}

/// The formula plus a constant: `n - 1` and 1 give `n`.
pub fn offset(formula: Formula, by: i128) -> Formula {
    match split(&formula) {
        (Some(base), Decimal { units, places: 0 }) => match units.saturating_add(by) {
            0 => base.clone(),
            sum @ 1.. => base.clone().with(Op::Add, Expr::int(sum)),
            sum => (base.clone()).with(Op::Subtract, Expr::int(sum.saturating_neg())),
        },
        _ => join(formula, Op::Add, Expr::int(by)),
    }
}

/// Its value, if it is a constant integer.
pub fn integer(formula: &Formula) -> Option<i128> {
    match formula {
        Expr::Constant(value) => value.whole(),
        _ => None,
    }
}

pub fn names<N>(formula: &Expr<N>) -> Vec<&N> {
    match formula {
        Expr::Constant(_) => Vec::new(),
        Expr::Name(name) => vec![name],
        Expr::Binary(_, sides) => sides.iter().flat_map(names).collect(),
    }
}

/// The operands of a `min` or a `max`.
pub fn parts(formula: &Formula, of: Op) -> Vec<Formula> {
    match formula {
        Expr::Binary(op, sides) if *op == of => {
            sides.iter().flat_map(|side| parts(side, of)).collect()
        }
        _ => vec![formula.clone()],
    }
}

/// `n - 1` is `n` and -1.
fn split(formula: &Formula) -> (Option<&Formula>, Decimal) {
    match formula {
        Expr::Constant(value) => (None, *value),
        Expr::Binary(op, sides) => match (op, &sides[1]) {
            (Op::Add, Expr::Constant(by)) => (Some(&sides[0]), *by),
            (Op::Subtract, Expr::Constant(by)) => (
                Some(&sides[0]),
                Decimal {
                    units: by.units.saturating_neg(),
                    ..*by
                },
            ),
            _ => (Some(formula), 0.into()),
        },
        Expr::Name(_) => (Some(formula), 0.into()),
    }
}

/// Whether `a ≤ b` whatever the names stand for.
pub fn is_at_most(a: &Formula, b: &Formula) -> bool {
    let (a, b) = (split(a), split(b));
    a.0 == b.0 && Op::AtMost.apply(a.1, b.1) == Some(1.into())
}

/// The `min` or `max` of the bounds, without those that another makes needless.
pub fn tightest(bounds: Vec<Formula>, op: Op) -> Option<Formula> {
    let beats = |a: &Formula, b: &Formula| {
        if op == Op::Min {
            is_at_most(a, b)
        } else {
            is_at_most(b, a)
        }
    };
    let mut kept: Vec<Formula> = Vec::new();
    for bound in bounds {
        if !kept.iter().any(|other| beats(other, &bound)) {
            kept.retain(|other| !beats(&bound, other));
            kept.push(bound);
        }
    }
    kept.into_iter().reduce(|all, next| all.with(op, next))
}

pub fn show(formula: &Formula) -> String {
    within(formula, 0)
}

fn within(formula: &Formula, outer: u8) -> String {
    let (text, level) = match formula {
        Expr::Name(name) => return name.clone(),
        Expr::Constant(value) => (decimal(*value), if value.units < 0 { 1 } else { 4 }),
        Expr::Binary(op @ (Op::Min | Op::Max), _) => {
            let parts: Vec<_> = parts(formula, *op).iter().map(show).collect();
            let name = if *op == Op::Min { "min" } else { "max" };
            return format!("{name}({})", parts.join(", "));
        }
        Expr::Binary(Op::Subtract, sides) if sides[0] == Expr::int(0) => {
            (format!("-{}", within(&sides[1], 3)), 1)
        }
        Expr::Binary(op, sides) => {
            let (sign, level) = match op {
                Op::Power => ("^", 3),
                Op::Multiply => (" * ", 2),
                Op::Divide => (" / ", 2),
                Op::Remainder => (" % ", 2),
                Op::Add => (" + ", 1),
                Op::Subtract => (" - ", 1),
                Op::Less => (" < ", 0),
                Op::AtMost => (" <= ", 0),
                Op::Equal => (" == ", 0),
                Op::Unequal => (" != ", 0),
                Op::AtLeast => (" >= ", 0),
                Op::Greater => (" > ", 0),
                Op::And => (" and ", 0),
                Op::Or | Op::Min | Op::Max => (" or ", 0),
            };
            let left = within(&sides[0], level + u8::from(level % 3 == 0));
            (
                format!("{left}{sign}{}", within(&sides[1], level + 1)),
                level,
            )
        }
    };
    if level < outer {
        format!("({text})")
    } else {
        text
    }
}

fn decimal(value: Decimal) -> String {
    let text = value.to_string();
    let (head, digits) = (text.trim_end_matches('0'), text.trim_start_matches('-'));
    match value.places == 0 && digits.len() > 7 && digits.trim_end_matches('0').len() == 1 {
        true => format!("{head}e{}", digits.len() - 1),
        false => text,
    }
}

/// Its value, if `value_of` knows every name in it.
pub fn evaluate(formula: &Formula, value_of: impl Fn(&str) -> Option<i128>) -> Option<i128> {
    let value = |name: &String| value_of(name).map(Expr::int).ok_or(());
    integer(&convert(formula, &value).ok()?)
}
