//! What the rest of an input must cost at least, so that a size can be chosen to leave room.

use super::super::expr::Decimal;
use super::super::resolve::MOST_SUMS;
use super::super::tree::{Count, Domain, Kind, Node, Spec};

/// An atom counts as at least this many bytes, because holding it takes more than printing it.
const LEAST_ATOM: i64 = 6;

/// A round that prints nothing must still be held, and read back.
const BLANK_ROUND: i128 = 32;

/// A number of 128 bits counts as 42 bytes, and could be printed in two.
pub const MOST_GENEROUS: i128 = 21;

/// Bytes first, then what goes to each of the spec's sums.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost(pub [i128; 1 + MOST_SUMS]);

impl Cost {
    fn bytes(bytes: i128) -> Self {
        let mut cost = Self::default();
        cost.0[0] = bytes;
        cost
    }

    pub fn zip(self, other: Self, combine: impl Fn(i128, i128) -> i128) -> Self {
        Self(std::array::from_fn(|index| {
            combine(self.0[index], other.0[index])
        }))
    }

    pub fn plus(self, other: Self) -> Self {
        self.zip(other, i128::saturating_add)
    }

    pub fn minus(self, other: Self) -> Self {
        self.zip(other, i128::saturating_sub)
    }

    pub fn times(self, count: i128) -> Self {
        Self(self.0.map(|part| {
            if part == 0 {
                0
            } else {
                part.saturating_mul(count)
            }
        }))
    }

    pub fn fits(self, room: Self) -> bool {
        self.0.iter().zip(room.0).all(|(&part, room)| part <= room)
    }
}

/// The cost of `nodes` if every size not yet chosen is at its lowest. It binds them to that in
/// `names`.
pub fn least(spec: &Spec, nodes: &[Node], names: &mut [Decimal]) -> Cost {
    let mut total = Cost::default();
    for node in nodes {
        let atom = node
            .domains()
            .iter()
            .map(|domain| atom_bytes(domain, names))
            .sum();
        let cost = match &node.kind {
            Kind::Scalar(domain) => match node.slot {
                Some(_) => bind(
                    spec,
                    node,
                    domain,
                    domain.bounds(names).map_or(0, |b| b.low),
                    names,
                ),
                None => Cost::bytes(atom),
            },
            Kind::List(count, ..) => Cost::bytes(atom.saturating_mul(fewest(count, names))),
            Kind::Table(table) => {
                let row = atom.saturating_mul(fewest(&table.columns, names).max(1));
                Cost::bytes(row.saturating_mul(fewest(&table.rows, names)))
            }
            Kind::Graph(graph) => {
                let ends = 2 * digits(graph.vertices.eval(names).map_or(0, |n| n.units));
                Cost::bytes((ends + atom).saturating_mul(fewest(&graph.edges, names)))
            }
            Kind::Repeat(repeat) => {
                let rounds = fewest(&repeat.count, names);
                if let Some(slot) = repeat.index {
                    names[slot] = (rounds / 2 + 1).into();
                }
                let body = least(spec, &repeat.body.nodes, names);
                body.plus(Cost::bytes(
                    if body.0[0] == 0 && repeat.body.may_be_blank() {
                        BLANK_ROUND
                    } else {
                        1
                    },
                ))
                .times(rounds)
            }
            Kind::Either(options) => {
                let costs = options
                    .iter()
                    .map(|option| least(spec, &option.nodes, names));
                let cheapest = |a: Cost, b: Cost| {
                    let mut both = a.zip(b, i128::min);
                    // Any option may be taken, so the bytes must allow for the largest.
                    both.0[0] = a.0[0].max(b.0[0]);
                    both
                };
                costs.reduce(cheapest).unwrap_or_default()
            }
        };
        total = total.plus(cost);
    }
    total
}

/// Binds a named number, and gives its own cost.
pub fn bind(spec: &Spec, node: &Node, domain: &Domain, units: i128, names: &mut [Decimal]) -> Cost {
    let mut cost = Cost::bytes(atom_bytes(domain, names));
    if let Some(slot) = node.slot {
        names[slot] = domain.decimal(units);
        spec.names[slot]
            .sums
            .iter()
            .for_each(|&sum| cost.0[1 + sum] = units);
    }
    cost
}

/// The most that one atom can take, with its separator.
pub fn atom_bytes(domain: &Domain, names: &[Decimal]) -> i128 {
    match domain {
        Domain::Numbers { .. } => domain
            .bounds(names)
            .map_or(0, |b| digits(b.low).max(digits(b.high))),
        Domain::Symbols(_) => LEAST_ATOM.into(),
        Domain::Words(words) => words
            .iter()
            .map(|word| word.len() as i64 + 1)
            .fold(LEAST_ATOM, i64::max)
            .into(),
    }
    .max(i128::from(domain.places()) + 3)
}

fn digits(number: i128) -> i128 {
    let bits = i64::from(128 - number.unsigned_abs().leading_zeros());
    (bits * 31 / 100 + 2 + i64::from(number < 0))
        .max(LEAST_ATOM)
        .into()
}

fn fewest(count: &Count, names: &[Decimal]) -> i128 {
    count.ends()[0]
        .eval(names)
        .and_then(Decimal::whole)
        .unwrap_or(0)
        .max(0)
}
