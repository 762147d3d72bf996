//! What comparisons imply: the least and the greatest of each value, and further comparisons.

use std::collections::BTreeMap;

use super::super::bind::{Quantity, Sum};
use crate::spec::{Decimal, Expr, Op};

const MOST_IMPLIED: usize = 300;

/// `low ≤ high`, or `low < high`.
#[derive(Clone, PartialEq)]
pub struct Order {
    pub low: Sum,
    pub high: Sum,
    pub is_strict: bool,
}

/// `None` where nothing is known.
pub type Interval = [Option<i128>; 2];

#[derive(Default)]
pub struct Intervals(BTreeMap<Quantity, Interval>);

/// The comparison as orders with no absolute value, `min` or `max` on the side that can be split.
pub fn orders(left: &Sum, op: Op, right: &Sum) -> Vec<Order> {
    match (left, op, right) {
        (_, Op::AtLeast, _) => orders(right, Op::AtMost, left),
        (_, Op::Greater, _) => orders(right, Op::Less, left),
        (_, Op::Equal, _) => [
            orders(left, Op::AtMost, right),
            orders(right, Op::AtMost, left),
        ]
        .concat(),
        (_, Op::Unequal, _) => Vec::new(),
        (Expr::Binary(Op::Max, sides), ..) => {
            sides.iter().flat_map(|it| orders(it, op, right)).collect()
        }
        (.., Expr::Binary(Op::Min, sides)) => {
            sides.iter().flat_map(|it| orders(left, op, it)).collect()
        }
        (Expr::Binary(Op::Subtract, sides), ..) if sides[0] == Expr::int(0) => {
            let negated = match right {
                Expr::Constant(it) => Expr::Constant(Decimal {
                    units: it.units.saturating_neg(),
                    ..*it
                }),
                _ => Expr::int(0).with(Op::Subtract, right.clone()),
            };
            orders(&negated, op, &sides[1])
        }
        // `0 ≤ |x|` says nothing.
        (Expr::Constant(it), Op::AtMost, Expr::Binary(Op::Max, sides))
            if it.units == 0 && matches!(sides[1], Expr::Binary(Op::Subtract, _)) =>
        {
            Vec::new()
        }
        _ => vec![Order {
            low: left.clone(),
            high: right.clone(),
            is_strict: op == Op::Less,
        }],
    }
}

/// `l ≤ r` and `r ≤ n` give `l ≤ n`, which is needed as l comes before r.
pub fn implied(stated: &[Order]) -> Vec<Order> {
    let mut all = stated.to_vec();
    let is_later = |middle: &Sum, own: &Sum| matches!((middle, own), (Expr::Name(a), Expr::Name(b)) if a.slot > b.slot);
    let mut at = 0;
    while at < all.len() && all.len() < stated.len() + MOST_IMPLIED {
        let own = all[at].clone();
        for other in stated {
            let (first, second) = match () {
                _ if own.high == other.low && is_later(&own.high, &own.low) => (&own, other),
                _ if own.low == other.high && is_later(&own.low, &own.high) => (other, &own),
                _ => continue,
            };
            let order = Order {
                low: first.low.clone(),
                high: second.high.clone(),
                is_strict: first.is_strict || second.is_strict,
            };
            if order.low != order.high && !all.contains(&order) {
                all.push(order);
            }
        }
        at += 1;
    }
    all.split_off(stated.len())
}

impl Intervals {
    /// `is_whole` tells the integers, of which alone something is worked out.
    pub fn of(orders: &[Order], is_whole: impl Fn(Quantity) -> bool) -> Self {
        let mut all = Self::default();
        for order in (0..6).flat_map(|_| orders) {
            let gap = i128::from(order.is_strict);
            let sides = [
                (
                    &order.high,
                    0,
                    all.of_sum(&order.low)[0].map(|it| it.saturating_add(gap)),
                ),
                (
                    &order.low,
                    1,
                    all.of_sum(&order.high)[1].map(|it| it.saturating_sub(gap)),
                ),
            ];
            for (side, end, bound) in sides {
                if let Some(bound) = bound {
                    all.narrow(side, end, bound, &is_whole);
                }
            }
        }
        all
    }

    fn narrow(&mut self, sum: &Sum, end: usize, bound: i128, is_whole: &impl Fn(Quantity) -> bool) {
        match sum {
            Expr::Name(own) if is_whole(*own) => {
                let known = &mut self.0.entry(*own).or_default()[end];
                let tighter = if end == 0 { i128::max } else { i128::min };
                *known = Some(known.map_or(bound, |it| tighter(it, bound)));
            }
            Expr::Binary(Op::Subtract, sides) if matches!(sides[1], Expr::Constant(_)) => {
                if let Some(bound) = self.of_sum(&sides[1])[0].and_then(|it| bound.checked_add(it))
                {
                    self.narrow(&sides[0], end, bound, is_whole);
                }
            }
            // `n · m ≤ 100` bounds both.
            Expr::Binary(op @ (Op::Add | Op::Multiply), sides) if end == 1 => {
                for (own, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
                    let most = self.of_sum(other)[0].and_then(|least| match op {
                        Op::Add => bound.checked_sub(least),
                        _ => (least > 0 && bound > 0).then(|| bound / least),
                    });
                    most.into_iter()
                        .for_each(|most| self.narrow(own, end, most, is_whole));
                }
            }
            _ => {}
        }
    }

    pub fn of_sum(&self, sum: &Sum) -> Interval {
        let (op, sides) = match sum {
            Expr::Constant(it) => return [it.scaled(0, false), it.scaled(0, true)],
            Expr::Name(it) => return self.0.get(it).copied().unwrap_or_default(),
            Expr::Binary(op, sides) => (*op, sides),
        };
        let [a, b] = [0, 1].map(|it| self.of_sum(&sides[it]));
        let is_natural = a[0] >= Some(0) && b[0] >= Some(0);
        [0, 1].map(|end| {
            let other = match op {
                Op::Add | Op::Min | Op::Max => end,
                Op::Subtract => 1 - end,
                Op::Multiply | Op::Power if is_natural => end,
                Op::Divide if is_natural => 1 - end,
                _ => return None,
            };
            op.apply(a[end]?.into(), b[other]?.into())?.whole()
        })
    }
}
