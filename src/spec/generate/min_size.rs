//! A lower bound on the size of any input, so that an enormous spec is refused before drawing.
//!
//! `cost` estimates generously, to leave room. This never counts a byte that could be avoided.

use super::TOO_LARGE;
use crate::spec::expr::{Expr, Op};
use crate::spec::tree::{Block, Bounds, Count, Domain, Kind, Node, Spec};
use crate::spec::{LARGEST_INPUT, SpecError};

/// A round takes far more memory to store than bytes to print.
const MOST_ROUNDS: i128 = 4_000_000;
const TOO_MANY_ROUNDS: &str =
    "even the smallest input repeats more than the limit of 4 million rounds";

/// Bytes, and rounds of any `repeat`.
type MinSize = [i128; 2];

/// What each name lies within, where that is known.
struct Ranges(Vec<Option<Bounds>>);

pub fn check(spec: &Spec) -> Result<(), SpecError> {
    let (mut ranges, mut total) = (Ranges(vec![None; spec.names.len()]), [0; 2]);
    for node in &spec.body.nodes {
        total = plus(total, ranges.node(node));
        if total[0] > LARGEST_INPUT as i128 {
            return Err(SpecError::new(TOO_LARGE, &node.span));
        } else if total[1] > MOST_ROUNDS {
            return Err(SpecError::new(TOO_MANY_ROUNDS, &node.span));
        }
    }
    Ok(())
}

impl Ranges {
    fn block(&mut self, block: &Block) -> MinSize {
        block
            .nodes
            .iter()
            .map(|node| self.node(node))
            .fold([0; 2], plus)
    }

    fn node(&mut self, node: &Node) -> MinSize {
        let atom: i128 = node.domains().iter().map(|domain| self.atom(domain)).sum();
        let bytes = match &node.kind {
            Kind::Scalar(domain) => {
                if let Some(slot) = node.slot {
                    self.0[slot] = self.values(domain).filter(|_| domain.places() == 0);
                }
                atom
            }
            Kind::List(count, domain, order) => {
                let length = self.fewest(count);
                let spread = if order.is_distinct() && domain.is_numeric() {
                    distinct(length)
                } else {
                    0
                };
                atom.saturating_mul(length).max(spread)
            }
            Kind::Table(table) => {
                let row = atom.saturating_mul(self.fewest(&table.columns)).max(1);
                row.saturating_mul(self.fewest(&table.rows))
            }
            Kind::Graph(graph) => {
                let edges = self.fewest(&graph.edges);
                // So many different vertices must be written out.
                let named = match graph.rules {
                    rules if rules.is_forest() => edges,
                    rules if rules.connected => self.lowest(&graph.vertices).min(edges),
                    _ => 0,
                };
                let digits = distinct(named).saturating_sub(named.saturating_mul(2));
                // Nor may a pair repeat, and at most (d - 1) × 10^d pairs have d digits in all.
                let pairs = if graph.rules.multi { 0 } else { edges };
                let longer = (2..18).map(|d| (pairs - i128::from(d - 1) * 10i128.pow(d)).max(0));
                let digits = digits.max(longer.fold(0, i128::saturating_add));
                (4 + atom).saturating_mul(edges).saturating_add(digits)
            }
            Kind::Repeat(repeat) => {
                if let Some(slot) = repeat.index {
                    self.0[slot] = self
                        .of(repeat.count.ends()[1])
                        .map(|n| Bounds::new(1, n.high));
                }
                let rounds = self.fewest(&repeat.count);
                return plus(self.block(&repeat.body), [0, 1])
                    .map(|each| each.saturating_mul(rounds));
            }
            Kind::Either(options) => {
                let floors = options.iter().map(|option| self.block(option));
                return floors
                    .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])])
                    .unwrap_or_default();
            }
        };
        [bytes, 0]
    }

    /// The shortest that one atom can be, with its separator.
    fn atom(&self, domain: &Domain) -> i128 {
        let shortest = match domain {
            Domain::Numbers { .. } => {
                let nearest = self.values(domain).map_or(0, |values| values.clamp(0));
                let point = usize::from(domain.places() > 0);
                Some(nearest.to_string().len() + point + domain.places() as usize + 1)
            }
            Domain::Symbols(symbols) => symbols.iter().map(|symbol| symbol.len_utf8()).min(),
            Domain::Words(words) => words
                .iter()
                .map(|word| word.len() + usize::from(!word.is_empty()))
                .min(),
        };
        shortest.unwrap_or(0) as i128
    }

    fn values(&self, domain: &Domain) -> Option<Bounds> {
        let Domain::Numbers { low, high, .. } = domain else {
            return None;
        };
        let low = self.of(low).map_or(i128::MIN, |low| low.low);
        let high = self.of(high).map_or(i128::MAX, |high| high.high);
        Some(Bounds::new(low, high)).filter(|bounds| !bounds.is_empty())
    }

    fn fewest(&self, count: &Count) -> i128 {
        self.lowest(count.ends()[0])
    }

    fn lowest(&self, expression: &Expr) -> i128 {
        self.of(expression).map_or(0, |bounds| bounds.low.max(0))
    }

    /// Known only for whole numbers, and for operators whose extremes lie at the corners.
    fn of(&self, expression: &Expr) -> Option<Bounds> {
        let (op, sides) = match expression {
            Expr::Constant(value) => {
                return (value.places == 0).then(|| Bounds::new(value.units, value.units));
            }
            Expr::Name(slot) => return self.0[*slot],
            Expr::Binary(op, sides) => (op, sides),
        };
        let (a, b) = (self.of(&sides[0])?, self.of(&sides[1])?);
        let apply: fn(i128, i128) -> i128 = match op {
            Op::Add => i128::saturating_add,
            Op::Subtract => i128::saturating_sub,
            Op::Multiply => i128::saturating_mul,
            Op::Min => i128::min,
            Op::Max => i128::max,
            Op::Divide if b.low > 0 => i128::div_euclid,
            Op::Power if a.low > 0 && b.low >= 0 => |a, b| a.saturating_pow(b.min(200) as u32),
            _ => return None,
        };
        let mut corners = [
            (a.low, b.low),
            (a.low, b.high),
            (a.high, b.low),
            (a.high, b.high),
        ]
        .map(|(a, b)| apply(a, b));
        corners.sort_unstable();
        Some(Bounds::new(corners[0], corners[3]))
    }
}

fn plus(a: MinSize, b: MinSize) -> MinSize {
    [a[0].saturating_add(b[0]), a[1].saturating_add(b[1])]
}

/// The bytes of so many different numbers: fewer than 11 × 10^d fit in d + 1 characters.
fn distinct(count: i128) -> i128 {
    let longer = (0..18).map(|digits| (count - 11 * 10i128.pow(digits)).max(0));
    longer.fold(count.saturating_mul(2), i128::saturating_add)
}
