//! The ends of a spec's ranges, and which of them an input reaches.

use std::collections::BTreeSet;

use super::env::Env;
use super::expr::{Decimal, Expr, Op};
use super::resolve::Side;
use super::summary::grouped;
use super::tree::{Block, Bounds, Count, Domain, Kind, Node, Order, Spec};
use super::value::{Occurrence, Value, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct End {
    range: RangeId,
    side: Side,
    /// It is the constant in a bound such as `min(n, 1000)`, and not whatever that bound comes to.
    is_constant_part: bool,
}

/// A node's id and which of its ranges, or else the index of a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RangeId {
    Values(usize, usize),
    Length(usize, usize),
    Sum(usize),
}

pub struct NamedEnd {
    pub end: End,
    /// Such as "n = 200,000".
    pub words: String,
    /// An input that reaches it is among the largest.
    pub is_largest_size: bool,
}

/// The ranges that a node's own values and lengths are chosen from.
fn ranges_of(node: &Node) -> Vec<(RangeId, [&Expr; 2])> {
    let is_free = !matches!(
        node.kind,
        Kind::List(_, _, Order::Permutation | Order::Parents)
    );
    let values = node
        .domains()
        .iter()
        .enumerate()
        .filter_map(|(part, domain)| match domain {
            Domain::Numbers { low, high, .. } if is_free => {
                Some((RangeId::Values(node.id, part), [low, high]))
            }
            _ => None,
        });
    let counts = node
        .counts()
        .into_iter()
        .enumerate()
        .filter(|(_, it)| it.is_range());
    let lengths = counts.map(|(axis, count)| (RangeId::Length(node.id, axis), Count::ends(count)));
    Vec::from_iter(values.chain(lengths).filter(|(_, [low, high])| low != high))
}

fn constant_part(bound: &Expr, side: Side) -> Option<Decimal> {
    let tightest = if side == Side::Low { Op::Max } else { Op::Min };
    let Expr::Binary(op, sides) = bound else {
        return None;
    };
    let parts = (sides.iter()).filter_map(|it| it.eval(&[]).or_else(|| constant_part(it, side)));
    let part = parts.reduce(|a, b| tightest.apply(a, b).unwrap_or(a));
    part.filter(|_| *op == tightest && bound.eval(&[]).is_none())
}

fn shown(number: Decimal) -> String {
    number.whole().map_or_else(|| number.to_string(), grouped)
}

impl Spec {
    pub fn ends(&self) -> Vec<NamedEnd> {
        let mut ends = Vec::new();
        for node in self.body.all_nodes() {
            for (range, bounds) in ranges_of(node) {
                for (side, bound) in [Side::Low, Side::High].into_iter().zip(bounds) {
                    ends.extend(self.ends_of(node, range, side, bound));
                }
            }
        }
        for (index, sum) in self.sums.iter().enumerate() {
            ends.extend(sum.bound.eval(&[]).map(|most| NamedEnd {
                end: End {
                    range: RangeId::Sum(index),
                    side: Side::High,
                    is_constant_part: false,
                },
                words: format!("the sum of {} = {}", sum.name, shown(most)),
                is_largest_size: true,
            }));
        }
        ends
    }

    fn ends_of(&self, node: &Node, range: RangeId, side: Side, bound: &Expr) -> Vec<NamedEnd> {
        let line = || self.text[..node.span.start].matches('\n').count() + 1;
        let name = (node.label.clone())
            .unwrap_or_else(|| format!("the item on line {} of the spec", line()));
        let is_length = matches!(range, RangeId::Length(..));
        let subject = match node.kind {
            _ if is_length => format!("the length of {name}"),
            Kind::Scalar(_) => name,
            _ => format!("a value of {name}"),
        };
        let named = |is_constant_part, value: Option<Decimal>| NamedEnd {
            end: End {
                range,
                side,
                is_constant_part,
            },
            words: match (value, side) {
                (Some(value), _) => format!("{subject} = {}", shown(value)),
                (None, Side::Low) => format!("{subject} as low as the other values allow"),
                (None, Side::High) => format!("{subject} as high as the other values allow"),
            },
            is_largest_size: side == Side::High
                && value.is_some()
                && (is_length || self.is_size(node)),
        };
        let part = constant_part(bound, side).map(|value| named(true, Some(value)));
        std::iter::once(named(false, bound.eval(&[])))
            .chain(part)
            .collect()
    }

    pub fn ends_reached(&self, input: &Values) -> BTreeSet<End> {
        let mut walk = Walk {
            spec: self,
            env: Env::new(self),
            reached: BTreeSet::new(),
        };
        walk.block(&self.body, &input.0);
        for (index, sum) in self.sums.iter().enumerate() {
            if Some(walk.env.totals[index]) == walk.env.sum_bound(sum) {
                walk.reach(RangeId::Sum(index), Side::High, false);
            }
        }
        walk.reached
    }
}

struct Walk<'a> {
    spec: &'a Spec,
    env: Env,
    reached: BTreeSet<End>,
}

impl Walk<'_> {
    fn block(&mut self, block: &Block, values: &[Value]) {
        for (node, value) in block.nodes.iter().zip(values) {
            self.compare(node, value);
            match (&node.kind, value) {
                (Kind::Scalar(domain), &Value::Scalar(atom)) => {
                    self.env.bind(self.spec, node, domain, atom)
                }
                (Kind::Either(options), Value::Either(option, values)) => {
                    self.block(&options[*option as usize], values)
                }
                (Kind::Repeat(repeat), Value::Repeat(values)) => {
                    for (round, values) in values.chunks(repeat.body.nodes.len()).enumerate() {
                        self.env.start_round(repeat, round);
                        self.block(&repeat.body, values);
                    }
                }
                _ => {}
            }
            if node.is_recorded {
                self.env.record(node, value);
            }
        }
    }

    fn compare(&mut self, node: &Node, value: &Value) {
        for (range, written) in ranges_of(node) {
            let (allowed, found, places) = match range {
                RangeId::Values(_, part) => {
                    let domains = node.domains();
                    let atoms = || {
                        value
                            .atoms()
                            .iter()
                            .skip(part)
                            .step_by(domains.len())
                            .copied()
                    };
                    let found = atoms().min().zip(atoms().max());
                    (
                        domains[part].bounds(&self.env.names),
                        found,
                        domains[part].places(),
                    )
                }
                RangeId::Length(_, axis) => {
                    let length = Occurrence { node, value }.length(axis) as i128;
                    (
                        node.counts()[axis].bounds(&self.env.names),
                        Some((length, length)),
                        0,
                    )
                }
                RangeId::Sum(_) => continue,
            };
            let Some((Bounds { low, high }, (least, most))) = allowed.zip(found) else {
                continue;
            };
            for (side, bound, end, found) in [
                (Side::Low, written[0], low, least),
                (Side::High, written[1], high, most),
            ] {
                if found == end {
                    self.reach(range, side, false);
                    if constant_part(bound, side)
                        .and_then(|it| it.scaled(places, side == Side::Low))
                        == Some(end)
                    {
                        self.reach(range, side, true);
                    }
                }
            }
        }
    }

    fn reach(&mut self, range: RangeId, side: Side, is_constant_part: bool) {
        self.reached.insert(End {
            range,
            side,
            is_constant_part,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::super::Strictness;
    use super::*;

    #[test]
    fn the_ends_that_an_input_misses_are_named() {
        let text = "t: int(1, 2)\nrepeat t {\n  n: int(1, 3)  k: int(0, min(n, 2))\n  a: ints(n, -5, 2000)\n}\n";
        let spec = Spec::parse(text).unwrap();
        let input = spec
            .read(b"2\n1 1\n-5\n2 0\n7 7\n", Strictness::Exact)
            .unwrap();
        let reached = spec.ends_reached(&input);
        let missed = spec
            .ends()
            .into_iter()
            .filter(|it| !reached.contains(&it.end));
        assert_eq!(
            Vec::from_iter(missed.map(|it| it.words)),
            ["t = 1", "n = 3", "k = 2", "a value of a = 2,000"]
        );
    }
}
